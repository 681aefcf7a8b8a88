"""`strftime` as the GNU C library does it in the C locale. Python's differs between platforms."""

from __future__ import annotations

import re
import time
from typing import NamedTuple

from condorlint.classad.calls import UnknownCallResult
from condorlint.classad.functions.c_numbers import divide, low_32_bits
from condorlint.classad.strings import lower, to_bytes, upper

_LONGEST_RESULT = 1022  # past this HTCondor returns whatever its buffer held
_DAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_SHORTHANDS = {
    "c": "%a %b %e %H:%M:%S %Y",
    "D": "%m/%d/%y",
    "x": "%m/%d/%y",
    "F": "%Y-%m-%d",
    "T": "%H:%M:%S",
    "X": "%H:%M:%S",
    "R": "%H:%M",
    "r": "%I:%M:%S %p",
    "n": "\n",
    "t": "\t",
}
_MODIFIABLE = {"E": "cCxXyYnpPrRstTuzZ%", "O": "bBhCdegGHIjklmMnpPrRsStTuUVwWyzZ%"}
_CONVERSION = r"(?s)%([-_0^#]*)([0-9]*)([EO]?)(.?)"


class Moment(NamedTuple):
    """A date and a time of day. The fields of one that is taken from an ad can be out of range."""

    year: int = 1900
    month: int = 1
    day: int = 0
    hours: int = 0
    minutes: int = 0
    seconds: int = 0


def format_moment(moment: Moment, template: str) -> str:
    if len(template) > 4 * _LONGEST_RESULT:
        raise _too_long()
    text = re.sub(_CONVERSION, lambda match: _convert(moment, match), template)
    if len(to_bytes(text)) > _LONGEST_RESULT:
        raise _too_long()
    return text


def _too_long() -> UnknownCallResult:
    return UnknownCallResult("a formatTime() result that overflows HTCondor's buffer")


def _convert(moment: Moment, match: re.Match[str]) -> str:
    flags, digits, modifier, letter = match.groups()
    width = min(int(digits[:5] or 0), _LONGEST_RESULT + 1)
    padding = flags.replace("^", "").replace("#", "")[-1:]
    if modifier and letter not in _MODIFIABLE[modifier]:
        letter = ""
    fill = "0" if padding == "0" else " "
    if letter == "z":
        return "+".rjust(width, fill) + _padded(0, 4, "0", padding, width)
    if number := _numbers(moment).get(letter):
        return _padded(*number, padding, width)
    text = _word(moment, letter) or match[0]
    if letter == "P" or ("#" in flags and letter in ("p", "Z")):
        text = lower(text)
    elif "^" in flags or ("#" in flags and letter in ("a", "A", "b", "B", "h")):
        text = upper(text)
    return text.rjust(width, fill)


def _padded(number: int, digits: int, usual: str, padding: str, width: int) -> str:
    if padding == "-":
        return str(number).rjust(width)
    size = max(digits, width)
    return str(number).zfill(size) if (padding or usual) == "0" else str(number).rjust(size)


def _word(moment: Moment, letter: str) -> str | None:
    if letter in _SHORTHANDS:
        return format_moment(moment, _SHORTHANDS[letter])
    if letter == "s":
        return str(_local_seconds(moment))
    weekday = _weekday(moment)
    day = _DAYS[weekday] if weekday >= 0 else "?"
    month = _MONTHS[moment.month - 1] if 1 <= moment.month <= len(_MONTHS) else "?"
    half = "PM" if moment.hours > 11 else "AM"
    words = {"A": day, "a": day[:3], "B": month, "b": month[:3], "h": month[:3], "p": half, "P": half}
    return {**words, "Z": time.tzname[0], "%": "%"}.get(letter)


def _local_seconds(moment: Moment) -> int:
    try:
        return int(time.mktime((*moment, 0, 0, 0)))
    except (OverflowError, ValueError):
        return -1


def _numbers(moment: Moment) -> dict[str, tuple[int, int, str]]:
    """For each numeric conversion: its value, its usual number of digits and its usual padding."""
    year, month, day, hours, minutes, seconds = moment
    weekday = _weekday(moment)
    since_monday = divide(weekday + 6, 7)[1]
    day_of_year = _day_number(year, month, day) - _day_number(year, 1, 1)
    iso_year, iso_week = _iso_week(year, day_of_year - since_monday + 3)
    hours_12 = hours - 12 if hours > 12 else hours or 12
    two_digits = {
        "y": year % 100,
        "m": month,
        "d": day,
        "H": hours,
        "I": hours_12,
        "M": minutes,
        "S": seconds,
        "g": iso_year % 100,
        "V": iso_week,
        "U": divide(day_of_year - weekday + 7, 7)[0],
        "W": divide(day_of_year - since_monday + 7, 7)[0],
    }
    unpadded = {"Y": year, "C": year // 100, "G": iso_year, "u": since_monday + 1, "w": weekday}
    return {
        **{letter: (value, 2, "0") for letter, value in two_digits.items()},
        **{letter: (value, 1, "0") for letter, value in unpadded.items()},
        **{letter: (value, 2, "_") for letter, value in (("e", day), ("k", hours), ("l", hours_12))},
        "j": (day_of_year + 1, 3, "0"),
    }


def _iso_week(year: int, thursday: int) -> tuple[int, int]:
    """Return the ISO year and week number, given the week's Thursday in days since 1 January of `year`."""
    if thursday < 0:
        return year - 1, (thursday + 365 + _is_leap(year - 1)) // 7 + 1
    length = 365 + _is_leap(year)
    return (year + 1, (thursday - length) // 7 + 1) if thursday >= length else (year, thursday // 7 + 1)


def _is_leap(year: int) -> bool:
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def _weekday(moment: Moment) -> int:
    """Return the day of the week, with 0 for Sunday. It is negative before the year 1."""
    return divide(low_32_bits(_day_number(*moment[:3])), 7)[1]


def _day_number(year: int, month: int, day: int) -> int:
    """Days since the start of the Gregorian calendar, by the formula of Dershowitz and Reingold."""
    leap_days = divide(year - 1, 4)[0] - divide(year - 1, 100)[0] + divide(year - 1, 400)[0]
    short_february = 0 if month <= 2 else 2 - _is_leap(year)
    return 365 * (year - 1) + leap_days + divide(367 * month - 362, 12)[0] - short_february + day
