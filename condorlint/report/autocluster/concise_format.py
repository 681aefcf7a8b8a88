"""`autocluster` with one fact on each line."""

from __future__ import annotations

import sys

from condorlint.dry_runs.autoclusters import AutoclusterResult
from condorlint.report.certainty import write_headline
from condorlint.report.formats import Display
from condorlint.report.safe_text import visible
from condorlint.source.wording import count


def write(result: AutoclusterResult, display: Display) -> None:
    write_headline(result.certainty)
    lines = [f"{each.name} <- {each.chain}" for sources in result.sources.values() for each in sources]
    lines += [f"missing: {each.need.name} ({each.cause.value})" for each in result.missing]
    if result.queue is not None:
        lines.append(
            f"{count(result.queue.size, 'job')} in {count(len(result.queue.clusters), 'autocluster')}"
        )
        lines += [f"without {each.attribute}: {each.count_without}" for each in result.splitters]
    sys.stdout.writelines(f"{visible(line)}\n" for line in lines)
