"""The site's definitions whose names are one slip away from a knob's."""

from __future__ import annotations

import re
from typing import NamedTuple

from condorlint.catalog.attributes import find_attribute
from condorlint.catalog.daemons import SUBSYSTEMS
from condorlint.catalog.knobs import Knob, find_knob
from condorlint.catalog.spelling import (
    SpellingGuess,
    SpellingSlip,
    is_common_word,
    is_knob_word,
    spelling_guesses,
)
from condorlint.config.knobs import Definition
from condorlint.model.knobs.names import daemons_in, is_used, knob_of, named_definitions, words_mentioned
from condorlint.project.site import Site, per_site
from condorlint.source.suggestions import closest

_MAX_SEARCHES = 2_000  # names that nothing reads; a real site has a few dozen
_SLOT_OVERRIDES = ("SLOT<N>_<NAME>", "SLOT_TYPE_<N>_<NAME>")
_CAMEL_CASE = re.compile(r"[A-Za-z0-9]*[a-z][A-Za-z0-9]*")


class Misspelling(NamedTuple):
    definition: Definition
    meant: str  # without the definition's prefix
    slip: SpellingSlip
    is_likely: bool  # else the name may well be the site's own


@per_site
def misspellings(site: Site) -> list[Misspelling]:
    suspects: dict[str, Definition] = {}
    for definition in named_definitions(site):
        if len(suspects) < _MAX_SEARCHES and _is_suspect(site, definition.knob):
            suspects.setdefault(definition.knob, definition)
    verdicts = {name: _misspelling(site, definition) for name, definition in suspects.items()}
    return [
        verdict._replace(definition=each)
        for each in named_definitions(site)
        if (verdict := verdicts.get(each.knob))
    ]


def _is_suspect(site: Site, name: str) -> bool:
    knob = knob_of(site, name)
    return (knob is None or _is_doubtful(site, knob)) and not is_used(site, name)


def _misspelling(site: Site, definition: Definition) -> Misspelling | None:
    name = definition.knob
    knob = knob_of(site, name)
    if knob is None and any(map(name.startswith, daemons_in(site, name))):
        return None  # A daemon that is not HTCondor's own reads what it likes.
    if site.is_ce and knob is None and (meant := closest(name, _long_names_of_ce(site))):
        return Misspelling(definition, meant, SpellingSlip.LETTERS, True)
    for guess in sorted(
        spelling_guesses(name, site.version), key=lambda guess: not _is_suffixed(name, guess)
    ):
        if _is_plausible(name, guess) and (knob is None or _beats(guess, knob, name)):
            return Misspelling(definition, guess.name, guess.slip, _is_likely(definition, guess))
    return _in_slot_override(site, definition, knob) if knob and knob.name in _SLOT_OVERRIDES else None


def _long_names_of_ce(site: Site) -> list[str]:
    """Return the knobs of HTCondor-CE that a site's own name would not resemble by chance."""
    from condorlint.catalog import ce

    names = ce.own_knobs(site.version).values()
    return [name for name in names if "_" in name and not name[-1].isdigit()]


def _is_doubtful(site: Site, knob: Knob) -> bool:
    """Return whether only a broad pattern vouches for the name, with a part that nothing else mentions."""
    if not knob.is_broad or knob.name.startswith("AUTO_USE_"):
        return False
    part = (knob.part("NAME") or "").partition(".")[0]
    return part not in words_mentioned(site) and not site.neighbours.mentions(part)


def _is_plausible(name: str, guess: SpellingGuess) -> bool:
    if guess.slip is SpellingSlip.ADDED_WORD:
        # An unknown first word is a namespace, as in SITE_MAX_JOBS_RUNNING.
        is_namespace = name.startswith(guess.word) and not is_knob_word(guess.word)
        if is_namespace or guess.name in SUBSYSTEMS:
            return False
        return not guess.word.isdigit() and ("_" in guess.name or _is_suffixed(name, guess))
    if guess.slip is not SpellingSlip.DROPPED_WORD:
        return True
    daemon = next((each for each in SUBSYSTEMS if "_" in each and name.startswith(f"{each}_")), None)
    words = [daemon, *name.removeprefix(f"{daemon}_").split("_")] if daemon else name.split("_")
    is_vague = len(words) == 2 and all(map(is_common_word, words)) and not guess.name.startswith(name)
    return len(words) > 1 and not (is_vague and guess.word != "DEFAULT")


def _is_suffixed(name: str, guess: SpellingGuess) -> bool:
    """Return whether the name is a one-word knob with something added, as in START_EXPR or STARTD_RANK."""
    is_decorated = name in (f"{guess.name}_EXPR", f"{guess.name}_EXPRESSION", f"STARTD_{guess.name}")
    return is_decorated and "_" not in guess.name and guess.name not in SUBSYSTEMS


def _beats(guess: SpellingGuess, pattern: Knob, name: str) -> bool:
    """Return whether the near miss explains the name better than the broad pattern that it fits."""
    meant = find_knob(guess.name)
    if meant is None or meant.name == pattern.name:
        return False
    if guess.slip in (SpellingSlip.LETTERS, SpellingSlip.ORDER):
        return True
    is_open_in_front = pattern.name.startswith(("<NAME>", "<SUBSYS>"))
    return is_open_in_front and not meant.is_pattern and min(name.count("_"), guess.name.count("_")) >= 2


def _is_likely(definition: Definition, guess: SpellingGuess) -> bool:
    name = definition.knob
    if _CAMEL_CASE.fullmatch(definition.name) and find_attribute(name):
        return False
    if guess.slip in (SpellingSlip.LETTERS, SpellingSlip.ORDER):
        return len(name) > 4
    if guess.slip is SpellingSlip.DROPPED_WORD:
        return name.count("_") >= 2
    is_for_one_daemon = guess.word in SUBSYSTEMS and guess.name in name
    return is_for_one_daemon or (is_knob_word(guess.word) and guess.name.count("_") >= 2)


def _in_slot_override(site: Site, definition: Definition, knob: Knob) -> Misspelling | None:
    part = knob.part("NAME") or ""
    if find_knob(part) is not None:
        return None
    for guess in spelling_guesses(part, site.version)[:1]:
        if guess.slip is SpellingSlip.LETTERS:
            return Misspelling(definition, definition.knob.removesuffix(part) + guess.name, guess.slip, True)
    return None


def is_misspelt(site: Site, knob: str) -> bool:
    """Return whether the site sets a name that was meant to be this knob."""
    return knob.upper() in _meant(site)


@per_site
def _meant(site: Site) -> set[str]:
    return {each.meant for each in misspellings(site)}
