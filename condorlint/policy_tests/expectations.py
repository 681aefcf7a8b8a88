"""A test's `expect` table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.config.diagnosis import is_valid_name
from condorlint.policy_tests.actions import ExpectedActions, expected_actions
from condorlint.policy_tests.capacity_expectations import (
    ExpectedQuota,
    Scalar,
    SlotValues,
    expected_layout,
    expected_quotas,
)
from condorlint.project.toml_tables import Table

ACCESS_KEYS = ("allowed", "identity")  # `access.py` reads these, with their client.
KEYS = (
    "route", "delivered", "attributes", "accepted", "message", "slot", "knobs", "max-autoclusters",
    "action", "within", *ACCESS_KEYS, "slots", "quota",
)  # fmt: skip


class Expected(NamedTuple):
    """The value that an attribute or a knob should have."""

    name: str
    value: Scalar
    line: int


class Expectations(NamedTuple):
    """What a test expects. A field is None if the test does not ask about it."""

    table: Table
    route: str | None  # empty for no route
    delivered: bool | None
    attributes: list[Expected]
    accepted: bool | None
    message: str | None
    slots: tuple[str, ...] | None  # patterns for the slots that will do; empty for no slot
    knobs: list[Expected]
    max_autoclusters: int | None
    actions: ExpectedActions | None
    layout: list[SlotValues] | None  # `expect.slots`
    quotas: list[ExpectedQuota]

    @property
    def is_about_submitting(self) -> bool:
        return self.accepted is not None or self.message is not None

    @property
    def needs_job(self) -> bool:
        asked = (self.route, self.delivered, self.slots, self.max_autoclusters, self.actions)
        return self.is_about_submitting or bool(self.attributes) or any(each is not None for each in asked)


def read_expectations(test: Table) -> Expectations:
    table = test.table("expect")
    table.allow_only(KEYS)
    found = Expectations(
        table,
        _route(table),
        table.get("delivered", bool),
        list(_values(table.table("attributes"))),
        table.get("accepted", bool),
        table.get("message", str),
        _slots(table),
        list(_knobs(table.table("knobs"))),
        table.get("max-autoclusters", int),
        expected_actions(table),
        expected_layout(table),
        list(expected_quotas(table.table("quota"))),
    )
    is_about_capacity = found.layout is not None or bool(found.quotas)
    is_about_access = any(key in table.values for key in ACCESS_KEYS)
    if not (found.needs_job or found.knobs or is_about_capacity or is_about_access):
        raise test.error(None, f"this test expects nothing; give it one of expect.{', .'.join(KEYS)}")
    if found.route == "" and found.attributes:
        raise table.error(
            "attributes", "with `expect.route = false` there is no routed job to have attributes"
        )
    if found.route == "" and found.delivered:
        raise table.error("delivered", "with `expect.route = false` there is no routed job to deliver")
    if found.message is not None and not found.message.strip():
        raise table.error("message", "`expect.message` is empty, and so would match any message")
    if found.max_autoclusters is not None and found.max_autoclusters < 1:
        raise table.error("max-autoclusters", "`expect.max-autoclusters` must be at least 1")
    return found


def _route(table: Table) -> str | None:
    value = table.values.get("route")
    if value is False:
        return ""
    if value is None or (isinstance(value, str) and value):
        return value
    raise table.error("route", "`expect.route` must be a route's name in quotes, or false for none")


def _slots(table: Table) -> tuple[str, ...] | None:
    value = table.values.get("slot")
    if value is None or value is False:
        return None if value is None else ()
    names = value if isinstance(value, list) else [value]
    if not names or not all(isinstance(name, str) and name for name in names):
        raise table.error("slot", "`expect.slot` must be a slot's name, a list of them, or false for none")
    return tuple(names)


def _values(table: Table, prefix: str = "") -> Iterator[Expected]:
    return (_value(table, key, prefix) for key in table.values)


def _value(table: Table, key: str, prefix: str = "") -> Expected:
    value = table.values[key]
    if not isinstance(value, (str, int, float)):
        raise table.error(key, f"`{table.name}{key}` must be text in quotes, a number or a boolean")
    if not is_valid_name(key):
        raise table.error(key, f"`{key}` cannot be the name of a knob or an attribute")
    return Expected(prefix + key, value, table.line_of(key))


def _knobs(table: Table) -> Iterator[Expected]:
    """Yield the expected knobs. TOML reads `SCHEDD.X = 1` as a table, so such names are joined again."""
    for key, value in table.values.items():
        if isinstance(value, dict):
            yield from _values(table.table(key), f"{key}.")
        else:
            yield _value(table, key)
