"""Ansible's filters and tests for regular expressions. They run in `regex`, which can be given a deadline."""

from __future__ import annotations

import math
import re
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context

from condorlint.config.templating.jinja.budget import RenderBudget
from condorlint.config.templating.jinja.values import NotKnownError
from condorlint.source.limits import MAX_REGEX_ITEMS


def _budget(context: Any) -> RenderBudget:
    budget: RenderBudget = context.environment.run.budget
    return budget


def _compiled(pattern: str, ignorecase: bool, multiline: bool) -> Any:
    import regex

    repeats = math.prod(max(int(count), 1) for count in re.findall(r"\{(\d+)", pattern))
    if repeats * len(pattern) > MAX_REGEX_ITEMS:
        raise NotKnownError  # The library writes counted repeats out.
    return regex.compile(pattern, regex.IGNORECASE * bool(ignorecase) | regex.MULTILINE * bool(multiline))


@pass_context
def replace(
    context: Context,
    value: Any = "",
    pattern: str = "",
    replacement: str = "",
    ignorecase: bool = False,
    multiline: bool = False,
    count: int = 0,
) -> Any:
    budget, text = _budget(context), str(value)
    budget.check_estimate(len(text) * len(replacement) * (len(text) if "(?=" in pattern else 1))
    return _compiled(pattern, ignorecase, multiline).sub(
        replacement, text, count, timeout=budget.seconds_left
    )


@pass_context
def search(
    context: Context,
    value: Any,
    pattern: str,
    *groups: str,
    ignorecase: bool = False,
    multiline: bool = False,
) -> Any:
    found = _compiled(pattern, ignorecase, multiline).search(
        str(value), timeout=_budget(context).seconds_left
    )
    if found is None or not groups:
        return found and found[0]
    names = (re.sub(r"\\g<(.*)>|\\(\d+)", r"\1\2", group) for group in groups)
    return [found[int(name) if name.isdigit() else name] for name in names]


@pass_context
def find_all(
    context: Context, value: Any, pattern: str, multiline: bool = False, ignorecase: bool = False
) -> Any:
    for found in _compiled(pattern, ignorecase, multiline).finditer(
        str(value), timeout=_budget(context).seconds_left
    ):
        groups = found.groups("") or (found[0],)
        yield groups[0] if len(groups) == 1 else list(groups)


@pass_context
def is_found(
    context: Context,
    value: Any = "",
    pattern: str = "",
    ignorecase: bool = False,
    multiline: bool = False,
    match_type: str = "search",
) -> bool:
    compiled = _compiled(pattern, ignorecase, multiline)
    find = {"search": compiled.search, "match": compiled.match, "fullmatch": compiled.fullmatch}[match_type]
    return find(str(value), timeout=_budget(context).seconds_left) is not None


@pass_context
def is_at_start(
    context: Context, value: Any, pattern: str = "", ignorecase: bool = False, multiline: bool = False
) -> bool:
    return is_found(context, value, pattern, ignorecase, multiline, "match")
