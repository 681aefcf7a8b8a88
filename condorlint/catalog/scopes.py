"""The knobs whose values are ClassAd expressions, and the ads that MY and TARGET mean in each."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from enum import Enum
from functools import cache
from typing import NamedTuple

from condorlint.catalog.knobs import Knob, find_knob
from condorlint.catalog.tables import optional, read_table
from condorlint.catalog.version import Version


class TargetRole(Enum):
    """Which ad TARGET is. The values can follow "the"."""

    CANDIDATE_JOB = "candidate job"  # the startd decides whether to take it
    WAITING_JOB = "waiting job"  # the negotiator looks for a slot for it
    RUNNING_JOB = "running job"
    RUNNING_JOB_IF_ANY = "running job, if any"
    SUBMITTED_JOB = "submitted job"
    CANDIDATE_SLOT = "candidate slot"
    PARTITIONABLE_SLOT = "partitionable slot"
    SLOT_TO_DRAIN = "slot to drain"
    SLOT_TO_WAKE = "slot to wake"
    NEWER_SLOT_AD = "newer ad of the slot"
    DAEMON_AD = "daemon ad"
    INCOMING_AD = "incoming ad"


class ExpressionKnob(NamedTuple):
    """A row of `expression_knobs.tsv`, whose header lists the values of each column."""

    name: str
    """The upper-case name, or the pattern that was matched."""
    evaluators: tuple[str, ...]
    my: str
    target: str | None
    target_role: TargetRole | None
    result: str
    form: str
    failure: str
    listed_in: str | None
    """The list knob that must name `item`; until it does, this knob is only a macro."""
    item: str | None

    @property
    def subsystem(self) -> str:
        """Return the name under which the first evaluator reads the configuration, such as JOB_ROUTER."""
        return self.evaluators[0].upper().replace(" ", "_")

    @property
    def falls_back_to_text(self) -> bool:
        return self.form == "text"

    @property
    def accepts_units(self) -> bool:
        return self.form == "size"

    @property
    def ignores_trailing_text(self) -> bool:
        return self.form in ("leading", "escaped")

    @property
    def has_escapes(self) -> bool:
        return self.form == "escaped"

    def when_unparsable(self, version: Version) -> str:
        """Return what happens if the value does not parse, as a clause: "the startd exits"."""
        return _parse_failure(self.failure, version).clause.format(daemon=self.evaluators[0])

    def is_fatal_when_unparsable(self, version: Version) -> bool:
        """Return whether a value that does not parse makes the daemon exit as it reads its configuration."""
        return _parse_failure(self.failure, version).is_fatal


class _ParseFailure(NamedTuple):
    """A row of `parse_failures.tsv`."""

    name: str
    versions: str
    is_fatal: bool
    clause: str


class AttributeList(NamedTuple):
    """A knob such as STARTD_ATTRS, each of whose items becomes an attribute of some ad."""

    name: str
    ad: str
    source: str
    """Where an item's value comes from: `config` (the knob of that name), or the `job` or `slot` ad."""
    published_as: str
    """The attribute's name, in which `<NAME>` is the item."""


# Patterns under which a slot or slot type has its own value of a startd knob.
_SLOT_TYPE_OVERRIDE = "SLOT_TYPE_<N>_<NAME>"
_SLOT_OVERRIDE = "SLOT<N>_<NAME>"
# A slot type's bad policy is not fatal as the general one is.
_SLOT_TYPE_FAILURES = {"start": "never-starts", "slot-policy": "ignored"}


def expression_knob(name: str) -> ExpressionKnob | None:
    """How `name`, which has no `SUBSYS.` prefix, is evaluated; None if its value is no expression.

    Routes and transforms are not expressions. Theirs have the job as MY, and no TARGET.
    """
    knob = find_knob(name)
    if knob and knob.name in (_SLOT_TYPE_OVERRIDE, _SLOT_OVERRIDE):
        return _slot_override(knob)
    return _general(knob)


def _general(knob: Knob | None) -> ExpressionKnob | None:
    if knob is None or knob.name not in expression_knobs():
        return None
    return expression_knobs()[knob.name]._replace(item=knob.part("NAME"))


def _slot_override(knob: Knob) -> ExpressionKnob | None:
    item = knob.part("NAME") or ""
    general = _general(find_knob(item))
    if general is None or general.evaluators[0] != "startd" or general.listed_in:
        return None
    name = knob.name.replace("<NAME>", general.name)
    if knob.name == _SLOT_OVERRIDE:
        return general._replace(name=name, failure="ignored", listed_in="STARTD_ATTRS", item=item)
    return general._replace(name=name, failure=_SLOT_TYPE_FAILURES.get(general.failure, general.failure))


@cache
def expression_knobs() -> Mapping[str, ExpressionKnob]:
    """Every expression knob by name or pattern, apart from the per-slot forms of the startd's."""
    rows = read_table("expression_knobs.tsv")
    return {
        name: ExpressionKnob(
            name,
            tuple(evaluators.split(",")),
            my,
            optional(target),
            None if role == "-" else TargetRole(role),
            result,
            form,
            failure,
            optional(listed_in),
            None,
        )
        for name, evaluators, my, target, role, result, form, failure, listed_in in rows
    }


def attribute_list(name: str, daemons: Collection[str] = ()) -> AttributeList | None:
    """What the list knob `name` publishes; None if it is no such list. `daemons` is as for `find_knob`."""
    knob = find_knob(name, daemons)
    lists = _attribute_lists()
    if knob is None or knob.name not in lists:
        return None
    # `<NAME>_STARTD_ATTRS` and the like fill the same ad as the plain list that they end in.
    subsystem = knob.part("SUBSYS")
    plain = lists.get(f"{subsystem.upper()}_ATTRS") if subsystem else None
    return (plain or lists[knob.name])._replace(name=knob.name)


def listed_name(item: str) -> str:
    """Return the attribute that an item of such a list names. `+Name` and `MY.Name` stand for `Name`."""
    return item[3:] if item[:3].upper() == "MY." else item.removeprefix("+")


@cache
def _attribute_lists() -> Mapping[str, AttributeList]:
    return {row[0]: AttributeList(*row) for row in read_table("attribute_lists.tsv")}


def _parse_failure(name: str, version: Version) -> _ParseFailure:
    return next(row for row in _parse_failures() if row.name == name and version.within(row.versions))


@cache
def _parse_failures() -> tuple[_ParseFailure, ...]:
    rows = read_table("parse_failures.tsv")
    return tuple(
        _ParseFailure(name, versions, fatal == "yes", clause) for name, versions, fatal, clause in rows
    )
