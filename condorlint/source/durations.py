"""Lengths of time, as users write them and as reports show them."""

from __future__ import annotations

import re

HOW_TO_WRITE = "write a length of time such as 0, 90m, 1h or 7d, up to 3650d"
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800}
_PART = (
    r"(\d{1,10}(?:\.\d{1,6})?) *(?=([smhdw]|$))(?:(?:sec(?:ond)?|min(?:ute)?|hour|day|week)s?|[smhdw]|$) *"
)
_LONGEST = 3_650 * 86_400


def seconds_in(text: str) -> int | None:
    """Read a duration such as `90`, `1.5h`, `1d12h` or `2 days`. Return None for anything else."""
    text = text.strip().lower()
    if not re.fullmatch(f"(?:{_PART}){{1,5}}", text, re.ASCII):
        return None
    seconds = round(sum(float(number) * _SECONDS[unit] for number, unit in re.findall(_PART, text)))
    return seconds if seconds <= _LONGEST else None


def duration_text(seconds: int, *, has_days: bool = True) -> str:
    """Return a text such as `2 d 3 h 1 s`, which `seconds_in` reads back; without days, `51 h 1 s`."""
    days, rest = divmod(seconds, 86_400) if has_days else (0, seconds)
    sizes = (days, rest // 3_600, rest // 60 % 60, rest % 60)
    return " ".join(f"{size} {unit}" for size, unit in zip(sizes, ("d", "h", "min", "s")) if size) or "0 s"
