"""Running a program that a configuration names as a source. Reached only under `--allow-commands`."""

from __future__ import annotations

import shlex
import subprocess
import tempfile
from collections.abc import Callable

from condorlint.source.errors import InputError, LimitError
from condorlint.source.files import SourceFile
from condorlint.source.limits import MAX_COMMAND_SECONDS, MAX_FILE_BYTES, MIB
from condorlint.source.reading import decode


def run_command(command: str, folder: str, staged: Callable[[str], str]) -> tuple[SourceFile, int]:
    """Run a program in `folder` and return its output and exit status. Like HTCondor, it uses no shell.

    `staged` gives the word to use here for each word of the command.
    """
    with tempfile.TemporaryFile() as output:
        try:
            words = shlex.split(command[1:-1]) if command.startswith('"') else command.split()
            status = subprocess.run(
                list(map(staged, words)) or [""],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                timeout=MAX_COMMAND_SECONDS,
            ).returncode
        except subprocess.TimeoutExpired:
            raise LimitError(f"did not end within the limit of {MAX_COMMAND_SECONDS} seconds") from None
        except (OSError, ValueError) as error:
            raise InputError(f"cannot be run: {getattr(error, 'strerror', error)}") from None
        output.seek(0)
        data = output.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise LimitError(f"printed more than the limit of {MAX_FILE_BYTES // MIB} MiB")
    return decode(data, f"<{command} |>", editable=False), status
