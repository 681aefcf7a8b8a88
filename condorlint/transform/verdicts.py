"""What a condition on a job comes to."""

from __future__ import annotations

from enum import Enum
from typing import Union

from condorlint.classad.values import UNDEFINED, Unknown, Value, truth


class Truth(Enum):
    TRUE = "true"  # also a number other than 0
    FALSE = "false"
    UNDEFINED = "undefined"
    ERROR = "error"  # also a string, a list or an ad
    CIRCULAR = "a circular reference"


RequirementsVerdict = Union[Truth, Unknown]

MATCHING = (Truth.TRUE, Truth.CIRCULAR)  # REQUIREMENTS that cannot be evaluated count as met.


def verdict_of(value: Value | None) -> RequirementsVerdict:
    """Return the verdict for a value of REQUIREMENTS. `value` is None for an evaluation that aborted."""
    if value is None:
        return Truth.CIRCULAR
    answer = truth(value)
    if isinstance(answer, bool):
        return Truth.TRUE if answer else Truth.FALSE
    if isinstance(answer, Unknown):
        return answer
    return Truth.UNDEFINED if answer is UNDEFINED else Truth.ERROR
