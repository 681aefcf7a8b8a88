"""From an identity and a host to the levels that the access lists give."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.security import COMMAND_LEVELS, access_levels
from condorlint.config.configuration import Config
from condorlint.pool.access.beliefs import Belief, all_of, any_of
from condorlint.pool.access.clients import Peer
from condorlint.pool.access.decisions import Decision, Ground
from condorlint.pool.access.entries import EntryMatcher, ListEntry, parse_entry
from condorlint.pool.access.settings import LevelSetting, level_setting
from condorlint.source.characters import shorten


class ListInForce(NamedTuple):
    setting: LevelSetting
    entries: list[ListEntry]

    @property
    def matches_everyone(self) -> bool:
        return any(entry.matches_everyone for entry in self.entries)


class Ruling(NamedTuple):
    allowed: Belief
    decision: Decision


class _Search(NamedTuple):
    found: Belief
    entry: ListEntry | None  # the one that matches, or else the first that may


class AccessLists:
    """The `ALLOW_*` and `DENY_*` lists of one daemon."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self.matcher = EntryMatcher(config)
        self._lists: dict[tuple[str, str], ListInForce] = {}
        self._searches: dict[tuple[str, str, Peer], _Search] = {}

    def allow_list(self, level: str) -> ListInForce:
        return self._list("ALLOW_{}", level)

    def deny_list(self, level: str) -> ListInForce:
        return self._list("DENY_{}", level)

    def _list(self, pattern: str, level: str) -> ListInForce:
        if (pattern, level) not in self._lists:
            setting = level_setting(self._config, pattern, level, has_suffix=True)
            self._lists[pattern, level] = ListInForce(setting, list(map(parse_entry, setting.value.words())))
        return self._lists[pattern, level]

    def ruling(self, level: str, identity: str, peer: Peer) -> Ruling:
        """A deny entry beats any allow entry, and a level also comes with one that implies it."""
        denials = self.deny_list(level)
        denied, entry = self._search(denials, identity, peer)
        grant = self._grant(level, identity, peer)
        allowed = all_of((denied.negated, grant.allowed))
        if entry is not None and (
            denied.value or (denied.value is None and grant.allowed.value is not False)
        ):
            verb = "is denied by" if denied.value else "may be denied by"
            return Ruling(allowed, _by_entry(Ground.DENY_ENTRY, verb, level, denials.setting, entry))
        return Ruling(allowed, grant.decision)

    def _grant(self, level: str, identity: str, peer: Peer) -> Ruling:
        own = self._own_grant(level, identity, peer)
        if own.allowed.is_surely(True):
            return own
        rulings = [own]
        for higher in (each for each in COMMAND_LEVELS if access_levels()[each].implies == level):
            allowed, decision = self.ruling(higher, identity, peer)
            if own.allowed.value is False and allowed.value is False and not self._is_listed(higher):
                continue  # Whether a fragment lacks that list is asked at its own level.
            rulings.append(Ruling(allowed, decision._replace(implied_by=(higher, *decision.implied_by))))
        whole = any_of(each.allowed for each in rulings)
        fitting = [each for each in rulings if each.allowed.value is whole.value]
        best = next((each for each in fitting if each.allowed == whole and whole.value), fitting[0])
        return Ruling(whole, best.decision)

    def _is_listed(self, level: str) -> bool:
        """Return whether `level`, or one that implies it, has or may have an allow list."""
        setting = self.allow_list(level).setting
        higher = (each for each in COMMAND_LEVELS if access_levels()[each].implies == level)
        return bool(setting.value) or not setting.certainty.is_certain or any(map(self._is_listed, higher))

    def _own_grant(self, level: str, identity: str, peer: Peer) -> Ruling:
        allows = self.allow_list(level)
        setting = allows.setting
        found, entry = self._search(allows, identity, peer)
        if entry is not None and found.value is not False:
            verb = "matches" if found.value else "may match"
            return Ruling(found, _by_entry(Ground.ALLOW_ENTRY, verb, level, setting, entry))
        if not setting.value:
            found = found.resting_on(self._config.doubts.undefined("ALLOW_ lists", None))
            return Ruling(found, Decision(Ground.NO_LIST, f"{setting.knob} is not set"))
        text = f"matches nothing in {_list_name(level, setting)}"
        return Ruling(
            found, Decision(Ground.NO_ENTRY, text, setting.span, setting.knob, list_level=setting.level)
        )

    def _search(self, listed: ListInForce, identity: str, peer: Peer) -> _Search:
        key = (listed.setting.knob, identity, peer)  # Several levels may share a list.
        if key not in self._searches:
            self._searches[key] = self._search_entries(listed, identity, peer)
        found, entry = self._searches[key]
        return _Search(found.resting_on(listed.setting.certainty), entry)

    def _search_entries(self, listed: ListInForce, identity: str, peer: Peer) -> _Search:
        beliefs = [self.matcher.matches(entry, identity, peer) for entry in listed.entries]
        found = any_of(beliefs)
        fitting = (
            entry
            for entry, belief in zip(listed.entries, beliefs)
            if belief.value is found.value and (not found.value or belief == found)
        )
        entry = None if found.value is False else next(fitting)
        return _Search(found, entry)


def _by_entry(ground: Ground, verb: str, level: str, setting: LevelSetting, entry: ListEntry) -> Decision:
    text = f"{verb} `{shorten(entry.word.text)}` in {_list_name(level, setting)}"
    return Decision(ground, text, entry.word.span(), setting.knob, entry.word.text, setting.level)


def _list_name(level: str, setting: LevelSetting) -> str:
    return setting.knob if setting.level == level else f"the inherited {setting.knob}"
