"""How the startd reads a `SLOT_TYPE_<N>` value."""

from __future__ import annotations

import re
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.source.traced import Traced

# Any beginning of these names stands for the resource.
_STANDARD = {
    "cpus": "cpus",
    "ram": "memory",
    "memory": "memory",
    "swap": "swap",
    "virtualmemory": "swap",
    "disk": "disk",
}
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)"
_AMOUNT = re.compile(rf"({_NUMBER})\s*(?:(%)|/\s*({_NUMBER})|([kmgtp])i?b?)?", re.IGNORECASE)
_AUTOMATIC = ("auto", "automatic", "min", "minimal")
_MEGABYTES = {"g": 1024, "t": 1024**2, "p": 1024**3}


class ResourceShare(NamedTuple):
    """One item of a slot type."""

    text: Traced
    name: str | None  # as written; None for the share of all resources that are not named
    resource: str | None  # cpus, memory, swap or disk; None for any other name
    fraction: float | None = None  # of the machine
    amount: float | None = None  # With no fraction either, the item is `auto` or could not be read.
    has_unit: bool = False
    is_clean: bool = True  # nothing in it is skipped or misread


def shares_of(value: Traced, version: Version) -> list[ResourceShare]:
    separators = ", \t\r\n"
    if "\n" in value.text and behaves(version, "slot-type-splits-at-lines"):
        separators = "\n"
    elif "," in value.text and behaves(version, "slot-type-splits-at-commas"):
        separators = ",\r\n"
    items = (value.slice(*item.span()).strip() for item in re.finditer(f"[^{separators}]+", value.text))
    return [_share(item, version) for item in items if item]


def _share(item: Traced, version: Version) -> ResourceShare:
    name, equals, amount = (part.strip() for part in item.text.partition("="))
    resource = next((each for full, each in _STANDARD.items() if full.startswith(name.lower())), None)
    share = ResourceShare(item, name, resource) if equals else ResourceShare(item, None, None)
    amount = amount.partition(":")[0].strip() if equals else name
    if amount.lower() in _AUTOMATIC:
        return share
    match = _AMOUNT.fullmatch(amount)
    if match is None or (match[3] and float(match[3]) <= 0):
        return share._replace(is_clean=False)
    number = float(match[1])
    if match[2] or match[3]:
        return share._replace(fraction=number / (100 if match[2] else float(match[3])))
    if match[4] and behaves(version, "slot-type-takes-sizes"):
        number *= _MEGABYTES.get(match[4].lower(), 1)
    return share._replace(amount=number, has_unit=bool(match[4]))
