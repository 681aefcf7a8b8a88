"""The configuration names that HTCondor knows."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from condorlint.catalog.patterns import Patterns, is_broad, is_pattern
from condorlint.catalog.tables import optional, read_table
from condorlint.catalog.version import Version


class Knob(NamedTuple):
    """A row of `knobs.tsv`, whose header explains the columns."""

    name: str
    """The upper-case name, or the pattern that was matched."""
    type: str | None
    range: tuple[float | None, float | None]
    """Least and greatest value allowed."""
    check: str | None
    restart: str | None
    known: str
    read: str
    status: str
    parts: tuple[tuple[str, str], ...] = ()
    """What filled the pattern's placeholders, such as `(("N", "1"), ("NAME", "Start"))`."""

    @property
    def is_pattern(self) -> bool:
        return is_pattern(self.name)

    @property
    def is_broad(self) -> bool:
        """Whether misspellings of other knobs fit this pattern too, so that a match proves little."""
        return is_broad(self.name)

    @property
    def is_number(self) -> bool:
        return self.type in ("int", "long", "double")

    @property
    def is_read_as_classad(self) -> bool:
        """Whether the ClassAd parser reads its value, and not a reader of the daemon's own."""
        return self.check in ("strict", "ad")

    def part(self, placeholder: str) -> str | None:
        """Return the text that filled the first placeholder of this kind: `NAME`, `SUBSYS` or `N`."""
        return next((text for kind, text in self.parts if kind == placeholder), None)

    def known_in(self, version: Version) -> bool:
        return version.within(self.known)

    def read_in(self, version: Version) -> bool:
        return version.within(self.read)

    def added_after(self, version: Version) -> str | None:
        """If the knob is too new for `version`, the first later version that knows it."""
        return None if self.known_in(version) else version.next_start(self.known)


def split_prefix(key: str) -> tuple[str, str]:
    """Split an upper-case name into its subsystem or local-name prefix, and the rest.

    The dots in a subgroup's name, as in GROUP_QUOTA_A.B, do not mark a prefix.
    """
    group = ("." + key).find(".GROUP_")
    prefix, _, rest = key.rpartition(".") if group < 0 else (key[: max(group - 1, 0)], "", key[group:])
    return prefix, rest


def without_slot(name: str) -> str:
    """Return a name without the `SLOT1_` or `SLOT_TYPE_1_` by which some slots get a value of their own."""
    return re.sub(r"(?i)^SLOT(?:_TYPE_)?[0-9]+_", "", name) if name[:4].upper() == "SLOT" else name


def find_knob(name: str, daemons: Collection[str] = ()) -> Knob | None:
    """Return the knob called `name` in any version, or else the most specific pattern that it fits.

    `name` has no `SUBSYS.` or local-name prefix. `daemons` are the site's own, as in its DAEMON_LIST.
    """
    return _find(name, frozenset(daemons))


@lru_cache(maxsize=65_536)
def _find(name: str, daemons: frozenset[str]) -> Knob | None:
    if not is_pattern(name) and name.upper() in _rows():
        return _knob(name.upper())
    match = _patterns().match(name, daemons)
    return _knob(match.pattern)._replace(parts=match.parts) if match else None


@cache
def knob_names() -> tuple[str, ...]:
    """Every exact name of any version, in upper case."""
    return tuple(name for name in _rows() if not is_pattern(name))


@cache
def knob_patterns() -> tuple[Knob, ...]:
    return tuple(map(_knob, filter(is_pattern, _rows())))


@cache
def _rows() -> Mapping[str, str]:
    """Return each knob's row by name. A row stays unsplit, since few knobs are ever asked about."""
    return {row[0]: row[1] for row in read_table("knobs.tsv", splits=1)}


@cache
def _patterns() -> Patterns:
    return Patterns(filter(is_pattern, _rows()))


@cache
def _knob(name: str) -> Knob:
    kind, limits, check, restart, known, read, status = _rows()[name].split("\t")
    least, _, greatest = (optional(limits) or "").partition(",")
    bounds = (_number(least), _number(greatest))
    return Knob(name, optional(kind), bounds, optional(check), optional(restart), known, read, status)


def _number(text: str) -> float | None:
    if not text:
        return None
    return float(text) if "." in text else int(text)
