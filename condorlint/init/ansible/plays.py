"""What a play does that bears on configuration: its roles, its variables and the files that it writes."""

from __future__ import annotations

import os
import re
from enum import Enum, auto
from typing import Any, NamedTuple

from condorlint.catalog.file_names import DROP_IN_FOLDER, HOMES
from condorlint.config.embedding.yaml_writes import PATH_KEYS
from condorlint.init.ansible.expressions import expression_of
from condorlint.init.ansible.projects import AnsibleProject
from condorlint.init.tree_files import as_list, as_table
from condorlint.project.variables.playbooks import BLOCK_KEYS, ROLE_KEYWORDS, ROLE_MODULES, part_name
from condorlint.project.variables.sources import PART_MARK
from condorlint.source.limits import MAX_PLAY_STEPS

TOO_MANY_STEPS = f"a play has more than the limit of {MAX_PLAY_STEPS:,} tasks and roles"
_COPIERS = ("template", "copy", "synchronize")
_EDITORS = ("lineinfile", "blockinfile")
_OTHER_WRITERS = ("assemble", "get_url", "ini_file", "replace", "unarchive")
_SHELLS = ("shell", "command", "raw")
_TASK_FILES = ("include", "include_tasks", "import_tasks")
_OPTION = re.compile(r"""(\w+)=((?:\{\{.*?\}\}|"[^"]*"|'[^']*'|\S)+)""")  # as in `template: src=a dest=b`
_REDIRECTION = re.compile(r"(?:>|\btee(?: -a)?|\bsed -i.*)\s*(\S*condor\S*)")
_INSTALLER = "get.htcondor.org"  # Its script writes the host's role into `config.d`.


class TaskKind(Enum):
    COPY = auto()  # of a file
    TEXT = auto()  # the whole file, from a text in the task
    EDIT = auto()  # some lines, from a text in the task
    OTHER = auto()


class TaskScope(NamedTuple):
    folder: str  # of the role, or else of the playbook
    trail: tuple[str, ...]  # the files that led here, this one last
    conditions: tuple[Any, ...] = ()
    parts: tuple[str, ...] = ()  # where the playbook gives the role its variables
    loop: tuple[str, Any, str] | None = None  # such as `with_items`, its value, and its variable


class FileTask(NamedTuple):
    """A task that writes a file. Its texts are templates."""

    kind: TaskKind
    source: str
    destination: str
    folders: list[str]  # where `source` is looked for
    scope: TaskScope
    content: dict[str, Any]  # as it is written

    @property
    def path(self) -> str:
        return self.scope.trail[-1]

    @property
    def playbook(self) -> str:
        return self.scope.trail[0]


