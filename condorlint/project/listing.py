"""The files to load for a path that the user or the settings name."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence

from condorlint.catalog.file_names import ROOT_NAME, LoadStage, load_stage
from condorlint.config.documents import Document
from condorlint.config.loading import FileToLoad
from condorlint.project.discovery import Finder, tree_of
from condorlint.project.embedded import BlockFinder
from condorlint.project.grouping import is_root
from condorlint.project.recognition import is_config_folder
from condorlint.project.settings import Settings
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile


class PathLister:
    def __init__(self, finder: Finder, blocks: BlockFinder, settings: Settings) -> None:
        self.finder = finder
        self.blocks = blocks
        self.settings = settings
        self.disk = finder.disk

    def entries(self, path: str, is_declared: bool = False) -> list[FileToLoad]:
        unavailable = [
            FileToLoad(SourceFile(folder, "", editable=False), why_unread=reason)
            for folder, reason in self.disk.unavailable_folders(path).items()
        ]
        if not self.disk.is_folder(path):
            return unavailable or self._entries_of_file(path)
        root = os.path.join(path, ROOT_NAME)
        tree = tree_of(self.disk, path, self.settings.folder)
        entries = (
            [FileToLoad(self.finder.cache.file(root), True)]
            if self.disk.is_file(root) and self.disk.is_within(root, tree)
            else []
        )
        found = list(self._documents_below(path, tree, is_declared))
        # The `.local` file goes last, because it overrides config.d.
        found.sort(key=lambda each: load_stage(self.disk.absolute(each.file.path)) is LoadStage.LOCAL)
        entries += [FileToLoad(document.file, is_optional=True) for document in found]
        entries += unavailable
        entries += [
            FileToLoad(SourceFile(name, "", editable=False), failure=error)
            for name, error in self.finder.excluded_failures.items()
            if self.disk.is_within(name, path)
            and (is_declared or self._is_read_with(os.path.dirname(name), path))
        ]
        entries = entries or self.blocks.on_one_host(self.blocks.below(path, tree))
        if not entries and not is_declared:
            raise InputError("holds no HTCondor configuration", path)
        return entries

    def base_entries(self, paths: Sequence[str]) -> list[FileToLoad]:
        found = (entry for path in paths for entry in self.entries(path, is_declared=True))
        return [entry._replace(is_base=True, is_optional=True) for entry in found]

    def on_base(self, paths: Sequence[str], entries: Sequence[FileToLoad]) -> list[FileToLoad]:
        """Return `entries` after the files of the base in `paths`. A file that is in both is the base's."""
        base = self.base_entries(paths)
        files = {entry.file for entry in base}
        return [*base, *(entry for entry in entries if entry.file not in files)]

    def _entries_of_file(self, path: str) -> list[FileToLoad]:
        file = self.named_file(path)
        blocks = self.blocks.named(file)
        if blocks is None:
            return [FileToLoad(file, is_root(self.disk, path))]
        if not blocks:
            raise InputError("holds no HTCondor configuration", file.path)
        return self.blocks.on_one_host(blocks)

    def _documents_below(self, top: str, tree: str, is_declared: bool) -> Iterator[Document]:
        drop_ins: list[str] = []
        for folder, documents in self._folders_of_site(top, tree, is_declared):
            if any(self.disk.is_within(folder, each) for each in drop_ins):
                name = os.path.normpath(folder)
                self.finder.note(f"{name} is left out: HTCondor reads no folder inside a config.d")
                continue
            if is_config_folder(self.disk, folder):
                drop_ins.append(folder)
            yield from documents

    def _folders_of_site(self, top: str, tree: str, is_declared: bool) -> list[tuple[str, list[Document]]]:
        """Return the folders that make a site of `top`, with their files, excluded ones too.

        Where the settings do not declare the site, it is a search that finds its subfolders. That passes
        over those with only excluded files, unless there is nothing else.
        """
        is_read = is_declared or is_config_folder(self.disk, top)
        if not is_declared:
            searched = [
                (folder, documents)
                for folder, documents in self.finder.below(top, tree, is_read)
                if self._is_read_with(folder, top) or not self.are_excluded(each.file for each in documents)
            ]
            if searched or not self.settings.exclude:
                return searched
        return list(self.finder.below(top, tree, is_read, enters_excluded=True))

    def _is_read_with(self, folder: str, top: str) -> bool:
        """Return whether `folder` is `top` or the `config.d` in it."""
        name = self.disk.relative(folder, top)
        return name == os.curdir or (os.sep not in name and is_config_folder(self.disk, folder))

    def are_excluded(self, files: Iterable[SourceFile]) -> bool:
        return all(self.settings.excludes(file.path) for file in files)

    def named_file(self, path: str) -> SourceFile:
        file = self.finder.cache.file(path)
        if file.text.count("\0") > 1:
            line = file.position(file.text.index("\0"))[0]
            raise InputError(
                "holds NUL bytes: it is binary data, or UTF-16 without a byte order mark", file.path, line
            )
        return file
