"""Numbers as C treats them on x86-64, where that shows in what a function returns."""

from __future__ import annotations

import math
import re

from condorlint.classad.values import MAX_INTEGER, MIN_INTEGER

_NUMBER = (
    r"(?ai)\s*([-+]?(?:(?P<hex>0x(?:[0-9a-f]+\.?[0-9a-f]*|\.[0-9a-f]+)(?:p[-+]?\d+)?)"
    r"|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan))"
)


def leading_number(text: str) -> tuple[float, str] | None:
    """The number at the start of `text`, as `strtod` reads it, and the text after it."""
    match = re.match(_NUMBER, text)
    if match is None:
        return None
    try:
        number = float.fromhex(match[1]) if match["hex"] else float(match[1])
    except OverflowError:
        number = -math.inf if match[1].startswith("-") else math.inf
    return number, text[match.end() :]


def leading_integer(text: str) -> int | None:
    """The integer that `text` starts with, to at most nine digits."""
    match = re.match(r"[-+]?[0-9]{1,9}", text)
    return None if match is None else int(match[0])


def truncate(number: float) -> int:
    """The whole part of a real; the smallest integer if it does not fit."""
    return int(number) if MIN_INTEGER <= number <= MAX_INTEGER else MIN_INTEGER


def low_32_bits(number: int) -> int:
    return (number + (1 << 31)) % (1 << 32) - (1 << 31)


def divide(dividend: int, divisor: int) -> tuple[int, int]:
    """The quotient, rounded towards zero, and the remainder."""
    quotient = abs(dividend) // abs(divisor) * (1 if (dividend < 0) == (divisor < 0) else -1)
    return quotient, dividend - quotient * divisor


def ceiling(number: float) -> float:
    return math.copysign(math.ceil(number), number) if math.isfinite(number) else number


def power(base: float, exponent: float) -> float:
    """Return `base` to the power `exponent` as C does: infinity or NaN where Python would raise."""
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        if base < 0 and not exponent.is_integer():
            return math.nan
        return math.copysign(math.inf, base if exponent % 2 == 1 else 1)
