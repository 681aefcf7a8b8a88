"""A knob in a few words: what `show` finds, beside what the catalog says of it."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.knob_kinds import KnobKind, is_htcondors, knob_kind
from condorlint.catalog.knobs import Knob, split_prefix
from condorlint.dry_runs.knob_history import KnobHistory, history_of
from condorlint.model.knobs.names import knob_of
from condorlint.project.site import Site
from condorlint.transform.kinds import script_kind

_TYPE_NOUNS = {"bool": "boolean", "int": "integer", "long": "integer", "double": "number", "string": "text"}


class KnobSummary(NamedTuple):
    history: KnobHistory
    value: str | None  # expanded; for a route or transform as written, since its macros depend on the job
    default: str | None  # not expanded
    type: str | None  # None for a site's own macro
    limits: tuple[float | None, float | None]
    needs_restart: bool


def summary_of(site: Site, name: str) -> KnobSummary:
    """`site` must be loaded for checking, so that a value that cannot be expanded raises nothing."""
    config, plain = site.config, split_prefix(name.upper())[1]
    history = history_of(config, name)
    knob = knob_of(site, plain) if is_htcondors(plain) else None
    default = config.default(name) or config.default(plain)
    return KnobSummary(
        history,
        history.winner.raw.text if history.winner and script_kind(plain) else history.value,
        (default and default.raw.text) or None,
        _type_of(plain, knob),
        knob.range if knob else (None, None),
        knob is not None and knob.restart == "yes",
    )


def _type_of(name: str, knob: Knob | None) -> str | None:
    if script := script_kind(name):
        return script.noun
    if knob is None:
        return None
    kind = knob_kind(name)
    if kind is KnobKind.EXPRESSION:
        return "ClassAd expression"
    return "list" if kind.is_extensible else knob.type and _TYPE_NOUNS.get(knob.type, knob.type)
