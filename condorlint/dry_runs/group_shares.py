"""`groups`: each accounting group's quota, and its allocation for a demand."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.config.watching import watching
from condorlint.dry_runs.basis import ConfigBasis, config_basis
from condorlint.dry_runs.listener import Listener
from condorlint.dry_runs.pool_ads import AdLog, PoolAds
from condorlint.model.groups import group_tree
from condorlint.pool.ad_values import string_in
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.groups.division import PoolDivision, divide_pool
from condorlint.pool.groups.names import NO_GROUP
from condorlint.pool.groups.tree import GroupTree
from condorlint.pool.groups.weights import JobWeigher, pool_size
from condorlint.pool.startd.slots import Slot
from condorlint.project.site import Site
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind
from condorlint.source.suggestions import did_you_mean

_UNKNOWN_SIZE = Doubt(
    DoubtKind.UNKNOWN_VALUE, "the size of the pool", None, "give it with --cores or --slots"
)


class GroupOptions(NamedTuple):
    cores: float | None = None
    slots: str | None = None
    demand: Mapping[str, float] | None = None
    jobs: str | None = None


class StrayDemand(NamedTuple):
    """Demand under a name that is no group."""

    name: str
    counts_for: str
    advice: str


class GroupsResult(NamedTuple):
    basis: ConfigBasis
    tree: GroupTree
    division: PoolDivision | None  # None if the negotiator exits
    strays: list[StrayDemand]
    certainty: Certainty
    ads: AdLog


def share_pool(site: Site, options: GroupOptions, listener: Listener) -> GroupsResult:
    ads = PoolAds(site, listener.malformed)
    size, demand, certainty = options.cores, options.demand, CERTAIN
    if options.slots is not None:
        size, certainty = size_of(site, ads.slots(options.slots))
    if options.jobs is not None:
        with closing(listener.progress(ads.jobs(options.jobs), ads)) as jobs:
            demand, of_jobs = _demand_of(site, (ad for _, ad in jobs))
        ads.require_a_sound_ad()
        certainty |= of_jobs
    return groups_of(site, size, demand, certainty)._replace(ads=ads.log)


def size_of(site: Site, slots: Iterable[Slot]) -> tuple[float, Certainty]:
    config = site.config_of("NEGOTIATOR")
    with watching(config) as reads:
        size, certainty = pool_size((slot.ad for slot in slots), config, evaluator_for(config, site.now))
    return size, certainty | reads.certainty


def groups_of(
    site: Site, size: float | None, demand: Mapping[str, float] | None, so_far: Certainty = CERTAIN
) -> GroupsResult:
    """`so_far` is what the size and the demand rest on."""
    host = site.host_of("NEGOTIATOR")
    config, tree = host.config_as("NEGOTIATOR"), group_tree(host)
    certainty = tree.certainty | so_far
    if not tree.names.listed:
        certainty |= config.doubts.undefined("GROUP_NAMES", None)
    division = None if tree.refusals else divide_pool(tree, size, demand)
    if (
        division
        and size is None
        and any(row.quota is None or not tree.oversubscribes for row in division.rows[1:])
    ):
        certainty |= Certainty.of([_UNKNOWN_SIZE])
    known = [each.name for each in tree.groups]
    strays = [
        StrayDemand(name, tree.names.nearest(name), did_you_mean(name, known))
        for name in demand or ()
        if tree.get(name) is None
    ]
    return GroupsResult(config_basis(config), tree, division, strays, certainty, AdLog())


def _demand_of(site: Site, jobs: Iterable[Ad]) -> tuple[dict[str, float], Certainty]:
    """Return the demand by the group that the jobs name, which is their submitter's name less the user."""
    schedd, negotiator = site.config_of("SCHEDD"), site.config_of("NEGOTIATOR")
    demand: dict[str, float] = defaultdict(float)
    with watching(schedd, negotiator) as reads:
        weigher = JobWeigher(schedd, negotiator, evaluator_for(schedd, site.now))
        for job in jobs:
            if (weight := weigher.weight(job)) is not None:
                submitter = string_in(job, "AccountingGroup") or string_in(job, "Owner") or ""
                demand[submitter.partition("@")[0].rpartition(".")[0] or NO_GROUP] += weight
    return demand, reads.certainty | weigher.certainty
