"""Where two versions of HTCondor read one expression differently, with an example that shows it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from random import Random
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.references import references
from condorlint.classad.tree import Node, Scope
from condorlint.classad.unparser import unparse_value
from condorlint.classad.values import ERROR, Unknown, truth
from condorlint.source.errors import LimitError

_NOW = 1_700_000_000
_MAX_TRIALS = 200
_MAX_EVALUATED_PARTS = 2_000
_OPERATIONS = (tree.Chain, tree.Unary, tree.Elvis, tree.Conditional)
_TARGET = "TARGET."


class ValueExample(NamedTuple):
    """The two values of an expression, and the attributes that give them."""

    given: Mapping[str, str]
    undefined: list[str]
    old: str
    new: str


class DifferingPart(NamedTuple):
    old: Node
    new: Node
    is_regrouped: bool  # Otherwise it is parsed alike, and only its value differs.
    example: ValueExample | None


class VersionComparer:
    def __init__(self, old: Version, new: Version) -> None:
        self._evaluators = (Evaluator(old, now=_NOW), Evaluator(new, now=_NOW))

    def differing_parts(self, old: Node, new: Node) -> list[DifferingPart]:
        """Return the smallest parts that differ between the versions' trees of one text, in written order."""
        found: list[DifferingPart] = []
        alike, pending = [], [(old, new)]
        while pending:
            one, other = pending.pop()
            if _outline(one) == _outline(other):
                pending += zip(tree.children(one), tree.children(other))
                alike.append((one, other))
            elif (example := self._best_example(one, other)) or not _only_falls_back(one, other):
                found.append(DifferingPart(one, other, True, example))
        evaluated = [pair for pair in reversed(alike) if not isinstance(pair[0], tree.Reference)]
        for one, other in evaluated[-_MAX_EVALUATED_PARTS:]:  # children before their parents
            is_explained = any(one.start <= each.old.start and each.old.end <= one.end for each in found)
            if not is_explained and (trial := self._trial(one, other, {})):
                found.append(DifferingPart(one, other, False, trial[1]))
        return sorted(found, key=lambda part: part.new.start)

    def _best_example(self, old: Node, new: Node) -> ValueExample | None:
        trials = filter(None, (self._trial(old, new, given) for given in _assignments(new)))
        return min(trials, key=lambda trial: trial[0], default=(None, None))[1]

    def _trial(
        self, old: Node, new: Node, given: Mapping[str, str]
    ) -> tuple[tuple[int, ...], ValueExample] | None:
        """If `given` makes the values differ, return a rank (lower is clearer) and the example."""
        my = Ad.of({name: text for name, text in given.items() if not name.startswith(_TARGET)})
        target = Ad.of(
            {name[len(_TARGET) :]: text for name, text in given.items() if name.startswith(_TARGET)}
        )
        with suppress(LimitError):
            traces = [each.trace(node, my, target) for each, node in zip(self._evaluators, (old, new))]
            if not any(each.used_random or isinstance(each.value, Unknown) for each in traces):
                before, after = (each.value for each in traces)
                texts = [unparse_value(each, self._evaluators[1].version) for each in (before, after)]
                if texts[0] != texts[1]:
                    rank = (before is ERROR or after is ERROR, truth(before) is truth(after), len(given))
                    return rank, ValueExample(
                        given, [name for name in _names(new) if name not in given], *texts
                    )
        return None


def with_grouping_shown(text: str, node: Node, other: Node) -> str:
    """Return the text of `node`, with brackets around each operation that the `other` reading lacks."""
    shared = {(each.start, each.end) for each in tree.walk(other)}
    own = [each for each in tree.walk(node) if isinstance(each, _OPERATIONS) and each is not node]
    marks = sorted(
        mark
        for each in own
        if (each.start, each.end) not in shared
        for mark in ((each.start, "("), (each.end, ")"))
    )
    pieces: list[str] = []
    settled = node.start
    for offset, bracket in marks:
        pieces += (text[settled:offset], bracket)
        settled = offset
    return "".join([*pieces, text[settled : node.end]])


def _outline(node: Node) -> object:
    """Return what is equal if two parsers cut the same text into the same operands."""
    return node.start, node.end, [(each.start, each.end) for each in tree.children(node)]


def _only_falls_back(old: Node, new: Node) -> bool:
    """Return whether the trees differ only in how a run of `?:` is grouped, which cannot matter."""
    one, other = (
        {(each.start, each.end) for each in tree.walk(root) if not isinstance(each, tree.Elvis)}
        for root in (old, new)
    )
    return one == other


def _names(node: Node) -> list[str]:
    uses = (use for use in references(node) if use.scope is not Scope.OTHER)
    spelt = (_TARGET + use.name if use.scope is Scope.TARGET else use.name for use in uses)
    return list({name.lower(): name for name in spelt if name.lower() not in tree.BUILT_IN_NAMES}.values())


def _assignments(node: Node) -> Iterator[dict[str, str]]:
    """Yield values to try for the attributes: none, then one at a time, then several together."""
    names, values = _names(node), values_near_constants(node)
    yield {}
    yield from [{name: value} for name in names for value in values][:_MAX_TRIALS]
    draws = Random(0)
    for _ in range(_MAX_TRIALS if len(names) > 1 else 0):
        yield {name: draws.choice(values) for name in names if draws.random() < 0.8}


def values_near_constants(node: Node) -> list[str]:
    """Return values on both sides of each constant, with the telling ones first."""
    constants = [each.value for each in tree.walk(node) if isinstance(each, tree.Literal)]
    numbers = [each for each in constants if type(each) is int and each > 0]
    strings = [
        f'"{each}"' for each in constants if isinstance(each, str) and '"' not in each and "\\" not in each
    ]
    truths = ["true", "false"]
    found = [*map(str, (near for each in numbers for near in (each, each * 2, each - 1))), *strings]
    found += ['"other"'] if strings else []
    found += [*truths, "1", "0"] if any(isinstance(each, bool) for each in constants) else ["1", "0", *truths]
    return list(dict.fromkeys(found))
