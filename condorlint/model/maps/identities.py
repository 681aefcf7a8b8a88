"""The identities of a certificate map that the access lists leave out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.security import COMMAND_LEVELS
from condorlint.classad.map_files.examples import FILLER
from condorlint.classad.map_files.parser import MapEntry, MapGap
from condorlint.model.access import AccessList, access_lists, daemon_access
from condorlint.model.knobs.names import is_written
from condorlint.model.maps.flaws import MapFlawKind
from condorlint.model.maps.review import map_flaws
from condorlint.pool.access.daemon import DaemonAccess
from condorlint.pool.access.entries import ListEntry
from condorlint.project.site import Site
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import closest
from condorlint.source.traced import Traced

_MAX_PAIRS = 100_000  # of an identity and an entry of a list


class NearEntry(NamedTuple):
    level: str
    knob: str
    word: Traced


class UnlistedIdentity(NamedTuple):
    line: MapEntry  # the first that gives it
    identity: str
    nearest: NearEntry | None  # None if it is in no list at all


def unlisted_identities(site: Site) -> Iterator[UnlistedIdentity]:
    lists = [each for each in access_lists(site) if each.level not in ("READ", "CLIENT")]
    entries = [(each, entry) for each in lists for entry in each.entries]
    if not any(each.allows and is_written(entry.word) for each, entry in entries):
        return
    flaws = (each for each in map_flaws(site) if each.kind not in (MapFlawKind.LOOSE, MapFlawKind.UNCOMPARED))
    flawed = {(each.span.file, each.span.line) for each in flaws}
    for of in (each for each in site.maps if each.is_for_certificates and len(each.readings) == 1):
        daemon = daemon_access(site, of.config)
        given = _identities(daemon, of.readings[0].table.lines, _MAX_PAIRS // len(entries))
        for identity, line in given.items():
            found = _unlisted(daemon, entries, identity, line)
            if found is not None and (line.span.file, line.span.line) not in flawed:
                yield found


def _unlisted(
    daemon: DaemonAccess, entries: list[tuple[AccessList, ListEntry]], identity: str, line: MapEntry
) -> UnlistedIdentity | None:
    levels = set()
    for access, entry in entries:
        matches = daemon.lists.matcher.user_matches(entry, identity).value
        if matches and not access.allows and entry.user != "*":
            return None  # It is meant to be shut out.
        if access.allows and matches is not False:
            levels.add(access.level)
    for access, entry in entries:
        is_refused = access.allows and access.level in COMMAND_LEVELS and access.level not in levels
        if is_refused and _is_near(entry, identity, line):
            return UnlistedIdentity(
                line, identity, NearEntry(access.level, access.value.definition.name, entry.word)
            )
    return None if levels or not daemon.config.is_complete else UnlistedIdentity(line, identity, None)


def _identities(daemon: DaemonAccess, lines: list[MapEntry | MapGap], most: int) -> dict[str, MapEntry]:
    """Return each identity with the first line that gives it. Its domain must be written out."""
    found: dict[str, MapEntry] = {}
    for line in (each for each in lines if isinstance(each, MapEntry)):
        user, at, domain = line.result.text.rpartition("@")
        if "\\" in domain or line.result.text.startswith("PLUGIN:"):
            continue
        identity = daemon.identities.identity_of_result(re.sub(r"\\[0-9]", FILLER, user) + at + domain)
        if not has_hole(identity):
            found.setdefault(identity, line)
        if len(found) >= most:
            break
    return found


def _is_near(entry: ListEntry, identity: str, line: MapEntry) -> bool:
    """Return whether the entry has the same user in another domain, or differs by a slip."""
    (user, at, domain), (name, _, own) = entry.user.lower().rpartition("@"), identity.lower().rpartition("@")
    if not at or not is_written(entry.word) or has_hole(entry.user):
        return False
    if user == "*":
        return closest(own, [domain]) is not None
    if "\\" in line.result.text:
        return False
    is_misspelt = domain == own and name.rstrip("0123456789") != user.rstrip("0123456789")
    return user == name or (is_misspelt and len(name) > 4 and closest(name, [user]) is not None)
