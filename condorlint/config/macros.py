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
# In a default, `(` skips to the next `)` without nesting.
_NAME_AND_DEFAULT = re.compile(
    rf"[{NAME_CHARS}{HOLE_CHARS}]*(?::(?:[{NAME_CHARS}{HOLE_CHARS}$ ,\\:]|\([^)]*\))*)?"
)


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
    end: int  # just after the `$`, the word behind it and any `(`
    word: str  # starts with `$` for match-time `$$(...)`
    bad: int | None  # where a well-opened reference stops being one


def is_path_function(word: str) -> bool:
    return _PATH_FUNCTION.fullmatch(word) is not None


def scan(text: str, start: int = 0) -> Iterator[Macro | NearMacro]:
    """Each `$` from `start` on, left to right. The inside of a valid macro is not searched."""
    last_closing = text.rfind(")")
    while opening := _OPENING.search(text, start):
        word, start = opening[1], opening.end()
        if not opening[2] or not (not word or word in FUNCTIONS or is_path_function(word)):
            yield NearMacro(opening.start(), start, word, None)
            continue
        if start > last_closing:
            stop = len(text)
        elif word in ("", "ENV"):
            body = _NAME_AND_DEFAULT.match(text, start)
            assert body is not None
            stop = body.end()
        else:
            stop = text.index(")", start)
        if text.startswith(")", stop):
            yield Macro(opening.start(), stop + 1, word, text[start:stop])
            start = stop + 1
        else:
            yield NearMacro(opening.start(), start, word, stop)


def macros_in(text: str) -> list[Macro]:
    return [found for found in scan(text) if isinstance(found, Macro)] if "$" in text else []


def names_mentioned(text: str) -> set[str]:
    """Upper-case names that `text` may look up, in defaults and functions' arguments too."""
    names: set[str] = set()
    pending = [text]
    while pending:
        for macro in macros_in(pending.pop()):
            if macro.function != "ENV":
                arguments = macro.body.split(",") if macro.function else [macro.name]
                names.update(argument.strip().upper() for argument in arguments)
            if "$" in macro.body:
                pending.append(macro.body + ")")
    return names
