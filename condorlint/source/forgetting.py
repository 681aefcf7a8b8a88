"""Emptying the caches that keep files alive, for a process that reads the same files again and again.

A cache that is keyed by a file's spans is never hit once that file has been read anew.
"""

from __future__ import annotations

from typing import Protocol, TypeVar


class _Cached(Protocol):
    def cache_clear(self) -> None: ...


_C = TypeVar("_C", bound=_Cached)
_caches: list[_Cached] = []


def holds_files(cached: _C) -> _C:
    """Mark a function with an `lru_cache` as one that `forget_files` empties."""
    _caches.append(cached)
    return cached


def forget_files() -> None:
    for each in _caches:
        each.cache_clear()
