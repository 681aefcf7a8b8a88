"""`expect.slot` and `expect.max-autoclusters`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from condorlint.dry_runs.autoclusters import Autoclustering
from condorlint.dry_runs.matches import MatchResult
from condorlint.dry_runs.pool_ads import AdLog
from condorlint.policy_tests.expectations import Expectations
from condorlint.policy_tests.results import Failure
from condorlint.source.certainty import CERTAIN, Certainty, DoubtKind
from condorlint.source.wording import first_few

NO_SLOT = "no slot"
_MAX_NAMES = 5
_TIE = "HTCondor may take any of them; to accept that, list them all in `expect.slot`, or use `*`"


def slot_failures(found: MatchResult, expect: Expectations) -> Iterator[Failure]:
    """`found` holds the match of one job."""
    [match] = found.matches
    patterns = expect.slots or ()
    names = match.best
    will_do = [any(fnmatchcase(name.lower(), each.lower()) for each in patterns) for name in names]
    if not match.certainty.is_certain or not (all(will_do) if names else not patterns):
        advice = _TIE if any(will_do) and not all(will_do) else ""
        expected = " or ".join(patterns) or NO_SLOT
        yield Failure(
            "slot", expect.table.line_of("slot"), expected, _chosen(names), found, match.certainty, advice
        )


def _chosen(names: Sequence[str]) -> str:
    if len(names) < 2:
        return names[0] if names else NO_SLOT
    return f"a tie of {first_few(names, _MAX_NAMES)}"


def ceiling_failures(found: Autoclustering, ads: AdLog, expect: Expectations) -> Iterator[Failure]:
    """`found` must have read its queue."""
    queue, ceiling = found.queue, expect.max_autoclusters
    assert queue is not None and ceiling is not None
    is_open = not found.significance.is_complete and len(queue.clusters) <= ceiling
    doubts = found.significance.certainty
    if queue.size <= ceiling:  # No unknown could then make the test fail.
        doubts = CERTAIN
    elif not is_open:  # More significant attributes could not make it pass.
        doubts = Certainty.of(each for each in doubts.doubts if each.kind is DoubtKind.UNREAD_SOURCE)
    if not doubts.is_certain or len(queue.clusters) > ceiling:
        advice = "`slots-file` gives the slots as they really are" if is_open and found.slots is None else ""
        line, actual = expect.table.line_of("max-autoclusters"), f"{len(queue.clusters):,}"
        yield Failure(
            "max-autoclusters", line, f"at most {ceiling:,}", actual, found.result(ads), doubts, advice
        )
