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
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from condorlint.catalog.version import parse_version
from condorlint.config.configuration import Config
from condorlint.config.loading import FileToLoad, load
from condorlint.config.options import Options, Purpose
from condorlint.config.sources import FileCache, Sources
from condorlint.source.files import SourceFile
from condorlint.source.local_disk import LocalDisk
from scripts.fuzz.real import write_files

_T = TypeVar("_T")


def _options(description: str | None, count: int) -> argparse.ArgumentParser:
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


def record(path: Path | None, cases: Sequence[Mapping[str, object]]) -> None:
    if path is not None:
        path.write_text("".join(json.dumps(case) + "\n" for case in cases))


def fuzz(
    description: str | None,
    count: int,
    generate: Callable[[Random], _T],
    observed: Callable[[Sequence[str], Sequence[_T], str], Iterable[dict[str, Any]]],
    differences: Callable[[dict[str, Any]], list[str]],
) -> int:
    """Put generated inputs to the daemons, print those that differ, and return the exit status."""
    options = _options(description, count).parse_args()
    inputs = [generate(Random(f"{options.seed}-{number}")) for number in range(options.count)]
    batches = (inputs[start : start + options.batch] for start in range(0, len(inputs), options.batch))
    cases = [case for each in batches for case in observed(options.runner, each, options.htcondor_version)]
    record(options.record, cases)
    wrong = [(case, found) for case in cases if (found := differences(case))]
    for case, found in wrong:
        print(
            case["config"], *(case[key] for key in ("cores", "demand") if key in case), *found, "", sep="\n"
        )
    print(f"{len(cases) - len(wrong)} of {len(cases)} agree")
    return 1 if wrong else 0
