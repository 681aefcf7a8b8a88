"""Running a program for the benchmarks, and measuring what it costs."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

CONDORLINT = [sys.executable, "-m", "condorlint"]
SITE = ["-c", "condor_config", "--htcondor-version", "25.7.2", "--format", "json"]


class Cost(NamedTuple):
    seconds: float  # of CPU, user and system
    megabytes: float


class Row(NamedTuple):
    work: str
    ours: Cost
    peers: Cost | None
    target: str


def measure(command: list[str], folder: Path, output: str, allowed: tuple[int, ...] = (0,)) -> Cost:
    """Standard output goes to the file `output` in `folder`, and standard error beside it."""
    variables = {"CONDOR_CONFIG": "condor_config", "CONDOR_IDS": f"{os.getuid()}.{os.getgid()}"}
    with open(folder / output, "wb") as out, open(folder / f"{output}.err", "wb") as err:
        process = subprocess.Popen(
            command, cwd=folder, stdout=out, stderr=err, env={**os.environ, **variables}
        )
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in allowed:
        complaint = (folder / f"{output}.err").read_text()[-500:]
        sys.exit(f"{' '.join(command)} ended with {process.returncode}: {complaint}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def require(is_true: bool, claim: str) -> None:
    if not is_true:
        sys.exit(f"not true, so the figures mean nothing: {claim}")
