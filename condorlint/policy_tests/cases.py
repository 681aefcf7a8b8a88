"""Reading the tests of one file."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Sequence
from datetime import datetime, timezone
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad.stand_ins import StandIns
from condorlint.config.diagnosis import is_valid_name
from condorlint.policy_tests.access import CLIENT_KEYS, AccessCase, read_access
from condorlint.policy_tests.expectations import KEYS, Expectations, read_expectations
from condorlint.pool.knob_numbers import LARGEST_INT
from condorlint.pool.startd.machine import Machine
from condorlint.project.settings import path_in_tree, read_machine, stand_ins_of
from condorlint.project.toml_tables import Table
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError

_CONFIGURATION = ("site", "config")
_JOBS = ("job", "job-file", "jobs", "jobs-file")
_SLOTS = ("slots-file", "slots", "slot-file")
# These may also stand above the first test, for all of them.
_SHARED = (
    *_CONFIGURATION, "define", "htcondor-version", "subsystem", "complete", "now", *_JOBS, "owner", "full",
    "ignore-prior-routing", *_SLOTS, "reconfigure-slots", "priorities", "functions", "hooks", "ce",
    *CLIENT_KEYS, "machine", "cores",
)  # fmt: skip
_LATEST_TIME = 2**40


class AdSource(NamedTuple):
    """Ads or a submit file: in the file at `path`, or written in the test."""

    path: str
    text: str | None = None
    line: int = 1  # where `text` starts in `path`


class Setup(NamedTuple):
    """Which configuration a test is about, and how it is read. Tests with equal setups share a site."""

    site: str | None
    paths: tuple[str, ...]
    defines: tuple[tuple[str, str], ...]
    version: Version | None
    subsystem: str | None
    complete: bool
    now: int | None
    ce: bool | None = None
    stand_ins: StandIns = StandIns()
    machine: Machine = Machine()


class Case(NamedTuple):
    setup: Setup
    expect: Expectations
    jobs: AdSource | None
    owner: str | None
    full: tuple[str, ...]
    ignores_prior_routing: bool
    slots: AdSource | None
    reconfigures_slots: bool
    priorities: dict[str, float]
    own_stand_ins: StandIns  # those that no other test shares
    access: AccessCase | None
    cores: int | None


class CaseFile:
    def __init__(self, disk: Disk, path: str, tree: str) -> None:
        """Read the file at `path`. The paths that it names must lie inside the folder `tree`."""
        self._disk = disk
        self._tree = tree
        self._top = Table.parse(disk.read(path))
        self._top.allow_only(("test", *_SHARED))
        self.tests = self._top.tables("test")
        if not self.tests:
            raise InputError("holds no test; each one starts with `[[test]]`", path, 1)

    def case(self, test: Table) -> Case:
        for key in KEYS:
            if key in test.values and key not in _SHARED:
                raise test.error(key, f"unknown key `{key}`; did you mean `expect.{key}`?")
        test.allow_only(("name", "expect", *_SHARED))
        test.get("name", str)
        case = Case(
            self._setup(test),
            read_expectations(test),
            self._ads(test, _JOBS),
            self._holder(test, "owner").get("owner", str),
            _one_or_more(self._holder(test, "full"), "full"),
            self._is_on(test, "ignore-prior-routing"),
            self._ads(test, _SLOTS),
            self._is_on(test, "reconfigure-slots"),
            {**_priorities(self._top), **_priorities(test)},
            stand_ins_of(test),
            read_access(test, lambda key: self._holder(test, key)),
            _cores(self._holder(test, "cores")),
        )
        if case.expect.needs_job and case.jobs is None:
            raise test.error(
                None, 'this test needs a job, as in `job = "RequestCpus = 1"` or `job-file = "a.ad"`'
            )
        if case.expect.slots is not None and case.slots is None:
            raise case.expect.table.error(
                "slot", '`expect.slot` needs slots, as in `slots-file = "slots.ads"`'
            )
        return case

    def _holder(self, test: Table, *keys: str) -> Table:
        """Return `test` if it sets one of the alternative `keys`, and otherwise the file's top table."""
        holder = test if any(key in test.values for key in keys) else self._top
        given = [key for key in holder.values if key in keys]
        if len(given) > 1:
            raise holder.error(given[1], f"give `{given[0]}` or `{given[1]}`, not both")
        return holder

    def _is_on(self, test: Table, key: str) -> bool:
        return self._holder(test, key).get(key, bool) or False

    def _setup(self, test: Table) -> Setup:
        chooser = self._holder(test, *_CONFIGURATION)
        paths = tuple(self._path(chooser, "config", name) for name in _one_or_more(chooser, "config"))
        if "config" in chooser.values and not paths:
            raise chooser.error("config", '`config` needs its sources, as in `config = ["config.d"]`')
        return Setup(
            chooser.get("site", str),
            paths,
            tuple({**_defines(self._top), **_defines(test)}.items()),
            self._holder(test, "htcondor-version").version("htcondor-version"),
            self._holder(test, "subsystem").get("subsystem", str),
            self._is_on(test, "complete"),
            _time(self._holder(test, "now")),
            self._holder(test, "ce").get("ce", bool),
            stand_ins_of(test).over(stand_ins_of(self._top)),
            read_machine(test.table("machine")).over(read_machine(self._top.table("machine"))),
        )

    def _ads(self, test: Table, keys: Sequence[str]) -> AdSource | None:
        holder = self._holder(test, *keys)
        key = next((key for key in keys if key in holder.values), None)
        if key is None:
            return None
        text = holder.get(key, str) or ""
        if not key.endswith("-file") and not re.fullmatch(r"[\w./+-]+", text):  # No ad is a single word.
            line = holder.line_of(key)
            starts_below = holder.file.line_span(line).text.endswith(('"""', "'''"))
            return AdSource(holder.file.path, text, line + starts_below)
        path = self._path(holder, key, text)
        if not self._disk.is_file(path):
            raise holder.error(key, f"`{text}` is not a file")
        return AdSource(path)

    def _path(self, table: Table, key: str, name: str) -> str:
        path = path_in_tree(self._disk, table, key, name, self._tree)
        if not self._disk.exists(path):
            raise table.error(key, f"`{name}` does not exist; paths start from this file's folder")
        return os.path.join(os.curdir, path) if path == "-" else path


def _one_or_more(table: Table, key: str) -> tuple[str, ...]:
    value = table.values.get(key)
    return (value,) if isinstance(value, str) else table.texts(key)


def _defines(holder: Table) -> dict[str, str]:
    defines = holder.table("define").scalars()
    for name in defines:
        if not is_valid_name(name):
            raise holder.error("define", f"`{name}` cannot be the name of a knob")
    return defines


def _priorities(holder: Table) -> dict[str, float]:
    table = holder.table("priorities")
    for user, value in table.values.items():
        if type(value) not in (int, float) or not 0 < value < math.inf:
            raise table.error(user, 'a priority is a number above 0, as in `"alice@example.org" = 500`')
    return table.values


def _cores(holder: Table) -> int | None:
    cores = holder.get("cores", int)
    if cores is not None and not 0 <= cores <= LARGEST_INT:
        raise holder.error("cores", "`cores` is the size of the pool, as in `cores = 2000`")
    return cores


def _time(table: Table) -> int | None:
    value = table.values.get("now")
    if isinstance(value, datetime):
        value = int(value.replace(tzinfo=value.tzinfo or timezone.utc).timestamp())
    if value is None or (type(value) is int and 0 <= value <= _LATEST_TIME):
        return value
    raise table.error("now", "`now` must be seconds since 1970, or a time such as 2025-06-01T03:00:00Z")
