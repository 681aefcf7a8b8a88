"""A queue on a terminal: a row for each job, or a summary by cause."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from rich.console import Console
from rich.text import Text

from condorlint.catalog.version import Version
from condorlint.pool.negotiator.matching import JobMatch
from condorlint.pool.negotiator.outlooks import OutlookKind
from condorlint.pool.negotiator.tally import OutlookTally, ReasonCount
from condorlint.report.certainty import LOOK_AHEAD, uncertain_part
from condorlint.report.certainty_rich import headline_lines
from condorlint.report.explain_match.outlook_wording import (
    answer_of,
    example_of,
    reason_title,
    tally_headline,
)
from condorlint.report.terminal import BAD, CAUTION, DIM, GOOD, bar_block, hanging, plain, print_lines, prose
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.characters import shorten
from condorlint.source.wording import count

OUTLOOK_STYLES = {
    OutlookKind.NOW: GOOD,
    OutlookKind.WHEN_FREE: CAUTION,
    OutlookKind.NEVER: BAD,
    OutlookKind.BLOCKED: BAD,
}
_OUTLOOK_CELLS = 11
_MAX_NAME_CHARS = 16
_BAR_CELLS = 20
_MAX_REASONS = 10


def print_table(console: Console, matches: Iterable[JobMatch], version: Version) -> None:
    """The first jobs set the widths of the columns, and the others are printed as they come."""
    width, rest = console.width, iter(matches)
    head = list(islice(rest, LOOK_AHEAD))
    early, late = Certainty.joined(each.certainty for each in head), CERTAIN
    id_size = max((len(each.id) for each in head), default=0)
    name_size = max((len(_submitter(each)) for each in head), default=0)

    def lead(job: str, submitter: str) -> str:
        return f"{job:{max(id_size, 3)}}  {submitter:{max(name_size, 9)}}  "

    heading = Text(f"{lead('job', 'submitter')}{'outlook':{_OUTLOOK_CELLS}} slot, or why not", DIM)
    print_lines(console, [*headline_lines(early, width, "each answer with a `?`"), heading])
    counts: Counter[str] = Counter()
    for match in chain(head, rest):
        late |= match.certainty
        outlook = match.outlook
        counts[outlook.state or outlook.kind.value] += 1
        word = outlook.state or outlook.kind.value + ("" if match.certainty.is_certain else "?")
        cell = Text(f"{word:{_OUTLOOK_CELLS}} ", DIM if outlook.state else OUTLOOK_STYLES[outlook.kind])
        row = Text.assemble(plain(lead(match.id, _submitter(match))), cell)
        why = Text("not waiting", DIM) if outlook.state else prose(answer_of(match, version, is_brief=True))
        print_lines(console, hanging(row, why, width, Text(" " * min(row.cell_len, width // 2))))
    totals = ", ".join(f"{jobs:,} {word}" for word, jobs in counts.most_common())
    closing = Text.assemble(
        (f"{count(sum(counts.values()), 'job')}: {totals}.", "bold"), (" --job ID explains one.", DIM)
    )
    doubts = headline_lines(late, width, "each answer with a `?`") if early.is_certain else []
    print_lines(console, [Text(), *doubts, *hanging(Text(), closing, width)])


def _submitter(match: JobMatch) -> str:
    return shorten(match.submitter.partition("@")[0], _MAX_NAME_CHARS)


def print_tally(console: Console, tally: OutlookTally, version: Version) -> None:
    width, reasons = console.width, tally.reasons
    lines = [
        *headline_lines(tally.certainty, width, uncertain_part(tally.uncertain_jobs, tally.total)),
        *hanging(Text(), Text(tally_headline(tally), "bold"), width),
    ]
    size = len(f"{tally.total:,}")
    for kind, jobs in tally.kinds.items():
        if jobs:
            bar = bar_block(console) * max(1, round(_BAR_CELLS * jobs / tally.total))
            title = Text.assemble(
                (f"{kind.value:{_OUTLOOK_CELLS}}", OUTLOOK_STYLES[kind]), f"{jobs:{size},} ", (bar, DIM)
            )
            own = [each for each in reasons if each.reason.kind is kind]
            lines += [Text(), title, *_reasons(own, size, version, width)]
    print_lines(console, lines)


def _reasons(reasons: list[ReasonCount], size: int, version: Version, width: int) -> Iterator[Text]:
    margin = Text(" " * (size + 4))
    for each in reasons[:_MAX_REASONS]:
        yield from hanging(Text(f"  {each.jobs:{size},}  "), prose(reason_title(each.reason)), width)
        yield from hanging(margin, plain(f"such as {example_of(each, version)}", DIM), width, margin + "  ")
    if others := reasons[_MAX_REASONS:]:
        jobs = sum(each.jobs for each in others)
        yield Text(
            f"  {jobs:{size},}  for {count(len(others), 'other reason')}; --format json lists them", DIM
        )
