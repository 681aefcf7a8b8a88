"""Moving the edits that came from JOB_ROUTER_DEFAULTS out of the routes, into transforms that all share."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.migrate.drafts import VARIABLE, DraftLine, ScriptDraft

_STATIC = ("SET", "DELETE", "COPY", VARIABLE)


def take_shared(routes: Sequence[ScriptDraft], runs_first: bool) -> list[DraftLine]:
    """Remove and return the shared edits that can as well run before each route, or else after it."""
    step, taken = 1 if runs_first else -1, []
    candidates = dict.fromkeys(line for route in routes for line in route.edits[::step] if line.is_shared)
    for line in candidates:
        inheritors = [route for route in routes if line in route.edits]
        if len(routes) > 1 and all(_can_move(line, route.edits[::step], runs_first) for route in routes):
            taken.append(line)
            for route in inheritors:
                route.edits.remove(line)
    return taken[::step]


def _can_move(line: DraftLine, edits: Sequence[DraftLine], runs_first: bool) -> bool:
    """Return whether `line` can run ahead of `edits`. These must hold it, or one that undoes it."""
    if line.why_inert:
        return True
    for other in edits:
        if other == line or (runs_first and _replaces(other, line)):
            return True
        if _interfere(line, other):
            return False
    return False


def _replaces(later: DraftLine, line: DraftLine) -> bool:
    is_same = (later.keyword, later.target.lower()) == (line.keyword, line.target.lower())
    return is_same and line.keyword in ("SET", VARIABLE) and not later.why_inert


def _interfere(one: DraftLine, other: DraftLine) -> bool:
    if other.why_inert or not other.keyword:
        return False
    if one.keyword not in _STATIC or other.keyword not in _STATIC:
        return True  # An evaluation can read any attribute, through the job's own expressions.
    names = _names(one), _names(other)
    return not names[0].isdisjoint(names[1]) or any("$" in name for each in names for name in each)


def _names(line: DraftLine) -> set[str]:
    return {line.target.lower(), line.value.lower()} if line.keyword == "COPY" else {line.target.lower()}
