"""The findings that a change gains and loses."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from typing import NamedTuple

from condorlint.lint.choice import RuleChoice, choose
from condorlint.lint.engine import check_targets
from condorlint.lint.findings import Diagnostic
from condorlint.lint.habits import folded
from condorlint.lint.safety import vetted
from condorlint.model.comparison.pairing import unmatched
from condorlint.model.comparison.sides import Side, Sides
from condorlint.project.targets import Target


class FindingChanges(NamedTuple):
    gained: list[Diagnostic]
    lost: list[Diagnostic]


def finding_changes(sides: Sides, changed_knobs: Collection[str]) -> FindingChanges:
    """Check both sides with the rules that the new settings choose, and return the differences.

    A finding that only moved, even to another file, is neither gained nor lost.
    """
    choice = choose((sides.new.checked or sides.old.checked)[0].settings)
    lost, gained = (_findings(side, choice) for side in sides)

    def by_knob(each: Diagnostic) -> Hashable:
        """Treat all findings on an unchanged knob as equal, because only its layout can differ."""
        return id(each) if each.subject.upper() in changed_knobs else ""

    for detail in (_message, _marked_text, by_knob):
        gained, lost = _unmatched(gained, lost, detail), _unmatched(lost, gained, detail)
    return FindingChanges(folded(vetted(gained, sides.new.checked)), folded(vetted(lost, sides.old.checked)))


def _findings(side: Side, choice: RuleChoice) -> list[Diagnostic]:
    with side.named_in_errors():
        return check_targets([Target(site) for site in side.checked], choice).diagnostics


def _message(diagnostic: Diagnostic) -> str:
    """A message that names a line changes when that moves. Its finding is then known by the marked text."""
    return "".join(diagnostic.finding.message.upper().split())


def _marked_text(diagnostic: Diagnostic) -> str:
    return "".join(diagnostic.span.text.replace("\\\n", "").upper().split())


def _unmatched(
    found: list[Diagnostic], others: list[Diagnostic], detail: Callable[[Diagnostic], Hashable]
) -> list[Diagnostic]:
    return unmatched(
        found, others, lambda each: (each.rule, each.severity, each.subject.upper(), detail(each))
    )
