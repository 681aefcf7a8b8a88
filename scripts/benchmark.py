"""Compare condorlint's CPU time and peak memory with those of HTCondor's own tools.

    python -m scripts.benchmark --bin DIR [--jobs 100000] [--only check] [--scaling] [--search PROGRAM]
    python -m scripts.benchmark --only server

DIR holds condor_job_router_info, condor_q and condor_upgrade_check; the last needs the `htcondor` package
in the Python given by --peer-python. Both sides run in turn on one generated workload, and their
answers are compared. The peer of the row for `-json` is condorlint itself, on the same jobs as `-long`.
`--scaling` shows instead what ten times the input costs, and needs no peer.
`--search` compares `check .` on a large repository with that of another condorlint program.
The server's peer is a cold `check` of the same file.
"""

from __future__ import annotations

import argparse
import compileall
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import condorlint
from scripts.benchmark_pool import time_large_pool, time_pool
from scripts.fuzz.real import without_network
from scripts.lsp_client import LspClient
from scripts.make_repository import make_repository
from scripts.make_workload import EPOCH
from scripts.measuring import CONDORLINT, SITE, Cost, Row, measure, require

ROUTES = 20
UNRELATED_FILES = 20_000
SHORT_RUN_REPEATS = 9
EDITED_LINES, EDITED_ROUTES, EDITS = 300, 20, 40
DAY = 86_400
POLICY = """\
SYSTEM_PERIODIC_HOLD_NAMES = Memory Runtime Waiting
SYSTEM_PERIODIC_HOLD_Memory = JobStatus == 2 && MemoryUsage > 2 * RequestMemory
SYSTEM_PERIODIC_HOLD_Runtime = JobStatus == 2 && RemoteWallClockTime > 72 * 3600
SYSTEM_PERIODIC_HOLD_Waiting = JobStatus == 1 && RequestCpus > 1 && time() - EnteredCurrentStatus > 3 * 86400
SYSTEM_PERIODIC_RELEASE = HoldReasonCode == 13 && NumHolds < 3 && time() - EnteredCurrentStatus > 600
SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && time() - EnteredCurrentStatus > 86400 || NumJobStarts > 10
"""
NOT_COMPARED = (b"managed", b"managedmanager")  # The tool puts these on a routed ad; the daemon does not.
WORKER = """\
CONDOR_HOST = cm.example.org
use ROLE : Execute
use FEATURE : PartitionableSlot
UID_DOMAIN = example.org
RESERVED_MEMORY = 2048
HasScratch = true
STARTD_ATTRS = $(STARTD_ATTRS) HasScratch
START = TARGET.RequestMemory <= 16384
MAXJOBRETIREMENTTIME = 2 * $(HOUR)
"""


def make_workload(folder: Path, jobs: int, routes: int = ROUTES) -> None:
    script = Path(__file__).with_name("make_workload.py")
    subprocess.run([sys.executable, script, folder, "--jobs", str(jobs), "--routes", str(routes)], check=True)


def time_check(folder: Path, options: argparse.Namespace) -> Iterator[Row]:
    yield Row("check, a CE", *_check_costs(folder, options), "2x")
    (folder / "worker").mkdir()
    (folder / "worker/condor_config").write_text(WORKER)
    costs = _check_costs(folder / "worker", options)
    require("no findings" in (folder / "worker/ours").read_text(), "the worker's file is clean")
    yield Row("check, a worker", *costs, "1.3x")


