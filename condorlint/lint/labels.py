"""Turning origins and problems into the labels of a finding."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.config.problems import ConfigProblem
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.model.knobs.values import KnobValue
from condorlint.source.files import Span

NOTHING_STARTS = "no daemon or tool starts with this configuration"


def outermost_first(trail: Sequence[Span], brings_in: str, what: str) -> tuple[Label, list[Label]]:
    """Return the main label and the related ones, with the outermost reference as the place to edit.

    Use it for text that may be right elsewhere.
    """
    labels = [*(Label(span, f"brings in {brings_in}") for span in trail[:-1]), Label(trail[-1], what)]
    return labels[0], labels[1:]


def innermost_first(trail: Sequence[Span], what: str, user: str) -> tuple[Label, list[Label]]:
    """Return the main label and the related ones, with the text itself as the place to edit.

    Use it for text that is wrong wherever it is used. `user` is the knob that it spoils.
    """
    return Label(trail[-1], what), [Label(span, f"{user} takes it in here") for span in trail[:-1][:1]]


def finding_of(problem: ConfigProblem) -> Finding:
    return Finding(
        problem.message,
        Label(problem.span, problem.label),
        [Label(span, message) for span, message in problem.related],
        help=problem.help,
    )


def while_overridden(finding: Finding, value: KnobValue) -> Finding:
    """Return a finding about a value that another file replaces, and that does no harm until that is gone."""
    later = next(each for each in value.config.definitions if each.previous is value.definition)
    return finding._replace(
        related=[*finding.related, Label(later.name_span, "replaces it for now")],
        effect=f"on a host without the later setting, {finding.effect}" if finding.effect else "",
        severity=min(finding.severity or Severity.WARNING, Severity.WARNING),
    )
