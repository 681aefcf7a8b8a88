"""Which rules run and how severe each is, from the flags and the settings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from condorlint.lint.findings import Severity
from condorlint.lint.registry import Rule, all_rules, families
from condorlint.model.causes import ALL_CAUSES, Cause
from condorlint.project.settings import Settings
from condorlint.source.errors import InputError
from condorlint.source.suggestions import did_you_mean

SEVERITIES = {severity.word: severity for severity in reversed(Severity)}
FAIL_ON = (*SEVERITIES, "never")


class RuleChoice(NamedTuple):
    selected: frozenset[str]  # empty for every rule
    ignored: frozenset[str]  # these still hide their symptoms, or ignoring a cause would bring them out
    severities: dict[str, Severity]  # where the settings override a rule's own
    fail_on: Severity | None

    @property
    def causes(self) -> frozenset[Cause]:
        """Return the causes to repair: all of them, or with a selection those that its rules own."""
        if not self.selected:
            return ALL_CAUSES
        return frozenset(filter(None, (all_rules()[name].owns for name in self.selected)))

    def runs(self, rule: Rule) -> bool:
        is_selected = not self.selected or rule.name in self.selected
        return is_selected and (rule.name not in self.ignored or bool(rule.supersedes))


def choose(
    settings: Settings, select: Sequence[str] = (), ignore: Sequence[str] = (), fail_on: str | None = None
) -> RuleChoice:
    """Return the rules to run, their severities, and the severity that fails the run.

    Flags win over settings: `--select` replaces both of the settings' lists, and `--ignore` adds to them.
    """
    selected = rules_named(settings.select, partial(_settings_error, settings, "select"))
    ignored = rules_named(settings.ignore, partial(_settings_error, settings, "ignore"))
    if select:
        selected, ignored = rules_named(select), set()
    ignored |= rules_named(ignore)
    if settings.fail_on not in (None, *FAIL_ON):
        raise _settings_error(settings, "fail-on", f"`fail-on` must be one of {', '.join(FAIL_ON)}")
    return RuleChoice(
        frozenset(selected),
        frozenset(ignored),
        _severities(settings),
        SEVERITIES.get(fail_on or settings.fail_on or "warning"),
    )


def rules_named(names: Sequence[str], error: Callable[[str], InputError] = InputError) -> set[str]:
    """Return the names of the rules that these names of rules and families stand for."""
    found: set[str] = set()
    for name in names:
        matching = {rule.name for rule in all_rules().values() if name in (rule.name, rule.family)}
        if not matching:
            advice = did_you_mean(name, [*all_rules(), *families()], "`condorlint rule` lists them")
            raise error(f"there is no rule or family `{name}`; {advice}")
        found |= matching
    return found


def _severities(settings: Settings) -> dict[str, Severity]:
    severities = {}
    for name, word in sorted(
        settings.severity, key=lambda pair: pair[0] in all_rules()
    ):  # a rule beats its family
        if word not in SEVERITIES:
            raise _settings_error(
                settings, name, f"the severity of `{name}` must be one of {', '.join(SEVERITIES)}"
            )
        for each in rules_named([name], partial(_settings_error, settings, name)):
            severities[each] = SEVERITIES[word]
    return severities


def _settings_error(settings: Settings, key: str, cause: str) -> InputError:
    return InputError(cause) if settings.table is None else settings.table.error(key, cause)
