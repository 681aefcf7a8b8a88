"""Remembering results by the values that were read to get them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.tree import Node
from condorlint.classad.values import Value
from condorlint.source.limits import MIB

_T = TypeVar("_T")
_Reader = Callable[[str], "str | None"]

_BUDGET = 12 * MIB  # roughly bytes
_BYTES_PER_FORK = 400


class Memo(Generic[_T]):
    """A decision tree for each subject: a fork names what is read next, and a leaf is the result.

    Which name is read next must depend only on what the earlier reads found. When the trees outgrow
    their budget, all is forgotten. A result may not be None or a list.
    """

    def __init__(self) -> None:
        self._roots: dict[Hashable, Any] = {}
        self._size = 0

    def find(self, subject: Hashable, read: _Reader) -> _T | None:
        node = self._roots.get(subject)
        while type(node) is list:
            node = node[1].get(read(node[0]))
        return node

    def keep(self, subject: Hashable, names: Iterable[str], read: _Reader, result: _T, size: int) -> None:
        """`names` are those that were read, in order; `size` is about the bytes that `result` takes."""
        if self._size > _BUDGET:
            self._roots.clear()
            self._size = 0
        branches, key = self._roots, subject
        for name in names:
            fork = branches.get(key)
            if type(fork) is not list:
                fork = branches[key] = [name, {}]
                self._size += _BYTES_PER_FORK + (len(key) if isinstance(key, str) else 0)
            branches, key = fork[1], read(name)
        branches[key] = result
        self._size += size + _BYTES_PER_FORK // 2 + (len(key) if isinstance(key, str) else 0)


class Evaluations(Generic[_T]):
    """Evaluates expressions against one job after another, and remembers what `convert` makes of the values.

    `convert` gets None for an evaluation that aborts. The job is MY, or else the TARGET of `against`.
    """

    def __init__(
        self, evaluator: Evaluator, convert: Callable[[Value | None], _T], against: Ad | None = None
    ) -> None:
        self._evaluator = evaluator
        self._convert = convert
        self._against = against
        self._memo: Memo[_T] = Memo()

    def of(self, node: Node, job: Ad) -> _T:
        result = self._memo.find(node, job.text)
        if result is None:
            my, target = (job, None) if self._against is None else (self._against, job)
            trace = self._evaluator.trace(node, my, target)
            result = self._convert(None if trace.aborted else trace.value)
            if trace.repeatable:
                size = len(result) if isinstance(result, str) else 0
                self._memo.keep(node, trace.names_read(job), job.text, result, size)
        return result
