"""The first lines of an uncertain answer on a terminal."""

from __future__ import annotations

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from condorlint.report.certainty import NAMED_DOUBTS, UNCERTAIN, announced, headline, placed
from condorlint.report.terminal import CAUTION, DIM, hanging, marked, print_lines, prose
from condorlint.source.certainty import Certainty

_MAX_ROWS = 10


def headline_lines(certainty: Certainty, width: int, subject: str = "this") -> list[Text]:
    """Return the lines that go before an answer, or none if it is certain."""
    if certainty.is_certain:
        return []
    sentence = prose(headline(certainty, subject))
    sentence.stylize(CAUTION, 0, len(UNCERTAIN))
    lines = hanging(Text(), sentence, width, Text("  "))
    others = certainty.doubts[NAMED_DOUBTS:]
    told = {each.remedy for each in certainty.doubts[:NAMED_DOUBTS]}
    for doubt in others[:_MAX_ROWS]:
        advice = "" if doubt.remedy in told else f": {doubt.remedy}"
        told.add(doubt.remedy)
        lines += marked("?", CAUTION, f"also {placed(doubt)}{advice}", width)
    if len(others) > _MAX_ROWS:
        lines.append(Text(f"  and {len(others) - _MAX_ROWS:,} more; --format json lists them", DIM))
    return lines


def print_answers(console: Console, answers: Iterable[tuple[Certainty, Iterable[Text]]]) -> bool:
    """Print a stream of answers, each after its own headline and set off by an empty line.

    Return whether there was any.
    """
    width, has_printed = console.width, False
    drawn = ((certainty, [*headline_lines(certainty, width), *lines]) for certainty, lines in answers)
    for lines in announced(drawn, lambda whole, subject: headline_lines(whole, width, subject)):
        print_lines(console, [Text(), *lines] if has_printed else lines)
        has_printed = True
    return has_printed
