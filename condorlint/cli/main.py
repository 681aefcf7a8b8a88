"""The `condorlint` command."""

from __future__ import annotations

import gc
import importlib
import io
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

import click

from condorlint.cli.output import NO_ANSWER, examples
from condorlint.release import VERSION
from condorlint.report import notices
from condorlint.source.suggestions import closest

_GROUPS = {
    "Check": ("check", "rule"),
    "Show": ("show", "eval", "routes", "autocluster", "slots", "groups"),
    "Explain": ("explain-submit", "explain-route", "explain-match", "explain-policy", "explain-access"),
    "Change": ("diff", "test", "migrate"),
    "Set up": ("init", "server"),
}
_COMMANDS = [name for names in _GROUPS.values() for name in names]
# Each command is the attribute `command` of a module, imported only when it is run. Most have its name.
_MODULES = {"eval": "evaluate", "test": "policy_tests"}


def _load(name: str) -> click.Command:
    module = _MODULES.get(name, name.replace("-", "_"))
    command: click.Command = importlib.import_module(f"condorlint.cli.{module}").command
    return command


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in _COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name not in _COMMANDS and not name.startswith("-") and not ctx.resilient_parsing:
            nearest = closest(name, _COMMANDS)
            if meant := [each for each in _COMMANDS if each == nearest or name in each.split("-")]:
                ctx.fail(f"there is no command {name!r}; did you mean {' or '.join(map(repr, meant))}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        column = max(map(len, _COMMANDS))
        for title, names in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(column), _load(name).get_short_help_str(formatter.width)) for name in names]
                )


@click.group(
    "condorlint",
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples("condorlint check config", "condorlint explain-route job.ad"),
)
@click.version_option(VERSION, "-V", "--version", prog_name="condorlint", message="%(prog)s %(version)s")
def main() -> None:
    """Lint HTCondor configuration and dry-run it, from the files alone."""


def _end_quietly(number: int, _frame: object) -> NoReturn:
    """Exit by raising an exception, so that a half-written file is removed on the way out."""
    raise SystemExit(128 + number)


def collect_garbage_seldom() -> None:
    """Little of what is made is cyclic garbage, and searching at the usual rate costs a third of a run."""
    gc.set_threshold(200_000, 20, 100)


def run() -> None:
    collect_garbage_seldom()
    signal.signal(signal.SIGINT, _end_quietly)
    signal.signal(signal.SIGTERM, _end_quietly)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed, as by `>&-`.
            setattr(sys, name, io.TextIOWrapper(io.BytesIO()))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        main(prog_name="condorlint")
    except SystemExit as end:
        if isinstance(end.code, int):
            _exit_at_once(end.code)
        raise
    except OSError as error:  # while click printed the help, the version or a usage error
        with suppress(OSError):
            notices.error(f"the output cannot be written: {error.strerror}")
        _exit_at_once(NO_ANSWER)


def _exit_at_once(status: int) -> NoReturn:
    """Exit without freeing each object, which would add 5% to a check. Every file is closed by now."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)
