"""One entry of an access list, and whether it matches a client."""

from __future__ import annotations

import re
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.config.configuration import Config
from condorlint.config.unknowns import ASK_THE_POOL
from condorlint.config.watching import watching
from condorlint.pool.access.beliefs import NO, YES, Belief, all_of, any_of
from condorlint.pool.access.clients import Peer
from condorlint.pool.access.networks import Network, parse_network
from condorlint.pool.access.wildcards import Wildcard, folded
from condorlint.source.certainty import Doubt, DoubtKind
from condorlint.source.holes import HoleKind, has_hole, hole_label, hole_labels
from condorlint.source.traced import Traced

_LOCAL_IPS = "{:local_ips:}"
_POOL_USERS = {"condor": "condor_pool", "condor_pool": "condor"}
_OWN_ADDRESSES = ("IP_ADDRESS", "IPV4_ADDRESS", "IPV6_ADDRESS")
_NO_NAME = Doubt(DoubtKind.UNKNOWN_VALUE, "the client's host name", None, "give it with --from")
_NO_ADDRESS = Doubt(DoubtKind.UNKNOWN_VALUE, "the client's address", None, "give it with --address")


class HostForm(Enum):
    ANY = "any"
    NETWORK = "network"  # one address, or many
    LOCAL_IPS = "local addresses"
    NAME = "name"  # The daemon also resolves it, and matches its addresses.
    WILDCARD_NAME = "wildcard name"  # It needs the client's reverse DNS name.
    NETGROUP = "netgroup"
    UNKNOWN = "unknown"  # It has a hole.
    NOTHING = "nothing"  # It matches no address, and no name that a host is likely to have.


_NAME_FORMS = (HostForm.NAME, HostForm.WILDCARD_NAME, HostForm.UNKNOWN)


class ListEntry(NamedTuple):
    """`user/host`. A half that is left out is `*`."""

    word: Traced
    user: str
    host: str
    host_form: HostForm
    network: Network | None = None

    @property
    def matches_everyone(self) -> bool:
        return self.user == "*" and self.host_form is HostForm.ANY

    @property
    def is_for_any_user(self) -> bool:
        return self.user in ("*", "*@*")

    @property
    def matches_no_host(self) -> bool:
        """A wildcard of digits and dots, such as `10.0.*.*`, is taken as a name, but is no real host's."""
        is_numeric = re.fullmatch(r"[0-9][0-9.*]*|[*.]+[0-9.]+\.\*", self.host) is not None
        return self.host_form is HostForm.NOTHING or (self.host_form is HostForm.WILDCARD_NAME and is_numeric)


def parse_entry(word: Traced) -> ListEntry:
    text = word.text
    if text.startswith("+"):
        return ListEntry(word, "*", text[1:], HostForm.NETGROUP)
    user, slash, host = text.partition("/")
    if not slash:
        user, host = (text, "*") if "@" in text else ("*", text)
    elif "/" not in host and "@" not in user and parse_network(text):
        user, host = "*", text
    network = None if has_hole(host) else parse_network(host)
    return ListEntry(word, user, host, HostForm.NETWORK if network else _host_form(host), network)


def _host_form(host: str) -> HostForm:
    if has_hole(host):
        return HostForm.UNKNOWN
    if host in ("*", "*/*"):
        return HostForm.ANY
    if host.lower() == _LOCAL_IPS:
        return HostForm.LOCAL_IPS
    head, tail, is_open_ended = Wildcard.of(host)
    ends_in_number = not is_open_ended and re.search(r"\.[\d-]+\Z", head if tail is None else tail)
    is_address_like = re.fullmatch(r"\d+\.[\d.*]*", host)
    if not host or ends_in_number or is_address_like or not re.fullmatch(r"[\w.-]*", head + (tail or "")):
        return HostForm.NOTHING
    return HostForm.NAME if tail is None else HostForm.WILDCARD_NAME


