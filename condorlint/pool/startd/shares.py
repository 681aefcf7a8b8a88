"""How the startd reads a `SLOT_TYPE_<N>` value."""

from __future__ import annotations

import re
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.pool.startd.machine import NATIVE_UNITS, unit_steps
from condorlint.source.holes import has_hole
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
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_CLEAN = re.compile(rf"{_NUMBER}\s*(?:%|/\s*{_NUMBER}|[kmgtp]i?b?)?", re.IGNORECASE | re.ASCII)
_LEADING = re.compile(rf"\s*({_NUMBER})?\s*([kmgtp])?", re.IGNORECASE | re.ASCII)
_MINIMAL = 1 / 128
_LARGEST = 1e18


class ResourceShare(NamedTuple):
    """One item of a slot type."""

    text: Traced
    name: str | None  # as written; None for the share of all resources that are not named
    resource: str | None  # cpus, memory, swap or disk; None for any other name
    fraction: float | None = None  # of the machine
    amount: float | None = None  # With no fraction either, the item is `auto`, empty or unknown.
    has_unit: bool = False
    is_clean: bool = True  # nothing in it is skipped or misread
    is_minimal: bool = False
    divides_by_zero: bool = False

    @property
    def is_unknown(self) -> bool:
        return has_hole(self.text.text.partition(":")[0])

    @property
    def is_empty(self) -> bool:
        return self.name is not None and not self.text.text.partition("=")[2].strip()

    @property
    def is_no_share(self) -> bool:
        """Whether it names no resource, and is not a part of everything either."""
        return self.name is None and bool(self.amount or (self.fraction or 0) > 1)

    @property
    def has_constraint(self) -> bool:
        """Whether it chooses among devices, as in `GPUs=1 : Capability > 7`."""
        return ":" in self.text.text.partition("=")[2]


def shares_of(value: Traced, version: Version) -> list[ResourceShare]:
    separators = ", \t\r\n"
    if "\n" in value.text and behaves(version, "slot-type-splits-at-lines"):
        separators = "\n"
    elif "," in value.text and behaves(version, "slot-type-splits-at-commas"):
        separators = ",\r\n"
    items = (value.slice(*item.span()).strip() for item in re.finditer(f"[^{separators}]+", value.text))
    return [_share(item, version) for item in items if item]


def _share(item: Traced, version: Version) -> ResourceShare:
    name, equals, text = (part.strip() for part in item.text.partition("="))
    resource = next((each for full, each in _STANDARD.items() if full.startswith(name.lower())), None)
    share = ResourceShare(item, name, resource) if equals else ResourceShare(item, None, None)
    text = text.partition(":")[0].strip() if equals else name
    if text.lower() in ("auto", "automatic"):
        return share
    if text.lower() in ("min", "minimal"):
        return share._replace(fraction=_MINIMAL, is_minimal=True)
    share = share._replace(is_clean=bool(_CLEAN.fullmatch(text)))
    return share if share.is_empty or share.is_unknown else _with_number(share, text, version)


def _with_number(share: ResourceShare, text: str, version: Version) -> ResourceShare:
    """Only the first number counts. A `%` or a `/` anywhere after it makes it a fraction."""
    number, unit = _leading(text)
    if "%" in text:
        return share._replace(fraction=abs(number) / 100)
    if "/" in text:
        divisor = _leading(text.partition("/")[2])[0]
        if divisor <= 0:
            return share._replace(amount=0, is_clean=False, divides_by_zero=True)
        return share._replace(fraction=min(abs(number) / divisor, _LARGEST))
    if number < 0:
        return share._replace(fraction=-number)
    native = NATIVE_UNITS.get(share.resource or "")
    if unit and native and behaves(version, "slot-type-takes-sizes"):
        number = int(number) * 1024 ** max(unit_steps(unit, native), 0)
    return share._replace(amount=number, has_unit=bool(unit) and share.is_clean)


def _leading(text: str) -> tuple[float, str]:
    match = _LEADING.match(text)
    assert match is not None
    return max(min(float(match[1] or 0), _LARGEST), -_LARGEST), (match[2] or "").lower()
