"""What a play does that bears on configuration: its roles, its variables and the files that it writes."""

from __future__ import annotations

import os
import re
from typing import Any, NamedTuple

from condorlint.init.ansible.files import AnsibleFiles, as_list, as_table

_WRITERS = ("template", "copy", "lineinfile", "blockinfile")
_TASK_FILES = ("include", "include_tasks", "import_tasks")
_ROLE_TASKS = ("include_role", "import_role")
_ROLE_KEYS = {"role", "name", "when", "tags", "vars", "become"}
_UNDECIDED = "ansible_facts"  # a condition whose truth is never known
_OPTION = re.compile(r"""(\w+)=((?:\{\{.*?\}\}|"[^"]*"|'[^']*'|\S)+)""")  # as in `template: src=a dest=b`


class FileTask(NamedTuple):
    """A task that writes a file. Its texts are templates."""

    source: str  # empty if the text is in the task itself
    destination: str
    loop: tuple[str, Any] | None  # such as `with_items`, and its value
    conditions: tuple[Any, ...]
    folders: list[str]  # where `source` is looked for
    path: str


class _Scope(NamedTuple):
    folder: str  # of the role, or else of the playbook
    conditions: tuple[Any, ...]
    trail: tuple[str, ...]  # the files that led here, this one last


class Play:
    """`homes` are the playbook's folder and the project's, in which roles and variables are looked for."""

    def __init__(self, files: AnsibleFiles, content: dict[str, Any], path: str, homes: list[str]) -> None:
        self._files = files
        self.homes = homes
        self.hosts = ":".join(map(str, as_list(content.get("hosts"))))
        self.tasks: list[FileTask] = []
        self.roles: list[str] = []  # their folders
        self.absent_condor_roles: list[str] = []  # named after HTCondor, but not in the tree
        self.inline = dict.fromkeys(as_table(content.get("vars")), path)  # variables, each with its file
        names = (str(name) for each in as_list(content.get("vars_files")) for name in as_list(each))
        self.vars_files = files.existing(os.path.join(homes[0], name) for name in names)
        self.included_vars: list[str] = []
        scope = _Scope(homes[0], (), (path,))
        self._walk(content.get("pre_tasks"), scope)
        for role in as_list(content.get("roles")):
            self._role(role, scope)
        self._walk([*as_list(content.get("tasks")), *as_list(content.get("post_tasks"))], scope)

    def _role(self, entry: Any, outer: _Scope) -> None:
        options = entry if isinstance(entry, dict) else {"role": entry}
        name = str(options.get("role") or options.get("name"))
        paths = (os.path.join(home, inner, name) for home in self.homes for inner in ("roles", ""))
        folder = next(filter(self._files.disk.is_folder, self._files.existing(paths)), None)
        if folder is None:
            if "condor" in name.lower():
                self.absent_condor_roles.append(name)
            return
        if folder in outer.trail:
            return
        self._note([*options.keys() - _ROLE_KEYS, *as_table(options.get("vars"))], outer)
        conditions = (*outer.conditions, *as_list(options.get("when")))
        for path in self._files.named(folder, "meta", "main"):
            for dependency in as_list(as_table(self._files.data(path)).get("dependencies")):
                self._role(dependency, _Scope(folder, conditions, (*outer.trail, folder, path)))
        self.roles.append(folder)
        start = os.path.splitext(str(options.get("tasks_from", "main")))[0]
        for path in self._files.named(folder, "tasks", start):
            self._walk(self._files.data(path), _Scope(folder, conditions, (*outer.trail, folder, path)))

    def _note(self, names: list[str], scope: _Scope) -> None:
        self.inline.update(dict.fromkeys(names, scope.trail[-1]))

    def _walk(self, tasks: Any, outer: _Scope) -> None:
        for task in map(as_table, as_list(tasks)):
            scope = outer._replace(conditions=(*outer.conditions, *as_list(task.get("when"))))
            self._note([*as_table(task.get("vars")), *map(str, as_list(task.get("register")))], scope)
            for key, value in task.items():
                self._step(re.sub(r"^ansible\.(builtin|legacy)\.", "", key), value, task, scope)

    def _step(self, module: str, value: Any, task: dict[str, Any], scope: _Scope) -> None:
        options = _options(value)
        if module in ("block", "always"):
            self._walk(value, scope)
        elif module in _ROLE_TASKS:
            self._role(options, scope)
        elif module in _TASK_FILES:
            self._include(str(options.get("file", value)), scope)
        elif module == "set_fact":
            self._note(list(options), scope)
        elif module == "include_vars":
            self._include_vars(str(options.get("file", value)), scope)
        elif module in _WRITERS:
            kind = "templates" if module == "template" else "files"
            folders = [
                os.path.join(top, inner) for top in (scope.folder, *self.homes) for inner in (kind, "")
            ]
            loop = next((each for each in task.items() if each[0] == "loop" or each[0][:5] == "with_"), None)
            source, destination = options.get("src", ""), options.get("dest") or options.get("path", "")
            self.tasks.append(
                FileTask(str(source), str(destination), loop, scope.conditions, folders, scope.trail[-1])
            )

    def _include(self, name: str, scope: _Scope) -> None:
        """Follow an included file of tasks. A name with a tag in it may mean any of those beside this one."""
        folder = os.path.dirname(scope.trail[-1])
        paths = self._files.existing(
            os.path.join(each, name.partition(" ")[0]) for each in (folder, scope.folder)
        )[:1]
        if "{{" in name:
            pattern = ".*".join(map(re.escape, re.split(r"\{\{.*?\}\}", name)))
            paths = [
                each for each in self._files.children(folder) if re.fullmatch(pattern, os.path.basename(each))
            ]
            scope = scope._replace(conditions=(*scope.conditions, _UNDECIDED))
        for path in paths:
            if path not in scope.trail:
                self._walk(self._files.data(path), scope._replace(trail=(*scope.trail, path)))

    def _include_vars(self, name: str, scope: _Scope) -> None:
        paths = self._files.existing(os.path.join(scope.folder, inner, name) for inner in ("vars", ""))[:1]
        if paths and not scope.conditions:
            self.included_vars += paths
            return
        for path in paths or self._files.children(os.path.join(scope.folder, "vars")):
            if not os.path.basename(path).startswith("main."):
                self.inline.update(dict.fromkeys(as_table(self._files.data(path)), path))


def _options(value: Any) -> dict[str, Any]:
    if isinstance(value, str):
        return {key: text.strip("\"'") for key, text in _OPTION.findall(value)}
    return as_table(value)


def find_plays(files: AnsibleFiles, home: str) -> list[Play]:
    """Return the plays of the playbooks in the folder `home` and in its `playbooks`."""
    plays = []
    for folder in files.existing([home, os.path.join(home, "playbooks")]):
        for path in files.children(folder):
            if path.endswith((".yml", ".yaml")) and isinstance(content := files.data(path), list):
                homes = list(dict.fromkeys([folder, home]))
                plays += [
                    Play(files, each, path, homes) for each in map(as_table, content) if "hosts" in each
                ]
    return plays
