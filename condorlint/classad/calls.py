"""The contract between the evaluator and the built-in functions.

The evaluator finds a function with `functions.registry.find_function(name, version)`, gives
`error` itself for an unknown name or a wrong number of arguments, and otherwise calls
`function.run(context, *arguments)`.

A function never sees an `Unknown`. If an argument of a strict function is unknown, the function is
not called; if `CallContext.evaluate` or `CallContext.items` meets one, it raises. Either way
the call is unknown. To handle unknown conditions the evaluator runs `ifThenElse` itself, but
the registry still lists it, so that it is the one list of names and argument counts.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Callable, NamedTuple, Protocol

if TYPE_CHECKING:
    from condorlint.catalog.version import Version
    from condorlint.classad.tree import Node
    from condorlint.classad.user_maps import UserMaps
    from condorlint.classad.values import AdValue, ListValue, Value


class EvaluationAborted(Exception):
    """The whole evaluation fails, as on a circular reference. No expression can catch this."""


class UnknownCallResult(Exception):
    """Raised by a function whose result is unknown. The arguments are the reasons."""


class CallContext(Protocol):
    """The evaluation in progress, as a function sees it."""

    scope: AdValue  # the ad in which the call is being evaluated

    @property
    def version(self) -> Version: ...

    @property
    def user_maps(self) -> UserMaps | None:
        """The maps that `userMap` consults; None when the evaluator was given none."""

    def evaluate(self, node: Node, scope: AdValue | None = None) -> Value:
        """The value of `node` in `scope`, by default the current one."""

    def items(self, values: ListValue) -> Iterator[Value]:
        """The items of a list, each evaluated in the current scope when it is reached."""

    def expression(self, scope: AdValue, name: str) -> Node | None:
        """Return an attribute of `scope` itself, unevaluated. Unlike `scope.ad`, this records the read."""

    def now(self) -> int:
        """Seconds since the epoch. Records that the result depends on the clock."""

    def random(self) -> float:
        """A number from 0 up to 1. Records that the result depends on chance."""

    def spend(self, steps: int) -> None:
        """Account for work that grows with the input. Raises `LimitError` past the limit."""


class Function(NamedTuple):
    """A built-in function. The evaluator refuses a string result longer than `MAX_STRING_CHARS`."""

    name: str  # as the manual spells it
    least: int  # number of arguments
    most: int | None  # None: any number
    run: Callable[..., Value]  # (context, *values), or (context, *nodes) if it is lazy
    lazy: bool = False
    pure: bool = True  # False: the same arguments can give another result (the clock, chance)
    switch: str | None = None  # the behaviour switch of the versions that have it; None: all do

    @property
    def arity(self) -> str:
        """Return how many arguments it takes, as in "2", "1 to 3" or "at least 1"."""
        if self.most is None:
            return f"at least {self.least}"
        return str(self.least) if self.least == self.most else f"{self.least} to {self.most}"

    def accepts(self, count: int) -> bool:
        return self.least <= count and (self.most is None or count <= self.most)
