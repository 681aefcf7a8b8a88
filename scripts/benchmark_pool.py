"""The rows of the benchmark that match jobs with the slots of a generated pool."""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from scripts.fuzz.real import without_network
from scripts.make_pool import make_pool
from scripts.measuring import CONDORLINT, SITE, Cost, Row, measure, require

FORMATS = ("concise", "rich", "json")
# A job's id, and the last count of its row: the slots that are available to it.
PEERS_ROW = re.compile(r"^(\d+\.\d+) +(?:\d+ +)+?(\d+) [a-z]", re.MULTILINE)
CONCISE_LINE = re.compile(r"^(\d+\.\d+): (?:no slot \(([a-z-]+)\))?", re.MULTILINE)
RICH_ROW = re.compile(r"^(\d+\.\d+) +\S+ +([a-z-]+)", re.MULTILINE)


def time_pool(scratch: Path, options: argparse.Namespace) -> Iterator[Row]:
    folder = scratch / "pool"
    make_pool(folder, slots=5_000, jobs=50)
    yield from beside_the_peer(folder, options.bin)


def beside_the_peer(folder: Path, programs: Path) -> Iterator[Row]:
    files = ["-jobads", "jobs.ads", "-slotads", "slots.ads"]
    peer = [*without_network(), str(programs / "condor_q"), *files, "-better-analyze:summary", "-allusers"]
    peers = measure(peer, folder, "peer")
    available = {job: int(slots) for job, slots in PEERS_ROW.findall((folder / "peer").read_text())}
    can_start = {job for job, slots in available.items() if slots}
    require(0 < len(can_start) < len(available), "condor_q finds slots for some jobs, and not for others")
    ours = _explain(folder, "json", "--summary")
    summary = json.loads((folder / "json").read_text())
    counts = (summary["total"], summary["outlooks"]["now"])
    require(counts == (len(available), len(can_start)), "as many jobs can start now")
    yield Row("explain-match --summary", ours, peers, "1x")
    for name in FORMATS:
        ours = _explain(folder, name)
        outlooks = _outlooks(folder, name)
        require(
            {job for job, each in outlooks.items() if each == "now"} == can_start, "the same jobs can start"
        )
        require(
            Counter(outlooks.values()) == +Counter(summary["outlooks"]), "the summary counts these outlooks"
        )
        if name == "json":
            found = {job["id"]: job["candidates"] for job in _jobs_in_json(folder / name)}
            require(found == available, "each job can have as many slots")
        yield Row(f"explain-match --format {name}", ours, peers, "2x")


def time_large_pool(scratch: Path, _options: argparse.Namespace) -> Iterator[Row]:
    folder, jobs = scratch / "large-pool", 200
    make_pool(folder, slots=20_000, jobs=jobs)
    first = None
    for name in FORMATS:
        ours = _explain(folder, name)
        outlooks = _outlooks(folder, name)
        first = first or outlooks
        require(len(outlooks) == jobs and outlooks == first, "every format gives each job the same outlook")
        yield Row(f"explain-match --format {name}, 20,000 slots", ours, None, "1,000 MB")


def _explain(folder: Path, format_: str, *options: str) -> Cost:
    """The output goes into a file with the name of the format."""
    command = ["explain-match", "jobs.ads", "--slots", "slots.ads", *SITE, "--format", format_, *options]
    return measure([*CONDORLINT, *command], folder, format_)


def _outlooks(folder: Path, format_: str) -> dict[str, str]:
    if format_ == "json":
        return {job["id"]: job["outlook"] for job in _jobs_in_json(folder / format_)}
    pattern = RICH_ROW if format_ == "rich" else CONCISE_LINE
    return {job: outlook or "now" for job, outlook in pattern.findall((folder / format_).read_text())}


def _jobs_in_json(path: Path) -> Iterator[dict]:
    """Read each job without its slots, which follow on lines of their own and can fill gigabytes."""
    with open(path, "rb") as stream:
        for line in stream:
            if line.startswith(b'    {"id"'):
                yield json.loads(line + b"]}")
