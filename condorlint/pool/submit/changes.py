"""What the submit path does to a job, as data."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from condorlint.source.files import NOWHERE, Span
from condorlint.source.traced import Traced

WRITE_IT_OUT = "write the value out in the submit file"


class SubmitStage(Enum):
    """The steps of the path in order. The value is how reports name it."""

    BUILT_IN = "built-in"
    SUBMIT_ATTRS = "submit-attrs"
    COMMANDS = "commands"
    DEFAULTS = "defaults"
    RANK = "rank"
    FORCED_ATTRS = "forced-attrs"
    CUSTOM_ATTRS = "custom-attrs"
    REQUIREMENTS = "requirements"
    QUEUE = "queue"
    ROUNDING = "rounding"
    TRANSFORMS = "transforms"
    SUBMIT_REQUIREMENTS = "submit-requirements"
    STORING = "storing"


class SubmitSetting(NamedTuple):
    """A knob or a submit command with its expanded value. Text that condor_submit generates has no name."""

    name: str
    value: Traced
    is_knob: bool = False
    line: Span | None = None  # where it is set, if that is not where the value starts

    @property
    def text(self) -> str:
        return self.value.text

    @property
    def span(self) -> Span:
        """The line that holds the setting itself, whichever macros its value uses."""
        if self.line is not None:
            return self.line
        origin = self.value.origin()
        return NOWHERE if origin is None else (origin.trail or [origin.span])[0]


class JobEdit(NamedTuple):
    stage: SubmitStage
    attribute: str
    old: str | None
    new: str | None  # None when the attribute is removed, or with `remark` when nothing was set
    # What asked for the edit; for Rank and Requirements, each part in order.
    settings: tuple[SubmitSetting, ...] = ()
    remark: str = ""

    @property
    def span(self) -> Span:
        return self.settings[0].span if self.settings else NOWHERE


class Refusal(NamedTuple):
    stage: SubmitStage
    message: str | None  # what the user sees; None when the schedd does not live to answer
    span: Span = NOWHERE
    reason: str = ""  # what the message does not tell


class SubmitNote(NamedTuple):
    """Something to tell about a line: a warning, an assumption, or a part that is not modelled."""

    message: str
    span: Span = NOWHERE
