"""Keeping track of `if`, `elif`, `else` and `endif` while a file is read.

An arm is the part of a conditional from one `if`, `elif` or `else` to the next. Every arm is read, so
that it can be checked. If this host does not take it, its definitions are then removed from the table.
"""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.config.conditions import ConditionVerdict
from condorlint.config.knobs import Branch, Definition, KnobTable, Provider
from condorlint.config.rope import Rope
from condorlint.config.statements import Statement, StatementKind
from condorlint.source.holes import HoleKind, hole
from condorlint.source.traced import Traced

MAX_NESTING = 63


class OpenConditional:
    """An `if` whose `endif` has not been read yet."""

    def __init__(self, opening: Statement, parent: Branch | None) -> None:
        self.opening = opening
        self.parent = parent
        self.branch: Branch | None = None
        self.truth: bool | None = False  # of the current arm, given that the `if` is reached
        self.replaced: dict[str, Definition | None] = {}  # what the current arm overwrote
        self.falls_through: bool | None = True  # whether no arm so far is taken
        self.is_constant = False  # some arm so far is taken on every host
        self.tests_version = False
        self.has_else = False
        self.possible: list[dict[str, Definition]] = []  # what each arm of unknown truth defined


class Branches:
    def __init__(self, table: KnobTable) -> None:
        self.table = table
        self.open: list[OpenConditional] = []

    @property
    def current(self) -> Branch | None:
        return self.open[-1].branch if self.open else None

    @property
    def taken(self) -> bool | None:
        return True if self.current is None else self.current.taken

    def store(self, definition: Definition) -> None:
        if self.open and self.current is not None:
            self.open[-1].replaced.setdefault(definition.key, self.table.entries.get(definition.key))
            self.current.definitions[definition.key] = definition
        self.table.entries[definition.key] = definition

    def begin(self, opening: Statement) -> None:
        self.open.append(OpenConditional(opening, self.current))

    def reaches_next_arm(self) -> bool | None:
        """Return whether HTCondor evaluates the innermost conditional's next `elif`; None if unknown."""
        conditional = self.open[-1]
        outer = True if conditional.parent is None else conditional.parent.taken
        return _both(outer, conditional.falls_through)

    def enter_arm(self, statement: Statement, verdict: ConditionVerdict | None) -> None:
        """Start an arm of the innermost conditional. `verdict` is None for `else`."""
        conditional = self.open[-1]
        holds = True if verdict is None else verdict.truth
        is_constant = verdict is None or not (verdict.tests_version or _depends_on_knobs(statement))
        conditional.tests_version |= verdict is not None and verdict.tests_version
        conditional.truth = _both(conditional.falls_through, holds)
        branch = Branch(
            statement, conditional.parent, conditional.opening, _both(self.reaches_next_arm(), holds)
        )
        branch.tests_version |= conditional.tests_version
        branch.is_dead |= conditional.is_constant or (is_constant and holds is False)
        conditional.branch = branch
        conditional.falls_through = _both(conditional.falls_through, _negated(holds))
        conditional.is_constant |= is_constant and holds is True
        conditional.has_else |= verdict is None

    def leave_arm(self) -> None:
        """Undo the current arm's definitions, unless this host is known to take the arm."""
        conditional = self.open.pop()
        defined = {key: self.table.entries[key] for key in conditional.replaced}
        for key, old in conditional.replaced.items():
            if old is None:
                del self.table.entries[key]
            else:
                self.table.entries[key] = old
        if conditional.truth:
            for definition in defined.values():
                self.store(definition)
        elif conditional.truth is None:
            conditional.possible.append(defined)
        conditional.replaced = {}
        self.open.append(conditional)

    def end(self) -> None:
        self.leave_arm()
        conditional = self.open.pop()
        outcomes = len(conditional.possible) + (conditional.falls_through is not False)
        candidates: dict[str, list[Definition | None]] = {}
        for defined in conditional.possible:
            for key, definition in defined.items():
                candidates.setdefault(key, []).append(definition)
        for key, found in candidates.items():
            if len(found) < outcomes:
                found.append(self.table.entries.get(key) or self.table.default(key))
            self.store(_merged(found, conditional.opening))


def _merged(candidates: list[Definition | None], opening: Statement) -> Definition:
    """Return a knob's definition after an undecided conditional: a hole, unless all outcomes agree."""
    last = next(each for each in reversed(candidates) if each is not None)
    if all(
        each and each.rope.size == last.rope.size and each.raw.text == last.raw.text for each in candidates
    ):
        return last
    unknown = Traced.at(opening.span, hole(last.name, HoleKind.UNDECIDED_KNOB))
    return Definition(last.name, Rope([unknown]), Provider.UNDECIDED)


def _depends_on_knobs(statement: Statement) -> bool:
    return "$" in statement.value.text or "defined" in statement.value.text.lower()


def _both(left: bool | None, right: bool | None) -> bool | None:
    return False if left is False or right is False else left and right


def _negated(truth: bool | None) -> bool | None:
    return None if truth is None else not truth


def is_balanced(statements: Sequence[Statement]) -> bool:
    """Return whether each `if`, `elif`, `else` and `endif` in `statements` is matched within them."""
    has_else: list[bool] = []
    for statement in statements:
        if statement.kind is StatementKind.IF:
            has_else.append(False)
        elif statement.kind is StatementKind.ENDIF and has_else:
            has_else.pop()
        elif statement.kind in (StatementKind.ELIF, StatementKind.ELSE, StatementKind.ENDIF):
            if not has_else or has_else[-1]:
                return False
            has_else[-1] = statement.kind is StatementKind.ELSE
    return not has_else
