"""Following a job that is edited in place through the later polls."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from enum import Enum
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.routing import PollResult, Router
from condorlint.source.certainty import Certainty, DoubtKind
from condorlint.source.limits import MIB

MAX_POLLS = 25
_MAX_GROWTH = MIB // 16  # of an ad over those polls


class PollEnding(Enum):
    SETTLES = "settles"  # The last poll does not edit it in place.
    EDITED_FOR_EVER = "edited for ever"  # The last poll leaves the job as some poll found it.
    STILL_EDITED = "still edited"  # It goes on changing for as long as condorlint follows it.
    UP_TO_A_HOOK = "unknown"  # It would go on being edited, unless the translate hook changes that.


class PollSequence(NamedTuple):
    """The first and last polls of a job, and how the polls end."""

    first: PollResult
    last: PollResult  # the same as `first`, unless that edits the job in place
    ending: PollEnding
    certainty: Certainty  # of all the polls


class PollFollower:
    """Routes jobs as `router.route` does. Later polls take up no room."""

    def __init__(self, router: Router) -> None:
        self._router = router
        self._edits_in_place = any("EditJobInPlace" in route.expressions for route in router.table.routes)

    def polls_of(self, job: Ad) -> PollSequence:
        router = self._router
        if not self._edits_in_place:
            result = router.route(job)
            return PollSequence(result, result, PollEnding.SETTLES, result.certainty)
        before = router.matcher.next_poll()

        def later_poll(edited: Ad) -> PollResult:
            later = copy(router)
            later.matcher = before.next_poll()
            return later.route(edited)

        return follow_edits(router.as_seen(job), router.route(job), later_poll)


def follow_edits(job: Ad, first: PollResult, poll: Callable[[Ad], PollResult]) -> PollSequence:
    """Poll a job again while it is edited in place."""
    seen, result, certainty = [job], first, first.certainty
    while result.fate is JobFate.EDITED:
        edited = result.ad
        assert edited is not None
        repeats = any(edited.entries == each.entries for each in seen)
        if repeats or len(seen) == MAX_POLLS or _size(edited) > _size(job) + _MAX_GROWTH:
            ending = PollEnding.EDITED_FOR_EVER if repeats else PollEnding.STILL_EDITED
            has_hook = any(doubt.kind is DoubtKind.HOOK for doubt in certainty.doubts)
            return PollSequence(first, result, PollEnding.UP_TO_A_HOOK if has_hook else ending, certainty)
        seen.append(edited)
        result = poll(edited)
        certainty |= result.certainty
    return PollSequence(first, result, PollEnding.SETTLES, certainty)


def _size(ad: Ad) -> int:
    return sum(len(text) for _, text in ad.items())
