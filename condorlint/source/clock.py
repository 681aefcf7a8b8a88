"""The time that an answer is for."""

from __future__ import annotations

import time


def moment(fixed: int | None) -> int:
    """Return the time that `--now` has fixed, or else the present one, in seconds since 1970."""
    return int(time.time()) if fixed is None else fixed
