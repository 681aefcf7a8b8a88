"""Why an attribute is significant: a chain of references that ends at a knob or a slot's ad."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from typing import NamedTuple

from condorlint.classad.parser import ParseError, parse
from condorlint.classad.tree import Node, shape, walk
from condorlint.pool.autocluster.mentions import Mention
from condorlint.pool.startd.slots import Slot
from condorlint.pool.submit.typical import TypicalJob
from condorlint.source.files import Span
from condorlint.source.traced import Origin, Traced

_MAX_STEPS = 12
_GAP = "..."


class SignificanceReason(Enum):
    SLOT = "slot"  # an attribute of a slot names it
    NEGOTIATOR = "negotiator"  # one of the negotiator's expressions does
    ALWAYS = "always"  # the schedd always lists it
    SCHEDD = "schedd"  # START_VANILLA_UNIVERSE names it
    LISTED = "listed"  # in SIGNIFICANT_ATTRIBUTES or ADD_SIGNIFICANT_ATTRIBUTES
    JOB = "job"  # a significant attribute of the job names it


class ReferenceStep(NamedTuple):
    """One link in a chain: an expression or list that names the significant attribute, or the link before."""

    attribute: str | None  # whose expression it is; None for a knob that is not put in an ad
    knob: str | None = None  # None if no knob gives that text
    origin: Origin | None = None  # of the name in that text, with the macros that brought it in
    listed_in: str | None = None  # the list, such as STARTD_ATTRS, that puts `knob` in the ad

    @property
    def span(self) -> Span | None:
        """Where the site wrote the name, or the `use` line or macro that brings it in; None if it did not."""
        trail = self.origin.trail if self.origin else ()
        return trail[-1] if trail else None

    @property
    def macros(self) -> list[str]:
        """The other macros through which the name gets into `knob`, outermost first."""
        vias = self.origin.via if self.origin and self.span else ()
        own = (self.knob or "").upper()
        return [
            via.name for via in vias if via.span.file.editable and via.name.upper().rpartition(".")[2] != own
        ]

    def describe(self, owner: str, is_last: bool) -> str:
        """Return the step as reports show it: `Requirements <- APPEND_REQUIREMENTS, file:line`.

        `owner` goes before an attribute that no knob sets.
        """
        if self.knob is None:
            return _GAP if self.attribute == _GAP else f"{owner}{self.attribute}"
        knob = self.knob + (f" in {self.listed_in}" if self.listed_in else "")
        knob += "".join(f" via {macro}" for macro in self.macros)
        knob += f", {self.span.place}" if self.span else ", by default"
        if self.attribute is None or self.attribute.upper() == self.knob.upper():
            return knob
        return f"{self.attribute} <- {knob}" if is_last else f"{self.attribute} ({knob})"


class SignificanceSource(NamedTuple):
    name: str
    reason: SignificanceReason
    steps: tuple[ReferenceStep, ...] = ()  # nearest first: for QDate, the job's Requirements
    # The slot's `path:line`, or the job's id, if it was seen in a file of ads.
    example: str | None = None

    @property
    def written(self) -> ReferenceStep | None:
        """The nearest step that the site wrote. None if HTCondor or a user alone makes this chain."""
        return next((step for step in self.steps if step.span), None)

    @property
    def chain(self) -> str:
        """The steps as the text that follows `Name <- ` in reports."""
        if self.reason is SignificanceReason.ALWAYS:
            return "the schedd, always"
        owner = "the job's " if self.reason is SignificanceReason.JOB else "the slot's "
        text = " <- ".join(step.describe(owner, step is self.steps[-1]) for step in self.steps)
        if self.example is None or self.written:
            return text
        return f"{text}, as in {'job ' if self.reason is SignificanceReason.JOB else ''}{self.example}"


def knob_step(knob: str, text: Traced, node: Node) -> ReferenceStep:
    return ReferenceStep(None, knob, text.origin(node.start, node.end))


def slot_step(slot: Slot, attribute: str, node: Node) -> ReferenceStep:
    """Return the step for `node`, which is part of the expression of the slot's `attribute`."""
    name = slot.ad.entries[attribute.lower()][0]
    setting = slot.settings.get(name.lower())
    if setting is None:
        return ReferenceStep(name)
    return ReferenceStep(name, setting.knob, setting.text.origin(node.start, node.end), setting.listed_in)


def job_step(job: TypicalJob, attribute: str, node: Node) -> ReferenceStep:
    """Return the step for `node`, which is part of the expression of the job's `attribute`.

    Several settings may make up that expression. The step names the first that has `node`.
    """
    name = job.ad.entries[attribute.lower()][0]
    wanted = shape(node)
    for setting in job.origins.get(name.lower(), ()):
        with suppress(ParseError):
            for each in walk(parse(setting.text, job.version)):
                if type(each) is type(node) and shape(each) == wanted:
                    return ReferenceStep(
                        name, setting.name or None, setting.value.origin(each.start, each.end)
                    )
    return ReferenceStep(name)


def steps_to(
    mention: Mention,
    step_in: Callable[[str, Node], ReferenceStep],
    outermost: Callable[[Node], ReferenceStep],
) -> Iterator[ReferenceStep]:
    """Yield the steps from the expression that has `mention` out to where the search began.

    The middle of a long chain is replaced by one `...` step.
    """
    for _ in range(_MAX_STEPS):
        if mention.holder is not None:
            yield step_in(mention.holder.name, mention.node)
            mention = mention.holder
    if mention.holder is not None:
        yield ReferenceStep(_GAP)
    while mention.holder is not None:
        mention = mention.holder
    yield outermost(mention.node)
