"""Deciding which files load together, where no settings say so.

Nothing is concluded from the order of files that are only guessed to load together.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from condorlint.catalog.file_names import ROOT_NAME
from condorlint.config.documents import Document
from condorlint.config.loading import FileToLoad
from condorlint.config.self_references import self_references
from condorlint.config.statements import ASSIGNMENTS, StatementKind
from condorlint.project.discovery import git_work_tree
from condorlint.project.recognition import is_beyond_doubt, is_config_folder, is_numbered
from condorlint.source.disk import Disk
from condorlint.source.files import SourceFile

_STOCK_NAMES = frozenset({"files", "templates"})
_MAX_HOSTS_WITH_SHARED_FILES = 8  # each costs a load of those files


class FileGroup(NamedTuple):
    entries: list[FileToLoad]
    is_ordered: bool
    listed: Sequence[str] = ()  # if set, a root reads only these of the files beside it


def is_root(disk: Disk, path: str) -> bool:
    named = os.environ.get("CONDOR_CONFIG")
    is_named = named is not None and path != "-" and disk.real_path(named) == disk.real_path(path)
    return os.path.basename(path) == ROOT_NAME or is_named


def fragment_groups(
    disk: Disk, folder: str, documents: Sequence[Document], *, are_named: bool = False
) -> Iterator[FileGroup]:
    """Split a folder's files into the groups that load together.

    They are not always one host's: a folder may hold alternatives, or the files of several roles.
    `are_named` says that the user named the files, so that they are configuration whatever they hold.
    """
    plain = [document for document in documents if not document.is_template]
    sure = {each.file for each in documents if are_named or is_beyond_doubt(disk, each)}
    if is_config_folder(disk, folder):
        hosts = hosts_in(disk, folder, documents)
        is_ordered = len(plain) == len(documents) and len(hosts) == 1
        sure = {each.file for each in documents} if sure else sure
    elif _set_different_knobs(plain):
        hosts, is_ordered = [plain], len(plain) == 1
    else:
        hosts = [[document for document in plain if is_numbered(document.file.path)]]
        is_ordered = len(hosts[0]) == 1
    entries = {each.file: FileToLoad(each.file, is_doubtful=each.file not in sure) for each in documents}
    for host in filter(None, hosts):
        yield FileGroup([entries[each.file] for each in host], is_ordered)
    grouped = {document.file for host in hosts for document in host}
    yield from (FileGroup([entry], True) for file, entry in entries.items() if file not in grouped)


def is_stock(disk: Disk, folder: str) -> bool:
    """Return whether Puppet, Ansible or Salt may pick each host's files from this `config.d`."""
    path = disk.relative(folder, git_work_tree(disk, folder) or os.sep)
    return not _STOCK_NAMES.isdisjoint(path.split(os.sep)[-3:-1])


def hosts_in(disk: Disk, folder: str, documents: Sequence[Document]) -> list[list[Document]]:
    """Return the files of a `config.d` for each kind of host. Those without an alternative go to all.

    In a stock, files that give one knob different values are alternatives. Anywhere else that is how a later
    file adapts an earlier one, unless both have the same number and choose the daemons.
    """
    stock = is_stock(disk, folder)
    choices = {each.file: _choices(each, stock) for each in documents}
    values: dict[str, set[str]] = {}
    for knob, value in (pair for chosen in choices.values() for pair in chosen.items()):
        values.setdefault(knob, set()).add(value)
    shared = {file for file, chosen in choices.items() if all(len(values[knob]) == 1 for knob in chosen)}
    hosts: list[tuple[set[SourceFile], dict[str, str]]] = []
    for file, chosen in choices.items():
        if file not in shared:
            fitting = (host for host in hosts if all(host[1].get(k, v) == v for k, v in chosen.items()))
            if (host := next(fitting, None)) is None:
                host = (set(shared) if len(hosts) < _MAX_HOSTS_WITH_SHARED_FILES else set(), {})
                hosts.append(host)
            host[0].add(file)
            host[1].update(chosen)
    return [[each for each in documents if each.file in files] for files, _ in hosts] or [list(documents)]


def _choices(document: Document, is_in_stock: bool) -> dict[str, str]:
    """Return what the file decides that an alternative to it would decide otherwise."""
    chosen = _replaced(document)
    uses = (each for each in document.statements if each.kind is StatementKind.USE)
    if roles := [each.value.text for each in uses if each.between.text.upper() == "ROLE"]:
        chosen["use ROLE"] = " ".join(roles).upper()
    if is_in_stock:
        return chosen
    number = re.match(r"\d+", os.path.basename(document.file.path))
    return {number[0]: chosen["DAEMON_LIST"]} if number and "DAEMON_LIST" in chosen else {}


def _replaced(document: Document) -> dict[str, str]:
    """Return the values that the file gives knobs in place of any earlier ones."""
    return {
        key: "".join(statement.value.text.upper().split())
        for statement in document.statements
        if statement.kind in ASSIGNMENTS
        and not self_references(statement.value.text, [key := statement.name.text.upper()])
    }


def _set_different_knobs(documents: Sequence[Document]) -> bool:
    """Return whether no two files set the same knob, so that they are not alternatives to each other."""
    seen: set[str] = set()
    for replaced in map(_replaced, documents):
        if not seen.isdisjoint(replaced):
            return False
        seen.update(replaced)
    return True


def root_groups(disk: Disk, root: SourceFile, found: dict[str, list[Document]]) -> Iterator[FileGroup]:
    """Yield a root with the files beside it, once for each kind of host that its `config.d` serves."""
    beside = companions(disk, root.path, found)
    local = [each for each in beside if each.file.path == f"{root.path}.local"]
    drop_ins = [each for each in beside if each not in local]
    hosts = hosts_in(disk, os.path.dirname(drop_ins[0].file.path), drop_ins) if drop_ins else [[]]
    for host in hosts:
        extras = [FileToLoad(each.file, is_optional=True) for each in (*host, *local)]
        listed = [] if len(hosts) == 1 else [each.file.path for each in extras]
        yield FileGroup([FileToLoad(root, True), *extras], len(hosts) == 1, listed)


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
