"""The negotiator's list of significant attributes: what slots and its own expressions ask of a job.

The negotiator reads its own expressions against a slot of its choosing. This takes the first.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from condorlint.catalog.attributes import REMOVE_SIGNIFICANT, REMOVE_SIGNIFICANT_REGEX
from condorlint.catalog.switches import behaves
from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.parser import ParseError, expression_of, plain_value
from condorlint.classad.pcre.scanner import PatternError, UnsupportedPattern
from condorlint.config.configuration import Config
from condorlint.pool.autocluster.mentions import MentionRole, mentions, unparsable_labels
from condorlint.pool.autocluster.sources import (
    ReferenceStep,
    SignificanceReason,
    SignificanceSource,
    knob_step,
    slot_step,
    steps_to,
)
from condorlint.pool.knob_expression import knob_expression
from condorlint.pool.negotiator.knobs import JOB_CONSTRAINT, MATCH_KNOBS
from condorlint.pool.startd.slots import Slot
from condorlint.pool.startd.stock import MACHINE_FACT
from condorlint.source.holes import has_hole, hole_labels
from condorlint.source.traced import Traced

_COPIED_FROM_JOBS = ("STARTD_JOB_ATTRS", "STARTD_JOB_EXPRS", "SYSTEM_STARTD_JOB_ATTRS")
# The names that are never significant, by the switch of the versions that drop them; None is all versions.
_DROPPED = {
    None: (
        "CurrentTime RemoteUserPrio RemoteUserResourcesInUse RemoteGroupResourcesInUse SubmittorPrio "
        "SubmitterUserPrio SubmitterUserResourcesInUse SubmitterGroupResourcesInUse"
    ),
    "negotiator-prunes-significant": (
        "LastHeardFrom RemoteUser RemoteOwner TotalJobRunTime MachineLastMatchTime JobCurrentStartDate "
        "JobState Mips KFlops SlotID DSlotId PartitionableSlot DynamicSlot Offline PelicanPluginVersion"
    ),
    "negotiator-drops-user-floor": "RemoteUserFloor",
}


class RemovalSource(NamedTuple):
    """The knob that takes a name off the list of significant attributes."""

    knob: str
    text: Traced  # the name in that knob, or its pattern


def listed_removals(config: Config) -> dict[str, RemovalSource]:
    """Return the items of REMOVE_SIGNIFICANT_ATTRIBUTES, by lower-case name."""
    return {
        word.text.lower(): RemovalSource(REMOVE_SIGNIFICANT, word)
        for word in config.words(REMOVE_SIGNIFICANT)
    }


def copied_from_jobs(config: Config) -> list[str]:
    """The attributes of a running job that its slot advertises."""
    return [word.text for knob in _COPIED_FROM_JOBS for word in config.words(knob)]


def with_running_job(slot: Slot, config: Config) -> Slot:
    """Return a copy of the slot with the attributes that it copies from a running job.

    The negotiator looks up the names in its own expressions in such a slot.
    """
    ad = slot.ad.copy()
    for name in copied_from_jobs(config):
        ad.set(name, "true")
    return slot._replace(ad=ad)


class NegotiatorList:
    """The significant attributes that the negotiator works out. Each mapping is by lower-case name."""

    def __init__(self, slots: Sequence[Slot], config: Config) -> None:
        self._config = config
        self.unknowns: list[str] = []  # the labels of the unknown text that could add to it
        self.asked: dict[str, list[SignificanceSource]] = {}  # all that is referred to, before any is dropped
        self.removed: dict[str, RemovalSource] = {}  # those of them that a knob drops
        self._explained: set[tuple[object, ...]] = set()
        for slot in slots:
            self._add_slot(slot)
        if slots:
            claimed = with_running_job(slots[0], config)
            for knob in MATCH_KNOBS:
                self._add_knob(knob, claimed)
            self._add_knob(JOB_CONSTRAINT, Slot("", Ad(), {}))
        self.names = dict(self._kept())

    def _add_slot(self, slot: Slot) -> None:
        for name, text in slot.ad.items():
            if text is MACHINE_FACT or plain_value(text) is not None:
                continue
            try:
                node = expression_of(text, self._config.version)
            except ParseError:
                self.unknowns += unparsable_labels(name, text)
                continue
            if not isinstance(node, (tree.ListNode, tree.Literal)):
                self._add(SignificanceReason.SLOT, name, node, slot, partial(slot_step, slot, name))

    def _add_knob(self, knob: str, slot: Slot) -> None:
        expression = knob_expression(self._config, knob)
        if expression is not None and expression.node is not None:
            self._add(
                SignificanceReason.NEGOTIATOR,
                knob,
                expression.node,
                slot,
                partial(knob_step, knob, expression.text),
            )
        elif expression is not None:
            self.unknowns += hole_labels(expression.text.text)

    def _add(
        self,
        reason: SignificanceReason,
        root: str,
        node: tree.Node,
        slot: Slot,
        step: Callable[[tree.Node], ReferenceStep],
    ) -> None:
        result = mentions(node, slot.ad, self._config.version)
        self.unknowns += result.unknowns
        for mention in result.found:
            if mention.role not in (MentionRole.MISSING, MentionRole.FOREIGN):
                continue
            # Every attribute but a list is also read by itself, and that gives a shorter chain.
            if mention.holder and not slot.ad.entries[mention.holder.key][1].lstrip().startswith("{"):
                continue
            setting = slot.settings.get(root.lower())
            identity = (mention.key, root.lower(), setting and setting.knob)
            if identity not in self._explained:
                self._explained.add(identity)
                steps = tuple(steps_to(mention, partial(slot_step, slot), step))
                example = slot.place if reason is SignificanceReason.SLOT else None
                self.asked.setdefault(mention.key, []).append(
                    SignificanceSource(mention.name, reason, steps, example)
                )

    def _kept(self) -> Iterator[tuple[str, str]]:
        version = self._config.version
        lists = (names for switch, names in _DROPPED.items() if switch is None or behaves(version, switch))
        keys = sorted(self.asked.keys() - " ".join(lists).lower().split())
        if behaves(version, "negotiator-prunes-significant"):
            found = {**self._matching_pattern(keys), **listed_removals(self._config)}
            self.removed = {key: found[key] for key in keys if key in found}
        return ((key, self.asked[key][0].name) for key in keys if key not in self.removed)

    def _matching_pattern(self, keys: Sequence[str]) -> dict[str, RemovalSource]:
        text = self._config.value(REMOVE_SIGNIFICANT_REGEX)
        # The default pattern matches only names that start with `slot`. Without one, `regex` need not load.
        may_match = self._config.is_set(REMOVE_SIGNIFICANT_REGEX) or any(
            key.startswith("slot") for key in keys
        )
        if not text.text or has_hole(text.text) or not may_match:
            return {}
        from condorlint.classad.patterns import compile_pattern

        try:
            pattern = compile_pattern(text.text, "i")
        except (PatternError, UnsupportedPattern):
            return {}
        return {key: RemovalSource(REMOVE_SIGNIFICANT_REGEX, text) for key in keys if pattern.search(key)}
