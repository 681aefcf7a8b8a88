"""Running one test on its site."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from condorlint.catalog.daemons import MATCHING_DAEMONS
from condorlint.classad.ad import Ad
from condorlint.config.configuration import Config
from condorlint.dry_runs.autoclusters import Autoclustering
from condorlint.dry_runs.basis import pool_basis
from condorlint.dry_runs.group_shares import groups_of, size_of
from condorlint.dry_runs.match_inputs import settle_submit_host
from condorlint.dry_runs.matches import MatchResult, SlotSource, negotiator_for
from condorlint.dry_runs.policies import dated, policy_result
from condorlint.dry_runs.route_inputs import QueuedJob
from condorlint.dry_runs.route_results import ExplainedJob
from condorlint.dry_runs.route_runs import RouteRun
from condorlint.dry_runs.slot_listing import list_slots
from condorlint.dry_runs.submissions import SubmitResult, submitters_config, with_details
from condorlint.model.job_policy import pool_policy, queue_configs
from condorlint.model.scripts.router import route_table, router_config, routing_site
from condorlint.policy_tests.access import access_failures
from condorlint.policy_tests.actions import ExpectedActions, action_failures
from condorlint.policy_tests.capacity import layout_failures, quota_failures
from condorlint.policy_tests.cases import AdSource, Case
from condorlint.policy_tests.inputs import Inputs
from condorlint.policy_tests.matching import NO_SLOT, ceiling_failures, slot_failures
from condorlint.policy_tests.results import Failure
from condorlint.policy_tests.routing import NO_ROUTE, RouteCheck, waiting_ad
from condorlint.policy_tests.submitting import verdict_failures
from condorlint.policy_tests.values import AttributeCheck, knob_failures
from condorlint.pool.negotiator.matching import Negotiator
from condorlint.pool.router.table import Route
from condorlint.pool.startd.slots import Slot
from condorlint.project.site import Site
from condorlint.source.certainty import CERTAIN, Certainty

_REFUSED = "the job is refused"
_UNDELIVERED = "the routed job is not delivered"


class PolicyTestRunner:
    """Runs one test. Every job of the test must meet every expectation."""

    def __init__(self, case: Case, site: Site) -> None:
        self._case = case
        self._expect = case.expect
        self._site = site
        self._inputs = Inputs(site, case.owner)
        self.ad_log = self._inputs.ads.log
        self._failures: dict[str, Failure] = {}
        self._job_ids: set[str] = set()  # two at most
        self._negotiators: dict[Site, Negotiator] = {}
        self.assumptions: dict[str, None] = {}
        self.configs: list[Config] = []  # those that were read
        self.reached: set[Route] = set()
        self.idle_hooks = CERTAIN  # those that were taken to change nothing

    def run(self) -> list[Failure]:
        expect, source = self._expect, self._case.jobs
        if expect.knobs:
            config = self._site.config
            self._read(config)
            self._add(knob_failures(config, expect.knobs))
        if self._case.access is not None:
            self._add(access_failures(self._case.access, self._site, self._read))
        self._check_capacity()
        if source is not None and expect.needs_job:
            self._follow(source)
        failures = self._with_details(sorted(self._failures.values(), key=lambda each: each.line))
        return failures if len(self._job_ids) > 1 else [each._replace(job=None) for each in failures]

    def _check_capacity(self) -> None:
        expect, site = self._expect, self._site
        if expect.layout is not None:
            config = site.config_of("STARTD")
            self._read(config)
            self._add(layout_failures(list_slots(site), expect.layout, expect.table.line_of("slots"), config))
        if expect.quotas:
            self._read(site.config_of("NEGOTIATOR"))
            slots = self._slots if self._case.cores is None else None
            size, certainty = (self._case.cores, CERTAIN) if slots is None else size_of(site, slots)
            self._add(quota_failures(groups_of(site, size, None, certainty), expect.quotas, certainty))

    def _with_details(self, failures: list[Failure]) -> list[Failure]:
        """Add details to the submissions that failed. Failures that shared their evidence still share it."""
        detailed = {
            id(each.evidence): with_details(self._site, each.evidence)
            for each in failures
            if isinstance(each.evidence, SubmitResult)
        }
        return [each._replace(evidence=detailed.get(id(each.evidence), each.evidence)) for each in failures]

    def _follow(self, source: AdSource) -> None:
        expect = self._expect
        is_routed = self._is_about_routing()
        checks_submitted = bool(expect.attributes) and not is_routed
        queued = None
        if expect.is_about_submitting or checks_submitted or self._is_submit_file:
            queued = self._submit(source, checks_submitted)

        def jobs() -> Iterator[QueuedJob]:
            return self._inputs.jobs(source) if queued is None else iter(queued)

        if is_routed:
            self._route(jobs())
        elif expect.slots is not None:
            for job in jobs():
                self._match(self._site, job.id, job.ad)
        if expect.max_autoclusters is not None:
            self._cluster(jobs())
        if expect.actions is not None:
            self._await(jobs(), expect.actions)

    def _await(self, jobs: Iterable[QueuedJob], expect: ExpectedActions) -> None:
        site, log = self._site, self._inputs.ads.log
        self._read(*queue_configs(site), *([] if self._slots is None else [site.config_of("STARTD")]))
        policy = pool_policy(site, expect.horizon, self._slots)
        result = policy_result(site, policy, log)
        for job in jobs:
            self._add(action_failures(expect, policy, result, job.id, dated(job.ad, policy, log)), job.id)

    def _is_about_routing(self) -> bool:
        """Whether to route the jobs. On a site with routes, `attributes` alone means the routed job's."""
        expect = self._expect
        if expect.route is not None or expect.delivered is not None:
            return True
        is_open = bool(expect.attributes) and not expect.is_about_submitting and expect.slots is None
        return is_open and bool(route_table(self._site).routes)

    def _read(self, *configs: Config) -> None:
        """Record `configs` as read. Raise if HTCondor would refuse one."""
        for config in configs:
            config.require_loadable()
        self.configs += configs

    def _add(self, failures: Iterable[Failure], job: str | None = None) -> None:
        """Record failures. For each expectation, keep the first job that fails it and count the others."""
        if job is not None and len(self._job_ids) < 2:
            self._job_ids.add(job)
        for failure in failures:
            first = self._failures.get(failure.subject)
            if first is not None:
                self._failures[failure.subject] = first._replace(jobs=first.jobs + 1)
                continue
            self._failures[failure.subject] = failure._replace(job=job)

    def _submit(self, source: AdSource, checks_attributes: bool) -> list[QueuedJob]:
        """Submit the jobs, check the verdicts, and return the accepted jobs as they are queued."""
        config = self._site.config_of("SCHEDD")
        self._read(config, submitters_config(self._site))
        attributes = AttributeCheck(self._expect, config)
        whole = self._inputs.submitted(source)
        queued = []
        for submission in whole.submissions:
            report = whole._replace(submissions=[submission])
            failures = list(verdict_failures(report, self._expect, config))
            self._add(failures, submission.jobs[0].id)
            if submission.refusal is None:
                queued += [QueuedJob(job.id, job.ad, source.line) for job in submission.jobs]
            elif failures:
                continue
            else:
                self._add(self._beyond_refusal(report), submission.jobs[0].id)
            if checks_attributes:
                for job in submission.jobs:
                    self._add(attributes.failures(job.ad, report, submission.certainty), job.id)
        return queued

    def _beyond_refusal(self, report: SubmitResult) -> Iterator[Failure]:
        """Fail the expectations of a route, a delivery or a slot, since a refused job gets none."""
        expect = self._expect
        if expect.route:
            yield Failure(
                "route", expect.table.line_of("route"), expect.route, f"{NO_ROUTE}: {_REFUSED}", report
            )
        if expect.delivered:
            yield Failure("delivered", expect.table.line_of("delivered"), "delivered", _REFUSED, report)
        if expect.actions and expect.actions.actions:
            yield Failure("action", expect.actions.line, expect.actions.text, _REFUSED, report)
        if expect.slots:
            wanted = " or ".join(expect.slots)
            yield Failure("slot", expect.table.line_of("slot"), wanted, f"{NO_SLOT}: {_REFUSED}", report)

    def _route(self, jobs: Iterable[QueuedJob]) -> None:
        self._read(router_config(self._site))
        site = routing_site(self._site)
        self._read(router_config(site))
        run = RouteRun(site, self._inputs.ads, self._case.full, self._case.ignores_prior_routing)
        check = RouteCheck(run, self._expect)
        for job in run.explain(jobs):
            self.reached.update(
                filter(None, (each.poll.result.route for each in (job.first, *job.later_polls)))
            )
            self._add(check.failures(job), job.id)
            if self._expect.slots is not None:
                self._match_routed(site, job._replace(certainty=check.despite_hooks(job.certainty)), run)
        self.idle_hooks = check.idle_hooks

    def _match_routed(self, router: Site, job: ExplainedJob, run: RouteRun) -> None:
        """Match what the router leaves of a job, in the pool where it then waits."""
        expect, ad = self._expect, waiting_ad(job)
        if ad is not None:
            receiver = None if job.delivery.job is None else router.routes_to
            self._match(receiver or self._site, job.id, ad, job.certainty)
        elif expect.slots or not job.certainty.is_certain:
            wanted, actual = " or ".join(expect.slots or ()) or NO_SLOT, f"{NO_SLOT}: {_UNDELIVERED}"
            evidence = run.result._replace(explained=[job])
            self._add(
                [Failure("slot", expect.table.line_of("slot"), wanted, actual, evidence, job.certainty)],
                job.id,
            )

    @cached_property
    def _is_submit_file(self) -> bool:
        return self._case.jobs is not None and self._inputs.is_submit_file(self._case.jobs)

    @cached_property
    def _slots(self) -> list[Slot] | None:
        source = self._case.slots
        return None if source is None else self._inputs.slots(source, self._case.reconfigures_slots)

    def _match(self, site: Site, job_id: str, ad: Ad, so_far: Certainty = CERTAIN) -> None:
        """`so_far` is what the ad itself rests on."""
        negotiator = self._negotiator(site)
        if self._is_submit_file:
            ad = ad.copy()
            self.assumptions.update(dict.fromkeys(settle_submit_host([ad], negotiator.slots)))
        match = negotiator.match(job_id, ad)
        match = match._replace(certainty=so_far | match.certainty)
        basis, log = pool_basis(site, MATCHING_DAEMONS), self._inputs.ads.log
        origin = SlotSource.RECONFIGURED_ADS if self._case.reconfigures_slots else SlotSource.ADS
        found = MatchResult(basis, log, negotiator.ranker.knobs, origin, len(negotiator.slots), [match])
        self._add(slot_failures(found, self._expect), job_id)

    def _negotiator(self, site: Site) -> Negotiator:
        case = self._case
        if site not in self._negotiators:
            assert case.slots is not None
            self._read(*map(site.config_of, MATCHING_DAEMONS))
            slots = Inputs(site, case.owner).slots(case.slots, case.reconfigures_slots)
            self._negotiators[site] = negotiator_for(
                site, slots, case.priorities, is_sample=True, is_hopeful=self._is_submit_file
            )
        return self._negotiators[site]

    def _cluster(self, jobs: Iterable[QueuedJob]) -> None:
        self._read(*map(self._site.config_of, MATCHING_DAEMONS))
        found = Autoclustering(self._site, self._slots, {}, is_summary=True)
        found.read_queue((job.id, job.ad) for job in jobs)
        self._add(ceiling_failures(found, self._inputs.ads.log, self._expect))
