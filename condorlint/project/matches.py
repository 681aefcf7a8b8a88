"""The `explain-match` dry-run: a site's negotiator, set before a dump of slots."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.negotiator.knobs import Daemons
from condorlint.pool.negotiator.matching import Negotiator
from condorlint.pool.startd.slots import Slot
from condorlint.project.significance import DAEMONS, significance_over
from condorlint.project.site import Site


def negotiator_for(
    site: Site, slots: Sequence[Slot], priorities: Mapping[str, float] | None = None
) -> Negotiator:
    """`slots` come from `advertised_slots`. `priorities` are effective user priorities, by submitter."""
    daemons = Daemons(*map(site.config_of, DAEMONS))
    evaluator = evaluator_for(daemons.negotiator, site.now)
    return Negotiator(slots, significance_over(site, slots), priorities or {}, daemons, evaluator)
