"""Lint HTCondor configuration and dry-run it, from the files alone."""

from __future__ import annotations

from typing import TYPE_CHECKING

from condorlint.release import VERSION
from condorlint.source.errors import InputError

if TYPE_CHECKING:
    from condorlint.api import Finding, check

__version__ = VERSION

__all__ = ["Finding", "InputError", "__version__", "check"]


def __getattr__(name: str) -> object:
    """The API is imported on first use, so that a command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'condorlint' has no attribute {name!r}")
    from condorlint import api

    return getattr(api, name)
