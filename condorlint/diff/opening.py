"""From what `diff` was asked to compare, to its two sides."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from condorlint.catalog.version import Version
from condorlint.config.options import Purpose
from condorlint.config.sources import FileCache, Sources, is_within
from condorlint.diff.side_sources import CopiedSources, OwnFolderSources
from condorlint.model.comparison.sides import Side, Sides
from condorlint.project.discovery import git_work_tree
from condorlint.project.grouping import ROOT_NAME
from condorlint.project.request import Request
from condorlint.project.settings import Settings, find_settings
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace, usual_place
from condorlint.source.errors import InputError

_SHORT_COMMIT = 7


def two_paths(request: Request, old: str, new: str, version: Version | None) -> Sides:
    """Two folders that each declare sites are two checkouts; anything else is one configuration a side."""
    requests, cache = (request, _at_version(request, version)), FileCache()
    if _declares_sites(old) and _declares_sites(new):
        sides = Sides(Side(old, old, f"in {old}"), Side(new, new, f"in {new}"))
        for side, asked in zip(sides, requests):
            root = asked.root and os.path.abspath(asked.root)
            with side.entered():
                _fill(side, asked._replace(root=root), find_settings(), FileCache(), _declared_sites)
        return _with_a_site(sides, request)
    if request.site is not None:
        raise InputError(f"--site needs settings that declare sites in both {old} and {new}")
    sides, settings = Sides(Side(old, "."), Side(new, ".")), find_settings()
    for side, asked, path, other in zip(sides, requests, (old, new), (new, old)):
        is_apart = os.path.isdir(path) or (path != "-" and _folder_of(path) != _folder_of(other))
        adapt = partial(OwnFolderSources, named=path) if is_apart else None
        _fill(side, asked._replace(paths=(path,)), settings, cache, _chosen_sites, adapt)
    return sides


def two_versions(request: Request, version: Version) -> Sides:
    sides, settings, cache = Sides(Side("", "."), Side("", ".")), find_settings(), FileCache()
    for side, asked in zip(sides, (request, _at_version(request, version))):
        _fill(side, asked, settings, cache, _chosen_sites)
    return sides


@contextmanager
def since_revision(request: Request, revision: str, version: Version | None) -> Iterator[Sides]:
    """The old side is a scratch copy, which lasts as long as the context."""
    from condorlint.project.revisions import in_revision, resolve_revision

    tree = _work_tree(request)
    commit = resolve_revision(tree, revision)
    label = revision if commit.startswith(revision) else f"{revision} ({commit[:_SHORT_COMMIT]})"
    new = Side("the work tree", "." if is_within(".", tree) else tree)
    moved = partial(_path_from, new.folder, tree)
    request = request._replace(
        paths=tuple(map(moved, request.paths)), root=request.root and moved(request.root)
    )
    here, cache = os.getcwd(), FileCache()
    with new.entered():
        settings = find_settings()
        _fill(new, _at_version(request, version), settings, cache, _sites_in_history)
        with in_revision(tree, commit, every_file=True):
            old = Side(label, ".", f"at {revision}")
            with old.entered():
                _fill_from_copy(old, request, new, settings, cache)
            _require_paths(request, old, new)
            os.chdir(here)
            yield _with_a_site(Sides(old, new), request)


def _fill_from_copy(old: Side, request: Request, new: Side, settings: Settings, cache: FileCache) -> None:
    if request.root is not None and not os.path.isabs(request.root):
        os.makedirs(request.root, exist_ok=True)
    is_hosts_own = any(site.sources.root == os.sep for site in new.sites.values())
    asked = request._replace(root=os.sep) if is_hosts_own else request
    adapt = partial(CopiedSources, original=new.folder)
    _fill(old, asked, _settings_in_copy(settings, new.folder), cache, _sites_in_history, adapt)


def _settings_in_copy(present: Settings, original: str) -> Settings:
    """If they declare no sites, the present ones apply: writing settings changes no configuration."""
    copy, tree = git_work_tree("."), git_work_tree(original)
    assert copy and tree
    settings = find_settings()
    if not is_within(settings.folder or ".", copy):
        settings = Settings()
    if present.folder and not is_within(os.path.join(original, present.folder), tree):
        settings = present
    sites = (
        site._replace(paths=tuple(filter(os.path.exists, site.paths)))
        for site in settings.sites or present.sites
    )
    return (settings if settings.table else present)._replace(
        sites=tuple(each for each in sites if each.paths)
    )


def _fill(
    side: Side,
    request: Request,
    settings: Settings,
    cache: FileCache,
    find: Callable[[Workspace], list[Site]],
    adapt: Callable[[Sources], Sources] | None = None,
) -> None:
    sites = find(Workspace(request, settings, cache))
    side.sites = {site.name: site for site in sites}
    side.checked = find(Workspace(request._replace(purpose=Purpose.CHECK), settings, cache))
    if adapt is not None:
        for site in dict.fromkeys(member for each in (*sites, *side.checked) for member in each.pool):
            site.sources = adapt(site.sources)


def _chosen_sites(workspace: Workspace) -> list[Site]:
    request = workspace.request
    if workspace.settings.sites and request.site is None and not request.paths:
        return _declared_sites(workspace)
    return [workspace.one_site()]


def _declared_sites(workspace: Workspace) -> list[Site]:
    return [site for name, site in workspace.declared_sites.items() if workspace.request.site in (None, name)]


def _sites_in_history(workspace: Workspace) -> list[Site]:
    """A configuration may exist on one side only."""
    request = workspace.request
    if request.site is not None or (workspace.settings.sites and not request.paths):
        return _declared_sites(workspace)
    paths = request.paths or filter(None, [usual_place()])
    present = [path for path in paths if _holds_configuration(workspace, path)]
    return [workspace.site_of_paths(present)] if present else []


def _holds_configuration(workspace: Workspace, path: str) -> bool:
    if not os.path.isdir(path):
        return path == "-" or os.path.lexists(path)
    has_root = os.path.isfile(os.path.join(path, ROOT_NAME))
    return has_root or any(workspace.finder.below(path, workspace.tree(path)))


def _require_paths(request: Request, old: Side, new: Side) -> None:
    for path in request.paths:
        if path != "-" and not any(os.path.lexists(os.path.join(side.folder, path)) for side in (old, new)):
            raise InputError(f"exists neither in the work tree nor at {old.label}", path)


def _with_a_site(sides: Sides, request: Request) -> Sides:
    if sides.old.sites or sides.new.sites:
        return sides
    if request.site is not None:
        with sides.new.entered():
            Workspace(request).named_site(request.site)  # raises, with the names that there are
    where = ", ".join(request.paths) or "the usual places"
    raise InputError(f"neither side has HTCondor configuration in {where}; name it with -c PATH")


def _work_tree(request: Request) -> str:
    named = [git_work_tree(path) for path in request.paths if path != "-"]
    own = git_work_tree(".")
    tree = own if own in named or not named else next(filter(None, named), None)
    if tree is None:
        raise InputError("--since needs a configuration in a git work tree", next(iter(request.paths), None))
    return os.path.realpath(tree)


def _path_from(folder: str, tree: str, path: str) -> str:
    """Relative inside the tree, so that it names the old file in a copy; absolute outside."""
    if path == "-":
        return path
    parent, name = os.path.split(os.path.abspath(path))
    whole = os.path.join(os.path.realpath(parent), name)  # The last link may have led elsewhere before.
    if os.path.commonpath([whole, tree]) != tree:
        whole = os.path.realpath(whole) if is_within(whole, tree) else whole
    return os.path.relpath(whole, folder) if os.path.commonpath([whole, tree]) == tree else whole


def _at_version(request: Request, version: Version | None) -> Request:
    return request._replace(version=version or request.version)


def _declares_sites(path: str) -> bool:
    if not os.path.isdir(path):
        return False
    settings = find_settings(path)
    return bool(settings.sites) and os.path.samefile(settings.folder or ".", path)


def _folder_of(path: str) -> str:
    return os.path.dirname(os.path.abspath(path))
