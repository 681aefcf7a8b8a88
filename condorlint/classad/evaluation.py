"""One evaluation in progress: the scope rules, the limits, and the record of what was read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.calls import EvaluationAborted, UnknownCallResult
from condorlint.classad.parser import ParseError, expression_of
from condorlint.classad.time_text import as_computed_item
from condorlint.classad.tree import BUILT_IN_NAMES, MATCH_NAMES, Node
from condorlint.classad.values import ERROR, UNDEFINED, AdValue, ListValue, Unknown, Value
from condorlint.source.clock import moment
from condorlint.source.errors import LimitError
from condorlint.source.limits import MAX_EVALUATION_STEPS

if TYPE_CHECKING:
    from condorlint.classad.compiler import Compiler
    from condorlint.classad.stand_ins import FunctionStandIn
    from condorlint.classad.user_maps import UserMaps

_STEPS_PER_REFERENCE = 8
_CHARS_PER_STEP = 8  # about one operand and its operator


class EvaluationSettings(NamedTuple):
    """What all the evaluations of one evaluator share."""

    compiler: Compiler
    now: int | None
    user_maps: UserMaps | None
    unknown_functions: bool
    stand_ins: Mapping[tuple[str, int], FunctionStandIn]  # by their keys


class Evaluation:
    """The state that compiled code works on. It is also the `CallContext` that functions get."""

    # Most evaluations never change these, so they are not set for each.
    steps = 0
    depth = 0
    _active: tuple[tuple[object, str], ...] = ()  # the attributes being evaluated
    used_clock = False
    used_random = False
    used_whole_ad = False
    reads: dict[tuple[Ad, str], None] | None = None  # in order; kept only when it is not None

    def __init__(
        self, settings: EvaluationSettings, my: Ad, target: Ad | None, scopes: Mapping[str, Ad] | None
    ) -> None:
        self.settings = settings
        self.constants = settings.compiler.constants
        self.scope = self.top = AdValue(my)
        if target is not None:
            self.top.target = AdValue(target, None, self.top)
        self._scopes = scopes

    @property
    def version(self) -> Version:
        return self.settings.compiler.version

    @property
    def user_maps(self) -> UserMaps | None:
        return self.settings.user_maps

    def restart(self) -> None:
        """Reset the scope and depth after a `RecursionError`, so that the evaluation can start again."""
        self.scope, self.depth, self._active = self.top, 0, ()

    def bare(self, key: str) -> Value:
        """The value of a bare name, given in lower case: from the current ads, or else the target."""
        scope = self.scope
        value = self.lookup(scope, key)
        if value is None and scope.target is not None:
            value = self.lookup(scope.target, key)
        return UNDEFINED if value is None else value

    def lookup(self, scope: AdValue, key: str) -> Value | None:
        """The value of a name in `scope` or the ads around it; None if it has no meaning there."""
        while True:
            if self.reads is not None:
                self.reads[scope.ad, key] = None
            entry = scope.ad.entries.get(key)
            if entry is not None:
                value = self.constants.get(entry[1])
                return self._attribute(scope, key, *entry) if value is None else value
            if key in BUILT_IN_NAMES:
                return self._built_in(scope, key)
            if scope.parent is None:
                break
            scope = scope.parent
        if scope.target is not None and key in MATCH_NAMES:
            is_here = key == "ad" or key == ("left" if scope is self.top else "right")
            return scope if is_here else scope.target
        if self._scopes:
            return next((AdValue(ad) for name, ad in self._scopes.items() if name.lower() == key), None)
        return None

    def _built_in(self, scope: AdValue, key: str) -> Value | None:
        if key in ("my", "self"):
            return scope
        if key == "currenttime":
            return self.now()
        return scope.parent if key == "parent" else self.root(scope)

    def root(self, scope: AdValue) -> AdValue:
        """Return the outermost ad. In a match that is an empty ad around the two sides."""
        while scope.parent is not None:
            scope = scope.parent
        return scope if scope.target is None else AdValue(Ad())

    def _attribute(self, scope: AdValue, key: str, name: str, text: str) -> Value:
        compiler = self.settings.compiler
        value = compiler.constant(text)
        if value is not None:
            return value
        try:
            node = expression_of(text, compiler.version)
        except ParseError as error:
            return Unknown((_unparsable(name, error),))
        outer, attribute = self._active, (scope if scope.parent is None else _nesting(scope), key)
        if attribute in outer:
            if compiler.cycles_are_undefined:
                return UNDEFINED
            raise EvaluationAborted
        self._active = (*outer, attribute)
        try:
            return self.within(scope, node)
        finally:
            self._active = outer

    def within(self, scope: AdValue, node: Node) -> Value:
        """The value of `node` in `scope`, one level of reference deeper."""
        compiler = self.settings.compiler
        if self.depth + 1 >= compiler.max_depth:
            raise EvaluationAborted
        self.spend(_STEPS_PER_REFERENCE + (node.end - node.start) // _CHARS_PER_STEP)
        outer, self.scope = self.scope, scope
        self.depth += 1
        try:
            return compiler.code(node)(self)
        finally:
            self.depth -= 1
            self.scope = outer

    def select(self, base: Value, key: str) -> Value:
        """Return the value of `base.key`. On a list, it selects from each item."""
        if isinstance(base, AdValue):
            value = None if base.is_copy else self.lookup(base, key)
            if type(value) is AdValue and value.parent is None:
                self.used_whole_ad = True
            return UNDEFINED if value is None else value
        if isinstance(base, ListValue):
            selected = [_detached(self.select(self._item(base, item), key)) for item in base.items]
            return ListValue((as_computed_item(value, self.version) for value in selected), self.scope)
        return base if base is UNDEFINED or isinstance(base, Unknown) else ERROR

    def subscript(self, base: AdValue, name: str) -> Value:
        """Return the value of `base["name"]`, for which HTCondor starts an evaluation of its own."""
        compiler, outer, key = self.settings.compiler, self._active, name.lower()
        text = self.text(base, name)
        if text is None:
            return UNDEFINED
        if compiler.cycles_are_undefined:  # Only a reference from here on can close a cycle.
            self._active, key = (), ""
        try:
            value = self._attribute(base, key, name, text)
        finally:
            self._active = outer
        if type(value) is AdValue and value.parent is None:
            self.used_whole_ad = True
        return _detached(value, is_copy=True) if compiler.subscripts_copy else value

    def _item(self, values: ListValue, item: Node | Value) -> Value:
        if not isinstance(item, Node):
            self.spend(1)
            return item
        home = values.home if isinstance(item, (tree.AdNode, tree.ListNode)) else None
        return self.within(home or self.scope, item)

    def evaluate(self, node: Node, scope: AdValue | None = None) -> Value:
        return _decided(self.within(scope or self.scope, node))

    def items(self, values: ListValue) -> Iterator[Value]:
        return (_decided(self._item(values, item)) for item in values.items)

    def text(self, scope: AdValue, name: str) -> str | None:
        if self.reads is not None:
            self.reads[scope.ad, name.lower()] = None
        return scope.ad.text(name)

    def expression(self, scope: AdValue, name: str) -> Node | None:
        text = self.text(scope, name)
        try:
            return None if text is None else expression_of(text, self.version)
        except ParseError as error:
            raise UnknownCallResult(_unparsable(name, error)) from None

    def now(self) -> int:
        self.used_clock = True
        return moment(self.settings.now)

    def random(self) -> float:
        from random import random

        self.used_random = True
        return random()

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_EVALUATION_STEPS:
            raise LimitError(f"evaluating an expression takes more than {MAX_EVALUATION_STEPS:,} steps")


def _nesting(scope: AdValue) -> object:
    """Return what identifies a nested ad, which is a new value each time that it is evaluated."""
    return scope if scope.parent is None else (scope.ad, _nesting(scope.parent))


def _unparsable(name: str, error: ParseError) -> str:
    return f"attribute {name}, which does not parse ({error.message})"


def _decided(value: Value) -> Value:
    if isinstance(value, Unknown):
        raise UnknownCallResult(*value.reasons)
    return value


def _detached(value: Value, is_copy: bool = False) -> Value:
    """Cut an ad or a list off from the ads around it, as selecting it from the items of a list does."""
    if isinstance(value, ListValue):
        return ListValue(value.items, AdValue(Ad()))
    return AdValue(value.ad, is_copy=is_copy) if isinstance(value, AdValue) else value
