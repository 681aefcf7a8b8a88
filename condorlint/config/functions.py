"""The macro functions: `$ENV`, `$INT`, `$CHOICE`, `$F<letters>` and the rest."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.classad.strings import from_bytes, to_bytes
from condorlint.classad.tree import Syntax
from condorlint.classad.unparser import unparse_value
from condorlint.classad.values import Unknown
from condorlint.config.macro_problems import FunctionError, UnknownResult
from condorlint.config.macros import Macro
from condorlint.config.numbers import evaluate_text, read_integer, read_real
from condorlint.config.paths import path_parts
from condorlint.config.printf import Format, parse_format
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole
from condorlint.source.traced import ASCII_SPACE

_MAX_NUMBER_CHARS = 55  # HTCondor prints numbers into a small buffer
_LEADING_INTEGER = re.compile(r"[-+]?[0-9]{1,19}")


class Caller(Protocol):
    """What a function can ask of the expansion that called it."""

    version: Version
    ad: Ad | None

    def knob(self, name: str) -> str | None:
        """Return the knob's expanded value, or None if there is no such knob."""

    def has_dollar(self, item: str) -> bool:
        """Return whether the argument, or the knob that it names, had a `$` before expansion."""

    def use_environment(self) -> None:
        """Announce that the result depends on the environment or on chance."""


def call(macro: Macro, caller: Caller) -> str:
    if has_hole(macro.body):
        raise UnknownResult
    if function := _FUNCTIONS.get(macro.function):
        return function(macro.body, caller)
    return path_parts(_item(macro.body, caller), macro.function[1:])


def _item(name: str, caller: Caller) -> str:
    """Return the value of the knob called `name`, or `name` itself if there is no such knob."""
    value = caller.knob(name)
    return _known(name if value is None else value)


def _known(text: str) -> str:
    if has_hole(text):
        raise UnknownResult
    return text


def _integer_item(name: str, caller: Caller, role: str = "") -> int:
    text = _item(name, caller)
    number = read_integer(text, caller.version)
    if isinstance(number, Unknown):
        raise UnknownResult
    if number is None:
        raise FunctionError(_not_a(f"an integer{role}", name, text))
    return number


def _not_a(wanted: str, name: str, text: str) -> str:
    if not text.strip():
        return f"needs {wanted}, but `{shorten(name)}` is empty"
    if text == name:
        return f"needs {wanted}, but `{shorten(name)}` is neither one nor the name of a knob"
    return f"needs {wanted}, but `{shorten(name)}` is `{shorten(text)}`"


def _with_format(body: str, takes: type, example: str) -> tuple[str, Format | None]:
    name, comma, text = body.partition(",")
    found = parse_format(text) if comma else None
    if comma and (found is None or found.takes is not takes):
        raise FunctionError(
            f"needs a format such as `{example}` after the comma, not `{shorten(text)}`", text
        )
    return name, found


def _entries(text: str, keep_empty: bool = False) -> list[str]:
    entries = [entry.strip(ASCII_SPACE) for entry in text.split(",")]
    return entries if keep_empty else [entry for entry in entries if entry]


def _environment(body: str, caller: Caller) -> str:
    caller.use_environment()
    name, colon, default = body.partition(":")
    return os.environ.get(name, default if colon else "UNDEFINED")


def _integer(body: str, caller: Caller) -> str:
    name, form = _with_format(body, int, "%d")
    number = _integer_item(name, caller)
    return str(number) if form is None else form.apply(number)[:_MAX_NUMBER_CHARS]


def _real(body: str, caller: Caller) -> str:
    name, form = _with_format(body, float, "%f")
    text = _item(name, caller)
    number = read_real(text, caller.version)
    if isinstance(number, Unknown):
        raise UnknownResult
    if number is None:
        raise FunctionError(_not_a("a number", name, text))
    if form is None:
        return f"{number:.16G}"
    printed = form.apply(number)[:_MAX_NUMBER_CHARS]
    return printed if "." in printed else printed + ".0"


def _string(body: str, caller: Caller) -> str:
    name, form = _with_format(body, str, "%s")
    text = _item(name, caller)
    value = evaluate_text(text, caller.version)
    if isinstance(value, Unknown):
        raise UnknownResult
    text = value if isinstance(value, str) else text
    return text if form is None else form.apply(text)


