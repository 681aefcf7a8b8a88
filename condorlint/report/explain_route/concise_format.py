"""`explain-route` with one line for each job, or for each group of jobs in a tally."""

from __future__ import annotations

from condorlint.dry_runs.route_results import JobOutcome, RoutingResult
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.tally import RouteTally
from condorlint.report.certainty import (
    write_answers,
    write_headline,
)
from condorlint.report.explain_route.wording import SLOT_FATES, output_notice, refusal_line, slot_phrase
from condorlint.report.formats import Display
from condorlint.report.notices import sketch_notice
from condorlint.report.router.wording import ENDLESS, result_phrase
from condorlint.report.safe_text import write_line


def write(result: RoutingResult, display: Display) -> None:
    if result.refused is not None:
        write_answers([(result.refused.certainty, refusal_line(result.refused))])
    if result.tally is not None:
        _write_tally(result.tally)
        for group in result.slot_counts.largest_first() if result.slot_counts else ():
            write_line(f"{group.jobs} routed by {group.what[0].name}: each {SLOT_FATES[group.what[1]]}")
    write_answers((job.certainty, f"{job.id}: {_outcome(job)}") for job in result.outcomes)
    output_notice(result)
    sketch_notice(result.ads)


def _outcome(job: JobOutcome) -> str:
    (first, last, ending, _), delivery = job.polls, job.delivery
    line = result_phrase(first)
    if first.fate is JobFate.EDITED:
        line += f"; then {ENDLESS.get(ending) or result_phrase(last)}"
    if job.slot is not None:
        line += f"; {slot_phrase(job.slot)}"
    return f"{line}, but not delivered: {delivery.why}" if delivery.refusal else line


def _write_tally(tally: RouteTally) -> None:
    write_headline(tally.certainty)
    for route, jobs in tally.matched.items():
        write_line(f"{jobs} matched {route.name}")
    for reason in tally.unrouted.largest_first():
        write_line(f"{reason.jobs} unrouted: {reason.what.text}")
    for failure in tally.failures.largest_first():
        write_line(f"{failure.jobs} failed: {failure.what.span.place}: {failure.what.message}")
    for refusal in tally.undelivered.largest_first():
        write_line(f"{refusal.jobs} not delivered: {refusal.what}")
