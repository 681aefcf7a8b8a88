"""`.condorlint.toml`, or `[tool.condorlint]` in `pyproject.toml`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad.stand_ins import StandIns, read_stand_ins
from condorlint.config.host_paths import PathPairs
from condorlint.config.options import Purpose
from condorlint.pool.startd.machine import Machine, read_amount
from condorlint.project.discovery import tree_of
from condorlint.project.request import Request
from condorlint.project.toml_tables import Table
from condorlint.project.variables.sources import StatedVariables
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError
from condorlint.source.suggestions import did_you_mean

SETTINGS_NAME = ".condorlint.toml"
_KEYS = (
    "htcondor-version", "select", "ignore", "fail-on", "baseline", "exclude", "known-knobs",
    "known-attributes", "known-functions", "severity", "site",
)  # fmt: skip
_SITE_KEYS = (
    "config",
    "define",
    "pool",
    "htcondor-version",
    "root",
    "base",
    "paths",
    "ce",
    "vars",
    "set-vars",
    "unknown-vars",
    "complete",
    "complete-vars",
    "routes-to",
    "machine",
    "functions",
    "hooks",
)


class SiteSettings(NamedTuple):
    name: str
    paths: tuple[str, ...]  # from the disk's base folder
    defines: tuple[tuple[str, str], ...]
    pool: str | None
    version: Version | None
    root: str | None
    table: Table  # for errors that name its lines
    base: tuple[str, ...] = ()
    host_paths: PathPairs = ()
    ce: bool | None = None
    vars: tuple[str, ...] = ()
    routes_to: str | None = None
    machine: Machine = Machine()
    stand_ins: StandIns = StandIns()
    stated_vars: tuple[StatedVariables, ...] = ()  # at most one
    is_partial: bool = False
    has_all_vars: bool = True


class Settings(NamedTuple):
    """A project's settings. Rule names and severities are validated later, by `lint`."""

    table: Table | None = None
    version: Version | None = None
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    fail_on: str | None = None
    baseline: str | None = None
    exclude: tuple[str, ...] = ()
    known_knobs: tuple[str, ...] = ()
    known_attributes: tuple[str, ...] = ()
    known_functions: tuple[str, ...] = ()
    severity: tuple[tuple[str, str], ...] = ()
    sites: tuple[SiteSettings, ...] = ()
    disk: Disk | None = None  # the one that they were read from

    @property
    def folder(self) -> str | None:
        return None if self.table is None else _folder_of(self.table)

    def knows_knob(self, name: str) -> bool:
        return _matches_any(name, self.known_knobs)

    def knows_attribute(self, name: str) -> bool:
        return _matches_any(name, self.known_attributes)

    def knows_function(self, name: str) -> bool:
        return _matches_any(name, self.known_functions)

    def stand_ins_of(self, site: SiteSettings) -> StandIns:
        """Return a site's stand-ins. Those for functions are shared by all the sites of a pool."""
        found = site.stand_ins
        for other in self.sites:
            if other.pool == site.pool:
                found = found.over(StandIns(other.stand_ins.functions))
        return found

    def excludes(self, path: str) -> bool:
        """Return whether `exclude` matches `path` or a folder above it.

        A pattern without a slash matches a name at any depth.
        """
        if not self.exclude or self.disk is None:
            return False
        parts = self.disk.relative(path, self.folder or os.curdir).split(os.sep)
        prefixes = ["/".join(parts[: count + 1]) for count in range(len(parts))]
        return any(
            fnmatchcase(candidate, form)
            for pattern in (each.removeprefix("./").rstrip("/") for each in self.exclude)
            for form in {pattern, pattern.replace("**/", "")}
            for candidate in (prefixes if "/" in pattern else parts)
        )


def _matches_any(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name.upper(), pattern.upper()) for pattern in patterns)


def find_settings(disk: Disk, start: str = ".") -> Settings:
    """Return the nearest settings in `start` or above it, or empty settings if there are none."""
    folder = start
    while True:
        for name in (SETTINGS_NAME, "pyproject.toml"):
            path = os.path.normpath(os.path.join(folder, name))
            if disk.has_entry(path) and (table := _table_in(disk, path)) is not None:
                return read_settings(disk, table)
        if disk.absolute(folder) == os.sep:
            return Settings()
        folder = os.path.join(folder, os.pardir)


def settings_for(request: Request) -> Settings:
    """Return the base folder's settings. If it has none, `check FOLDER` uses those in that folder."""
    disk = request.disk
    settings = find_settings(disk)
    is_one_path = request.purpose is Purpose.CHECK and len(request.paths) == 1
    if settings.table is None and is_one_path and disk.is_file(os.path.join(request.paths[0], SETTINGS_NAME)):
        return find_settings(disk, request.paths[0])
    return settings


