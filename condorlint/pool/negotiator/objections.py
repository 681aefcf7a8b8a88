"""Finding the clauses that make a condition of a match fail on one slot."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.explain import AttributeValue, Clause, deciding_clauses
from condorlint.classad.parser import parse
from condorlint.classad.tree import Node, Reference
from condorlint.classad.unparser import unparse
from condorlint.classad.values import UNDEFINED, AdValue, ListValue, merge_unknowns
from condorlint.pool.autocluster.sources import ReferenceStep, knob_step, slot_step
from condorlint.pool.knob_expression import KnobExpression
from condorlint.pool.negotiator.devices import device_misses, device_test
from condorlint.pool.negotiator.sweeps import MatchSide
from condorlint.pool.negotiator.verdicts import MatchObstacle, Objection
from condorlint.pool.startd.slots import Slot


@lru_cache(maxsize=4096)
def my_reference(name: str) -> Reference:
    """Return the expression `MY.name`. It is the same node each time, so that it is compiled once."""
    return Reference(0, 0, name, "MY")


_MAX_CLAUSES = 8


def term_objections(
    evaluator: Evaluator, side: MatchSide, node: Node, via: tuple[str, ...], slot: Slot, job: Ad
) -> tuple[Objection, ...]:
    """Return why a part of one side's Requirements is not true. `via` are the attributes that lead to it."""
    is_slots = side is MatchSide.SLOT
    obstacle = MatchObstacle.SLOT_REQUIREMENTS if is_slots else MatchObstacle.JOB_REQUIREMENTS
    my, target = (slot.ad, job) if is_slots else (job, slot.ad)
    found = []
    for inner in deciding_clauses(evaluator, node, my, target, skips_guards=True):
        clause = inner._replace(via=(*via, *inner.via)) if via else inner
        step = _step_in(slot, clause) if is_slots else _step_in_job(clause)
        objection = _objection(evaluator, obstacle, clause, step)
        found.append(_with_devices(evaluator, objection, clause.node, my, target))
    # With random(), the second evaluation can come out true.
    return _condensed(found) or (Objection(obstacle, "Requirements"),)


def _with_devices(evaluator: Evaluator, objection: Objection, clause: Node, my: Ad, target: Ad) -> Objection:
    """Show RequireGPUs as each GPU meets it. Outside a GPU's ad it is merely undefined."""
    pair = device_test(clause) if "countmatches" in objection.clause.lower() else None
    if pair is None:
        return objection
    readings = tuple(
        each
        for each in objection.readings
        if each.value is not UNDEFINED and not isinstance(each.value, (ListValue, AdValue))
    )
    size = evaluator.evaluate(parse(f"size({unparse(pair[1])})", evaluator.version), my, target)
    listed = AttributeValue(f"size({pair[1].name})", size if isinstance(size, int) else 0)
    return objection._replace(
        readings=(listed, *readings), devices=device_misses(evaluator, *pair, my, target)
    )


def _condensed(objections: Sequence[Objection]) -> tuple[Objection, ...]:
    """Return the objections, merged into one if there are too many to show."""
    if len(objections) <= _MAX_CLAUSES:
        return tuple(objections)
    clause = f"{objections[0].clause}, and {len(objections) - 1:,} other clauses"
    readings = {reading.name: reading for each in objections for reading in each.readings}
    unknown = merge_unknowns(each.value for each in objections)
    value = unknown if unknown.reasons else objections[0].value
    return (
        objections[0]._replace(clause=clause, value=value, readings=tuple(readings.values())[:_MAX_CLAUSES]),
    )


def _step_in_job(clause: Clause) -> ReferenceStep:
    return ReferenceStep(clause.via[-1] if clause.via else None)


def knob_objections(
    evaluator: Evaluator, obstacle: MatchObstacle, expression: KnobExpression, slot: Slot, job: Ad | None
) -> Iterator[Objection]:
    """The clauses that keep a knob from being true, with the slot as MY."""
    if expression.node is None:
        return
    for clause in deciding_clauses(evaluator, expression.node, slot.ad, job, skips_guards=True):
        step = (
            ReferenceStep(clause.via[-1])
            if clause.via
            else knob_step(expression.knob, expression.text, clause.node)
        )
        yield _objection(evaluator, obstacle, clause, step)


def readings_of(evaluator: Evaluator, slot: Ad, job: Ad, *names: str) -> tuple[AttributeValue, ...]:
    return tuple(AttributeValue(name, evaluator.evaluate(my_reference(name), slot, job)) for name in names)


def _step_in(slot: Slot, clause: Clause) -> ReferenceStep:
    """Where the clause is written. For `START = False` that is the knob, not the reference to it."""
    node = clause.node
    if isinstance(node, Reference) and node.prefix is None:
        setting = slot.settings.get(node.name.lower())
        if setting is not None and setting.knob and len(clause.readings) == 1:
            return ReferenceStep(setting.name, setting.knob, setting.text.origin())
    holder = clause.via[-1] if clause.via else None
    return slot_step(slot, holder, node) if holder and holder in slot.ad else ReferenceStep(holder)


def _objection(
    evaluator: Evaluator, obstacle: MatchObstacle, clause: Clause, step: ReferenceStep
) -> Objection:
    text = unparse(clause.node)
    return Objection(obstacle, text, clause.value, clause.readings, step.knob or step.attribute, step.span)
