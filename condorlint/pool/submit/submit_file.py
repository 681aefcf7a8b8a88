"""Reading a submit file, with the lines, conditions and macros of configuration."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from condorlint.catalog.switches import behaves
from condorlint.config.branches import MAX_NESTING
from condorlint.config.conditions import decide
from condorlint.config.diagnosis import is_valid_name
from condorlint.config.inclusion import include_options
from condorlint.config.lines import Line, body_lines, logical_lines
from condorlint.config.reader import MAX_INCLUDE_DEPTH
from condorlint.config.statements import (
    ASSIGNMENTS,
    CONDITIONALS,
    Statement,
    StatementKind,
    appended_value,
    closed_block,
    split_statement,
    without_leading_colon,
)
from condorlint.config.use import calls_in
from condorlint.pool.submit.changes import WRITE_IT_OUT, Refusal, SubmitNote, SubmitStage
from condorlint.pool.submit.description import CUSTOM_PREFIX, SubmitDescription
from condorlint.pool.submit.queue_statement import QueueStatement, parse_queue
from condorlint.pool.submit.templates import PREFIX, template_text
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind
from condorlint.source.characters import shorten
from condorlint.source.errors import LimitError, fault_at
from condorlint.source.files import SourceFile, Span
from condorlint.source.holes import has_hole
from condorlint.source.limits import MAX_SOURCES
from condorlint.source.traced import Traced


class TemplateRefusal(Exception):
    """The site's templates turn the file down: one is missing, or stops with `error`."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.refusal = Refusal(SubmitStage.COMMANDS, message, span)


class _Conditional:
    def __init__(self, opening: Statement, is_reached: bool) -> None:
        self.opening = opening
        self.is_settled = not is_reached  # no later arm can be taken
        self.is_taken = False
        self.has_else = False


