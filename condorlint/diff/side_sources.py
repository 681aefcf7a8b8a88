"""Making each side of a comparison read its own files."""

from __future__ import annotations

import os

from condorlint.config.sources import FileCache, Sources
from condorlint.project.revisions import RevisionDisk
from condorlint.source.files import SourceFile


class OwnFolderSources(Sources):
    """Sources for the side that the user gave as `named`. Relative names start at that side's folder."""

    def __init__(self, usual: Sources, named: str) -> None:
        self._is_file = not usual.disk.is_folder(named)
        base = os.path.dirname(named) or "." if self._is_file else named
        super().__init__(usual.cache, usual.tree, base, usual.root, usual.allow_commands, usual.host)
        self._usual = usual

    def locate_exactly(self, name: str) -> str | None:
        """Look in the side's folder. If the side is one file, fall back on the usual working directory."""
        own, usual = super().locate_exactly(name), self._usual.locate_exactly(name)
        is_missing = own is None or not self.disk.exists(own)
        return usual if self._is_file and is_missing and usual and self.disk.exists(usual) else own

    def name_for(self, path: str) -> str:
        """Return a relative name, so that CONFIG_ROOT is the same on both sides."""
        return self.disk.relative(path, self.base)


class RevisionCache(FileCache):
    """Reads files outside the revision through the work tree's cache, since a pipe can be read only once."""

    def __init__(self, revision: RevisionDisk, present: FileCache) -> None:
        super().__init__(revision)
        self._revision = revision
        self._present = present

    def file(self, path: str) -> SourceFile:
        is_elsewhere = not self._revision.holds(path)
        is_shared = is_elsewhere and self.disk.real_path(path) == self._present.disk.real_path(path)
        return self._present.file(path) if path == "-" or is_shared else super().file(path)
