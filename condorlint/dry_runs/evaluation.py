"""Evaluating expressions that the user typed: the answer that `eval` gives."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.unparser import unparse_value
from condorlint.classad.values import Unknown
from condorlint.config.configuration import Config
from condorlint.source.files import SourceFile, Span
from condorlint.source.traced import Traced


class EvalResult(NamedTuple):
    expression: str
    expanded: str
    value: str | None = None  # None if it does not parse, or is not known
    error: str = ""
    at: Span | None = None  # of the error
    unknowns: tuple[str, ...] = ()
    note: str = ""


def answer(
    expression: str, evaluator: Evaluator, my: Ad | None, target: Ad | None, config: Config | None
) -> EvalResult:
    text = Traced.of_file(SourceFile("<expression>", expression))
    if config is not None:
        text = config.expand(text)
    result = EvalResult(expression, text.text)
    try:
        node = parse(text.text, evaluator.version)
    except ParseError as error:
        note = "macros are expanded only with --config" if config is None and "$(" in expression else ""
        return result._replace(error=error.message, at=text.span(error.start, error.end), note=note)
    trace = evaluator.trace(node, my, target)
    if isinstance(trace.value, Unknown):
        return result._replace(unknowns=trace.value.reasons)
    note = "a circular reference aborts the evaluation" if trace.aborted else ""
    return result._replace(value=unparse_value(trace.value, evaluator.version), note=note)
