"""Recognising macro references in text: `$(NAME)`, `$(NAME:default)` and `$FUNCTION(...)`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.source.holes import HOLE_CHARS

NAME_CHARS = "A-Za-z0-9_./"
FUNCTIONS = (
    "BASENAME", "CHOICE", "DIRNAME", "ENV", "EVAL", "INT", "RANDOM_CHOICE", "RANDOM_INTEGER",
    "REAL", "STRING", "SUBSTR",
)  # fmt: skip

_OPENING = re.compile(r"\$(\$?[A-Za-z0-9_]*)(\()?")
_PATH_FUNCTION = re.compile("F(?i:[abdfnpquwx]*)")
_IN_DEFAULT = rf"[{NAME_CHARS}{HOLE_CHARS}$ ,\\:]*"
_UP_TO_PARENTHESIS = re.compile(rf"[{NAME_CHARS}{HOLE_CHARS}]*(:{_IN_DEFAULT})?")
_REST_OF_DEFAULT = rf"(?:\([^)]*\){_IN_DEFAULT})*"  # `(` skips to the next `)`, without nesting
_MENTION = re.compile(rf"(?<!\$)\$(?:\(([{NAME_CHARS}]*)[:)]|([A-Za-z_]+)\(([^$()]*))")
INNERMOST_MACRO = r"\$\w*\([^()]*\)"  # a pattern for one with no parentheses inside
_ARGUMENT = r"(?a)\s*([A-Za-z_][\w.]*)\s*(?:,|$)"
_TAKE_NO_NAME = ("ENV", "RANDOM_INTEGER")
_BRACKETS_AND_GAPS = r"\$\w*\(|[()\s,]"
_MIN_STRETCH = 200


class Macro(NamedTuple):
    """A valid reference, from its `$` to just after its `)`."""

    start: int
    end: int
    function: str  # empty for `$(...)`
    body: str

    @property
    def name(self) -> str:
        """The knob that `$(...)` names, or a function's first argument."""
        return self.body.partition("," if self.function not in ("", "ENV") else ":")[0]

    @property
    def body_start(self) -> int:
        return self.end - 1 - len(self.body)

    @property
    def default_start(self) -> int | None:
        """Where the default of `$(NAME:default)` starts; it ends before the `)`."""
        return self.body_start + self.body.index(":") + 1 if ":" in self.body else None

    @property
    def is_dollar(self) -> bool:
        return not self.function and self.body.upper() == "DOLLAR"


class NearMacro(NamedTuple):
    """Text with a `$` that HTCondor leaves as it is."""

    start: int
    end: int  # just after the `$`, the word that follows it and any `(`
    word: str  # starts with `$` for match-time `$$(...)`
    bad: int | None  # for text that starts as a macro does, the offset at which it becomes invalid


def is_path_function(word: str) -> bool:
    return _PATH_FUNCTION.fullmatch(word) is not None


def scan(text: str, start: int = 0) -> Iterator[Macro | NearMacro]:
    """Yield what each `$` from `start` on begins, left to right. The inside of a valid macro is skipped."""
    last_closing = text.rfind(")")
    # A default that is nested in an invalid one fails at the same place, so that is not searched for again.
    failed_at = failed_closing = -1
    while opening := _OPENING.search(text, start):
        word, start = opening[1], opening.end()
        if not opening[2] or not (not word or word in FUNCTIONS or is_path_function(word)):
            yield NearMacro(opening.start(), start, word, None)
            continue
        if start > last_closing:
            stop = len(text)
        elif word in ("", "ENV"):
            body = _UP_TO_PARENTHESIS.match(text, start)
            assert body is not None
            stop = body.end()
            if body[1] and text.startswith("(", stop):
                if stop > failed_closing:
                    rest = re.compile(_REST_OF_DEFAULT).match(text, stop)
                    assert rest is not None
                    failed_at, failed_closing = rest.end(), text.rfind(")", stop, rest.end())
                stop = failed_at
        else:
            stop = text.index(")", start)
        if text.startswith(")", stop):
            yield Macro(opening.start(), stop + 1, word, text[start:stop])
            start = stop + 1
        else:
            yield NearMacro(opening.start(), start, word, stop)


def may_become_macro(text: str, near: NearMacro) -> bool:
    """Return whether `near` could become a macro once a later macro is replaced or text is appended."""
    if near.bad is None:
        return text[near.end : near.end + 1] in "$"
    return text[near.bad : near.bad + 1] in "$(" or text.find("$", near.end, near.bad) >= 0


def stretches(text: str) -> Iterator[tuple[int, int]]:
    """Cut `text` into ranges that split no macro, so that only a part of a long value is scanned again."""
    start = depth = 0
    if len(text) > _MIN_STRETCH and "$" in text:
        for token in re.finditer(_BRACKETS_AND_GAPS, text):
            if token[0].endswith("("):
                if depth > 0 or token[0] != "(":
                    depth += 1
            elif token[0] == ")":
                depth = max(depth - 1, 0)
            elif not depth and token.end() - start > _MIN_STRETCH:
                yield start, token.end()
                start = token.end()
    yield start, len(text)


def macros_in(text: str) -> list[Macro]:
    return [found for found in scan(text) if isinstance(found, Macro)] if "$" in text else []


def name_ranges(text: str) -> Iterator[tuple[int, int]]:
    """Yield where `text` has a name that is looked up: in `$(NAME)`, or as a function's first argument."""
    argument = re.compile(_ARGUMENT)
    for mention in _MENTION.finditer(text):
        if mention[1]:
            yield mention.span(1)
        elif mention[2] and takes_a_name(mention[2]) and (name := argument.match(text, *mention.span(3))):
            yield name.span(1)


def takes_a_name(function: str) -> bool:
    """Return whether the first argument of `$FUNCTION(...)` may name a knob."""
    return (function in FUNCTIONS and function not in _TAKE_NO_NAME) or is_path_function(function)


def names_mentioned(text: str) -> set[str]:
    """Return the upper-case names that `text` may look up, also in defaults and functions' arguments."""
    names: set[str] = set()
    for name, function, arguments in _MENTION.findall(text):
        if not function:
            names.add(name.upper())
        elif function != "ENV" and (function in FUNCTIONS or is_path_function(function)):
            names.update(argument.strip().upper() for argument in arguments.split(","))
    return names
