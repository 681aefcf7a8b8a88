"""Which configuration files a task installs on a host with given variables, and where."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from condorlint.config.templating.jinja.evaluation import evaluate
from condorlint.config.templating.jinja.parsing import UnsupportedTemplateError
from condorlint.config.templating.variables import TemplateVariables
from condorlint.init.ansible.files import AnsibleFiles, as_list
from condorlint.init.ansible.plays import FileTask
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile

_DESTINATION = re.compile(r"(?i)condor.*/config\.d(/[^/]*)?$|(^|/)condor_config(\.local)?$")
_IN_GROUP = re.compile(
    r"""inventory_hostname\s+((?:not\s+)?in)\s+groups(?:\[["']([\w.-]+)["']\]|\.(\w+)\b(?!\())"""
)
_ITEM_LOOPS = {"loop": "", "with_list": "", "with_items": " | flatten(1)", "with_dict": " | dict2items"}


class InstalledFile(NamedTuple):
    path: str  # empty if the text is not in a file that is known
    destination: str
    is_installed: bool | None  # whether the task's conditions hold; None if that is not known
    task: FileTask

    @property
    def is_for_ce(self) -> bool:
        return "condor-ce" in self.destination


def installed_files(
    task: FileTask, variables: TemplateVariables, groups: Sequence[str], files: AnsibleFiles
) -> Iterator[InstalledFile]:
    """Yield the configuration that `task` names, for a host that is in `groups`."""
    if not re.search(r"(?i)condor|config\.d|\{\{", task.destination):
        return
    for source, destination in _pairs(task, "true", variables, files):
        for path, target in _copies(source, destination, task, files):
            if _DESTINATION.search(target) or (path in files.configuration and "condor" in target):
                condition = _condition(task, groups)
                may_run, may_not = (
                    (source, destination) in _pairs(task, each, variables, files)
                    for each in (condition, f"not ({condition})")
                )
                yield InstalledFile(path, target, None if may_run == may_not else may_run, task)


def _condition(task: FileTask, groups: Sequence[str]) -> str:
    """Return the task's conditions as one expression, with the host's groups filled in."""
    text = " and ".join(f"({_bare(each)})" for each in task.conditions) or "true"
    text = _IN_GROUP.sub(lambda found: f"'{found[2] or found[3]}' {found[1]} group_names", text)
    return re.sub(r"\bgroup_names\b", lambda _found: json.dumps(groups[1:]), text)


def _bare(expression: object) -> str:
    """Return an expression without the braces that it may be written in."""
    return re.sub(r"(?s)^\s*\{\{(.*)\}\}\s*$", r"\1", str(expression))


def _pairs(
    task: FileTask, condition: str, variables: TemplateVariables, files: AnsibleFiles
) -> list[tuple[str, str]]:
    """Return the source and the destination for each item where `condition` may hold. Unknown tags stay."""
    line = f"{{% if {condition} %}}\n{task.source}\t{task.destination}\n{{% endif %}}\n"
    template = f"{{% for item in {_items(task, files)} %}}\n{line}{{% endfor %}}\n"
    try:
        text = evaluate(SourceFile(task.path, template), variables, lambda _name: None).text.text
    except (InputError, UnsupportedTemplateError):
        return [(task.source, task.destination)]
    return [(each.partition("\t")[0], each.partition("\t")[2]) for each in text.split("\n") if "\t" in each]


def _items(task: FileTask, files: AnsibleFiles) -> str:
    """Return an expression for what the task loops over."""
    kind, value = task.loop or ("loop", [""])
    if kind == "with_fileglob":
        patterns = (os.path.join(folder, str(each)) for folder in task.folders for each in as_list(value))
        found = (
            path
            for pattern in map(os.path.normpath, patterns)
            for path in files.children(os.path.dirname(pattern) or os.curdir)
            if fnmatchcase(path, pattern)
        )
        return json.dumps([files.disk.absolute(path) for path in dict.fromkeys(found)])
    if kind not in _ITEM_LOOPS:
        return "lookup()"
    if isinstance(value, list):
        items = (
            _bare(each)
            if str(each).startswith("{{") and str(each).endswith("}}")
            else json.dumps(each, default=str)
            for each in value
        )
        return f"[{', '.join(items)}]{_ITEM_LOOPS[kind]}"
    return (
        f"({_bare(value) if isinstance(value, str) else json.dumps(value, default=str)}){_ITEM_LOOPS[kind]}"
    )


def _copies(source: str, destination: str, task: FileTask, files: AnsibleFiles) -> Iterator[tuple[str, str]]:
    """Yield each file that `source` stands for, with the path that it gets."""
    found = files.existing(os.path.join(folder, source) for folder in task.folders) if source else []
    found = found or [path for path in files.configuration if source and path.endswith(os.sep + source)]
    if not found:
        yield "", destination
        return
    path = files.disk.relative(found[0])
    is_into_folder = destination.endswith(("/", "/config.d"))
    if files.disk.is_folder(path):
        folder = destination if source.endswith("/") else os.path.join(destination, os.path.basename(path))
        inner = filter(files.disk.is_file, files.children(path))
        yield from ((each, os.path.join(folder, os.path.basename(each))) for each in inner)
    else:
        yield path, os.path.join(destination, os.path.basename(path)) if is_into_folder else destination
