"""`condorlint server`."""

from __future__ import annotations

import signal
import sys
from importlib.util import find_spec

import click

from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.output import FINE, FOUND, NO_ANSWER, examples
from condorlint.cli.site_options import site_options
from condorlint.config.options import Purpose
from condorlint.project.request import Request
from condorlint.report import notices


@click.command(
    "server",
    cls=SectionedCommand,
    epilog=examples("condorlint server", "condorlint server --htcondor-version 24.0"),
)
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Some clients always pass it.
@site_options(Purpose.CHECK, config=False)
def command(request: Request) -> None:
    """Serve an editor, as a language server.

    The editor starts it, and speaks the Language Server Protocol on standard input and output.
    It never runs a program.
    """
    if find_spec("pygls") is None or find_spec("pygls.lsp.server") is None:
        notices.error(
            "the server needs pygls 2 or later; install condorlint with its extra, as in "
            "`pipx install --force '.[server]'` in a clone, or run `pipx inject condorlint pygls`"
        )
        sys.exit(NO_ANSWER)
    from condorlint.server.session import serve

    if request.allow_commands:
        notices.notice("--allow-commands is ignored: the server never runs a program")
    # Nothing is being written, and an orderly exit would wait for the thread that reads standard input.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    # Each file is checked from its own project's folder.
    was_shut_down = serve(request.with_option_paths(request.disk.absolute))
    sys.exit(FINE if was_shut_down else FOUND)
