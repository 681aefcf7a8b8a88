"""A queue's jobs on a terminal, counted by their first action and its cause."""

from __future__ import annotations

from collections.abc import Iterator

from rich.text import Text

from condorlint.pool.policy.tally import CauseGroup, PolicyTally
from condorlint.pool.policy.triggers import PolicyAction
from condorlint.report.explain_policy.wording import NO_STARTD, PAST, first_action, nothing, sequel
from condorlint.report.rows_rich import Rows
from condorlint.report.safe_text import count
from condorlint.report.terminal import BAD, CAUTION, DIM, GOOD, hanging, plain
from condorlint.source.durations import duration_text

STYLES = {
    **dict.fromkeys(PolicyAction, CAUTION),
    **dict.fromkeys((PolicyAction.REMOVE, PolicyAction.EVICT, PolicyAction.VACATE), BAD),
    **dict.fromkeys((PolicyAction.RELEASE, PolicyAction.CONTINUE), GOOD),
}
_HEADINGS = ("Jobs", "Now", "To 1 h", "To 1 d", "Later")
_ACTION_WIDTH = len("suspended")


def queue_lines(tally: PolicyTally, horizon: int, rows: Rows) -> Iterator[Text]:
    span = f"within {duration_text(horizon)}" if horizon else "now"
    acted_on = f"{tally.total - tally.untouched:,} of {count(tally.total, 'job')}"
    yield from rows.row(0, Text(f"Policy acts on {acted_on} {span}", "bold"))
    if groups := tally.groups:
        figures = [[f"{n:,}" if n else "-" for n in (each.jobs, *each.by_time)] for each in groups]
        widths = [max(map(len, column)) for column in zip(_HEADINGS, *figures)]
        yield Text()
        yield Text(f"  {'Action':{_ACTION_WIDTH}}  {_cells(list(_HEADINGS), widths)}  Cause", "bold")
        for group, cells in zip(groups, figures):
            yield from _group(group, _cells(cells, widths), horizon, rows)
    yield Text()
    if tally.untouched:
        yield from rows.row(0, Text(f"{count(tally.untouched, 'job')} {nothing(horizon)}."))
    if tally.without_startd:
        yield from rows.marked(
            0, "!", CAUTION, f"for {count(tally.without_startd, 'running job')}, {NO_STARTD}"
        )
    advice = "These are first actions, if only the clock moves. --job ID explains a job."
    yield from rows.row(0, Text(advice, DIM))


def _cells(texts: list[str], widths: list[int]) -> str:
    return "  ".join(text.rjust(width) for text, width in zip(texts, widths))


def _group(group: CauseGroup, cells: str, horizon: int, rows: Rows) -> Iterator[Text]:
    lead = Text.assemble(
        "  ", (f"{PAST[group.action]:{_ACTION_WIDTH}}", STYLES[group.action]), f"  {cells}  "
    )
    place = plain(group.span.place if group.span else "(the job's own)", DIM)
    yield from hanging(lead, Text.assemble(plain(group.name), " ", place), rows.width)
    story = ", ".join(filter(None, (first_action(group.timeline, horizon), sequel(group.timeline))))
    example = plain(f"such as {group.examples[0]}: {story}", CAUTION if group.timeline.loop else DIM)
    yield from rows.row(2, example)
