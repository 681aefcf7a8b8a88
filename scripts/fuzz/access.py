"""Compare `explain-access` with real daemons, on random settings, maps and clients.

RUNNER is a command that is given a folder. It must run that folder's `run.sh` as root, with the folder at
/case, on a system that has HTCondor, Python, OpenSSL and an account `user1`, and that has started no daemon.
That system must be a sandbox with its own mounts, with nothing but loopback, and named node1.example.org.

A collector and a schedd get one configuration for every eight clients, and `condor_ping` asks for each
level. The verdict, the identity and whether the client connects are compared.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from scripts.fuzz.access_cases import Case, answer, recorded
from scripts.fuzz.access_generator import AccessGenerator
from scripts.fuzz.daemons import ran, record

_CLIENTS_PER_SITE = 8
_WRONG = "different, and called certain"


def observed(runner: list[str], cases: list[Case]) -> list[Case]:
    files = {
        "cases.json": json.dumps(cases),
        "access_daemons.py": Path(__file__).with_name("access_daemons.py").read_text(),
        "run.sh": "mkdir -m 777 logs && python3 -B access_daemons.py\n",
    }
    with ran(runner, files) as folder:
        return json.loads((folder / "recorded.json").read_text())


def outcomes(case: Case) -> Iterator[str]:
    """Yield how each level compares, in its verdict, its identity and whether the client connects."""
    with tempfile.TemporaryDirectory(prefix="condorlint-fuzz-") as folder:
        rows = answer(case, Path(folder)).rows
    for access in (row.access for row in rows):
        identity, allowed = recorded(case, access.level)
        real = (identity if access.level in case["expect"]["connects"] else None, allowed)
        ours = (access.login.identity, access.allowed)
        if not access.certainty.is_certain:
            yield (
                "uncertain, and the guess is right"
                if ours == real
                else "uncertain, and the guess is not right"
            )
        elif ours == real:
            yield "allowed by both" if allowed else "denied by both"
        else:
            print(f"{case['name']} {access.level}: {real} in HTCondor, but {ours}: {access.decision.summary}")
            yield _WRONG


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("runner", nargs="*", metavar="RUNNER", help="put -- before it")
    parser.add_argument("--count", type=int, default=1000, help="how many combinations to generate")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--recording", type=Path, help="keep the daemons' answers here; without RUNNER, use them"
    )
    options = parser.parse_args()
    if options.runner:
        sites = -(-options.count // _CLIENTS_PER_SITE)
        cases = observed(options.runner, list(AccessGenerator(options.seed).cases(sites, _CLIENTS_PER_SITE)))
        record(options.recording, cases)
    elif options.recording:
        cases = list(map(json.loads, options.recording.read_text().splitlines()))
    else:
        parser.error("give RUNNER, or --recording")
    totals = Counter(outcome for case in cases for outcome in outcomes(case))
    print(f"{len(cases):,} combinations, each at every level, against HTCondor {cases[0]['version']}:")
    for outcome, number in totals.most_common():
        print(f"{number:7,} {outcome}")
    return 1 if totals[_WRONG] else 0


if __name__ == "__main__":
    sys.exit(main())
