"""What form a knob's value must have, and which knobs depend on others."""

from __future__ import annotations

from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

from condorlint.catalog.knobs import find_knob
from condorlint.catalog.patterns import Patterns, is_pattern
from condorlint.catalog.tables import optional, read_table
from condorlint.catalog.version import Version

_INT_BOUNDS = {"int": 2**31, "long": 2**63}


class ValueForm(NamedTuple):
    """The form that a knob's value must have. The header of `value_forms.tsv` lists the forms."""

    form: str
    detail: str
    outcome: str  # what a bad value does, as a clause
    is_refusal: bool
    bounds: tuple[float | None, float | None] = (None, None)
    is_lenient: bool = False  # a boolean of which only the first letter counts


class KnobCondition(Enum):
    """What a prerequisite asks of the other knob, as `prerequisites.tsv` writes it."""

    TRUE = "true"
    NOT_FALSE = "not-false"
    SET = "set"
    UNSET = "unset"
    EQUAL_TO = "="
    LISTING = "+"


class Prerequisite(NamedTuple):
    knobs: tuple[str, ...]  # any one will do
    requirement: KnobCondition
    word: str = ""  # that the knob must be, or list
    harm: str | None = None  # what goes wrong, if more than that the setting lies idle


@lru_cache(maxsize=4096)
def value_form(name: str, version: Version) -> ValueForm | None:
    """Return the form that a knob's value must have; None if any text will do, or nothing is known.

    `name` is in upper case and has no prefix.
    """
    knob = find_knob(name)
    if knob is not None and not knob.read_in(version):
        return None
    is_typed = knob is not None and knob.check in ("strict", "loose") and not knob.is_pattern
    match = None if is_typed or name in _rows() else _patterns().match(name)
    if match is not None or name in _rows():
        return _listed_form(
            match.pattern if match else name, dict(match.parts).get("NAME", "") if match else ""
        )
    if knob is None or not is_typed or knob.type is None:
        return None
    least, greatest = knob.range
    if size := _INT_BOUNDS.get(knob.type):
        least, greatest = (-size if least is None else least), (size - 1 if greatest is None else greatest)
    form = "int" if size else knob.type
    is_strict = knob.check == "strict"
    outcome = "the daemon or tool that reads it exits" if is_strict else "it is refused, or taken as false"
    return ValueForm(form, "", outcome, is_strict, (least, greatest), not is_strict)


def _listed_form(row: str, item: str) -> ValueForm | None:
    _, form, detail, reaction, outcome = _rows()[row]
    found = ValueForm(form, (optional(detail) or "").replace("<NAME>", item), outcome, reaction == "refusal")
    if form in ("int", "double"):
        least, greatest = (int(text) if text else None for text in detail.split(","))
        return found._replace(detail="", bounds=(least, greatest))
    return None if form == "none" else found


@cache
def debug_flags() -> frozenset[str]:
    return frozenset(row[0] for row in read_table("debug_flags.tsv"))


@cache
def prerequisites() -> dict[str, Prerequisite]:
    found = {}
    for name, knobs, need, harm in read_table("prerequisites.tsv"):
        kind, word = (need[0], need[1:]) if need[0] in "=+" else (need, "")
        found[name] = Prerequisite(tuple(knobs.split()), KnobCondition(kind), word, optional(harm))
    return found


@cache
def _rows() -> dict[str, list[str]]:
    return {row[0]: row for row in read_table("value_forms.tsv")}


@cache
def _patterns() -> Patterns:
    return Patterns(filter(is_pattern, _rows()))