def _table_in(disk: Disk, path: str) -> Table | None:
    if not disk.is_within(path, tree_of(disk, path, None)):
        raise InputError("links to a file outside the tree", path)
    file = disk.read(path)
    if os.path.basename(path) == SETTINGS_NAME:
        return Table.parse(file)
    if not re.search(r"(?m)^[ \t\[]*(?:tool\W+)?condorlint\b", file.text):
        return None  # Somebody else's file, which need not even parse.
    tools = Table.parse(file).table("tool")
    return tools.table("condorlint") if "condorlint" in tools.values else None


def _folder_of(table: Table) -> str:
    return os.path.dirname(table.file.path) or "."


def read_settings(disk: Disk, table: Table) -> Settings:
    table.allow_only(_KEYS)
    sites = table.table("site")
    for name in sites.values:
        _check_destination(sites.table(name), list(sites.values))
    baseline = table.get("baseline", str)
    return Settings(
        table,
        table.version("htcondor-version"),
        table.texts("select"),
        table.texts("ignore"),
        table.get("fail-on", str),
        None if baseline is None else path_in_tree(disk, table, "baseline", baseline),
        table.texts("exclude"),
        table.texts("known-knobs"),
        table.texts("known-attributes"),
        table.texts("known-functions"),
        tuple(table.table("severity").scalars().items()),
        tuple(_site(disk, name, sites.table(name)) for name in sites.values),
        disk,
    )


def _check_destination(site: Table, names: list[str]) -> None:
    destination = site.get("routes-to", str)
    if destination is not None and destination not in names:
        advice = did_you_mean(destination, names, f"the sites are {', '.join(names)}")
        raise site.error("routes-to", f"`routes-to` names no site: there is no `{destination}`; {advice}")


def _site(disk: Disk, name: str, table: Table) -> SiteSettings:
    table.allow_only(_SITE_KEYS)
    paths = tuple(path_in_tree(disk, table, "config", path) for path in table.texts("config"))
    if not paths:
        raise table.error(None, f'site `{name}` needs its sources, as in `config = ["config.d"]`')
    root = table.get("root", str)
    stated = StatedVariables(table.table("set-vars"), table.texts("unknown-vars"))
    return SiteSettings(
        name,
        paths,
        tuple(table.table("define").scalars().items()),
        table.get("pool", str),
        table.version("htcondor-version"),
        None if root is None else path_in_tree(disk, table, "root", root),
        table,
        base=tuple(path_in_tree(disk, table, "base", path) for path in table.texts("base")),
        vars=tuple(path_in_tree(disk, table, "vars", path) for path in table.texts("vars")),
        host_paths=_host_paths(disk, table.table("paths")),
        ce=table.get("ce", bool),
        routes_to=table.get("routes-to", str),
        machine=read_machine(table.table("machine")),
        stand_ins=stand_ins_of(table),
        stated_vars=(stated,) if stated.values.values or stated.unknown else (),
        is_partial=table.get("complete", bool) is False,
        has_all_vars=table.get("complete-vars", bool) is not False,
    )


def read_machine(table: Table) -> Machine:
    table.allow_only(Machine._fields)
    amounts = {}
    for field, value in table.values.items():
        try:
            amounts[field] = read_amount(field, str(value))
        except ValueError as error:
            raise table.error(field, f"`{table.name}{field}` {error}") from None
    return Machine(**amounts)


def stand_ins_of(table: Table) -> StandIns:
    return read_stand_ins(table.placed_texts("functions"), table.placed_texts("hooks"))


def _host_paths(disk: Disk, table: Table) -> PathPairs:
    pairs = []
    for host in table.values:
        if not host.startswith("/"):
            raise table.error(
                host, f'`{host}` is not an absolute path; write as in `"/etc/condor" = "condor"`'
            )
        pairs.append((host, path_in_tree(disk, table, host, table.get(host, str) or os.curdir)))
    return tuple(pairs)


def path_in_tree(disk: Disk, table: Table, key: str, name: str, tree: str | None = None) -> str:
    """Resolve a path that a TOML file gives relative to itself. Raises if it leaves the tree."""
    folder = _folder_of(table)
    path = os.path.normpath(os.path.join(folder, name))
    if "\0" in name or not disk.is_within(path, tree or tree_of(disk, folder, folder)):
        raise table.error(key, f"`{name}` is outside the tree, so it is not read")
    return path
