"""The configuration that a dry-run's answer is based on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.config.configuration import Config
from condorlint.config.problems import UnreadSource
from condorlint.dry_runs.listener import Listener
from condorlint.model.scripts.router import route_table
from condorlint.model.stand_ins import require_callers
from condorlint.pool.router.loading import SUBSYSTEM as ROUTER
from condorlint.project.request import Request
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile
from condorlint.source.traced import Traced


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


def open_site(
    request: Request,
    listener: Listener,
    *daemons: str,
    main: str | None = None,
    inputs: Iterable[Traced] | None = None,
) -> Site:
    """Load the one site that a command works on. Raise `InputError` if HTCondor would refuse it.

    `daemons` are those whose configuration the command needs. With none, the site is read as a tool reads it.
    Of several sites, the one that runs `main` is taken; that is the first of `daemons` unless it is given.
    `inputs` are the command's other texts, which may call a stand-in.
    """
    workspace = Workspace(request)
    site = _site_running(workspace, main or daemons[0]) if daemons else workspace.one_site()
    configs = [site.config_of(daemon) for daemon in daemons] or [site.config]
    for message in workspace.notices:
        listener.notice(message)
    for config in configs:
        config.require_loadable()
    if daemons or inputs is not None:
        require_callers([site], inputs or ())
        _name_stand_ins(site, request, listener)
    listener.unread(_unread(configs))
    return site


def _name_stand_ins(site: Site, request: Request, listener: Listener) -> None:
    """Name those that the user has not just typed, since the answer is only as good as they are."""
    if titles := [each.title for each in site.request.stand_ins.each if each not in request.stand_ins.each]:
        listener.notice(f"the settings give stand-ins for {' and '.join(dict.fromkeys(titles))}")


def _site_running(workspace: Workspace, daemon: str) -> Site:
    """Return the site that the user chose, or else the only one that runs `daemon`."""
    request = workspace.request
    if request.site is not None or request.paths or len(workspace.settings.sites) < 2:
        return workspace.one_site()
    sites = workspace.declared_sites
    names, why = [name for name, site in sites.items() if site.runs(daemon)], f"runs {daemon}"
    if not names and daemon == ROUTER:
        names, why = [name for name, site in sites.items() if route_table(site).routes], "has routes"
    if not names:
        return workspace.one_site()
    if len(names) > 1:
        raise InputError(f"more than one site {why}; choose one with --site: {', '.join(names)}")
    workspace.notices.append(f"using site {names[0]}, the only one that {why}")
    return sites[names[0]]


def _unread(configs: Iterable[Config]) -> list[UnreadSource]:
    return list(dict.fromkeys(each for config in configs for each in config.unread))
