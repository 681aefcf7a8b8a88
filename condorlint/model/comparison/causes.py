"""The edits behind a changed value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from condorlint.config.conditions import defined_test
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition, Provider
from condorlint.config.macros import names_mentioned
from condorlint.model.comparison.pairing import unmatched
from condorlint.model.comparison.readings import ComparableValues, differ, written_key
from condorlint.model.printed import printed_values
from condorlint.source.files import Span

_MAX_CAUSES = 10


class LineAction(Enum):
    ADDED = "added"
    CHANGED = "changed"
    REMOVED = "removed"
    APPLIES = "now applies"  # The line is the same, but a condition or the order of lines is not.
    LAPSES = "no longer applies"


class ChangeCause(NamedTuple):
    action: LineAction
    definition: Definition  # on the old side if it is removed or lapses
    variable: Span | None = None  # the changed value that a template prints into it

    @property
    def span(self) -> Span:
        return self.variable or self.definition.span

    @property
    def is_on_old_side(self) -> bool:
        return self.action in (LineAction.REMOVED, LineAction.LAPSES)

    @property
    def is_built_in(self) -> bool:
        return self.definition.provider in (Provider.DEFAULT, Provider.PACKAGE)


class ChangeCauses:
    """For one reader of the two sides."""

    def __init__(self, old: ComparableValues, new: ComparableValues) -> None:
        self._old, self._new = old, new
        self._found: dict[str, list[ChangeCause]] = {}

    def of(self, name: str) -> list[ChangeCause]:
        """Return the causes of a knob's change: its own edits, then those of the macros that it uses.

        Chains of macros can be long, so this does not recurse.
        """
        pending, inputs = [name], dict[str, list[str]]()
        while pending:
            top = pending[-1]
            if top not in inputs and top not in self._found:
                inputs[top] = self._changed_inputs(top)
                pending += [each for each in inputs[top] if each not in inputs]
            elif pending.pop() not in self._found:
                inherited = (cause for each in inputs[top] for cause in self._found.get(each, ()))
                self._found[top] = list(dict.fromkeys([*self._own(top), *inherited]))[:_MAX_CAUSES]
        return self._found[name]

    def _changed_inputs(self, name: str) -> list[str]:
        old, new = self._old, self._new
        tested = (each for side in (new, old) for each in _names_in_conditions(side.config, name))
        names = dict.fromkeys([*new[name].used, *old[name].used, *tested])
        changed = [each for each in names if each != name and differ(each, old[each], new[each])]
        # What is mere layout in a macro is not once it is pasted into a string.
        return changed or [each for each in names if each != name and old[each].text != new[each].text]

    def _own(self, name: str) -> list[ChangeCause]:
        old, new = self._old.config, self._new.config
        before, after = _in_effect(old, name), _in_effect(new, name)
        gained, lost = unmatched(after, before, written_key), unmatched(before, after, written_key)
        written, erased = _absent_from(old, name, gained), _absent_from(new, name, lost)
        if written or erased:
            replaced = [LineAction.CHANGED] * len(erased) + [LineAction.ADDED] * len(written)
            removed = [ChangeCause(LineAction.REMOVED, each) for each in erased[len(written) :]]
            return [self._traced(each, name) for each in (*map(ChangeCause, replaced, written), *removed)]
        if gained or lost:
            applying = [
                ChangeCause(LineAction.APPLIES, each)
                for each in gained
                if each.provider is not Provider.DEFAULT
            ]
            return applying or [ChangeCause(LineAction.LAPSES, each) for each in lost]
        is_reordered = list(map(written_key, before)) != list(map(written_key, after))
        if not is_reordered and self._changed_inputs(name):
            return []
        # What is left is a space that counts, or an edit to an `if` whose truth is unknown.
        respelt = (each for each, other in zip(after, before) if each.written.text != other.written.text)
        found = next(respelt, new.definition(name))
        return [] if found is None else [self._traced(ChangeCause(LineAction.CHANGED, found), name)]

    def _traced(self, cause: ChangeCause, name: str) -> ChangeCause:
        """Lay the change of a template's line to its variables, if the line itself is as it was."""
        statement = cause.definition.statement
        own, other = (self._old, self._new) if cause.is_on_old_side else (self._new, self._old)
        if statement is None or own.config.options.variables is None:
            return cause
        line = statement.span.outermost
        twins = [each for each in other.config.documents if each.inputs and each.file.path == line.path]
        if not any(line.text in each.file.text for each in twins):
            return cause
        others = (each.statement for each in other.config.definitions_of(name) if each.statement is not None)
        known = Counter(text for each in others for text in printed_values(each.line.text).values())
        for span, text in printed_values(statement.line.text).items():
            known[text] -= 1
            if known[text] < 0:
                return cause._replace(variable=span)
        switched = {LineAction.ADDED: LineAction.APPLIES, LineAction.REMOVED: LineAction.LAPSES}
        return cause._replace(action=switched.get(cause.action, cause.action))


def _in_effect(config: Config, name: str) -> list[Definition]:
    """Return the definitions that make up a knob's value, or may do so, in load order."""
    found: list[Definition] = []
    definition = config.definition(name)
    while definition is not None:
        if definition.provider is Provider.UNDECIDED:
            possible = (each for each in config.definitions_of(name) if each.taken is not False)
            return [*(each for each in possible if each not in found), *reversed(found)]
        found.append(definition)
        definition = (definition.previous or config.default(name)) if definition.extends else None
    return [each for each in reversed(found) if each.provider is not Provider.DEFAULT or each.rope.size]


def _absent_from(config: Config, name: str, definitions: list[Definition]) -> list[Definition]:
    """Return those of `definitions` that `config` has nowhere, in effect or not."""
    default = config.default(name)
    lines = {written_key(each) for each in config.definitions_of(name)}
    built_in = set() if default is None else {written_key(default)}
    return [
        each
        for each in definitions
        if written_key(each) not in (built_in if each.provider is Provider.DEFAULT else lines)
    ]


def _names_in_conditions(config: Config, name: str) -> Iterator[str]:
    for definition in config.definitions_of(name):
        if definition.branch is None:
            continue
        for arm in definition.branch.lineage():
            for condition in (arm.opening.value, arm.statement.value):
                yield from sorted(names_mentioned(condition.text))
                if test := defined_test(condition):
                    yield test.name.text.upper()
