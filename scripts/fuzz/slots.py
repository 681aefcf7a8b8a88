"""Compare `condorlint slots` with a real startd, on generated slot layouts.

    python -m scripts.fuzz.slots --runner COMMAND --htcondor-version 25.14.1

Some layouts make the startd take all memory, so COMMAND must confine it; see `scripts/fuzz/daemons.py`.

For a failed `auto` share, condorlint names the resource and gives 0 on purpose. HTCondor has a table as
SlotBrokenReason, and perhaps `Disk = -9999`. Slots from 24.2 to 25.13 follow HTCondor's source, and the
hang was observed only on 25.14.1.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from condorlint.pool.startd.layout import slot_layout
from condorlint.pool.startd.machine import Machine
from condorlint.pool.startd.machine_ads import machine_slots
from scripts.fuzz.daemons import config_of, fuzz, ran
from scripts.fuzz.slot_generator import layout

_COMPARED = re.compile(
    r"SlotID|SlotType(ID)?|SlotBrokenReason|BackfillSlot|Total(Slots|Cpus|Memory)"
    r"|Cpus|Memory|Disk|(Assigned)?(GPUs|Tapes|Bandwidth)"
)
_QUIET = """\
NUM_CPUS = $(DETECTED_CPUS_LIMIT)
STARTER = /bin/true
USE_PROCD = false
USE_SHARED_PORT = false
STARTD_ADDRESS_FILE = /tmp/address
COLLECTOR_HOST =
"""
_SCRIPT = """\
for layout in *.layout; do
    cp "$layout" /etc/condor/config.d/99-layout
    rm -f /tmp/address /var/log/condor/Start*
    (ulimit -v 160000; exec condor_startd -f) &
    while kill -0 $! 2> /dev/null; do
        [ -s /tmp/address ] && condor_status -direct "$(head -1 /tmp/address)" -long > "$layout.ads" && break
        sleep 0.1
    done 2> /dev/null
    kill -KILL $! 2> /dev/null
    wait $!
    echo $? > "$layout.status"
    cp /var/log/condor/StartLog "$layout.log"
done 2> /dev/null
"""
_KILLED, _ABORTED = 137, 134


def _state(folder: Path, number: int) -> str:
    """A startd that hangs over a broken slot is ended by the limit on its memory."""
    status = int((folder / f"{number}.layout.status").read_text())
    if status == _ABORTED and "New broken" in (folder / f"{number}.layout.log").read_text():
        return "hangs"
    return "starts" if status == _KILLED else "exits"


def _ads(path: Path) -> list[dict[str, str]]:
    blocks = path.read_text().split("\n\n") if path.exists() else ()
    ads = [dict(re.findall(r"(?m)^(\w+) = (.*)", block)) for block in blocks]
    return sorted((ad for ad in ads if "SlotID" in ad), key=lambda ad: int(ad["SlotID"]))


def observed(runner: Sequence[str], layouts: Sequence[str], version: str) -> Iterator[dict[str, Any]]:
    """Yield a case for each layout. An empty layout goes first, to learn the machine's size."""
    files = {f"{number}.layout": text for number, text in enumerate(["", *layouts])}
    with ran(runner, {**files, "50-quiet.conf": _QUIET, "run.sh": _SCRIPT}) as folder:
        [whole] = _ads(folder / "0.layout.ads")
        machine = {name.lower(): int(whole[name]) for name in ("Cpus", "Memory", "Disk")}
        for number, text in enumerate(layouts, 1):
            state = _state(folder, number)
            ads = _ads(folder / f"{number}.layout.ads")
            slots = [{name: text for name, text in ad.items() if _COMPARED.fullmatch(name)} for ad in ads]
            yield {"version": version, "config": text, "machine": machine, "state": state, "slots": slots}


def differences(case: dict[str, Any]) -> list[str]:
    """Return where the model departs from a recorded case."""
    machine = Machine(**case["machine"])
    config = config_of(case["config"], case["version"], "STARTD", machine.host_facts)
    found = slot_layout(config, machine)
    ads = [dict(slot.ad.items()) for slot in machine_slots(found, config)]
    ours, theirs = (found.state.value, len(ads)), (case["state"], len(case["slots"]))
    if ours != theirs:
        return [f"condorlint: {ours}; HTCondor: {theirs}"]
    return [
        f"slot {real['SlotID']}, {name}: condorlint {ad.get(name)}; HTCondor {real.get(name)}"
        for ad, real in zip(map(_comparable, ads), map(_comparable, case["slots"]))
        for name in sorted({*ad, *real})
        if ad.get(name) != real.get(name)
    ]


def _comparable(ad: dict[str, str]) -> dict[str, str]:
    """Where an `auto` share fails, HTCondor's reason is a table of its own, and Disk may be -9999."""
    kept = {name: text for name, text in ad.items() if _COMPARED.fullmatch(name)}
    if re.search("Requesting:|`auto`", kept.get("SlotBrokenReason", "")):
        kept.update(SlotBrokenReason="auto", Disk="any")
    return kept


if __name__ == "__main__":
    sys.exit(fuzz(__doc__, 100, layout, observed, differences))
