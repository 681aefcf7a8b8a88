"""A job's arguments and environment, in HTCondor's old (1) and new (2) syntax."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial

from condorlint.classad.calls import CallContext
from condorlint.classad.functions.c_numbers import low_32_bits
from condorlint.classad.functions.signatures import (
    INTEGER,
    LIST,
    STRING,
    OnUndefined,
    builtin,
    charge_for_text,
)
from condorlint.classad.strings import to_bytes
from condorlint.classad.tree import Node
from condorlint.classad.values import ERROR, UNDEFINED, ListValue, Value

_SPACES = " \t\r\n"
_OLD_WORD = f"[^{_SPACES}]+"
_NEW_WORD = f"(?:[^{_SPACES}']+|'[^']*')+"
_NEEDS_QUOTES = re.compile(f"[{_SPACES}']+")
_ENVIRONMENT_DELIMITERS = "!#$%&*+,-/:;<>?@^`|~\x1f"  # an old environment may start with the one that it uses


def _old_words(text: str) -> list[str]:
    return text.split() if text.isprintable() else re.findall(_OLD_WORD, text)


def _new_words(context: CallContext, text: str) -> list[str] | None:
    context.spend(len(text) // 4)
    return new_words(text)


def new_words(text: str) -> list[str] | None:
    """Split a new-syntax line into words; None if a quote is not closed. Inside quotes, `''` is `'`."""
    if text.count("'") % 2:
        return None
    if "'" not in text:
        return _old_words(text)
    return [
        re.sub(r"'((?:[^']|'')*)'", lambda match: match[1].replace("''", "'"), word)
        for word in re.findall(_NEW_WORD, text)
    ]


def new_line(words: Iterable[str]) -> str:
    """Join words into a new-syntax line. Only runs of spaces and quotes are quoted, not whole words."""
    words = list(words)
    if all(words) and not _NEEDS_QUOTES.search("".join(words)):
        return " ".join(words)
    return " ".join(
        _NEEDS_QUOTES.sub(lambda match: "'" + match[0].replace("'", "''") + "'", word) or "''"
        for word in words
    )


def _args_to_list(context: CallContext, text: str, syntax: int = 2) -> Value:
    syntax = low_32_bits(syntax)
    words = _old_words(text) if syntax == 1 else _new_words(context, text) if syntax == 2 else None
    return ERROR if words is None else ListValue(words)


def _list_to_args(context: CallContext, items: ListValue, syntax: int = 2) -> Value:
    syntax = low_32_bits(syntax)
    if syntax not in (1, 2):
        return ERROR
    words = []
    for word in context.items(items):
        if not isinstance(word, str):
            return ERROR
        charge_for_text(context, word)
        words.append(word)
    if syntax == 2:
        return new_line(words)
    return ERROR if re.search(f"[{_SPACES}]", "".join(words)) else " ".join(words).lstrip(" ")


def add_variables(environment: dict[str, str], entries: Iterable[str]) -> str | None:
    """Add `NAME=value` entries to `environment`, up to the first that is not valid, and return that one.

    An entry with `$$` needs no `=`, because it is expanded when the job matches.
    """
    for entry in entries:
        name, equals, _ = entry.partition("=")
        if not name or not (equals or "$$" in entry):
            return entry
        environment[name] = entry
    return None


def environment_line(environment: dict[str, str]) -> str:
    names = sorted(environment, key=None if "".join(environment).isascii() else to_bytes)
    return new_line(map(environment.__getitem__, names))


def old_entries(text: str) -> list[str]:
    """Split an old-syntax environment into its entries."""
    delimiter = text[0] if text and text[0] in _ENVIRONMENT_DELIMITERS else ";"
    return list(filter(None, (entry.lstrip(_SPACES) for entry in text.replace(delimiter, "\n").split("\n"))))


def _env_v1_to_v2(context: CallContext, text: str) -> Value:
    environment: dict[str, str] = {}
    return environment_line(environment) if add_variables(environment, old_entries(text)) is None else ERROR


def _merge_environment(context: CallContext, *arguments: Node) -> Value:
    environment: dict[str, str] = {}
    for text in map(context.evaluate, arguments):
        entries = _new_words(context, text) if isinstance(text, str) else [] if text is UNDEFINED else None
        if entries is None or add_variables(environment, entries) is not None:
            return ERROR
    return environment_line(environment)


_with_syntax = partial(builtin, optional=1, on_undefined=OnUndefined.ERROR)

FUNCTIONS = (
    _with_syntax("argsToList", _args_to_list, STRING, INTEGER, returns=LIST),
    _with_syntax("listToArgs", _list_to_args, LIST, INTEGER, returns=STRING),
    builtin("envV1ToV2", _env_v1_to_v2, STRING, returns=STRING),
    builtin(
        "mergeEnvironment", _merge_environment, STRING, optional=1, variadic=True, lazy=True, returns=STRING
    ),
)
