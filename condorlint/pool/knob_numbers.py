"""Numbers and switches as a daemon reads them, for a model whose answer may be that the daemon exits."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad.values import Unknown
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition
from condorlint.config.numbers import read_boolean, read_integer, read_real
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.characters import shorten
from condorlint.source.errors import InputError, fault_at
from condorlint.source.files import Span

LARGEST_INT = 2**31 - 1


class KnobRefusal(NamedTuple):
    """A value at which the daemon exits."""

    knob: str
    cause: str
    span: Span

    def as_error(self, config: Config) -> InputError:
        error = fault_at(self.span, f"{self.cause}; HTCondor exits when it reads it")
        return config.doubts.qualified(error, config.doubts.of_knob(self.knob))


class KnobNumber(NamedTuple):
    value: float | None  # None if it is unknown or refused
    definition: Definition | None = None  # None if the knob is empty, so that the default applies
    certainty: Certainty = CERTAIN  # of an unknown value


class KnobNumbers:
    """Reads knobs, and collects in `refusals` those that the daemon would not accept."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.refusals: list[KnobRefusal] = []

    def integer(self, knob: str, default: int | None, lowest: int = -LARGEST_INT) -> KnobNumber:
        return self._read(knob, default, read_integer, "a whole number", (lowest, LARGEST_INT))

    def real(self, knob: str, highest: float) -> KnobNumber:
        """Return a number from 0 to `highest`. It has no default."""
        return self._read(knob, None, read_real, "a number", (0, highest))

    def boolean(self, knob: str, default: bool) -> bool:
        """Return a switch. As with `Config.boolean`, an unknown one gives the default and casts a doubt."""
        number = self._read(knob, default, read_boolean, "true or false", (0, 1))
        if self.config.reads is not None:
            self.config.reads.own |= number.certainty
        return default if number.value is None else bool(number.value)

    def refuse(self, knob: str, cause: str, span: Span) -> None:
        if all(each.knob != knob for each in self.refusals):
            self.refusals.append(KnobRefusal(knob, cause, span))

    def _read(
        self,
        knob: str,
        default: float | None,
        read: Callable[[str, Version], float | Unknown | None],
        wanted: str,
        limits: tuple[float, float],
    ) -> KnobNumber:
        config = self.config
        text = config.value(knob)
        if not text.text:
            return KnobNumber(default)
        value, definition = read(text.text, config.version), config.definition(knob)
        if isinstance(value, Unknown):
            return KnobNumber(None, definition, config.unknowns.about(value.reasons))
        if value is not None:
            if limits[0] <= value <= limits[1]:
                return KnobNumber(value, definition)
            wanted = f"at least {limits[0]:,}" if value < limits[0] else f"at most {limits[1]:,}"
        self.refuse(knob, f"{knob} must be {wanted}, not `{shorten(text.text)}`", text.span())
        return KnobNumber(None, definition)
