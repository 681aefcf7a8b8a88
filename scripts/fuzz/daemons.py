"""Run a script among real HTCondor daemons, through a command that keeps them away from the host.

The command gets a folder as its last argument. It must run the folder's `run.sh` there, as root, on a
throwaway system that has HTCondor, the users `user1` to `user4`, no network and a limit on memory. It must
put the folder's `*.conf` into /etc/condor/config.d, and start no daemon itself if there is a file `no-start`.
"""

from __future__ import annotations

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from condorlint.catalog.version import parse_version
from condorlint.config.configuration import Config
from condorlint.config.loading import FileToLoad, load
from condorlint.config.options import Options, Purpose
from condorlint.config.sources import FileCache, Sources
from condorlint.source.files import SourceFile
from condorlint.source.local_disk import LocalDisk
from scripts.fuzz.real import write_files


def daemon_options(description: str | None, count: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--runner", type=shlex.split, required=True, help="the command that runs a folder")
    parser.add_argument("--htcondor-version", required=True, help="the version of its daemons")
    parser.add_argument("--count", type=int, default=count, help="how many inputs to generate")
    parser.add_argument("--batch", type=int, default=25, help="how many go into one run")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--record", type=Path, help="write the inputs and what HTCondor did, as JSON lines")
    return parser


@contextmanager
def ran(runner: Sequence[str], files: Mapping[str, str]) -> Iterator[Path]:
    """Run `files["run.sh"]`, and yield the folder with what the script left in it."""
    with tempfile.TemporaryDirectory(prefix="condorlint-fuzz-") as folder:
        Path(folder).chmod(0o755)
        write_files(folder, {"no-start": "", **files})
        subprocess.run([*runner, folder], check=True, stdout=sys.stderr)
        yield Path(folder)


def config_of(text: str, version: str, daemon: str, facts: tuple[tuple[str, str], ...] = ()) -> Config:
    """Return `text` as condorlint reads it for a daemon."""
    options = Options(parse_version(version), Purpose.DRY_RUN, daemon, defines=facts, assume_complete=True)
    sources = Sources(FileCache(LocalDisk(Path.cwd())), ".", ".")
    return load([FileToLoad(SourceFile("condor_config", text), True)], sources, options)


def batches(count: int, size: int) -> Iterator[range]:
    return (range(start, min(start + size, count)) for start in range(0, count, size))


def record(path: Path | None, cases: Sequence[Mapping[str, object]]) -> None:
    if path is not None:
        path.write_text("".join(json.dumps(case) + "\n" for case in cases))
