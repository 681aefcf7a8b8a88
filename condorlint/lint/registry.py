"""The rules, by name. A rule is a generator of findings whose docstring is its page."""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from condorlint.lint import rules as rules_package
from condorlint.lint.findings import Finding, Severity
from condorlint.project.site import Site

Check = Callable[[Site], Iterable[Finding]]


class Rule(NamedTuple):
    name: str
    severity: Severity
    family: str  # the module or package below `lint/rules` that holds it
    check: Check
    supersedes: Sequence[str]
    needs_every_site: bool


_rules: dict[str, Rule] = {}


def rule(
    name: str, severity: Severity, *, supersedes: Sequence[str] = (), needs_every_site: bool = False
) -> Callable[[Check], Check]:
    """Register a rule. Its name is permanent.

    One cause gives one finding: where this rule fires, findings of the rules that it `supersedes`
    are dropped if they point at a statement that it marks. With `needs_every_site`, a finding in a file that
    sites share stands only if all of them have it.
    """

    def register(check: Check) -> Check:
        assert name not in _rules, f"two rules are called {name}"
        family = check.__module__.removeprefix(rules_package.__name__ + ".").partition(".")[0]
        _rules[name] = Rule(name, severity, family, check, supersedes, needs_every_site)
        return check

    return register


@cache
def all_rules() -> dict[str, Rule]:
    for module in _modules(rules_package.__path__[0], rules_package.__name__):
        importlib.import_module(module)
    return dict(sorted(_rules.items()))


def findings_of(rule: Rule, site: Site) -> list[Finding]:
    """Each rule runs once for a site."""
    if rule.check not in site.analyses:
        site.analyses[rule.check] = list(rule.check(site))
    findings: list[Finding] = site.analyses[rule.check]
    return findings


def families() -> list[str]:
    return sorted({each.family for each in all_rules().values()})


def _modules(folder: str, package: str) -> Iterator[str]:
    for name in sorted(os.listdir(folder)):
        if name.endswith(".py") and name[0] not in "_.":
            yield f"{package}.{name[:-3]}"
        elif os.path.isfile(os.path.join(folder, name, "__init__.py")):
            yield from _modules(os.path.join(folder, name), f"{package}.{name}")
