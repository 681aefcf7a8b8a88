"""Which changes a `condor_reconfig` is known not to bring into effect."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from condorlint.catalog.knobs import find_knob
from condorlint.catalog.version import Version
from condorlint.model.comparison.knobs import KnobChange


class RestartNeed(Enum):
    RESTART = "restart"
    NEW_JOBS = "new-jobs"  # It is read once for each job, so running ones keep the old value.
    SCHEDD_LIST = "schedd-restart"  # The name is an attribute that stays significant.


class Restart(NamedTuple):
    name: str
    need: RestartNeed


def restarts(changes: Sequence[KnobChange], lingering: Sequence[str], version: Version) -> Iterator[Restart]:
    for change in changes:
        knob = find_knob(change.knob)
        if knob is None or not knob.read_in(version):
            continue
        if knob.restart == "yes":
            yield Restart(change.name, RestartNeed.RESTART)
        elif knob.restart == "new-jobs":
            yield Restart(change.name, RestartNeed.NEW_JOBS)
    yield from (Restart(name, RestartNeed.SCHEDD_LIST) for name in lingering)
