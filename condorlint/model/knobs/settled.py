"""Whether what the files show, a value or an order of lines, holds for every daemon and host."""

from __future__ import annotations

from condorlint.config.configuration import Config
from condorlint.config.knobs import Provider
from condorlint.project.site import Site
from condorlint.source.files import Span


def is_settled(site: Site, config: Config, knob: str) -> bool:
    """Return whether the knob's value is known, and is the same for every daemon and host."""
    found = config.definition(knob)
    is_stated = found is not None and found.provider is Provider.FILE and site.is_ordered
    varies = any(each.prefix or not each.surely_runs for each in config.definitions_of(knob))
    return (config.is_complete or is_stated) and not (
        varies or config.is_unknown(knob) or site.neighbours.defines(knob)
    )


def is_order_known(site: Site, *spans: Span) -> bool:
    """Return whether these places are known to be read together, and in the order that the site has."""
    return site.is_ordered or len({span.outermost.file for span in spans}) < 2
