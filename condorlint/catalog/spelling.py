"""Which knob a name that HTCondor does not know was meant to be.

Names are compared word by word, through an index from each word to the knobs that hold it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from condorlint.catalog.daemons import SUBSYSTEMS
from condorlint.catalog.knobs import find_knob, knob_names, knob_patterns
from condorlint.catalog.tables import read_table
from condorlint.catalog.version import Version
from condorlint.source.suggestions import edit_distance

_MAX_WORDS = 12
_COMMON_IN = 30  # knobs
_ANY_SUBSYSTEM = "<SUBSYS>"
_NUMBER = r"(?:^|(?<=_)|(?<=SLOT))[0-9]+(?=_|$)"


class SpellingSlip(Enum):
    """The kinds of misspelling, the likeliest first."""

    LETTERS = 1  # a letter, a plural, an underscore or a word of the same meaning
    ORDER = 2
    DROPPED_WORD = 3
    ADDED_WORD = 4


class SpellingGuess(NamedTuple):
    name: str  # holds `<SUBSYS>` or `<N>` if that is the word that was dropped
    slip: SpellingSlip
    word: str = ""  # the one that was dropped or added


def spelling_guesses(name: str, version: Version) -> list[SpellingGuess]:
    """The knobs of `version` that are one slip away from the upper-case `name`, the likeliest first."""
    if name.count("_") >= _MAX_WORDS:
        return []
    found = [*_by_letters(name), *_by_words(name, {}), *_as_pattern(name), *_with_one_word_changed(name)]
    found += _with_a_number(name)
    found = [each for each in dict.fromkeys(found) if each.name != name and _is_read(each.name, version)]
    return sorted(found, key=lambda each: _unlikeliness(name, each))


def is_knob_word(word: str) -> bool:
    return _stem(word) in _index()


def is_common_word(word: str) -> bool:
    """Return whether so many knobs have this word, as with FILE or MAX, that it points to none of them."""
    return word in SUBSYSTEMS or len(_index().get(_stem(word), ())) >= _COMMON_IN


@cache
def mistaken_names() -> dict[str, str]:
    """Documented names that no daemon reads, each with the knob that was meant."""
    return {row[0]: row[1] for row in read_table("mistaken_names.tsv")}


def are_alike(one: str, other: str) -> bool:
    """Whether one upper-case word is a likely slip for the other."""
    if _stem(one) == _stem(other) or _stem(other) in _variants().get(_stem(one), ()):
        return True
    shorter, longer = sorted((len(one), len(other)))
    if longer < 4 or one.strip("0123456789") == other.strip("0123456789"):
        return sorted(one) == sorted(other) and one.isalpha()
    if is_knob_word(one) and is_knob_word(other) and shorter < 7:
        return False  # Short words of different meaning, such as LOCK and LOG.
    limit = 1 if shorter < 7 else 2
    return len(set(one) ^ set(other)) <= 2 * limit and edit_distance(one, other, limit) <= limit


def _is_read(name: str, version: Version) -> bool:
    knob = find_knob(name.replace(_ANY_SUBSYSTEM, "SCHEDD").replace("<N>", "1"))
    return knob is not None and knob.read_in(version)


def _unlikeliness(name: str, guess: SpellingGuess) -> tuple[int, bool, int, str]:
    is_usual = guess.slip is SpellingSlip.DROPPED_WORD and (
        guess.name.startswith(name) or guess.word == "DEFAULT"
    )
    return guess.slip.value, not is_usual, edit_distance(name, guess.name, 6), guess.name


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return word[:-3] + "Y" if word.endswith("IES") else word[:-1] if word[2:].endswith("S") else word


def _stems(name: str) -> list[str]:
    return [_stem(word) for word in name.split("_") if word]


@cache
def _variants() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for row in (words.split() for (words,) in read_table("word_variants.tsv")):
        for word in row:
            found.setdefault(word, set()).update(row)
    return found


@cache
def _index() -> dict[str, set[str]]:
    """Map each word's stem to the knob names that have it, and to the patterns without `<NAME>` that do."""
    by_word: dict[str, list[str]] = {}
    for name in (*knob_names(), *(each.name for each in knob_patterns() if "<NAME>" not in each.name)):
        for word in name.split("_"):
            by_word.setdefault(word, []).append(name)
    found: dict[str, set[str]] = {}
    for word, names in by_word.items():
        found.setdefault(_stem(word), set()).update(names)
    return found


@cache
def _without_underscores() -> dict[str, str]:
    return {_stem(name.replace("_", "")): name for name in knob_names()}


@cache
def _single_words() -> list[str]:
    return [name for name in knob_names() if "_" not in name and len(name) >= 4]


def _by_letters(name: str) -> Iterator[SpellingGuess]:
    joined = name.replace("_", "")
    if (same := _without_underscores().get(_stem(joined))) is not None:
        yield SpellingGuess(same, SpellingSlip.LETTERS)
    for other in _single_words():
        if other[0] == joined[:1] and abs(len(other) - len(joined)) <= 2 and _is_typo(joined, other):
            yield SpellingGuess(other, SpellingSlip.LETTERS)


def _is_typo(word: str, other: str) -> bool:
    if len(word) < 5 and sorted(word) != sorted(other):
        return False  # RACK is not RANK.
    return not is_knob_word(word) and _stem(word) not in _variants() and are_alike(word, other)


