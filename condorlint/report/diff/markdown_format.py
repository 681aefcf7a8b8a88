"""`diff` as CommonMark, for a comment on a merge request.

Users' text appears only inside code, behind a fence that is longer than any run of backticks in it.
There it is never markup, HTML, a link or a mention, and `inert` keeps it on its own line.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator

from condorlint.diff.comparison import DiffResult
from condorlint.report import certainty
from condorlint.report.diff.lines import CHANGED, CONTEXT, MarkedLine, Section
from condorlint.report.diff.plan import Plan
from condorlint.report.diff.summary import headline, summary
from condorlint.report.formats import Display
from condorlint.report.notices import sketch_notice
from condorlint.report.safe_text import fence_for, inert, markdown_code
from condorlint.source.wording import count

_MAX_CHARS = 60_000  # GitHub refuses a comment of more than 65,536.


def write(result: DiffResult, display: Display) -> None:
    parts = headline(result)
    blocks = [
        "## condorlint diff",
        f"**{summary(result)}**",
        "".join(_code(part) if index % 2 else part for index, part in enumerate(parts)) + ".",
    ]
    if not result.certainty.is_certain:
        blocks.insert(0, f"> {certainty.headline(result.certainty, quote=_code)}")
    sections = Plan(result, display.verbose).sections()
    texts = [list(map(_line, section.lines)) for section in sections]
    room = (
        None if display.verbose else _room_for_each([sum(len(line) + 1 for line in lines) for lines in texts])
    )
    for section, lines in zip(sections, texts):
        blocks += _section(section, _within(lines, room))
    sys.stdout.write("\n\n".join(blocks) + "\n")
    sketch_notice(result.ads)


def _room_for_each(sizes: list[int]) -> int | None:
    """Return the size to cut the largest sections to so that all fit, or None if they already do."""
    left = _MAX_CHARS
    for index, size in enumerate(sorted(sizes)):
        share = left // (len(sizes) - index)
        if size > share:
            return share
        left -= size
    return None


def _within(lines: list[str], room: int | None) -> list[str]:
    used = 0
    for index, line in enumerate(lines):
        used += len(line) + 1
        if room is not None and used > room:
            return [*lines[:index], f"# and {count(len(lines) - index, 'more line')}; -v shows all"]
    return lines


def _section(section: Section, lines: list[str]) -> Iterator[str]:
    body = "\n".join(lines)
    fence = fence_for(body, 3)
    block = f"{fence}diff\n{body}\n{fence}"
    site = f"{', '.join(map(_code, section.sites))}: " if section.sites else ""
    yield f"### {site}{section.title}"
    yield from (
        ("<details><summary>Show them</summary>", block, "</details>") if section.is_folded else (block,)
    )


def _line(line: MarkedLine) -> str:
    """Return the line with its sign first, where diff highlighting looks for it."""
    sign = {CHANGED: "!", CONTEXT: "."}.get(line.sign, line.sign)
    return inert(f"{sign} {'    ' * line.depth}{line.text}" + (line.place and f"  ({line.place})"))


def _code(text: str) -> str:
    return markdown_code(inert(text))
