"""Which attribute an unknown name is a slip for. Names are added freely, so it must be very close."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice

from condorlint.catalog.attributes import attribute_names, attribute_values
from condorlint.model.expressions.site_attributes import site_attributes
from condorlint.project.site import Site, per_site
from condorlint.source.suggestions import edit_distance

_WORDS = r"[A-Z]+s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+"
_MOST_SEARCHES = 500  # for one site
_CATALOGS = {"any": ("slot", "schedd"), "daemon": ("schedd", "negotiator"), "startd": ("slot",)}


class Speller:
    """Names are indexed by their first and their last letters, since one slip leaves one end as it was."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._indexes: dict[tuple[str, bool], dict[str, list[str]]] = {}
        self._answers: dict[tuple[object, ...], str | None] = {}

    def meant(self, name: str, ads: Sequence[str], *, only_htcondors: bool = False) -> str | None:
        key = (name, only_htcondors, *ads)
        if key not in self._answers and len(self._answers) < _MOST_SEARCHES:
            words = _words(name)
            ends = [
                *_ends(name),
                *(f"^{word[:2]}" for word in words[1:]),
            ]  # The words may be in another order.
            indexes = (self._index(ad, only_htcondors) for ad in ads)
            candidates = (each for index in indexes for end in ends for each in index.get(end, ()))
            self._answers[key] = _closest(name, dict.fromkeys(candidates))
        return self._answers.get(key)

    def _index(self, ad: str, only_htcondors: bool) -> dict[str, list[str]]:
        if (ad, only_htcondors) not in self._indexes:
            index = self._indexes[ad, only_htcondors] = dict(_htcondors_index(ad))
            for end, names in _indexed(
                () if only_htcondors else site_attributes(self._site).names_in(ad)
            ).items():
                index[end] = index.get(end, []) + names
        return self._indexes[ad, only_htcondors]


def _indexed(names: Iterable[str]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for name in names:
        for end in _ends(name):
            index.setdefault(end, []).append(name)
    return index


@cache
def _htcondors_index(ad: str) -> dict[str, list[str]]:
    return _indexed(
        each for kind in _CATALOGS.get(ad, (ad, f"negotiator-{ad}")) for each in attribute_names(kind)
    )


@per_site
def speller(site: Site) -> Speller:
    return Speller(site)


def renamed_to(name: str, candidates: Iterable[str]) -> str | None:
    """Return the candidate that differs from `name` by a slip, or by one longer, shorter or added word."""
    words = _words(name)
    for candidate in islice(candidates, _MOST_SEARCHES):
        if is_one_letter_off(name, candidate) or _is_reworded(words, _words(candidate)):
            return candidate
    return None


def _is_reworded(words: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    if len(words) != len(theirs):
        fewer, more = sorted((words, theirs), key=len)
        return len(fewer) > 1 and any(more[:at] + more[at + 1 :] == fewer for at in range(len(more)))
    differing = [sorted(pair, key=len) for pair in zip(words, theirs) if pair[0] != pair[1]]
    if len(words) < 2 or len(differing) != 1:
        return False
    shorter, longer = differing[0]
    return len(shorter) > 2 and shorter in longer


def is_one_letter_off(name: str, other: str) -> bool:
    """Return whether two names differ by one slip, in a word too long to have become another word."""
    differing = set(_words(name)).symmetric_difference(_words(other))
    is_in_long_word = all(len(word) > 4 for word in differing)
    return is_in_long_word and edit_distance(name.lower(), other.lower(), 1) == 1


def _ends(name: str) -> tuple[str, str]:
    return f"^{name[:2].lower()}", f"{name[-2:].lower()}$"


def _closest(name: str, candidates: Iterable[str]) -> str | None:
    letters, words = name.lower().replace("_", ""), _words(name)
    if len(letters) < 4 or (name.isupper() and "_" in name):  # Sites name their own like HAS_SINGULARITY.
        return None
    alphabet = set(letters)
    best: tuple[int, str] | None = None
    for candidate in candidates:
        theirs = candidate.lower().replace("_", "")
        if abs(len(theirs) - len(letters)) > 5 or len(alphabet.symmetric_difference(theirs)) > 4:
            continue
        lacks_job = theirs == f"job{letters}" and attribute_values(candidate)  # as Status and Universe do
        distance = 3 if lacks_job else _distance(letters, words, theirs, _words(candidate))
        if distance is not None and (best is None or distance < best[0]):
            best = (distance, candidate)
    return None if best is None else best[1]


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in re.findall(_WORDS, name))


def _distance(
    letters: str, words: tuple[str, ...], their_letters: str, theirs: tuple[str, ...]
) -> int | None:
    if [word for word in words if word.isdigit()] != [word for word in theirs if word.isdigit()]:
        return None
    if letters == their_letters:
        return 0
    if len(words) > 1 and sorted(words) == sorted(theirs):
        return 2
    if (len(theirs) > 3 and words == theirs[:-1]) or (len(theirs) > 1 and words == (*theirs, "time")):
        return 3
    if len(words) != len(theirs):
        is_slip = len(letters) > 6 and edit_distance(letters, their_letters, 1) == 1
        return 1 if is_slip else None
    differing = [pair for pair in zip(words, theirs) if pair[0] != pair[1]]
    return _word_distance(*differing[0], is_alone=len(words) == 1) if len(differing) == 1 else None


def _word_distance(word: str, theirs: str, is_alone: bool) -> int | None:
    """Return how far `word` is from `theirs`, or None if it is another word and not a slip.

    One changed letter can make a short word another word: `RequestTPUs` is not `RequestCpus`.
    """
    shorter, longer = sorted((word, theirs), key=len)
    distance = edit_distance(word, theirs, 2)
    if distance == 1 and sorted(word) == sorted(theirs):
        return 1
    if distance == 1:
        is_another_word = is_alone and word[0] != theirs[0]
        is_slip = len(longer) > 4 or (len(shorter) > 2 and word[0] == theirs[0])
        return 1 if is_slip and not is_another_word else None
    if distance == 2 and len(shorter) > 6 and word[0] == theirs[0]:
        return 2
    without_vowels = longer[0] + re.sub("[aeiour]", "", longer[1:])
    is_abbreviation = len(shorter) > 2 and (longer.startswith(shorter) or shorter == without_vowels)
    return 3 if is_abbreviation and not is_alone else None
