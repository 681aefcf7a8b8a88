"""Putting the same jobs through the old and the rewritten configuration."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.diff.jobs import JobComparer, JobOptions, JobPassage, JobVerdict
from condorlint.diff.witnesses import route_witnesses
from condorlint.dry_runs.route_listing import sketch_text
from condorlint.migrate.equivalence import Equivalence
from condorlint.migrate.expressions import meaning_of
from condorlint.migrate.planning import MigrationPlan
from condorlint.migrate.probes import Probe, route_probes, transform_probes
from condorlint.model.comparison.sides import SitePair
from condorlint.model.scripts.router import route_table, router_config
from condorlint.pool.router.table import Route
from condorlint.pool.submit.job_transforms import job_transforms
from condorlint.source.certainty import Certainty, Doubt, DoubtKind

_GIVE_JOBS = "give jobs for it with --jobs"
_MAX_DIFFERENCES = 500


class MigrationDifference(NamedTuple):
    """One way in which jobs fare otherwise. `old` and `new` are from the first job that shows it."""

    route: str | None  # as it was called
    subject: str  # an attribute or a setting; "route" with `is_of_fate`
    old: str | None  # None where it is absent
    new: str | None
    example: str | None = None  # a job's id, or a job that was made up as a one-line ad
    jobs: int = 0
    is_of_fate: bool = False  # The job gets another route, or fares otherwise on it.


class Coverage(NamedTuple):
    """What was compared."""

    routes: list[str]  # those that some job was given, by their new names
    unreached: list[str]  # the others; their settings were still compared
    job_transforms: list[str]
    made_up_jobs: int
    given_jobs: int
    compares_values: bool  # Otherwise it is the expressions that were compared.


class MigrationComparison:
    def __init__(self, pair: SitePair, plan: MigrationPlan) -> None:
        self._pair, self._plan = pair, plan
        self._equivalence = Equivalence(pair, plan)
        self._comparers: dict[JobOptions, JobComparer] = {}
        self._found: dict[tuple[object, ...], MigrationDifference] = {}
        self._reached: set[str] = set()
        self._transforms: list[str] = []
        self._doubts: list[Doubt] = []
        self._made_up = self._given = 0

    @property
    def differences(self) -> list[MigrationDifference]:
        return list(self._found.values())

    @property
    def coverage(self) -> Coverage:
        names = {each.name.lower(): self._equivalence.new_name(each.name) for each in self._old_routes}
        return Coverage(
            [name for key, name in names.items() if key in self._reached],
            [name for key, name in names.items() if key not in self._reached],
            self._transforms,
            self._made_up,
            self._given,
            self._pair.old.is_ce,
        )

    @property
    def certainty(self) -> Certainty:
        unknowns = router_config(self._pair.old).unknowns
        return Certainty.joined(
            [
                *(each.certainty for each in self._comparers.values()),
                *(unknowns.about(labels) for labels in self._equivalence.unknown.values()),
                Certainty.of(self._doubts),
            ]
        )

    @property
    def _old_routes(self) -> list[Route]:
        return route_table(self._pair.old).routes

    def compare_made_up_jobs(self) -> None:
        """Compare the tables of routes, and then jobs for each route and job transform."""
        old = self._pair.old
        if self._plan.routes or self._old_routes or route_table(self._pair.new).routes:
            for each in self._table_differences():
                self._found[each[:2]] = each
            self._compare_routes()
        for listed in job_transforms(old.config_as("SCHEDD")):
            if listed.transform and listed.transform.is_bracketed and not listed.ignored:
                self._transforms.append(listed.name)
                self._probe(transform_probes(listed.transform, old))

    def _compare_routes(self) -> None:
        for route, probes, full, is_decided in route_probes(self._pair.old):
            names = (name for each in full for name in (each.name, self._equivalence.new_name(each.name)))
            self._probe(probes, frozenset(map(str.lower, names)))
            if not is_decided:
                text = f"the jobs of route {route.name}, of which the solver found none"
                self._doubts.append(Doubt(DoubtKind.NOT_MODELLED, text, route.span, _GIVE_JOBS))
        if self._requirements_differ():
            witnesses = route_witnesses(self._pair)
            self._probe(Probe(each.example.ad, each.example.sketch) for each in witnesses.found)
            if not witnesses.is_exhaustive:
                text = "changes of route that the solver could not decide"
                self._doubts.append(Doubt(DoubtKind.NOT_MODELLED, text, None, _GIVE_JOBS))

    def _requirements_differ(self) -> bool:
        old, new = (
            [
                each and meaning_of(each)
                for each in (constraint and constraint.node, *(r.condition for r in routes))
            ]
            for constraint, routes in ((t.source_constraint, t.routes) for t in self._pair.both(route_table))
        )
        return old != new

    def _table_differences(self) -> Iterator[MigrationDifference]:
        old, new = self._pair.both(route_table)
        orders = (
            [self._equivalence.new_name(each.name) for each in old.order],
            [each.name for each in new.order],
        )
        if old.routes and new.problems and not old.problems:
            yield MigrationDifference(None, "the router", "runs", new.problems[0].message)
        elif list(map(str.lower, orders[0])) != list(map(str.lower, orders[1])):
            yield MigrationDifference(None, "the order of routes", " ".join(orders[0]), " ".join(orders[1]))
        for route in old.routes:
            twin = new.route_named(self._equivalence.new_name(route.name))
            before, after = _settings(route), _settings(twin or route)
            for name in {**before, **after}:
                (key, text), (new_key, new_text) = (each.get(name, (None, None)) for each in (before, after))
                if key != new_key:
                    yield MigrationDifference(route.name, name, text, new_text)

    def _probe(self, probes: Iterable[Probe], full: frozenset[str] = frozenset()) -> None:
        options = JobOptions(ignore_limits=True, full=full)
        for ad, sketch in probes:
            self._made_up += 1
            for each in self._differences(ad, options):
                self._count(each, sketch)

    def compare_given_job(self, job_id: str, ad: Ad) -> None:
        """A queue's jobs have been routed before, and the limits are compared by themselves."""
        for each in self._differences(ad, JobOptions(ignore_limits=True, ignore_prior_routing=True)):
            self._count(each, job_id)
        self._given += 1

    def _count(self, difference: MigrationDifference, job: str | Ad) -> None:
        key = (difference.route, difference.subject.lower(), difference.is_of_fate and difference.new)
        if key in self._found:
            self._found[key] = self._found[key]._replace(jobs=self._found[key].jobs + 1)
        elif len(self._found) < _MAX_DIFFERENCES:
            example = job if isinstance(job, str) else sketch_text(job, self._pair.old.version)
            self._found[key] = difference._replace(example=example, jobs=1)

    def _differences(self, ad: Ad, options: JobOptions) -> list[MigrationDifference]:
        if options not in self._comparers:
            self._comparers[options] = JobComparer(self._pair, options, submits=True)
        comparer = self._comparers[options]
        old, new = comparer.passages("", ad)
        route = old.verdict.last.route or old.verdict.route
        self._reached.update(each.route.lower() for each in (old.verdict, old.verdict.last) if each.route)
        if not self._equivalence.is_same_fate(old.verdict, new.verdict):
            return [MigrationDifference(old.verdict.route, "route", _fate(old), _fate(new), is_of_fate=True)]
        if old.ad is None or new.ad is None:
            return []
        changes = comparer.attribute_changes(old.ad, new.ad)
        changes = self._equivalence.that_matter(changes, old.ad, new.ad, route)
        return [MigrationDifference(route, name, *texts) for name, texts in changes.items()]


def _settings(route: Route) -> dict[str, tuple[object, str]]:
    """Return each setting as a key to compare and as text to show."""
    texts = {
        "the universe": str(route.universe.value),
        "MaxJobs": str(route.max_jobs.value),
        "MaxIdleJobs": str(route.max_idle_jobs.value),
        "GridResource": route.grid_resource.text if route.grid_resource else "",
    }
    expressions = {name: (meaning_of(each.node), each.text.text) for name, each in route.expressions.items()}
    return {**{name: (text, text) for name, text in texts.items()}, **expressions}


def _fate(passage: JobPassage) -> str:
    def told(verdict: JobVerdict) -> str:
        return " by ".join(filter(None, (verdict.outcome.value, verdict.route)))

    return ", then ".join(told(each) for each in (passage.verdict, passage.verdict.then) if each)
