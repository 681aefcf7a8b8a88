"""Evaluating ClassAd expressions as HTCondor does."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.classad.calls import EvaluationAborted
from condorlint.classad.compiler import compiler_for
from condorlint.classad.evaluation import Evaluation, EvaluationSettings
from condorlint.classad.stack import with_deep_stack
from condorlint.classad.tree import Call, Literal, Node
from condorlint.classad.values import ERROR, Value

if TYPE_CHECKING:
    from condorlint.classad.stand_ins import FunctionStandIn
    from condorlint.classad.user_maps import UserMaps

_NO_AD = Ad()


class Trace(NamedTuple):
    """A result, with all that it depends on."""

    value: Value  # ERROR if the evaluation aborted
    aborted: bool  # by a circular reference, or one nested too deeply
    reads: tuple[tuple[Ad, str], ...]  # each ad and lower-case name looked up, present or not, in order
    used_clock: bool
    used_random: bool
    repeatable: bool  # This evaluator gives the same result whenever the reads find the same texts.

    def names_read(self, ad: Ad) -> tuple[str, ...]:
        return tuple(name for owner, name in self.reads if owner is ad)


class Evaluator:
    """Evaluates expressions. Every method raises `LimitError` past one of condorlint's limits.

    `scopes` holds further ads by the name that expressions use for them, such as `JOB`. An attribute
    whose text does not parse is unknown.
    """

    def __init__(
        self,
        version: Version,
        *,
        now: int | None = None,
        user_maps: UserMaps | None = None,
        unknown_functions: bool = False,
        stand_ins: Iterable[FunctionStandIn] = (),
    ) -> None:
        """`now` fixes the clock.

        With `unknown_functions`, a function that is not built in gives an unknown value instead of
        `error`, unless it has a stand-in with as many parameters as the call has arguments.
        """
        self.version = version
        by_key = {each.key: each for each in stand_ins}
        self._settings = EvaluationSettings(compiler_for(version), now, user_maps, unknown_functions, by_key)

    def stand_in_for(self, call: Call) -> FunctionStandIn | None:
        return self._settings.stand_ins.get((call.name.lower(), len(call.arguments)))

    def at(self, now: int) -> Evaluator:
        """Return the same evaluator with its clock set to `now`."""
        twin = Evaluator.__new__(Evaluator)
        twin.version, twin._settings = self.version, self._settings._replace(now=now)
        return twin

    def evaluate(
        self,
        node: Node,
        my: Ad | None = None,
        target: Ad | None = None,
        scopes: Mapping[str, Ad] | None = None,
    ) -> Value:
        """The value of `node`. An evaluation that aborts gives `ERROR`."""
        value = self.attempt(node, my, target, scopes)
        return ERROR if value is None else value

    def attempt(
        self,
        node: Node,
        my: Ad | None = None,
        target: Ad | None = None,
        scopes: Mapping[str, Ad] | None = None,
    ) -> Value | None:
        """Like `evaluate`, but None if the evaluation aborts, as it does on a circular reference."""
        if type(node) is Literal:
            return node.value
        return self._run(node, Evaluation(self._settings, my or _NO_AD, target, scopes))

    def trace(
        self,
        node: Node,
        my: Ad | None = None,
        target: Ad | None = None,
        scopes: Mapping[str, Ad] | None = None,
    ) -> Trace:
        run = Evaluation(self._settings, my or _NO_AD, target, scopes)
        run.reads = {}
        value = self._run(node, run)
        varies = run.used_random or run.used_whole_ad or (run.used_clock and self._settings.now is None)
        result = ERROR if value is None else value
        return Trace(result, value is None, tuple(run.reads), run.used_clock, run.used_random, not varies)

    def _run(self, node: Node, run: Evaluation) -> Value | None:
        code = self._settings.compiler.code
        try:
            try:
                return code(node)(run)
            except RecursionError:
                run.restart()
            return with_deep_stack(lambda: code(node)(run))
        except EvaluationAborted:
            return None
