"""The sites that Ansible or Salt deploy, each loaded once as `check` would load it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import groupby

from condorlint.config.documents import Document
from condorlint.init.ansible.sites import ansible_sites
from condorlint.init.doubts import doubt_about_files, why_incomplete
from condorlint.init.proposals import ProposedSite
from condorlint.init.salt import salt_sites
from condorlint.init.tables import site_table
from condorlint.init.tree_files import TreeFiles
from condorlint.project.settings import SETTINGS_NAME, read_settings
from condorlint.project.site import Site
from condorlint.project.toml_tables import Table
from condorlint.project.workspace import Workspace
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile


def deployed_sites(workspace: Workspace, documents: list[Document]) -> Iterator[ProposedSite]:
    """`documents` are those of all the files that look like configuration."""
    files = TreeFiles(workspace, [os.path.normpath(each.file.path) for each in documents])
    for proposed in (*ansible_sites(files), *salt_sites(files)):
        try:
            yield proposed if proposed.doubt else _tried(workspace, proposed)
        except InputError as error:
            yield proposed._replace(doubt=f"it cannot be loaded: {error}")


def _declared(workspace: Workspace, proposed: ProposedSite) -> Site:
    table = Table.parse(SourceFile(SETTINGS_NAME, site_table(proposed._replace(name="site"), False)))
    return Workspace(workspace.asked, read_settings(workspace.disk, table), workspace.cache).named_site(
        "site"
    )


def _tried(workspace: Workspace, proposed: ProposedSite) -> ProposedSite:
    site = _declared(workspace, proposed)
    return proposed._replace(
        paths=_with_folders(workspace, proposed),
        documents=site.documents,
        doubt=doubt_about_files(site, [os.path.dirname(path) for path in proposed.paths]),
        gap=proposed.gap or why_incomplete(site) or _why_only_added(site),
    )


def _why_only_added(site: Site) -> str:
    """A host on which nothing chooses the daemons gets that from elsewhere, such as an image or a package."""
    return "" if site.is_ce or site.config.is_set("DAEMON_LIST") else "none of its files chooses the daemons"


def _with_folders(workspace: Workspace, proposed: ProposedSite) -> list[str]:
    """Name a folder in place of its files where that loads the same, so that files added later count too."""
    paths = []
    for folder, run in groupby(proposed.paths, os.path.dirname):
        own = list(run)
        try:
            entries = _declared(workspace, proposed._replace(paths=[folder])).entries if folder else ()
        except InputError:
            entries = ()
        is_same = [each.file for each in entries] == list(map(workspace.cache.file, own))
        paths += [folder] if is_same else own
    return paths
