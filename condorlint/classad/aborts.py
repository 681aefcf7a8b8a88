"""Naming why an evaluation aborted."""

from __future__ import annotations

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version


def abort_cause(version: Version) -> str:
    """Return what makes an evaluation abort in `version`, for a message."""
    return "too deep a nesting" if behaves(version, "cycles-are-undefined") else "a circular reference"
