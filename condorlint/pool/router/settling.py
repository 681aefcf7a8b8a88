"""Following a job that is edited in place through the later polls."""

from __future__ import annotations

from collections.abc import Callable

from condorlint.classad.ad import Ad
from condorlint.pool.router.building import Fate
from condorlint.pool.router.explanation import MAX_POLLS, Ending
from condorlint.pool.router.routing import Result
from condorlint.source.limits import MIB

_MAX_GROWTH = MIB // 16  # of an ad over those polls


def follow(job: Ad, result: Result, poll: Callable[[Ad], Result]) -> tuple[Ending, Result]:
    """How it ends, and the last poll's result. `result` is the first poll's."""
    seen = [job]
    while result.fate is Fate.EDITED:
        edited = result.ad
        assert edited is not None
        if any(edited.entries == each.entries for each in seen):
            return Ending.EDITED_FOR_EVER, result
        if len(seen) == MAX_POLLS or _size(edited) > _size(job) + _MAX_GROWTH:
            return Ending.STILL_EDITED, result
        seen.append(edited)
        result = poll(edited)
    return Ending.SETTLES, result


def _size(ad: Ad) -> int:
    return sum(len(text) for _, text in ad.items())
