"""Testing a condition of a match, and finding the clauses that make it fail."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.explain import Clause, Reading, deciding_clauses
from condorlint.classad.tree import Reference
from condorlint.classad.unparser import unparse
from condorlint.pool.autocluster.sources import Step, knob_step, slot_step
from condorlint.pool.knob_expression import KnobExpression
from condorlint.pool.negotiator.verdicts import Objection, Obstacle
from condorlint.pool.startd.slots import Slot


def own(name: str) -> Reference:
    """`MY.name`."""
    return Reference(0, 0, name, "MY")


_OWN_REQUIREMENTS = own("Requirements")


def requirement_objections(evaluator: Evaluator, slot: Slot, job: Ad) -> Iterator[Objection]:
    """Why the slot refuses the job, and why the job refuses the slot."""
    for clause in deciding_clauses(evaluator, _OWN_REQUIREMENTS, slot.ad, job):
        yield _objection(evaluator, Obstacle.SLOT_REQUIREMENTS, clause, _step_in(slot, clause))
    for clause in deciding_clauses(evaluator, _OWN_REQUIREMENTS, job, slot.ad):
        yield _objection(
            evaluator, Obstacle.JOB_REQUIREMENTS, clause, Step(clause.via[-1] if clause.via else None)
        )


def knob_objections(
    evaluator: Evaluator, obstacle: Obstacle, expression: KnobExpression, slot: Slot, job: Ad | None
) -> Iterator[Objection]:
    """The clauses that keep a knob from being true, with the slot as MY."""
    for clause in deciding_clauses(evaluator, expression.node, slot.ad, job) if expression.node else ():
        step = (
            Step(clause.via[-1]) if clause.via else knob_step(expression.knob, expression.text, clause.node)
        )
        yield _objection(evaluator, obstacle, clause, step)


def readings_of(evaluator: Evaluator, slot: Ad, job: Ad, *names: str) -> tuple[Reading, ...]:
    return tuple(Reading(name, evaluator.evaluate(own(name), slot, job)) for name in names)


def _step_in(slot: Slot, clause: Clause) -> Step:
    """Where the clause is written. For `START = False` that is the knob, not the reference to it."""
    node = clause.node
    if isinstance(node, Reference) and node.prefix is None:
        setting = slot.settings.get(node.name.lower())
        if setting is not None and setting.knob and len(clause.readings) == 1:
            return Step(setting.name, setting.knob, setting.text.origin())
    holder = clause.via[-1] if clause.via else None
    return slot_step(slot, holder, node) if holder and holder in slot.ad else Step(holder)


def _objection(evaluator: Evaluator, obstacle: Obstacle, clause: Clause, step: Step) -> Objection:
    text = unparse(clause.node, evaluator.version)
    return Objection(obstacle, text, clause.value, clause.readings, step.knob or step.attribute, step.span)
