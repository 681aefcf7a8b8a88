"""Example clients that may fare differently on the two sides of a change."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from condorlint.catalog.security import COMMAND_LEVELS, authentication_methods
from condorlint.classad.map_files.examples import FILLER
from condorlint.classad.map_files.matching import LineMatcher
from condorlint.classad.map_files.parser import MapEntry
from condorlint.model.maps.principals import client_of
from condorlint.pool.access.clients import NO_CERTIFICATE, NO_METHOD, Client, Peer
from condorlint.pool.access.daemon import DaemonAccess
from condorlint.pool.access.entries import HostForm, ListEntry
from condorlint.pool.access.scopes import SCOPE_PREFIX
from condorlint.pool.access.strangers import STRANGE_HOST
from condorlint.source.holes import has_hole

_ALL_SCOPES = tuple(SCOPE_PREFIX + level for level in COMMAND_LEVELS)
_OUTSIDER = f"{FILLER}@elsewhere.example"
_OTHER_PRINCIPALS = {
    "SSL": [NO_CERTIFICATE, "/CN=stranger.invalid"],
    "SCITOKENS": [f"https://stranger.invalid,{FILLER}"],
    "FS": [FILLER, "condor"],
    "IDTOKENS": [_OUTSIDER],
}
_MAX_HOSTS = 6  # from which each principal is tried
_MAX_USERS = 6  # that are tried from each host whose entry changed


def example_clients(sides: Sequence[DaemonAccess], maps_only: bool) -> Iterator[Client]:
    """Yield clients that the changed lines and entries name, then strangers, and then everyone else.

    `maps_only` says that no setting changed, so that only the clients of changed lines can be affected.
    """
    methods = _accepted_methods(sides)
    changed, kept = _split([{(key, e.word.text): e for key, e in _entries(each)} for each in sides])
    entries = [*changed, *kept]
    hosts = list(dict.fromkeys([STRANGE_HOST, *filter(None, map(_host_of, entries))]))[:_MAX_HOSTS]
    new_lines, old_lines = _lines(sides)
    yield from _of_lines(new_lines, hosts)
    others = [Client(NO_METHOD), *chain.from_iterable(map(_unlisted, methods))]
    if not maps_only:
        users = list(
            dict.fromkeys(each for entry in entries for each in islice(_of_user(entry, methods, sides), 1))
        )
        for entry in changed:
            yield from _of_entry(entry, methods, sides, hosts, [*others, *users[:_MAX_USERS]])
    yield from (_from(client, host) for host in hosts for client in others)
    if not maps_only:
        for entry in kept:
            yield from _of_entry(entry, methods, sides, hosts, others[:1])
    yield from _of_lines(_touched(old_lines, new_lines) if maps_only else old_lines, hosts)


def _accepted_methods(sides: Sequence[DaemonAccess]) -> list[str]:
    policies = (each.policy(level) for each in sides for level in COMMAND_LEVELS)
    return list(dict.fromkeys(method for each in policies for method in each.methods.methods))


def _entries(daemon: DaemonAccess) -> Iterator[tuple[tuple[str, bool], ListEntry]]:
    for level in COMMAND_LEVELS:
        for allows, listed in (
            (True, daemon.lists.allow_list(level)),
            (False, daemon.lists.deny_list(level)),
        ):
            yield from (((level, allows), entry) for entry in listed.entries)


def _split(sides: Sequence[dict[object, ListEntry]]) -> tuple[list[ListEntry], list[ListEntry]]:
    """Return the entries that one side lacks, and the others, each text once."""
    old, new = sides
    changed = {each.word.text: each for key, each in {**new, **old}.items() if (key in old) != (key in new)}
    kept = {each.word.text: each for each in new.values() if each.word.text not in changed}
    return list(changed.values()), list(kept.values())


def _lines(sides: Sequence[DaemonAccess]) -> tuple[list[MapEntry], list[MapEntry]]:
    """Return the map's lines that one side lacks or has in another place, and the others."""
    old, new = ([] if (loaded := each.identities.map) is None else loaded.table.lines for each in sides)
    before, after = ({_key(e): e for e in reversed(each) if isinstance(e, MapEntry)} for each in (old, new))
    shared = [[key for key in one if key in other] for one, other in ((before, after), (after, before))]
    moved: set[object] = set()
    follows = dict(zip(shared[0], shared[0][1:]))
    for key, following in zip(shared[1], shared[1][1:]):
        if follows.get(key) != following:
            moved.update((key, following))
    every = list({**before, **after}.items())[::-1]
    changed = {key for key, _ in every if key in moved or key not in before or key not in after}
    return [e for key, e in every if key in changed], [e for key, e in every if key not in changed]