class Play:
    """`path` is that of its playbook, and empty for a play that is made up."""

    def __init__(self, project: AnsibleProject, content: dict[str, Any], path: str) -> None:
        self._project = project
        self._files = project.files
        self._pattern = content.get("hosts")
        self._steps = 0
        self.path = path
        self.folder = (os.path.dirname(path) or os.curdir) if path else project.home
        self.homes = list(dict.fromkeys([project.home, self.folder]))  # of `group_vars` and of sources
        self.hosts = ":".join(map(str, as_list(self._pattern)))
        self.tasks: list[FileTask] = []
        self.roles: list[str] = []  # their folders
        self.absent_roles: list[str] = []  # named after HTCondor, but not in the tree
        self.absent_vars: list[str] = []  # files of variables that are not found
        self.run_time_names = {
            str(as_table(each).get("name")) for each in as_list(content.get("vars_prompt"))
        }
        self.own_vars = [self._part()] if content.get("vars") else []
        for names in map(
            as_list, as_list(content.get("vars_files"))
        ):  # Of a list, the first that exists counts.
            self._vars_file([str(name) for name in names])
        self.included_vars: list[str] = []
        scope = TaskScope(self.folder, (path,))
        self._walk(content.get("pre_tasks"), scope)
        for role in as_list(content.get("roles")):
            self._role(role if isinstance(role, dict) else {"role": role}, scope)
        self._walk([*as_list(content.get("tasks")), *as_list(content.get("post_tasks"))], scope)

    @property
    def is_cut_short(self) -> bool:
        """Whether it has too many steps to follow, as when its files include one another many times."""
        return self._steps > MAX_PLAY_STEPS

    def _part(self, role: str = "") -> str:
        return f"{self.path}{PART_MARK}{part_name(self._pattern, role)}"

    def _with_folders(self, text: str, scope_folder: str) -> str:
        """Return `text` with the two variables that name folders filled in."""
        text = self._project.in_tree(text)
        folders = {"playbook_dir": self.folder, "role_path": scope_folder}
        return re.sub(
            r"\{\{ *(playbook_dir|role_path) *\}\}",
            lambda found: self._files.disk.absolute(folders[found[1]]),
            text,
        )

    def _vars_file(self, names: list[str]) -> None:
        paths = (
            os.path.join(self.folder, inner, self._with_folders(name, self.folder))
            for name in names
            for inner in ("vars", "")
        )
        found = self._files.existing(paths)[:1]
        self.own_vars += found
        if not found:
            self.absent_vars += names[:1]

    def _role(self, options: dict[str, Any], outer: TaskScope) -> None:
        self._steps += 1
        if self.is_cut_short:
            return
        name = str(options.get("role") or options.get("name"))
        folder = self._project.role_folder(self._with_folders(name, outer.folder), self.folder)
        if folder is None:
            if "condor" in name.lower():
                self.absent_roles.append(name)
            return
        start = self._files.named(
            folder, "tasks", os.path.splitext(str(options.get("tasks_from", "main")))[0]
        )
        if any(path in outer.trail for path in (*start, *self._files.named(folder, "meta", "main"))):
            return
        scope = outer._replace(folder=folder, conditions=(*outer.conditions, *as_list(options.get("when"))))
        given = [*options.keys() - ROLE_KEYWORDS - {"tasks_from"}, *as_table(options.get("vars"))]
        if given and outer.trail == (self.path,):
            scope = scope._replace(parts=(self._part(name),))
        else:
            self.run_time_names.update(given)
        for path in self._files.named(folder, "meta", "main"):
            for each in as_list(as_table(self._files.data(path)).get("dependencies")):
                self._role(each if isinstance(each, dict) else {"role": each}, _inside(scope, path))
        self.roles.append(folder)
        for path in start:
            self._walk(self._files.data(path), _inside(scope, path))

    def _walk(self, tasks: Any, outer: TaskScope) -> None:
        for task in map(as_table, as_list(tasks)):
            self._steps += 1
            if self.is_cut_short:
                return
            conditions = (*outer.conditions, *as_list(task.get("when")))
            scope = outer._replace(conditions=conditions, loop=self._loop(task, outer) or outer.loop)
            self.run_time_names.update(map(str, as_list(task.get("register"))))
            modules = {re.sub(r"^\w+\.\w+\.", "", key): value for key, value in task.items()}
            if modules.keys().isdisjoint(ROLE_MODULES):
                self.run_time_names.update(as_table(task.get("vars")))
            for module, value in modules.items():
                self._step(module, value, task, scope)

    def _loop(self, task: dict[str, Any], scope: TaskScope) -> tuple[str, Any, str] | None:
        kind = next((key for key in task if key == "loop" or key.startswith("with_")), None)
        if kind is None:
            return None
        name, value = str(as_table(task.get("loop_control")).get("loop_var", "item")), task[kind]
        if name != "item":
            self.run_time_names.add(name)
        if isinstance(value, str) and (
            call := re.search(r"""fileglob["'],\s*(["'])([^"']*)\1\s*[,)]""", value)
        ):
            kind, value = "with_fileglob", call[2]
        if kind == "with_fileglob":
            value = [self._with_folders(str(each), scope.folder) for each in as_list(value)]
        return kind, value, name

    def _step(self, module: str, value: Any, task: dict[str, Any], scope: TaskScope) -> None:
        options = {**as_table(task.get("args")), **_options(value)}
        if module in BLOCK_KEYS:
            self._walk(value, scope)
        elif module in ROLE_MODULES:
            own: dict[str, Any] = {key: options[key] for key in ("name", "tasks_from") if key in options}
            self._role({**own, "vars": task.get("vars")}, scope)
        elif module in _TASK_FILES:
            self.run_time_names.update(options.keys() - {"file", "apply"})
            self._include(self._with_folders(str(options.get("file", value)), scope.folder), scope)
        elif module == "set_fact":
            self.run_time_names.update(options)
        elif module == "include_vars":
            self._include_vars(
                self._with_folders(str(options.get("file", value)), scope.folder), options, scope
            )
        elif module in _SHELLS:
            text = str(options.get("cmd", value))
            installed = [f"{HOMES[0]}/{DROP_IN_FOLDER}"] if _INSTALLER in text else []
            for path in [*_REDIRECTION.findall(text), *installed]:
                self.tasks.append(FileTask(TaskKind.OTHER, "", path.strip("\"'"), [], scope, task))
        elif module in (*_COPIERS, *_EDITORS, *_OTHER_WRITERS) or (module == "file" and "src" in options):
            self._writer(module, options, task, scope)

    def _writer(self, module: str, options: dict[str, Any], task: dict[str, Any], scope: TaskScope) -> None:
        kind = TaskKind.EDIT if module in _EDITORS else TaskKind.OTHER
        if module in _COPIERS and not options.get("remote_src"):
            kind = TaskKind.COPY if "src" in options else TaskKind.TEXT
        inner = "templates" if module == "template" else "files"
        tops = (scope.folder, os.path.dirname(scope.trail[-1]), *reversed(self.homes))
        folders = [os.path.join(top, each) for top in tops for each in (inner, "")]
        source = self._with_folders(str(options["src"]), scope.folder) if kind is TaskKind.COPY else ""
        destination = next((str(options[key]) for key in PATH_KEYS if key in options), "")
        self.tasks.append(FileTask(kind, source, destination, folders, scope, task))

    def _include(self, name: str, scope: TaskScope) -> None:
        """Follow an included file of tasks. A name with a tag in it may mean any of those beside this one."""
        folders = (
            os.path.dirname(scope.trail[-1]) or os.curdir,
            os.path.join(scope.folder, "tasks"),
            scope.folder,
        )
        name = re.split(r"\s+\w+=(?![^{]*\}\})", name)[0].strip()
        if "{{" not in name:
            found = dict.fromkeys(
                self._files.existing(os.path.join(each, name) for each in folders)[:1], "true"
            )
        else:
            inner, own = os.path.split(name) if "{{" not in os.path.dirname(name) else ("", name)
            pattern = ".*".join(map(re.escape, re.split(r"\{\{.*?\}\}", own)))
            found = {
                path: f"{expression_of(own)} == {expression_of(os.path.basename(path))}"
                for path in self._files.children(os.path.join(folders[0], inner))
                if re.fullmatch(pattern, os.path.basename(path))
            }
        for path, condition in found.items():
            if path not in scope.trail:
                conditions = scope.conditions if condition == "true" else (*scope.conditions, condition)
                self._walk(self._files.data(path), _inside(scope, path)._replace(conditions=conditions))

    def _include_vars(self, name: str, options: dict[str, Any], scope: TaskScope) -> None:
        tops = [os.path.join(top, inner) for top in (scope.folder, self.folder) for inner in ("vars", "")]
        paths = self._files.existing(os.path.join(top, str(options.get("dir", name))) for top in tops)[:1]
        if "name" in options:  # All that it reads goes into this one variable.
            self.run_time_names.add(str(options["name"]))
        elif paths and not scope.conditions:
            self.included_vars += paths
        elif paths := paths or self._files.children(tops[0]):
            others = (path for path in paths if not os.path.basename(path).startswith("main."))
            self.run_time_names.update(self._files.variables(others).values)
        else:
            self.absent_vars.append(name)


def _inside(scope: TaskScope, path: str) -> TaskScope:
    return scope._replace(trail=(*scope.trail, path))


def _options(value: Any) -> dict[str, Any]:
    if isinstance(value, str):
        return {key: text.strip("\"'") for key, text in _OPTION.findall(value)}
    return as_table(value)


def find_plays(project: AnsibleProject) -> list[Play]:
    entries = [(path, as_table(each)) for path in project.playbooks for each in project.files.data(path)]
    plays = [Play(project, entry, path) for path, entry in entries if "hosts" in entry]
    given = {name for _, entry in entries if "hosts" not in entry for name in as_table(entry.get("vars"))}
    for play in plays:  # An import may give a playbook variables.
        play.run_time_names |= given
        if play.is_cut_short:
            project.files.workspace.notices.append(f"{play.path}: {TOO_MANY_STEPS}, so the rest is left out")
    return plays
