"""`explain-access --log`: the refusals in a daemon's log, put to the configuration."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.config.configuration import Config
from condorlint.dry_runs.basis import ConfigBasis, config_basis
from condorlint.pool.access.beliefs import Belief
from condorlint.pool.access.daemon import UNMAPPED_REFUSAL, DaemonAccess
from condorlint.pool.access.decisions import AccessNote, Decision, Ground
from condorlint.pool.access.identities import UNAUTHENTICATED, UNLISTED_CERTIFICATE
from condorlint.pool.access.lists import Ruling
from condorlint.pool.access.logs import DaemonLog, LoggedCause, LoggedRefusal
from condorlint.pool.access.near_misses import list_notes
from condorlint.source.certainty import Certainty
from condorlint.source.files import Span

_STALE = "these files admit the client, so the daemon ran on others, or had not been reconfigured"


class ExplainedRefusal(NamedTuple):
    logged: LoggedRefusal
    allowed: bool | None  # by the configuration that was read
    decision: Decision
    notes: list[AccessNote]
    certainty: Certainty


class LogResult(NamedTuple):
    basis: ConfigBasis
    daemon: str
    path: str
    refusals: list[ExplainedRefusal]
    unreadable: list[Span]

    @property
    def certainty(self) -> Certainty:
        return Certainty.joined(each.certainty for each in self.refusals)


def explain_log(config: Config, log: DaemonLog, path: str) -> LogResult:
    daemon = DaemonAccess(config)
    refusals = [_explained(daemon, each) for each in log.refusals]
    return LogResult(config_basis(config), config.options.subsystem, path, refusals, log.unreadable)


def _explained(daemon: DaemonAccess, logged: LoggedRefusal) -> ExplainedRefusal:
    level, identity, notes = logged.level, logged.identity, []
    allowed, decision = _ruling(daemon, logged)
    if decision.ground in (Ground.NO_ENTRY, Ground.NO_LIST):
        notes += list_notes(daemon, level, identity, logged.peer)
    is_nameless = identity in (UNAUTHENTICATED, UNLISTED_CERTIFICATE)
    if allowed.value:
        notes.append(AccessNote(_STALE))
    elif logged.cause is LoggedCause.UNMAPPED or (logged.cause is LoggedCause.LISTS and is_nameless):
        notes += _why_unmapped(daemon, logged)
    return ExplainedRefusal(
        logged, allowed.value, decision, notes, daemon.config.doubts.general | allowed.certainty
    )


def _ruling(daemon: DaemonAccess, logged: LoggedRefusal) -> Ruling:
    if logged.cause is LoggedCause.SESSION:
        text = f"the lists were not asked: {logged.reason.rstrip('.')}"
        return Ruling(Belief(False), Decision(Ground.SESSION, text))
    if logged.cause is LoggedCause.UNMAPPED:
        return Ruling(Belief(False), UNMAPPED_REFUSAL)
    policy = daemon.policy(logged.level)
    word, setting = policy.authentication
    if logged.cause is LoggedCause.UNAUTHENTICATED and word == "REQUIRED":
        text = f"{setting.knob} is REQUIRED, and the client did not authenticate"
        return Ruling(
            Belief(False, policy.certainty), Decision(Ground.DEMANDS, text, setting.span, setting.knob)
        )
    return daemon.lists.ruling(logged.level, logged.identity, logged.peer)


def _why_unmapped(daemon: DaemonAccess, logged: LoggedRefusal) -> list[AccessNote]:
    if logged.identity != UNAUTHENTICATED:
        loaded = daemon.identities.map
        if loaded is None:
            return [AccessNote("there is no CERTIFICATE_MAPFILE to give a certificate a name")]
        if logged.cause is LoggedCause.UNMAPPED:
            text = "the client failed to authenticate, or used SSL and no line of the map matched it"
            return [AccessNote(text, loaded.name.span())]
        return [AccessNote("the client authenticated, but no line of the map matched it", loaded.name.span())]
    policy = daemon.policy(logged.level)
    word, setting = policy.authentication
    if word == "REQUIRED":
        text = "authentication is required, so the client probably used SSL without a certificate"
        return [AccessNote(text, setting.span)] if "SSL" in policy.methods.methods else []
    if word == "NEVER":
        return [AccessNote(f"no client authenticates here, since {setting.knob} is NEVER", setting.span)]
    methods = ", ".join(policy.methods.methods) or "no method"
    text = f"{setting.knob} is {word}, so a client that skips or fails {methods} goes on without a name"
    return [AccessNote(text, setting.span)]
