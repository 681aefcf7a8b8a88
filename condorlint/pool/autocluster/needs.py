"""The job attributes that matchmaking reads, whether or not the schedd sends them to the negotiator."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from condorlint.catalog.attributes import find_attribute
from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.classad.parser import ParseError, expression_of, parse
from condorlint.classad.references import AttributeUse, function_calls, references
from condorlint.classad.tree import BUILT_IN_NAMES, Literal, Node, Scope
from condorlint.config.configuration import Config
from condorlint.pool.autocluster.negotiator_list import with_running_job
from condorlint.pool.autocluster.sources import ReferenceStep, job_step, knob_step, slot_step
from condorlint.pool.knob_expression import knob_expression
from condorlint.pool.negotiator.knobs import MATCH_KNOBS
from condorlint.pool.startd.slots import Slot, resource_names
from condorlint.pool.startd.stock import MACHINE_FACT
from condorlint.pool.submit.typical import TypicalJob


class NeededAttribute(NamedTuple):
    name: str
    step: ReferenceStep | None  # the expression that reads it; None for the job's own Requirements and Rank
    decides_match: bool  # False if only the choice among slots, or preemption, depends on it
    is_in_eval: bool = False  # It is named inside the text given to eval().
    is_certain: bool = True  # False for a bare name that may be meant for the slot


class _Read(NamedTuple):
    use: AttributeUse
    step: Callable[[], ReferenceStep]
    is_in_eval: bool


def needed_attributes(
    slots: Sequence[Slot], negotiator: Config, job: TypicalJob
) -> dict[str, NeededAttribute]:
    """Return the job attributes that matchmaking reads, by lower-case name. Each has its strongest reason."""
    found: dict[str, NeededAttribute] = {}
    for need in (*_own_needs(job), *_slot_needs(slots, job), *_negotiator_needs(slots, negotiator, job)):
        known = found.setdefault(need.name.lower(), need)
        if (need.decides_match, need.is_certain) > (known.decides_match, known.is_certain):
            found[need.name.lower()] = need
    return found


def _own_needs(job: TypicalJob) -> Iterator[NeededAttribute]:
    step_in = partial(job_step, job)
    for root in ("Requirements", "Rank"):
        yield NeededAttribute(root, None, root == "Requirements")
        for read in _reads(_attribute(job.ad, root, step_in, job.version), job.ad, step_in, job.version):
            if read.is_in_eval and read.use.scope is not Scope.TARGET and read.use.name in job.ad:
                yield NeededAttribute(read.use.name, read.step(), root == "Requirements", True)


def _slot_needs(slots: Sequence[Slot], job: TypicalJob) -> Iterator[NeededAttribute]:
    seen = set()
    for slot in slots:
        step_in = partial(slot_step, slot)
        for root in ("Requirements", *(f"Consumption{name}" for name in resource_names(slot.ad)), "Rank"):
            for read in _reads(
                _attribute(slot.ad, root, step_in, job.version), slot.ad, step_in, job.version
            ):
                if (root, read.use.node) not in seen and _asks_the_job(read.use, slot.ad):
                    seen.add((root, read.use.node))
                    yield from _need(read, job, root != "Rank")


def _negotiator_needs(slots: Sequence[Slot], config: Config, job: TypicalJob) -> Iterator[NeededAttribute]:
    if not slots:
        return
    slot = with_running_job(slots[0], config)
    for knob in MATCH_KNOBS:
        expression = knob_expression(config, knob)
        if expression is None or expression.node is None:
            continue
        step = partial(knob_step, expression.knob, expression.text)
        for read in _reads([(expression.node, step)], slot.ad, partial(slot_step, slot), job.version):
            if _asks_the_job(read.use, slot.ad):
                yield from _need(read, job, False)


def _asks_the_job(use: AttributeUse, slot: Ad) -> bool:
    is_outside = use.scope is Scope.TARGET or (use.scope is Scope.BARE and use.name not in slot)
    return is_outside and use.name.lower() not in BUILT_IN_NAMES


def _need(read: _Read, job: TypicalJob, decides_match: bool) -> Iterator[NeededAttribute]:
    name, step = read.use.name, read.step()
    known = find_attribute(name)
    ads = known.ads if known is not None and not known.is_pattern else frozenset()
    if "negotiator-job" in ads or ("job" not in ads and not ads.isdisjoint(("slot", "negotiator-slot"))):
        return  # The negotiator itself adds SubmitterGroup and the like, and no job has RemoteOwner.
    if step.attribute == "WithinResourceLimits" and step.span is None and name not in job.ad:
        return  # A job that requests such a resource names the request in its own Requirements.
    is_certain = read.use.scope is Scope.TARGET or name in job.ad or ("job" in ads and "slot" not in ads)
    yield NeededAttribute(name, step, decides_match, read.is_in_eval, is_certain)


_Expression = tuple[Node, Callable[[Node], ReferenceStep]]  # a tree, and the step for a node in it


def _attribute(
    ad: Ad, name: str, step_in: Callable[[str, Node], ReferenceStep], version: Version
) -> list[_Expression]:
    text = ad.text(name)
    if text is not None and text is not MACHINE_FACT:
        with suppress(ParseError):
            return [(expression_of(text, version), partial(step_in, name))]
    return []


def _reads(
    start: Sequence[_Expression], ad: Ad, step_in: Callable[[str, Node], ReferenceStep], version: Version
) -> Iterator[_Read]:
    """Every reference that evaluation could come to, through the attributes of `ad` and through eval()."""
    pending = deque(start)
    followed = set()
    while pending:
        node, step = pending.popleft()
        reads = [_Read(use, partial(step, use.node), False) for use in references(node)]
        for literal, inner in _evaluated_texts(node, version):
            reads += [_Read(use, partial(step, literal), True) for use in references(inner)]
        for read in reads:
            yield read
            key = read.use.name.lower()
            if read.use.scope in (Scope.BARE, Scope.MY) and key not in followed:
                followed.add(key)
                pending.extend(_attribute(ad, key, step_in, version))


def _evaluated_texts(node: Node, version: Version) -> Iterator[tuple[Literal, Node]]:
    for call in function_calls(node):
        if call.name.lower() != "eval":
            continue
        for argument in call.arguments:
            if isinstance(argument, Literal) and isinstance(argument.value, str):
                with suppress(ParseError):
                    yield argument, parse(argument.value, version)
