"""The access model of one daemon: the three steps, put together for a client and a level."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from condorlint.catalog.security import COMMAND_LEVELS
from condorlint.config.configuration import Config
from condorlint.pool.access.beliefs import NO, YES, Belief, all_of
from condorlint.pool.access.clients import NO_METHOD, Client, Peer
from condorlint.pool.access.decisions import Decision, Ground
from condorlint.pool.access.handshake import Handshake, LevelPolicy, Login, has_certificate, level_policy
from condorlint.pool.access.identities import UNAUTHENTICATED, UNMAPPED, Identification, Identities
from condorlint.pool.access.lists import AccessLists, Ruling
from condorlint.pool.access.networks import parse_network
from condorlint.pool.access.scopes import scope_refusal
from condorlint.pool.access.wildcards import Wildcard
from condorlint.source.certainty import Certainty

UNMAPPED_REFUSAL = Decision(Ground.UNMAPPED, f"the job queue takes no identity in the domain `{UNMAPPED}`")


class LevelAccess(NamedTuple):
    level: str
    login: Login
    allowed: bool | None  # With doubts it is a best guess, and None is no guess.
    decision: Decision
    certainty: Certainty  # of the verdict. An unknown that only lands in the identity is a mark.
    by_lists: Ruling | None = None  # what the lists alone say, if the client gets that far

    @property
    def promise(self) -> tuple[int, bool]:
        """A key that ranks a sure admission highest, and a sure refusal lowest."""
        is_certain = self.certainty.is_certain
        return {False: 0, None: 1, True: 2}[self.allowed], is_certain if self.allowed else not is_certain


class DaemonAccess:
    """Answers for the daemon that `config` was read for. It contacts nothing, and reads no key or token."""

    def __init__(self, config: Config, supposes_certificate: bool = False) -> None:
        """With `supposes_certificate`, a daemon that may have a host certificate is taken to have one."""
        self._supposes_certificate = supposes_certificate
        self.config = config
        self.lists = AccessLists(config)
        self.identities = Identities(config)
        self._policies: dict[tuple[str, bool], LevelPolicy] = {}
        self._identifications: dict[Client, Identification] = {}

    @cached_property
    def _certificate(self) -> Belief:
        found = has_certificate(self.config)
        return YES if self._supposes_certificate and not found.is_surely(False) else found

    def policy(self, level: str, forces_authentication: bool = False) -> LevelPolicy:
        key = (level, forces_authentication)
        if key not in self._policies:
            self._policies[key] = level_policy(self.config, *key)
        return self._policies[key]

    def identification(self, client: Client) -> Identification:
        """Return what the client's method makes of it, at the levels where that is used."""
        if client not in self._identifications:
            has_method = client.method != NO_METHOD
            self._identifications[client] = (
                self.identities.identify(client) if has_method else Identification()
            )
        return self._identifications[client]

    def peer_of(self, client: Client) -> Peer:
        """FS works only on the daemon's own host, so such a client is there unless it is said not to be."""
        if client.method != "FS" or client.peer != Peer():
            return client.peer
        own = parse_network(self.config.value("IP_ADDRESS").text)
        address = own.base if own is not None and own.is_one_address else None
        return Peer((self.config.value("FULL_HOSTNAME").text,), address, is_local=True)

    def identity_of(self, client: Client) -> str | None:
        """Return who the client is at this daemon, or None if it connects at no level.

        It has one method, so it has one name. At some levels it may go without.
        """
        found = (self._login(client, level).identity for level in COMMAND_LEVELS)
        return min(filter(None, found), key=lambda name: name == UNAUTHENTICATED, default=None)

    def _login(self, client: Client, level: str, changes_queue: bool = False) -> Login:
        handshake = Handshake(self.config, self.policy(level, changes_queue), client, self._certificate)
        return handshake.run(self.identification(client))

    def access(self, client: Client, level: str, changes_queue: bool = False) -> LevelAccess:
        """A command that `changes_queue` forces authentication, and takes only a mapped identity."""
        config, login = self.config, self._login(client, level, changes_queue)
        if login.identity is None:
            assert login.obstacle is not None
            return LevelAccess(level, login, False, login.obstacle, config.doubts.general | login.certainty)
        by_lists = self.lists.ruling(level, login.identity, self.peer_of(client))
        rulings = [by_lists]
        if login.method is not None and (refusal := scope_refusal(client, level, config.version)):
            rulings.append(Ruling(NO, refusal))
        if changes_queue:
            rulings.append(self._mapping_ruling(login.identity))
        allowed = all_of((Belief(login.connects.value), *(each.allowed for each in rulings)))
        decision = next((each for each in rulings if each.allowed.value is False), by_lists).decision
        certainty = config.doubts.general | login.certainty | allowed.certainty
        marks = config.unknowns.within(login.identity).as_marks()
        return LevelAccess(level, login, allowed.value, decision, certainty | marks, by_lists)

    def _mapping_ruling(self, identity: str) -> Ruling:
        # An unknown domain is some host's or site's own, but a wholly unknown identity may be anything.
        if "@" not in identity and Wildcard.of(f"*@{UNMAPPED}").matches(identity) is None:
            return Ruling(Belief(None, self.config.unknowns.within(identity)), UNMAPPED_REFUSAL)
        return Ruling(NO if identity.endswith(f"@{UNMAPPED}") else YES, UNMAPPED_REFUSAL)
