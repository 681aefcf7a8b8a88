"""The tests, as in `x is defined`, that are evaluated: Jinja's, and the common ones of Ansible."""

from __future__ import annotations

import operator as operators
from collections.abc import Callable
from typing import Any

from jinja2 import tests

from condorlint.config.templating.jinja import patterns
from condorlint.config.templating.jinja.values import is_missing

_JINJAS_OWN: dict[str, Any] = tests.TESTS
_ABOUT_THE_ENVIRONMENT = ("filter", "test")
_COMPARISONS = {
    **dict.fromkeys(("==", "=", "eq"), operators.eq),
    **dict.fromkeys(("!=", "<>", "ne"), operators.ne),
    **dict.fromkeys(("<", "lt"), operators.lt),
    **dict.fromkeys(("<=", "le"), operators.le),
    **dict.fromkeys((">", "gt"), operators.gt),
    **dict.fromkeys((">=", "ge"), operators.ge),
}


def _version(value: Any, version: Any, operator: str = "eq") -> bool:
    """Compare versions that are only numbers and dots. Any other raises, and so is unknown."""
    left, right = ([int(number) for number in str(each).split(".")] for each in (value, version))
    return bool(_COMPARISONS[operator](left, right))


TESTS: dict[str, Callable[..., Any]] = {
    **{name: test for name, test in _JINJAS_OWN.items() if name not in _ABOUT_THE_ENVIRONMENT},
    "all": all,
    "any": any,
    "contains": operators.contains,
    "defined": lambda value: not is_missing(value),
    "falsy": operators.not_,
    "match": patterns.is_at_start,
    "regex": patterns.is_found,
    "search": patterns.is_found,
    "subset": lambda items, others: set(items) <= set(others),
    "superset": lambda items, others: set(items) >= set(others),
    "truthy": operators.truth,
    "undefined": is_missing,
    "version": _version,
    "version_compare": _version,
}
