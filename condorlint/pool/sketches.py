"""A job ad without ClusterId is a sketch that someone typed. A dry-run fills in what it leaves out."""

from __future__ import annotations

from condorlint.catalog.jobs import IDLE, VANILLA
from condorlint.classad.ad import Ad

SKETCH_OWNER = "user"
_USUAL = {"ProcId": "0", "Owner": f'"{SKETCH_OWNER}"', "JobStatus": str(IDLE), "JobUniverse": str(VANILLA)}


def complete_sketch(ad: Ad, index: int = 0) -> list[str]:
    """Fill in the `index`th ad of a file, if it is a sketch. Gives the names that were added."""
    if "ClusterId" in ad:
        return []
    added = {name: text for name, text in {"ClusterId": str(index + 1), **_USUAL}.items() if name not in ad}
    for name, text in added.items():
        ad.set(name, text)
    return list(added)
