"""Keeping each side of a comparison to its own files, whatever names its configuration has for them."""

from __future__ import annotations

import os

from condorlint.config.sources import Sources, is_within
from condorlint.project.discovery import git_work_tree


class OwnFolderSources(Sources):
    """For the side that is at `named`. Relative names start from its folder, as on the other side."""

    def __init__(self, usual: Sources, named: str) -> None:
        self._is_file = not os.path.isdir(named)
        base = os.path.dirname(named) or "." if self._is_file else named
        super().__init__(usual.tree, base, usual.root, usual.allow_commands, usual.cache)
        self._usual = usual

    def locate(self, name: str) -> str | None:
        """A file that is written to be loaded from the current folder still finds what it names."""
        own, usual = super().locate(name), self._usual.locate(name)
        is_missing = own is None or not os.path.exists(own)
        return usual if self._is_file and is_missing and usual and os.path.exists(usual) else own

    def name_for(self, path: str) -> str:
        """Never absolute, so that CONFIG_ROOT does not tell the sides apart."""
        return os.path.relpath(path, self.base)


class CopiedSources(Sources):
    """For a copy of a work tree, whose current folder is the twin of `original`."""

    def __init__(self, usual: Sources, original: str) -> None:
        super().__init__(usual.tree, usual.base, usual.root, usual.allow_commands, usual.cache)
        self._original = original
        self._work_tree = git_work_tree(original) or original

    def locate(self, name: str) -> str | None:
        """An absolute name in the work tree means the file in the copy."""
        if os.path.isabs(name) and is_within(name, self._work_tree):
            twin = os.path.relpath(os.path.realpath(name), self._original)
            return twin if self.may_read(twin) else None
        return super().locate(name)
