"""Matching and replacing with regular expressions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from condorlint.catalog.switches import behaves
from condorlint.classad.calls import CallContext, UnknownCallResult
from condorlint.classad.functions.signatures import BOOLEAN, LIST, STRING, OnUndefined, builtin
from condorlint.classad.functions.string_lists import DELIMITERS, list_items
from condorlint.classad.functions.texts import concatenate
from condorlint.classad.patterns import Pattern, compile_pattern
from condorlint.classad.pcre.scanner import PatternError, UnsupportedPattern
from condorlint.classad.strings import from_bytes, lower, to_bytes
from condorlint.classad.values import ERROR, UNDEFINED, ListValue, Value


class _ReplacementError(Exception):
    pass


def usable_pattern(context: CallContext, text: str, options: str) -> Pattern | None:
    """Compile a pattern, ignoring options that mean nothing. Return None if it is invalid."""
    try:
        return compile_pattern(text, "".join(option for option in "imsx" if option in options), context.spend)
    except PatternError:
        return None
    except UnsupportedPattern as problem:
        raise UnknownCallResult(f"a regular expression with {problem}") from None


def _regexp(context: CallContext, text: str, subject: str, options: str = "") -> Value:
    pattern = usable_pattern(context, text, options)
    return ERROR if pattern is None else pattern.search(subject, context.spend) is not None


def _regexp_member(context: CallContext, text: str, subjects: ListValue, options: str = "") -> Value:
    """Return whether any item matches. An invalid pattern is no error here: it matches nothing."""
    otherwise: Value = False
    for subject in context.items(subjects):
        if subject is UNDEFINED:
            otherwise = UNDEFINED
        elif not isinstance(subject, str):
            return ERROR
        elif _regexp(context, text, subject, options) is True:
            return True
    return otherwise


def _string_list_member(
    context: CallContext, text: str, subjects: str, delimiters: str = DELIMITERS, options: str = ""
) -> Value:
    pattern = usable_pattern(context, text, lower(options))
    items = list_items(context, subjects, delimiters)
    if pattern is None:
        return UNDEFINED if not items and behaves(context.version, "empty-list-hides-bad-pattern") else ERROR
    return any(pattern.search(item, context.spend) for item in items) if items else UNDEFINED


def _replace(
    implied: str, context: CallContext, text: str, subject: str, template: str, options: str = ""
) -> Value:
    pattern = usable_pattern(context, text, options)
    if pattern is None:
        return ERROR
    try:
        return concatenate(
            context, _replaced(context, pattern, to_bytes(subject), template, options + implied)
        )
    except _ReplacementError:
        return ERROR


def _replaced(
    context: CallContext, pattern: Pattern, subject: bytes, template: str, options: str
) -> Iterator[str]:
    """The pieces of the result. Option `f` keeps the text around matches, and `g` takes every match."""
    keeps_rest = "f" in options
    parts = re.split(r"\\([0-9])", template)
    position, stalled = 0, False
    while position <= len(subject):
        context.spend(len(parts))
        find = pattern.nonempty_match_at if stalled else pattern.search_from
        match = find(subject, position, context.spend)
        if match is None and stalled:
            yield from_bytes(subject[position : position + 1])
            position, stalled = position + 1, False
            continue
        if match is not None:
            yield from_bytes(subject[position : match.start]) if keeps_rest else ""
            yield from _filled(parts, match.groups)
            position, stalled = match.end, stalled or match.start == match.end
        if match is None or "g" not in options:
            yield from_bytes(subject[position:]) if keeps_rest else ""
            return
    raise _ReplacementError  # HTCondor steps past the end after an empty match there.


def _filled(parts: list[str], groups: tuple[str, ...]) -> Iterator[str]:
    """Yield the pieces of a replacement. `parts` alternates between text and the number of a group."""
    for index, part in enumerate(parts):
        if index % 2 and int(part) >= len(groups):
            raise _ReplacementError
        yield groups[int(part)] if index % 2 else part


_with_options = partial(builtin, optional=1, on_undefined=OnUndefined.UNDEFINED_UNLESS_ERROR)

FUNCTIONS = (
    _with_options("regexp", _regexp, STRING, STRING, STRING, returns=BOOLEAN),
    _with_options("regexpMember", _regexp_member, STRING, LIST, STRING, returns=BOOLEAN),
    *(
        _with_options(name, partial(_replace, implied), *[STRING] * 4, returns=STRING)
        for name, implied in (("regexps", ""), ("replace", "f"), ("replaceAll", "fg"))
    ),
    builtin(
        "stringList_regexpMember",
        _string_list_member,
        *[STRING] * 4,
        optional=2,
        returns=BOOLEAN,
        on_undefined=OnUndefined.ERROR,
    ),
)
