"""`--format` and `--color`, and what a command does when it cannot answer."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

import click

from condorlint.cli.help_sections import OutputOption
from condorlint.report.formats import FORMATS, Display, draw
from condorlint.source.errors import InputError

FINE, FOUND, NO_ANSWER = 0, 1, 2
_CLOSED_PIPE = 141

Callback = Callable[..., Any]


def examples(*commands: str) -> str:
    """Return the part of a command's help that lists example command lines."""
    return "\b\nExamples:\n" + "\n".join(f"  {command}" for command in commands)


def reporting(report: str) -> Callable[[Callback], Callback]:
    """Give a command `--format` and `--color`, and exit with the status that it returns.

    The command gets these options, and its own `verbose` if it has one, as the parameter `display`.
    """
    formats = FORMATS[report]

    def decorate(callback: Callback) -> Callback:
        @click.option(
            "--format",
            "format_",
            cls=OutputOption,
            type=click.Choice(formats),
            default=formats[0],
            help="How to report.",
        )
        @click.option(
            "--color",
            cls=OutputOption,
            type=click.Choice(["auto", "always", "never"]),
            default="auto",
            help="When to colour.",
        )
        @wraps(callback)
        def answering(format_: str, color: str, verbose: bool = False, **options: Any) -> None:
            display = Display(format_, color, verbose)
            sys.exit(_guarded(lambda: callback(display=display, **options), display))

        return answering

    return decorate


def _guarded(work: Callable[[], int], display: Display) -> int:
    try:
        status = work()
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        return _CLOSED_PIPE
    except InputError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename or 'the output cannot be written'}: {error.strerror}"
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
    with suppress(OSError):  # The disk may be too full for this too.
        draw("error", message, display)
    return NO_ANSWER
