"""How much a built-in default that differs between two versions is likely to matter."""

from __future__ import annotations

import re
from enum import Enum

from condorlint.catalog.knob_kinds import KnobKind, knob_kind
from condorlint.catalog.knobs import find_knob
from condorlint.catalog.version import Version
from condorlint.model.comparison.knobs import KnobChange
from condorlint.source.holes import reveal

_OFF = ("false", "0", "-1")
_PATH = re.compile(r"(\$\(\w+\))?/\S*|\$\(TILDE\)")


class DefaultImpact(Enum):
    BEHAVIOUR = "behaviour"  # both versions have the knob, and its value changes
    NEW_BEHAVIOUR = "new-behaviour"  # a new knob that is on, or has a value to act on
    PATH = "path"
    INACTIVE = "inactive"  # a new knob that is off, or one that is no longer read

    @property
    def changes_behaviour(self) -> bool:
        return self in (DefaultImpact.BEHAVIOUR, DefaultImpact.NEW_BEHAVIOUR)


def impact_of(change: KnobChange, version: Version) -> DefaultImpact:
    """`version` is the new side's."""
    old, new, knob = change.old.text, change.new.text, find_knob(change.knob)
    is_gone = not new and (knob is None or not (knob.known_in(version) and knob.read_in(version)))
    if is_gone or (not old and new.lower() in _OFF) or change.knob == "CONDOR_VERSION":
        return DefaultImpact.INACTIVE
    kind = knob_kind(change.knob)
    # The catalog gives many programs and files the type of a mere string.
    if kind.is_place or (not _decides(kind) and _PATH.fullmatch(reveal(new or old))):
        return DefaultImpact.PATH
    return DefaultImpact.BEHAVIOUR if old else DefaultImpact.NEW_BEHAVIOUR


def default_rank(change: KnobChange, impact: DefaultImpact) -> tuple[int, ...]:
    """Return a key to sort by. Among those that act, switches, numbers and policies come before text."""
    order = list(DefaultImpact).index(impact)
    return (0, not _decides(knob_kind(change.knob)), order) if impact.changes_behaviour else (order,)


def _decides(kind: KnobKind) -> bool:
    return kind in (KnobKind.SCALAR, KnobKind.EXPRESSION)
