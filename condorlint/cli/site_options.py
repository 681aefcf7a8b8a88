"""The options that say which configuration to load, and as whom."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import click

from condorlint.catalog.version import Version, parse_version
from condorlint.cli.output import Callback
from condorlint.config.diagnosis import is_valid_name
from condorlint.config.options import Purpose
from condorlint.project.request import Request
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace
from condorlint.report import notices
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError
from condorlint.source.local_disk import LocalDisk


def current_disk() -> Disk:
    """Return this machine's files as seen from the current folder. A command asks for this once."""
    try:
        return LocalDisk(os.getcwd())  # noqa: TID251
    except OSError as error:
        raise click.UsageError(f"the current folder cannot be found: {error.strerror}") from None


def version_value(_context: click.Context, _option: click.Parameter, text: str | None) -> Version | None:
    try:
        return None if text is None else parse_version(text)
    except InputError as error:
        raise click.BadParameter(error.cause) from None


def _defines(
    _context: click.Context, _option: click.Parameter, texts: Sequence[str]
) -> tuple[tuple[str, str], ...]:
    pairs = [text.partition("=") for text in texts]
    for name, equals, _ in pairs:
        if not equals or not is_valid_name(name.strip()):
            raise click.BadParameter(f"write NAME=VALUE, not {name!r}")
    return tuple((name.strip(), value.strip()) for name, _, value in pairs)


_CONFIG = click.option(
    "-c", "--config", "paths", multiple=True, metavar="PATH",
    help="A root file, folder or other file; - is standard input. Repeat it to load several in order.",
)  # fmt: skip
_NOW = click.option("--now", type=click.IntRange(0, 2**40), metavar="EPOCH", help="Fix the clock.")
_SHARED = (
    click.option("--site", metavar="NAME", help="A site from the settings."),
    click.option(
        "--htcondor-version", "version", metavar="X.Y[.Z]", callback=version_value,
        help="The version to behave as.  [default: 25.0]",
    ),
    click.option("--subsystem", metavar="NAME", help="Read as this daemon, such as SCHEDD."),
    click.option("--local-name", metavar="NAME", help="Read as the daemon with this local name."),
    click.option(
        "-D", "--define", "defines", multiple=True, metavar="NAME=VALUE", callback=_defines,
        help="Set a knob, or a host fact such as FULL_HOSTNAME.",
    ),
    click.option("--root", metavar="DIR", help="Find absolute paths in this staged tree; / is this host."),
    click.option("--complete", is_flag=True, help="What is given is the whole configuration."),
    click.option("--allow-commands", is_flag=True, help="Run programs that are named as sources."),
)  # fmt: skip


def site_options(
    purpose: Purpose, *, config: bool = True, now: bool = False
) -> Callable[[Callback], Callback]:
    """Pass `request` to a command. Any of its own parameters that is named like a field goes in there too."""

    def decorate(callback: Callback) -> Callback:
        @wraps(callback)
        def requesting(**options: Any) -> Any:
            fields = {name: options.pop(name) for name in Request._fields if name in options}
            if config and fields["site"] is not None and fields["paths"]:
                raise click.UsageError("--site and -c both name the configuration; give one of them")
            return callback(request=Request(purpose, current_disk(), **fields), **options)

        decorated: Callback = requesting
        for option in reversed([*([_CONFIG] * config), *_SHARED, *([_NOW] * now)]):
            decorated = option(decorated)
        return decorated

    return decorate


def open_site(request: Request, *daemons: str) -> Site:
    """The one site that a command works on. Says what was left unread; raises if HTCondor would refuse it.

    `daemons` are those whose configuration the command reads; with none, it reads as a tool.
    """
    workspace = Workspace(request)
    site = workspace.one_site()
    configs = [site.config_of(daemon) for daemon in daemons] or [site.config]
    for message in workspace.notices:
        notices.notice(message)
    for config in configs:
        config.require_loadable()
    notices.unread_notices(list(dict.fromkeys(each for config in configs for each in config.unread)))
    return site
