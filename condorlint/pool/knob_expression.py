"""A knob read as a ClassAd expression, as the daemon that evaluates it reads it."""

from __future__ import annotations

from typing import Optional

from condorlint.catalog.scopes import expression_knob
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.expression import Expression
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.tree import Node
from condorlint.classad.values import ERROR, Unknown, Value
from condorlint.config.configuration import Config
from condorlint.config.options import Purpose
from condorlint.source.errors import fault_at
from condorlint.source.files import Span
from condorlint.source.holes import has_hole, hole_labels
from condorlint.source.traced import Traced


class KnobExpression(Expression[Optional[Node]]):
    def __init__(self, knob: str, text: Traced, node: Node | None) -> None:
        super().__init__(text, node)
        self.knob = knob

    @property
    def span(self) -> Span:
        return self.text.span()

    @property
    def is_unknown(self) -> bool:
        """It does not parse as it stands, but might once its unknown text is filled in."""
        return self.node is None and has_hole(self.text.text)

    def value(self, evaluator: Evaluator, my: Ad, target: Ad | None = None) -> Value:
        if self.node is not None:
            return evaluator.evaluate(self.node, my, target)
        return Unknown(tuple(hole_labels(self.text.text))) if self.is_unknown else ERROR


def knob_expression(config: Config, knob: str) -> KnobExpression | None:
    """None for a knob with no value. A dry-run raises for a syntax error that stops the daemon."""
    text = config.value(knob)
    if not text.text:
        return None
    try:
        return KnobExpression(knob, text, parse(text.text, config.version))
    except ParseError as error:
        known = expression_knob(knob)
        if (
            known is not None
            and known.is_fatal_when_unparsable(config.version)
            and config.options.purpose is not Purpose.CHECK
            and not has_hole(text.text)
        ):
            span = text.span(error.start, error.end)
            cause = f"{knob} does not parse ({error.message}), so {known.when_unparsable(config.version)}"
            refusal = fault_at(span, cause)
            raise config.doubts.qualified(refusal, config.doubts.of_knob(knob)) from None
        return KnobExpression(knob, text, None)
