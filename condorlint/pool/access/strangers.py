"""The clients that anybody can be, without a credential from the site.

A stranger may also claim any name under CLAIMTOBE, issue a SciToken to fit a pattern without `^`, and name
a host to fit a wildcard such as `wn*`.
"""

from __future__ import annotations

from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

from condorlint.catalog.security import COMMAND_LEVELS
from condorlint.catalog.switches import behaves
from condorlint.classad.map_files.examples import example_of
from condorlint.classad.map_files.parser import MapEntry
from condorlint.config.configuration import Config
from condorlint.pool.access.clients import NO_CERTIFICATE, NO_METHOD, TLS_METHODS, Client, Peer
from condorlint.pool.access.daemon import DaemonAccess, LevelAccess
from condorlint.pool.access.entries import HostForm
from condorlint.pool.access.handshake import has_certificate
from condorlint.pool.access.scopes import SCOPE_PREFIX
from condorlint.pool.access.wildcards import Wildcard
from condorlint.source.holes import has_hole

STRANGE_HOST = Peer((), None, is_stranger=True)
_OWN_ISSUER = "https://stranger.invalid"
_MAX_HOSTS = 10
_MAX_DISGUISES = 50  # taken from the lists, and from the map


class StrangerKind(NamedTuple):
    description: str
    clients: list[Client]  # the names that it can choose among, the plainest first


class Strangers:
    """What strangers get at one daemon. A daemon that may have a host certificate is taken to have one."""

    def __init__(self, config: Config, peer: Peer = STRANGE_HOST) -> None:
        self.daemon = DaemonAccess(config, supposes_certificate=True)
        self._peer = peer
        self._certificate = has_certificate(config)
        lists = [self.daemon.policy(level).methods for level in COMMAND_LEVELS]
        self.methods = list(dict.fromkeys(method for each in lists for method in each.methods))
        self._may_be_more = any(each.is_open for each in lists)

    def kinds(self) -> list[StrangerKind]:
        """Return a stranger without credentials, and one for each accepted method that anybody can use."""
        peer, scopes = self._peer, tuple(SCOPE_PREFIX + level for level in COMMAND_LEVELS)
        tokens = [Client("SCITOKENS", f"{_OWN_ISSUER},{each}", peer, scopes) for each in self._subjects()]
        kinds = [
            StrangerKind("without credentials", [Client(NO_METHOD, "", peer, is_adaptable=True)]),
            StrangerKind("with ANONYMOUS", [Client("ANONYMOUS", "", peer)]),
            StrangerKind(
                "with CLAIMTOBE, as anyone", [Client("CLAIMTOBE", name, peer) for name in self._claims()]
            ),
            StrangerKind("with SSL and no certificate", [Client("SSL", NO_CERTIFICATE, peer)]),
            StrangerKind(
                "with any certificate from a trusted CA", [Client("SSL", "/CN=stranger.invalid", peer)]
            ),
            StrangerKind("with a SciToken from an issuer of their own", tokens),
        ]
        return [
            each
            for each in kinds
            if self._may_be_more or each.clients[0].method in (NO_METHOD, *self.methods)
        ]

    def best_attempt(
        self, kind: StrangerKind, level: str, changes_queue: bool = False
    ) -> tuple[Client, LevelAccess]:
        attempts = []
        for peer, plain in product(self._peers, kind.clients):
            client = plain._replace(peer=peer)
            attempts.append((client, access := self.daemon.access(client, level, changes_queue)))
            if access.allowed and access.certainty.is_certain:
                break
        client, access = max(attempts, key=lambda each: each[1].promise)
        if client.method in TLS_METHODS and access.allowed is not False:
            access = access._replace(certainty=access.certainty | self._certificate.certainty)
        return client, access

    @cached_property
    def _peers(self) -> list[Peer]:
        """Whoever has a domain can name a host so that it matches a wildcard with an open end."""
        if not self._peer.is_stranger:
            return [self._peer]
        anchors = behaves(self.daemon.config.version, "wildcard-tails-are-anchored")
        entries = (entry for level in COMMAND_LEVELS for entry in self.daemon.lists.allow_list(level).entries)
        wildcards = (
            Wildcard.of(each.host, anchors) for each in entries if each.host_form is HostForm.WILDCARD_NAME
        )
        starts = dict.fromkeys(
            f"{each.head}x{each.tail}".rstrip(".") for each in wildcards if each.is_open_ended
        )
        named = (self._peer._replace(names=(f"{start}.stranger.invalid",)) for start in starts)
        return [self._peer, *islice(named, _MAX_HOSTS)]

    def _claims(self) -> list[str]:
        lists = map(self.daemon.lists.allow_list, COMMAND_LEVELS)
        users = (entry.user for each in lists for entry in each.entries if "@" in entry.user)
        names = dict.fromkeys(user.replace("*", "stranger", 1).removesuffix("*") for user in users)
        mapped = map(_example, self._lines("CLAIMTOBE"))
        return ["stranger@stranger.invalid", *islice(names, _MAX_DISGUISES), *islice(mapped, _MAX_DISGUISES)]

    def _subjects(self) -> list[str]:
        """A pattern that is not anchored also matches in the subject, which the issuer chooses."""
        lines = (each for each in self._lines("SCITOKENS") if each.is_pattern)
        loose = (_example(each) for each in lines if not each.principal.text.startswith("^"))
        return ["stranger", *islice(loose, _MAX_DISGUISES)]

    def _lines(self, method: str) -> list[MapEntry]:
        loaded = self.daemon.identities.map
        lines = [] if loaded is None else loaded.table.lines_for(method)
        return [each for each in lines if isinstance(each, MapEntry) and not has_hole(each.principal.text)]


def _example(entry: MapEntry) -> str:
    """Return text that a simple pattern matches. Whether it does is left to the map."""
    if not entry.is_pattern:
        return entry.principal.text
    return example_of(entry.principal.text)
