"""What the solver is asked, and what it answers."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple, Union

from condorlint.classad.ad import Ad
from condorlint.classad.tree import Node


class Viewpoint(Enum):
    """How an expression sees the ad that is sought."""

    AS_MY = "as MY, with no TARGET"
    AS_TARGET = "as TARGET, with `Condition.my` or else an empty ad as MY"
    IN_MATCH = "as MY, and the TARGET is sought too; do not mix this with the others"


class Condition(NamedTuple):
    """A demand that `node` is true or a non-zero number; or, if not `holds`, that it is anything else."""

    node: Node
    holds: bool = True
    seen: Viewpoint = Viewpoint.AS_MY
    my: Ad | None = None


class Witness(NamedTuple):
    """An ad with which the evaluator has confirmed every condition."""

    ad: Ad  # the base, and what was chosen
    chosen: Ad  # only the attributes that the solver set
    natural: bool  # False: it needs a value of an unexpected type, such as 0.5 CPUs or a numeric Owner
    target: Ad | None = None  # for `Viewpoint.IN_MATCH`


class Impossible:
    """A proof that no ad meets the conditions.

    It assumes that each attribute has one value, and that no string has a line break.
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return "Impossible()"


class Undecided(NamedTuple):
    reason: str  # a phrase that can follow "could not decide: "
    out_of_budget: bool = False


Answer = Union[Witness, Impossible, Undecided]
