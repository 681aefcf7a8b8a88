"""Who gains or loses which level of access, and whose identity changes.

One client stands for all whom the same lines decide, and a SciToken has every scope. Unknown verdicts are
left out.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from condorlint.catalog.security import COMMAND_LEVELS, is_about_access
from condorlint.diff.clients import example_clients
from condorlint.model.access import daemon_access
from condorlint.model.comparison.sides import SitePair
from condorlint.pool.access.clients import Client
from condorlint.pool.access.daemon import DaemonAccess, LevelAccess
from condorlint.pool.access.decisions import Decision
from condorlint.pool.access.identities import UNAUTHENTICATED
from condorlint.pool.access.strangers import STRANGE_HOST
from condorlint.source import limits
from condorlint.source.certainty import Certainty
from condorlint.source.holes import has_hole

_DAEMONS = ("SCHEDD", "COLLECTOR", "NEGOTIATOR", "STARTD", "MASTER")


class AccessChange(NamedTuple):
    """What changes for one example client. It stands for all whom the same lines decide."""

    client: Client
    old_identity: str | None  # None if it connects at no level
    new_identity: str | None
    gained: tuple[str, ...]
    lost: tuple[str, ...]
    decision: Decision | None  # on the new side, at one of the levels that change
    certainty: Certainty
    daemons: tuple[str, ...] = ()  # empty for all that the site runs


class AccessChanges(NamedTuple):
    found: Sequence[AccessChange] = ()
    is_cut_short: bool = False  # There were more clients to try than the limit allows.


def access_changes(pair: SitePair, maps_only: bool) -> AccessChanges:
    """Put example clients to each daemon on both sides. `maps_only` says that no setting changed."""
    running = [name for name in _DAEMONS if pair.old.runs(name) or pair.new.runs(name)]
    daemons = _DAEMONS if running in ([], ["MASTER"]) else running
    alike: dict[Hashable, tuple[Sequence[DaemonAccess], list[str]]] = {}
    for name in daemons:
        sides = _models(pair, name)
        alike.setdefault(tuple(map(_settings_of, sides)), (sides, []))[1].append(name)
    found: dict[Hashable, AccessChange] = {}
    is_cut_short = False
    for sides, names in alike.values():
        clients = list(islice(_distinct(example_clients(sides, maps_only)), limits.MAX_COMPARED_CLIENTS + 1))
        is_cut_short |= len(clients) > limits.MAX_COMPARED_CLIENTS
        for key, change in _changes(clients[: limits.MAX_COMPARED_CLIENTS], sides):
            first = found.setdefault(key, change)
            found[key] = first._replace(daemons=tuple(dict.fromkeys((*first.daemons, *names))))
    changes = (
        each._replace(daemons=()) if len(each.daemons) == len(daemons) else each for each in found.values()
    )
    return AccessChanges(sorted(changes, key=lambda each: (not each.gained, not each.lost)), is_cut_short)


def _distinct(clients: Iterable[Client]) -> Iterator[Client]:
    seen = set()
    for client in clients:
        if client not in seen:
            seen.add(client)
            yield client


def _changes(clients: list[Client], sides: Sequence[DaemonAccess]) -> Iterator[tuple[Hashable, AccessChange]]:
    """Leave out a client on a listed host if that adds nothing to what changes for it on any host."""
    found = [each for client in clients for each in _change_for(client, *sides)]
    anywhere = {change.client: change for _, change in found if change.client.peer == STRANGE_HOST}
    for key, change in found:
        wider = anywhere.get(change.client._replace(peer=STRANGE_HOST), change)
        if wider is change or not (
            set(change.gained) <= set(wider.gained) and set(change.lost) <= set(wider.lost)
        ):
            yield key, change


def _models(pair: SitePair, daemon: str) -> Sequence[DaemonAccess]:
    return pair.both(lambda site: daemon_access(site, site.config_as(daemon)))


def _settings_of(daemon: DaemonAccess) -> Hashable:
    """Return a key that is equal for daemons which treat every client alike."""
    config = daemon.config
    prefixed = (each for each in config.definitions if each.prefix == config.options.subsystem)
    own = tuple(each.key for each in prefixed if is_about_access(each.knob))
    lists = (
        each(level) for level in COMMAND_LEVELS for each in (daemon.lists.allow_list, daemon.lists.deny_list)
    )
    policies = map(daemon.policy, COMMAND_LEVELS)
    return (
        own,
        tuple(each.setting.value.text for each in lists),
        tuple((each.authentication.word, each.protection.word, *each.methods.methods) for each in policies),
    )


def _change_for(
    client: Client, old: DaemonAccess, new: DaemonAccess
) -> Iterator[tuple[Hashable, AccessChange]]:
    """Yield the change, if there is one, with a key that is equal for clients whom the same lines decide."""
    levels = [(old.access(client, level), new.access(client, level)) for level in COMMAND_LEVELS]
    flips = [(one, other) for one, other in levels if {one.allowed, other.allowed} == {True, False}]
    before, after = old.identity_of(client), new.identity_of(client)
    is_renamed = before != after and None not in (before, after) and not _is_open(before, after)
    if not flips and not (is_renamed and any(each.allowed is not False for pair in levels for each in pair)):
        return
    gained, lost = (
        tuple(other.level for _, other in flips if other.allowed is wanted) for wanted in (True, False)
    )
    lines, certainty = _mapping(client, old, new)
    certainty = Certainty.joined(each.certainty for pair in flips for each in pair) | certainty
    grounds = tuple(_ground(*pair) for pair in flips)
    key = (gained, lost, grounds, (before, after, *lines) if is_renamed or lines[0] != lines[1] else None)
    yield key, AccessChange(client, before, after, gained, lost, _reason(flips), Certainty(certainty.doubts))


def _mapping(client: Client, *sides: DaemonAccess) -> tuple[list[str | None], Certainty]:
    """Return the line that maps the client on each side, and what that rests on."""
    found = [each.identification(client) for each in sides]
    lines = [None if each.line is None else each.line.written.text for each in found]
    return lines, Certainty.joined(each.certainty for each in found)


def _reason(flips: list[tuple[LevelAccess, LevelAccess]]) -> Decision | None:
    """Prefer a level's own list to one that implies it, and any level to READ."""
    after = sorted(
        (each for _, each in flips), key=lambda each: (bool(each.decision.implied_by), each.level == "READ")
    )
    return after[0].decision if after else None


def _is_open(before: str | None, after: str | None) -> bool:
    """Return whether either identity is wholly unknown, so that the two may well be the same."""
    return any(each is not None and has_hole(each) and "@" not in each for each in (before, after))


def _ground(old: LevelAccess, new: LevelAccess) -> Hashable:
    """A gain for a client without a name is shown apart, since that is anybody."""
    reasons = ((each.decision.ground, each.decision.entry or each.decision.text) for each in (old, new))
    return *reasons, new.allowed and new.login.identity == UNAUTHENTICATED
