"""The significant attributes of a pool, why each is, and what the lists that edit them really do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cached_property, partial
from typing import NamedTuple

from condorlint.catalog.attributes import ADD_SIGNIFICANT, REMOVE_SIGNIFICANT, SIGNIFICANT
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.autocluster.expansion import expand_attribute_list
from condorlint.pool.autocluster.needs import NeededAttribute, needed_attributes
from condorlint.pool.autocluster.negotiator_list import NegotiatorList, listed_removals
from condorlint.pool.autocluster.schedd_list import ScheddList
from condorlint.pool.autocluster.sources import SignificanceReason, SignificanceSource, job_step, steps_to
from condorlint.pool.startd.slots import Slot
from condorlint.pool.submit.typical import TypicalJob
from condorlint.source.certainty import Certainty, DoubtKind
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced

# What the negotiator gets of a job besides its significant attributes.
ALWAYS_SENT = ("Owner", "ClusterId", "ProcId", "GlobalJobId", "AutoClusterId")


class RemovalOutcome(Enum):
    REMOVED = "removed"
    RETURNS = "returns"  # A job's own expressions bring it back, and no list can stop that.
    NOT_SIGNIFICANT = "not-significant"  # There was nothing to remove.
    IGNORED = "ignored"  # SIGNIFICANT_ATTRIBUTES is set.


class Removal(NamedTuple):
    """A name that the site has in REMOVE_SIGNIFICANT_ATTRIBUTES."""

    word: Traced
    outcome: RemovalOutcome


class MissingReason(Enum):
    REMOVED = "removed"  # by REMOVE_SIGNIFICANT_ATTRIBUTES or its _REGEX
    UNLISTED = "unlisted"  # SIGNIFICANT_ATTRIBUTES lacks it
    UNSEEN = "unseen"  # It is named only in eval() text or past a circular reference, or is never listed.


class MissingAttribute(NamedTuple):
    """An attribute that matchmaking reads, but that the negotiator never gets."""

    need: NeededAttribute
    cause: MissingReason
    knob: str | None  # the list at fault
    text: Traced | None  # the name or pattern in that list; for SIGNIFICANT_ATTRIBUTES, all of it


class Significance:
    """The significant attributes of a pool, and the reasons for each.

    Each mapping is by lower-case name. Unknown text is skipped, and goes into `certainty`.
    """

    def __init__(
        self, slots: Sequence[Slot], job: TypicalJob, negotiator: Config, schedd: Config, of_slots: Certainty
    ) -> None:
        """`slots` are those that the negotiator sees, and `of_slots` is what that choice rests on."""
        self._slots, self._job, self._negotiator, self._schedd = slots, job, negotiator, schedd
        with watching(negotiator, schedd) as reads:
            self.negotiator = NegotiatorList(slots, negotiator)
            self.schedd = ScheddList(self.negotiator, schedd)
        self._expansion = expand_attribute_list(self.schedd.names, job.ad, job.version)
        self.of_knobs = reads.certainty
        self.of_job = job.certainty
        self.certainty = (  # of the lists, apart from what the typical job rests on
            self.of_knobs
            | Certainty.joined(dict.fromkeys(slot.certainty for slot in slots))
            | schedd.unknowns.about(self.schedd.unknowns + self._expansion.unknowns)
            | of_slots
        )

    @property
    def is_complete(self) -> bool:
        """False if unknown text or a cron job could change the lists."""
        return self.certainty.without(DoubtKind.UNREAD_SOURCE, DoubtKind.UNDEFINED_NAME).is_certain

    @cached_property
    def sources(self) -> dict[str, list[SignificanceSource]]:
        """Each significant attribute of the typical job, with every chain that makes it one."""
        found = {key: list(sources) for key, sources in self.schedd.sources.items()}
        step_in = partial(job_step, self._job)
        seen = set()
        for mention, listed in self._expansion.all:
            holder = mention.holder.key if mention.holder else listed.lower()
            if (mention.key, holder) not in seen:
                seen.add((mention.key, holder))
                steps = tuple(steps_to(mention, step_in, partial(step_in, listed)))
                found.setdefault(mention.key, []).append(
                    SignificanceSource(mention.name, SignificanceReason.JOB, steps)
                )
        return found

    @cached_property
    def overridden(self) -> list[tuple[str, Traced]]:
        """The ADD_ and REMOVE_ lists that have no effect, because the site sets SIGNIFICANT_ATTRIBUTES."""
        if not self.schedd.override.text:
            return []
        return [
            (knob, self._schedd.value(knob))
            for knob in (ADD_SIGNIFICANT, REMOVE_SIGNIFICANT)
            if self._schedd.is_set(knob)
        ]

    @cached_property
    def removals(self) -> list[Removal]:
        listed = {**listed_removals(self._negotiator), **listed_removals(self._schedd)}
        words = (each.text for each in listed.values() if each.text.span().file.editable)
        return [Removal(word, self._outcome(word.text.lower())) for word in words if not has_hole(word.text)]

    def _outcome(self, key: str) -> RemovalOutcome:
        if self.schedd.override.text:
            return RemovalOutcome.IGNORED
        if key in self._expansion.added:
            return RemovalOutcome.RETURNS
        return RemovalOutcome.REMOVED if key in self.schedd.removed else RemovalOutcome.NOT_SIGNIFICANT

    @cached_property
    def needs(self) -> dict[str, NeededAttribute]:
        """The job attributes that matchmaking reads."""
        return needed_attributes(self._slots, self._negotiator, self._job)

    @cached_property
    def missing(self) -> list[MissingAttribute]:
        """The attributes that matchmaking reads but the negotiator never gets from the typical job.

        Those that decide a match come first. The list is empty if unknown text makes it uncertain.
        """
        if has_hole(self.schedd.override.text) or self._expansion.unknowns:
            return []
        return sorted(self._missing(), key=lambda each: not each.need.decides_match)

    def _missing(self) -> Iterator[MissingAttribute]:
        sent = {*self.sources, *(name.lower() for name in ALWAYS_SENT)}
        for key, need in self.needs.items():
            if key in sent:
                continue
            remover = self.schedd.removed.get(key)
            if self.schedd.override.text:
                yield MissingAttribute(need, MissingReason.UNLISTED, SIGNIFICANT, self.schedd.override)
            elif remover is not None:
                yield MissingAttribute(need, MissingReason.REMOVED, *remover)
            elif self.is_complete and need.is_certain:
                yield MissingAttribute(need, MissingReason.UNSEEN, None, None)
