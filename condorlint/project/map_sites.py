"""Sites for the map files that no configuration in view names.

The maps of one `mapfiles.d` are read together, and any other alone.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from condorlint.project.ce import is_in_ce_folder
from condorlint.project.map_recognition import FOLDER_NAME, is_named_as_a_map, recognise_map
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace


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
