"""Why a slot's GPUs, or other devices with properties, do not meet what a job requires of them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import ParseError, expression_of, parse
from condorlint.classad.references import function_calls
from condorlint.classad.tree import Node
from condorlint.classad.unparser import unparse
from condorlint.classad.values import ListValue, Value, truth
from condorlint.pool.negotiator.verdicts import DeviceComparison, DeviceMiss

_MAX_DEVICES = 64


def device_test(clause: Node) -> tuple[tree.Reference, tree.Reference] | None:
    """Return the two attributes of a clause that calls `countMatches(RequireGPUs, AvailableGPUs)`."""
    for call in function_calls(clause):
        if call.name.lower() == "countmatches" and len(call.arguments) == 2:
            test, devices = call.arguments
            if isinstance(test, tree.Reference) and isinstance(devices, tree.Reference):
                return test, devices
    return None


def device_misses(
    evaluator: Evaluator, test: tree.Reference, devices: tree.Reference, my: Ad, target: Ad
) -> tuple[DeviceMiss, ...]:
    """Return each distinct way in which one of the devices fails a clause of the test, the closest first."""
    owner = target if test.scope is tree.Scope.TARGET or test.name not in my else my
    with suppress(ParseError):
        clauses = tree.flattened(expression_of(owner.text(test.name) or "true", evaluator.version), "&&")
        listed = _Devices(evaluator, devices, my, target)
        misses = (miss for clause in clauses for miss in listed.misses(clause))
        return tuple(sorted({repr(miss): miss for miss in misses}.values(), key=lambda miss: miss.gap))
    return ()


class _Devices:
    def __init__(self, evaluator: Evaluator, devices: tree.Reference, my: Ad, target: Ad) -> None:
        self._evaluator = evaluator
        self._list = unparse(devices)
        self._ads = my, target

    def misses(self, clause: Node) -> Iterator[DeviceMiss]:
        text = unparse(clause)
        failing = [number for number, value in enumerate(self._on_each(clause)) if truth(value) is not True]
        if not failing:
            return
        if (
            isinstance(clause, tree.Chain)
            and len(clause.operands) == 2
            and clause.operators[0] in tree.COMPARISONS
        ):
            lefts, rights = map(self._on_each, clause.operands)
            name = unparse(clause.operands[0])
            for number in failing:
                yield DeviceMiss(
                    text, DeviceComparison(name, lefts[number], clause.operators[0], rights[number])
                )
        else:
            yield DeviceMiss(text)

    def _on_each(self, node: Node) -> list[Value]:
        evaluator = self._evaluator
        call = f"evalInEachContext(({unparse(node)}), {self._list})"
        found = evaluator.evaluate(parse(call, evaluator.version), *self._ads)
        items = found.items[:_MAX_DEVICES] if isinstance(found, ListValue) else ()
        return [evaluator.evaluate(each) if isinstance(each, Node) else each for each in items]
