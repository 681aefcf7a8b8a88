"""Which job attributes are significant in a site's pool."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.config.watching import watching
from condorlint.pool.autocluster.significance import Significance
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.negotiator.knobs import visible_slots
from condorlint.pool.startd.slots import Slot
from condorlint.pool.startd.stock import stock_slots
from condorlint.pool.submit.typical import typical_job
from condorlint.project.site import Site, per_site
from condorlint.source.certainty import CERTAIN, Certainty


@per_site
def significance(site: Site) -> Significance:
    """Return the significant attributes, worked out from the configuration alone.

    It considers a plain job, and the idle slots of each kind of worker in the pool.
    """
    workers = (site.hosts_of("STARTD") if len(site.pool) > 1 else []) or [site]
    stocks = [stock_slots(worker.config_as("STARTD")) for worker in workers]
    certainty = Certainty.joined(stock.certainty for stock in stocks)
    return significance_over(site, [slot for stock in stocks for slot in stock.slots], certainty)


def significance_over(site: Site, slots: Sequence[Slot], of_slots: Certainty = CERTAIN) -> Significance:
    negotiator = site.config_of("NEGOTIATOR")
    submitter = site.host_of("SCHEDD")
    schedd = submitter.config_as("SCHEDD")
    job = typical_job(submitter.config_as("SUBMIT"), schedd)
    with watching(negotiator) as reads:
        visible = visible_slots(slots, negotiator, evaluator_for(negotiator, site.now))
    return Significance(visible, job, negotiator, schedd, reads.certainty | of_slots)
