"""A queue's jobs on a terminal, counted by their first action and its cause."""

from __future__ import annotations

from collections.abc import Iterator

from rich.text import Text

from condorlint.pool.policy.tally import CauseGroup, PolicyTally
from condorlint.pool.policy.triggers import PolicyAction
from condorlint.report.columns_rich import aligned
from condorlint.report.explain_policy.wording import NO_STARTD, PAST, first_action, nothing, sequel
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import BAD, CAUTION, DIM, GOOD, hanging, plain
from condorlint.source.durations import duration_text
from condorlint.source.wording import count

STYLES = {
    **dict.fromkeys(PolicyAction, CAUTION),
    **dict.fromkeys((PolicyAction.REMOVE, PolicyAction.EVICT, PolicyAction.VACATE), BAD),
    **dict.fromkeys((PolicyAction.RELEASE, PolicyAction.CONTINUE), GOOD),
}
_HEADINGS = ("Action", "Jobs", "Now", "To 1 h", "To 1 d", "Later")


def queue_lines(tally: PolicyTally, horizon: int, rows: Rows) -> Iterator[Text]:
    span = f"within {duration_text(horizon)}" if horizon else "now"
    acted_on = f"{tally.total - tally.untouched:,} of {count(tally.total, 'job')}"
    yield from rows.row(0, Text(f"Policy acts on {acted_on} {span}", "bold"))
    if groups := tally.groups:
        heading, *leads = aligned([list(map(Text, _HEADINGS)), *map(_cells, groups)])
        yield from (Text(), Text(f"  {heading.plain}  Cause", "bold"))
        for group, lead in zip(groups, leads):
            yield from _group(group, Text.assemble("  ", lead, "  "), horizon, rows)
    yield Text()
    if tally.untouched:
        yield from rows.row(0, Text(f"{count(tally.untouched, 'job')} {nothing(horizon)}."))
    if tally.without_startd:
        yield from rows.marked(
            0, "!", CAUTION, f"for {count(tally.without_startd, 'running job')}, {NO_STARTD}"
        )
    advice = "These are first actions, if only the clock moves. --job ID explains a job."
    yield from hanging(Text(), Text(advice, DIM), rows.width)


def _cells(group: CauseGroup) -> list[Text]:
    figures = (Text(f"{jobs:,}" if jobs else "-") for jobs in (group.jobs, *group.by_time))
    return [Text(PAST[group.action], STYLES[group.action]), *figures]


def _group(group: CauseGroup, lead: Text, horizon: int, rows: Rows) -> Iterator[Text]:
    place = plain(group.span.place if group.span else "(the job's own)", DIM)
    cause = Text.assemble(plain(group.name), " ", place)
    if lead.cell_len + len(group.name) > rows.width:
        lead.rstrip()
        yield from (lead, *rows.row(2, Text.assemble("by ", cause)))
    else:
        yield from hanging(lead, cause, rows.width, Text("    "))
    story = ", ".join(filter(None, (first_action(group.timeline, horizon), sequel(group.timeline))))
    example = plain(f"such as {group.examples[0]}: {story}", CAUTION if group.timeline.loop else DIM)
    yield from rows.row(2, example)
