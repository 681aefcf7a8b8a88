"""The kinds of host that Salt's `top.sls` configures, each with the files that its states install."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

from condorlint.catalog.file_names import load_position
from condorlint.init.destinations import (
    CE_INSTANCE,
    instance_of,
    is_configuration_path,
    site_name,
)
from condorlint.init.names import LONE_NAME
from condorlint.init.proposals import ProposedSite
from condorlint.init.tree_files import TreeFiles, as_list, as_table

_EVERY_HOST = "*"
_SCHEME = "salt://"
_HARMLESS = ("directory", "absent", "exists")  # functions of `file` that write no text


def salt_sites(files: TreeFiles) -> Iterator[ProposedSite]:
    """Yield a site for each target that gets configuration. Pillars are not read, so tags stay unknown."""
    for top in (path for path in files.yaml_paths if os.path.basename(path) == "top.sls"):
        root = os.path.dirname(top) or os.curdir
        for targets in map(as_table, as_table(files.data(top)).values()):
            shared = _States(files, root, as_list(targets.get(_EVERY_HOST)))
            own = {
                target: _States(files, root, [*as_list(targets.get(_EVERY_HOST)), *as_list(names)])
                for target, names in targets.items()
            }
            kinds = {target: each for target, each in own.items() if each.sources != shared.sources}
            for target, states in (kinds or {LONE_NAME: shared}).items():
                yield from states.sites("-".join(re.findall(r"\w+", target.rpartition(":")[2])) or LONE_NAME)


class _States:
    def __init__(self, files: TreeFiles, root: str, names: Sequence[Any]) -> None:
        self._files = files
        self._root = root
        self._seen: set[str] = set()
        self.sources: dict[str, str] = {}  # by destination
        self.gaps: list[str] = []
        for name in names:
            if isinstance(name, str):  # A table says how the target is matched.
                self._read(os.path.join(root, *name.split(".")))

    def sites(self, name: str) -> Iterator[ProposedSite]:
        for instance in sorted(set(map(instance_of, self.sources))):
            own = sorted((each for each in self.sources if instance_of(each) == instance), key=load_position)
            paths = list(dict.fromkeys(self.sources[each] for each in own))
            site = ProposedSite(site_name(name, instance), paths, LONE_NAME, is_ce=instance == CE_INSTANCE)
            yield site._replace(gap=next(iter(self.gaps), ""))

    def _read(self, stem: str) -> None:
        found = self._files.existing([f"{stem}.sls", os.path.join(stem, "init.sls")])
        if not found and "condor" in os.path.basename(stem).lower():
            self.gaps.append(f"the state {os.path.basename(stem)} is not here")
        if not found or found[0] in self._seen:
            return
        path = found[0]
        self._seen.add(path)
        text = self._files.text(path)
        if "{%" in text or self._files.data(path) is None:
            if "condor" in f"{path} {text}".lower():
                self.gaps.append(f"what {path} installs is not read")
            return
        states = dict(as_table(self._files.data(path)))
        for name in map(str, as_list(states.pop("include", None))):
            self._read(
                os.path.join(os.path.dirname(path) if name[:1] == "." else self._root, *name.split("."))
            )
        for identifier, state in states.items():
            for key, arguments in as_table(state).items():
                if key.partition(".")[0] == "file":
                    self._file_state(path, identifier, key.partition(".")[2], as_list(arguments))

    def _file_state(self, path: str, identifier: str, function: str, arguments: list[Any]) -> None:
        function = function or next((each for each in arguments if isinstance(each, str)), "")
        options = {key: value for each in arguments for key, value in as_table(each).items()}
        destination, source = str(options.get("name", identifier)), options.get("source")
        is_known = isinstance(source, str) and source.startswith(_SCHEME)
        found = self._files.existing(
            [os.path.join(self._root, str(source)[len(_SCHEME) :])] if is_known else []
        )
        copies = [("", destination)]
        if found and function == "recurse":
            copies = list(self._files.copies(found[0], destination))
        elif found and function == "managed" and self._files.disk.is_file(found[0]):
            copies = [(found[0], destination)]
        for own, target in copies:
            if own and is_configuration_path(target):
                self.sources[target] = own
            elif is_configuration_path(target) and function not in _HARMLESS:
                self.gaps.append(f"what {path} writes to {target} is not read")
