"""What the formats of `explain-route` say about the run as a whole."""

from __future__ import annotations

from condorlint.dry_runs.route_results import RoutingResult
from condorlint.report.notices import notice
from condorlint.report.router.delivery import destination_note
from condorlint.report.router.wording import route_names
from condorlint.report.safe_text import count, listed


def assumptions(result: RoutingResult) -> list[str]:
    sentences = [destination_note(result.destination)]
    if result.taken_as_full:
        sentences.append(f"Taken as full: {route_names(result.taken_as_full)}.")
    if result.ads.filled:
        sentences.append(f"A job without ClusterId is a sketch: filled in {listed(result.ads.filled)}.")
    return sentences


def output_notice(result: RoutingResult) -> None:
    if result.output is not None:
        notice(f"wrote {count(result.output.ad_count, 'routed ad')} to {result.output.path}")
        if result.output.left_out:
            notice(
                f"left out of {result.output.path}, since the value is not known here or cannot be "
                f"written in -long form: {listed(result.output.left_out)}"
            )
