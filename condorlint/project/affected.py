"""The sites that a set of changed files belongs to."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from condorlint.catalog.file_names import DROP_IN_FOLDER, ROOT_NAME
from condorlint.config.embedding.hosts import may_be_a_host
from condorlint.project.discovery import Finder, git_work_tree
from condorlint.project.grouping import fragment_groups, root_groups
from condorlint.project.map_recognition import recognise_map
from condorlint.project.map_sites import loose_sites
from condorlint.project.recognition import NameHint, hint_of, is_config_folder
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError

_MAX_LOOSE_FOLDERS = 1_000  # searched for roots outside a repository, where the tree may be a whole disk


def loads(site: Site, path: str) -> bool:
    real_path = site.disk.real_path(path)
    return any(file.real_path == real_path for file in site.all_files)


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
    # To this finder everything is excluded, so that it says nothing of folders that it cannot list.
    finder = Finder(workspace.cache, workspace.finder.version, lambda _path: True)
    for tree in dict.fromkeys(site.sources.tree for site in sites):
        is_a_repository = git_work_tree(workspace.disk, tree) is not None
        folders = finder.folders(tree, enters_excluded=True)
        for folder in islice(folders, None if is_a_repository else _MAX_LOOSE_FOLDERS):
            root = workspace.disk.relative(os.path.join(folder, ROOT_NAME))
            if workspace.disk.real_path(root) not in known and _is_a_file_in(workspace.disk, root, tree):
                with suppress(InputError):  # What does not load cannot be made worse.
                    found += [site for site in _sites_of_root(workspace, root) if site.files]
    return found


def _is_a_file_in(disk: Disk, path: str, tree: str) -> bool:
    return disk.is_file(path) and disk.is_within(path, tree)


def affected_sites(
    workspace: Workspace, paths: Sequence[str], *, follows_vars: bool = True
) -> dict[Site, list[str]]:
    """Return each site that `paths` affect, with those that affect it.

    A path that does not exist counts as a deleted file. With `follows_vars`, one that `--vars` covers
    affects every site with a template.
    """
    found = {site: own for site, own in _declared(workspace, paths) if own}
    placed = {path for own in found.values() for path in own}
    rest = [path for path in paths if path not in placed and _may_matter(workspace, path)]
    if workspace.request.site is None:
        for site, own in _rooted(workspace, rest):
            found[site] = own
            placed.update(own)
        loose = [path for path in rest if path not in placed and _may_be_a_fragment(workspace, path)]
        found.update(_fragments(workspace, loose))
        found.update(_blocks(workspace, [path for path in rest if path not in placed]))
        if follows_vars:
            found.update(_filled_by_flag(workspace, paths, found))
        is_named = not workspace.request.skip_unrecognised
        for site, own in sites_of_maps(
            workspace, [path for path in rest if path not in placed], list(found), is_named
        ):
            found[site] = [*found.get(site, ()), *own]
    return found


def sites_of_maps(
    workspace: Workspace, paths: Sequence[str], known: Sequence[Site], are_named: bool
) -> Iterator[tuple[Site, list[str]]]:
    """Yield each site that reads map files among `paths`, with those that it reads.

    If none of the `known` sites reads a map, the configuration near it is tried. Failing that, the map is a
    site by itself.
    """
    disk, finder = workspace.disk, workspace.finder
    inside = (path for path in paths if _is_a_file_in(disk, path, workspace.tree(path)))
    maps = [path for path in inside if recognise_map(finder, path, is_named=True)]
    sites = list(known)

    def unread() -> list[str]:
        return [path for path in maps if not any(loads(site, path) for site in sites)]

    if unread():
        with suppress(InputError):  # A map can be checked without the configuration beside it.
            sites += [site for site, _ in _rooted(workspace, unread())]
            sites += _fragments_near(workspace, unread())
    sites += loose_sites(workspace, unread(), [], are_named)
    for site in sites:
        if own := [path for path in maps if loads(site, path)]:
            yield site, own


def _fragments_near(workspace: Workspace, paths: Sequence[str]) -> list[Site]:
    """Return the sites in the folders of `paths`, in those above, and in the `config.d` of either."""
    near = {
        os.path.normpath(os.path.join(os.path.dirname(path), up, down)): workspace.tree(path)
        for path in paths
        for up in (os.curdir, os.pardir)
        for down in (os.curdir, DROP_IN_FOLDER)
    }
    files = [
        os.path.normpath(each.file.path)
        for folder, tree in near.items()
        if workspace.disk.is_folder(folder) and workspace.disk.is_within(folder, tree)
        for each in workspace.finder.in_folder(folder, tree)
    ]
    return [site for site, _ in _fragments(workspace, files)]


def _filled_by_flag(
    workspace: Workspace, paths: Sequence[str], known: Iterable[Site]
) -> dict[Site, list[str]]:
    """Return the further sites with templates, if some of `paths` hold the variables that `--vars` names."""
    disk = workspace.disk
    named = workspace.request.variable_sources.files(disk)
    changed = [path for path in paths if any(disk.is_within(path, each) for each in named)]
    if not changed:
        return {}
    loaded = {file for site in known for file in site.files}
    documents = (each for _, own in workspace.finder.below(".", workspace.tree(".")) for each in own)
    templates = [
        os.path.normpath(each.file.path) for each in documents if each.is_template and each.file not in loaded
    ]
    return dict.fromkeys(affected_sites(workspace, templates, follows_vars=False), changed)


def _declared(workspace: Workspace, paths: Sequence[str]) -> Iterator[tuple[Site, list[str]]]:
    """Yield each site of the settings, with those of `paths` that affect it."""
    settings, disk = workspace.settings, workspace.disk
    real_paths = {path: disk.real_path(path) for path in paths}
    for declared in settings.sites:
        if workspace.request.site in (None, declared.name):
            site = workspace.declared_sites[declared.name]
            files = {file.real_path for file in (*site.all_files, *site.inputs, declared.table.file)}
            yield site, [path for path in paths if real_paths[path] in files or _was_deleted_from(path, site)]


def _blocks(workspace: Workspace, paths: Sequence[str]) -> Iterator[tuple[Site, list[str]]]:
    """Yield a site for each block of configuration in the files at `paths`."""
    for path in filter(may_be_a_host, paths):
        if _is_a_file_in(workspace.disk, path, workspace.tree(path)):
            yield from (
                (site, [path]) for site in workspace.sites_of_blocks(workspace.blocks.found_in(path), path)
            )


def _was_deleted_from(path: str, site: Site) -> bool:
    """Return whether `site` may have lost this file. A deleted file counts for every site in its tree."""
    disk = site.disk
    if disk.has_entry(path):
        return False
    if any(disk.is_within(path, each) for each in site.request.variable_sources.files(disk)):
        return True
    return hint_of(disk, path) is not NameHint.AGAINST and disk.is_within(path, site.sources.tree)


def _may_matter(workspace: Workspace, path: str) -> bool:
    """Return whether a root might load `path`. The content is ignored, as a root loads whatever it names."""
    disk = workspace.disk
    if not disk.has_entry(path):
        return hint_of(disk, path) is not NameHint.AGAINST
    return not workspace.settings.excludes(path)


def _may_be_a_fragment(workspace: Workspace, path: str) -> bool:
    disk = workspace.disk
    if not disk.has_entry(path):
        return True
    is_inside = not disk.is_link(path) or disk.is_within(path, workspace.tree(path))
    may_be_read = is_config_folder(disk, os.path.dirname(path) or ".")
    return is_inside and workspace.finder.recognise(path, may_be_read, is_named=True) is not None


def _rooted(workspace: Workspace, paths: Sequence[str]) -> Iterator[tuple[Site, list[str]]]:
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
        if _is_a_file_in(disk, root, tree):
            return root
        if disk.real_path(folder) == os.sep:
            break
        folder = os.path.normpath(os.path.join(folder, os.pardir))
    return None


def _fragments(workspace: Workspace, paths: Sequence[str]) -> Iterator[tuple[Site, list[str]]]:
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
