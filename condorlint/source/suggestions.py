"""Finding the name that a misspelt one was meant to be."""

from __future__ import annotations

from collections.abc import Iterable


def edit_distance(left: str, right: str, limit: int) -> int:
    """Count the insertions, deletions, replacements and swaps between two strings, up to `limit + 1`."""
    if abs(len(left) - len(right)) > limit:
        return limit + 1
    left, right = _without_shared_start(left, right)
    left, right = _without_shared_start(left[::-1], right[::-1])
    older: list[int] = []
    above = list(range(len(right) + 1))
    for i, one in enumerate(left):
        row = [i + 1]
        for j, other in enumerate(right):
            cost = min(above[j + 1] + 1, row[j] + 1, above[j] + (one != other))
            if i and j and one == right[j - 1] and other == left[i - 1]:
                cost = min(cost, older[j - 1] + 1)
            row.append(cost)
        if min(row) > limit:
            return limit + 1
        older, above = above, row
    return min(above[-1], limit + 1)


def _without_shared_start(left: str, right: str) -> tuple[str, str]:
    shared, most = 0, min(len(left), len(right))
    while shared < most and left[shared] == right[shared]:
        shared += 1
    return left[shared:], right[shared:]


def closest(name: str, candidates: Iterable[str]) -> str | None:
    """Return the candidate nearest to `name`, ignoring case, if `name` could be a misspelling of it."""
    wanted = name.lower()
    letters = set(wanted)
    limit = 1 if len(wanted) < 6 else 2 if len(wanted) < 16 else 3
    best = None
    for candidate in candidates:
        lowered = candidate.lower()
        if abs(len(lowered) - len(wanted)) > limit or len(letters.symmetric_difference(lowered)) > 2 * limit:
            continue
        distance = edit_distance(wanted, lowered, limit)
        if distance <= limit:
            best, limit = candidate, distance - 1
    return best


def did_you_mean(name: str, candidates: Iterable[str], otherwise: str = "") -> str:
    guess = closest(name, candidates)
    return otherwise if guess is None else f"did you mean `{guess}`?"
