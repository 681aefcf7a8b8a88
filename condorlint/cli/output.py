"""`--format` and `--color`, and what a command does when it cannot answer."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from condorlint.report import notices
from condorlint.source.errors import InputError

if TYPE_CHECKING:
    from rich.console import Console

FINE, FOUND, NO_ANSWER = 0, 1, 2
_CLOSED_PIPE = 141

Callback = Callable[..., Any]


class Output(NamedTuple):
    format: str
    color: str

    def console(self) -> Console:
        """Only the Rich format pays for importing Rich."""
        from condorlint.report.terminal import open_console

        return open_console(self.color)


def examples(*commands: str) -> str:
    """A command's epilog."""
    return "\b\nExamples:\n" + "\n".join(f"  {command}" for command in commands)


def reporting(*formats: str) -> Callable[[Callback], Callback]:
    """Pass `output` to a command, and exit with the status it returns. The first format is the default."""

    def decorate(callback: Callback) -> Callback:
        @click.option(
            "--format", "format_", type=click.Choice(formats), default=formats[0], help="How to report."
        )
        @click.option(
            "--color", type=click.Choice(["auto", "always", "never"]), default="auto", help="When to colour."
        )
        @wraps(callback)
        def answering(format_: str, color: str, **options: Any) -> None:
            output = Output(format_, color)
            sys.exit(_guarded(lambda: callback(output=output, **options), output))

        return answering

    return decorate


def _guarded(work: Callable[[], int], output: Output) -> int:
    try:
        status = work()
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        return _CLOSED_PIPE
    except InputError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename or 'input or output'}: {error.strerror}"
    except MemoryError:
        message = "out of memory"
    except click.ClickException:
        raise
    except Exception as error:
        if os.environ.get("CONDORLINT_DEBUG"):
            raise
        message = (
            f"a fault in condorlint ({error!r}); set CONDORLINT_DEBUG=1 for details, and please report it"
        )
    notices.error(message)
    if output.format == "json":
        from condorlint.report.json_output import write_report

        write_report({"error": message})
    return NO_ANSWER
