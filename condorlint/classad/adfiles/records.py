"""What reading an ad file yields."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.source.errors import InputError

TRUNCATED = "the file is truncated: it ends in the middle of this ad"


class AdRecord(NamedTuple):
    ad: Ad
    path: str
    line: int  # where the ad starts
    notice: str = ""  # if it may not be read as was meant, such as several ads that have run together


class BadAd(NamedTuple):
    """An ad that could not be read, or the place where the file breaks off."""

    error: InputError


class MalformedAd(Exception):
    """Why one ad cannot be read. `lines` counts from the ad's first line to the fault."""

    def __init__(self, cause: str, lines: int = 0) -> None:
        super().__init__(cause)
        self.cause = cause
        self.lines = lines
