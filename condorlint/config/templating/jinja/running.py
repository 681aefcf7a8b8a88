"""What a rewritten template calls while it runs. `rewriting` says where each call stands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import compress
from typing import TYPE_CHECKING, Any

from jinja2 import Template, Undefined
from jinja2.runtime import LoopContext

from condorlint.config.templating.jinja.parsing import Syntax
from condorlint.config.templating.jinja.printing import printed_parts, with_origin
from condorlint.config.templating.jinja.rewriting import TargetShape
from condorlint.config.templating.jinja.sandbox import Sandbox, compiled
from condorlint.config.templating.jinja.values import (
    MissingValue,
    Part,
    PlacedText,
    UnknownValue,
    joined,
    placed,
    printable,
    text_of,
)
from condorlint.config.templating.tags import Tag, TagRole
from condorlint.source.errors import InputError
from condorlint.source.files import Span
from condorlint.source.traced import Traced

if TYPE_CHECKING:
    from condorlint.config.templating.jinja.evaluation import TemplateEvaluation

Deferred = Callable[[], Any]


class OpenBlock:
    """An `if` or a `for` that is running."""

    def __init__(self, shape: TargetShape | None = None, items: Sequence[Any] = ()) -> None:
        self.shape = shape  # None for an `if`
        self.items = items
        self.verdicts: list[bool | None] = []  # of a loop's own test, on each item
        self.is_undecided = False  # it is left in the output, since its outcome is not known
        self.is_settled = False  # an arm's condition was true, so no later arm runs
        self.has_opened = False


class TemplateRun:
    """One text as it is evaluated: the template, a file that it includes, or a variable's value."""

    def __init__(
        self, evaluation: TemplateEvaluation, text: Traced, syntax: Syntax, gives_value: bool
    ) -> None:
        self.evaluation = evaluation
        self.budget = evaluation.budget
        self.text = text
        code, self._tags = compiled(text.text, syntax, gives_value)
        self.tag_spans = [text.span(tag.start, tag.end) for tag in self._tags]
        self._blocks = evaluation.blocks
        self.given: list[Any] = []
        sandbox = Sandbox()
        sandbox.run = self
        self.program = Template.from_code(sandbox, code, sandbox.make_globals(None))

    # Expressions

    def _attempt(self, tag: int, expression: Deferred) -> tuple[Any, Sequence[tuple[Any, Span | None]]]:
        """Return an expression's value, which is unknown if it fails, and the values that it read."""
        self.visit(tag)
        evaluation, depth = self.evaluation, len(self._blocks)
        outer, evaluation.reads = evaluation.reads, []
        try:
            value = expression()
        except (InputError, RecursionError):
            raise
        except TimeoutError:
            self.budget.exceed_time()
        except Exception:  # A filter can raise anything, and the variables may not be all there are.
            value = UnknownValue()
        del self._blocks[depth:]
        reads, evaluation.reads = evaluation.reads, outer
        return value, reads

    def value(self, tag: int, expression: Deferred, shape: TargetShape) -> Any:
        return _fitted(with_origin(*self._attempt(tag, expression)), shape)

    def give(self, expression: Deferred) -> None:
        value = self.value(0, expression, ())
        is_unknown = isinstance(value, UnknownValue) and not value._is_defined
        self.given.append(UnknownValue() if is_unknown else "" if type(value) is Undefined else value)

    def truth(self, tag: int, test: Deferred) -> bool | None:
        value, _ = self._attempt(tag, lambda: bool(test()))
        return value if isinstance(value, bool) else None

    def combine(self, decisive: bool, left: bool | None, right: Deferred) -> bool | None:
        """Return `left or right` if `decisive` is true, and else `left and right`."""
        if left is decisive:
            return left
        other: bool | None = right()
        return other if left is not None or other is decisive else None

    def negate(self, truth: bool | None) -> bool | None:
        return None if truth is None else not truth

    def unknown(self) -> UnknownValue:
        return UnknownValue()

    def unless_in_doubt(self, value: Any) -> Any:
        if not any(block.is_undecided for block in self._blocks):
            return value
        return [UnknownValue() for _ in value] if isinstance(value, tuple) else UnknownValue()

    def read(self, value: Any, name: str) -> Any:
        if isinstance(value, LoopContext):
            loop = next((block for block in reversed(self._blocks) if block.shape is not None), None)
            if name == "loop" and loop is not None and loop.is_undecided:
                return UnknownValue()
        return self.seen(value, self.evaluation.span_of_variable(name, value))

    def seen(self, value: Any, span: Span | None) -> Any:
        """Record that the current tag reads `value`, written at `span`. Return it, if it still holds."""
        evaluation = self.evaluation
        if evaluation.is_spoilt(value) or (evaluation.lacks_an_import and isinstance(value, MissingValue)):
            return UnknownValue()
        evaluation.reads.append((value, span))
        return value

    def constant(self, value: str | float, offset: int) -> Any:
        start = offset + isinstance(value, str)
        is_verbatim = self.text.text.startswith(str(value), start)
        written = self.text.slice(start, start + len(str(value)))
        if is_verbatim and isinstance(value, str):
            return text_of([Part(written)])
        return placed(value, written.span() if is_verbatim else self.budget.place)

    def is_in_group(self, group: Any, is_wanted: bool, as_written: Deferred) -> Any:
        names = self.evaluation.variable("group_names")
        return (group in ["all", *names]) == is_wanted if isinstance(names, list) else as_written()

    def concatenate(self, *values: Any) -> Any:
        return self.budget.checked(joined(values))

    def built(self, value: Any) -> Any:
        return self.budget.checked(value)

    def template(self, name: Any, is_include: bool) -> Template:
        return self.evaluation.template(name, is_include)

    # Output

    def _put(self, parts: Sequence[Part]) -> PlacedText:
        text = printable(parts)
        self.budget.count_output(len(text))
        return text

    def literal(self, start: int, end: int) -> PlacedText:
        return self._put([Part(self.text.slice(start, end))])

    def output(self, tag: int, expression: Deferred) -> PlacedText:
        value, reads = self._attempt(tag, expression)
        parts = printed_parts(value, reads, self.tag_spans[tag])
        return self._put(self._left_as_it_is(tag, TagRole.OUTPUT) if parts is None else parts)

    def _left_as_it_is(self, index: int, role: TagRole) -> list[Part]:
        """Return a tag that is not evaluated, with the white space that Jinja has removed around it."""
        first, start, end, last, word = self._tags[index]
        before, after = self.text.slice(first, start), self.text.slice(end, last)
        # An included file is taken to end its last line.
        source = Traced.at(self.tag_spans[index], self.text.text[start:end])
        return [
            Part(before),
            Part(source, Tag(0, 0, role, "\n" in before.text, "\n" in after.text and word != "include")),
            Part(after),
        ]

    # Conditions and loops

    def begin_if(self) -> None:
        self._blocks.append(OpenBlock())

    def enters(self, test: Deferred) -> bool:
        """Return whether the next arm of an `if` may run."""
        block = self._blocks[-1]
        truth = False if block.is_settled else test()
        block.is_settled |= truth is True
        block.is_undecided |= truth is None
        return truth is not False

    def is_undecided(self) -> bool:
        return self._blocks[-1].is_undecided

    def open_arm(self, tag: int) -> PlacedText:
        block = self._blocks[-1]
        if not block.is_undecided:
            return PlacedText()
        role = TagRole.OPEN if not block.has_opened else TagRole.ELSE if block.is_settled else TagRole.ELIF
        block.has_opened = True
        return self._put(self._left_as_it_is(tag, role))

    def end(self, tag: int) -> PlacedText:
        return self._put(self._left_as_it_is(tag, TagRole.END) if self._blocks.pop().has_opened else ())

    def begin_for(self, tag: int, iterable: Deferred, shape: TargetShape) -> None:
        items, _ = self._attempt(tag, lambda: [_fitted(item, shape) for item in iterable()])
        self._blocks.append(OpenBlock(shape, items if isinstance(items, list) else ()))
        self._blocks[-1].is_undecided = not isinstance(items, list)

    def candidates(self) -> Sequence[Any]:
        return self._blocks[-1].items

    def sift(self, verdict: bool | None) -> None:
        self._blocks[-1].verdicts.append(verdict)
        self._blocks[-1].is_undecided |= verdict is None

    def items(self) -> Sequence[Any]:
        """Return what a loop runs over. If that is not known, its body runs once, for an unknown item."""
        block = self._blocks[-1]
        if block.is_undecided:
            block.items = [_fitted(UnknownValue(), block.shape or ())]
        elif block.verdicts:
            block.items = list(compress(block.items, block.verdicts))
        return block.items

    def visit(self, tag: int) -> None:
        """Make `tag` the one that errors name, and stop if time is up."""
        self.budget.place = self.tag_spans[tag]
        self.budget.check_time()

    def enters_after_loop(self) -> bool:
        block = self._blocks[-1]
        block.is_settled, block.shape = True, None  # In the `else`, `loop` is that of an outer loop.
        return block.is_undecided or not block.items


def _fitted(value: Any, shape: TargetShape) -> Any:
    """Return a value that can be unpacked into names of that shape. They are unknown if it has another."""
    if not shape:
        return value
    fits = isinstance(value, (list, tuple)) and len(value) == len(shape)
    return tuple(map(_fitted, value if fits else [UnknownValue() for _ in shape], shape))
