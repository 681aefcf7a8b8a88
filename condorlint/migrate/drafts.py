"""A route or transform in the new syntax, and its text."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from condorlint.classad.tree import STRING_LITERAL
from condorlint.config.macros import INNERMOST_MACRO

VARIABLE = "="
INDENT = "  "
_WIDTH = 100
_SHORTEST_PART = 24
_LOOSEST_FIRST = (", ", "|| ", "&& ")
_BREAK_OR_SKIPPED = re.compile(
    rf"{STRING_LITERAL}|\{{\{{.*?\}}\}}|<%.*?%>|{INNERMOST_MACRO}|[(){{}}]|(?:&&|\|\||,) "
)


class DraftLine(NamedTuple):
    keyword: str  # a command, `VARIABLE`, or a word of a conditional; empty for a line that is all comments
    target: str = ""
    value: str = ""
    comments: tuple[str, ...] = ()
    is_shared: bool = False  # It comes from JOB_ROUTER_DEFAULTS.
    why_inert: str = ""  # if it is to be commented out

    @property
    def text(self) -> str:
        words = (self.target, self.keyword) if self.keyword == VARIABLE else (self.keyword, self.target)
        return " ".join(filter(None, (*words, self.value)))


class ScriptDraft:
    def __init__(self, knob: str, heading: Sequence[str] = ()) -> None:
        self.knob = knob
        self.heading = list(heading)  # the comments above it
        self.settings: list[DraftLine] = []  # what is read when it is loaded
        self.edits: list[DraftLine] = []  # what runs for each job
        self.why_inert = ""  # if all of it is to be commented out

    def lines(self) -> list[str]:
        body = [INDENT + text for text in _body([*self.settings, *self.edits])]
        if all(text.lstrip().startswith("#") for text in body):
            # This line does nothing, but an empty block can crash HTCondor.
            body.append(f"{INDENT}NAME {self.knob}")
        block = [f"{self.knob} @=end", *body, "@end"]
        if self.why_inert:
            block = [*explained(self.why_inert), *commented(block)]
        return [*self.heading, *block]


def explained(sentence: str) -> list[str]:
    """Return a remark of the migration's own as comment lines."""
    text = f"{sentence[:1].upper()}{sentence[1:]}."
    return commented(textwrap.wrap(text, _WIDTH - 4, break_long_words=False, break_on_hyphens=False))


def commented(lines: Iterable[str]) -> list[str]:
    return [f"# {line}".rstrip() for line in lines]


def _body(lines: Iterable[DraftLine]) -> Iterator[str]:
    depth = 0
    for line in lines:
        depth -= line.keyword == "endif"
        if line.why_inert:
            texts = [*explained(line.why_inert), *commented([line.text])]
        else:
            texts = _wrapped(line.text) if line.text else []
        yield from (INDENT * depth + text for text in (*line.comments, *texts))
        depth += line.keyword == "if"


def _wrapped(text: str) -> list[str]:
    """Break a long statement after `&&`, `||` or a comma, as far out of its parentheses as possible."""
    breaks, depth = [], 0
    for token in _BREAK_OR_SKIPPED.finditer(text):
        depth += (token[0] in ("(", "{")) - (token[0] in (")", "}"))
        if token[0].endswith(" "):
            breaks.append(((depth, _LOOSEST_FIRST.index(token[0])), token.end()))
    parts, start = [], 0
    while len(text) - start > _WIDTH:
        later = [each for each in breaks if each[1] > start + _SHORTEST_PART]
        fitting = [each for each in later if each[1] <= start + _WIDTH - 8] or later[:1]
        if not fitting:
            break
        end = min(reversed(fitting), key=lambda each: each[0])[1]
        parts.append(text[start:end] + "\\")
        start = end
    first, *rest = [*parts, text[start:]]
    return [first, *(INDENT * 2 + part for part in rest)]
