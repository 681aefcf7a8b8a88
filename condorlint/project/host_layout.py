"""Inferring where a host's absolute paths lie, from where a site's files are in the repository.

Besides the folder that stands for /etc/condor, the one `config.d` beside a root stands for the last such
folder in LOCAL_CONFIG_DIR, or the one under /etc. A `condor_config.local` beside a root stands for that
file, wherever the root expects it. An inferred path never changes the order that `config` or `-c` gives.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from functools import partial

from condorlint.catalog.file_names import HOMES
from condorlint.config.host_paths import HostPaths, PathPairs
from condorlint.config.loading import FileToLoad
from condorlint.project.ce import CE_FOLDERS
from condorlint.project.discovery import Finder
from condorlint.project.recognition import is_config_folder
from condorlint.source.disk import Disk, PathKind
from condorlint.source.errors import InputError

_MIRROR = re.compile(r"(.*)/etc/condor(?:-ce)?(?:/|\Z)")


def infer_host_paths(finder: Finder, entries: Sequence[FileToLoad], listed: Sequence[str]) -> HostPaths:
    """Return what the layout of `entries` says. `listed` holds the paths that the user gave for them."""
    disk = finder.disk
    on_disk = [each for each in entries if each.file.real_path is not None]
    own = [each for each in on_disk if not each.is_base]
    root = next((each.file.path for each in own if each.is_root), None)
    others = tuple(path for path in listed if root is None or not disk.is_within(root, path))
    return HostPaths(
        inferred=_inferred(disk, root, _folders(own)),
        drop_ins=_drop_ins(finder, _folders(on_disk), None if others else root),
        local_file=None if root is None else f"{root}.local",
        listed=(*(each.file.path for each in on_disk if each.is_base), *others),
        may_add_sources=root is None or not others,
        is_deployed=partial(_is_deployed, finder),
    )


def _drop_ins(finder: Finder, folders: Sequence[str], root: str | None) -> tuple[str, ...]:
    """Return those of `folders` that are named like `config.d`, and last the only such one beside `root`."""
    beside = [] if root is None else _drop_in_folders(finder, os.path.dirname(root) or os.curdir)
    own = beside if len(beside) == 1 else []
    return (*(each for each in folders if is_config_folder(finder.disk, each) and each not in own), *own)


def _inferred(disk: Disk, root: str | None, folders: Sequence[str]) -> PathPairs:
    homes = [
        os.path.normpath(os.path.join(each, os.pardir)) for each in folders if is_config_folder(disk, each)
    ]
    if root is not None:
        homes = [os.path.dirname(root) or os.curdir]
    # The last folder is the host's own, and earlier ones are shared.
    pairs = (pair for home in reversed(homes or folders) for pair in _pairs(disk, home, bool(homes)))
    return tuple(dict.fromkeys(pairs))


def _is_deployed(finder: Finder, path: str) -> bool:
    try:
        return finder.recognise(path, is_folder_read=True) is not None
    except InputError:
        return True  # Loading it records why it cannot be read.


def _folders(entries: Sequence[FileToLoad]) -> list[str]:
    return list(dict.fromkeys(os.path.dirname(each.file.path) or os.curdir for each in entries))


def _drop_in_folders(finder: Finder, home: str) -> list[str]:
    paths = (each.path for each in finder.entries(home) if each.kind is not PathKind.FILE)
    return [
        os.path.normpath(path)
        for path in paths
        if is_config_folder(finder.disk, path) and finder.disk.is_folder(path)
    ]


def _pairs(disk: Disk, folder: str, is_home: bool) -> Iterator[tuple[str, str]]:
    """Yield what a folder says of the host's paths. A home holds a root file or a `config.d`."""
    absolute = disk.absolute(folder)
    if mirror := _MIRROR.match(absolute):
        yield os.sep, disk.relative(mirror[1] or os.sep)
    elif is_home and any(name in CE_FOLDERS for name in absolute.split(os.sep)):
        yield HOMES[1], folder
    elif is_home:
        for home in HOMES[:1] if os.path.basename(absolute) in ("condor", "htcondor") else HOMES:
            yield home, folder
