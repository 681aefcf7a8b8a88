"""How every report says that its answer is uncertain. A certain answer says nothing, except in JSON.

JSON has `top_certainty_json` first in the report, and `certainty_json` in each job. Plain text uses
`write_headline` for one answer and `write_answers` for a stream. On a terminal those are `headline_lines`
and `print_answers`, in `certainty_rich`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from condorlint.report.json_output import optional_place
from condorlint.report.safe_text import write_line
from condorlint.source.certainty import CERTAIN, Certainty, Doubt
from condorlint.source.wording import count, listed

_T = TypeVar("_T")
_PLAIN_WORDS = re.compile(r"(?:[A-Za-z0-9]_(?=[A-Za-z0-9])|[A-Za-z0-9 ,;=-])*")
UNCERTAIN = "Uncertain:"
NAMED_DOUBTS = 3
LOOK_AHEAD = 200  # the answers of a stream that are held back, so that its first line can speak for them


def certainty_json(certainty: Certainty) -> dict[str, Any]:
    """Return the keys that each job has."""
    return {"certain": certainty.is_certain, "depends_on": certainty.depends_on}


def top_certainty_json(certainty: Certainty) -> dict[str, Any]:
    """Return the keys at the top of a report, which also give each doubt's place and remedy."""
    doubts = [
        {"kind": each.kind.value, "what": each.text, **optional_place(each.span), "remedy": each.remedy}
        for each in certainty.doubts
    ]
    return {**certainty_json(certainty), "doubts": doubts}


def headline(certainty: Certainty, subject: str = "this", quote: Callable[[str], str] | None = None) -> str:
    """Return the first line of an uncertain answer, or an empty string.

    It holds users' text. A format with markup gives a `quote` that makes a piece of that harmless.
    """
    if certainty.is_certain:
        return ""
    names, remedies = _named(certainty, quote or str), _remedies(certainty)
    if quote is not None and not _PLAIN_WORDS.fullmatch(remedies):
        remedies = quote(remedies)
    return f"{UNCERTAIN} {subject} depends on {names}. To settle it, {remedies}."


def write_headline(certainty: Certainty) -> None:
    """Start a plain-text report."""
    if not certainty.is_certain:
        write_line(headline(certainty))


def with_doubts(text: str, certainty: Certainty, gives_remedy: bool = True) -> str:
    """Return a one-line answer with its doubts at the end."""
    if certainty.is_certain:
        return text
    advice = f"; to settle it, {_remedies(certainty)}" if gives_remedy else ""
    return f"{text} (uncertain: depends on {_named(certainty)}{advice})"


def write_answers(answers: Iterable[tuple[Certainty, str]]) -> None:
    """Write one line for each answer, with its doubts at the end. A remedy is given only once."""
    told: set[str] = set()

    def line(certainty: Certainty, text: str) -> str:
        if certainty.is_certain:
            return text
        is_new = _remedies(certainty) not in told
        told.add(_remedies(certainty))
        return with_doubts(text, certainty, gives_remedy=is_new)

    lines = ((certainty, line(certainty, text)) for certainty, text in answers)
    for text in announced(lines, headline):
        write_line(text)


def announced(answers: Iterable[tuple[Certainty, _T]], draw: Callable[[Certainty, str], _T]) -> Iterator[_T]:
    """Yield a stream of drawn answers, each of which states its own doubts.

    If the first is certain and another is not, a headline from `draw` comes before them. A stream cannot
    wait for its end, so doubts that first arise after `LOOK_AHEAD` answers get a closing line instead.
    """
    rest = iter(answers)
    held: list[tuple[Certainty, _T]] = []
    try:
        for answer in islice(rest, LOOK_AHEAD):
            held.append(answer)
    finally:
        early = Certainty.joined(certainty for certainty, _ in held)
        if not early.is_certain and held[0][0].is_certain:
            yield draw(early, "an answer below")
        yield from (drawn for _, drawn in held)
    late = CERTAIN
    for certainty, drawn in rest:
        late |= certainty
        yield drawn
    if early.is_certain and not late.is_certain:
        yield draw(late, "an answer above")


def placed(doubt: Doubt) -> str:
    return f"{doubt.text} ({doubt.span.place})" if doubt.span and doubt.span.file.editable else doubt.text


def _named(certainty: Certainty, quote: Callable[[str], str] = str) -> str:
    names = [quote(placed(each)) for each in certainty.doubts[:NAMED_DOUBTS]]
    if others := certainty.doubts[NAMED_DOUBTS:]:
        names.append(count(len(others), "more thing"))
    return listed(names)


def _remedies(certainty: Certainty) -> str:
    return "; ".join(dict.fromkeys(each.remedy for each in certainty.doubts[:NAMED_DOUBTS]))


def uncertain_part(uncertain_jobs: int, total: int) -> str:
    """Return the subject of a summary's headline."""
    return f"the answer for {count(uncertain_jobs, 'job')}" if 0 < uncertain_jobs < total else "this"
