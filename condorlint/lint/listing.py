"""The result of `rule`: the pages of one rule, of a family, or of all rules."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.lint.choice import rules_named
from condorlint.lint.pages import RulePage, page_of
from condorlint.lint.registry import all_rules


class RuleListing(NamedTuple):
    pages: list[RulePage]
    is_one_rule: bool  # A rule was named, rather than a family or nothing.


def list_rules(name: str | None) -> RuleListing:
    rules = all_rules()
    names = list(rules) if name is None else sorted(rules_named([name]))
    return RuleListing([page_of(rules[each]) for each in names], name in rules)
