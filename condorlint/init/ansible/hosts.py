"""What a host gets from the plays that take it in: configuration, and the variables that fill it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from condorlint.catalog.file_names import load_position
from condorlint.init.ansible.deployment import InstalledFile, installed_files
from condorlint.init.ansible.files import AnsibleFiles
from condorlint.init.ansible.inventory import ALL, Inventory, is_selected, pattern_parts
from condorlint.init.ansible.plays import Play

_WORD = re.compile(r"[A-Za-z_]\w*")
_TAG = re.compile(r"(?s)\{[{%].{0,2000}?[%}]\}")


class AnsibleHost:
    """Stands for the hosts in `names`, which are in the same groups. One alone also has its `host_vars`."""

    def __init__(
        self,
        files: AnsibleFiles,
        inventory: Inventory,
        names: list[str],
        groups: list[str],
        plays: list[Play],
    ) -> None:
        self.files = files
        self.inventory = inventory
        self.names = names
        self.groups = groups  # as their variables apply
        self.plays = plays
        self._folders = list(
            dict.fromkeys([inventory.folder, *(home for play in plays for home in play.homes)])
        )

    def group_paths(self, groups: Sequence[str]) -> list[str]:
        named = self.files.named
        return [path for top in self._folders for group in groups for path in named(top, "group_vars", group)]

    @cached_property
    def own_paths(self) -> list[str]:
        alone = self.names if len(self.names) == 1 else []
        return [
            path
            for top in self._folders
            for name in alone
            for path in self.files.named(top, "host_vars", name)
        ]

    @cached_property
    def variable_paths(self) -> list[str]:
        """Its files of variables, from the lowest precedence to the highest."""
        named, roles = self.files.named, [role for play in self.plays for role in play.roles]
        paths = [
            *(path for role in roles for path in named(role, "defaults", "main")),
            *self.group_paths(self.groups[:1]),
            *self.group_paths(self.groups[1:]),
            *self.own_paths,
            *(path for play in self.plays for path in play.vars_files),
            *(path for role in roles for path in named(role, "vars", "main")),
            *(path for play in self.plays for path in play.included_vars),
        ]
        return list(dict.fromkeys(paths))

    @cached_property
    def candidates(self) -> list[InstalledFile]:
        """The configuration that its tasks name, whether or not their conditions hold."""
        variables = self.files.variables(self.variable_paths)
        tasks = (task for play in self.plays for task in play.tasks)
        return [each for task in tasks for each in installed_files(task, variables, self.groups, self.files)]

    @cached_property
    def installed(self) -> list[InstalledFile]:
        """Its configuration, in load order."""
        last = {each.destination: each for each in self.candidates if each.is_installed is not False}
        return sorted(last.values(), key=lambda each: load_position(each.destination))

    @cached_property
    def expressions(self) -> str:
        """The tags of its templates, the conditions of their tasks, and those of the variables in them."""
        values = self.files.variables(self.variable_paths).values
        found = [
            tag for each in self.installed if each.path for tag in _TAG.findall(self.files.text(each.path))
        ]
        found += [str(condition) for each in self.candidates for condition in each.task.conditions]
        seen: set[str] = set()
        for text in found:  # It grows as variables lead to others.
            fresh = set(_WORD.findall(text)) - seen
            seen |= fresh
            found += [tag for name in fresh if name in values for tag in _TAG.findall(values[name].span.text)]
        return " ".join(found)

    @cached_property
    def used_names(self) -> set[str]:
        return set(_WORD.findall(self.expressions))

    def is_needed(self, path: str) -> bool:
        """Return whether a file of variables sets one that the host's configuration uses, or may."""
        variables = self.files.variables([path])
        return (
            not self.used_names.isdisjoint(variables.values)
            or path in self.files.errors
            or variables.has_hidden_names
        )


def hosts_of(files: AnsibleFiles, inventory: Inventory, plays: Sequence[Play]) -> Iterator[AnsibleHost]:
    """Yield the inventory's hosts. A play's group whose hosts are not listed counts as one."""
    members = {name: inventory.groups_of(name) for name in inventory.hosts}
    known = {ALL, *members}.union(*inventory.parents.values())
    for part in (part for play in plays for part in pattern_parts(play.hosts)):
        if part not in known and re.fullmatch(r"[\w.-]+", part):
            members[part] = {part, *inventory.groups_of(part)}
    alike: dict[tuple[tuple[str, ...], tuple[Play, ...]], list[str]] = {}
    for name, groups in (members or {ALL: {ALL}}).items():
        selected = tuple(play for play in plays if is_selected(play.hosts, {name, *groups}))
        alike.setdefault((tuple(inventory.in_order(groups)), selected), []).append(name)
    for (ordered, selected), names in alike.items():
        host = AnsibleHost(files, inventory, names, list(ordered), list(selected))
        # A play's variables do not outlast it, so those of other plays do not count.
        tasks = [each.task for each in host.candidates]
        own = [
            play for play in selected if play.absent_condor_roles or any(task in play.tasks for task in tasks)
        ]
        yield AnsibleHost(files, inventory, names, list(ordered), own)
