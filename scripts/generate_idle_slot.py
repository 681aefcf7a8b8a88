"""Regenerate the catalog's list of the attributes that an idle slot has whatever its policy.

    python -m scripts.generate_idle_slot

It reads the dumps in `DUMPS`, which `condor_status -long` printed for machines with no jobs. For a new
HTCondor version, add a dump of its default slot and one of static slots.
"""

from pathlib import Path

from condorlint.catalog.tables import DATA_FOLDER
from condorlint.classad.parser import plain_value

RECORDED = Path(__file__).parent.parent / "fixtures" / "cases" / "autocluster"
DUMPS = ("stock-partitionable", "v25-bare-cpu-features", "v25-static-with-attrs")
TABLE = Path(DATA_FOLDER, "idle_slot.tsv")
_HEADER = """\
# The attributes that an unclaimed slot has whatever its policy, in some version.
# Written by scripts/generate_idle_slot.py. kind: the only kind of slot that has it.
# name\tkind
"""


def slots_in(case):
    for block in filter(str.strip, (RECORDED / case / "slots.ads").read_text().split("\n\n")):
        yield dict(line.split(" = ", 1) for line in block.strip().split("\n"))


def _facts(slot):
    """Return the names with constant values. Expressions and GPUs come from the configuration."""
    return {
        name
        for name, text in slot.items()
        if (plain_value(text) is not None or text[0] in '"{0123456789-') and not name.endswith("GPUs")
    }


def table():
    slots = [slot for case in DUMPS for slot in slots_in(case)]
    of_partitionable = {
        name
        for one in slots
        for other in slots
        if one["CondorVersion"] == other["CondorVersion"] and "PartitionableSlot" in one.keys() - other.keys()
        for name in one.keys() - other.keys()
    }
    names = sorted({name for slot in slots for name in _facts(slot)}, key=str.lower)
    return _HEADER + "".join(
        f"{name}\t{'partitionable' if name in of_partitionable else '-'}\n" for name in names
    )


if __name__ == "__main__":
    TABLE.write_text(table())
