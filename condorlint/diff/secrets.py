"""The values of knobs that are named like secrets, which a report for a merge request must not show."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from condorlint.catalog.knob_kinds import is_htcondors
from condorlint.catalog.knobs import split_prefix, without_slot
from condorlint.model.knobs.values import reader_configs
from condorlint.project.site import Site
from condorlint.source.holes import hole_ranges, reveal

MASK = "(masked)"
_SECRET_WORD = re.compile(
    r"PASS(WORD|WD|PHRASE)|SECRET|TOKEN|CREDENTIAL|(API|ACCESS|PRIVATE|AUTH|LICENSE)_?KEY|_(KEY|PASS|PWD?)\d*$"
)
_NAMES_A_PLACE = re.compile(r"(FILE|DIR|DIRECTORY|PATH)$")
_COMMON_VALUE = re.compile(r"(?i).{0,3}|\d{4,5}|true|false|undefined")  # would be masked all over the report
_CUT = "..."
_SHORTEST_PART = 4  # of a secret, where a long text was cut


def is_named_like_a_secret(name: str) -> bool:
    """HTCondor's own knobs are not: they name the file that holds a secret, or say how one is used."""
    knob = without_slot(split_prefix(name.upper())[1])
    return bool(_SECRET_WORD.search(knob)) and not (_NAMES_A_PLACE.search(knob) or is_htcondors(knob))


class Secrets:
    """The secret values of some sites. They are masked wherever they are pasted."""

    def __init__(self, sites: Iterable[Site] = ()) -> None:
        found = {part for site in sites for value in _values(site) for part in _parts(value)}
        self._texts = sorted(found, key=lambda text: (-len(text), text))

    def masked(self, text: str) -> str:
        """Return `text` without any secret, or any part of one that is left beside a `...`."""
        if not self._texts:
            return text
        text = re.sub("|".join(map(re.escape, self._texts)), MASK, text)
        pieces = text.split(_CUT)
        for secret in self._texts if len(pieces) > 1 else ():
            for index, piece in enumerate(pieces):
                pieces[index] = _without_ends(piece, secret, index > 0, index < len(pieces) - 1)
        return _CUT.join(pieces)

    def masked_in_words(self, text: str) -> str:
        """Also mask each word of a secret, for text in which an access list has taken it apart."""
        words = {word for secret in self._texts for word in re.split(r"[\s,/@*]+", secret) if word}
        choice = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
        return re.sub(rf"(?i)(?<!\w)(?:{choice})(?!\w)", MASK, self.masked(text)) if words else text


def _values(site: Site) -> Iterator[str]:
    for config in reader_configs(site):
        for definition in config.definitions:
            if is_named_like_a_secret(definition.name):
                yield config.expansion_of(definition).value.text


def _parts(value: str) -> Iterator[str]:
    """Yield each line of a value without its quotes. Text that is unknown here is no secret."""
    for line in value.split("\n"):
        text = line.strip().strip("\"'")
        if hole_ranges(text) != [(0, len(text))] and not _COMMON_VALUE.fullmatch(text):
            yield from {text, reveal(text)}


def _without_ends(piece: str, secret: str, is_cut_before: bool, is_cut_after: bool) -> str:
    if is_cut_before and is_cut_after and len(piece) >= _SHORTEST_PART and piece in secret:
        return MASK
    sizes = range(min(len(piece), len(secret)), _SHORTEST_PART - 1, -1)
    if is_cut_before and (size := next((n for n in sizes if secret.endswith(piece[:n])), 0)):
        piece = MASK + piece[size:]
    if is_cut_after and (size := next((n for n in sizes if secret.startswith(piece[-n:])), 0)):
        piece = piece[:-size] + MASK
    return piece
