"""What an answer rests on that its input does not show.

Every result of a dry-run has a `Certainty`. A result that is made of others joins theirs with `|`.

An answer gets a doubt only if it read the thing. An unknown that just lands in an attribute's value is a
mark, which leaves the verdict certain. A dry-run gets its certainty from:

- any knobs: `with watching(config) as reads:`, then `reads.certainty`;
- one knob, or one name in a list: `config.doubts.of_knob(name)`, `config.doubts.of_item(list_knob, word)`;
- an `Unknown` value, or text with holes: `config.unknowns.about(value.reasons)` or `.within(text)`, with
  `.as_marks()` if it only becomes a value;
- transforms: `run.certainty`, which `run.rest_on` adds to;
- a hook, or something that is not modelled: `Certainty.of([Doubt(kind, text, span, remedy)])`.

To doubt only the answers that read an attribute, give it the value `hole(doubt.text)` and call
`config.unknowns.describe(doubt)`. The evaluator hands the label back, and `about` turns it into that doubt.

Add each new dry-run to `tests/dry_runs/test_certainty_property.py`. It removes a site's definitions one at
a time, and fails if an answer is then both certain and different.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from functools import reduce
from operator import or_
from typing import NamedTuple

from condorlint.source.files import Span

_MAX_DOUBTS = 200  # Each job of a long queue can bring its own.


class DoubtKind(Enum):
    UNKNOWN_VALUE = "unknown value"  # such as `$ENV(X)`, a host fact, or the state of a daemon
    TEMPLATE_TAG = "template tag"
    FUNCTION = "function"  # one that a library supplies
    UNREAD_SOURCE = "unread source"
    UNDEFINED_NAME = "undefined name"  # An incomplete configuration uses it, and does not define it.
    HOOK = "hook"  # a program that the daemon would run
    NOT_MODELLED = "not modelled"  # something that HTCondor does, and condorlint does not

    __hash__ = object.__hash__  # Enum's own is slow, and the doubts of every job are joined.


_OF_VALUES = (DoubtKind.UNKNOWN_VALUE, DoubtKind.TEMPLATE_TAG, DoubtKind.FUNCTION)


class Doubt(NamedTuple):
    kind: DoubtKind
    text: str  # a noun phrase that can follow "it depends on"
    span: Span | None  # where the input brings it in
    remedy: str  # what would settle it, as an order: "give it with -D"


class Certainty(NamedTuple):
    """The doubts of one answer, each once, in the order in which they were met."""

    doubts: tuple[Doubt, ...] = ()
    marks: tuple[Doubt, ...] = ()  # These only land in attributes' values, and leave the verdict certain.

    @classmethod
    def of(cls, doubts: Iterable[Doubt]) -> Certainty:
        distinct = _distinct(doubts)
        return cls(distinct) if distinct else CERTAIN

    @classmethod
    def joined(cls, parts: Iterable[Certainty]) -> Certainty:
        return reduce(or_, parts, CERTAIN)

    def __or__(self, other: Certainty) -> Certainty:
        if other is CERTAIN or other is self:
            return self
        if self is CERTAIN:
            return other
        return Certainty(_distinct(self.doubts + other.doubts), _distinct(self.marks + other.marks))

    @property
    def is_certain(self) -> bool:
        return not self.doubts

    @property
    def depends_on(self) -> list[str]:
        return [doubt.text for doubt in self.doubts]

    @property
    def unknowns(self) -> list[str]:
        """The labels of the unknown values that were read, whether or not they bear on the verdict."""
        return [each.text for each in _distinct(self.doubts + self.marks) if each.kind in _OF_VALUES]

    def as_marks(self) -> Certainty:
        """Return the same doubts, for an answer in which they only land in attributes' values."""
        return Certainty((), _distinct(self.doubts + self.marks)) if self.doubts else self

    def without(self, *kinds: DoubtKind) -> Certainty:
        return self._replace(doubts=tuple(each for each in self.doubts if each.kind not in kinds))


CERTAIN = Certainty()


def _distinct(doubts: Iterable[Doubt]) -> tuple[Doubt, ...]:
    first: dict[str, Doubt] = {}
    for doubt in doubts:
        first.setdefault(doubt.text, doubt)
    return tuple(first.values())[:_MAX_DOUBTS]