def _with_a_number(name: str) -> list[SpellingGuess]:
    """Return the knob that numbers a daemon in `name`. The first is local, so sites set the second."""
    words = name.split("_")
    numbered = (
        "_".join([*words[:place], f"{word}2", *words[place + 1 :]])
        for place, word in enumerate(words)
        if word in SUBSYSTEMS
    )
    return [SpellingGuess(each, SpellingSlip.LETTERS) for each in numbered if each in knob_names()]


def _by_words(name: str, fillers: dict[str, str]) -> Iterator[SpellingGuess]:
    """Yield the knobs that differ from `name` in one word, or in word order.

    `fillers` gives the text that each placeholder in `name` stands for.
    """
    stems = _stems(name)
    if len(stems) < 2:
        return
    holders = [_index().get(stem, set()) for stem in stems]
    candidates: set[str] = set()
    for spared in range(len(stems)):
        others = sorted(holders[:spared] + holders[spared + 1 :], key=len)
        candidates.update(others[0].intersection(*others[1:]))
    for candidate in candidates:
        if abs(candidate.count("_") + 1 - len(stems)) <= 1 and (slip := _slip(stems, _stems(candidate))):
            for placeholder, text in fillers.items():
                candidate = candidate.replace(placeholder, text)
            yield SpellingGuess(candidate, slip[0], fillers.get(slip[1], slip[1]))


def _slip(written: Sequence[str], real: Sequence[str]) -> tuple[SpellingSlip, str] | None:
    if len(written) == len(real):
        differing = [pair for pair in zip(written, real) if pair[0] != pair[1]]
        if len(differing) <= 1:
            return (SpellingSlip.LETTERS, "") if all(are_alike(*pair) for pair in differing) else None
    added, dropped = list(Counter(written) - Counter(real)), list(Counter(real) - Counter(written))
    if len(written) == len(real):
        return (SpellingSlip.ORDER, "") if all(map(are_alike, added, dropped)) else None
    if added and dropped:
        return None
    return (SpellingSlip.DROPPED_WORD, dropped[0]) if dropped else (SpellingSlip.ADDED_WORD, added[0])


def _as_pattern(name: str) -> Iterator[SpellingGuess]:
    """Yield the guesses found by reading a daemon's name or a number in `name` as a placeholder."""
    if number := re.search(_NUMBER, name):
        yield from _by_words(f"{name[: number.start()]}<N>{name[number.end() :]}", {"<N>": number[0]})
    padded = f"_{name}_"
    for subsystem in sorted(SUBSYSTEMS):
        if f"_{subsystem}_" in padded:
            abstract = padded.replace(f"_{subsystem}_", f"_{_ANY_SUBSYSTEM}_", 1)[1:-1]
            yield from _by_words(abstract, {_ANY_SUBSYSTEM: subsystem})


@cache
def _pattern_words() -> frozenset[str]:
    names = (*SUBSYSTEMS, *(each.name for each in knob_patterns()))
    return frozenset(word for name in names for word in name.replace("<N>", "").split("_") if word.isalpha())


@cache
def _pattern_words_by_end() -> dict[tuple[int, str, int], set[str]]:
    """Index the fixed words of patterns by first or last letter, and by lengths near their own.

    One slip leaves either the first or the last letter of a word as it is.
    """
    found: dict[tuple[int, str, int], set[str]] = {}
    for word in _pattern_words():
        for end, length in product((0, -1), range(len(word) - 2, len(word) + 3)):
            found.setdefault((end, word[end], length), set()).add(word)
    return found


@lru_cache(maxsize=1024)
def _respellings(word: str) -> list[str]:
    words = _pattern_words()
    near = [_pattern_words_by_end().get((end, word[end], len(word)), set()) for end in (0, -1)]
    synonyms = (other + plural for other in _variants().get(_stem(word), ()) for plural in ("", "S"))
    choices = words.intersection(synonyms).union(*near)
    halves = ((word[:cut], word[cut:]) for cut in range(3, min(len(word), 20)))
    return [
        *sorted(other for other in choices if other != word and are_alike(word, other)),
        *(
            f"{left}_{right}"
            for left, right in halves
            if left in words and (right in words or right.isdigit())
        ),
    ]


def _with_one_word_changed(name: str) -> Iterator[SpellingGuess]:
    """Patterns that `name` would fit with one of their fixed words put right."""
    words = name.split("_")
    if "" in words or _pattern_words().isdisjoint(words):
        return
    present = find_knob(name)
    for place, word in enumerate(words):
        changes = [(1, other, SpellingSlip.LETTERS) for other in _respellings(word)]
        for following in words[place + 1 : place + 2]:
            if not word[-1:].isdigit():
                changes.append((2, word + following, SpellingSlip.LETTERS))
            if word in _pattern_words() and (following in _pattern_words() or place + 2 == len(words)):
                changes.append((2, f"{following}_{word}", SpellingSlip.ORDER))
        for width, text, slip in changes:
            changed = "_".join([*words[:place], text, *words[place + width :]])
            knob = find_knob(changed)
            if knob is None or not knob.is_pattern or _says_little(knob.name):
                continue
            is_in_fixed_part = all(part in name for kind, part in knob.parts if kind == "NAME")
            if is_in_fixed_part and (present is None or _fixed_words(knob.name) > _fixed_words(present.name)):
                yield SpellingGuess(changed, slip)


def _says_little(pattern: str) -> bool:
    return _fixed_words(pattern) < 2 or "<SUBSYS>_<NAME>" in pattern


def _fixed_words(pattern: str) -> int:
    return sum("<NAME>" not in word for word in pattern.split("_"))