class EntryMatcher:
    """Matches entries as one daemon does, with the quirks of its version."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._anchors_tails = behaves(config.version, "wildcard-tails-are-anchored")
        self._exact_matches_all = behaves(config.version, "exact-address-matches-all")

    def matches(self, entry: ListEntry, identity: str, peer: Peer) -> Belief:
        user = self.user_matches(entry, identity)
        return NO if user.is_surely(False) else all_of((user, self.host_matches(entry, peer)))

    def covers(self, wide: ListEntry, narrow: ListEntry) -> bool:
        """Return whether `wide` matches all that `narrow` does. Only a wildcard can match a `*` of that."""
        if not self.user_matches(wide, narrow.user).value:
            return False
        if wide.network is not None and narrow.network is not None:
            return wide.network.bits <= narrow.network.bits and wide.network.holds(narrow.network.base)
        if wide.host_form in _NAME_FORMS and narrow.host_form in _NAME_FORMS:
            return bool(Wildcard.of(wide.host).matches(narrow.host))
        return wide.host_form is HostForm.ANY or wide.host_form is narrow.host_form is HostForm.LOCAL_IPS

    def user_matches(self, entry: ListEntry, identity: str) -> Belief:
        own = self._wildcard(entry.user, identity)
        name, at, domain = entry.user.partition("@")
        if not at or (other := _POOL_USERS.get(folded(name))) is None:
            return own
        return any_of(
            (own, all_of((self._wildcard(f"{other}@{domain}", identity), self._pool_users_are_one)))
        )

    @cached_property
    def _pool_users_are_one(self) -> Belief:
        config = self._config
        with watching(config) as reads:
            is_on = config.boolean("USE_POOL_USERNAME_EQUIVALENT", True)
        return Belief(is_on, reads.own) if behaves(config.version, "pool-user-is-condor") else NO

    def _wildcard(self, pattern: str, text: str) -> Belief:
        value = Wildcard.of(pattern, self._anchors_tails).matches(text)
        return (
            Belief(None, self._config.unknowns.within(f"{text} {pattern}"))
            if value is None
            else Belief(value)
        )

    def host_matches(self, entry: ListEntry, peer: Peer) -> Belief:
        form = entry.host_form
        if form is HostForm.ANY:
            return YES
        if form is HostForm.NETGROUP:
            doubt = Doubt(
                DoubtKind.NOT_MODELLED, f"the netgroup {entry.host}", entry.word.span(), ASK_THE_POOL
            )
            return NO if peer.is_stranger else Belief.doubted(None, doubt)
        if form is HostForm.UNKNOWN:
            return self._unknown_host(entry, peer)
        if form is HostForm.LOCAL_IPS:
            return (
                self._is_local(entry, peer)
                if behaves(self._config.version, "access-lists-know-local-ips")
                else NO
            )
        # Every form is also compared with the client's names, so `10.0.*` matches `10.0.1.example.net`.
        by_name = any_of(self._wildcard(entry.host, name) for name in peer.names or ())
        if entry.network is not None:
            return YES if by_name.value else self._in_network(entry.network, peer)
        if form is HostForm.NOTHING:
            return YES if by_name.value else NO
        if peer.names is None and not (form is HostForm.NAME and self._resolves_here(entry.host, peer)):
            return Belief.doubted(None, _NO_NAME)
        return any_of((by_name, self._resolves_to(entry, peer))) if form is HostForm.NAME else by_name

    def _in_network(self, network: Network, peer: Peer) -> Belief:
        address = peer.address
        if self._exact_matches_all and network.is_one_address and network.base.version == 4:
            network = network._replace(bits=0)
        if address is not None:
            return Belief(network.holds(address))
        is_all_ipv4 = network.bits == 0 and network.base.version == 4
        if peer.is_stranger and (network.bits or is_all_ipv4):
            return Belief(is_all_ipv4)
        return Belief.doubted(True if is_all_ipv4 else None, _NO_ADDRESS)

    def _resolves_here(self, name: str, peer: Peer) -> bool:
        """Return whether the configuration itself shows that `name` has the client's address."""
        if peer.address is None:
            return False
        if folded(name) == "localhost":
            return str(peer.address) in ("127.0.0.1", "::1")
        return folded(name) == folded(self._config.value("FULL_HOSTNAME").text) and self._has_own_address(
            peer
        )

    def _has_own_address(self, peer: Peer) -> bool:
        return any(self._config.value(knob).text == str(peer.address) for knob in _OWN_ADDRESSES)

    def _resolves_to(self, entry: ListEntry, peer: Peer) -> Belief:
        """A name other than the client's own is taken to be another host's, unless it may well not be."""
        name, address = folded(entry.host), peer.address
        if self._resolves_here(name, peer):
            return YES
        if name == "localhost" and address is None and not peer.is_stranger:
            return Belief.doubted(None, _NO_ADDRESS) if peer.is_local else NO
        text = f"what {entry.host} resolves to"
        doubt = Doubt(DoubtKind.NOT_MODELLED, text, entry.word.span(), "give the host's name with --from")
        if self._exact_matches_all and (address is None or address.version == 4):
            return Belief.doubted(True, doubt._replace(remedy=ASK_THE_POOL))
        if peer.is_stranger or name == "localhost":
            return NO
        is_short_form = any(folded(each).startswith(name + ".") for each in peer.names or ())
        if is_short_form:
            return Belief.doubted(False, doubt._replace(remedy="write the full name in the list"))
        return NO if peer.names else Belief.doubted(False, doubt)

    def _is_local(self, entry: ListEntry, peer: Peer) -> Belief:
        if peer.is_local or peer.is_stranger:
            return Belief(peer.is_local)
        if peer.address is None:
            return Belief.doubted(None, _NO_ADDRESS)
        if peer.address.is_loopback or self._has_own_address(peer):
            return YES
        remedy = "give -D IP_ADDRESS=ADDRESS if the client's is one of them"
        doubt = Doubt(
            DoubtKind.UNKNOWN_VALUE, "the addresses of the daemon's host", entry.word.span(), remedy
        )
        return Belief.doubted(False, doubt)

    def _unknown_host(self, entry: ListEntry, peer: Peer) -> Belief:
        config = self._config
        if any(Wildcard.of(entry.host).matches(name) for name in peer.names or ()):
            return YES
        is_own_host = all(hole_label(each).kind is HoleKind.HOST_FACT for each in hole_labels(entry.host))
        if is_own_host and peer.is_stranger and not self._exact_matches_all:
            return NO
        return Belief(None, config.unknowns.within(entry.host))
