"""Which attributes and functions an expression names, in its own text and through an ad."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.parser import ParseError, expression_of
from condorlint.classad.tree import BUILT_IN_NAMES, Node, Scope
from condorlint.source.holes import has_hole


class AttributeUse(NamedTuple):
    """An attribute that an expression names.

    `TARGET.a.b` uses `a`. For `Scope.OTHER`, `node.prefix` says whose attribute it is.
    """

    name: str
    scope: Scope
    node: tree.Reference


@lru_cache(maxsize=1024)
def references(node: Node) -> Sequence[AttributeUse]:
    """Each reference in written order, unreachable ones included, but not those in `eval("...")` text.

    A name that an enclosing `[...]` defines is left out.
    """
    uses = []
    pending: list[tuple[Node, frozenset[str]]] = [(node, frozenset())]
    while pending:
        node, defined = pending.pop()
        if isinstance(node, tree.Reference):
            if (node.name if node.prefix is None else node.prefix).lower() not in defined:
                uses.append(AttributeUse(node.name, node.scope, node))
            continue
        if isinstance(node, tree.AdNode):
            defined = defined.union(attribute.name.lower() for attribute in node.attributes)
        pending.extend((child, defined) for child in reversed(tree.children(node)))
    return uses


def function_calls(node: Node) -> list[tree.Call]:
    """Each call in written order, except those whose name is unknown text."""
    return [each for each in tree.walk(node) if isinstance(each, tree.Call) and not has_hole(each.name)]


class ReachedAttribute(NamedTuple):
    name: str  # as the first reference spells it
    via: str | None  # the attribute whose expression names it; None for the expression itself


class FollowedReferences(NamedTuple):
    """All that expressions refer to when the attributes of an ad are followed. Keys are in lower case."""

    present: dict[str, ReachedAttribute]  # bare and MY names that the ad has
    missing: dict[str, ReachedAttribute]  # bare and MY names that it lacks; `JOB.x` counts as `JOB`
    target: dict[str, ReachedAttribute]  # TARGET names
    complete: bool  # False if unknown text, or text that does not parse, could name more

    @property
    def external(self) -> dict[str, ReachedAttribute]:
        """The names that the ad cannot supply. Those of a slot are significant to the negotiator."""
        return {**self.missing, **self.target}


def follow_references(nodes: Iterable[Node], ad: Ad, version: Version) -> FollowedReferences:
    """Collect the names that `nodes` use, directly or through the attributes of `ad`, nearest first.

    A circular reference does not stop the search.
    """
    present: dict[str, ReachedAttribute] = {}
    missing: dict[str, ReachedAttribute] = {}
    target: dict[str, ReachedAttribute] = {}
    complete = True
    pending: deque[tuple[Node, str | None]] = deque((node, None) for node in nodes)
    while pending:
        node, via = pending.popleft()
        names, has_holes = _outermost_names(node)
        complete &= not has_holes
        for key, name, in_target in names:
            entry = ad.entries.get(key)
            if in_target:
                target.setdefault(key, ReachedAttribute(name, via))
            elif entry is None:
                if key not in BUILT_IN_NAMES:
                    missing.setdefault(key, ReachedAttribute(name, via))
            elif key not in present:
                present[key] = ReachedAttribute(name, via)
                try:
                    pending.append((expression_of(entry[1], version), entry[0]))
                except ParseError:
                    complete = False
    return FollowedReferences(present, missing, target, complete)


def _outermost_names(node: Node) -> tuple[tuple[tuple[str, str, bool], ...], bool]:
    return ((), False) if isinstance(node, tree.Literal) else _scan(node)


@lru_cache(maxsize=4096)
def _scan(root: Node) -> tuple[tuple[tuple[str, str, bool], ...], bool]:
    """Return the names in an expression, and whether it has holes.

    Each name is given as its lower-case key, its spelling, and whether it is the target's.

    Unlike `references`, this counts the names inside `[...]` as the outer ad's, as HTCondor does.
    """
    names: dict[tuple[str, str, bool], None] = {}
    has_holes = False
    for node in tree.walk(root):
        if isinstance(node, tree.Reference):
            name = node.prefix if node.scope is Scope.OTHER and node.prefix else node.name
            names[name.lower(), name, node.scope is Scope.TARGET] = None
        has_holes |= isinstance(node, tree.Hole)
    return tuple(names), has_holes
