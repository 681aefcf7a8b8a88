"""The sites that read given map files. A map that no configuration in view names is a site by itself.

The maps of one `mapfiles.d` are read together, and any other alone.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from condorlint.catalog.file_names import DROP_IN_FOLDER
from condorlint.project.ce import is_in_ce_folder
from condorlint.project.map_recognition import FOLDER_NAME, is_named_as_a_map, recognise_map
from condorlint.project.nearby_sites import fragment_sites, is_a_file_in, loads, rooted_sites
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace
from condorlint.source.errors import InputError


def maps_below(workspace: Workspace, top: str) -> list[str]:
    """Return the files below `top` whose names suggest a map."""
    finder = workspace.finder
    is_a_folder_of_maps = os.path.basename(workspace.disk.absolute(top)) == FOLDER_NAME
    paths = (entry.path for folder in finder.folders(top) for entry in finder.entries(folder))
    return [
        os.path.normpath(path)
        for path in paths
        if (is_a_folder_of_maps or is_named_as_a_map(path)) and not workspace.settings.excludes(path)
    ]


def loose_sites(
    workspace: Workspace, paths: Iterable[str], known: Iterable[Site], are_named: bool = False
) -> Iterator[Site]:
    """Yield a site for each map among `paths` that none of the `known` sites reads."""
    disk, request = workspace.disk, workspace.request
    inside = (path for path in paths if disk.is_within(path, workspace.tree(path)))
    found = {path: loose for path in inside if (loose := recognise_map(workspace.finder, path, are_named))}
    if not found:
        return
    taken = {file.real_path for site in known for file in site.all_files}
    # A file with includes goes first, so that what it includes is no map of its own.
    for path, loose in sorted(found.items(), key=lambda each: not each[1].has_includes):
        if disk.real_path(path) in taken:
            continue
        site = workspace.new_site([], path, ".")
        is_ce = is_in_ce_folder(path, site.sources) if request.ce is None else request.ce
        site.loose_map = loose._replace(is_for_a_ce=is_ce)
        taken.update((disk.real_path(path), *(file.real_path for file in site.all_files)))
        if site.map_files:
            yield site


def sites_of_maps(
    workspace: Workspace, paths: Sequence[str], known: Sequence[Site], are_named: bool
) -> Iterator[tuple[Site, list[str]]]:
    """Yield each site that reads map files among `paths`, with those that it reads.

    If none of the `known` sites reads a map, the configuration near it is tried. Failing that, the map is a
    site by itself.
    """
    disk, finder = workspace.disk, workspace.finder
    inside = (path for path in paths if is_a_file_in(disk, path, workspace.tree(path)))
    maps = [path for path in inside if recognise_map(finder, path, is_named=True)]
    sites = list(known)

    def unread() -> list[str]:
        return [path for path in maps if not any(loads(site, path) for site in sites)]

    if unread():
        with suppress(InputError):  # A map can be checked without the configuration beside it.
            sites += [site for site, _ in rooted_sites(workspace, unread())]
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
    return [site for site, _ in fragment_sites(workspace, files)]
