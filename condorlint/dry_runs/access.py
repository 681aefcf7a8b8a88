"""The `explain-access` dry-run: one client, or any stranger, at each level of one daemon."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.security import COMMAND_LEVELS, AccessAction, access_actions, authentication_methods
from condorlint.catalog.version import Version
from condorlint.config.configuration import Config
from condorlint.dry_runs.basis import ConfigBasis, config_basis
from condorlint.pool.access.clients import Client, Peer
from condorlint.pool.access.daemon import DaemonAccess, LevelAccess
from condorlint.pool.access.decisions import AccessNote, Ground
from condorlint.pool.access.identities import Identification
from condorlint.pool.access.near_misses import list_notes, map_notes
from condorlint.pool.access.strangers import STRANGE_HOST, Strangers
from condorlint.source.certainty import Certainty
from condorlint.source.characters import shorten
from condorlint.source.errors import InputError
from condorlint.source.suggestions import did_you_mean

DEFAULT_DAEMON = "SCHEDD"


class AccessGoal(NamedTuple):
    """What `--to` asks about."""

    level: str
    action: AccessAction | None = None

    @property
    def changes_queue(self) -> bool:
        return self.action is not None and self.action.changes_queue


class AccessRow(NamedTuple):
    client: Client
    access: LevelAccess
    notes: list[AccessNote]


class ClientResult(NamedTuple):
    basis: ConfigBasis
    daemon: str
    goal: AccessGoal | None
    client: Client
    identity: str | None  # who it is at this daemon; None if it connects at no level
    identification: Identification | None  # None if its method is used at none of the levels
    has_map: bool
    notes: list[AccessNote]
    rows: list[AccessRow]

    @property
    def certainty(self) -> Certainty:
        return Certainty.joined(row.access.certainty for row in self.rows)


class StrangerRows(NamedTuple):
    description: str
    rows: list[AccessRow]


class StrangerResult(NamedTuple):
    basis: ConfigBasis
    daemon: str
    goal: AccessGoal | None
    peer: Peer
    strangers: list[StrangerRows]
    rows: list[AccessRow]  # for each level, the stranger who fares best
    submitting: AccessRow | None  # the best attempt to submit, at a schedd where a stranger may get WRITE
    other_methods: dict[str, str]  # the accepted methods that no stranger can use, with what each needs

    @property
    def certainty(self) -> Certainty:
        rows = [*self.rows, *filter(None, [self.submitting])]
        rows += [row for each in self.strangers for row in each.rows]
        return Certainty.joined(row.access.certainty for row in rows)


def goal_from(text: str, version: Version) -> AccessGoal:
    """Read an action or a level. Raise `InputError` if it is neither."""
    actions, word = access_actions(version), text.strip()
    if action := actions.get(word.lower().replace("_", "-")):
        return AccessGoal(action.level, action)
    if (level := word.upper().replace("-", "_")) in COMMAND_LEVELS:
        return AccessGoal(level)
    known = [*actions, *COMMAND_LEVELS]
    advice = did_you_mean(word, known, f"write one of {', '.join(known)}")
    raise InputError(f"`{shorten(text)}` is neither an action nor an access level; {advice}")


def daemon_for(goal: AccessGoal | None) -> str:
    """Return the daemon that is asked, unless `--subsystem` names another."""
    if goal is not None and goal.action is not None:
        return goal.action.daemon
    return "COLLECTOR" if goal is not None and goal.level.startswith("ADVERTISE_") else DEFAULT_DAEMON


def explain_client(config: Config, client: Client, goal: AccessGoal | None = None) -> ClientResult:
    daemon = DaemonAccess(config)
    rows = [
        _row(daemon, client, daemon.access(client, each.level, each.changes_queue)) for each in _goals(goal)
    ]
    logins = [row.access.login for row in rows]
    found = daemon.identification(client)
    is_used = any(each.method or (found.failure and each.obstacle == found.failure) for each in logins)
    notes = map_notes(daemon, client) if is_used else []
    if client.method == "FS" and not daemon.peer_of(client).is_local:
        notes.append(AccessNote("FS works only if the client runs on the daemon's own host"))
    if client.method in ("FS", "FS_REMOTE") and client.principal == "root":
        notes.append(AccessNote("a tool that root runs switches to the account `condor`"))
    basis, loaded = config_basis(config), daemon.identities.map if is_used and found.principal else None
    has_map = loaded is not None and bool(loaded.parts)
    identity, used = daemon.identity_of(client), found if is_used else None
    return ClientResult(basis, config.options.subsystem, goal, client, identity, used, has_map, notes, rows)


def explain_strangers(config: Config, peer: Peer, goal: AccessGoal | None = None) -> StrangerResult:
    """`peer` is empty for a host that no list names."""
    peer = STRANGE_HOST if peer == Peer() else peer
    model = Strangers(config, peer)
    kinds = model.kinds()

    def rows_of(wanted: AccessGoal) -> list[AccessRow]:
        attempts = (model.best_attempt(kind, wanted.level, wanted.changes_queue) for kind in kinds)
        return [AccessRow(client, access, _disguise_notes(client)) for client, access in attempts]

    by_level = [rows_of(each) for each in _goals(goal)]
    strangers = [StrangerRows(kind.description, list(rows)) for kind, rows in zip(kinds, zip(*by_level))]
    best = list(map(_best, by_level))
    subsystem, submit = config.options.subsystem, goal_from("submit", config.version)
    may_write = any(row.access.level == submit.level and row.access.allowed is not False for row in best)
    submitting = (
        _best(rows_of(submit)) if may_write and goal is None and subsystem == daemon_for(submit) else None
    )
    needs = ((method, authentication_methods()[method].credential) for method in model.methods)
    others = {method: credential for method, credential in needs if credential}
    return StrangerResult(config_basis(config), subsystem, goal, peer, strangers, best, submitting, others)


def _disguise_notes(client: Client) -> list[AccessNote]:
    names = client.peer.names if client.peer.is_stranger else None
    return [AccessNote(f"from a host of their own that they name `{name}`") for name in names or ()]


def _goals(goal: AccessGoal | None) -> list[AccessGoal]:
    return list(map(AccessGoal, COMMAND_LEVELS)) if goal is None else [goal]


def _best(rows: list[AccessRow]) -> AccessRow:
    """A refusal of all strangers rests on the doubts of each."""
    best = max(rows, key=lambda row: row.access.promise)
    if best.access.allowed:
        return best
    certainty = Certainty.joined(row.access.certainty for row in rows)
    return best._replace(access=best.access._replace(certainty=certainty))


def _row(daemon: DaemonAccess, client: Client, access: LevelAccess) -> AccessRow:
    login, ground, notes = access.login, access.decision.ground, []
    if login.identity is not None and login.obstacle is not None:
        notes.append(AccessNote(f"{client.method} is not used: {login.obstacle.text}", login.obstacle.span))
    if login.identity is not None and ground in (Ground.NO_ENTRY, Ground.NO_LIST):
        notes += list_notes(daemon, access.level, login.identity, daemon.peer_of(client))
    if ground in (Ground.SCOPE, Ground.UNMAPPED) and access.by_lists and access.by_lists.allowed.value:
        decision = access.by_lists.decision
        notes.append(AccessNote(f"the lists would admit it: {decision.summary}", decision.span))
    return AccessRow(client, access, notes)
