"""Slots from a dump of ads, with their policy as advertised or as a configuration would have it.

A reconfigured slot keeps its size, claim, CurrentRank and retirement time.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad, Entry
from condorlint.classad.adfiles.records import AdRecord
from condorlint.classad.parser import ParseError, expression_of
from condorlint.classad.unparser import unparse
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.ad_values import literal_in, string_in
from condorlint.pool.startd.policy import SlotPolicy
from condorlint.pool.startd.slots import Slot, SlotSetting, SlotShape, resource_names, shape_of
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.holes import hole


def advertised_slots(records: Iterable[AdRecord], config: Config, *, reconfigure: bool = False) -> list[Slot]:
    """Return a slot for each ad.

    With `reconfigure`, the policy in each ad is replaced by the one that `config` gives such a slot.
    Without it, `config` only tells where the expressions that it shares with an ad are written.
    """
    policies: dict[SlotShape, dict[str, SlotSetting]] = {}
    certainties: dict[SlotShape, Certainty] = {}
    shared: dict[Entry, Entry] = {}  # Most of a slot's attributes are the same in thousands of others.
    in_force: dict[tuple[object, ...], dict[str, SlotSetting]] = {}
    slots = []
    for record in records:
        entries = record.ad.entries
        ad = Ad(dict(zip(entries, map(shared.setdefault, entries.values(), entries.values()))))
        shape = shape_of(ad)
        if shape not in policies:
            with watching(config) as reads:
                policies[shape] = SlotPolicy(config, shape).settings
            certainties[shape] = reads.certainty if reconfigure else CERTAIN
        if reconfigure:
            _apply(policies[shape], ad)
        likeness = (shape, *map(ad.entries.get, policies[shape]))
        if likeness not in in_force:
            found = policies[shape].items()
            in_force[likeness] = {key: each for key, each in found if _is_in(ad, each, config.version)}
        settings = in_force[likeness]
        for setting in settings.values():
            ad.set(setting.name, setting.text.text)  # The same expression, spaced as its origins are.
        place = f"{record.path}:{record.line}"
        slots.append(Slot(string_in(ad, "Name") or place, ad, settings, place, certainty=certainties[shape]))
    if reconfigure:
        _mark_unpublished(slots, config)
    return slots


@lru_cache(maxsize=8192)
def canonical(text: str, version: Version) -> str:
    """An expression as HTCondor prints it, so that spacing and the case of keywords make no difference."""
    try:
        return unparse(expression_of(text, version))
    except ParseError:
        return text


def _is_in(ad: Ad, setting: SlotSetting, version: Version) -> bool:
    text = ad.text(setting.name)
    return text is not None and canonical(text, version) == canonical(setting.text.text, version)


def _apply(settings: dict[str, SlotSetting], ad: Ad) -> None:
    is_closed = (
        literal_in(ad, "Requirements") is False
    )  # It is draining or shutting down, whatever START says.
    for resource in resource_names(ad):
        ad.delete(f"Consumption{resource}")
    for setting in settings.values():
        ad.set(setting.name, setting.text.text)
    if is_closed:
        ad.set("Requirements", "false")


def _mark_unpublished(slots: list[Slot], config: Config) -> None:
    """Set to unknown each attribute that `config` copies from running jobs, but that the dump lacks."""
    running = [slot.ad for slot in slots if "JobId" in slot.ad]
    for word in (*config.words("STARTD_JOB_ATTRS"), *config.words("STARTD_JOB_EXPRS")):
        if not any(word.text in ad for ad in running):
            for ad in running:
                ad.set(word.text, hole(f"the running job's {word.text}"))
