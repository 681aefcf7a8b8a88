"""Guessing a repository's sites from the layout of its folders."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from condorlint.catalog.switches import behaves
from condorlint.config.documents import Document
from condorlint.config.embedding.hosts import YAML_EXTENSIONS
from condorlint.config.host_paths import HostPaths
from condorlint.config.loading import FileToLoad
from condorlint.config.statements import StatementKind
from condorlint.init.ce_sites import (
    as_ce,
    is_package_copy,
    relies_on_package,
    routing_of,
    with_ce_names,
    with_destinations,
)
from condorlint.init.doubts import doubt_about_files, why_incomplete, why_unread
from condorlint.init.names import LONE_NAME, SHARED_NAMES, is_sample
from condorlint.init.proposals import ProposedSite
from condorlint.project.ce import CE_FOLDERS
from condorlint.project.grouping import companions, is_root
from condorlint.project.recognition import is_config_folder, is_config_folder_name
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace

_PLUMBING_NAMES = frozenset(
    {"etc", "files", "conf", "config", "configs", "condor", "htcondor", "condorconfig", "image"}
) | set(CE_FOLDERS)
_STAGE_NAMES = frozenset({"prod", "production", "dev", "development", "staging", "testing", "itb"})


class RepositoryLayout:
    """The configuration files below the base folder, and the sites that they seem to form."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._disk = workspace.disk
        below = workspace.finder.below(os.curdir, workspace.tree(os.curdir))
        self._found = {os.path.normpath(folder): documents for folder, documents in below}
        self.documents = [each for documents in self._found.values() for each in documents]
        deployed = self._deployed()
        taken = {each.file for host in deployed for each in host.documents}
        roots = (each for each in self.documents if is_root(self._disk, each.file.path))
        rooted = [self._rooted(each) for each in roots if each.file not in taken]
        taken.update(each.file for host in rooted for each in host.documents)
        self._free = [folder for folder, found in self._found.items() if found[0].file not in taken]
        self._copies = [each for each in self._free if is_package_copy(self._found[each])]
        self._ces = list(filter(self._is_a_ces, self._free))
        self._roles = list(filter(self._is_a_roles, self._free))
        hosts = [*deployed, *rooted, *map(self._of_ce, self._ces), *map(self._of_role, self._roles)]
        self.hosts = with_destinations(_distinctly_named(with_ce_names(hosts)))

    @property
    def file_count(self) -> int:
        """How many files hold configuration, with those that only a site's tasks show to."""
        deployed = (each for host in self.hosts for each in host.documents)
        return len({os.path.normpath(each.file.path) for each in (*self.documents, *deployed)})

    @property
    def left_out(self) -> list[Document]:
        """The files that are in no site, or only in doubtful ones."""
        loaded = {each.file for host in self.hosts if not host.doubt for each in host.documents}
        return [each for each in self.documents if each.file not in loaded]

    def _deployed(self) -> list[ProposedSite]:
        finder = self._workspace.finder
        names = (entry.name for folder in finder.folders(os.curdir) for entry in finder.entries(folder))
        if not any(name.endswith(YAML_EXTENSIONS) or name in ("roles", "group_vars") for name in names):
            return []  # A plain repository needs neither PyYAML nor Jinja2.
        from condorlint.init.deployed import deployed_sites

        return list(deployed_sites(self._workspace, self.documents))

    def _rooted(self, root: Document) -> ProposedSite:
        path = root.file.path
        folder = os.path.dirname(path) or os.curdir
        alone = self._site_of([root], folder)
        alone.sources.host = HostPaths()  # What the layout only suggests is written into the settings.
        loaded = alone.config.files
        extras = [each for each in companions(self._disk, path, self._found) if each.file not in loaded]
        site = self._site_of([root, *extras], folder)
        doubt = _doubt_about(site, folder)
        return _host(folder, [os.path.normpath(path), *self._paths(extras)], doubt, site)

    def _of_role(self, folder: str) -> ProposedSite:
        shared = [each for each in self._free if _is_shared_with(each, folder)]
        common, own = [document for each in shared for document in self._found[each]], self._found[folder]
        site = self._site_of([*common, *own])
        doubt = _doubt_about(site, folder)
        doubt = doubt or self._doubt_about_role(folder, shared) or _clash(common, own)
        return _host(folder, self._paths([*common, *own]), doubt, site)

    def _is_a_roles(self, folder: str) -> bool:
        is_taken = folder in self._copies or folder in self._ces
        return is_config_folder(self._disk, folder) and not _is_shared(folder) and not is_taken

    def _is_a_ces(self, folder: str) -> bool:
        """Return whether a folder holds what a site adds to the files of HTCondor-CE."""
        is_named = os.path.basename(self._disk.absolute(folder)).lower() in CE_FOLDERS
        if (
            not (is_config_folder(self._disk, folder) or is_named)
            or _is_shared(folder)
            or folder in self._copies
        ):
            return False
        site = self._site_of(self._found[folder])
        return site.is_ce or (behaves(site.version, "ce-is-known") and relies_on_package(site))

    def _of_ce(self, folder: str) -> ProposedSite:
        """Propose a CE. With the package, the files in its folder are all that it has."""
        own = self._found[folder]
        is_apart = self._site_of(own).is_ce  # It never reads what the hosts of the batch system share.
        shared = [] if is_apart else [each for each in self._free if _is_shared_with(each, folder)]
        documents = [*(document for each in shared for document in self._found[each]), *own]
        base = self._found[self._copies[0]] if len(self._copies) == 1 else []
        site = as_ce(self._site_of([*base, *documents]))
        doubt = _doubt_about(site, folder)
        role = _role_folder(folder)
        if twin := next((each for each in self._ces if each != folder and _role_folder(each) == role), None):
            doubt = doubt or f"it is not clear whether it goes with {twin}"
        return _host(folder, self._paths(documents), doubt, site)._replace(base=self._paths(base))

    def _doubt_about_role(self, folder: str, shared: Sequence[str]) -> str:
        """Return why a `config.d` may not be a host's whole configuration, or an empty string.

        Drop-in files usually add to those of a package or an image. The folder is trusted only if it has
        one shared folder to go with it, or if it and a sibling folder each set DAEMON_LIST.
        """
        role = _role_folder(folder)
        others = {each: _role_folder(each) for each in self._roles if each != folder}
        related = [each for each, other in others.items() if _leads_to(other, role) or _leads_to(role, other)]
        if related or len(shared) > 1:
            return f"it is not clear whether it goes with {' and '.join(related[:1] or shared[:2])}"
        if shared or role in map(_role_folder, self._ces):  # The batch system's files on a CE's host.
            return ""
        siblings = (each for each, other in others.items() if other[:-1] == role[:-1])
        if folder in self._with_daemons and not self._with_daemons.isdisjoint(siblings):
            return ""
        return "it may only add to the files of a package, an image or another folder"

    @cached_property
    def _with_daemons(self) -> set[str]:
        return {each for each in self._roles if self._site_of(self._found[each]).config.is_set("DAEMON_LIST")}

    def _site_of(self, documents: Sequence[Document], base: str = os.curdir) -> Site:
        entries = [FileToLoad(each.file, is_root(self._disk, each.file.path)) for each in documents]
        return self._workspace.new_site(
            entries, os.curdir, base, listed=[each.file.path for each in documents]
        )

    def _paths(self, documents: Sequence[Document]) -> list[str]:
        """Return the paths to put in the settings for `documents`.

        A folder is named instead of its files if it holds just these, so that files added later count too.
        """
        paths: dict[str, None] = {}
        chosen = {each.file for each in documents}
        for path in (os.path.normpath(each.file.path) for each in documents):
            folder = os.path.dirname(path) or os.curdir
            if folder not in paths:
                below = (
                    each for each in self._found if folder == os.curdir or each.startswith(folder + os.sep)
                )
                is_leaf = all(each == folder for each in below)
                is_whole = is_leaf and all(each.file in chosen for each in self._found[folder])
                paths[folder if is_whole else path] = None
        return list(paths)