class SubmitFileReader:
    """Reads a submit file into `description`. Raises `InputError` where condor_submit cannot read it."""

    def __init__(self, description: SubmitDescription) -> None:
        self.warnings: list[SubmitNote] = []
        self.unmodelled: list[SubmitNote] = []
        self.certainty = CERTAIN  # what may hide any line
        self._description = description
        self._sources = description.sources
        self._version = description.version
        self._files_read = 0

    def queues(self, file: SourceFile, depth: int = 0) -> Iterator[QueueStatement]:
        """Yield each `queue` statement, with the description holding the variables that its jobs see."""
        lines = (line for line in logical_lines(Traced.of_file(file)) if not line.is_comment)
        return self._read(lines, depth)

    def _read(self, lines: Iterable[Line], depth: int, is_template: bool = False) -> Iterator[QueueStatement]:
        statements = (split_statement(line, self._version) for line in lines)
        conditionals: list[_Conditional] = []
        for written in statements:
            statement = without_leading_colon(written, bool(conditionals), self._version)
            if statement.kind in CONDITIONALS:
                self._branch(statement, conditionals)
            elif conditionals and not conditionals[-1].is_taken:
                continue
            elif is_template and statement.kind is StatementKind.ERROR:
                raise TemplateRefusal(self._description.expand(statement.value).text, statement.span)
            elif not _is_queue(statement):
                self._carry_out(statement, statements, depth)
            elif is_template:
                continue  # `queue` does nothing there.
            elif depth:
                raise fault_at(statement.span, "`queue` is not allowed in an included file")
            else:
                yield self._queue(statement, statements)
                self._refuse_more(statements)
                conditionals.clear()  # condor_submit starts afresh after each `queue`.
        if conditionals:
            raise fault_at(conditionals[-1].opening.span, "`if` has no `endif` in this file")

    def _queue(self, statement: Statement, rest: Iterator[Statement]) -> QueueStatement:
        arguments = self._description.expand(statement.line.text.slice(len(statement.name))).strip()
        following = (each.line.text.strip() for each in rest)
        queue = parse_queue(arguments, statement.span, self._version, following, self._item_lines)
        if queue.unmodelled:
            self.unmodelled.append(SubmitNote(f"{queue.unmodelled}; one item stands in for all", queue.span))
        return queue

    def _item_lines(self, name: Traced) -> list[Traced] | None:
        file = self._open(name, name.span(), is_command=False, is_required=True, holds_items=True)
        if file is None:
            return None
        count = len(file.line_starts)
        if file.text.endswith("\n") or not file.text:
            count -= 1
        return [Traced.at(file.line_span(number)).strip() for number in range(1, count + 1)]

    def _refuse_more(self, rest: Iterator[Statement]) -> None:
        can_end = behaves(self._version, "submit-can-end-at-queue")
        if can_end and self._description.config.boolean("SUBMIT_PREVENT_MULTI_QUEUE", False):
            statement = next(rest, None)
            if statement is not None:
                raise fault_at(
                    statement.span, "nothing may follow `queue` while SUBMIT_PREVENT_MULTI_QUEUE is true"
                )

    def _branch(self, statement: Statement, conditionals: list[_Conditional]) -> None:
        keyword = statement.kind.value
        if statement.kind is StatementKind.IF:
            if len(conditionals) == MAX_NESTING:
                raise fault_at(statement.span, f"conditionals nest more than {MAX_NESTING} deep")
            conditionals.append(_Conditional(statement, not conditionals or conditionals[-1].is_taken))
        elif not conditionals:
            raise fault_at(statement.span, f"`{keyword}` has no `if` before it since the last `queue`")
        elif statement.kind is StatementKind.ENDIF:
            conditionals.pop()
            return
        current = conditionals[-1]
        if current.has_else:
            raise fault_at(statement.span, f"`{keyword}` comes after this conditional's `else`")
        current.has_else = statement.kind is StatementKind.ELSE
        current.is_taken = not current.is_settled and (current.has_else or self._holds(statement))
        current.is_settled |= current.is_taken

    def _holds(self, statement: Statement) -> bool:
        verdict = decide(statement.value, self._description.expander)
        if verdict.expansion.problems:
            raise next(iter(verdict.expansion.problems)).as_error()
        if verdict.error:
            raise fault_at(
                statement.span, f"`{shorten(verdict.text)}` is not a valid condition: {verdict.error}"
            )
        if verdict.truth is None:
            self._doubt("a condition that is not known here, taken as false", statement.span)
        return bool(verdict.truth)

    def _carry_out(self, statement: Statement, rest: Iterator[Statement], depth: int) -> None:
        kind, span = statement.kind, statement.span
        if kind is StatementKind.INCLUDE:
            self._include(statement, depth)
        elif kind is StatementKind.USE:
            self._use(statement, depth)
        elif kind is StatementKind.WARNING:
            self.warnings.append(SubmitNote(self._description.expand(statement.value).text, span))
        elif kind is StatementKind.ERROR:
            message = shorten(self._description.expand(statement.value).text, 200)
            raise fault_at(span, f"the submit file stops itself: {message}")
        elif kind not in ASSIGNMENTS or statement.between or statement.operator == ":":
            raise fault_at(
                span, f"`{shorten(statement.line.text.text)}` is neither `name = value` nor `queue`"
            )
        else:
            self._assign(_whole_block(statement, rest) if kind is StatementKind.BLOCK else statement)

    def _assign(self, statement: Statement) -> None:
        name, value = self._description.expand(statement.name).text, statement.value
        if name.startswith(("+", "-")) and statement.operator == "=":
            name, value = CUSTOM_PREFIX + name[1:], value if name[0] == "+" else Traced()
        elif has_hole(name):
            self._doubt("a line whose name is not known here", statement.span)
            return
        elif not is_valid_name(name) or name.lower() == "queue":
            raise fault_at(statement.span, f"`{shorten(name)}` cannot be the name of a command or macro")
        if statement.operator.startswith("+") and self._description.expander.lookup(name):
            value = appended_value(statement, name)
        self._description.assign(name, value, statement.span)

    def _use(self, statement: Statement, depth: int) -> None:
        category, config = self._description.expand(statement.between).text, self._description.config
        if category.lower() == "strict":
            return  # It only sets how `queue ... matching` complains.
        if category.lower() != "template":
            raise fault_at(
                statement.span, f"a submit file has no templates of the category `{shorten(category)}`"
            )
        if depth >= MAX_INCLUDE_DEPTH:
            raise fault_at(statement.span, f"templates nest more than {MAX_INCLUDE_DEPTH} deep")
        for call in calls_in(statement.value):
            self._count_source(statement.span)
            text = template_text(config, call)
            if text is not None:
                next(self._read(body_lines(text), depth + 1, is_template=True), None)
            elif has_hole(call.name.text):
                self._doubt(
                    f"the template `{shorten(call.name.text)}`, which is not known here", statement.span
                )
            else:
                self.certainty |= config.doubts.undefined(PREFIX + call.name.text, statement.span)
                raise TemplateRefusal(f"use template: does not recognise {call.name.text}", statement.span)

    def _count_source(self, span: Span) -> None:
        self._files_read += 1
        if self._files_read > MAX_SOURCES:
            raise LimitError(f"a submit file reads more than the limit of {MAX_SOURCES:,} files", span.path)

    def _include(self, statement: Statement, depth: int) -> None:
        options = include_options(statement)
        if options is None:
            raise fault_at(
                statement.span, f"`{shorten(statement.between.text)}` is not an option of `include`"
            )
        if depth >= MAX_INCLUDE_DEPTH:
            raise fault_at(statement.span, f"includes nest more than {MAX_INCLUDE_DEPTH} deep")
        name = self._description.expand(statement.value)
        file = self._open(name, statement.span, bool(options["command"]), not options["optional"])
        if file is not None:
            next(self.queues(file, depth + 1), None)

    def _open(
        self, name: Traced, span: Span, is_command: bool, is_required: bool, holds_items: bool = False
    ) -> SourceFile | None:
        self._count_source(span)
        if has_hole(name.text) or name.text == "-":
            reason = "it is not known here"
        elif is_command or name.text.endswith("|"):
            if self._sources.allow_commands:
                return self._sources.output_of(name.text.rstrip("| "))[0]
            reason = "it is a program; --allow-commands runs it"
        elif (path := self._sources.locate(name.text)) is None:
            reason = "it is outside the tree; --root stages a host's files"
        elif self._sources.disk.exists(path):
            return self._sources.cache.file(path)
        elif is_required:
            raise fault_at(span, f"`{shorten(name.text, 200)}` does not exist in the working directory")
        else:
            return None
        note = SubmitNote(f"`{shorten(name.text, 200)}` was not read: {reason}", span)
        self.unmodelled.append(note)
        if not holds_items:
            remedy = "make it readable with --root or --allow-commands"
            doubt = Doubt(DoubtKind.UNREAD_SOURCE, f"the unread `{shorten(name.text, 200)}`", span, remedy)
            self.certainty |= Certainty.of([doubt])
        return None

    def _doubt(self, message: str, span: Span) -> None:
        self.unmodelled.append(SubmitNote(message, span))
        self.certainty |= Certainty.of([Doubt(DoubtKind.UNKNOWN_VALUE, message, span, WRITE_IT_OUT)])


def _is_queue(statement: Statement) -> bool:
    after = statement.line.text.text[len(statement.name) :].lstrip()
    return statement.name.text.lower() == "queue" and not after.startswith(("=", ":"))


def _whole_block(opener: Statement, rest: Iterator[Statement]) -> Statement:
    body = []
    for statement in rest:
        body.append(statement)
        if statement.line.text.text == "@" + opener.value.text:
            return closed_block(opener, body)
    raise fault_at(opener.span, f"the block has no closing `@{shorten(opener.value.text)}`")
