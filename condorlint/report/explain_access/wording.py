"""The words that the formats of `explain-access` share."""

from __future__ import annotations

from typing import Union

from condorlint.dry_runs.access import AccessGoal, AccessRow, ClientResult, StrangerResult
from condorlint.dry_runs.access_logs import ExplainedRefusal, LogResult
from condorlint.pool.access.clients import Peer
from condorlint.pool.access.daemon import LevelAccess
from condorlint.pool.access.decisions import AccessNote
from condorlint.source.certainty import Certainty
from condorlint.source.files import Span
from condorlint.source.holes import hole_ranges
from condorlint.source.wording import count, listed

AnyAccessResult = Union[ClientResult, StrangerResult, LogResult]


def verdict(allowed: bool | None, certainty: Certainty) -> str:
    """A best guess ends in a question mark."""
    if allowed is None:
        return "unknown"
    return ("allowed" if allowed else "denied") + ("" if certainty.is_certain else "?")


def known_identity(identity: str | None) -> str | None:
    """Return None for an identity of which nothing is known."""
    return None if not identity or hole_ranges(identity) == [(0, len(identity))] else identity


def who(access: LevelAccess) -> str:
    login = access.login
    if login.identity is None:
        return "cannot connect"
    name = known_identity(login.identity) or "an unknown identity"
    return f"as {name}, by {login.method}" if login.method else f"as {name}"


def from_where(peer: Peer) -> str:
    """Return ` from HOST (ADDRESS)`, or as much of it as is known."""
    if peer.is_stranger:
        return ""
    name = None if peer.names is None else next(iter(peer.names), "a host without a name")
    if name and peer.address:
        return f" from {name} ({peer.address})"
    return f" from {name or peer.address}" if name or peer.address else ""


def at_daemon(daemon: str) -> str:
    return f"at the {daemon.lower().replace('_', ' ')}"


def goal_sentence(subject: str, goal: AccessGoal, access: LevelAccess, daemon: str) -> str:
    deed = f"get {goal.level}" if goal.action is None else goal.action.meaning
    if access.allowed is None:
        return f"Whether {subject} can {deed} {at_daemon(daemon)} is not known"
    can = ("" if access.certainty.is_certain else "probably ") + ("can" if access.allowed else "cannot")
    return f"{subject} {can} {deed} {at_daemon(daemon)}"


def client_title(result: ClientResult) -> str:
    name = result.client.name + from_where(result.client.peer)
    if result.goal is None:
        return f"{name}, {at_daemon(result.daemon)}"
    return goal_sentence(name, result.goal, result.rows[0].access, result.daemon)


def mapping_note(result: ClientResult) -> AccessNote | None:
    found = result.identification
    if found is None or found.principal is None or found.failure is not None:
        return None
    if found.line is not None:
        return AccessNote(f"mapped by `{found.line.written.text}`", found.line.span)
    return (
        AccessNote("no line of the map matches it")
        if result.has_map and known_identity(found.identity)
        else None
    )


def further_need(goal: AccessGoal | None, access: LevelAccess) -> str | None:
    needs = goal and goal.action and access.allowed is not False and goal.action.also_needs
    return f"it also needs {needs}" if needs else None


def stranger_title(result: StrangerResult) -> str:
    subject = f"stranger{from_where(result.peer)}"
    if result.goal is not None:
        sentence = goal_sentence(f"a {subject}", result.goal, result.rows[0].access, result.daemon)
        return sentence[0].upper() + sentence[1:]
    open_rows = [row.access for row in result.rows if row.access.allowed is not False]
    sure = [each.level for each in open_rows if each.allowed and each.certainty.is_certain]
    perhaps = [each.level for each in open_rows if each.level not in sure]
    parts = [f"{verb} {listed(levels)}" for verb, levels in (("gets", sure), ("may get", perhaps)) if levels]
    return f"A {subject} {', and '.join(parts) or 'gets nothing'} {at_daemon(result.daemon)}"


def submitting_note(row: AccessRow) -> AccessNote:
    access = row.access
    if access.allowed is False:
        return AccessNote("WRITE lets no stranger submit: the job queue takes only a mapped identity")
    can = "can" if access.allowed and access.certainty.is_certain else "may be able to"
    text = f"a stranger {can} submit {who(access)}, if that user has an account on the access point"
    return AccessNote(text, access.decision.span)


def other_methods_line(result: StrangerResult) -> str:
    needs = "; ".join(f"{method} needs {credential}" for method, credential in result.other_methods.items())
    return needs and f"Closed to strangers: {needs}."


def refusal_title(refusal: ExplainedRefusal) -> str:
    logged = refusal.logged
    times = f", {count(logged.times, 'time')}" if logged.times > 1 else ""
    client = logged.identity + from_where(logged.peer)
    return f"{client} was denied {logged.level} for {listed(logged.commands)}{times}"


def log_title(result: LogResult) -> str:
    if not result.refusals and not result.unreadable:
        return f"{result.path} has no PERMISSION DENIED line"
    return f"{count(len(result.refusals), 'distinct refusal')} in {result.path}, {at_daemon(result.daemon)}"


def unreadable_note(result: LogResult) -> AccessNote | None:
    if not result.unreadable:
        return None
    lines = count(len(result.unreadable), "PERMISSION DENIED line")
    return AccessNote(f"left out {lines}, cut short or in an unknown form", result.unreadable[0])


def with_place(text: str, span: Span | None) -> str:
    return text if span is None else f"{text} ({span.place})"
