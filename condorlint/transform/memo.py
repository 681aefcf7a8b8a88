"""Remembering results by the values that were read to get them."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from condorlint.classad.ad import Ad, Entry
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.tree import Node
from condorlint.classad.values import Value
from condorlint.source.limits import MIB

_T = TypeVar("_T")
_K = TypeVar("_K")
_S = TypeVar("_S", bound=Hashable)
_Reader = Callable[[str], "str | None"]

_BUDGET = 12 * MIB  # roughly bytes
_BYTES_PER_FORK = 400
_MAX_USUAL_NAMES = 64


class Memo(Generic[_T]):
    """A decision tree for each subject: a fork names what is read next, and a leaf is the result.

    Which name is read next must depend only on what the earlier reads found. When the trees outgrow
    their budget, the largest go. A result may not be None or a list.
    """

    def __init__(self) -> None:
        self._roots: dict[Hashable, Any] = {}
        self._sizes: dict[Hashable, int] = {}
        self._total = 0
        self._usual_names: tuple[str, ...] = ()  # the first that any fork named

    def find(self, subject: Hashable, read: _Reader) -> _T | None:
        node = self._roots.get(subject)
        while type(node) is list:
            node = node[1].get(read(node[0]))
        return node

    def find_in(self, subject: Hashable, entries: Mapping[str, Entry]) -> _T | None:
        """Look a result up as `find` does, reading the text of an ad's attributes from `entries`."""
        node = self._roots.get(subject)
        while type(node) is list:
            entry = entries.get(node[0])
            node = node[1].get(entry and entry[1])
        return node

    def sift(
        self,
        subjects: Iterable[tuple[_K, _S]],
        ad: Ad,
        unwanted: Container[_T],
        otherwise: Callable[[_S, Ad], _T],
    ) -> Iterator[tuple[_K, _T]]:
        """Yield the label of each subject in turn with its result, unless that is `unwanted`.

        The attributes are read once for all of them. `otherwise` gives a result that this does not find.
        """
        roots, texts = self._roots, ad.texts(self._usual_names)
        for label, subject in subjects:
            try:
                node = roots[subject]
                while type(node) is list:
                    node = node[1][texts[node[2]]]
            except LookupError:
                node = None
            if node is None:
                node = otherwise(subject, ad)
            if node not in unwanted:
                yield label, node

    def keep(self, subject: Hashable, names: Iterable[str], read: _Reader, result: _T, size: int) -> None:
        """Remember a result.

        `names` are those that were read, in order, and `size` is about the bytes that `result` takes.
        """
        if self._total > _BUDGET:
            self._make_room()
        branches, key = self._roots, subject
        for name in names:
            fork = branches.get(key)
            if type(fork) is not list:
                fork = branches[key] = [name, {}, self._position_of(name)]
                size += _BYTES_PER_FORK
            text = read(name)
            branches, key = fork[1], text
            if text not in branches:
                size += len(text or "")
        branches[key] = result
        size += _BYTES_PER_FORK // 2
        self._sizes[subject] = self._sizes.get(subject, 0) + size
        self._total += size

    def _position_of(self, name: str) -> int:
        """Return a name's index among the usual ones, which it joins if there is room; else one past them."""
        if len(self._usual_names) < _MAX_USUAL_NAMES and name not in self._usual_names:
            self._usual_names += (name,)
        return self._usual_names.index(name) if name in self._usual_names else _MAX_USUAL_NAMES

    def _make_room(self) -> None:
        """Drop the largest trees until half of the budget is free.

        A large tree reads something that few jobs share, and is the least use.
        """
        by_size = sorted(self._sizes, key=self._sizes.__getitem__)
        while self._total > _BUDGET // 2:
            subject = by_size.pop()
            self._total -= self._sizes.pop(subject)
            del self._roots[subject]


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
        self.recall = self._memo.find_in  # what `of` would give, if that is known

    def sift(
        self, nodes: Iterable[tuple[_K, Node]], job: Ad, unwanted: Container[_T]
    ) -> Iterator[tuple[_K, _T]]:
        """Yield the label of each node in turn with its result, unless that is `unwanted`."""
        return self._memo.sift(nodes, job, unwanted, self.of)

    def of(self, node: Node, job: Ad) -> _T:
        result = self._memo.find(node, job.text)
        return self.work_out(node, job) if result is None else result

    def work_out(self, node: Node, job: Ad, keep: bool = True) -> _T:
        """Compute a result as `of` does, when it is known not to be remembered."""
        my, target = (job, None) if self._against is None else (self._against, job)
        if not keep:
            return self._convert(self._evaluator.attempt(node, my, target))
        trace = self._evaluator.trace(node, my, target)
        result = self._convert(None if trace.aborted else trace.value)
        if trace.repeatable:
            size = len(result) if isinstance(result, str) else 0
            self._memo.keep(node, trace.names_read(job), job.text, result, size)
        return result
