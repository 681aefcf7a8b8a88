"""Sets of strings as automata, and finding a short string that is in some of them and not in others."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from functools import reduce

from condorlint.classad.solver import regular
from condorlint.classad.solver.budget import Budget
from condorlint.classad.solver.regular import ANY_BYTE, Anchor, Regular

Positions = frozenset[int]

_ACCEPT = 0
_MATCHED: Positions = frozenset({_ACCEPT})  # The pattern was found, whatever text follows.
_FAILED: Positions = frozenset()
_DOT = ord(".")


class Automaton:
    """The strings in which a pattern is found. `fold` is a table that translates them first."""

    def __init__(self, pattern: Regular, fold: bytes | None, budget: Budget) -> None:
        self._budget = budget
        self._fold = fold
        # For each position: the bytes or the anchor that it passes, or None, and where it leads.
        self._edges: list[tuple[int | Anchor | None, list[int]]] = [(None, [])]
        self._lone_dots: set[int] = set()
        self._entry = self._build(pattern, _ACCEPT)
        self._steps: dict[tuple[Positions, int], Positions] = {}
        self.start = self._closure([self._entry], (Anchor.START,))
        self.byte_sets = {self._unfolded(label) for label in {edge[0] for edge in self._edges}} - {0}

    def step(self, positions: Positions, byte: int) -> Positions:
        if positions is _MATCHED:
            return positions
        after = self._steps.get((positions, byte))
        if after is None:
            self._budget.spend(len(positions) // 4)
            bit = 1 << (self._fold[byte] if self._fold else byte)
            edges = (self._edges[position] for position in positions)
            reached = [targets[0] for label, targets in edges if isinstance(label, int) and label & bit]
            after = self._steps[positions, byte] = self._closure([self._entry, *reached], ())
        return after

    def accepts(self, positions: Positions, is_empty: bool) -> bool:
        """Whether a string that ends at `positions` is in the set."""
        return self._closure(positions, tuple(Anchor) if is_empty else (Anchor.END,)) is _MATCHED

    def matches(self, text: bytes) -> bool:
        self._budget.spend(len(text))
        return self.accepts(reduce(self.step, text, self.start), not text)

    def expects_dot(self, positions: Positions) -> bool:
        """Return whether the pattern has a lone `.` next. As in `example.org`, it usually means a dot."""
        return not self._lone_dots.isdisjoint(positions)

    def _unfolded(self, label: int | Anchor | None) -> int:
        if not isinstance(label, int):
            return 0
        if self._fold is None:
            return label
        return regular.byte_set(bytes(byte for byte, folded in enumerate(self._fold) if label >> folded & 1))

    def _add(self, label: int | Anchor | None, targets: list[int]) -> int:
        self._budget.spend(1)
        self._edges.append((label, targets))
        return len(self._edges) - 1

    def _build(self, pattern: Regular, then: int) -> int:
        """Add the positions that match `pattern` and then lead to `then`. Return the first of them."""
        if isinstance(pattern, (int, Anchor)):
            return self._add(pattern, [then])
        if isinstance(pattern, regular.Alternatives):
            return self._add(None, [self._build(part, then) for part in pattern.parts])
        if isinstance(pattern, regular.Concatenation):
            for part in reversed(pattern.parts):
                then = self._build(part, then)
                if part == ANY_BYTE:
                    self._lone_dots.add(then)
            return then
        self._budget.spend(pattern.least)
        entry = then
        if pattern.most is None:
            entry = self._add(None, [then])
            self._edges[entry][1].append(self._build(pattern.part, entry))
        for _ in range(pattern.least, pattern.most or 0):
            entry = self._add(None, [then, self._build(pattern.part, entry)])
        for _ in range(pattern.least):
            entry = self._build(pattern.part, entry)
        return entry

    def _closure(self, positions: Iterable[int], anchors: tuple[Anchor, ...]) -> Positions:
        seen, pending, waiting = set(), list(positions), []
        while pending:
            position = pending.pop()
            if position == _ACCEPT:
                return _MATCHED
            if position not in seen:
                seen.add(position)
                label, targets = self._edges[position]
                if label is None or label in anchors:
                    pending += targets
                elif label is not Anchor.START:
                    waiting.append(position)
        self._budget.spend(len(seen) // 4)
        return frozenset(waiting) or _FAILED


def find_string(demands: Sequence[tuple[Automaton, bool]], budget: Budget) -> bytes | None:
    """A shortest string that each automaton accepts or rejects as demanded; empty only as a last resort."""
    automata = [automaton for automaton, _ in demands]
    hopeless = [_FAILED if wanted else _MATCHED for _, wanted in demands]
    alphabet = _alphabet(automata)

    def suits(state: tuple[Positions, ...], is_empty: bool) -> bool:
        return all(each.accepts(at, is_empty) == wanted for (each, wanted), at in zip(demands, state))

    start = tuple(automaton.start for automaton in automata)
    pending = deque([(start, b"")])
    seen = set()
    while pending:
        state, text = pending.popleft()
        budget.spend(len(alphabet) * len(automata) // 2)
        dot_first = any(wanted and each.expects_dot(at) for (each, wanted), at in zip(demands, state))
        next_bytes = [_DOT, *alphabet] if dot_first else alphabet
        for byte in next_bytes:
            after = _step_all(automata, state, byte, hopeless)
            if after is not None and after not in seen:
                if suits(after, False):
                    return text + bytes([byte])
                seen.add(after)
                pending.append((after, text + bytes([byte])))
    return b"" if suits(start, True) else None


def _step_all(
    automata: list[Automaton], state: tuple[Positions, ...], byte: int, hopeless: list[Positions]
) -> tuple[Positions, ...] | None:
    after = []
    for automaton, positions, end in zip(automata, state, hopeless):
        after.append(automaton.step(positions, byte))
        if after[-1] is end:
            return None
    return tuple(after)


def _alphabet(automata: list[Automaton]) -> list[int]:
    """The most readable byte of each class of bytes that no automaton tells apart."""
    classes = [ANY_BYTE]
    for members in {members for automaton in automata for members in automaton.byte_sets}:
        classes = [part for each in classes for part in (each & members, each & ~members) if part]
    return sorted(map(regular.most_readable, classes), key=regular.BYTES_BY_PREFERENCE.index)
