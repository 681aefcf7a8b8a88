"""The options that say which configuration to load, and as whom."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial, wraps
from typing import Any

import click

from condorlint.catalog.version import Version, parse_version
from condorlint.classad.stand_ins import StandIns, read_stand_ins
from condorlint.cli.help_sections import SiteOption
from condorlint.cli.output import Callback
from condorlint.config.diagnosis import is_valid_name
from condorlint.config.options import Purpose
from condorlint.project.installed import in_stage
from condorlint.project.request import Request
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile, Span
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


_option = partial(click.option, cls=SiteOption)
_CONFIG = _option(
    "-c", "--config", "paths", multiple=True, metavar="PATH",
    help="A root file, folder or other file; - is standard input. Repeat it to load several in order.",
)  # fmt: skip
_NOW = _option(
    "--now", type=click.IntRange(0, 2**40), metavar="EPOCH", help="Fix the clock, in seconds since 1970."
)
_SITE = _option("--site", metavar="NAME", help="A site from the settings.")
_SHARED = (
    _option("--subsystem", metavar="NAME", help="Read as this daemon, such as SCHEDD."),
    _option("--local-name", metavar="NAME", help="Read as the daemon with this local name."),
    _option(
        "-D", "--define", "defines", multiple=True, metavar="NAME=VALUE", callback=_defines,
        help="Set a knob, or a host fact such as FULL_HOSTNAME.",
    ),
    _option("--root", metavar="DIR", help="Find absolute paths in this staged tree; / is this host."),
    _option(
        "--base", multiple=True, metavar="PATH", help="Load this first, and never report on it or fix it."
    ),
    _option(
        "--ce/--no-ce", default=None,
        help="The files add to those of HTCondor-CE.  [default: by their folder's name]",
    ),
    _option(
        "--vars", multiple=True, metavar="FILE", help="Variables for Jinja templates: YAML, JSON or TOML."
    ),
    _option("--complete", is_flag=True, help="What is given is the whole configuration."),
    _option("--allow-commands", is_flag=True, help="Run programs that are named as sources."),
)  # fmt: skip


_STAND_INS = (
    _option(
        "--function", "functions", multiple=True, metavar="'F(X) = EXPR'",
        help="Stand in for a library's ClassAd function.",
    ),
    _option(
        "--hook", "hooks", multiple=True, metavar="'KEYWORD: ATTR = EXPR'",
        help="Stand in for a translate hook; also 'KEYWORD: fail'.",
    ),
)  # fmt: skip


def _stand_ins(functions: Sequence[str], hooks: Sequence[str]) -> StandIns:
    try:
        return read_stand_ins(_flagged("--function", functions), _flagged("--hook", hooks))
    except InputError as error:
        raise click.UsageError(str(error)) from None


def _flagged(flag: str, texts: Sequence[str]) -> list[tuple[str, Span]]:
    return [(text, Span(SourceFile(flag, text, editable=False), 0, len(text))) for text in texts]


def site_options(
    purpose: Purpose,
    *,
    config: bool = True,
    now: bool = False,
    stand_ins: bool = True,
    version_help: str = "The version to behave as.  [default: 25.0]",
) -> Callable[[Callback], Callback]:
    """Give a command the options that choose a site, and pass them to it as the parameter `request`.

    Any option of the command's own that has the name of a field of `Request` goes into `request` too.
    """
    version = _option(
        "--htcondor-version", "version", metavar="X.Y[.Z]", callback=version_value, help=version_help
    )
    wanted = [_SITE, version, *_SHARED]
    if config:
        wanted.insert(0, _CONFIG)
    if stand_ins:
        wanted += _STAND_INS
    if now:
        wanted.append(_NOW)

    def decorate(callback: Callback) -> Callback:
        @wraps(callback)
        def requesting(**options: Any) -> Any:
            fields = {name: options.pop(name) for name in Request._fields if name in options}
            if config and fields["site"] is not None and fields["paths"]:
                raise click.UsageError("--site and -c both name the configuration; give one of them")
            given = _stand_ins(options.pop("functions", ()), options.pop("hooks", ()))
            request = Request(purpose, current_disk(), stand_ins=given, **fields)
            paths, base = (staged_paths(request, each) for each in (request.paths, request.base))
            return callback(request=request._replace(paths=paths, base=base), **options)

        decorated: Callback = requesting
        for option in reversed(wanted):
            decorated = option(decorated)
        return decorated

    return decorate


def staged_paths(request: Request, paths: Sequence[str]) -> tuple[str, ...]:
    """Return arguments that name configuration, with absolute ones looked for under `--root`."""
    return tuple(in_stage(request.disk, request.root, path) for path in paths)


def require_one_standard_input(request: Request, paths: Mapping[str, str | None]) -> None:
    """Refuse `-` for more than one of the configuration and `paths`, which are by what they hold."""
    piped = [what for what, path in paths.items() if path == "-"]
    if "-" in request.paths:
        piped.append("the configuration")
    if len(piped) > 1:
        raise click.UsageError(f"standard input can hold {piped[0]} or {piped[1]}, not both")
