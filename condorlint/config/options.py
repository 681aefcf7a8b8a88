"""How a configuration is to be read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from condorlint.catalog.version import DEFAULT_VERSION, Version
from condorlint.source.edits import Edit
from condorlint.source.files import SourceFile


class Purpose(Enum):
    CHECK = "check"  # a name that a fragment does not define is unknown, and reading a knob never raises
    DRY_RUN = "dry-run"  # an undefined name is empty; reading a knob raises where HTCondor would exit
    TEST = "test"  # a dry-run in which a name that the files lack casts no doubt
    SHOW = "show"  # a dry-run that also reads the environment and draws random values


class Options(NamedTuple):
    version: Version = DEFAULT_VERSION
    purpose: Purpose = Purpose.CHECK
    subsystem: str = "TOOL"
    local_name: str | None = None
    defines: tuple[tuple[str, str], ...] = ()
    assume_complete: bool = False
    edits: tuple[Mapping[SourceFile, Sequence[Edit]], ...] = ()  # made in memory, one round after another
    ignores_unread: bool = False  # The user has said that unread sources change nothing.
