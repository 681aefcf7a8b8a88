"""The sites that given files form with the files around them, and the sites beside those."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from condorlint.catalog.file_names import ROOT_NAME
from condorlint.project.discovery import git_work_tree, quiet_finder
from condorlint.project.grouping import fragment_groups, root_groups
from condorlint.project.recognition import is_config_folder
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError

_MAX_LOOSE_FOLDERS = 1_000  # searched for roots outside a repository, where the tree may be a whole disk


def loads(site: Site, path: str) -> bool:
    real_path = site.disk.real_path(path)
    return any(file.real_path == real_path for file in site.all_files)


def is_a_file_in(disk: Disk, path: str, tree: str) -> bool:
    return disk.is_file(path) and disk.is_within(path, tree)


def sites_beside(workspace: Workspace, sites: Sequence[Site], *, finds_roots: bool) -> list[Site]:
    """Return the other sites that may share files with `sites`.

    They are those of the settings, and with `finds_roots`, every other root file in the same trees.
    """
    found = []
    with suppress(InputError):  # A run that does not use the settings' sites goes on without them.
        found += [site for site in workspace.declared_sites.values() if site not in sites]
    known = {entry.file.real_path for site in (*sites, *found) for entry in site.entries}
    if not finds_roots:
        return found
    finder = quiet_finder(workspace.cache, workspace.finder.version)
    for tree in dict.fromkeys(site.sources.tree for site in sites):
        is_a_repository = git_work_tree(workspace.disk, tree) is not None
        folders = finder.folders(tree, enters_excluded=True)
        for folder in islice(folders, None if is_a_repository else _MAX_LOOSE_FOLDERS):
            root = workspace.disk.relative(os.path.join(folder, ROOT_NAME))
            if workspace.disk.real_path(root) not in known and is_a_file_in(workspace.disk, root, tree):
                with suppress(InputError):  # What does not load cannot be made worse.
                    found += [site for site in _sites_of_root(workspace, root) if site.files]
    return found


def rooted_sites(workspace: Workspace, paths: Sequence[str]) -> Iterator[tuple[Site, list[str]]]:
    """Yield the site of the nearest `condor_config` above `paths`, with those of them that affect it."""
    disk = workspace.disk
    below: dict[str, list[str]] = {}
    roots: dict[str, str | None] = {}  # by folder, since a whole repository may be listed
    for path in paths:
        if (folder := os.path.dirname(path)) not in roots:
            roots[folder] = _nearest_root(disk, path, workspace.tree(path))
        if root := roots[folder]:
            below.setdefault(root, []).append(path)
    for root, candidates in below.items():
        for site in _sites_of_root(workspace, root):
            if own := [path for path in candidates if not disk.has_entry(path) or loads(site, path)]:
                yield site, own


def _sites_of_root(workspace: Workspace, root: str) -> list[Site]:
    """Return the sites that a root file forms with the files beside it."""
    disk = workspace.disk
    folder, tree = os.path.dirname(root) or ".", workspace.tree(root)
    children = (os.path.normpath(entry.path) for entry in workspace.finder.entries(folder))
    folders = [folder, *(each for each in children if disk.is_folder(each) and is_config_folder(disk, each))]
    found = {each: workspace.finder.in_folder(each, tree) for each in folders if disk.is_within(each, tree)}
    groups = root_groups(disk, workspace.cache.file(root), found)
    return [
        workspace.new_site(entries, root, folder, is_ordered, listed)
        for entries, is_ordered, listed in groups
    ]


def _nearest_root(disk: Disk, path: str, tree: str) -> str | None:
    folder = os.path.dirname(path) or "."
    while disk.is_within(folder, tree):
        root = os.path.normpath(os.path.join(folder, ROOT_NAME))
        if is_a_file_in(disk, root, tree):
            return root
        if disk.real_path(folder) == os.sep:
            break
        folder = os.path.normpath(os.path.join(folder, os.pardir))
    return None


def fragment_sites(workspace: Workspace, paths: Sequence[str]) -> Iterator[tuple[Site, list[str]]]:
    """Yield the sites that the files in the folders of `paths` form, with the paths that affect each."""
    disk = workspace.disk
    by_folder: dict[str, list[str]] = {}
    for path in paths:
        by_folder.setdefault(os.path.dirname(path) or ".", []).append(path)
    for folder, candidates in by_folder.items():
        documents = (
            workspace.finder.in_folder(folder, workspace.tree(folder)) if disk.is_folder(folder) else []
        )
        fragments = [each for each in documents if os.path.basename(each.file.path) != ROOT_NAME]
        for group in fragment_groups(disk, folder, fragments):
            files = {entry.file.real_path for entry in group.entries}
            if own := [
                path for path in candidates if not disk.has_entry(path) or disk.real_path(path) in files
            ]:
                yield workspace.new_site(group.entries, folder, ".", group.is_ordered), own
