"""`autocluster` on a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from heapq import nlargest

from rich.text import Text

from condorlint.dry_runs.autoclusters import AutoclusterResult
from condorlint.pool.autocluster.queue import Autocluster, ClusteredQueue
from condorlint.pool.autocluster.splitters import SplittingAttribute
from condorlint.report.autocluster.significance_rich import significance_lines
from condorlint.report.certainty_rich import headline_lines
from condorlint.report.daemons_note import daemons_note
from condorlint.report.formats import Display
from condorlint.report.terminal import (
    CAUTION,
    CODE,
    DIM,
    bar_block,
    console_for,
    hanging,
    marked,
    plain,
    print_lines,
)
from condorlint.source.characters import shorten
from condorlint.source.wording import count, first_few

_BARS_IN_SUMMARY = 10
_BARS = 40
_BAR_CELLS = 20
_MAX_SPLITTERS = 10
_MAX_IDS = 6
_MAX_VALUE_CHARS = 24


def write(result: AutoclusterResult, display: Display) -> None:
    console = console_for(display)
    width = console.width
    lines = [*headline_lines(result.certainty, width), *significance_lines(result, width)]
    if result.queue is not None:
        bars = _BARS_IN_SUMMARY if result.is_summary else _BARS
        lines += [Text(), *_sizes(result.queue, result.splitters, bars, bar_block(console), width)]
        lines += _splitters(result.splitters, len(result.queue.clusters), width)
        lines += _rounding(result, len(result.queue.clusters), width)
    footer = f"As a freshly started schedd of HTCondor {result.basis.version}. {daemons_note(result.basis)}"
    print_lines(console, [*lines, Text(), *hanging(Text(), plain(footer.strip(), DIM), width)])


def _become(before: int, after: int) -> str:
    return f"{count(before, 'autocluster')} {'becomes' if before == 1 else 'become'} {after:,}"


def _sizes(
    queue: ClusteredQueue, splitters: Sequence[SplittingAttribute], most: int, block: str, width: int
) -> Iterator[Text]:
    yield Text(f"{count(queue.size, 'job')} in {count(len(queue.clusters), 'autocluster')}", "bold")
    shown = nlargest(most, queue.clusters, key=lambda each: each.size)
    for cluster in shown:
        bar = block * max(1, round(_BAR_CELLS * cluster.size / shown[0].size))
        size = f"{cluster.size:,}".rjust(len(f"{shown[0].size:,}"))
        lead = Text.assemble(f"  {size} ", (bar.ljust(_BAR_CELLS), CODE), " ")
        yield Text.assemble(lead, plain(_distinctions(cluster, splitters, width - lead.cell_len)))
        if cluster.jobs is not None:
            yield from hanging(
                Text(" " * lead.cell_len), plain(first_few(cluster.jobs, _MAX_IDS, " "), DIM), width
            )
    if rest := len(queue.clusters) - len(shown):
        jobs = queue.size - sum(each.size for each in shown)
        single = sum(each.size == 1 for each in queue.clusters) - sum(each.size == 1 for each in shown)
        yield Text(
            f"  and {rest:,} more with {count(jobs, 'job')}; {single:,} of them hold a single job", DIM
        )


def _distinctions(cluster: Autocluster, splitters: Sequence[SplittingAttribute], room: int) -> str:
    """Return the cluster's values of the attributes that split the queue most, as many as fit."""
    values = cluster.values()
    parts: list[str] = []
    for splitter in splitters:
        text = values.get(splitter.attribute.lower())
        if text is not None:
            parts.append(f"{splitter.attribute}={shorten(text, _MAX_VALUE_CHARS)}")
            if len(" ".join(parts)) > room:
                return " ".join(parts[:-1]) or shorten(parts[0], max(room, 4))
    return " ".join(parts) or f"as job {cluster.first}"


def _splitters(splitters: Sequence[SplittingAttribute], total: int, width: int) -> Iterator[Text]:
    if not splitters:
        return
    yield from (Text(), Text("Splitters", "bold"))
    alone = [each for each in splitters if each.count_without < total]
    for each in alone[:_MAX_SPLITTERS]:
        body = Text.assemble(
            "without ",
            plain(each.attribute, CODE),
            f", {_become(total, each.count_without)}",
            (f"  ({count(each.values, 'value')})", DIM),
        )
        yield from hanging(Text("  "), body, width, Text("      "))
    if len(alone) > _MAX_SPLITTERS:
        yield Text(f"  and {len(alone) - _MAX_SPLITTERS:,} more; --format json lists them all", DIM)
    if joint := splitters[len(alone) :][:_MAX_SPLITTERS]:
        names = ", ".join(f"{each.attribute} ({count(each.values, 'value')})" for each in joint)
        yield from hanging(Text("  "), plain(f"only together with another: {names}"), width, Text("      "))


def _rounding(result: AutoclusterResult, total: int, width: int) -> Iterator[Text]:
    if not result.rounding:
        return
    yield from (Text(), Text("Rounding", "bold"))
    knobs = " and ".join(f"`{rule.knob} = {rule.text.text}`" for rule in result.rounding.values())
    yield from marked(
        "-", DIM, f"with {knobs}, {_become(result.count_unrounded, total)}, as shown above", width
    )
    for key, rule in result.rounding.items():
        if key not in result.sources:
            yield from marked(
                "!", CAUTION, f"`{rule.attribute}` is not significant, so rounding it merges nothing", width
            )
