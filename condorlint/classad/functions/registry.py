"""Finding a built-in function by name. The families are imported when the first one is asked for."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from condorlint.catalog.switches import behaves
from condorlint.classad.values import ERROR, UNDEFINED, Value

if TYPE_CHECKING:
    from condorlint.catalog.version import Version
    from condorlint.classad.calls import CallContext, Function
    from condorlint.classad.functions.signatures import Builtin, Signature


@lru_cache(maxsize=1024)
def find_function(name: str, version: Version) -> Function | None:
    """The function that a call spelt `name` runs, or None if there is none."""
    found = _builtins().get(name.lower())
    if found is None or not _exists(found.function, version):
        return None
    return found.function._replace(run=_fail) if is_in_wrong_case(name, version) else found.function


def is_in_wrong_case(name: str, version: Version) -> bool:
    """Return whether a call fails only because of the letter case of its name, as `versiongt` can."""
    found = _builtins().get(name.lower())
    if found is None or not found.exact_case or name == found.function.name:
        return False
    return not behaves(version, "version-tests-ignore-case")


def function_names(version: Version) -> list[str]:
    """The name of each function, as the manual spells it."""
    functions = (each.function for each in _builtins().values())
    return sorted((function.name for function in functions if _exists(function, version)), key=str.lower)


def signature_of(function: Function) -> Signature:
    return _builtins()[function.name.lower()].signature


def _fail(context: CallContext, *arguments: Value) -> Value:
    return UNDEFINED if UNDEFINED in arguments else ERROR


def _exists(function: Function, version: Version) -> bool:
    return function.switch is None or behaves(version, function.switch)


@cache
def _builtins() -> dict[str, Builtin]:
    from condorlint.classad.functions import (
        arithmetic,
        command_lines,
        conversions,
        lists,
        reflection,
        regexps,
        site,
        string_lists,
        texts,
        times,
        versions,
    )

    families = (
        *(arithmetic, command_lines, conversions, lists, reflection, regexps),
        *(site, string_lists, texts, times, versions),
    )
    return {each.function.name.lower(): each for family in families for each in family.FUNCTIONS}