def _key(line: MapEntry) -> tuple[object, ...]:
    return (
        line.method.text.upper(),
        line.principal.text,
        line.principal.options,
        line.is_pattern,
        line.result.text,
    )


def _touched(kept: list[MapEntry], changed: list[MapEntry]) -> Iterator[MapEntry]:
    """Yield the unchanged lines whose clients a changed line may take, or give up."""
    patterns = [each for each in changed if each.is_pattern]
    if len(patterns) > _MAX_USERS:
        yield from kept
    elif patterns:
        matchers = [(each.method.text.upper(), LineMatcher(each)) for each in patterns]
        for line in kept:
            method, example = line.method.text.upper(), LineMatcher(line).only
            if any(method == own and (example is None or each.matches(example)) for own, each in matchers):
                yield line


def _of_lines(lines: Iterable[MapEntry], hosts: list[Peer]) -> Iterator[Client]:
    for line in lines:
        method = line.method.text.upper()
        known = authentication_methods().get(method)
        if (
            known
            and known.is_mapped
            and known.example
            and (principal := client_of(LineMatcher(line), method))
        ):
            yield from (_from(Client(method, principal), host) for host in hosts)


def _unlisted(method: str) -> list[Client]:
    principals = _OTHER_PRINCIPALS.get(method, [authentication_methods()[method].example or ""])
    return [Client(method, each) for each in principals]


def _of_entry(
    entry: ListEntry,
    methods: list[str],
    sides: Sequence[DaemonAccess],
    hosts: list[Peer],
    anybody: list[Client],
) -> Iterator[Client]:
    host = _host_of(entry)
    clients = anybody if entry.is_for_any_user else list(_of_user(entry, methods, sides))
    return (_from(client, each) for each in ([host] if host else hosts) for client in clients)


def _of_user(entry: ListEntry, methods: list[str], sides: Sequence[DaemonAccess]) -> Iterator[Client]:
    """Yield clients that get an identity which the entry names, by each method that can give it."""
    if "@" not in entry.user or entry.user == "*@*":
        return
    name, _, domain = entry.user.rpartition("@")
    name, domain = name.replace("*", FILLER), "example.org" if domain == "*" else domain.replace("*", "wn")
    identity = f"{name}@{domain}"
    if "IDTOKENS" in methods:
        yield Client("IDTOKENS", identity)
    choices = {"FS": name, "KERBEROS": f"{name}@{domain.upper()}", "CLAIMTOBE": identity, "MUNGE": name}
    for client in (Client(method, choices[method]) for method in methods if method in choices):
        if not has_hole(client.principal) and any(
            each.identification(client).identity == identity for each in sides
        ):
            yield client
    for daemon in sides:
        lines = () if daemon.identities.map is None else daemon.identities.map.table.lines
        giving = (e for e in lines if isinstance(e, MapEntry) and e.result.text in (identity, name))
        yield from _of_lines(islice(giving, 1), [STRANGE_HOST])


def _host_of(entry: ListEntry) -> Peer | None:
    if entry.network is not None:
        network = entry.network
        spare = network.base.max_prefixlen - network.bits
        first = type(network.base)((int(network.base) >> spare << spare) + min(spare, 1))
        return Peer((), first, is_stranger=True)
    if entry.host_form in (HostForm.NAME, HostForm.WILDCARD_NAME) and not entry.matches_no_host:
        return Peer((entry.host.replace("*", "wn1"),), None, is_stranger=True)
    return None


def _from(client: Client, host: Peer) -> Client:
    """FS works only on the daemon's own host, and a SciToken has only the levels that its scopes name."""
    scopes = _ALL_SCOPES if client.method == "SCITOKENS" else ()
    return client._replace(peer=Peer() if client.method == "FS" else host, scopes=scopes)
