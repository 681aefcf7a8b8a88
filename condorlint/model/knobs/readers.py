"""Which daemons read a configuration otherwise than tools do."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.daemons import DAEMONS, SUBSYSTEMS
from condorlint.config.configuration import Config
from condorlint.config.macros import names_mentioned
from condorlint.config.statements import ASSIGNMENTS
from condorlint.project.site import Site

_ALL_READERS = sorted({*DAEMONS, "GRIDMANAGER", "SHADOW", "STARTER", "SUBMIT"})


def prefixes_in(config: Config) -> list[str]:
    """Return the subsystems and local names that have a definition of their own."""
    return list(
        dict.fromkeys(each.prefix for each in config.definitions if each.prefix and "." not in each.prefix)
    )


def daemons_told_apart(config: Config) -> Iterator[str]:
    """Yield the daemons that a condition, an include or a macro such as `$(IsSchedd)` tells apart."""
    for step in config.steps:
        names = names_mentioned(step.statement.value.text)
        if step.expansion:
            names.update(each.name.upper() for each in step.expansion.all_references())
        yield from (name[2:] for name in names if name.startswith("IS") and name[2:] in SUBSYSTEMS)
        is_assignment = step.statement.kind in ASSIGNMENTS
        steers_loading = not is_assignment or step.statement.name.text.upper().startswith("LOCAL_CONFIG_")
        if steers_loading and not names.isdisjoint(("SUBSYSTEM", "LOCALNAME")):
            yield from _ALL_READERS


def config_read_by(site: Site, reader: str) -> Config:
    """Return the configuration as a subsystem reads it, or a program with that local name."""
    return site.config_as(reader) if reader in SUBSYSTEMS else site.config_as("TOOL", reader)
