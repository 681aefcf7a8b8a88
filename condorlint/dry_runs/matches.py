"""The `explain-match` dry-run: a site's negotiator, set before a dump of slots."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from condorlint.classad.ad import Ad
from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.model.significance import DAEMONS, significance_over
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.negotiator.knobs import DaemonConfigs
from condorlint.pool.negotiator.matching import JobMatch, Negotiator
from condorlint.pool.startd.slots import Slot
from condorlint.project.site import Site
from condorlint.source.errors import InputError, LimitError


def negotiator_for(
    site: Site, slots: Sequence[Slot], priorities: Mapping[str, float] | None = None
) -> Negotiator:
    """`slots` come from `advertised_slots`. `priorities` are effective user priorities, by submitter."""
    daemons = DaemonConfigs(*map(site.config_of, DAEMONS))
    evaluator = evaluator_for(daemons.negotiator, site.now)
    return Negotiator(slots, significance_over(site, slots), priorities or {}, daemons, evaluator)


def matches_of(jobs: Iterable[tuple[str, Ad]], negotiator: Negotiator, ads: PoolAds) -> Iterator[JobMatch]:
    """`jobs` are being read by `ads`. One whose expressions go past a limit is reported and passed over."""
    for job_id, ad in jobs:
        try:
            yield negotiator.match(job_id, ad)
        except LimitError as error:
            ads.reject(
                InputError(f"job {job_id}: {error.cause}", ads.file.path if ads.file else None, ads.line)
            )
