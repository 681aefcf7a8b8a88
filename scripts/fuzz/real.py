"""Run a real HTCondor program in a scratch folder, with a time limit and, where permitted, no network."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from condorlint.catalog.version import parse_version

CONFIG_NAME = "condor_config"


class Outcome(NamedTuple):
    status: int | None  # None when the time ran out; negative for a signal
    stdout: str
    stderr: str


def run(
    command: Sequence[str | Path],
    files: Mapping[str, str] | None = None,
    stdin: str = "",
    environment: Mapping[str, str] | None = None,
    timeout: float = 20,
) -> Outcome:
    """Run `command` in a new folder that holds `files`.

    The file named CONFIG_NAME, empty unless given, is the program's whole configuration.
    """
    with tempfile.TemporaryDirectory(prefix="condorlint-fuzz-") as folder:
        write_files(folder, {CONFIG_NAME: "", **(files or {})})
        variables = {"PATH": os.defpath, "CONDOR_CONFIG": str(Path(folder, CONFIG_NAME)), "TZ": "UTC"}
        try:
            done = subprocess.run(
                [*without_network(), *command],
                input=stdin.encode("utf-8", "surrogateescape"),
                capture_output=True,
                cwd=folder,
                env={**variables, **(environment or {})},
                timeout=timeout,
            )
        except subprocess.TimeoutExpired as late:
            return Outcome(None, _text(late.stdout), _text(late.stderr))
    return Outcome(done.returncode, _text(done.stdout), _text(done.stderr))


def write_files(folder: str, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode("utf-8", "surrogateescape"))


def block(knob: str, *lines: str) -> str:
    return "\n".join([f"{knob} @=end", *lines, "@end"])


def fuzzer_options(description: str | None) -> argparse.ArgumentParser:
    """The options that every fuzzer takes."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--bin", type=_absolute, required=True, help="the bin folder of an HTCondor release")
    parser.add_argument("--htcondor-version", type=parse_version, required=True, help="its version")
    parser.add_argument("--count", type=int, default=5000, help="how many inputs to generate")
    parser.add_argument("--seed", type=int, default=0)
    return parser


def _absolute(path: str) -> Path:
    return Path(path).resolve()


def _text(output: bytes | None) -> str:
    return (output or b"").decode("utf-8", "surrogateescape")


@cache
def without_network() -> list[str]:
    unshare = shutil.which("unshare")
    if unshare and subprocess.run([unshare, "-n", "true"], capture_output=True).returncode == 0:
        return [unshare, "-n"]
    return []
