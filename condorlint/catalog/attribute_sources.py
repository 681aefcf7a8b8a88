"""Who gives an attribute its value, and what must come with it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from condorlint.catalog.tables import optional, read_table

SET_BY_THE_SCHEDD = ("ClusterId", "ProcId", "QDate", "User", "GlobalJobId")  # in every job that it queues


class BuiltInAttribute(NamedTuple):
    name: str
    knob: str | None  # the one that steers its value


class Companion(NamedTuple):
    """A row of `attribute_companions.tsv`, whose header explains the columns."""

    name: str
    needs: str
    effect: str
    line: str


@cache
def overwritten_attributes() -> Mapping[tuple[str, str], BuiltInAttribute]:
    """Return the attributes that no `*_ATTRS` list can set, by kind of ad and lower-case name."""
    rows = read_table("overwritten_attributes.tsv")
    return {(ad, name.lower()): BuiltInAttribute(name, optional(knob)) for ad, name, knob in rows}


@cache
def submitted_attributes() -> Mapping[str, BuiltInAttribute]:
    """Return the attributes that condor_submit gives every job, by lower-case name."""
    rows = read_table("submitted_attributes.tsv")
    return {name.lower(): BuiltInAttribute(name, optional(knob)) for name, knob in rows}


@cache
def companions() -> Mapping[str, Companion]:
    """Return the job attributes that do nothing without another one, by lower-case name."""
    return {row[0].lower(): Companion(*row) for row in read_table("attribute_companions.tsv")}


@cache
def attribute_name_lists() -> Mapping[str, str]:
    """Return the kind of ad whose attributes each of these list knobs names."""
    return dict(read_table("attribute_name_lists.tsv"))
