"""The clock, and making, splitting and printing times. Local time is that of this machine."""

from __future__ import annotations

import math
import time
from functools import partial
from typing import Callable

from condorlint.catalog.switches import behaves
from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.calls import CallContext, EvaluationAborted, UnknownCallResult
from condorlint.classad.functions.c_numbers import divide, low_32_bits
from condorlint.classad.functions.conversions import as_integer
from condorlint.classad.functions.signatures import (
    ABS_TIME,
    AD,
    INTEGER,
    NUMBER,
    REAL,
    REL_TIME,
    SCALAR,
    STRING,
    TIME,
    OnUndefined,
    builtin,
)
from condorlint.classad.functions.time_formats import Moment, format_moment
from condorlint.classad.time_text import whole_seconds
from condorlint.classad.values import ERROR, UNDEFINED, AbsTime, AdValue, RelTime, Value

_MOMENT_NAMES = ("Year", "Month", "Day", "Hours", "Minutes", "Seconds")
_DURATION_NAMES = ("Days", "Hours", "Minutes", "Seconds")
_DATE_FIELDS: dict[str, Callable[[time.struct_time], int]] = {
    "Year": lambda date: date.tm_year,
    "Month": lambda date: date.tm_mon,
    "DayOfYear": lambda date: date.tm_yday - 1,
    "DayOfMonth": lambda date: date.tm_mday,
    "DayOfWeek": lambda date: (date.tm_wday + 1) % 7,
    "Hours": lambda date: date.tm_hour,
    "Minutes": lambda date: date.tm_min,
    "Seconds": lambda date: date.tm_sec,
}


def _calendar(convert: Callable[[int], time.struct_time], seconds: int) -> time.struct_time:
    try:
        return convert(seconds)
    except (OverflowError, OSError, ValueError):  # HTCondor then reads memory that was never set.
        raise UnknownCallResult("a time that is outside the calendar") from None


def _local(seconds: int) -> AbsTime:
    return AbsTime(seconds, _calendar(time.localtime, seconds).tm_gmtoff)


def _days_hours_minutes_seconds(seconds: int) -> list[int]:
    """Split a duration into its four fields, each with the sign of the whole."""
    parts = []
    for unit in (86400, 3600, 60, 1):
        count, seconds = divide(seconds, unit)
        parts.append(count)
    return parts


def _day_time(context: CallContext) -> RelTime:
    now = _local(context.now())
    return RelTime(float((now.seconds + now.offset) % 86400))


def _seconds_in_32_bits(value: int | float | RelTime) -> int:
    if isinstance(value, int):
        return low_32_bits(value)
    return whole_seconds(value.seconds if isinstance(value, RelTime) else value)


def _abs_time(context: CallContext, value: Value | None = None, offset: Value | None = None) -> Value:
    """Run `absTime`. The parser converts a literal string; any other string is returned as it is."""
    if value is None:
        return _local(context.now())
    if isinstance(offset, (int, float, RelTime)):
        offset = _seconds_in_32_bits(offset)
    elif offset is not None:
        return ERROR
    if not isinstance(value, (int, float, RelTime)):
        return value
    if offset == -1 and isinstance(value, int):
        raise EvaluationAborted
    seconds = _seconds_in_32_bits(value)
    return _local(seconds) if offset is None else AbsTime(seconds, offset)


def _rel_time(context: CallContext, value: int | float | str | AbsTime | RelTime) -> RelTime:
    """Run `relTime`. The parser converts a literal string; any other string counts as zero."""
    if isinstance(value, (AbsTime, RelTime)):
        return RelTime(float(value.seconds))
    return RelTime(
        0.0 if isinstance(value, str) else float(low_32_bits(value) if isinstance(value, int) else value)
    )


def _get_field(name: str, context: CallContext, value: AbsTime | RelTime) -> int:
    if isinstance(value, AbsTime):
        return _DATE_FIELDS[name](_calendar(time.localtime, value.seconds))
    return _days_hours_minutes_seconds(whole_seconds(value.seconds))[_DURATION_NAMES.index(name)]


def _as_abs_time(context: CallContext, value: int | float | AbsTime) -> AbsTime:
    if isinstance(value, AbsTime):
        return value
    whole = isinstance(value, int) and behaves(context.version, "time-functions-take-64-bits")
    return _local(int(value) if whole else _seconds_in_32_bits(value))