def _evaluate(body: str, caller: Caller) -> str:
    text = _item(body, caller)
    value = evaluate_text(text, caller.version, caller.ad)
    if isinstance(value, Unknown):
        raise UnknownResult
    if value is None:
        return text if caller.has_dollar(body) else ""
    return value if isinstance(value, str) else unparse_value(value, caller.version, Syntax.NEW)


def _substring(body: str, caller: Caller) -> str:
    name, *bounds = body.split(",", 2)
    if not bounds:
        raise FunctionError("needs a start after the knob's name")
    start = _integer_item(bounds[0], caller, " as its start")
    length = _integer_item(bounds[1], caller, " as its length") if len(bounds) > 1 else None
    if any(not -(2**31) <= number < 2**31 for number in (start, length or 0)):
        raise FunctionError("needs a start and a length that fit in 32 bits")
    data = to_bytes(_known(caller.knob(name) or ""))
    return from_bytes(data[start:][:length])


def _choice(body: str, caller: Caller) -> str:
    keep_empty = behaves(caller.version, "choice-counts-empty-arguments")
    keep_all = behaves(caller.version, "choice-counts-empty-entries")
    listing = body if keep_all else body.removesuffix(",")
    arguments = [each.strip(ASCII_SPACE) for each in listing.split(",") if each or keep_empty]
    if len(arguments) < 2:
        raise FunctionError("needs an index and a list")
    try:
        index = _integer_item(arguments[0], caller, " as its index")
    except FunctionError as error:
        with suppress(FunctionError, UnknownResult, IndexError):
            error.instead = _choices(arguments[1:], caller, keep_all)[0]
        raise
    entries = _choices(arguments[1:], caller, keep_all)
    if not 0 <= index < len(entries):
        instead = entries[0] if index < 0 and entries else ""
        raise FunctionError(f"has index {index}, but its {len(entries)} entries count from 0", instead)
    return entries[index]


def _choices(arguments: list[str], caller: Caller, keep_empty: bool) -> list[str]:
    if len(arguments) > 1:
        return arguments
    listed = caller.knob(arguments[0])
    if listed is None:
        raise FunctionError(f"takes its list from `{shorten(arguments[0])}`, which is not a knob")
    return _entries(_known(listed), keep_empty)


def _random_choice(body: str, caller: Caller) -> str:
    entries = _entries(body)
    if len(entries) == 1 and (listed := caller.knob(entries[0])) is not None:
        entries = _known(listed).replace(",", " ").split()
    if not entries:
        raise FunctionError("has nothing to choose from")
    return entries[_draw(len(entries), caller)]


def _random_integer(body: str, caller: Caller) -> str:
    numbers = [_LEADING_INTEGER.match(entry) for entry in _entries(body)[:3]]
    if len(numbers) < 2 or not all(numbers):
        raise FunctionError("needs a minimum and a maximum written as plain numbers", None)
    low, high, step = [*(int(number[0]) for number in numbers if number), 1][:3]
    if step < 1 or low > high:
        cause = "needs a step of at least 1" if step < 1 else "has its minimum above its maximum"
        raise FunctionError(cause, None)
    return str(low + step * _draw((high - low) // step + 1, caller))


def _draw(count: int, caller: Caller) -> int:
    if count == 1:
        return 0
    caller.use_environment()
    return int.from_bytes(os.urandom(16), "big") % count


def _basename(body: str, caller: Caller) -> str:
    if "," in body and behaves(caller.version, "basename-takes-suffix"):
        name, _, suffix = body.rpartition(",")
        return path_parts(_item(name, caller), "nx", suffix.lstrip(ASCII_SPACE))
    return path_parts(_item(body, caller), "nx")


_FUNCTIONS: dict[str, Callable[[str, Caller], str]] = {
    "BASENAME": _basename,
    "CHOICE": _choice,
    "DIRNAME": lambda body, caller: path_parts(_item(body, caller), "p"),
    "ENV": _environment,
    "EVAL": _evaluate,
    "INT": _integer,
    "RANDOM_CHOICE": _random_choice,
    "RANDOM_INTEGER": _random_integer,
    "REAL": _real,
    "STRING": _string,
    "SUBSTR": _substring,
}
