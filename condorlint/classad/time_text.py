"""The text inside `absTime("...")` and `relTime("...")`, read and written."""

from __future__ import annotations

import math
import re
import time

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.classad.functions.c_numbers import low_32_bits
from condorlint.classad.values import AbsTime, RelTime, Value

_ZONE = r"(?a)(?<=.)(?:[zZ]\s*|([+-])(\d\d):?(\d\d))\Z"
# Read from the right, so `1:30` is minutes and seconds. The text is reversed to match it.
_REVERSED_DURATION = (
    r"(?ai)\s*(?:(?:s\s*|(?=\d))(\d*(?:\.\d*)?))?\s*(?:[m:]\s*(\d*))?\s*(?:[h:]\s*(\d*))?"
    r"\s*(?:[d+]\s*(\d*))?\s*(-?)\s*"
)
_DAY = 86_400
_INT_RANGE = 2**31  # HTCondor keeps the parts of a duration in 32 bits.


def read_abs_time(text: str) -> AbsTime | None:
    """Read a date: a year, up to five two-digit fields with anything between them, and an optional zone."""
    zone = re.search(_ZONE, text)
    fields = _date_fields(text[: zone.start()] if zone else text)
    if fields is None:
        return None
    year, month, day, hour, minute, second = fields
    as_standard_time = int(time.mktime((year, month, day, hour, minute, second, 0, 0, 0)))
    local = time.localtime(as_standard_time)
    as_utc = as_standard_time + local.tm_gmtoff - (3600 if local.tm_isdst else 0)
    offset = local.tm_gmtoff
    if zone:
        offset = (int(zone[2]) * 3600 + int(zone[3]) * 60) * int(zone[1] + "1") if zone[1] else 0
    return None if as_standard_time == -1 else AbsTime(as_utc - offset, offset)


def _date_fields(text: str) -> list[int] | None:
    """Return the six fields from year to second; None if there is no year, or digits are left over.

    A missing month is January. A missing day is 0, the last of the month before.
    """
    fields = [0, 1, 0, 0, 0, 0]
    for index, width in enumerate((4, 2, 2, 2, 2, 2)):
        found = re.search(rf"(?as)(?=.{{{width}}})\d{{1,{width}}}", text)
        if found is None and index == 0:
            return None
        if found:
            fields[index] = int(found[0])
            text = text[found.start() + width :]
    return None if re.search("[0-9]", text) else fields


def read_rel_time(text: str) -> RelTime | None:
    """Read a duration: `[-][days+][hours:][minutes:]seconds`, or the same with the letters d, h, m and s."""
    match = re.fullmatch(_REVERSED_DURATION, re.sub(r"(?a)\s+", " ", text)[::-1])
    if match is None:
        return None
    seconds, minutes, hours, days, minus = (part[::-1] for part in match.groups(""))
    whole = low_32_bits(_count(days) * _DAY + _count(hours) * 3600 + _count(minutes) * 60)
    total = whole + float("0" + seconds)
    return RelTime(-total if minus else total)


def _count(digits: str) -> int:
    number = int(digits.lstrip("0")[:11] or "0")
    return number if number < _INT_RANGE else 0


def whole_seconds(seconds: float) -> int:
    """A duration cut to a 32-bit integer, as the processor does it."""
    return int(seconds) if abs(seconds) < _INT_RANGE else -_INT_RANGE


def as_computed_item(value: Value, version: Version) -> Value:
    """Return `value` as it is stored in a list that evaluation makes: a duration loses its fraction."""
    if isinstance(value, RelTime) and behaves(version, "typed-time-literals"):
        return RelTime(float(whole_seconds(value.seconds)))
    return value


def abs_time_text(value: AbsTime) -> str:
    # The calendar repeats every 400 years, which keeps any 64-bit time in `gmtime`'s range.
    cycles, rest = divmod(value.seconds + value.offset, 146_097 * _DAY)
    moment = time.gmtime(rest)
    hours, minutes = divmod(abs(value.offset) // 60, 60)
    zone = f"{'+' if value.offset > 0 else '-'}{hours:02}:{minutes:02}"
    return f"{moment.tm_year + 400 * cycles}{time.strftime('-%m-%dT%H:%M:%S', moment)}{zone}"


def rel_time_text(value: RelTime) -> str:
    size = abs(value.seconds)
    whole = whole_seconds(size)
    direction = -1 if whole < 0 else 1
    days, hours, minutes, seconds = (
        direction * (abs(whole) % above // unit)
        for above, unit in ((2 * _INT_RANGE, _DAY), (_DAY, 3600), (3600, 60), (60, 1))
    )
    text = "-nan" if math.isinf(size) else f"{seconds + size % 1:02g}"
    if days or hours or minutes:
        text = f"{minutes:02}:{text}"
    if days or hours:
        text = f"{hours:02}:{text}"
    return ("-" if value.seconds < 0 else "") + (f"{days}+" if days else "") + text
