"""The hosts and groups of an inventory, in Ansible's INI or YAML form."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from typing import Any

from condorlint.init.ansible.files import AnsibleFiles, as_table

ALL = "all"
_NAMES = re.compile(r"(hosts|inventory|production|staging)(\.(ini|ya?ml))?")
_FOLDERS = ("inventory", "inventories", "environments")


class Inventory:
    """`folder` is where its `group_vars` and `host_vars` are."""

    def __init__(self, folder: str, name: str = "") -> None:
        self.folder = folder
        self.name = name
        self.hosts: list[str] = []
        self.parents: dict[str, set[str]] = {}  # of hosts and of groups
        self.inline: dict[str, dict[str, str]] = {}  # the variables of a host or a group, each with its file

    def groups_of(self, member: str) -> set[str]:
        found, pending = {ALL}, [member]
        while pending:
            fresh = self.parents.get(pending.pop(), set()) - found
            found |= fresh
            pending += fresh
        return found

    def in_order(self, groups: Collection[str]) -> list[str]:
        """Return groups as their variables apply: parents first, and otherwise by name."""
        return sorted(groups, key=lambda group: (group != ALL, self._depth(group, ()), group))

    def _depth(self, group: str, seen: tuple[str, ...]) -> int:
        parents = self.parents.get(group, set()).difference(seen, [ALL])
        return 1 + max((self._depth(parent, (*seen, group)) for parent in parents), default=0)

    def add(self, member: str, group: str, is_host: bool) -> None:
        if is_host and member not in self.parents:
            self.hosts.append(member)
        self.parents.setdefault(member, set()).add(group)

    def read(self, path: str, files: AnsibleFiles) -> None:
        if isinstance(groups := files.data(path), dict):
            for group, content in groups.items():
                self._read_group(group, as_table(content), path)
        elif not files.text(path).startswith("#!"):  # A program lists the hosts.
            self._read_ini(files.text(path), path)

    def _read_group(self, group: str, content: dict[str, Any], path: str) -> None:
        self.inline.setdefault(group, {}).update(dict.fromkeys(as_table(content.get("vars")), path))
        for host, own in as_table(content.get("hosts")).items():
            self.add(host, group, is_host=True)
            self.inline.setdefault(host, {}).update(dict.fromkeys(as_table(own), path))
        for child, own in as_table(content.get("children")).items():
            self.add(child, group, is_host=False)
            self._read_group(child, as_table(own), path)

    def _read_ini(self, text: str, path: str) -> None:
        group, kind = ALL, ""
        for line in filter(None, (re.sub(r"(^|\s)[#;].*", "", each).strip() for each in text.splitlines())):
            if heading := re.fullmatch(r"\[([^\]:]+)(?::(\w+))?\]", line):
                group, kind = heading[1], heading[2]
                continue
            owner = group if kind == "vars" else line.split()[0]
            self.inline.setdefault(owner, {}).update(dict.fromkeys(re.findall(r"(\w+)\s*=", line), path))
            if kind != "vars":
                self.add(owner, group, is_host=kind != "children")


def find_inventories(files: AnsibleFiles, home: str) -> list[Inventory]:
    """Return the inventories of the project in the folder `home`. Without any there is an empty one."""
    found = []
    for folder, name, paths in _candidates(files, home):
        inventory = Inventory(folder, name)
        for path in filter(files.disk.is_file, paths):
            inventory.read(path, files)
        if inventory.hosts or (folder != home and files.named(folder, "group_vars")):
            found.append(inventory)
    return found or [Inventory(home)]


def _candidates(files: AnsibleFiles, home: str) -> Iterator[tuple[str, str, list[str]]]:
    for path in files.children(home):
        name = os.path.basename(path)
        if files.disk.is_file(path) and _NAMES.fullmatch(name):
            yield home, name.partition(".")[0], [path]
        elif name in _FOLDERS:
            inner = [each for each in files.children(path) if not each.endswith(("_vars", ".md"))]
            stages = list(filter(files.disk.is_folder, inner))
            yield from ((each, os.path.basename(each), files.children(each)) for each in stages)
            if not stages:
                yield path, name, inner


def pattern_parts(pattern: str) -> list[str]:
    return [part for part in re.split(r"[\s:,]+", pattern) if part]


def is_selected(pattern: str, names: Collection[str]) -> bool:
    """Return whether a play's `hosts` takes in a host that has these names: its own and its groups'."""

    def matches(part: str) -> bool:
        return any(fnmatchcase(name, part.lstrip("&!")) for name in names)

    parts = pattern_parts(pattern)
    limits = [part for part in parts if part[0] in "&!"]
    is_named = any(matches(part) for part in parts if part not in limits) or parts == limits
    return is_named and all(matches(part) == (part[0] == "&") for part in limits)
