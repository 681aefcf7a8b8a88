"""A quick look at whether routes plainly take different jobs, which spares most sites the solver."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from condorlint.classad import tree
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.references import references
from condorlint.classad.tree import Node
from condorlint.classad.values import UNDEFINED

_OF_EVERY_JOB = {"clusterid", "procid", "owner", "jobstatus", "jobuniverse"}
_FIXED_START = r"\^((?:[\w/=:@ -](?![?*{]))+)[^|]*"


def are_plainly_apart(
    conditions: Sequence[Node | None], constraint: Node | None, evaluator: Evaluator
) -> bool:
    """Whether each route has, against every later one, a test that the later one's jobs need not pass."""
    earlier: list[list[_Test]] = []
    for condition in conditions:
        nodes = [node for root in (condition, constraint) if root for node in tree.walk(root)]
        names = _OF_EVERY_JOB.union(node.name.lower() for node in nodes if isinstance(node, tree.Reference))
        strings = "\n".join(filter(None, map(_string, nodes))).replace("\\", "").lower()
        if not all(any(test.can_fail(names, strings) for test in tests) for tests in earlier):
            return False
        earlier.append(
            [_Test(term, evaluator) for term in tree.flattened(condition, "&&")] if condition else []
        )
    return True


class _Test:
    """Something that all of a route's jobs pass."""

    def __init__(self, node: Node, evaluator: Evaluator) -> None:
        self._node = node
        self._evaluator = evaluator
        self._names = {use.name.lower() for use in references(node)}
        self._wanted = [_wanted_start(each) for each in tree.flattened(node, "||")]

    def can_fail(self, names: set[str], strings: str) -> bool:
        """For a job of which only these `names` and `strings` are asked."""
        if all(start and start.lower() not in strings for start in self._wanted):
            return True
        return self._names.isdisjoint(names) and self._fails_without_its_attributes

    @cached_property
    def _fails_without_its_attributes(self) -> bool:
        value = self._evaluator.evaluate(self._node)
        return value is False or value is UNDEFINED


def _string(node: Node) -> str:
    return node.value if isinstance(node, tree.Literal) and isinstance(node.value, str) else ""


def _wanted_start(node: Node) -> str:
    """The text that some value must start with for `node` to be true; empty if there is none."""
    if isinstance(node, tree.Chain) and node.operators in (("==",), ("=?=",)):
        return _string(node.operands[1]) if isinstance(node.operands[0], tree.Reference) else ""
    is_match = isinstance(node, tree.Call) and node.name.lower() == "regexp" and len(node.arguments) == 2
    start = re.fullmatch(_FIXED_START, _string(tree.children(node)[0])) if is_match else None
    return start[1] if start else ""
