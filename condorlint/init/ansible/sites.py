"""The kinds of host that an Ansible project configures, each with its files and its variables."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from condorlint.catalog.file_names import DROP_IN_FOLDER, HOMES, ROOT_NAME
from condorlint.config.templating.languages import TEMPLATE_EXTENSIONS
from condorlint.init.ansible.deployment import InstalledFile
from condorlint.init.ansible.files import AnsibleFiles
from condorlint.init.ansible.hosts import AnsibleHost, hosts_of
from condorlint.init.ansible.inventory import ALL, find_inventories, pattern_parts
from condorlint.init.ansible.plays import FileTask, Play, find_plays
from condorlint.init.names import LONE_NAME, SHARED_NAMES
from condorlint.project.workspace import Workspace

_NO_PLAYBOOK = "no playbook shows which hosts get its roles, and with which variables"
_NOT_BY_DEFAULT = "with its default variables the role is not seen to install any of these files"


class AnsibleSite(NamedTuple):
    name: str
    paths: list[str]  # of the files, in load order
    variables: list[str]
    is_ce: bool
    doubt: str
    inventory: str = ""  # its name, if there are several


def ansible_sites(
    workspace: Workspace, homes: Iterable[str], configuration: Sequence[str]
) -> Iterator[AnsibleSite]:
    """Yield the sites of the projects in `homes`. `configuration` has the paths of all such files."""
    files = AnsibleFiles(workspace, configuration)
    for home in homes:
        plays = find_plays(files, home)
        sites = list(_sites_of(files, home, plays))
        if sites:
            yield from sites
            continue
        sites = list(_sites_of(files, home, _plays_by_role(files, home)))
        if not sites and files.named(home, "tasks", "main"):
            paths, defaults = sorted(files.configuration_in(home)), files.named(home, "defaults", "main")
            yield AnsibleSite(LONE_NAME, paths, defaults, False, _NOT_BY_DEFAULT)
        for site in sites:
            is_plain = not plays and any("group_vars" in path.split(os.sep) for path in site.variables)
            yield site if is_plain else site._replace(doubt=_NO_PLAYBOOK)


def _plays_by_role(files: AnsibleFiles, home: str) -> list[Play]:
    """Make up the plays where there is no playbook: each role is for the group of its name, or for all."""
    plays = []
    for folder in files.children(os.path.join(home, "roles")) or [home]:
        name = os.path.basename(folder)
        is_shared = name.lower() in SHARED_NAMES or folder == home
        content = {"hosts": ALL if is_shared else name, "roles": [files.disk.relative(folder, home)]}
        if is_shared or files.configuration_in(folder):
            plays.append(Play(files, content, "", [home]))
    return sorted(plays, key=lambda play: play.hosts != ALL)


def _assumed_tasks(files: AnsibleFiles, play: Play) -> Iterator[FileTask]:
    """Yield tasks that install all the configuration of each role that has no task to write a file."""
    for role in play.roles:
        if not any(files.disk.is_within(task.path, role) for task in play.tasks):
            for path in files.configuration_in(role):
                name = os.path.basename(path)
                name = os.path.splitext(name)[0] if name.endswith(TEMPLATE_EXTENSIONS) else name
                folder = HOMES[0] if name.startswith(ROOT_NAME) else f"{HOMES[0]}/{DROP_IN_FOLDER}"
                yield FileTask(path, f"{folder}/{name}", None, (), [os.curdir], role)


def _sites_of(files: AnsibleFiles, home: str, plays: Sequence[Play]) -> Iterator[AnsibleSite]:
    """Yield a site for each set of hosts that get the same files, with the same variables in them."""
    for play in plays:
        play.tasks += list(_assumed_tasks(files, play))
    inventories = find_inventories(files, home)
    for inventory in inventories:
        kinds: dict[tuple[object, ...], list[AnsibleHost]] = {}
        for host in hosts_of(files, inventory, plays):
            variables = filter(host.is_needed, host.variable_paths)
            kinds.setdefault((*(each[:3] for each in host.installed), *variables), []).append(host)
        for hosts in kinds.values():
            for is_ce in sorted({each.is_for_ce for each in hosts[0].installed}):
                yield _site(hosts, is_ce)._replace(inventory=inventory.name if len(inventories) > 1 else "")


def _site(hosts: list[AnsibleHost], is_ce: bool) -> AnsibleSite:
    host = hosts[0]
    installed = [each for each in host.installed if each.is_for_ce == is_ce]
    groups = [group for group in host.groups if all(group in each.groups for each in hosts)]
    # A group's file is named even if it sets nothing that is used yet, so that a later change counts.
    variables = [
        path for path in host.variable_paths if host.is_needed(path) or path in host.group_paths(groups)
    ]
    name = _name(hosts, groups[1:])
    if is_ce and not re.search(r"(?i)(^|[_-])ce$", name):
        name += "-ce"
    paths = list(dict.fromkeys(each.path for each in installed if each.path))
    return AnsibleSite(
        name, paths, variables, is_ce, _doubt(host, installed, variables) or _overridden(hosts)
    )


def _name(hosts: list[AnsibleHost], groups: list[str]) -> str:
    """Name a site after the innermost group that decides its files or variables, or after its one host."""
    host = hosts[0]
    if any(map(host.is_needed, host.own_paths)):
        return host.names[0].partition(".")[0]
    selecting = {part for play in host.plays for part in pattern_parts(play.hosts)}
    deciding = [
        group for group in groups if group in selecting or any(map(host.is_needed, host.group_paths([group])))
    ]
    return (deciding or groups or [LONE_NAME])[-1]


def _doubt(host: AnsibleHost, installed: list[InstalledFile], variables: list[str]) -> str:
    for path in variables:
        if path in host.files.errors:
            return f"its variables cannot be read: {host.files.errors[path]}"
    for each in installed:
        if not each.path:
            return f"{each.task.path} writes {each.destination}, and not from a file that is known"
        if each.is_installed is None:
            return f"it is not clear whether {each.task.path} installs {each.path} on these hosts"
    absent = [role for play in host.plays for role in play.absent_condor_roles]
    return f"the role {absent[0]} is not here, and may install more" if absent else ""


def _overridden(hosts: list[AnsibleHost]) -> str:
    """Name a variable that is set outside the files of variables, if the site would read it wrongly.

    One that is only printed would just be unknown.
    """
    for host in hosts:
        known = host.files.variables(host.variable_paths).values
        tables = [host.inventory.inline.get(owner, {}) for owner in (*host.names, *host.groups)]
        for table in (*tables, *(play.inline for play in host.plays)):
            for name in sorted(host.used_names.intersection(table)):
                has_fallback = re.search(
                    rf"\b{name}\s*(\|\s*d(efault)?\b|is\s+(not\s+|un)?defined)", host.expressions
                )
                if name in known or has_fallback:
                    return f"`{name}` is set in {table[name]}, which `vars` cannot name"
    return ""
