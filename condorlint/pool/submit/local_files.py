"""The files and folders without which condor_submit refuses a job, as far as the tree shows them."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from typing import NamedTuple

from condorlint.config.sources import Sources
from condorlint.pool.submit.changes import SubmitSetting
from condorlint.source.certainty import Doubt, DoubtKind
from condorlint.source.characters import shorten
from condorlint.source.disk import Disk
from condorlint.source.holes import has_hole

_LONGEST_SHEBANG = 1024
_LONGEST_NAME = 200
_REMEDY = "put the real one in its place, since condor_submit would refuse the job as it is"


class FileRole(Enum):
    """The value is how reports name it."""

    FOLDER = "initial folder"
    EXECUTABLE = "executable"
    PROXY = "proxy"
    INPUT = "input file"


class NeededFile(NamedTuple):
    role: FileRole
    path: str  # absolute
    setting: SubmitSetting

    @property
    def title(self) -> str:
        name = self.path if self.role is FileRole.INPUT else self.setting.text
        return f"the {self.role.value} `{shorten(name, _LONGEST_NAME)}`"


class FileReview(NamedTuple):
    """At most one of each for a role, since every job of a cluster may name its own file."""

    doubts: list[Doubt]  # condor_submit would refuse these as they are here, but it may run elsewhere
    assumptions: list[str]


def review_files(needed: Iterable[NeededFile], sources: Sources) -> FileReview:
    doubts: dict[FileRole, Doubt] = {}
    assumptions: dict[FileRole, str] = {}
    for each in {(each.role, each.path): each for each in needed}.values():
        path = _local_path(each.path, sources)
        if path is None:
            if each.role is not FileRole.PROXY:  # Even one that is here is only taken to be valid.
                assumptions.setdefault(each.role, f"{each.title} is taken to exist on the submit host")
        elif each.role not in doubts and (fault := _fault(each.role, path, sources.disk)):
            doubts[each.role] = Doubt(
                DoubtKind.UNKNOWN_VALUE, f"{each.title}, which {fault} here", each.setting.span, _REMEDY
            )
    return FileReview(list(doubts.values()), list(assumptions.values()))


def _local_path(name: str, sources: Sources) -> str | None:
    """Return where to look, or None. A staged host need not have the files of its users."""
    path = None if has_hole(name) else sources.locate(name)
    if path is not None and sources.disk.exists(path):
        return path
    is_in_tree = path is not None and sources.disk.is_within(name, sources.tree)
    return name if is_in_tree and not sources.disk.is_denied(name) else None


def _fault(role: FileRole, path: str, disk: Disk) -> str | None:
    if not disk.exists(path):
        return "does not exist"
    if role is FileRole.FOLDER:
        return None if disk.is_folder(path) else "is no folder"
    if role is FileRole.INPUT or not disk.is_file(path):
        return None
    if not disk.size(path):
        return "is empty"
    return "is a script with DOS line ends" if role is FileRole.EXECUTABLE and _is_dos(path, disk) else None


def _is_dos(path: str, disk: Disk) -> bool:
    with suppress(OSError), disk.open(path) as stream:
        line = stream.readline(_LONGEST_SHEBANG)
        return line.startswith(b"#!") and line.endswith(b"\r\n")
    return False
