"""The configuration that a dry-run's answer is based on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.config.configuration import Config
from condorlint.config.problems import UnreadSource
from condorlint.dry_runs.listener import Listener
from condorlint.project.request import Request
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace
from condorlint.source.files import SourceFile


class ConfigBasis(NamedTuple):
    """What was read, for an answer that comes from one daemon's configuration."""

    version: Version
    files: list[SourceFile]
    unread: list[UnreadSource]


class PoolBasis(NamedTuple):
    """What was read, for an answer that involves several daemons of a pool."""

    version: Version
    unread: list[UnreadSource]
    site: str | None
    is_one_site: bool  # The pool has no other site, so this one's configuration is used for every daemon.
    absent_daemons: list[str]  # No site of the pool runs these, so `site` stands in for them.


def config_basis(config: Config) -> ConfigBasis:
    return ConfigBasis(config.version, config.files, config.unread)


def pool_basis(site: Site, daemons: Sequence[str]) -> PoolBasis:
    is_one_site = len(site.pool) == 1
    absent = [] if is_one_site else [daemon for daemon in daemons if not site.hosts_of(daemon)]
    return PoolBasis(site.version, _unread(map(site.config_of, daemons)), site.name, is_one_site, absent)


def open_site(request: Request, listener: Listener, *daemons: str) -> Site:
    """Load the one site that a command works on. Raise `InputError` if HTCondor would refuse it.

    `daemons` are those whose configuration the command needs. With none, the site is read as a tool reads it.
    """
    workspace = Workspace(request)
    site = workspace.one_site()
    configs = [site.config_of(daemon) for daemon in daemons] or [site.config]
    for message in workspace.notices:
        listener.notice(message)
    for config in configs:
        config.require_loadable()
    listener.unread(_unread(configs))
    return site


def _unread(configs: Iterable[Config]) -> list[UnreadSource]:
    return list(dict.fromkeys(each for config in configs for each in config.unread))
