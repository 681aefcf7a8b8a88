"""Turning trees into closures, which run several times faster than a walk of the tree."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, Callable

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.calls import EvaluationAborted, Function, UnknownCallResult
from condorlint.classad.evaluation import Evaluation
from condorlint.classad.library_calls import call_of_library
from condorlint.classad.operators import BINARY, UNARY, result_for_bad_operands
from condorlint.classad.parser import ExactText, plain_value
from condorlint.classad.tree import Node
from condorlint.classad.unparser import unparse
from condorlint.classad.values import (
    ERROR,
    UNDEFINED,
    AdValue,
    ListValue,
    Scalar,
    Unknown,
    Value,
    merge_unknowns,
    truth,
)
from condorlint.source.errors import LimitError
from condorlint.source.holes import has_hole, hole_labels
from condorlint.source.limits import MAX_STRING_CHARS

Code = Callable[[Evaluation], Value]

_MAX_CONSTANTS = 20_000
_LONGEST_CONSTANT = 200
_LONG_CHAIN = 16  # Shorter chains are not counted as nesting, which keeps evaluation fast.
_CHARS_PER_STEP = 256  # of a string that a function makes


class Compiler:
    """The compiled expressions of one version."""

    def __init__(self, version: Version) -> None:
        self.version = version
        self.max_depth = 1000 if behaves(version, "deep-references") else 400
        self.cycles_are_undefined = behaves(version, "cycles-are-undefined")
        self.subscripts_copy = behaves(version, "subscripts-copy")
        self.constants: dict[str, Scalar] = {}  # the values of recently seen literal texts
        self.code: Callable[[Node], Code] = lru_cache(maxsize=8192)(lambda node: _compile(node, version))

    def constant(self, text: str) -> Scalar | None:
        """Return the value of an attribute's text if it is a plain literal, and cache it in `constants`."""
        value = None if isinstance(text, ExactText) else plain_value(text)
        if value is not None and len(text) <= _LONGEST_CONSTANT:
            if len(self.constants) >= _MAX_CONSTANTS:
                self.constants.clear()
            self.constants[text] = value
        return value


compiler_for = cache(Compiler)


def _compile(node: Node, version: Version) -> Code:
    node = tree.without_parentheses(node)
    return _BUILDERS[type(node)](node, version)


def _always(value: Value) -> Code:
    return lambda _: value


def _unknown(text: str) -> Code:
    return _always(Unknown(tuple(hole_labels(text))))


def _reference(node: tree.Reference, _: Version) -> Code:
    key = node.name.lower()
    if node.prefix == "":
        return lambda run: run.select(run.root(run.scope), key)
    if node.prefix is not None:
        prefix = node.prefix.lower()
        return lambda run: run.select(run.bare(prefix), key)

    def bare(run: Evaluation) -> Value:
        entry = run.scope.ad.entries.get(key)
        if entry is not None and run.reads is None:
            constant = run.constants.get(entry[1])
            if constant is not None:
                return constant
        value = run.bare(key)
        if type(value) is AdValue and value.parent is None:
            run.used_whole_ad = True
        return value

    return bare


def _selection(node: tree.Selection, version: Version) -> Code:
    base, key = _compile(node.base, version), node.name.lower()
    return lambda run: run.select(base(run), key)


def _subscript(node: tree.Subscript, version: Version) -> Code:
    base, index = _compile(node.base, version), _compile(node.index, version)

    def subscript(run: Evaluation) -> Value:
        container, position = base(run), index(run)
        try:
            return _element(run, container, position)
        except EvaluationAborted:  # Only in a subscript does a circular reference give `error` and not abort.
            return ERROR

    return subscript


def _element(run: Evaluation, container: Value, position: Value) -> Value:
    if isinstance(container, AdValue) and isinstance(position, str):
        return run.subscript(container, position)
    if isinstance(container, ListValue) and type(position) is int:
        position &= 0xFFFF_FFFF  # HTCondor keeps the index in 32 bits.
        item = container.items[position] if position < len(container.items) else ERROR
        return run.within(container.home or run.scope, item) if isinstance(item, Node) else item
    return result_for_bad_operands(container, position)


def _unary(node: tree.Unary, version: Version) -> Code:
    apply, operand = UNARY[node.operator], _compile(node.operand, version)
    return lambda run: apply(operand(run))


def _chain(node: tree.Chain, version: Version) -> Code:
    operands = [_compile(operand, version) for operand in node.operands]
    if len(operands) > _LONG_CHAIN and behaves(version, "operators-count-as-nesting"):
        # HTCondor's tree leans left: the first two operands lie under every operator.
        operands = [_nested(each, len(operands) - max(index, 1)) for index, each in enumerate(operands)]
    first, *others = operands
    if node.operators[0] in ("&&", "||"):
        return _logic(operands, node.operators[0] == "||", behaves(version, "errors-short-circuit"))
    steps = [(BINARY[operator], operand) for operator, operand in zip(node.operators, others)]
    if len(steps) == 1:
        ((apply, second),) = steps
        if isinstance(node.operands[1], tree.Literal):
            constant = node.operands[1].value
            return lambda run: apply(first(run), constant)
        return lambda run: apply(first(run), second(run))

    def fold(run: Evaluation) -> Value:
        value = first(run)
        for combine, operand in steps:
            value = combine(value, operand(run))
        return value

    return fold


