"""The dry-runs' own reports, as the explanation of a failed test."""

from __future__ import annotations

import io
from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from condorlint.dry_runs.submissions import SubmitReport
from condorlint.policy_tests.results import Evidence, Failure, KnobEvidence, MatchingEvidence, RoutingEvidence
from condorlint.report.autocluster.rich_format import print_autoclusters
from condorlint.report.explain_match.rich_format import print_matches
from condorlint.report.explain_route.job_rich import print_jobs
from condorlint.report.explain_submit.rich_format import print_submissions
from condorlint.report.show.rich_format import print_knobs

_DOCUMENT_WIDTH = 100


def explanation_lines(failures: Sequence[Failure], console: Console, verbose: bool = False) -> list[Text]:
    """Laid out and coloured for `console`. Failures with one cause share its explanation."""
    with console.capture() as captured:
        for index, evidence in enumerate({id(each.evidence): each.evidence for each in failures}.values()):
            console.line(min(index, 1))
            _print(console, evidence, verbose)
    return [Text.from_ansi(line) for line in captured.get().split("\n")[:-1]]


def explanation_text(failures: Sequence[Failure]) -> str:
    console = Console(file=io.StringIO(), width=_DOCUMENT_WIDTH, color_system=None)
    return "\n".join(line.plain for line in explanation_lines(failures, console))


def _print(console: Console, evidence: Evidence, verbose: bool) -> None:
    if isinstance(evidence, RoutingEvidence):
        print_jobs(console, evidence.run, [evidence.job], verbose)
    elif isinstance(evidence, SubmitReport):
        print_submissions(console, evidence, shows_ad=verbose)
    elif isinstance(evidence, MatchingEvidence):
        print_matches(console, [evidence.match], evidence.negotiator, evidence.site, evidence.is_reconfigured)
    elif isinstance(evidence, KnobEvidence):
        print_knobs(console, evidence.config, [evidence.history], in_detail=True)
    else:
        print_autoclusters(console, evidence, summary=True)
