"""For a refusal, the entry or map line that nearly matches, and how it differs."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from condorlint.catalog.security import security_words
from condorlint.classad.map_files.parser import KeyMode
from condorlint.config.map_paths import Presence
from condorlint.config.maps import HASH_KEYS, LoadedMap
from condorlint.pool.access.clients import Client, Peer
from condorlint.pool.access.daemon import DaemonAccess
from condorlint.pool.access.decisions import AccessNote
from condorlint.pool.access.entries import HostForm, ListEntry, parse_entry
from condorlint.pool.access.identities import UNAUTHENTICATED, UNLISTED_CERTIFICATE
from condorlint.pool.access.settings import level_chain
from condorlint.pool.access.wildcards import Wildcard, folded
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import edit_distance

_MAX_DROPPED_LINES = 3
_MAX_DISTANCE = 12
_MAX_COMPARED = 2_000  # entries, or lines of a map
_SLIP = 2  # edits


def list_notes(daemon: DaemonAccess, level: str, identity: str, peer: Peer) -> list[AccessNote]:
    """Explain why no allow entry of `level` matches."""
    notes = []
    entries = daemon.lists.allow_list(level).entries[:_MAX_COMPARED]
    ranked = [(*_differences(daemon, entry, identity, peer), entry) for entry in entries]
    if ranked:
        _, how, entry = min(ranked, key=lambda each: each[0])
        if how:
            notes.append(AccessNote(f"nearest is `{shorten(entry.word.text)}`: {how}", entry.word.span()))
    return [*notes, *islice(_replaced_lists(daemon, level, identity, peer), 1)]


def _replaced_lists(daemon: DaemonAccess, level: str, identity: str, peer: Peer) -> Iterator[AccessNote]:
    config, setting = daemon.config, daemon.lists.allow_list(level).setting
    subsystem = config.options.subsystem
    names = [f"ALLOW_{each}{end}" for each in level_chain(config, level) for end in (f"_{subsystem}", "")]
    for name in (*names, f"HOSTALLOW_{level}"):
        for definition in reversed(config.definitions_of(name)):
            if definition.taken is False or definition.prefix not in ("", subsystem):
                continue
            for entry in map(parse_entry, config.expansion_of(definition).value.words()):
                if daemon.lists.matcher.matches(entry, identity, peer).value:
                    if name not in names:
                        cause = "HTCondor no longer reads that knob"
                    elif definition.name == setting.knob or not setting.value:
                        cause = "a later line replaces that list"
                    else:
                        cause = f"{setting.knob} replaces that list"
                    text = f"`{shorten(entry.word.text)}` in {definition.name} matches, but {cause}"
                    yield AccessNote(text, entry.word.span())


def _differences(
    daemon: DaemonAccess, entry: ListEntry, identity: str, peer: Peer
) -> tuple[tuple[int, int], str]:
    """Return how far `entry` is from the client, and the words for that."""
    matcher = daemon.lists.matcher
    user, _, domain = folded(identity).rpartition("@")
    if entry.word.text == entry.host and folded(entry.host) in (user, domain):
        better = identity if folded(entry.host) == user else f"*@{domain}"
        return (0, 0), f"a word without `@` is a host; write `{shorten(better)}`"
    found, parts, distance = [], 0, 0
    if matcher.user_matches(entry, identity).value is False:
        parts, how = _user_difference(entry.user, identity)
        found.append(how)
        distance += edit_distance(folded(entry.user), folded(identity), _MAX_DISTANCE)
    if matcher.host_matches(entry, peer).value is False:
        found.append(_host_difference(entry, peer))
        parts += 1
        distance += min((edit_distance(entry.host, each, _MAX_DISTANCE) for each in _places(peer)), default=0)
    return (parts, distance), ", and ".join(found)


def _places(peer: Peer) -> list[str]:
    return [*(peer.names or ()), *([] if peer.address is None else [str(peer.address)])]


def _user_difference(pattern: str, identity: str) -> tuple[int, str]:
    """Return how many of user and domain differ, and the words for that."""
    name, at, domain = pattern.rpartition("@")
    user, has_domain, own_domain = identity.rpartition("@")
    if "\r" in identity and Wildcard.of(pattern).matches(identity.replace("\r", "")):
        return 0, "the identity has a carriage return, from the line ends of the map file"
    if "*" in (Wildcard.of(pattern).tail or ""):
        return 1, "only its first `*` is a wildcard"
    if identity == UNAUTHENTICATED:
        return 2, "it names a user, and the client has no name"
    if not has_domain:
        return 1, "the identity has no domain"
    if not at:
        return (
            (0, "it lacks the `@` and the domain")
            if Wildcard.of(pattern).matches(user)
            else (2, "the users differ")
        )
    is_same_user, is_same_domain = Wildcard.of(name).matches(user), Wildcard.of(domain).matches(own_domain)
    if is_same_user is not False:
        return 1, "the domains differ" + (
            ", since no line maps the client" if identity == UNLISTED_CERTIFICATE else ""
        )
    return (2, "the users and the domains differ") if is_same_domain is False else (1, "the users differ")


def _host_difference(entry: ListEntry, peer: Peer) -> str:
    form = entry.host_form
    if form is HostForm.NOTHING:
        return f"`{shorten(entry.host)}` is in no form that can match a host"
    if form is HostForm.LOCAL_IPS:
        return "the client is not on the daemon's host"
    if entry.network is not None:
        return (
            "the addresses differ" if entry.network.is_one_address else "the address is outside that network"
        )
    return "the client's host has no name" if peer.names == () else "the host names differ"


def map_notes(daemon: DaemonAccess, client: Client) -> list[AccessNote]:
    """Explain why no line of the certificate map matches the client, if it was looked up there."""
    found, loaded = daemon.identification(client), daemon.identities.map
    if loaded is None or found.principal is None or has_hole(found.principal):
        return []
    if found.line is not None:
        text = "the line ends in a carriage return, which stays in the identity"
        return [AccessNote(text, found.line.result.span)] if "\r" in found.line.result.text else []
    if loaded.presence is Presence.MISSING:
        text = f"`{shorten(loaded.name.text, 200)}` does not exist, so the map is empty"
        return [AccessNote(text, loaded.name.span())]
    return [
        *islice(_near_lines(daemon, loaded, client.method, found.principal), 1),
        *_lost_lines(loaded, client.method),
    ]


def _near_lines(daemon: DaemonAccess, loaded: LoadedMap, method: str, principal: str) -> Iterator[AccessNote]:
    other = daemon.identities.map_in_other_mode
    if other is not None and (line := other.table.find(method, principal).entry):
        value = "true" if other.mode is KeyMode.HASH_KEYS else "false"
        yield AccessNote(f"this line would match if {HASH_KEYS} were {value}", line.span)
    spellings = [word for word, usual in security_words("AUTHENTICATION_METHODS").items() if usual == method]
    for word in (*spellings, "*", *(["GSI"] if method == "SSL" else [])):
        if word != method and (line := loaded.table.find(word, principal).entry):
            yield AccessNote(
                f"this line would match if its method were {method}, and not `{word}`", line.span
            )
    if method == "SCITOKENS":
        issuer, _, subject = principal.partition(",")
        twin = issuer[:-1] if issuer.endswith("/") else issuer + "/"
        if line := loaded.table.find(method, f"{twin},{subject}").entry:
            yield AccessNote("this line differs only by a slash at the end of the issuer", line.span)
    yield from _misspelt_lines(loaded, method, principal)


def _misspelt_lines(loaded: LoadedMap, method: str, principal: str) -> Iterator[AccessNote]:
    lines = (each for part in loaded.parts for each in part.entries if each.method.text.upper() == method)
    for line in islice(lines, _MAX_COMPARED):
        text = line.principal.text.replace("\\", "").strip("^$")
        if folded(text) == folded(principal) and text != principal:
            yield AccessNote("this line differs only in upper and lower case", line.span)
        elif len(text) > 8 * _SLIP and 0 < edit_distance(text, principal, _SLIP) <= _SLIP:
            yield AccessNote("this line differs by only a character or two", line.span)


def _lost_lines(loaded: LoadedMap, method: str) -> list[AccessNote]:
    notes = [
        AccessNote(f"HTCondor drops this line: {problem.message}", problem.span)
        for problem in loaded.problems
        if (problem.method or "@").upper().startswith((method, "@"))
    ]
    notes += [
        AccessNote(
            f"`{shorten(each.include.path.text)}` does not exist, so nothing is included",
            each.include.path.span,
        )
        for each in loaded.includes
        if each.presence is Presence.MISSING
    ]
    return notes[:_MAX_DROPPED_LINES]