def _nested(code: Code, levels: int) -> Code:
    def nested(run: Evaluation) -> Value:
        if run.depth + levels > run.settings.compiler.max_depth:
            raise EvaluationAborted
        run.depth += levels
        try:
            return code(run)
        finally:
            run.depth -= levels

    return nested


def _logic(operands: list[Code], decisive: bool, stops_at_error: bool) -> Code:
    neutral = not decisive

    def logic(run: Evaluation) -> Value:
        result: Value = neutral
        for operand in operands:
            value = operand(run)
            if result is ERROR and stops_at_error:
                break
            if value is neutral or result is ERROR:  # After an error, only an abort can still matter.
                continue
            if value is not decisive:
                is_error, value = value is ERROR, truth(value)
                # A first operand that is merely no boolean does not spare the second.
                if value is ERROR and stops_at_error and (is_error or operand is not operands[0]):
                    return ERROR
            if value is decisive or type(value) is Unknown:  # An unknown may be error, which would be final.
                return value
            if value is not neutral:
                result = value
        return result

    return logic


def _choice(parts: tuple[Node, ...], version: Version, runs_both_on_failure: bool) -> Code:
    condition, then, otherwise = [_compile(part, version) for part in parts]
    final = (ERROR, UNDEFINED) if behaves(version, "errors-short-circuit") else ()
    if isinstance(parts[2], tree.Conditional) and behaves(version, "operators-count-as-nesting"):
        otherwise = _nested(otherwise, 1)

    def choice(run: Evaluation) -> Value:
        value = condition(run)
        verdict = truth(value)
        if verdict is True:
            return then(run)
        if verdict is False:
            return otherwise(run)
        if (
            runs_both_on_failure and type(verdict) is not Unknown and value not in final
        ):  # A branch can abort.
            then(run)
            otherwise(run)
        return verdict

    return choice


def _elvis(node: tree.Elvis, version: Version) -> Code:
    preferred, fallback = _compile(node.preferred, version), _compile(node.fallback, version)
    is_eager = not behaves(version, "tight-elvis")

    def elvis(run: Evaluation) -> Value:
        value = preferred(run)
        if value is UNDEFINED:
            return fallback(run)
        if is_eager and truth(value) is not False and type(value) is not Unknown:  # The fallback can abort.
            fallback(run)
        return value

    return elvis


def _list(node: tree.ListNode, _: Version) -> Code:
    items = tuple(_plain_item(item) for item in node.items)
    return lambda run: ListValue(items, run.scope)


def _plain_item(item: Node) -> Node | Value:
    return item.value if isinstance(item, tree.Literal) and item.shown is item.value else item


def _ad(node: tree.AdNode, _: Version) -> Code:
    ad = Ad()
    for each in node.attributes:
        ad.set(each.name, ExactText(unparse(each.value), each.value))
    return lambda run: AdValue(ad, run.scope)


def _call(node: tree.Call, version: Version) -> Code:
    from condorlint.classad.functions.registry import find_function

    if has_hole(node.name):
        return _unknown(node.name)
    if tree.is_if_then_else(node):
        return _choice(node.arguments, version, runs_both_on_failure=False)
    function = find_function(node.name, version)
    if function is None:
        return call_of_library(node)
    if not function.accepts(len(node.arguments)):
        return _always(ERROR)
    if function.lazy:
        return lambda run: _apply(function, run, node.arguments)
    arguments = [_compile(argument, version) for argument in node.arguments]

    def call(run: Evaluation) -> Value:
        values = [argument(run) for argument in arguments]
        return merge_unknowns(values) if Unknown in map(type, values) else _apply(function, run, values)

    return call


def _apply(function: Function, run: Evaluation, arguments: Sequence[Node | Value]) -> Value:
    try:
        value = function.run(run, *arguments)
    except UnknownCallResult as undecided:
        return Unknown(undecided.args)
    if type(value) is str and len(value) > _CHARS_PER_STEP:
        if len(value) > MAX_STRING_CHARS:
            raise LimitError(f"{function.name}() makes a string of more than {MAX_STRING_CHARS:,} characters")
        run.spend(len(value) // _CHARS_PER_STEP)
    return value


_BUILDERS: dict[type[Node], Callable[[Any, Version], Code]] = {
    tree.Literal: lambda node, _: _always(node.value),
    tree.Hole: lambda node, _: _unknown(node.text),
    tree.Reference: _reference,
    tree.Selection: _selection,
    tree.Subscript: _subscript,
    tree.Unary: _unary,
    tree.Chain: _chain,
    tree.Conditional: lambda node, version: _choice(tree.children(node), version, runs_both_on_failure=True),
    tree.Elvis: _elvis,
    tree.ListNode: _list,
    tree.AdNode: _ad,
    tree.Call: _call,
}
