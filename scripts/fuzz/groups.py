"""Compare `condorlint groups` with a real negotiator, on generated trees of groups.

    python -m scripts.fuzz.groups --runner COMMAND --htcondor-version 25.14.1

Each tree gets a new negotiator, whose log has the figures. The pool and the demand are a slot's ad and
submitters' ads that are sent to the collector. See `scripts/fuzz/daemons.py` for COMMAND.
"""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from condorlint.pool.groups.division import divide_pool
from condorlint.pool.groups.tree import GroupTree
from scripts.fuzz.daemons import config_of, fuzz, ran
from scripts.fuzz.group_generator import group_tree

_FIGURES = re.compile(
    r"group quotas: group= (\S+)\s+quota= (\S+)\s+requested= \S+\s+allocated= (\S+)\s+unalloc"
)
_QUIET = """\
USE_SHARED_PORT = false
SEC_USE_FAMILY_SESSION = false
NEGOTIATOR_INTERVAL = 600
MAX_NEGOTIATOR_LOG = 0
"""
_SCRIPT = """\
for tree in *.tree; do
    rm -f /etc/condor/config.d/99-tree /var/log/condor/*Log /var/spool/condor/Account*
    condor_collector -f -p 9618 &
    collector=$!
    for _ in $(seq 100); do
        condor_advertise -multiple UPDATE_STARTD_AD "$tree.slots" && break
        sleep 0.1
    done
    condor_advertise -multiple UPDATE_SUBMITTOR_AD "$tree.submitters"
    cp "$tree" /etc/condor/config.d/99-tree
    condor_negotiator -f &
    for _ in $(seq 100); do
        kill -0 $! && ! grep -q 'group quotas: groups=' /var/log/condor/NegotiatorLog || break
        sleep 0.1
    done
    kill -KILL $! $collector
    wait
    cp /var/log/condor/NegotiatorLog "$tree.log"
done > /dev/null 2>&1
"""
_ADDRESS = '"<127.0.0.1:9618>"'  # the run's own collector; the figures are logged before a schedd is called
_SLOT = """\
MyType = "Machine"
Name = "slot1@node1.example.org"
Machine = "node1.example.org"
MyAddress = {address}
StartdIpAddr = {address}
PartitionableSlot = true
Cpus = {cores}
SlotWeight = Cpus
State = "Unclaimed"
Requirements = false
"""
_SUBMITTER = """\
MyType = "Submitter"
Name = "{name}@example.org"
ScheddName = "node1.example.org"
MyAddress = {address}
ScheddIpAddr = {address}
IdleJobs = {jobs}
WeightedIdleJobs = {jobs}
RunningJobs = 0
WeightedRunningJobs = 0
"""


def _files(number: int, tree: dict[str, Any]) -> dict[str, str]:
    users = {f"{group}.ann".removeprefix("<none>."): jobs for group, jobs in tree["demand"].items()}
    submitters = (_SUBMITTER.format(name=name, jobs=jobs, address=_ADDRESS) for name, jobs in users.items())
    return {
        f"{number}.tree": tree["config"],
        f"{number}.tree.slots": _SLOT.format(cores=tree["cores"], address=_ADDRESS),
        f"{number}.tree.submitters": "\n".join(submitters),
    }


def observed(
    runner: Sequence[str], trees: Sequence[dict[str, Any]], version: str
) -> Iterator[dict[str, Any]]:
    """Yield each tree with its figures, which are empty if the negotiator exited."""
    files = {name: text for number, tree in enumerate(trees) for name, text in _files(number, tree).items()}
    with ran(runner, {**files, "50-quiet.conf": _QUIET, "run.sh": _SCRIPT}) as folder:
        for number, tree in enumerate(trees):
            first_round = (folder / f"{number}.tree.log").read_text().partition("group quotas: groups=")[0]
            figures = {
                name: [float(quota), float(given)] for name, quota, given in _FIGURES.findall(first_round)
            }
            yield {"version": version, **tree, "figures": figures}


def differences(case: dict[str, Any]) -> list[str]:
    """Return where the model departs from a recorded case. The log has six significant digits."""
    tree = GroupTree(config_of(case["config"], case["version"], "NEGOTIATOR"))
    rows = [] if tree.refusals else divide_pool(tree, case["cores"], case["demand"]).rows
    ours = {row.group.name: [row.quota, row.allocated] for row in rows}
    if sorted(ours) != sorted(case["figures"]):
        return [f"condorlint has {sorted(ours)}; HTCondor {sorted(case['figures'])}"]
    return [
        f"{name}: condorlint {ours[name]}; HTCondor {figures}"
        for name, figures in case["figures"].items()
        if not all(math.isclose(*pair, rel_tol=1e-5, abs_tol=1e-6) for pair in zip(ours[name], figures))
    ]


if __name__ == "__main__":
    sys.exit(fuzz(__doc__, 50, group_tree, observed, differences))
