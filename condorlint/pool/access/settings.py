"""Which knob counts at a level, for the `SEC_*`, `ALLOW_*` and `DENY_*` settings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.security import (
    DEFAULT_METHODS,
    access_levels,
    authentication_methods,
    demand_of,
    security_words,
)
from condorlint.config.configuration import Config
from condorlint.config.knobs import Provider
from condorlint.config.watching import watching
from condorlint.source.certainty import Certainty
from condorlint.source.files import Span
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced

DEMANDS = ("NEVER", "OPTIONAL", "PREFERRED", "REQUIRED")  # from the weakest


class LevelSetting(NamedTuple):
    knob: str  # as it is written, with its prefix; for one that is not set, the level's own name
    level: str  # the level that it is set for, which may be one that is fallen back on
    value: Traced  # empty if no level of the chain has a value
    span: Span | None  # the line that sets it; None for a default
    certainty: Certainty


def level_chain(config: Config, level: str) -> list[str]:
    """Return the levels whose settings `level` uses, in the order in which they are tried."""
    chain = [level, *access_levels()[level].falls_back_on]
    if "DAEMON" in chain and config.boolean("LEGACY_ALLOW_SEMANTICS", False):
        chain.insert(chain.index("DAEMON") + 1, "WRITE")
    return chain


def level_setting(config: Config, pattern: str, level: str, has_suffix: bool = False) -> LevelSetting:
    """Return what counts at `level` for a knob such as `SEC_{}_INTEGRITY`.

    With `has_suffix`, a name that ends in the daemon's, such as ALLOW_WRITE_SCHEDD, comes first.
    """
    with watching(config) as reads:
        for each, name in _names(config, pattern, level, has_suffix):
            if (value := config.value(name).strip()) and (found := config.definition(name)):
                span = None if found.provider is Provider.DEFAULT else found.raw.span()
                return LevelSetting(found.name, each, value, span, reads.own)
    return LevelSetting(pattern.format(level), level, Traced(), None, reads.own)


def _names(config: Config, pattern: str, level: str, has_suffix: bool) -> Iterator[tuple[str, str]]:
    for each in level_chain(config, level):
        if has_suffix:
            yield each, f"{pattern.format(each)}_{config.options.subsystem}"
        yield each, pattern.format(each)


class Demand(NamedTuple):
    """How much a daemon wants authentication, encryption, integrity or negotiation."""

    word: str | None  # one of `DEMANDS`; None if the daemon exits on reading it
    setting: LevelSetting


def level_demand(config: Config, feature: str, level: str) -> Demand:
    """An unknown value is taken as the default, with a doubt."""
    setting = level_setting(config, f"SEC_{{}}_{feature}", level)
    first = setting.value.text[:1]
    if has_hole(first):
        setting = setting._replace(certainty=setting.certainty | config.unknowns.within(setting.value.text))
    elif first:
        return Demand(demand_of(first), setting)
    return Demand("PREFERRED" if feature == "NEGOTIATION" else "OPTIONAL", setting)


class MethodList(NamedTuple):
    methods: list[str]  # in their usual spellings and the daemon's order, without those that it skips
    setting: LevelSetting

    @property
    def is_open(self) -> bool:
        """Whether unknown text in the list may name more."""
        return has_hole(self.setting.value.text)


def level_methods(config: Config, level: str) -> MethodList:
    setting = level_setting(config, "SEC_{}_AUTHENTICATION_METHODS", level)
    if not setting.value:
        return MethodList(list(DEFAULT_METHODS), setting)
    usual = (
        security_words("AUTHENTICATION_METHODS").get(word.text.upper()) for word in setting.value.words()
    )
    return MethodList(
        [each for each in dict.fromkeys(usual) if each and each in authentication_methods()], setting
    )
