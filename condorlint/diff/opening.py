"""Loading the two sides that `diff` was asked to compare."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from condorlint.catalog.file_names import ROOT_NAME
from condorlint.catalog.version import Version
from condorlint.classad.stand_ins import StandIns
from condorlint.config.options import Purpose
from condorlint.config.sources import FileCache
from condorlint.diff.side_sources import OwnFolderSources, RevisionCache
from condorlint.model.comparison.sides import Side, Sides
from condorlint.project.discovery import git_work_tree
from condorlint.project.git import SHORT_COMMIT, Repository
from condorlint.project.request import Request
from condorlint.project.revisions import RevisionDisk, open_revision
from condorlint.project.settings import Settings, find_settings
from condorlint.project.site import Site
from condorlint.project.variables.sources import split_part
from condorlint.project.workspace import Workspace, usual_place
from condorlint.source.disk import Disk, lies_in
from condorlint.source.errors import InputError
from condorlint.source.local_disk import LocalDisk


def two_paths(request: Request, old: str, new: str, version: Version | None) -> Sides:
    """Compare two checkouts if both folders declare sites, and otherwise one configuration on each side."""
    disk, requests = request.disk, (request, _at_version(request, version))
    if _declares_sites(disk, old) and _declares_sites(disk, new):
        return _with_a_site(_two_checkouts(requests, old, new), request)
    if request.site is not None:
        raise InputError(f"--site needs settings that declare sites in both {old} and {new}")
    sides, settings, cache = Sides(Side(old, disk), Side(new, disk)), find_settings(disk), FileCache(disk)
    for side, asked, path, other in zip(sides, requests, (old, new), (new, old)):
        _fill(side, asked._replace(paths=(path,)), settings, cache, _chosen_sites)
        if disk.is_folder(path) or (path != "-" and _folder_of(disk, path) != _folder_of(disk, other)):
            for site in (*side.sites.values(), *side.checked):
                site.sources = OwnFolderSources(site.sources, path)
    return sides


def _two_checkouts(requests: tuple[Request, Request], old: str, new: str) -> Sides:
    disks = {folder: LocalDisk(requests[0].disk.absolute(folder)) for folder in (old, new)}
    sides = Sides(Side(old, disks[old], f"in {old}"), Side(new, disks[new], f"in {new}"))
    for side, request in zip(sides, requests):
        request = request.with_option_paths(request.disk.absolute)
        with side.named_in_errors():
            _fill(side, request, find_settings(side.disk), FileCache(side.disk), _declared_sites)
    return sides


def two_versions(request: Request, version: Version) -> Sides:
    disk = request.disk
    sides, settings, cache = Sides(Side("", disk), Side("", disk)), find_settings(disk), FileCache(disk)
    for side, asked in zip(sides, (request, _at_version(request, version))):
        _fill(side, asked, settings, cache, _chosen_sites)
    return sides


@contextmanager
def since_revision(request: Request, revision: str, version: Version | None) -> Iterator[Sides]:
    """Compare a git revision with the work tree. The old side can be read only inside the block."""
    tree = _work_tree(request)
    commit = Repository(tree).commit_of(revision)
    label = revision if commit.startswith(revision) else f"{revision} ({commit[:SHORT_COMMIT]})"
    request = _from_inside(tree, request)
    new, cache = Side("the work tree", request.disk), FileCache(request.disk)
    settings = find_settings(new.disk)
    _fill(new, _at_version(request, version), settings, cache, _sites_in_history)
    with open_revision(new.disk, tree, commit, [request.root] if request.root else []) as old_disk:
        old = Side(label, old_disk, f"at {revision}")
        is_hosts_own = any(site.sources.root == os.sep for site in new.sites.values())
        asked = request._replace(root=os.sep) if is_hosts_own else request
        asked = asked._replace(base=_present(old_disk, request.base), vars=_present(old_disk, request.vars))
        with old.named_in_errors():
            old_settings = _settings_of_revision(old_disk, settings)
            _fill(old, asked, old_settings, RevisionCache(old_disk, cache), _sites_in_history)
        _require_paths(request, old, new)
        yield _with_a_site(Sides(old, new), request)


def _settings_of_revision(revision: RevisionDisk, present: Settings) -> Settings:
    """Return the revision's settings, with the present sites if it declares none.

    That way, adding a first settings file or a stand-in is no difference. Paths that the revision lacks are
    dropped.
    """
    settings = find_settings(revision)
    if settings.folder is None or not revision.holds(settings.folder):
        settings = present
    are_ces = {site.name: site.ce for site in present.sites}
    stand_ins = {site.name: site.stand_ins for site in present.sites}
    sites = (
        site._replace(
            stand_ins=site.stand_ins.over(stand_ins.get(site.name, StandIns())),
            ce=are_ces.get(site.name) if site.ce is None else site.ce,
            paths=tuple(filter(revision.exists, site.paths)),
            base=tuple(filter(revision.exists, site.base)),
            vars=_present(revision, site.vars),
            host_paths=tuple(pair for pair in site.host_paths if revision.exists(pair[1])),
        )
        for site in settings.sites or present.sites
    )
    return settings._replace(sites=tuple(each for each in sites if each.paths))


def _present(disk: Disk, paths: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(path for path in paths if disk.exists(split_part(disk, path)[0]))


def _fill(
    side: Side,
    request: Request,
    settings: Settings,
    cache: FileCache,
    find: Callable[[Workspace], list[Site]],
) -> None:
    """Give `side` the sites that `find` chooses, once for dry-runs and once for `check`."""
    request = request._replace(disk=side.disk)
    workspace = Workspace(request, settings, cache)
    side.sites = {site.name: site for site in find(workspace)}
    side.notices = workspace.notices
    side.checked = find(Workspace(request._replace(purpose=Purpose.CHECK), settings, cache))


def _chosen_sites(workspace: Workspace) -> list[Site]:
    request = workspace.request
    if workspace.settings.sites and request.site is None and not request.paths:
        return _declared_sites(workspace)
    return [workspace.one_site()]


def _declared_sites(workspace: Workspace) -> list[Site]:
    return [site for name, site in workspace.declared_sites.items() if workspace.request.site in (None, name)]


def _sites_in_history(workspace: Workspace) -> list[Site]:
    """Return the requested sites that exist on this side. The other side may have more or fewer."""
    request = workspace.request
    if request.site is not None or (workspace.settings.sites and not request.paths):
        return _declared_sites(workspace)
    paths = request.paths or filter(None, [usual_place(workspace.disk)])
    present = [path for path in paths if _holds_configuration(workspace, path)]
    return [workspace.site_of_paths(present)] if present else []


def _holds_configuration(workspace: Workspace, path: str) -> bool:
    disk = workspace.disk
    if not disk.is_folder(path):
        return path == "-" or (
            disk.has_entry(path) and workspace.blocks.named(workspace.lister.named_file(path)) != []
        )
    return (
        disk.is_file(os.path.join(path, ROOT_NAME))
        or any(workspace.finder.below(path, workspace.tree(path), enters_excluded=True))
        or any(workspace.blocks.below(path, workspace.tree(path)))
        or bool(disk.unavailable_folders(path))
    )


def _require_paths(request: Request, old: Side, new: Side) -> None:
    for path in request.paths:
        if path != "-" and not (old.disk.has_entry(path) or new.disk.has_entry(path)):
            raise InputError(f"exists neither in the work tree nor at {old.label}", path)


def _with_a_site(sides: Sides, request: Request) -> Sides:
    """Return `sides`, or raise `InputError` if neither of them has a site."""
    if sides.old.sites or sides.new.sites:
        return sides
    if request.site is not None:
        with sides.new.named_in_errors():  # This raises an error that lists the sites that do exist.
            Workspace(request._replace(disk=sides.new.disk)).named_site(request.site)
    where = ", ".join(request.paths) or "the usual places"
    raise InputError(f"neither side has HTCondor configuration in {where}; name it with -c PATH")


def _work_tree(request: Request) -> str:
    """Return the real path of the work tree to compare. That of the base folder is preferred."""
    disk = request.disk
    named = [git_work_tree(disk, path) for path in request.paths if path != "-"]
    own = git_work_tree(disk, ".")
    tree = own if own in named or not named else next(filter(None, named), None)
    if tree is None:
        raise InputError("--since needs a configuration in a git work tree", next(iter(request.paths), None))
    return disk.real_path(tree)


def _from_inside(tree: str, request: Request) -> Request:
    """Return the request with a base folder inside `tree`, so that the tree's own settings are found."""
    disk = request.disk
    inside = disk if disk.is_within(".", tree) else LocalDisk(tree)

    def moved(path: str) -> str:
        if path == "-":
            return path
        parent, name = os.path.split(disk.absolute(path))
        whole = os.path.join(disk.real_path(parent), name)  # In the revision, a link here may lead elsewhere.
        if not lies_in(whole, tree) and disk.is_within(whole, tree):
            whole = disk.real_path(whole)
        return inside.relative(whole) if lies_in(whole, tree) else whole

    return request.with_option_paths(moved)._replace(disk=inside, paths=tuple(map(moved, request.paths)))


def _at_version(request: Request, version: Version | None) -> Request:
    return request._replace(version=version or request.version)


def _declares_sites(disk: Disk, path: str) -> bool:
    if not disk.is_folder(path):
        return False
    settings = find_settings(disk, path)
    return bool(settings.sites) and disk.is_same(settings.folder or ".", path)


def _folder_of(disk: Disk, path: str) -> str:
    return os.path.dirname(disk.absolute(path))
