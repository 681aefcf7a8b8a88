"""Write the slot ads and the idle jobs of a large pool, for benchmarks of matchmaking.

    python -m scripts.make_pool FOLDER --slots 5000 --jobs 50 [--seed 1]

FOLDER gets `condor_config`, `slots.ads` and `jobs.ads`. The ads are those of a recorded partitionable slot
and job, with other sizes, owners and policies. The same arguments give the same files.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from pathlib import Path
from random import Random

RECORDING = Path(__file__).parent.parent / "fixtures" / "cases" / "preemption" / "v25-best-fit-default"
MACHINES = ((24, 96_000), (48, 192_000), (64, 512_000), (128, 512_000))  # cores and MiB
POLICIES = ("true", "true", "true", "TARGET.RequestCpus >= 4", 'TARGET.Owner != "user2"')
CORES = (1, 1, 1, 2, 4, 8, 16, 56, 96, 192)  # No machine has 96 free, and none has 192 at all.
USERS = 6


def make_pool(folder: Path, slots: int, jobs: int, seed: int = 1) -> None:
    random = Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "condor_config").write_text("UID_DOMAIN = example.org\n")
    _write(folder / "slots.ads", "slots.ads", (_slot(number, random) for number in range(slots)))
    _write(folder / "jobs.ads", "job.ad", (_job(number, random) for number in range(jobs)))


def _slot(number: int, random: Random) -> dict[str, object]:
    cores, memory = random.choice(MACHINES)
    busy = random.uniform(0.4, 1)
    disk = cores * 20_000_000
    return {
        "Name": f'"slot1@wn{number:05}.example.org"',
        "Machine": f'"wn{number:05}.example.org"',
        "Start": random.choice(POLICIES),
        "KFlops": random.randrange(1_000_000, 2_500_000),
        "Cpus": int(cores * (1 - busy)),
        "Memory": int(memory * (1 - busy) * random.uniform(0.5, 1.5)) // 128 * 128,
        "Disk": int(disk * random.uniform(0.05, 1)),
        **dict.fromkeys(("TotalSlotCpus", "TotalCpus"), cores),
        **dict.fromkeys(("TotalSlotMemory", "TotalMemory"), memory),
        **dict.fromkeys(("TotalSlotDisk", "TotalDisk"), disk),
    }


def _job(number: int, random: Random) -> dict[str, object]:
    owner, cores = f"user{random.randrange(USERS)}", random.choice(CORES)
    return {
        "ClusterId": 1000 + number,
        "Owner": f'"{owner}"',
        "User": f'"{owner}@example.org"',
        "RequestCpus": cores,
        "RequestMemory": cores * random.randrange(500, 4001, 250),
        "RequestDisk": random.randrange(1, 60) * 1024**2,
    }


def _write(path: Path, recorded: str, changes: Iterable[dict[str, object]]) -> None:
    first, _, _ = (RECORDING / recorded).read_text().strip().partition("\n\n")
    model = {name: text for name, _, text in (line.partition(" = ") for line in first.split("\n"))}
    with open(path, "w") as stream:
        for each in changes:
            stream.write("".join(f"{name} = {text}\n" for name, text in {**model, **each}.items()) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--slots", type=int, default=5_000)
    parser.add_argument("--jobs", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    make_pool(options.folder, options.slots, options.jobs, options.seed)


if __name__ == "__main__":
    main()
