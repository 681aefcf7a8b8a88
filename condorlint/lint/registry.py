"""The rules, by name. A rule is a generator of findings whose docstring is its page."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar, Union

from condorlint.config.configuration import Config
from condorlint.lint import rules as rules_package
from condorlint.lint.findings import Confidence, Finding, Severity
from condorlint.lint.part_findings import PartFinding
from condorlint.model.causes import Cause
from condorlint.project.site import Site

_Subject = TypeVar("_Subject")
Subjects = Callable[[Site], Iterable[_Subject]]
Judge = Callable[[_Subject, Site], Iterable[Union[Finding, PartFinding]]]


class Check(NamedTuple):
    """A function that judges one subject, and the function of the model that lists those subjects."""

    judge: Judge[Any]
    subjects: Subjects[Any]
    despite_holes: bool


class Rule(NamedTuple):
    name: str
    severity: Severity
    confidence: Confidence
    checks: list[Check]
    owns: Cause | None
    before: Cause | None
    supersedes: Sequence[str]
    needs_every_site: bool
    in_any_version: bool

    @property
    def family(self) -> str:
        """Return the name of the module or package below `lint/rules` that holds the rule."""
        return self.checks[0].judge.__module__.removeprefix(f"{rules_package.__name__}.").partition(".")[0]

    @property
    def docstring(self) -> str:
        return self.checks[0].judge.__doc__ or ""

    def also(
        self, over: Subjects[_Subject], despite_holes: bool = False
    ) -> Callable[[Judge[_Subject]], Judge[_Subject]]:
        """Give the rule one more function, for another kind of subject."""

        def register(judge: Judge[_Subject]) -> Judge[_Subject]:
            self.checks.append(Check(judge, over, despite_holes))
            return judge

        return register


_rules: dict[str, Rule] = {}


def rule(
    name: str,
    severity: Severity,
    *,
    over: Subjects[_Subject],
    confidence: Confidence = Confidence.HIGH,
    despite_holes: bool = False,
    owns: Cause | None = None,
    before: Cause | None = None,
    supersedes: Sequence[str] = (),
    needs_every_site: bool = False,
    in_any_version: bool = False,
) -> Callable[[Judge[_Subject]], Rule]:
    """Register a function as a rule. Its name is permanent.

    over: lists the subjects. The function is called with each, and the site.
    confidence: below HIGH for a rule that guesses what was meant.
    despite_holes: it also gets the subjects whose text is partly unknown.
    owns: the cause that it reports. Other rules see the site with that cause repaired.
    before: it sees the site with only the causes before this one repaired.
    supersedes: rules whose findings are dropped in a statement that this rule marks.
    needs_every_site: a finding in a file that sites share stands only if all of them have it.
    in_any_version: its findings hold even in a version of HTCondor that the catalog lacks.
    """

    def register(judge: Judge[_Subject]) -> Rule:
        assert name not in _rules, f"two rules are called {name}"
        checks = [Check(judge, over, despite_holes)]
        _rules[name] = Rule(
            name,
            severity,
            confidence,
            checks,
            owns,
            owns or before,
            supersedes,
            needs_every_site,
            in_any_version,
        )
        return _rules[name]

    return register


def whole_site(site: Site) -> list[Config]:
    """Return the configuration as the only subject, for a rule that weighs several knobs together."""
    return [site.config]


@cache
def families() -> list[str]:
    return sorted(each.name for each in pkgutil.iter_modules(rules_package.__path__))


@cache
def rules_of(family: str) -> list[Rule]:
    """Import a family, and return its rules."""
    module = importlib.import_module(f"{rules_package.__name__}.{family}")
    for each in pkgutil.iter_modules(getattr(module, "__path__", [])):
        importlib.import_module(f"{module.__name__}.{each.name}")
    return [each for each in _rules.values() if each.family == family]


@cache
def all_rules() -> dict[str, Rule]:
    return dict(sorted((each.name, each) for family in families() for each in rules_of(family)))
