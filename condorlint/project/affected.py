"""The sites that a set of changed files belongs to."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence

from condorlint.config.embedding.hosts import may_be_a_host
from condorlint.project.map_sites import sites_of_maps
from condorlint.project.nearby_sites import fragment_sites, is_a_file_in, rooted_sites
from condorlint.project.recognition import NameHint, hint_of, is_config_folder
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace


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
        for site, own in rooted_sites(workspace, rest):
            found[site] = own
            placed.update(own)
        loose = [path for path in rest if path not in placed and _may_be_a_fragment(workspace, path)]
        found.update(fragment_sites(workspace, loose))
        found.update(_blocks(workspace, [path for path in rest if path not in placed]))
        if follows_vars:
            found.update(_filled_by_flag(workspace, paths, found))
        is_named = not workspace.request.skip_unrecognised
        for site, own in sites_of_maps(
            workspace, [path for path in rest if path not in placed], list(found), is_named
        ):
            found[site] = [*found.get(site, ()), *own]
    return found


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
        if is_a_file_in(workspace.disk, path, workspace.tree(path)):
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
