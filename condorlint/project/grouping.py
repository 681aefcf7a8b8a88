"""Deciding which files load together, where no settings say so."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from condorlint.config.documents import Document
from condorlint.config.loading import FileToLoad
from condorlint.config.self_references import self_references
from condorlint.config.statements import StatementKind
from condorlint.project.recognition import is_config_folder, is_numbered
from condorlint.source.disk import Disk

ROOT_NAME = "condor_config"


class FileGroup(NamedTuple):
    entries: list[FileToLoad]
    is_ordered: bool


def is_root(disk: Disk, path: str) -> bool:
    named = os.environ.get("CONDOR_CONFIG")
    is_named = named is not None and path != "-" and disk.real_path(named) == disk.real_path(path)
    return os.path.basename(path) == ROOT_NAME or is_named


def fragment_groups(disk: Disk, folder: str, documents: Sequence[Document]) -> Iterator[FileGroup]:
    """Split a folder's files into the groups that load together.

    They are not always one host's: a folder may hold alternatives, or the files of several roles.
    """
    plain = [document for document in documents if not document.is_template]
    if is_config_folder(disk, folder):
        together, is_ordered = list(documents), len(plain) == len(documents)
    elif _set_different_knobs(plain):
        together, is_ordered = plain, len(plain) == 1
    else:
        together = [document for document in plain if is_numbered(document.file.path)]
        is_ordered = len(together) == 1
    if together:
        yield FileGroup([FileToLoad(document.file) for document in together], is_ordered)
    grouped = {document.file for document in together}
    yield from (
        FileGroup([FileToLoad(document.file)], True) for document in documents if document.file not in grouped
    )


def _set_different_knobs(documents: Sequence[Document]) -> bool:
    """Return whether no two files set the same knob, so that they are not alternatives to each other."""
    seen: set[str] = set()
    for document in documents:
        replaced = {
            key
            for statement in document.statements
            if statement.kind in (StatementKind.ASSIGNMENT, StatementKind.BLOCK)
            and not self_references(statement.value.text, [key := statement.name.text.upper()])
        }
        if not seen.isdisjoint(replaced):
            return False
        seen |= replaced
    return True


def companions(disk: Disk, root: str, found: dict[str, list[Document]]) -> list[Document]:
    """Return the `config.d` files and the `.local` file beside a root file.

    The root usually names them by their paths on its host, which do not exist here.
    """
    folder = os.path.dirname(root) or "."
    drop_ins = [
        each for each in found if (os.path.dirname(each) or ".") == folder and is_config_folder(disk, each)
    ]
    local = [each for each in found.get(folder, []) if each.file.path == f"{root}.local"]
    return [*(found[drop_ins[0]] if len(drop_ins) == 1 else []), *local]
