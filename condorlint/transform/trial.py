"""The run with no job by which HTCondor checks a route when it loads it, and learns its settings."""

from __future__ import annotations

from condorlint.catalog.routing import route_variables
from condorlint.config.configuration import Config
from condorlint.source.traced import Traced
from condorlint.transform.statements import Keyword, Transform
from condorlint.transform.variables import Variables
from condorlint.transform.walker import Walker


class TrialRun(Walker):
    """Assignments and conditionals are carried out; commands are not. Methods raise `TransformStopped`."""

    def __init__(self, config: Config) -> None:
        super().__init__(config, Variables(config))

    def run(self, transform: Transform) -> None:
        for command in transform.commands():
            name = command.target.text.upper()
            is_own = command.keyword is Keyword.EVALMACRO and name not in route_variables()
            if is_own and not self.config.definitions_of(name):  # It is empty here, and no file is missing.
                self.variables.values.setdefault(name, Traced())
        self._execute(transform.statements)

    def setting(self, name: str) -> Traced | None:
        """Return the expanded value of a variable, or else of the knob with that name."""
        raw = self.variables.lookup(name)
        if name.upper() not in self.variables.values:
            self._certainty |= self.config.doubts.of_definitions(name)
        return None if raw is None else self.variables.expand(raw)
