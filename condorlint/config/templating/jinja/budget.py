"""The limits on one template's time, output and values. The sandbox itself has none."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import Any, NoReturn, TypeVar

from condorlint.config.templating.jinja.values import UnknownValue, parts_of
from condorlint.source.errors import LimitError
from condorlint.source.files import Span
from condorlint.source.limits import MAX_RENDER_SECONDS, MAX_RENDERED_CHARS, MIB

_T = TypeVar("_T")
_SLACK = 32  # Estimates of a result are upper bounds, so one may be this many times the limit.
_BITS_SQUARED_PER_CHAR = 1000  # Arithmetic on long integers takes quadratic time.


class RenderBudget:
    def __init__(self, place: Span) -> None:
        self.place = place  # the tag that is being evaluated
        self._deadline = time.process_time() + MAX_RENDER_SECONDS
        self._printed = 0

    def exceed(self, cause: str) -> NoReturn:
        raise LimitError(f"the template {cause}", self.place.path, self.place.line)

    def check_time(self) -> None:
        if time.process_time() > self._deadline:
            self.exceed_time()

    def exceed_time(self) -> NoReturn:
        self.exceed(f"takes longer than the limit of {MAX_RENDER_SECONDS} seconds")

    @property
    def seconds_left(self) -> float:
        return max(self._deadline - time.process_time(), 0.001)

    def count_output(self, size: int) -> None:
        self._printed += size
        if self._printed > MAX_RENDERED_CHARS:
            self.exceed(f"prints more than the limit of {MAX_RENDERED_CHARS // MIB} MiB")

    def check_size(self, size: int) -> None:
        if size > MAX_RENDERED_CHARS:
            self.exceed(f"builds a value larger than the limit of {MAX_RENDERED_CHARS // MIB} MiB")

    def check_estimate(self, size: int) -> None:
        """Refuse an operation before it runs, if its result could be far past the limit."""
        self.check_size(size // _SLACK)

    def checked(self, value: _T) -> _T:
        self.check_time()
        self.check_size(size_of(value))
        return value

    def gathered(self, items: Iterable[Any]) -> list[Any]:
        found, size = [], 0
        for item in items:
            size += size_of(item)
            self.check_size(size)
            found.append(item)
        return found


def size_of(value: object) -> int:
    """Return about how long a value is when it is printed. Counting stops past the limit."""
    size, pending = 0, [value]
    while pending and size <= MAX_RENDERED_CHARS:
        item = pending.pop()
        if isinstance(item, str):
            size += len(item) + 1
        elif isinstance(item, int):
            size += size_of_integer(item.bit_length())
        elif isinstance(item, (list, tuple, dict)):
            size += len(item) + 1
            pending += [*item, *item.values()] if isinstance(item, dict) else item
        elif isinstance(item, UnknownValue):
            size += sum(len(part.text) for part in parts_of(item)) + 1
        else:
            size += len(item) + 1 if isinstance(item, range) else 1
    return size


def size_of_integer(bits: int) -> int:
    return bits * bits // _BITS_SQUARED_PER_CHAR + 1
