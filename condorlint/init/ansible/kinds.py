"""The hosts of an inventory that stand for all the others: one for each kind."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from condorlint.init.ansible.hosts import AnsibleHost, HostFacts
from condorlint.init.ansible.inventory import Inventory, is_selected, pattern_parts
from condorlint.init.ansible.plays import Play
from condorlint.init.tree_files import TreeFiles
from condorlint.project.variables.inventories import ALL
from condorlint.project.variables.places import plain_data

_MOST_OWN_SITES = 5  # for hosts of one kind that differ in their own variables


class TypicalHost(NamedTuple):
    host: AnsibleHost
    left_out: Sequence[str] = ()  # further hosts like it, with variables of their own


def unlisted_groups(inventories: Sequence[Inventory], plays: Sequence[Play]) -> list[str]:
    """Return the groups that plays name and no inventory has hosts for."""
    known = {ALL}.union(*({host, *each.groups_of(host)} for each in inventories for host in each.hosts))
    parts = dict.fromkeys(part for play in plays for part in pattern_parts(play.hosts))
    return [part for part in parts if part not in known and re.fullmatch(r"[\w.-]+", part)]


def typical_hosts(
    files: TreeFiles, inventory: Inventory, plays: Sequence[Play], unlisted: Sequence[str], gap: str
) -> Iterator[TypicalHost]:
    """Yield a host for each set of groups and plays. Each group in `unlisted` counts as one host."""
    members = [(name, inventory.groups_of(name)) for name in inventory.hosts]
    members += [("", {group, *inventory.groups_of(group)}) for group in unlisted]
    alike: dict[HostFacts, list[str]] = {}
    for name, groups in members or [("", {ALL})]:
        selected = tuple(play for play in plays if is_selected(play.hosts, {name, *groups}))
        alike.setdefault(
            HostFacts(inventory, "", tuple(inventory.in_order(groups)), selected, gap), []
        ).append(name)
    for facts, names in alike.items():
        plain = AnsibleHost(files, facts)
        by_values: dict[str, str] = {}
        for name in names if plain.candidates else ():
            by_values.setdefault(_own_values(plain, name, len(names) == 1), name)
        if by_values.pop("", None) is not None:
            yield TypicalHost(plain)
        own = list(by_values.values())
        for index, name in enumerate(own[:_MOST_OWN_SITES], 1):
            left_out = own[index:] if index == _MOST_OWN_SITES else ()
            yield TypicalHost(AnsibleHost(files, facts._replace(name=name)), left_out)


def _own_values(plain: AnsibleHost, name: str, is_alone: bool) -> str:
    """Return a text that is the same for hosts whose own variables give the same configuration."""
    paths = plain.own_paths(name)
    values = plain.files.variables(paths).values
    used = {each: plain_data(values[each]) for each in sorted(plain.used_names.intersection(values))}
    return repr(used) if used or (is_alone and any(map(plain.is_needed, paths))) else ""
