"""What a name means in an expression, given how the expression sees the ad that is sought."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.parser import expression_of
from condorlint.classad.solver.questions import Viewpoint
from condorlint.classad.tree import Node, Scope
from condorlint.classad.values import UNDEFINED

# In a match, `MY.x`, `TARGET.x` and a bare `x`, which could be either, are three independent variables.
MY_PREFIX, TARGET_PREFIX = "MY.", "TARGET."
_NAMES_OF_ADS = (tree.BUILT_IN_NAMES - {"currenttime"}) | tree.MATCH_NAMES


class View(NamedTuple):
    seen: Viewpoint
    my: Ad | None = None


class FixedAttribute(NamedTuple):
    """The expression of an attribute that the solver may not choose, and the view to read it in."""

    node: Node
    view: View


class NameResolver:
    def __init__(self, base: Ad, version: Version) -> None:
        self._base = base
        self._version = version
        self._spellings: dict[str, str] = {}
        self._expressions: dict[str, Node] = {}

    def meaning(self, node: tree.Reference, view: View) -> Node | FixedAttribute | None:
        """Return what a reference stands for: a term, a fixed attribute, or None if that is unknown.

        In a term, a bare reference is an attribute whose value the solver chooses.
        """
        key, scope = node.name.lower(), node.scope
        if scope is Scope.OTHER or key in _NAMES_OF_ADS:
            return None
        if view.seen is Viewpoint.AS_TARGET:
            mine = view.my.text(key) if view.my and scope is not Scope.TARGET else None
            if mine is not None:
                return FixedAttribute(self._expression(mine), view)
            is_outside = scope is Scope.MY
        else:
            is_outside = scope is Scope.TARGET
        if key == "currenttime":
            return tree.Call(0, 0, "time", 0, ()) if scope is Scope.BARE and key not in self._base else None
        if is_outside:
            is_free = view.seen is Viewpoint.IN_MATCH
            return self._free(TARGET_PREFIX + node.name) if is_free else tree.Literal(0, 0, UNDEFINED)
        text = self._base.text(key)
        if text is None:
            is_distinct = view.seen is Viewpoint.IN_MATCH and scope is Scope.MY
            return self._free(MY_PREFIX + node.name if is_distinct else node.name)
        fixed = self._expression(text)
        if view.seen is not Viewpoint.AS_TARGET:
            return FixedAttribute(fixed, view)
        # From inside the target, a name that it lacks is looked for in MY.
        return (
            FixedAttribute(fixed, View(Viewpoint.AS_MY))
            if view.my is None or isinstance(fixed, tree.Literal)
            else None
        )

    def _free(self, name: str) -> Node:
        return tree.Reference(0, 0, self._spellings.setdefault(name.lower(), name))

    def _expression(self, text: str) -> Node:
        """Parse `text`. The same text always gives the same node, so that a circular reference is seen."""
        if text not in self._expressions:
            self._expressions[text] = expression_of(text, self._version)
        return self._expressions[text]
