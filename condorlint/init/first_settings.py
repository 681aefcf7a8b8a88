"""The settings file that `init` writes."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from condorlint.catalog.version import DEFAULT_VERSION, parse_version
from condorlint.config.documents import Document
from condorlint.config.options import Purpose
from condorlint.config.templating.languages import JINJA, template_language
from condorlint.init.layout import RepositoryLayout
from condorlint.init.names import LONE_NAME
from condorlint.init.proposals import ProposedSite, ProposedVariables
from condorlint.init.tables import comment, quoted, site_table
from condorlint.project.discovery import git_work_tree
from condorlint.project.request import Request
from condorlint.project.settings import SETTINGS_NAME, Settings, find_settings
from condorlint.project.workspace import Workspace
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError

_MAX_NAMES = 3
_KEPT = "init never replaces settings; edit these, or remove them first"
_EXAMPLES = """\
# exclude = ["attic/**"]
# ignore = ["deprecated-knob"]      # `condorlint rule` lists the rules
# known-knobs = ["MYSITE_*"]        # read by the site's own scripts
"""
_ABOUT_SITES = (
    "A site is one kind of host. Its sources, in this order, count as its whole configuration, "
    "so a name that they lack is a finding."
)
_ABOUT_DOUBTS = (
    "To use a site below, remove the `#` from its lines. Then add the files that it lacks to `config`, and "
    "those with its templates' variables to `vars`; or write `complete = false`."
)
_ABOUT_NO_SITE = (
    "The layout shows no kind of host. For each kind, name its files in `config`, in load order, and those "
    "with its templates' variables in `vars`. Write `complete = false` if the hosts have more. For example:"
)


class WrittenSettings(NamedTuple):
    path: str
    files: int
    sites: list[str]
    doubtful: list[str]
    left_out: int  # files that no site loads
    notices: list[str]


def write_first_settings(disk: Disk, version: str | None) -> WrittenSettings:
    """Write settings into the disk's base folder. `version` is spelt as the user gave it."""
    _require_no_settings(disk)
    workspace = Workspace(
        Request(Purpose.CHECK, disk, version=None if version is None else parse_version(version)), Settings()
    )
    layout = RepositoryLayout(workspace)
    data = "\n".join(_sections(layout, version)).encode()
    with disk.write(SETTINGS_NAME, must_be_new=True) as stream:
        stream.write(data)
    sure = [host.name for host in layout.hosts if not host.doubt]
    doubtful = [host.name for host in layout.hosts if host.doubt]
    return WrittenSettings(
        SETTINGS_NAME, layout.file_count, sure, doubtful, len(layout.left_out), workspace.notices
    )


def _require_no_settings(disk: Disk) -> None:
    """Raise if this folder has settings, or if a new file would hide others in the same repository."""
    if disk.has_entry(SETTINGS_NAME):
        raise InputError(f"already exists; {_KEPT}", SETTINGS_NAME)
    table = find_settings(disk).table
    if table is not None and disk.is_within(table.file.path, git_work_tree(disk, os.curdir) or os.sep):
        raise InputError(f"already holds this folder's settings; {_KEPT}", table.file.path)


def _sections(layout: RepositoryLayout, version: str | None) -> Iterator[str]:
    yield "# Settings for condorlint. Every key is optional.\n"
    if version is None:
        yield (
            "# Name the pool's version, and `check` also tells what is too old or too new for it.\n"
            f'# htcondor-version = "{DEFAULT_VERSION.major}.{DEFAULT_VERSION.minor}"\n'
        )
    else:
        yield f"htcondor-version = {quoted(version.strip())}\n"
    yield _EXAMPLES
    sure = [host for host in layout.hosts if not host.doubt]
    yield comment(_ABOUT_SITES)
    has_pools = len({host.pool for host in layout.hosts}) > 1
    yield from (site_table(host, has_pools) for host in sure)
    doubtful = [host for host in layout.hosts if host.doubt]
    if doubtful:
        yield comment(_ABOUT_DOUBTS)
    for host in doubtful:
        yield comment(f"Left off, since {host.doubt}.") + textwrap.indent(site_table(host, has_pools), "# ")
    if not layout.hosts:
        yield comment(_ABOUT_NO_SITE) + textwrap.indent(site_table(_example(layout.documents), False), "# ")
    if sure and layout.left_out:
        yield comment(f"No site loads {_left_out(layout)}. `condorlint check .` checks that too.")


def _example(documents: Sequence[Document]) -> ProposedSite:
    paths = [os.path.normpath(each.file.path) for each in documents[:_MAX_NAMES]]
    has_jinja = any(template_language(each.file) == JINJA for each in documents[:_MAX_NAMES])
    variables = ProposedVariables(("YOUR-VARIABLES.yml",) if has_jinja else ())
    return ProposedSite("worker", paths or ["config.d"], LONE_NAME, variables=variables)


def _left_out(layout: RepositoryLayout) -> str:
    paths = [os.path.normpath(each.file.path) for each in layout.left_out]
    if len(paths) <= _MAX_NAMES:
        return ", ".join(paths)
    folders = list(dict.fromkeys(os.path.dirname(each) or os.curdir for each in paths))
    more = " and more" if len(folders) > _MAX_NAMES else ""
    return f"{len(paths):,} of the files in {', '.join(folders[:_MAX_NAMES])}{more}"
