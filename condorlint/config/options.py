"""How a configuration is to be read."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from condorlint.catalog.version import DEFAULT_VERSION, Version


class Purpose(Enum):
    CHECK = "check"  # names that a fragment lacks are unknown; nothing raises
    DRY_RUN = "dry-run"  # what is given is all there is; reading a knob raises where HTCondor would exit
    SHOW = "show"  # a dry-run that also reads the environment and draws random values


class Options(NamedTuple):
    version: Version = DEFAULT_VERSION
    purpose: Purpose = Purpose.CHECK
    subsystem: str = "TOOL"
    local_name: str | None = None
    defines: tuple[tuple[str, str], ...] = ()
    assume_complete: bool = False
