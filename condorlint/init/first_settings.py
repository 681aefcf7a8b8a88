"""The settings file that `init` writes."""

from __future__ import annotations

import json
import os
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from condorlint.catalog.version import DEFAULT_VERSION, parse_version
from condorlint.config.options import Purpose
from condorlint.init.layout import RepositoryLayout
from condorlint.init.proposals import ProposedSite
from condorlint.project.discovery import git_work_tree
from condorlint.project.request import Request
from condorlint.project.settings import SETTINGS_NAME, Settings, find_settings
from condorlint.project.workspace import Workspace
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError
from condorlint.source.holes import reveal

_COMMENT_WIDTH = 98
_MAX_FOLDERS = 3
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
        SETTINGS_NAME, len(layout.documents), sure, doubtful, len(layout.left_out), workspace.notices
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
        yield f"htcondor-version = {_quoted(version.strip())}\n"
    yield _EXAMPLES
    sure = [host for host in layout.hosts if not host.doubt]
    yield _comment(_ABOUT_SITES) + ("" if layout.hosts else '# [site.worker]\n# config = ["config.d"]\n')
    has_pools = len({host.pool for host in layout.hosts}) > 1
    yield from (_site(host, has_pools) for host in sure)
    for host in layout.hosts:
        if host.doubt:
            table = textwrap.indent(_site(host, has_pools), "# ")
            yield _comment(f"Left off, since {host.doubt}.") + table
    if sure and layout.left_out:
        folders = list(
            dict.fromkeys(os.path.dirname(each.file.path) or os.curdir for each in layout.left_out)
        )
        names = ", ".join(folders[:_MAX_FOLDERS])
        if len(folders) > _MAX_FOLDERS:
            names += " and more"
        yield _comment(f"No site loads the configuration in {names}. `condorlint check .` checks that too.")


def _site(host: ProposedSite, names_pool: bool) -> str:
    key = host.name if re.fullmatch(r"[A-Za-z0-9_-]+", host.name) else _quoted(host.name)
    lines = [f"[site.{key}]", _list("config", host.paths)]
    if host.variables:
        lines.append(_list("vars", host.variables))
    if host.is_ce:
        lines.append("ce = true")
    if host.base:
        lines.append(_list("base", host.base))
    if host.routes_to is not None:
        lines.append(f"routes-to = {_quoted(host.routes_to)}")
    if names_pool:
        lines.append(f"pool = {_quoted(host.pool)}")
    return "".join(f"{line}\n" for line in lines)


def _list(key: str, texts: Sequence[str]) -> str:
    items = list(map(_quoted, texts))
    line = f"{key} = [{', '.join(items)}]"
    return (
        line
        if len(line) <= _COMMENT_WIDTH
        else f"{key} = [\n" + "".join(f"  {each},\n" for each in items) + "]"
    )


def _quoted(text: str) -> str:
    """Return a TOML string that has only printable characters, so that it is also safe in a comment."""
    return re.sub(r"[^ -~]", _escaped, json.dumps(text, ensure_ascii=False))


def _escaped(match: re.Match[str]) -> str:
    char = match[0]
    if char.isprintable():
        return char
    return "\ufffd" if "\ud800" <= char <= "\udfff" else f"\\U{ord(char):08X}"


def _comment(text: str) -> str:
    printable = "".join(char if char.isprintable() else "\ufffd" for char in reveal(text))
    lines = textwrap.wrap(printable, _COMMENT_WIDTH, break_long_words=False, break_on_hyphens=False)
    return "".join(f"# {line}\n" for line in lines)
