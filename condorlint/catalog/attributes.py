"""The ClassAd attributes that HTCondor itself sets or reads. Sites and users add others freely."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import filterfalse
from typing import NamedTuple

from condorlint.catalog.patterns import Patterns, is_pattern
from condorlint.catalog.tables import optional, read_table

# The knobs that replace, extend and trim the list of significant attributes.
SIGNIFICANT = "SIGNIFICANT_ATTRIBUTES"
ADD_SIGNIFICANT = "ADD_SIGNIFICANT_ATTRIBUTES"
REMOVE_SIGNIFICANT = "REMOVE_SIGNIFICANT_ATTRIBUTES"
REMOVE_SIGNIFICANT_REGEX = "REMOVE_SIGNIFICANT_ATTRIBUTES_REGEX"

# A slot has an attribute with each of these before the name of a custom resource.
RESOURCE_PREFIXES = ("", "Total", "TotalSlot", "Detected", "Assigned", "Available")


class Attribute(NamedTuple):
    """A row of `attributes.tsv`, whose header explains the columns."""

    name: str
    """The usual spelling, or the pattern that was matched."""
    ads: frozenset[str]
    type: str | None

    @property
    def is_pattern(self) -> bool:
        """Whether the name is a pattern such as `Request<NAME>`, which misspellings fit too."""
        return is_pattern(self.name)


class PerJobAttribute(NamedTuple):
    name: str
    differs_by: str
    """`job`, `submit` (the jobs of one submission share it) or `run` (set or changed once a job has run)."""
    meaning: str
    """A phrase that can follow "is": "the second at which the job was submitted"."""


@lru_cache(maxsize=4096)
def find_attribute(name: str) -> Attribute | None:
    """The attribute of that name in any letter case, or else the most specific pattern that it fits."""
    if name.lower() in _rows():
        return _attribute(name)
    match = _patterns().match(name)
    return _attribute(match.pattern) if match else None


@cache
def attribute_names(ad: str | None = None) -> tuple[str, ...]:
    """Return the attribute names of one kind of ad, or of all kinds. Patterns are left out."""
    rows = _rows().values()
    wanted = {ads for ads in {row[1] for row in rows} if ad is None or ad in ads.split(",")}
    return tuple(filterfalse(is_pattern, [name for name, ads, _ in rows if ads in wanted]))


def per_job_attribute(name: str) -> PerJobAttribute | None:
    """Why `name` has a different value in nearly every job ad; None if it does not."""
    return per_job_attributes().get(name.lower())


@cache
def per_job_attributes() -> Mapping[str, PerJobAttribute]:
    """Return the attributes that differ in nearly every job ad, by lower-case name."""
    return {row[0].lower(): PerJobAttribute(*row) for row in read_table("per_job_attributes.tsv")}


def is_always_significant(name: str) -> bool:
    return any(each.lower() == name.lower() for each in _significant())


def always_listed_by_the_schedd() -> list[str]:
    return [name for name, why in _significant().items() if why == "schedd"]


@cache
def _significant() -> Mapping[str, str]:
    return dict(read_table("significant_attributes.tsv"))


def name_form(name: str) -> tuple[bool, str] | None:
    """Return whether the one name that an attribute holds has an `@`, and how to test the other form."""
    return _name_forms().get(name.lower())


@cache
def _name_forms() -> Mapping[str, tuple[bool, str]]:
    return {name.lower(): (has_at == "yes", advice) for name, has_at, advice in read_table("name_forms.tsv")}


def seconds_kind(name: str) -> str | None:
    """Return `duration`, `date` or `past` for an attribute that counts seconds, and otherwise None."""
    return _seconds_kinds().get(name.lower())


@cache
def _seconds_kinds() -> Mapping[str, str]:
    return {name.lower(): kind for name, kind in read_table("attribute_seconds.tsv")}


def attribute_values(name: str) -> Mapping[int | str, str]:
    """Return the values that an attribute can take, each number with its meaning; empty if it takes any."""
    return _values().get(name.lower(), {})


@cache
def _values() -> Mapping[str, Mapping[int | str, str]]:
    found: dict[str, dict[int | str, str]] = {}
    for name, cell in read_table("attribute_values.tsv"):
        pairs = (entry.partition("=") for entry in cell.split(", "))
        found[name.lower()] = {int(value) if meaning else value: meaning for value, _, meaning in pairs}
    return found


@cache
def _rows() -> Mapping[str, list[str]]:
    return {row[0].lower(): row for row in read_table("attributes.tsv")}


@cache
def _patterns() -> Patterns:
    return Patterns(name for name, _, _ in _rows().values() if is_pattern(name))


def _attribute(name: str) -> Attribute:
    spelling, ads, kind = _rows()[name.lower()]
    return Attribute(spelling, frozenset(ads.split(",")), optional(kind))