def _check_costs(folder: Path, options: argparse.Namespace) -> tuple[Cost, Cost]:
    """These runs are short, so each side's median of several, taken in turn, counts."""
    ours = [*CONDORLINT, "check", "condor_config", "--color", "always", "--htcondor-version", "25.7.2"]
    peer = [*without_network(), options.peer_python, str(options.bin / "condor_upgrade_check"), "--all"]
    pairs = [
        (measure(ours, folder, "ours", (0, 1)), measure(peer, folder, "peer", (0, 1)))
        for _ in range(SHORT_RUN_REPEATS)
    ]
    require("Checked condor_config" in (folder / "ours").read_text(), "condorlint checked the file")
    require("Traceback" not in (folder / "peer.err").read_text(), "condor_upgrade_check ran its checks")
    mine, theirs = (sorted(side)[SHORT_RUN_REPEATS // 2] for side in zip(*pairs))
    return mine, theirs


def time_json(folder: Path, options: argparse.Namespace) -> Iterator[Row]:
    tool = [*without_network(), str(options.bin / "condor_q"), "-jobads", "jobs.ads", "-allusers", "-json"]
    measure(tool, folder, "jobs.json")
    as_json, as_long = (
        measure([*CONDORLINT, "explain-route", name, "--summary", *SITE], folder, f"{name}.summary")
        for name in ("jobs.json", "jobs.ads")
    )
    summaries = {(folder / f"{name}.summary").read_text() for name in ("jobs.json", "jobs.ads")}
    require(len(summaries) == 1, "both forms give the same summary")
    yield Row("explain-route --summary, -json", as_json, as_long, "2x")


def time_server(folder: Path, _options: argparse.Namespace) -> Iterator[Row]:
    """Each edit gives a route a new mistake. The cost of an edit is what it adds to the server's CPU time."""
    home = folder / "edited"
    home.mkdir()
    make_workload(home, 1, EDITED_ROUTES)
    (home / "jobs.ads").unlink()
    path = home / "condor_config"
    lines = path.read_text().splitlines(keepends=True)
    end = next(n for n in range(EDITED_LINES - 1, len(lines)) if lines[n].startswith("@"))
    text = "".join(lines[: end + 1])
    path.write_text(text)
    rounds = [_edits_and_cold_checks(path, text) for _ in range(SHORT_RUN_REPEATS)]
    each, cold, wait = (sorted(side)[SHORT_RUN_REPEATS // 2] for side in zip(*rounds))
    yield Row(f"server, from an edit to its diagnostics, {end + 1} lines", each, cold, "0.2x")
    print(f"median wait for an edit's diagnostics: {wait:.3f} s", file=sys.stderr)


def _edits_and_cold_checks(path: Path, text: str) -> tuple[Cost, Cost, float]:
    """Measure both sides close together, since the machine's speed drifts."""
    cold = measure([*CONDORLINT, "check", path.name], path.parent, "../cold", (0, 1))
    (idle, _), (busy, waits) = (_edit(path, text, count) for count in (1, 1 + EDITS))
    return Cost((busy.seconds - idle.seconds) / EDITS, busy.megabytes), cold, sorted(waits)[EDITS // 2]


def _edit(path: Path, text: str, count: int) -> tuple[Cost, list[float]]:
    client, waits = LspClient(path.parent), []
    client.open(path)
    for number in range(count):
        edited = re.sub(r"(?m)^@", f"  SET Probe {number} +\n@", text, count=1)
        start = time.perf_counter()
        found = client.change(path, edited)
        waits.append(time.perf_counter() - start)
        require(any("Probe" in each["message"] for each in found), "the server found the new mistake")
    client.leave()
    usage = os.wait4(client.process.pid, 0)[2]
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024), waits


def time_matching(folder: Path, options: argparse.Namespace) -> Iterator[Row]:
    tool = [
        *without_network(),
        str(options.bin / "condor_job_router_info"),
        "-jobads",
        "jobs.ads",
        "-match-jobs",
    ]
    peers = measure(tool, folder, "peer")
    ours = measure([*CONDORLINT, "explain-route", "jobs.ads", "--summary", *SITE], folder, "ours")
    summary = json.loads((folder / "ours").read_text())
    measure([*tool, "-diagnostic"], folder, "peer")  # Only this, slower, run names the routes.
    with open(folder / "peer") as out, open(folder / "peer.err") as err:
        lines = (
            re.search(r"Found candidate job src=[\d.]+,route=(.*)", line)
            for log in (out, err)
            for line in log
        )
        theirs = Counter(match[1] for match in lines if match)
    require(bool(theirs) and theirs == +Counter(summary["routes"]), "each route gets the same number of jobs")
    yield Row("explain-route --summary", ours, peers, "0.4x, 150 MB")
    ours = measure([*CONDORLINT, "autocluster", "jobs.ads", "--summary", *SITE], folder, "ours")
    clusters = json.loads((folder / "ours").read_text())
    require(0 < clusters["count"] <= options.jobs, "the queue was sorted into autoclusters")
    yield Row("autocluster --summary", ours, peers, "0.6x, 300 MB")


def time_policy(folder: Path, options: argparse.Namespace) -> Iterator[Row]:
    """No tool of HTCondor's does this, so the peer is `explain-route`, which reads the same queue."""
    (folder / "policy.conf").write_text(POLICY)
    peers = measure([*CONDORLINT, "explain-route", "jobs.ads", "--summary", *SITE], folder, "peer")
    command = [*CONDORLINT, "explain-policy", "jobs.ads", "--summary", "--now", str(EPOCH + DAY), *SITE]
    ours = measure([*command, "-c", "policy.conf"], folder, "ours")
    summary = json.loads((folder / "ours").read_text())
    require(summary["jobs_read"] == options.jobs and summary["certain"], "every job got a certain answer")
    require(len(summary["causes"]) > 2, "the jobs' own policy and the system's both act")
    yield Row("explain-policy --summary", ours, peers, "2x explain-route, 150 MB")


def time_routing(folder: Path, options: argparse.Namespace) -> Iterator[Row]:
    tool = [*without_network(), str(options.bin / "condor_job_router_info"), "-jobads", "jobs.ads"]
    peers = measure([*tool, "-route-jobs", "peer.ads"], folder, "peer")
    command = [*CONDORLINT, "explain-route", "jobs.ads", "--summary", "--output", "ours.ads", *SITE]
    ours = measure(command, folder, "ours")
    mine, theirs = (sorted(_digests(folder / name)) for name in ("ours.ads", "peer.ads"))
    require(bool(mine) and mine == theirs, "every routed ad is the same")
    yield Row("explain-route --summary --output", ours, peers, "1x, 200 MB")


def _digests(path: Path) -> Iterator[int]:
    """One number for each ad, whatever the order of its attributes."""
    lines: list[bytes] = []
    with open(path, "rb") as stream:
        for line in chain(stream, [b"\n"]):
            if line.strip() and line.partition(b" ")[0].lower() not in NOT_COMPARED:
                lines.append(line)
            elif lines and not line.strip():
                yield hash(frozenset(lines))
                lines = []


def _lines(folder: Path, size: int) -> list[str]:
    text = "".join(f"TERM_{n} = Memory > {n}\nSTART = $(START) || $(TERM_{n})\n" for n in range(size // 2))
    (folder / "condor_config").write_text(text)
    return ["check", "condor_config"]


def _files(folder: Path, size: int) -> list[str]:
    (folder / "config.d").mkdir()
    for n in range(size):
        (folder / f"config.d/{n:05}.conf").write_text(
            f"Flag{n} = true\nSTARTD_ATTRS = $(STARTD_ATTRS) Flag{n}\n"
        )
    return ["check", "config.d"]


def _routes(command: str) -> Callable[[Path, int], list[str]]:
    def prepare(folder: Path, size: int) -> list[str]:
        make_workload(folder, 1, size)
        return [command, *SITE[command == "check" :]]

    return prepare


def _jobs(folder: Path, size: int) -> list[str]:
    make_workload(folder, size)
    return ["explain-route", "jobs.ads", *SITE, "--summary"]


def _slots(folder: Path, size: int) -> list[str]:
    slot = 'Name = "slot1@node{0}"\nMyType = "Machine"\nMemory = {0}\nRequirements = true\nRank = 0\n\n'
    (folder / "slots.ads").write_text("".join(map(slot.format, range(size))))
    (folder / "job.ad").write_text("Requirements = TARGET.Memory > 100\n")
    (folder / "condor_config").write_text("")
    return ["explain-match", "job.ad", "--slots", "slots.ads", *SITE]


GROWING = [
    ("configuration lines", 1_000, _lines),
    ("files", 100, _files),
    ("routes, in check", 20, _routes("check")),
    ("routes, in routes", 20, _routes("routes")),
    ("jobs", 5_000, _jobs),
    ("slots", 500, _slots),
]


def show_scaling() -> None:
    print("| Input | Small | CPU | Ten times as much | Ratio |\n|---|---|---|---|---|")
    for name, size, prepare in GROWING:
        seconds = []
        for count in (size, 10 * size):
            with tempfile.TemporaryDirectory() as scratch:
                command = [*CONDORLINT, *prepare(Path(scratch), count)]
                seconds.append(measure(command, Path(scratch), "out", (0, 1)).seconds)
        small, large = seconds
        print(f"| {name} | {size:,} | {small:.2f} s | {large:.2f} s | {large / small:.1f}x |", flush=True)


def show_search(other: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        make_repository(folder / "repository", UNRELATED_FILES)
        commands = {"ours": CONDORLINT, "other": ["env", "-u", "PYTHONPATH", other]}
        seconds: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(3):
            for name, command in commands.items():
                check = [*command, "check", ".", "--format", "json"]
                seconds[name].append(measure(check, folder / "repository", f"../{name}", (0, 1)).seconds)
        ours, others = (json.loads((folder / name).read_text())["files"] for name in commands)
    if ours != others:
        sys.exit(f"the two found different files: {ours} and {others}")
    mine, theirs = (sorted(each)[1] for each in seconds.values())
    print(
        f"`check .` on {UNRELATED_FILES:,} files: {mine:.2f} s against {theirs:.2f} s, {mine / theirs:.2f}x"
    )


def main() -> None:
    parts = {
        "check": time_check,
        "server": time_server,
        "matching": time_matching,
        "json": time_json,
        "policy": time_policy,
        "routing": time_routing,
        "pool": time_pool,
        "large-pool": time_large_pool,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--bin", type=lambda text: Path(text).resolve(), metavar="DIR")
    parser.add_argument("--peer-python", default=sys.executable, metavar="PYTHON")
    parser.add_argument("--jobs", type=int, default=100_000)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--scaling", action="store_true")
    parser.add_argument("--search", metavar="PROGRAM")
    options = parser.parse_args()
    compileall.compile_dir(Path(condorlint.__file__).parent, quiet=1)  # as installing does
    if options.scaling:
        return show_scaling()
    if options.search:
        return show_search(options.search)
    if options.bin is None and options.only != "server":
        parser.error("--bin is needed")
    print("| Work | condorlint | Peer | CPU ratio | Memory ratio | Target |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        make_workload(
            Path(scratch), 1 if options.only in ("check", "server", "pool", "large-pool") else options.jobs
        )
        for name, part in parts.items():
            for work, ours, peers, target in (
                part(Path(scratch), options) if options.only in (None, name) else ()
            ):
                costs = " | ".join(
                    f"{each.seconds:.2f} s, {each.megabytes:,.0f} MB" if each else ""
                    for each in (ours, peers)
                )
                ratios = (
                    " | ".join(f"{mine / theirs:.2f}x" for mine, theirs in zip(ours, peers or ())) or " | "
                )
                print(f"| `{work}` | {costs} | {ratios} | {target} |", flush=True)
    return None


if __name__ == "__main__":
    main()
