"""Finding the blocks of configuration in YAML files, scripts, Dockerfiles and Terraform.

If the evidence is thin, or the write is conditional, a block's findings are at most warnings. `-c`, `diff`
and a site load a file's blocks together, and a folder's only if it has no other configuration.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from condorlint.catalog.file_names import load_position
from condorlint.config.documents import Document
from condorlint.config.embedding.blocks import Block, EmbeddedFile
from condorlint.config.embedding.hosts import (
    host_language,
    is_read_by_htcondor,
    may_be_a_host,
    may_hold_configuration,
    may_write_configuration,
)
from condorlint.config.loading import FileToLoad
from condorlint.project.discovery import Finder
from condorlint.project.recognition import (
    NameHint,
    hint_of,
    is_beyond_doubt,
    is_configuration,
    sets_a_knob,
    starts_with_prose,
)
from condorlint.source.disk import PathKind
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile
from condorlint.source.holes import has_hole

_STANDARD_ERROR = ("2", "/dev/stderr")


class BlockFinder:
    """Takes a block for configuration only if its destination or its content shows that it is."""

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._disk = finder.disk
        self._blocks: dict[SourceFile, list[FileToLoad]] = {}
        self._failures: dict[SourceFile, list[InputError]] = {}

    def below(self, top: str, tree: str) -> Iterator[FileToLoad]:
        """Yield the blocks of the files in and below `top`, except for excluded ones."""
        for folder in self._finder.folders(top):
            for name, path, kind in self._finder.entries(folder):
                is_inside = kind is PathKind.FILE or (
                    kind is PathKind.LINK and self._disk.is_file(path) and self._disk.is_within(path, tree)
                )
                if is_inside and may_be_a_host(name):
                    yield from self.found_in(path)

    def found_in(self, path: str) -> list[FileToLoad]:
        """Return the blocks of a file that was not asked for. If it cannot be read, that is a notice."""
        try:
            text = self._finder.peek(path)
            if not (host_language(path, text) and may_hold_configuration(text)) or self._finder.is_excluded(
                path
            ):
                return []
            host = self._finder.cache.file(path)
            blocks = self._of(host)
        except InputError as error:
            self._finder.pass_over(path, error, is_needed=False)
            return []
        if may_write_configuration(text):
            self._note_failures(host)
        return blocks

    def named(self, file: SourceFile) -> list[FileToLoad] | None:
        """Return the blocks of a file that the user named, or None if it is to be read as it stands."""
        if host_language(file.path, file.text) is None:
            return None
        blocks = self._of(file)
        if not blocks and self._is_misnamed(file):
            return None
        if not blocks and self._failures[file]:
            raise self._failures[file][0]
        self._note_failures(file)
        return blocks

    def _is_misnamed(self, file: SourceFile) -> bool:
        """Return whether a file that is named like YAML or a script is plain configuration."""
        document = self._finder.cache.document(file, self._finder.version)
        return is_configuration(self._disk, document, NameHint.NONE)

    def _note_failures(self, host: SourceFile) -> None:
        for failure in self._failures[host]:
            notice = f"{host.path}:{failure.line}: a part is left out, because it {failure.cause}"
            self._finder.note(notice)

    def _of(self, host: SourceFile) -> list[FileToLoad]:
        if host not in self._blocks:
            from condorlint.config.embedding.extraction import extract

            language = host_language(host.path, host.text)
            assert language is not None
            files, self._failures[host] = extract(host, language)
            self._blocks[host] = list(filter(None, map(self._judged, files)))
        return self._blocks[host]

    def _judged(self, file: EmbeddedFile) -> FileToLoad | None:
        document, block = self._finder.cache.document(file, self._finder.version), file.block
        hint = hint_of(self._disk, file.judged_path)
        if hint is NameHint.AGAINST:
            return None
        if not _has_a_statement(document):  # Variables may give it some.
            return FileToLoad(file) if block.tasks and is_read_by_htcondor(block.destination) else None
        if is_read_by_htcondor(block.destination):
            return FileToLoad(file) if is_configuration(self._disk, document, NameHint.DROP_IN) else None
        if block.is_message and "conf" not in block.destination.lower():
            return None  # It is a log, or the environment of a later step.
        if block.destination in _STANDARD_ERROR or (hint is NameHint.NONE and starts_with_prose(document)):
            return None  # It tells people what to set, as a script's help or a variable's description does.
        is_vouched_for = hint >= NameHint.WEAK and "condor" in f"{file.path} {file.text}".lower()
        if not is_configuration(self._disk, document, NameHint.WEAK if is_vouched_for else NameHint.NONE):
            return None
        is_sure = is_beyond_doubt(self._disk, document)
        # What goes to no file may be a message that tells people what to set.
        if not is_sure and not (block.destination and (sets_a_knob(document) or hint is NameHint.WEAK)):
            return None
        return FileToLoad(file, is_doubtful=not is_sure)

    def documents(self, blocks: Iterable[FileToLoad]) -> list[Document]:
        return [self._finder.cache.document(each.file, self._finder.version) for each in blocks]

    def on_one_host(self, blocks: Iterable[FileToLoad]) -> list[FileToLoad]:
        """Return the blocks that last, in the order in which HTCondor would read their destinations."""
        kept = [each for each in blocks if not _block(each).is_replaced]
        kept.sort(key=lambda each: load_position(_block(each).destination))
        names = list(dict.fromkeys(os.path.basename(_block(each).destination) or "a block" for each in kept))
        if len(kept) > 1:
            hosts = ", ".join(dict.fromkeys(each.file.path for each in kept))
            notice = f"{hosts}: {len(kept)} blocks are read as one host's, in this order: {', '.join(names)}"
            self._finder.note(notice)
        return kept


def _block(entry: FileToLoad) -> Block:
    assert isinstance(entry.file, EmbeddedFile)
    return entry.file.block


def _has_a_statement(document: Document) -> bool:
    return any(not (each.line.is_tag or has_hole(each.name.text)) for each in document.statements)
