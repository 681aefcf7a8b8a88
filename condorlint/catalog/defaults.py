"""The values that HTCondor has before it reads any file."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from condorlint.catalog.tables import read_table, unescape
from condorlint.catalog.version import Version


@cache
def defaults(version: Version) -> Mapping[str, str]:
    """Unexpanded built-in defaults on Linux, by upper-case name (`KNOB` or `SUBSYS.KNOB`).

    A knob that HTCondor lists without a default has the empty text.
    """
    rows = _rows()
    current = set(filter(version.within, {row[1] for row in rows}))
    found = {name: unescape(text) for name, versions, text in rows if versions in current}
    found["CONDOR_VERSION"] = str(version)
    return found


@cache
def _rows() -> list[list[str]]:
    return read_table("defaults.tsv")


@cache
def detected_names(version: Version) -> frozenset[str]:
    """Upper-case names whose values HTCondor finds out on the host. None of them is in `defaults`."""
    return frozenset(name for name, versions in read_table("detected.tsv") if version.within(versions))
