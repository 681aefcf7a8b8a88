"""The `eval` dry-run: the values of expressions that the user typed."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.aborts import abort_cause
from condorlint.classad.ad import Ad
from condorlint.classad.adfiles.reader import read_one_ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.unparser import unparse_value
from condorlint.classad.values import Unknown
from condorlint.config.configuration import Config
from condorlint.config.unknowns import ASK_THE_POOL
from condorlint.dry_runs.basis import open_site
from condorlint.dry_runs.listener import Listener
from condorlint.model.stand_ins import require_callers_in, texts_of_files
from condorlint.pool.evaluation import evaluator_for
from condorlint.project.request import Request
from condorlint.project.settings import find_settings
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind
from condorlint.source.files import SourceFile, Span
from condorlint.source.holes import hole_labels
from condorlint.source.traced import Traced


class EvalAnswer(NamedTuple):
    expression: str
    expanded: str
    value: str | None = None  # None if it does not parse, or is not known
    error: str = ""
    at: Span | None = None  # where the error is
    certainty: Certainty = CERTAIN
    note: str = ""


class EvalResult(NamedTuple):
    answers: list[EvalAnswer]

    @property
    def certainty(self) -> Certainty:
        return Certainty.joined(answer.certainty for answer in self.answers)

    @property
    def has_errors(self) -> bool:
        return any(answer.error for answer in self.answers)


def evaluate_expressions(
    request: Request, expressions: Sequence[str], my: str | None, target: str | None, listener: Listener
) -> EvalResult:
    """`my` and `target` are files of one ad each. Macros are expanded if `request` names a configuration."""
    inputs = chain(map(_traced, expressions), texts_of_files(request, my, target))
    if request.paths or request.site:
        config = open_site(request, listener, inputs=inputs).config
        evaluator = evaluator_for(config, request.now)
    else:
        config = None
        require_callers_in(request.stand_ins, inputs)
        version = request.version or find_settings(request.disk).version or DEFAULT_VERSION
        evaluator = Evaluator(version, now=request.now, stand_ins=request.stand_ins.functions)

    def ad_at(path: str) -> Ad:
        record = read_one_ad(request.disk, path, evaluator.version)
        if record.notice:
            listener.notice(record.notice)
        return record.ad

    my_ad, target_ad = (None if path is None else ad_at(path) for path in (my, target))
    return EvalResult([_answer(each, evaluator, my_ad, target_ad, config) for each in expressions])


def _traced(expression: str) -> Traced:
    return Traced.of_file(SourceFile("<expression>", expression))


def _answer(
    expression: str, evaluator: Evaluator, my: Ad | None, target: Ad | None, config: Config | None
) -> EvalAnswer:
    text = _traced(expression)
    certainty = CERTAIN
    if config is not None:
        expansion, doubts = config.expander.expand(text), config.doubts
        names = (each.name for each in expansion.all_references())
        text, certainty = config.expand(text), doubts.unread_for(names) | doubts.of_expansion(expansion)
    result = EvalAnswer(expression, text.text, certainty=certainty)
    try:
        node = parse(text.text, evaluator.version)
    except ParseError as error:
        note = "macros are expanded only with --config" if config is None and "$(" in expression else ""
        result = result._replace(certainty=certainty | _of_unknowns(hole_labels(text.text), config))
        return result._replace(error=error.message, at=text.span(error.start, error.end), note=note)
    trace = evaluator.trace(node, my, target)
    if isinstance(trace.value, Unknown):
        return result._replace(certainty=_of_unknowns(trace.value.reasons, config) | certainty)
    note = f"{abort_cause(evaluator.version)} aborts the evaluation" if trace.aborted else ""
    return result._replace(value=unparse_value(trace.value, evaluator.version), note=note)


def _of_unknowns(labels: Sequence[str], config: Config | None) -> Certainty:
    if config is not None:
        return config.unknowns.about(labels)
    return Certainty.of(Doubt(DoubtKind.UNKNOWN_VALUE, label, None, ASK_THE_POOL) for label in labels)
