"""What a host gets from the plays that take it in: configuration, and the variables that fill it."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from condorlint.config.templating.variables import UNKNOWN_VALUE, TemplateVariables
from condorlint.init.ansible.deployment import InstalledFile, installed_files, may_install
from condorlint.init.ansible.inventory import Inventory
from condorlint.init.ansible.plays import TOO_MANY_STEPS, FileTask, Play, TaskKind
from condorlint.init.tree_files import TreeFiles
from condorlint.project.variables.places import plain_data, written_data
from condorlint.source.files import NOWHERE

_WORD = re.compile(r"[A-Za-z_]\w*")
_TAG = re.compile(r"(?s)\{[{%].{0,2000}?[%}]\}")
_DAEMONS = re.compile(r"(?im)^[ \t]*(?:DAEMON_LIST[ \t]*=|use[ \t]+role\b).*")
_INCLUDED = re.compile(r"""\b(?:include|import|from|extends)\s+["']([^"']+)["']""")


class HostFacts(NamedTuple):
    """What tells one host from another."""

    inventory: Inventory
    name: str  # empty unless its own variables count
    groups: tuple[str, ...]  # as their variables apply
    plays: tuple[Play, ...]
    gap: str = ""  # why it may have more variables than the files show
    values: tuple[tuple[str, object], ...] = ()  # as if given on the command line


class AnsibleHost:
    def __init__(self, files: TreeFiles, facts: HostFacts) -> None:
        self.files = files
        self.facts = facts
        homes = (home for play in facts.plays for home in play.homes)
        self._folders = list(dict.fromkeys([facts.inventory.folder, *homes]))
        self._run_time_names = {name for play in facts.plays for name in play.run_time_names}

    def group_paths(self, groups: Sequence[str]) -> list[str]:
        named = self.files.named
        return [path for top in self._folders for group in groups for path in named(top, "group_vars", group)]

    def own_paths(self, name: str) -> list[str]:
        paths = (path for top in self._folders for path in self.files.named(top, "host_vars", name))
        return [*self.facts.inventory.parts.get(name, ()), *paths] if name else []

    def _paths(self, plays: Sequence[Play], tasks: Sequence[FileTask]) -> list[str]:
        """Return the sources of the variables that tasks see, from the lowest precedence to the highest."""
        named, (inventory, name, groups, *_) = self.files.named, self.facts
        own = [task.scope.folder for task in tasks]
        roles = sorted((role for play in plays for role in play.roles), key=own.__contains__)
        paths = [
            *(path for role in roles for path in named(role, "defaults", "main")),
            *(part for group in groups for part in inventory.parts.get(group, ())),
            *self.group_paths(groups[:1]),
            *self.group_paths(groups[1:]),
            *self.own_paths(name),
            *(path for play in plays for path in play.own_vars),
            *(path for role in roles for path in named(role, "vars", "main")),
            *(path for play in plays for path in play.included_vars),
            *(part for task in tasks for part in task.scope.parts),
        ]
        return list(dict.fromkeys(reversed(paths)))[::-1]

    def _seen_by(self, play: Play, task: FileTask) -> TemplateVariables:
        are_all = not (self.facts.gap or play.absent_roles or play.absent_vars or play.is_cut_short)
        given = {"group_names": sorted(self.facts.groups[1:]), **dict(self.facts.values)}
        return self.files.variables(self._paths([play], [task]), are_all).changed(
            {
                **dict.fromkeys(self._run_time_names, UNKNOWN_VALUE),
                **{name: written_data(value, NOWHERE) for name, value in given.items()},
            }
        )

    @cached_property
    def _by_play(self) -> list[tuple[Play, InstalledFile]]:
        return [
            (play, each)
            for play in self.facts.plays
            for task in filter(may_install, play.tasks)
            for each in installed_files(task, self._seen_by(play, task), self.files)
        ]

    @property
    def candidates(self) -> list[InstalledFile]:
        """The configuration that its tasks name, whether or not their conditions hold."""
        return [each for _, each in self._by_play]

    @cached_property
    def installed(self) -> list[InstalledFile]:
        """What is, or may be, written, in the order of the tasks."""
        return [each for each in self.candidates if not each.is_skipped]

    @cached_property
    def plays(self) -> list[Play]:
        """Those that configure HTCondor. A play's variables do not outlast it, so others do not count."""
        writing = {play for play, each in self._by_play if not each.is_skipped}
        return [play for play in self.facts.plays if play in writing]

    @cached_property
    def variable_paths(self) -> list[str]:
        return self._paths(self.plays, [each.task for each in self.installed])

    @property
    def variable_paths_of_candidates(self) -> list[str]:
        return self._paths(self.facts.plays, [each.task for each in self.candidates])

    @cached_property
    def variables(self) -> TemplateVariables:
        return self.files.variables(self.variable_paths)

    @property
    def gap(self) -> str:
        """Why it has more files or variables than are here, apart from what its tasks write."""
        for play in self.facts.plays:
            if play.absent_roles:
                return f"the role {play.absent_roles[0]} is not here"
            if play.is_cut_short:
                return TOO_MANY_STEPS
        absent = [(play.path, name) for play in self.plays for name in play.absent_vars]
        return (
            "{} reads variables from {}, which is not found".format(*absent[0]) if absent else self.facts.gap
        )

    def _tags_of(self, installed: InstalledFile) -> list[str]:
        """Return the tags that fill a file, with those of the templates that it includes."""
        task = installed.task
        if task.kind in (TaskKind.TEXT, TaskKind.EDIT):  # Its conditions are read with its text.
            return [*_TAG.findall(str(task.content)), *map(str, task.scope.conditions)]
        paths, tags = [installed.path] if installed.path else [], []
        for path in paths:  # It grows as templates include others.
            own = _TAG.findall(self.files.text(path))
            names = _INCLUDED.findall(" ".join(own))
            found = self.files.existing(
                f"{top}/{name}" for top in (f"{path}/..", *task.folders) for name in names
            )
            paths += [each for each in found if each not in paths]
            tags += own
        return tags

    def _words(self, texts: Sequence[str]) -> set[str]:
        """Return the words of expressions, and of the variables that they lead to."""
        values, found = self.variables.values, set[str]()
        pending = list(texts)
        while pending:
            fresh = set(_WORD.findall(pending.pop())) - found
            found |= fresh
            pending += [
                tag for name in fresh if name in values for tag in _TAG.findall(values[name].span.text)
            ]
        return found

    @cached_property
    def printed_names(self) -> set[str]:
        """The words in the tags of its configuration, among which are its variables."""
        read = (each for each in self.candidates if not (each.is_skipped and each.path))
        return self._words([tag for each in read for tag in self._tags_of(each)])

    @cached_property
    def used_names(self) -> set[str]:
        """Those, and the words that decide which files it gets."""
        tasks = [each.task for each in self.candidates]
        texts = (
            str((task.source, task.destination, task.scope.conditions, task.scope.loop)) for task in tasks
        )
        deciding = [tag for text in texts for tag in _TAG.findall(text)]
        return self.printed_names | self._words(
            [*deciding, *(str(each) for task in tasks for each in task.scope.conditions)]
        )

    @cached_property
    def unknown_names(self) -> set[str]:
        """The variables that are set at run time, and those that differ from one of its tasks to another."""
        found = (self.printed_names & self._run_time_names) | self._unsettled_daemons()
        for play, each in self._by_play:
            if not each.is_skipped:
                own = self.files.variables(self._paths([play], [each.task])).values
                found.update(
                    name
                    for name in self._words(self._tags_of(each)).intersection(self.variables.values)
                    if name not in own or plain_data(own[name]) != plain_data(self.variables.values[name])
                )
        return found

    def _unsettled_daemons(self) -> set[str]:
        """Return the variables that choose its daemons, if they have only a default and some are not here."""
        texts = [self.files.text(each.path) for each in self.installed if each.path] if self.gap else []
        names = self._words(
            [tag for text in texts for line in _DAEMONS.findall(text) for tag in _TAG.findall(line)]
        )
        values = self.variables.values
        return {
            name for name in names.intersection(values) if "defaults" in values[name].span.path.split(os.sep)
        }

    def is_needed(self, path: str) -> bool:
        """Return whether a source of variables sets one that the host's configuration uses, or may."""
        variables = self.files.variables([path])
        is_unseen = path in self.files.errors or variables.has_hidden_names
        return not self.used_names.isdisjoint(variables.values) or (is_unseen and bool(self.printed_names))