def _moment(value: AbsTime) -> Moment:
    return Moment(*_calendar(time.gmtime, value.seconds + value.offset)[:6])


def _duration_fields(seconds: float) -> list[float]:
    """Split a duration into its four fields. Only the first that is not zero carries the sign."""
    size = abs(seconds)
    fields: list[float] = [*_days_hours_minutes_seconds(whole_seconds(size))]
    fields[-1] += size % 1 if math.isfinite(size) else math.nan
    if seconds < 0:
        first = next((index for index, field in enumerate(fields) if field > 0), -1)
        fields[first] = -fields[first]
    return fields


def _split_time(context: CallContext, value: Value) -> Value:
    fields: dict[str, Value]
    if isinstance(value, RelTime):
        fields = {"Type": "RelativeTime", **dict(zip(_DURATION_NAMES, _duration_fields(value.seconds)))}
    elif isinstance(value, (int, float, AbsTime)):
        when = _as_abs_time(context, value)
        fields = {"Type": "AbsoluteTime", **dict(zip(_MOMENT_NAMES, _moment(when))), "Offset": when.offset}
    else:
        return UNDEFINED if behaves(context.version, "split-time-passes-undefined") else ERROR
    return AdValue(Ad.of({name: text_of_value(field, context.version) for name, field in fields.items()}))


def _moment_in(context: CallContext, ad: AdValue) -> Moment:
    """Read a time from an ad such as `splitTime` makes. A field that is not an integer keeps its default."""
    fields = {}
    for name in Moment._fields:
        node = context.expression(ad, name)
        value = None if node is None else context.evaluate(node, ad)
        if type(value) is int:
            fields[name] = low_32_bits(value)
    return Moment(**fields)


def _format_time(
    context: CallContext, value: int | float | AbsTime | AdValue | None = None, template: str = "%c"
) -> str:
    if isinstance(value, AdValue):
        return format_moment(_moment_in(context, value), template)
    context.spend(len(template))
    return format_moment(
        _moment(_local(context.now()) if value is None else _as_abs_time(context, value)), template
    )


def _interval(context: CallContext, value: Value) -> Value:
    total = as_integer(context, value)
    if total is None:
        return ERROR
    parts = _days_hours_minutes_seconds(low_32_bits(total))
    first = next((index for index, part in enumerate(parts) if part), len(parts) - 1)
    later = (f"{mark}{abs(part):02}" for mark, part in zip("+::"[first:], parts[first + 1 :]))
    return str(parts[first]) + "".join(later)


_strict = partial(builtin, on_undefined=OnUndefined.ERROR)
_lenient = partial(builtin, on_undefined=OnUndefined.DEPENDS)
_clock = partial(builtin, pure=False)

FUNCTIONS = (
    _clock("time", lambda context: context.now(), returns=INTEGER),
    _clock("currentTime", _abs_time, returns=ABS_TIME),
    _clock("dayTime", _day_time, returns=REL_TIME),
    _clock("timeZoneOffset", lambda context: RelTime(float(_local(context.now()).offset)), returns=REL_TIME),
    # These two read the clock only when they have no arguments.
    _lenient(
        "absTime",
        _abs_time,
        NUMBER | STRING | TIME,
        NUMBER | REL_TIME,
        optional=2,
        returns=ABS_TIME | STRING,
        pure=False,
    ),
    _strict(
        "formatTime", _format_time, NUMBER | ABS_TIME | AD, STRING, optional=2, returns=STRING, pure=False
    ),
    # The parser makes a real of a literal string.
    builtin("relTime", _rel_time, NUMBER | STRING | TIME, returns=REL_TIME | REAL),
    _lenient("splitTime", _split_time, NUMBER | TIME, returns=AD),
    _strict("interval", _interval, SCALAR, returns=STRING),
    _strict("getDays", partial(_get_field, "Days"), REL_TIME, returns=INTEGER),
    *(
        _strict(
            f"get{name}",
            partial(_get_field, name),
            TIME if name in _DURATION_NAMES else ABS_TIME,
            returns=INTEGER,
        )
        for name in _DATE_FIELDS
    ),
)
