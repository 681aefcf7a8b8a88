"""`explain-route` for single jobs, on a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from condorlint.classad.tree import Scope
from condorlint.dry_runs.route_results import ExplainedJob, ExplainedPoll, RoutingResult
from condorlint.pool.delivery import Delivery
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.explanation import Poll, RouteStanding, TriedRoute
from condorlint.pool.router.matching import RoutingObstacle
from condorlint.pool.router.routing import PollResult
from condorlint.pool.router.settling import PollEnding
from condorlint.pool.submit.submission import Submission
from condorlint.pool.submit.submit_requirements import RequirementResult
from condorlint.report.certainty_rich import print_answers
from condorlint.report.explain_match.rich_format import match_lines
from condorlint.report.explain_route.edits_rich import EditLines, clause_lines
from condorlint.report.explain_route.opening_rich import opening_lines
from condorlint.report.explain_route.wording import assumptions, refusal_line
from condorlint.report.footer_rich import footer_lines
from condorlint.report.router import table_rich as shared
from condorlint.report.router.delivery import schedd_phrase
from condorlint.report.router.wording import (
    ENDLESS,
    copy_destination,
    fate_phrase,
    verdict_phrase,
)
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import BAD, CAUTION, DIM, GOOD, plain, print_lines, prose
from condorlint.source.certainty import Certainty
from condorlint.source.characters import shorten
from condorlint.source.wording import count, listed
from condorlint.transform.problems import Consequence
from condorlint.transform.verdicts import MATCHING, Truth

_FATE_STYLES = {JobFate.ROUTED: GOOD, JobFate.EDITED: CAUTION}
_STANDING_STYLES = {RouteStanding.CHOSEN: GOOD, RouteStanding.NO_MATCH: DIM}
_OF_PRIOR_ROUTING = ("JobStatus", "Managed", "RoutedBy", "StageInStart")
_ENDLESS_POLLS_SHOWN = 1
_ENDLESS_ADVICE = (
    "each poll starts again from the first route, so it gets no further; "
    "make the edit turn the route's REQUIREMENTS false"
)
_SHOWN_RESULTS = (RequirementResult.PASSED, RequirementResult.WARNED, RequirementResult.UNKNOWN)
_MAX_VALUE_CHARS = 300
_RETRIED = "no other route is tried, and a later poll picks the same one again"


def print_jobs(console: Console, result: RoutingResult, verbose: bool) -> None:
    rows = Rows(console.width)
    lines = _JobLines(result, rows, verbose)
    if print_answers(console, ((job.certainty, lines.of(job)) for job in result.explained)):
        closing = shared.omitted_lines(result.table, rows)
        print_lines(console, [*closing, *footer_lines(result.basis, rows, *assumptions(result))])


def print_refusal(console: Console, result: RoutingResult, submission: Submission) -> None:
    rows = Rows(console.width)
    lines = [
        *rows.row(0, plain(f"The job is {refusal_line(submission)}", BAD)),
        *rows.row(1, prose("`condorlint explain-submit` shows each step", DIM)),
        *footer_lines(result.basis, rows, *assumptions(result)),
    ]
    print_answers(console, [(submission.certainty, lines)])


class _JobLines:
    def __init__(self, result: RoutingResult, rows: Rows, verbose: bool) -> None:
        self._table = result.table
        self._taken_as_full = result.taken_as_full
        self._scope_advice = result.scope_advice
        self._rank_knobs = result.rank_knobs or {}
        self._rows = rows
        self._verbose = verbose
        self._version = result.basis.version

    def of(self, job: ExplainedJob) -> Iterator[Text]:
        rows = self._rows
        yield from self._headline(f"Job {job.id}", job.first.poll.result)
        if job.delivery.refusal is not None:
            refuser = schedd_phrase(job.delivery.destination)
            yield from rows.marked(
                1, "!", BAD, f"but it is not delivered: {refuser} refuses it, at every poll"
            )
        if job.ending is PollEnding.UP_TO_A_HOOK:
            yield from rows.marked(1, "?", CAUTION, f"it is {ENDLESS[job.ending]}")
        elif job.ending is not PollEnding.SETTLES:
            yield from rows.marked(1, "!", BAD, f"it is {ENDLESS[job.ending]}: {_ENDLESS_ADVICE}")
        elif job.later_polls:
            last = job.last.poll.result
            polls = len(job.later_polls) + 1
            yield from rows.row(1, plain(f"and at poll {polls} it is {fate_phrase(last.fate, last.route)}"))
        yield from opening_lines(job, rows.width)
        yield from self._marks(job.certainty)
        yield from self._poll(job.first)
        is_cut = job.ending is not PollEnding.SETTLES and not self._verbose
        most = 0 if job.ending is PollEnding.UP_TO_A_HOOK else _ENDLESS_POLLS_SHOWN  # They may never happen.
        shown = job.later_polls[:most] if is_cut else job.later_polls
        for number, later in enumerate(shown, 2):
            yield from (Text(), *self._headline(f"At poll {number}, job {job.id}", later.poll.result))
            yield from self._poll(later)
        if hidden := len(job.later_polls) - len(shown):
            yield from (Text(), Text(f"And {count(hidden, 'more poll')}; -v shows them.", DIM))
        yield from rows.section(
            f"Delivery to {schedd_phrase(job.delivery.destination)}", self._delivery(job.delivery)
        )
        if job.slot is not None and job.slot.match is not None:
            yield Text()
            yield from match_lines(job.slot.match, self._rank_knobs, self._version, rows.width)
        hooks = {hook.knob: hook for each in (job.first, *shown) for hook in each.poll.hooks}
        yield from shared.hook_lines("Hooks that would run", list(hooks.values()), rows)

    def _delivery(self, delivery: Delivery) -> Iterator[Text]:
        """Show what the site's policy does to the routed job; nothing if it lets the job pass as it is."""
        rows, job, refusal = self._rows, delivery.job, delivery.refusal
        for change in job.steps() if job else ():
            if change.new is not None and (change.span.file.editable or self._verbose):
                yield from rows.row(
                    1, plain(f"{change.attribute} = {shorten(change.new, _MAX_VALUE_CHARS)}"), change.span
                )
        for check in job.checks if job else ():
            if check.result in _SHOWN_RESULTS:
                said = ": ".join(filter(None, (check.result.value, check.message)))
                yield from rows.row(1, plain(f"{check.requirement.knob}  {said}"), check.requirement.span)
        if refusal is not None:
            yield from rows.row(1, Text.assemble(("refused: ", BAD), plain(delivery.why)), refusal.span)

    def _headline(self, subject: str, result: PollResult) -> Iterator[Text]:
        is_open = result.reason is not None and result.reason.obstacle is RoutingObstacle.UNKNOWN
        said = "may get no route" if is_open else f"is {fate_phrase(result.fate, result.route)}"
        style = _FATE_STYLES.get(result.fate, BAD) if result.certainty.is_certain else CAUTION
        title = plain(f"{subject} ", "bold")
        title.append(plain(said, style))
        if result.reason is not None:
            title.append(prose(f": {result.reason.text}", "not bold"))
        yield from self._rows.row(0, title)

    def _marks(self, certainty: Certainty) -> Iterator[Text]:
        if marks := [each.text for each in certainty.marks if each not in certainty.doubts]:
            yield from self._rows.row(
                1, prose(f"some values hold what is not known here: {listed(marks)}", DIM)
            )

    def _poll(self, explained: ExplainedPoll) -> Iterator[Text]:
        rows, table, poll = self._rows, self._table, explained.poll
        yield from shared.idle_lines(table, rows)
        if not table.enabled:
            return
        if failure := poll.result.failure:
            effect = _RETRIED if failure.outcome is Consequence.JOB_FAILS else failure.outcome.value
            yield from rows.marked(1, "!", BAD, f"{failure.message}; {effect}")
            yield from shared.problem_lines(failure, rows)
        yield from rows.section("To be a candidate, it must meet", self._unmet(poll))
        tried = (
            line for number, each in enumerate(poll.tried, 1) for line in self._tried(number, each, poll)
        )
        yield from rows.section("Routes, in the order they are tried", tried)
        edits = EditLines(explained, self._version, rows, self._verbose).lines()
        yield from rows.section("Edits, up to the failure" if failure else "Edits", edits)
        skipped = (x for each in poll.result.skipped for x in rows.row(1, prose(each.message), each.span))
        yield from rows.section("Lines that had no effect", skipped)

    def _unmet(self, poll: Poll) -> Iterator[Text]:
        for condition, finding in poll.unmet:
            if condition.text.segments:
                title = Text(f"JOB_ROUTER_SOURCE_JOB_CONSTRAINT, which is {verdict_phrase(finding.verdict)}")
                yield from self._rows.row(1, title, condition.text.span())
            depth = 2 if condition.text.segments else 1
            yield from clause_lines(depth, finding, condition.text, self._version, self._rows)
        read = (name for _, each in poll.unmet for clause in each.clauses for name, _ in clause.readings)
        if any(name in _OF_PRIOR_ROUTING and name in poll.job for name in read):
            yield Text("  --ignore-prior-routing takes it as a new, idle job", DIM)

    def _tried(self, number: int, tried: TriedRoute, poll: Poll) -> Iterator[Text]:
        rows, route, standing = self._rows, tried.route, tried.standing
        verdict = plain(self._verdict(tried, poll), _STANDING_STYLES.get(standing, CAUTION))
        yield from rows.row(
            1, Text.assemble(f"{number}. ", plain(route.name, "bold"), "  ", verdict), route.span
        )
        if standing is RouteStanding.CHOSEN and poll.result.fate is JobFate.ROUTED:
            yield from rows.row(3, prose(f"to {copy_destination(route)}"))
        yield from clause_lines(3, tried.second_stage, route.requirements, self._version, rows)
        first, second = tried.first_stage.verdict, tried.second_stage.verdict
        remark = self._scope_advice.get((route, Scope.TARGET))
        if remark and first is Truth.TRUE and second not in MATCHING:
            yield from rows.marked(3, "!", CAUTION, remark)
        elif second is Truth.CIRCULAR:
            yield from rows.marked(3, "!", CAUTION, "requirements that cannot be evaluated count as a match")
        reason = poll.result.reason
        if (
            reason
            and reason.route is route
            and reason.obstacle is not RoutingObstacle.FULL
            and first is not Truth.TRUE
        ):
            yield from self._as_candidate(tried, reason.obstacle)

    def _as_candidate(self, tried: TriedRoute, obstacle: RoutingObstacle) -> Iterator[Text]:
        """Explain why this route's requirements keep the job from being a candidate at all."""
        rows, finding = self._rows, tried.first_stage
        said = f"when the router looks for candidates, the requirements are {verdict_phrase(finding.verdict)}"
        if obstacle is RoutingObstacle.BLOCKED:
            said += ", which hides the job from every route that does not sort before this one by name"
        yield from rows.marked(3, "!", BAD, said)
        if finding.verdict is not tried.second_stage.verdict:
            yield from clause_lines(4, finding, tried.route.requirements, self._version, rows)
            if remark := self._scope_advice.get((tried.route, Scope.MY)):
                yield from rows.marked(3, "!", CAUTION, remark)

    def _verdict(self, tried: TriedRoute, poll: Poll) -> str:
        route, chosen = tried.route, poll.result.route
        if tried.standing is RouteStanding.ALSO_MATCHES and chosen is not None:
            if self._table.is_round_robin:
                return f"also matches, but it is the turn of {chosen.name}"
            return f"also matches, but {chosen.name} comes first"
        if tried.standing is RouteStanding.FULL:
            if route in self._taken_as_full:
                return "matches, but is full (--full)"
            if not route.capacity:
                return "matches, but its limits make it always full"
            return f"matches, but is full with {count(route.capacity, 'earlier job')} of this file"
        if tried.standing is RouteStanding.UNREACHED:
            return "would match, if the job got this far"
        return "may match" if tried.standing is RouteStanding.UNKNOWN else tried.standing.value
