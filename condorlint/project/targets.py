"""What `check` looks at: possibly many sites, and which of their files to report on."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from condorlint.config.documents import Document
from condorlint.config.loading import FileToLoad
from condorlint.project.grouping import fragment_groups, is_root, root_groups
from condorlint.project.installed import host_configuration
from condorlint.project.map_recognition import recognise_map
from condorlint.project.map_sites import loose_sites, maps_below, sites_of_maps
from condorlint.project.neighbours import NameIndex
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace, usual_place
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile


class Target(NamedTuple):
    site: Site
    focus: frozenset[SourceFile] | None = None  # report only on these files; None for all
    is_editable: bool = True  # False for this host's own configuration, unless it was named


def targets_of(workspace: Workspace) -> list[Target]:
    request = workspace.request
    paths = list(request.paths)
    if paths == ["config"] and not workspace.disk.has_entry("config"):
        workspace.notices.append("there is no ./config, so this is the same as `condorlint check`")
        paths = []
    if request.site is not None and not paths:
        return [Target(workspace.named_site(request.site))]
    if not paths:
        return _default_targets(workspace)
    if request.complete:
        maps = [path for path in paths if _is_a_map(workspace, path)]
        paths = [path for path in paths if workspace.disk.is_folder(path) or _named_document(workspace, path)]
        paths = [path for path in paths if path not in maps]
        targets = [Target(workspace.site_of_paths(paths))] if paths else []
        return targets + _map_targets(workspace, maps, targets)
    targets = _targets_of_paths(workspace, paths)
    if not targets and not request.skip_unrecognised:
        sought = "HTCondor configuration" if request.site is None else f"file of site `{request.site}`"
        raise InputError(f"no {sought} found in {', '.join(paths)}")
    return targets


def _default_targets(workspace: Workspace) -> list[Target]:
    if workspace.settings.sites:
        return [Target(site) for site in workspace.declared_sites.values()]
    targets = _found_targets(workspace)
    skipped = sorted(workspace.finder.skipped_test_data)
    left_out = skipped and f"{', '.join(skipped)}, which looks like test data; name a folder to check it"
    if targets:
        if left_out:
            workspace.notices.append(f"left out {left_out}")
        return targets
    if left_out:
        raise InputError(f"no HTCondor configuration found below this folder, outside {left_out}")
    if own := host_configuration(workspace.request, workspace.notices):
        return [Target(workspace.site_of_paths([own]), is_editable=False)]
    raise InputError("no HTCondor configuration found below this folder or on this host; name a PATH")


def _found_targets(workspace: Workspace) -> list[Target]:
    """Search the usual place, and then the whole folder but for its test data, which is wrong on purpose."""
    for path in filter(None, (usual_place(workspace.disk), ".")):
        searched = workspace.without_test_data() if path == "." else workspace
        if workspace.request.complete:
            return [Target(searched.site_of_paths([path]))]
        if targets := _targets_of_paths(searched, [path]):
            return targets
    return []


def _targets_of_paths(workspace: Workspace, paths: Sequence[str]) -> list[Target]:
    targets = list(_declared_targets(workspace, paths))
    covered = {file for target in targets for file in (*target.site.all_files, *target.site.inputs)}
    if workspace.request.site is not None:
        return targets
    covered.update(entry.file for entry in workspace.lister.base_entries(workspace.request.base))
    named: dict[str, list[Document]] = {}
    maps: list[str] = []
    for path in paths:
        if workspace.disk.is_folder(path):
            targets += map(Target, _sites_below(workspace, path, covered))
            maps += maps_below(workspace, path)
        elif _is_a_map(workspace, path):
            maps.append(path)
        elif (blocks := _named_blocks(workspace, path)) is not None:
            fresh = [each for each in blocks if each.file not in covered]
            targets += map(Target, workspace.sites_of_blocks(fresh, path))
            covered.update(each.file for each in fresh)
        elif (document := _named_document(workspace, path)) and document.file not in covered:
            named.setdefault(os.path.dirname(path) or ".", []).append(document)
    targets += _named_targets(workspace, named, covered)
    return targets + _map_targets(workspace, maps, targets)


def _is_a_map(workspace: Workspace, path: str) -> bool:
    return path != "-" and recognise_map(workspace.finder, path, is_named=True) is not None


def _map_targets(workspace: Workspace, paths: Sequence[str], known: Sequence[Target]) -> list[Target]:
    """Return targets for the map files among `paths` that the `known` ones do not read."""
    if not paths:
        return []
    sites = [target.site for target in known]
    asked = set() if workspace.request.skip_unrecognised else set(workspace.request.paths)
    found = [
        Target(site, frozenset(map(workspace.cache.file, own)))
        for site, own in sites_of_maps(workspace, [path for path in paths if path in asked], sites, True)
        if site not in sites
    ]
    sites += [target.site for target in found]
    return found + [Target(site) for site in loose_sites(workspace, paths, sites)]


def _declared_targets(workspace: Workspace, paths: Sequence[str]) -> Iterator[Target]:
    """Yield the sites in the settings that load any of `paths`."""
    chosen = workspace.request.site
    folders = [path for path in paths if workspace.disk.is_folder(path)]
    files = {workspace.disk.real_path(path) for path in paths}
    for site in workspace.declared_sites.values() if chosen is None else [workspace.named_site(chosen)]:
        focus = frozenset(
            document.file
            for document in site.all_documents
            for file in (document.file, *document.inputs)
            if file.real_path in files
            or any(workspace.disk.is_within(file.path, folder) for folder in folders)
        )
        if focus or any(file.real_path in files for file in site.inputs):
            yield Target(site, focus)


def _named_blocks(workspace: Workspace, path: str) -> list[FileToLoad] | None:
    """Return the blocks of a named file, or None if it is not one that holds blocks."""
    if workspace.request.skip_unrecognised and workspace.disk.is_file(path):
        return workspace.blocks.found_in(path) or None
    blocks = workspace.blocks.named(workspace.lister.named_file(path))
    if blocks == [] and len(workspace.request.paths) > 1:
        workspace.notices.append(f"{path} holds no HTCondor configuration")
    return blocks


def _named_document(workspace: Workspace, path: str) -> Document | None:
    if workspace.request.skip_unrecognised and workspace.disk.is_file(path):
        return None if workspace.settings.excludes(path) else workspace.finder.recognise(path, is_named=True)
    return workspace.cache.document(workspace.lister.named_file(path), workspace.finder.version)


def _named_targets(
    workspace: Workspace, named: dict[str, list[Document]], covered: set[SourceFile]
) -> Iterator[Target]:
    for documents in named.values():
        for file in (document.file for document in documents if is_root(workspace.disk, document.file.path)):
            site = workspace.new_site([FileToLoad(file, True)], file.path, ".")
            covered.update(site.files)
            yield Target(site)
    for folder, documents in named.items():
        rest = {document.file: document for document in documents if document.file not in covered}
        for group in fragment_groups(
            workspace.disk,
            folder,
            sorted(rest.values(), key=lambda each: os.fsencode(each.file.path)),
            are_named=not workspace.request.skip_unrecognised,
        ):
            path = group.entries[0].file.path if group.entries[0].file.real_path else "-"
            yield Target(workspace.new_site(group.entries, path, ".", group.is_ordered))


def _sites_below(workspace: Workspace, top: str, covered: set[SourceFile]) -> list[Site]:
    """Return the sites that the files below `top` form.

    Files in `covered` already belong to a site and start no new one. The new sites' files are added to it.
    """
    below = workspace.finder.below(top, workspace.tree(top))
    found = {os.path.normpath(folder): documents for folder, documents in below}
    sites = list(_rooted_sites(workspace, top, found, covered))
    for folder, documents in found.items():
        for group in fragment_groups(
            workspace.disk, folder, [each for each in documents if each.file not in covered]
        ):
            sites.append(workspace.new_site(group.entries, top, ".", group.is_ordered))
            covered.update(entry.file for entry in group.entries)
    blocks = list(workspace.blocks.below(top, workspace.tree(top)))
    sites += [workspace.new_site([each], top, ".") for each in blocks if each.file not in covered]
    covered.update(each.file for each in blocks)
    sites = [
        site for site in sites if not workspace.lister.are_excluded(entry.file for entry in site.entries)
    ]
    around = list(chain(*found.values(), workspace.blocks.documents(blocks)))
    index = NameIndex(partial(_surroundings, workspace, sites, around))
    for site in sites:
        site.surroundings = index
    return sites


def _rooted_sites(
    workspace: Workspace, top: str, found: dict[str, list[Document]], covered: set[SourceFile]
) -> Iterator[Site]:
    for folder, documents in found.items():
        roots = (each.file for each in documents if is_root(workspace.disk, each.file.path))
        for root in (each for each in roots if each not in covered):
            for entries, is_ordered, listed in root_groups(workspace.disk, root, found):
                if not workspace.lister.are_excluded(entry.file for entry in entries):
                    site = workspace.new_site(entries, top, folder, is_ordered, listed)
                    covered.update(site.files)
                    yield site


def _surroundings(
    workspace: Workspace, sites: Sequence[Site], documents: Sequence[Document]
) -> list[Document]:
    """Return the documents that were found, except for excluded ones that belong to none of `sites`."""
    loaded = {entry.file for site in sites for entry in site.entries}
    return [
        each for each in documents if each.file in loaded or not workspace.lister.are_excluded([each.file])
    ]
