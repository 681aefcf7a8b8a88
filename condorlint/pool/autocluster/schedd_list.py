"""The schedd's base list of significant attributes, before a job's own expressions add to it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from condorlint.catalog.attributes import ADD_SIGNIFICANT, SIGNIFICANT, always_listed_by_the_schedd
from condorlint.classad.references import references
from condorlint.config.configuration import Config
from condorlint.pool.autocluster.negotiator_list import NegotiatorList, RemovalSource, listed_removals
from condorlint.pool.autocluster.sources import (
    ReferenceStep,
    SignificanceReason,
    SignificanceSource,
    knob_step,
)
from condorlint.pool.knob_expression import knob_expression
from condorlint.source.holes import has_hole, hole_labels

_START = "START_VANILLA_UNIVERSE"


class ScheddList:
    """The base list of a freshly started schedd.

    Each mapping is by lower-case name. A running schedd keeps old names until
    REMOVE_SIGNIFICANT_ATTRIBUTES or a restart purges them.
    """

    def __init__(self, negotiator: NegotiatorList, config: Config) -> None:
        self._config = config
        self.override = config.value(SIGNIFICANT)  # If it has text, it is the whole list.
        self.unknowns = hole_labels(self.override.text)  # of the unknown text that could add to the list
        self.sources: dict[str, list[SignificanceSource]] = {}
        self.removed: dict[str, RemovalSource] = {}  # the names that would be on the list but for a knob
        if self.override.text:
            self._add(self._listed(SIGNIFICANT))
        else:
            self._add(source for key in negotiator.names for source in negotiator.asked[key])
            self._add(
                SignificanceSource(name, SignificanceReason.ALWAYS) for name in always_listed_by_the_schedd()
            )
            self._add((*self._start_references(), *self._listed(ADD_SIGNIFICANT)))
            self.unknowns = negotiator.unknowns + hole_labels(
                config.value(ADD_SIGNIFICANT).text + config.value(_START).text
            )
            own = {
                key: remover
                for key, remover in listed_removals(config).items()
                if self.sources.pop(key, None)
            }
            self.removed = {
                key: each for key, each in negotiator.removed.items() if key not in self.sources
            } | own
        self.names = {key: sources[0].name for key, sources in self.sources.items()}

    def _add(self, sources: Iterable[SignificanceSource]) -> None:
        for source in sources:
            self.sources.setdefault(source.name.lower(), []).append(source)

    def _listed(self, knob: str) -> Iterator[SignificanceSource]:
        for word in self._config.words(knob):
            if not has_hole(word.text):
                yield SignificanceSource(
                    word.text, SignificanceReason.LISTED, (ReferenceStep(None, knob, word.origin()),)
                )

    def _start_references(self) -> Iterator[SignificanceSource]:
        start = knob_expression(self._config, _START)
        if start is None or start.node is None:
            return
        for use in references(start.node):
            if (use.node.prefix or "").upper() == "JOB":
                yield SignificanceSource(
                    use.name, SignificanceReason.SCHEDD, (knob_step(_START, start.text, use.node),)
                )
