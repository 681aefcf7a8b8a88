"""Whether the value that the files show for a knob is the one that every daemon and host has."""

from __future__ import annotations

from condorlint.config.configuration import Config
from condorlint.config.knobs import Provider
from condorlint.project.site import Site


def is_settled(site: Site, config: Config, knob: str) -> bool:
    """Return whether the knob's value is known, and is the same for every daemon and host."""
    found = config.definition(knob)
    is_stated = found is not None and found.provider is Provider.FILE and site.is_ordered
    varies = any(each.prefix or not each.surely_runs for each in config.definitions_of(knob))
    return (config.is_complete or is_stated) and not (
        varies or config.is_unknown(knob) or site.neighbours.defines(knob)
    )
