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

# Each command is the attribute `command` of a module, imported only when it is run.
_COMMANDS = {
    "check": "check",
    "rule": "rule",
    "show": "show",
    "eval": "evaluate",
    "routes": "routes",
    "explain-route": "explain_route",
    "autocluster": "autocluster",
    "slots": "slots",
    "groups": "groups",
    "explain-submit": "explain_submit",
    "explain-match": "explain_match",
    "explain-policy": "explain_policy",
    "explain-access": "explain_access",
    "diff": "diff",
    "test": "policy_tests",
    "migrate": "migrate",
    "init": "init",
    "server": "server",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"condorlint.cli.{_COMMANDS[cmd_name]}").command
        return command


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


def run() -> None:
    # Little of what is made is cyclic garbage, and searching for it at the usual rate costs a third of a run.
    gc.set_threshold(200_000, 20, 100)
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
