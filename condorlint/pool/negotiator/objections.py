"""Testing a condition of a match, and finding the clauses that make it fail."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.explain import AttributeValue, Clause, deciding_clauses
from condorlint.classad.tree import Reference
from condorlint.classad.unparser import unparse
from condorlint.classad.values import merge_unknowns, truth
from condorlint.pool.autocluster.sources import ReferenceStep, knob_step, slot_step
from condorlint.pool.knob_expression import KnobExpression
from condorlint.pool.negotiator.verdicts import MatchObstacle, Objection
from condorlint.pool.startd.slots import Slot


def my_reference(name: str) -> Reference:
    """Return the expression `MY.name`."""
    return Reference(0, 0, name, "MY")


_OWN_REQUIREMENTS = my_reference("Requirements")
_MAX_CLAUSES = 8


class RequirementsTester:
    """Tests one job against slots. Slots that are alike in all that was read share one explanation."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._explained: dict[tuple[object, ...], tuple[Objection, ...]] = {}

    def objections(self, slot: Slot, job: Ad) -> tuple[Objection, ...]:
        """Why the slot refuses the job, and why the job refuses the slot."""
        return (
            *self._one_way(MatchObstacle.SLOT_REQUIREMENTS, slot, slot.ad, job),
            *self._one_way(MatchObstacle.JOB_REQUIREMENTS, slot, job, slot.ad),
        )

    def _one_way(self, obstacle: MatchObstacle, slot: Slot, my: Ad, target: Ad) -> tuple[Objection, ...]:
        trace = self._evaluator.trace(_OWN_REQUIREMENTS, my, target)
        if truth(trace.value) is True:
            return ()
        key = (
            obstacle,
            *((ad is my, name, ad.text(name), slot.settings.get(name)) for ad, name in trace.reads),
        )
        if key not in self._explained or not trace.repeatable:
            clauses = deciding_clauses(self._evaluator, _OWN_REQUIREMENTS, my, target)
            found = [
                _objection(
                    self._evaluator,
                    obstacle,
                    clause,
                    _step_in(slot, clause) if my is slot.ad else _step_in_job(clause),
                )
                for clause in clauses
            ]
            # With random(), the second evaluation can come out true.
            self._explained[key] = _condensed(found) or (Objection(obstacle, "Requirements", trace.value),)
        return self._explained[key]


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
    for clause in deciding_clauses(evaluator, expression.node, slot.ad, job):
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
    text = unparse(clause.node, evaluator.version)
    return Objection(obstacle, text, clause.value, clause.readings, step.knob or step.attribute, step.span)
