"""Calling a function that is not built in.

A stand-in's arguments are evaluated first, and its other names are looked up where the call is. `check`
takes such a function as known, and draws no conclusion from it.
"""

from __future__ import annotations

from collections.abc import Callable

from condorlint.classad import tree
from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.evaluation import Evaluation
from condorlint.classad.values import ERROR, AdValue, Unknown, Value
from condorlint.source.holes import HoleKind, hole_label


def call_of_library(call: tree.Call) -> Callable[[Evaluation], Value]:
    """Return the code of a call, which gives what the function's stand-in gives, if it has one."""
    key = (call.name.lower(), len(call.arguments))
    unknown = Unknown((hole_label(call.name, HoleKind.FUNCTION),))

    def code(run: Evaluation) -> Value:
        stand_in, scope = run.settings.stand_ins.get(key), run.scope
        if stand_in is None:
            return unknown if run.settings.unknown_functions else ERROR
        texts = (text_of_value(run.within(scope, each), run.version) for each in call.arguments)
        parameters = Ad.of(dict(zip(stand_in.parameters, texts)))
        return run.within(AdValue(parameters, scope, scope.target), stand_in.node)

    return code