def _host(folder: str, paths: list[str], doubt: str, site: Site) -> ProposedSite:
    """Propose a site. Sibling folders share a pool, unless they are stages such as `prod` and `dev`."""
    role = _role_folder(folder)
    name = role[-1] if role else LONE_NAME
    pool = "/".join(role if name.lower() in _STAGE_NAMES else role[:-1]) or LONE_NAME
    proposed = ProposedSite(name, paths, pool, doubt, site.config.documents, is_ce=site.is_ce)
    return proposed._replace(home=tuple(role), routing=routing_of(site))


def _role_folder(folder: str) -> list[str]:
    """Split `folder` and drop generic names from its end: `ce/etc/condor/config.d` gives `ce`."""
    parts = [] if folder == os.curdir else folder.split(os.sep)
    while parts and (parts[-1].lower() in _PLUMBING_NAMES or is_config_folder_name(parts[-1])):
        parts.pop()
    return parts


def _leads_to(above: Sequence[str], below: Sequence[str]) -> bool:
    return above == below[: len(above)]


def _is_shared(folder: str) -> bool:
    return any(name.lower() in SHARED_NAMES for name in _role_folder(folder)[-1:])


def _is_shared_with(folder: str, other: str) -> bool:
    """Return whether `folder` holds files that `other` shares, as `common` does for `ce` or `roles/ce`."""
    return _is_shared(folder) and _leads_to(_role_folder(folder)[:-1], _role_folder(other))


def _doubt_about(site: Site, folder: str) -> str:
    has_templates = any(document.is_template for document in site.documents)
    if has_templates and not site.config.unread and not is_sample(folder):
        return "it holds templates, which may not all go to one host"
    return why_unread(site) or doubt_about_files(site, [folder]) or _why_refused(site) or why_incomplete(site)


def _why_refused(site: Site) -> str:
    fatal = next((problem for problem in site.config.problems if problem.is_fatal), None)
    return "" if fatal is None else f"HTCondor would not load it as it stands: see {fatal.span.place}"


def _clash(shared: Sequence[Document], own: Sequence[Document]) -> str:
    """Return why the order of the shared files and a role's own files is in doubt, or an empty string.

    A site reads the shared folder first. A host that has all the files in one folder reads them by name.
    """
    for late in shared:
        for early in own:
            late_name, early_name = (os.path.basename(each.file.path) for each in (late, early))
            if os.fsencode(early_name) <= os.fsencode(late_name) and (both := _knobs(early) & _knobs(late)):
                return f"{late_name} and {early_name} both set {min(both)}, and their order is not clear"
    return ""


def _knobs(document: Document) -> set[str]:
    kinds = (StatementKind.ASSIGNMENT, StatementKind.BLOCK)
    return {each.name.text.upper() for each in document.statements if each.kind in kinds}


def _distinctly_named(hosts: Sequence[ProposedSite]) -> list[ProposedSite]:
    uses: Counter[str] = Counter()
    named = []
    for host in hosts:
        name = host.name
        while uses[name]:
            uses[host.name] += 1
            name = f"{host.name}-{uses[host.name]}"
        uses[name] += 1
        named.append(host._replace(name=name))
    return named
