"""Both sides' Requirements, judged clause by clause on all slots at once."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.explain import AttributeValue, is_condition
from condorlint.classad.parser import ParseError, expression_of, parse
from condorlint.classad.tree import Node, Scope
from condorlint.classad.unparser import unparse
from condorlint.pool.ad_values import number_in
from condorlint.pool.negotiator.objections import my_reference, term_objections
from condorlint.pool.negotiator.refusals import Explainer, Explanations, SlotRefusal
from condorlint.pool.negotiator.slot_sets import SlotGroup, SlotSet
from condorlint.pool.negotiator.sweeps import MatchSide, Sweep, Sweeper
from condorlint.pool.negotiator.verdicts import Objection
from condorlint.pool.startd.slots import Slot

_ROOT = my_reference("Requirements")
_REQUEST = "request"
_MAX_DEPTH = 20


class _Term(NamedTuple):
    """One of the conditions that Requirements joins with `&&`, itself or through attributes like Start."""

    node: Node
    via: tuple[str, ...]
    group: SlotGroup  # the slots for which it is one


class RequirementsJudge:
    def __init__(self, slots: Sequence[Slot], group: SlotGroup, sweeper: Sweeper) -> None:
        """Judges the slots in `group`."""
        self._slots = slots
        self._group = group
        self._sweeper = sweeper
        self._version = sweeper.evaluator.version
        self._slot_terms = list(self._terms(None))
        self._explanations = Explanations(slots)

    def refusals(self, job: Ad, among: SlotSet) -> Iterator[SlotRefusal]:
        """Yield every condition that fails on any slot: the slots' own and then the job's, as written."""
        for side, terms in ((MatchSide.SLOT, self._slot_terms), (MatchSide.JOB, self._terms(job))):
            for term in terms:
                if among & term.group.slots:
                    yield from self._of_term(term, side, job, among)

    def amounts(self, resource: str, job: Ad) -> tuple[Sweep, Sweep]:
        """Return how much of a resource the job asks of each slot, and how much each has."""
        wanted, had = self._shortage_test(resource).operands
        return self._on_slots(wanted, job), self._on_slots(had, job)

    def by_shortage(self, refusal: SlotRefusal, job: Ad) -> Iterator[SlotRefusal]:
        """Keep the resource of a refusal only for the slots that have less of it than the job asks for."""
        short = refusal.slots & self._short_of(refusal.resource, job) if refusal.resource else 0
        for slots, resource in ((short, refusal.resource), (refusal.slots & ~short, None)):
            if slots:
                yield refusal._replace(slots=slots, resource=resource)

    def _short_of(self, resource: str, job: Ad) -> SlotSet:
        return self._on_slots(self._shortage_test(resource), job).true

    def _shortage_test(self, resource: str) -> tree.Chain:
        test = parse(f"TARGET.Request{resource} > (MY.{resource} ?: 0)", self._version)
        assert isinstance(test, tree.Chain)
        return test

    def _on_slots(self, node: Node, job: Ad) -> Sweep:
        return self._sweeper.sweep(node, MatchSide.SLOT, self._group, job)

    def _of_term(self, term: _Term, side: MatchSide, job: Ad, among: SlotSet) -> Iterator[SlotRefusal]:
        sweep = self._sweeper.sweep(term.node, side, term.group, job)
        own = sweep.reads.of_slot if side is MatchSide.SLOT else sweep.reads.of_job
        if any(name.lower() in own for name in term.via):  # In a cycle, a part has no value by itself.
            term = _Term(_ROOT, (), term.group)
            sweep = self._sweeper.sweep(_ROOT, side, term.group, job)
        failing = sweep.failing & among
        if not failing:
            return
        resource = _resource_of(term.node, sweep, job)
        short = failing & self._short_of(resource, job) & ~sweep.unknown if resource else 0
        for slots, lacking in ((short, resource), (failing & ~short, None)):
            if slots:
                explain: Explainer = partial(self._objections, term, side, job, lacking)
                if sweep.amount is not None and len(sweep.values) > 1:
                    explain = self._by_amount(explain, sweep)
                shared = self._explanations.shared(explain, (lacking, term.via), sweep)
                yield SlotRefusal(slots, shared, sweep, side, lacking)

    def _by_amount(self, explain: Explainer, sweep: Sweep) -> Explainer:
        """Explain a comparison on one slot, and for the others only put in their own amount."""
        assert sweep.amount is not None
        amount, reading = sweep.amount.name, unparse(sweep.amount)
        models: dict[int, tuple[Objection, ...]] = {}

        def adapted(index: int) -> tuple[Objection, ...]:
            slot = self._slots[index]
            own = number_in(slot.ad, amount)
            if own is None:
                return explain(index)
            if id(slot.settings) not in models:
                models[id(slot.settings)] = explain(index)
            [model] = models[id(slot.settings)]
            readings = (
                AttributeValue(reading, own) if each.name == reading else each for each in model.readings
            )
            return (model._replace(readings=tuple(readings)),)

        return adapted

    def _objections(
        self, term: _Term, side: MatchSide, job: Ad, resource: str | None, index: int
    ) -> tuple[Objection, ...]:
        found = term_objections(self._sweeper.evaluator, side, term.node, term.via, self._slots[index], job)
        return tuple(each._replace(resource=resource) for each in found) if resource else found

    def _terms(self, job: Ad | None) -> Iterator[_Term]:
        """Yield the terms of a job's Requirements, or with no job those of the slots', in written order."""
        pending = [_Term(_ROOT, (), self._group)] if self._group.indices else []
        seen = set()
        while pending:
            term = pending.pop()
            node, via, group = term
            can_follow = _can_follow(node, via)
            if (node, group, can_follow) in seen:
                continue
            seen.add((node, group, can_follow))
            if not can_follow:
                yield term
                continue
            assert isinstance(node, tree.Reference)
            for part in [group] if job else group.alike_in(frozenset([node.name.lower()])).subgroups:
                definition = self._condition((job or part.ads[part.indices[0]]).text(node.name))
                if definition is None:
                    yield _Term(node, via, part)
                else:
                    operands = reversed(tree.flattened(definition, "&&"))
                    pending += (_Term(each, (*via, node.name), part) for each in operands)

    def _condition(self, text: str | None) -> Node | None:
        with suppress(ParseError):
            if text is not None and is_condition(node := expression_of(text, self._version)):
                return node
        return None


def _can_follow(node: Node, via: Sequence[str]) -> bool:
    """Return whether a node names an attribute of its own ad, other than one that leads to it."""
    if not isinstance(node, tree.Reference) or node.scope not in (Scope.BARE, Scope.MY):
        return False
    return len(via) < _MAX_DEPTH and node.name.lower() not in map(str.lower, via)


def _resource_of(node: Node, sweep: Sweep, job: Ad) -> str | None:
    """Return the one resource whose amount a condition tests, as the job's request spells it."""
    reads = sweep.reads
    keys = [key[len(_REQUEST) :] for key in reads.of_job if key.startswith(_REQUEST)]
    keys = [key for key in keys if key in reads.of_slot or f"available{key}" in reads.of_slot]
    if isinstance(node, tree.Chain) and node.operators == (">",):  # A slot tests `MY.Cpus > 0` first.
        amount, limit = node.operands
        if isinstance(amount, tree.Reference) and isinstance(limit, tree.Literal) and limit.value == 0:
            keys = [amount.name.lower()]
    entry = job.entries.get(_REQUEST + keys[0]) if len(keys) == 1 else None
    return entry[0][len(_REQUEST) :] if entry and re.fullmatch(r"[a-z]\w*", keys[0], re.ASCII) else None
