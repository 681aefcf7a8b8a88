"""One job, as the stock transforms read and edit it."""

from __future__ import annotations

from functools import cache

from condorlint.catalog.ce import CeSetting, StockTransform
from condorlint.classad.parser import plain_value
from condorlint.config.knobs import PACKAGE_SPAN
from condorlint.pool.router.ce.reading import pasted, tree_of
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem, TransformStopped
from condorlint.transform.running import Interpreter, Run

_NOTHING = Traced()


class StockJob:
    """Values are the text of literals. An unknown one holds a hole, and one that cannot be had is None."""

    def __init__(self, stock: StockTransform, interpreter: Interpreter, run: Run) -> None:
        self.stock = stock
        self.version = interpreter.version
        self.run = run
        self.ad = run.editor.ad
        self.line = _line_of(stock.name)
        self._texts = interpreter.attribute_texts

    def has(self, attribute: str) -> bool:
        """Return whether the job has an attribute, even an undefined one. An empty string does not count."""
        return bool(self.run.variables.lookup(f"MY.{attribute}"))

    def is_given(self, variable: str) -> bool:
        return bool(self.run.variables.lookup(variable))

    def text(self, name: str) -> Traced:
        """Return the expanded text of a variable, of a knob, or of an attribute named as `MY.name`."""
        raw = self.run.variables.lookup(name)
        return _NOTHING if raw is None else self.run.variables.expand(raw)

    def value(self, expression: str) -> str | None:
        node = tree_of(expression, self.version)
        if node is None:
            return None
        text = self._texts.recall(node, self.ad.entries) or self._texts.work_out(node, self.ad)
        return text if isinstance(text, str) else None

    def default(self, setting: CeSetting) -> Traced:
        """Return the text that stands for a setting: the route's variable, or else the fallback."""
        if self.is_given(setting.name):
            return self.text(setting.name)
        fallback = setting.fallback or ""
        return self.text(fallback) if fallback.isidentifier() else _constant(fallback)

    def value_of(self, setting: CeSetting, text: Traced) -> str | None:
        """Return what a setting's `text` comes to, and note a line that is skipped for want of that."""
        expression = pasted(setting.form, text.text)
        value = self.value(expression)
        if value is None:
            self.skip(setting.result, expression, text)
        return value

    def skip(self, attribute: str, expression: str, cause: Traced) -> None:
        message = f"{self.stock.title} cannot compute {attribute} from `{shorten(expression)}`"
        self.run.skipped.append(
            TransformProblem(
                TransformFault.INVALID_EXPRESSION,
                Consequence.LINE_SKIPPED,
                message,
                self._blame(cause).span(),
            )
        )

    def holds(self, value: str | None, subject: str) -> bool | None:
        """Return a value as a condition, or None if it is unknown. Any but a truth value fails the job."""
        if value is None:
            return False
        if has_hole(value):
            return None
        truth = plain_value(value)
        if value in ("true", "false") or isinstance(truth, (int, float)):
            return value == "true" or bool(truth)
        message = f"{self.stock.title} cannot test {subject}: the test gives {shorten(value)}"
        raise TransformStopped(
            TransformProblem(TransformFault.INVALID_CONDITION, Consequence.JOB_FAILS, message, PACKAGE_SPAN)
        )

    def set(self, attribute: str, text: str | None, source: Traced = _NOTHING) -> None:
        """Store an expression, unless it is None. `source` is the setting that it was made from."""
        if text is not None:
            self.run.set(attribute, text, self._blame(source))

    def copy(self, attribute: str, name: str) -> None:
        self.set(name, self.ad.text(attribute))

    def delete(self, attribute: str) -> None:
        self.run.editor.delete(attribute, self.line)

    def _blame(self, source: Traced) -> Traced:
        return source if source.segments and source.span().file.editable else self.line


@cache
def _line_of(transform: str) -> Traced:
    return Traced.at(PACKAGE_SPAN, transform)


@cache
def _constant(text: str) -> Traced:
    return Traced(text)
