"""`use CATEGORY : Name(arguments)`: which templates a line names, and their text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.templates import Template
from condorlint.source.files import SourceFile
from condorlint.source.traced import ASCII_SPACE, Traced, Via

_NAME = re.compile(r"[\s,]*([^\s,(]+)\s*", re.ASCII)
PARAMETER = re.compile(r"(?<!\$)\$\((\d+)([?#+]?)(?::((?:[^()]|\([^)]*\))*))?\)")
_ARGUMENT = re.compile("[^,]+")
_CLOSERS = {"(": ")", "[": "]"}
_MAX_ROUNDS = 8  # a default may hold another parameter


class TemplateCall(NamedTuple):
    name: Traced
    arguments: Traced


def calls_in(value: Traced) -> Iterator[TemplateCall]:
    position, is_unclosed = 0, False
    while name := _NAME.match(value.text, position):
        position, arguments = name.end(), Traced()
        if value.text.startswith("(", position):
            closing = None if is_unclosed else _closing_bracket(value.text, position)
            is_unclosed = closing is None
            if closing is not None:
                arguments = value.slice(position + 1, closing)
            position = (closing or position) + 1
        yield TemplateCall(value.slice(*name.span(1)), arguments)


def _closing_bracket(text: str, opening: int) -> int | None:
    expected: list[str] = []
    for position in range(opening, len(text)):
        if text[position] in _CLOSERS:
            expected.append(_CLOSERS[text[position]])
        elif text[position] == expected[-1]:
            expected.pop()
            if not expected:
                return position
    return None


def instantiate(
    template: Template, arguments: Traced, via: tuple[Via, ...], *, counts_blanks: bool = False
) -> Traced:
    file = SourceFile(f"<use {template.category}:{template.name}>", template.body, editable=False)
    body = Traced.at(file.whole, via=via)
    return with_arguments(body, arguments, counts_blanks=counts_blanks)


def with_arguments(body: Traced, arguments: Traced, *, counts_blanks: bool = False) -> Traced:
    """Return a template's text with `$(1)`, `$(2+)`, `$(1?)`, `$(0#)` and the like filled in."""
    given = [
        match.span()
        for match in _ARGUMENT.finditer(arguments.text)
        if counts_blanks or match[0].strip(ASCII_SPACE)
    ]
    for _ in range(_MAX_ROUNDS):
        parts: list[Traced] = []
        settled = 0
        for parameter in PARAMETER.finditer(body.text):
            parts += [body.slice(settled, parameter.start()), _argument(body, parameter, arguments, given)]
            settled = parameter.end()
        if not parts:
            break
        body = Traced.join([*parts, body.slice(settled)])
    return body


def _argument(
    body: Traced, parameter: re.Match[str], arguments: Traced, given: list[tuple[int, int]]
) -> Traced:
    number, modifier = int(parameter[1][:9]), parameter[2]
    value = Traced()
    if number == 0:
        value = Traced(str(len(given))) if modifier in ("#", "+") else arguments
    elif modifier in ("#", "+") and number <= len(given) + 1:
        start = given[number - 2][1] if number > 1 else 0
        value = arguments.slice(start + 1 if arguments.text.startswith(",", start) else start)
    elif number <= len(given):
        value = arguments.slice(*given[number - 1])
    if number and not value and parameter[3] is not None:
        value = body.slice(*parameter.span(3))
    value = value.strip()
    return Traced(str(int(bool(value.text)))) if modifier == "?" else value
