"""Room on Python's stack for expressions that are nested as deeply as HTCondor allows."""

from __future__ import annotations

import sys
from typing import Callable, TypeVar

from condorlint.source.errors import LimitError

_T = TypeVar("_T")

_FRAMES = 8_000  # Python 3.9 spends C stack on each; this many fit in the usual 8 MB.


def with_deep_stack(work: Callable[[], _T]) -> _T:
    """Run recursive `work` with a higher recursion limit. Past even that, raise `LimitError`.

    The limit belongs to the whole process. That is one reason why `api` runs its calls one at a time.
    """
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, _FRAMES))
    try:
        return work()
    except RecursionError:
        raise LimitError("an expression, with the attributes it refers to, is nested too deeply") from None
    finally:
        sys.setrecursionlimit(usual)
