"""The dry-runs' own reports, as the explanation of a failed test."""

from __future__ import annotations

import io
from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from condorlint.dry_runs.access import ClientResult, StrangerResult
from condorlint.dry_runs.autoclusters import AutoclusterResult
from condorlint.dry_runs.group_shares import GroupsResult
from condorlint.dry_runs.knob_history import ShowResult
from condorlint.dry_runs.matches import MatchResult
from condorlint.dry_runs.policies import PolicyResult
from condorlint.dry_runs.route_results import RoutingResult
from condorlint.dry_runs.slot_listing import SlotsResult
from condorlint.dry_runs.submissions import SubmitResult
from condorlint.policy_tests.results import Failure
from condorlint.report.formats import Display, draw

_DOCUMENT_WIDTH = 100
_REPORTS = {
    AutoclusterResult: "autocluster",
    ClientResult: "explain_access",
    GroupsResult: "groups",
    MatchResult: "explain_match",
    PolicyResult: "explain_policy",
    RoutingResult: "explain_route",
    ShowResult: "show",
    StrangerResult: "explain_access",
    SlotsResult: "slots",
    SubmitResult: "explain_submit",
}


def explanation_lines(failures: Sequence[Failure], console: Console, verbose: bool = False) -> list[Text]:
    """Draw the evidence of the failures for `console`. Evidence that they share is drawn once."""
    with console.capture() as captured:
        for index, evidence in enumerate({id(each.evidence): each.evidence for each in failures}.values()):
            if index:
                console.line()
            draw(_REPORTS[type(evidence)], evidence, Display("rich", verbose=verbose, console=console))
    return [Text.from_ansi(line) for line in captured.get().split("\n")[:-1]]


def explanation_text(failures: Sequence[Failure]) -> str:
    console = Console(file=io.StringIO(), width=_DOCUMENT_WIDTH, color_system=None)
    return "\n".join(line.plain for line in explanation_lines(failures, console))
