"""Files as they would be if some unsaved changes were saved."""

from __future__ import annotations

import io
from collections.abc import Mapping
from typing import BinaryIO

from condorlint.source.disk import Disk, FolderEntry, PathKind


class Overlay(Disk):
    """Another disk, on which some existing files have new contents. Programs see only the saved files."""

    def __init__(self, under: Disk, contents: Mapping[str, bytes]) -> None:
        super().__init__(under.base)
        self._under = under
        self._contents = {under.real_path(path): data for path, data in contents.items()}

    def size(self, path: str) -> int:
        data = self._contents.get(self.real_path(path))
        return self._under.size(path) if data is None else len(data)

    def open(self, path: str) -> BinaryIO:
        data = self._contents.get(self.real_path(path))
        return self._under.open(path) if data is None else io.BytesIO(data)

    def is_read_only(self, path: str) -> bool:
        return self._under.is_read_only(path)

    def real_path(self, path: str) -> str:
        return self._under.real_path(path)

    def kind(self, path: str, *, follow_link: bool = True) -> PathKind:
        return self._under.kind(path, follow_link=follow_link)

    def entries(self, folder: str) -> list[FolderEntry]:
        return self._under.entries(folder)

    def folder_for_programs(self, folder: str) -> str:
        return self._under.folder_for_programs(folder)

    def unavailable_folders(self, path: str) -> dict[str, str]:
        return self._under.unavailable_folders(path)
