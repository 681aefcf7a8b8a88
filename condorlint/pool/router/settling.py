"""Following a job that is edited in place through the later polls."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from enum import Enum
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.routing import PollResult, Router
from condorlint.source.limits import MIB

MAX_POLLS = 25
_MAX_GROWTH = MIB // 16  # of an ad over those polls


class PollEnding(Enum):
    SETTLES = "settles"  # The last poll does not edit it in place.
    EDITED_FOR_EVER = "edited for ever"  # The last poll leaves the job as some poll found it.
    STILL_EDITED = "still edited"  # It goes on changing for as long as condorlint follows it.


class PollSequence(NamedTuple):
    """The first and last polls of a job, and how the polls end."""

    first: PollResult
    last: PollResult  # the same as `first`, unless that edits the job in place
    ending: PollEnding


class PollFollower:
    """Routes jobs as `router.route` does. Later polls take up no room."""

    def __init__(self, router: Router) -> None:
        self._router = router
        self._edits_in_place = any("EditJobInPlace" in route.expressions for route in router.table.routes)

    def polls_of(self, job: Ad) -> PollSequence:
        router = self._router
        if not self._edits_in_place:
            result = router.route(job)
            return PollSequence(result, result, PollEnding.SETTLES)
        before = router.matcher.next_poll()

        def later_poll(edited: Ad) -> PollResult:
            later = copy(router)
            later.matcher = before.next_poll()
            return later.route(edited)

        first = router.route(job)
        ending, last = follow_edits(router.as_seen(job), first, later_poll)
        return PollSequence(first, last, ending)


def follow_edits(
    job: Ad, result: PollResult, poll: Callable[[Ad], PollResult]
) -> tuple[PollEnding, PollResult]:
    """Poll a job again while it is edited in place.

    Return how that ends, and the last poll's result. `result` is that of the first poll.
    """
    seen = [job]
    while result.fate is JobFate.EDITED:
        edited = result.ad
        assert edited is not None
        if any(edited.entries == each.entries for each in seen):
            return PollEnding.EDITED_FOR_EVER, result
        if len(seen) == MAX_POLLS or _size(edited) > _size(job) + _MAX_GROWTH:
            return PollEnding.STILL_EDITED, result
        seen.append(edited)
        result = poll(edited)
    return PollEnding.SETTLES, result


def _size(ad: Ad) -> int:
    return sum(len(text) for _, text in ad.items())
