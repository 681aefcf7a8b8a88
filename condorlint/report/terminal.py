"""The Rich console, and the pieces that every terminal report is made of."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterable
from functools import lru_cache

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Span, Text

from condorlint.report.formats import Display
from condorlint.report.safe_text import visible

DIM = "dim"
GUTTER = "bold blue"
CODE = "cyan"
GOOD = "bold green"
BAD = "bold red"
CAUTION = "bold yellow"
_NARROWEST = 40


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Raise, because Rich's own handler exits with status 1, which would mean findings."""
        raise BrokenPipeError


def console_for(display: Display) -> Console:
    if display.console is not None:
        return display.console
    color = display.color
    return _Console(
        file=sys.stdout,
        width=max(shutil.get_terminal_size().columns, _NARROWEST),
        force_terminal=True if color == "always" else None,
        color_system=None if color == "never" else "standard" if color == "always" else "auto",
        no_color=False if color == "always" else None,
        markup=False,
        emoji=False,
        highlight=False,
    )


def plain(text: str, style: str = "") -> Text:
    """Return users' text with unprintable characters escaped. It is never read as markup."""
    return Text(visible(text), style)


def prose(text: str, style: str = "") -> Text:
    """Like `plain`, but highlight the parts in backticks."""
    result = plain(text, style)
    result.highlight_regex(r"`[^`]+`", CODE)
    return result


def hanging(lead: Text, body: Text, width: int, indent: Text | None = None) -> list[Text]:
    """Put `body` after `lead` and wrap it at spaces. Later lines start under `body`, or after `indent`.

    A word that does not fit, such as a long path, stays whole so that it can be copied.
    """
    room = width - lead.cell_len
    if 0 < body.cell_len <= room and not body.plain.endswith(" "):
        return [Text.assemble(lead, body)]
    indent = Text(" " * lead.cell_len) if indent is None else indent
    cuts: list[int] = []
    used = offset = 0
    for word in body.plain.split(" "):
        cells = len(word) if word.isascii() else cell_len(word)
        if used and word and used + cells > room:
            cuts.append(offset)
            used, room = 0, width - indent.cell_len
        used += cells + 1
        offset += len(word) + 1
    lines = [Text.assemble(indent if index else lead, part) for index, part in enumerate(body.divide(cuts))]
    for line in lines:
        line.rstrip()
    return lines


def marked(sign: str, style: str, message: str, width: int, depth: int = 1) -> list[Text]:
    """Draw a sentence after a sign such as `!`, which gives emphasis where there is no colour."""
    return hanging(Text.assemble("  " * depth, (sign, style), " "), prose(message), width)


def bar_block(console: Console) -> str:
    """Return the character that bar charts are drawn with."""
    return "█" if console.encoding.startswith("utf") else "#"


def print_lines(console: Console, lines: Iterable[Text]) -> None:
    """Print lines that are already laid out. Rich's own layout would take ten times as long."""
    segments: list[Segment] = []
    for line in lines:
        segments += _rendered(console, line.plain, line.style, tuple(line.spans))
    console.print(Segments(segments), crop=False, end="")


@lru_cache(maxsize=256)  # Most lines of a long report recur: gutters, advice and effects.
def _rendered(console: Console, text: str, style: str | Style, spans: tuple[Span, ...]) -> list[Segment]:
    if spans:
        return list(Text(text, style, spans=list(spans)).render(console, end="\n"))
    return [Segment(text, console.get_style(style or Style.null())), Segment.line()]
