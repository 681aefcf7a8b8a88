"""Comments that HTCondor does not take as comments."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.defaults import detected_names
from condorlint.catalog.knob_kinds import is_htcondors, knob_kind
from condorlint.catalog.knobs import split_prefix
from condorlint.catalog.scopes import expression_knob
from condorlint.catalog.value_forms import value_form
from condorlint.config.state import LoadStep
from condorlint.config.statements import Statement, StatementKind
from condorlint.lint.findings import Edit, Finding, Fix, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.expressions.syntax_errors import unparsable_at
from condorlint.model.knobs.names import words_mentioned
from condorlint.model.knobs.values import load_problems
from condorlint.model.lines.statements import checked_steps, outside_strings, unreadable_lines
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.files import Span

_HASH = re.compile(r"(?:^|(?<=\s))#|#(?= )")
_SLASHES = re.compile(r"(?<=\s)(?://|;|/\*) +[A-Za-z](?=[^=\]]*\Z)")
_MOVE_IT = "move it to a line of its own, above the statement"
_SPOILT = [
    "expression-syntax",
    "invalid-value",
    "unquoted-string",
    "arguments-in-path",
    "slot-layout",
]
_KEYWORDS = (StatementKind.USE, StatementKind.INCLUDE, StatementKind.IF, StatementKind.ELIF)
_SPOILT_KEYWORDS = ["unknown-template", "invalid-condition", "missing-source"]


@rule("trailing-comment", Severity.ERROR, supersedes=[*_SPOILT, *_SPOILT_KEYWORDS])
def trailing_comment(site: Site) -> Iterator[Finding]:
    """A comment after a value is part of the value.

    Only a line that starts with `#` is a comment. A number, a boolean or an expression with a
    remark after it makes the daemon exit or drop the policy; in a list each word of the remark
    becomes an item, and in a path or a host name it becomes part of the name. After `use`, `include`
    or `if` it stops the configuration from loading. A `#` inside a string, a pattern, a command line
    or prose is left alone.

    Bad:
        NEGOTIATOR_INTERVAL = 30   # seconds

    Good:
        # seconds
        NEGOTIATOR_INTERVAL = 30
    """
    for statement, branch, _ in checked_steps(site):
        if statement.kind in _KEYWORDS:
            yield from _after_keyword(site, statement)
        start = _comment_start(statement, site)
        if start is None:
            continue
        name = statement.name.text
        span = _to_end_of_line(statement.value.span(start, start + 1))
        form = value_form(split_prefix(name.upper())[1], site.version)
        user = unparsable_at(site, span)
        effect = f"the value is `{shorten(statement.value.text)}`, remark and all"
        is_refused = user is not None or (form is not None and form.is_refusal and form.form != "period")
        if user is not None:
            effect = f"{user.name} does not parse, so {user.when_unparsable}"
        elif form is not None and is_refused:
            effect += f", so {form.outcome}"
        yield Finding(
            f"the comment after {name} is part of its value",
            Label(span, "not a comment"),
            effect=effect,
            help=_MOVE_IT,
            fix=_moved_above(statement, span),
            severity=None if is_refused and (branch is None or branch.taken) else Severity.WARNING,
        )


def _after_keyword(site: Site, statement: Statement) -> Iterator[Finding]:
    found = _HASH.search(statement.value.text)
    problems = [each for each in load_problems(site) if statement.span.contains(each.span)] if found else []
    if found and problems:
        span = _to_end_of_line(statement.value.span(*found.span()))
        is_fatal = any(each.is_fatal for each in problems)
        yield Finding(
            f"the comment is read as part of this `{statement.kind.value}` line",
            Label(span, "not a comment"),
            effect="no daemon or tool starts with this configuration" if is_fatal else "",
            help=_MOVE_IT,
            fix=_moved_above(statement, span),
            severity=None if is_fatal else Severity.WARNING,
        )


def _comment_start(statement: Statement, site: Site) -> int | None:
    if statement.kind is not StatementKind.ASSIGNMENT or statement.line.ending_comment is not None:
        return None
    name, text = statement.name.text, outside_strings(statement.value.text)
    found = _HASH.search(text)
    if found is not None and name.upper() not in detected_names(site.version):
        return found.start() if _starts_a_remark(site, name, found) else None
    found = _SLASHES.search(text)
    if found is None or knob_kind(name).is_free_text or not is_htcondors(name):
        return None
    knob = split_prefix(name.upper())[1]
    form = value_form(knob, site.version)
    takes_classad_comments = expression_knob(knob) or (form and form.form in ("int", "double", "bool"))
    return None if takes_classad_comments and found[0][0] == "/" else found.start()


def _starts_a_remark(site: Site, name: str, mark: re.Match[str]) -> bool:
    before, after = mark.string[: mark.start()], mark.string[mark.end() :]
    if knob_kind(name).is_free_text:
        return before[-1:].isspace() and after.startswith(" ") and "'" not in mark.string
    if is_htcondors(name):
        return True
    is_ordinal = after[:1].isdigit() and name.upper() not in words_mentioned(site)  # as in `ticket #42`
    return not is_ordinal and not before[-1:].strip()


def _to_end_of_line(span: Span) -> Span:
    line = span.file.line_span(span.line)
    return Span(span.file, span.start, max(line.start + len(line.text.rstrip()), span.end))


def _moved_above(statement: Statement, comment: Span) -> Fix | None:
    if comment.end < statement.span.end or not comment.text.startswith(("#", "//", ";")):
        return None
    file, first = comment.file, comment.file.line_span(statement.span.line)
    before = file.text[file.line_span(comment.line).start : comment.start]
    start = comment.start - (len(before) - len(before.rstrip()))
    indent = first.text[: len(first.text) - len(first.text.lstrip())]
    remark = comment.text if comment.text[0] == "#" else "# " + comment.text.lstrip("/; ")
    edits = [
        Edit(Span(file, first.start, first.start), f"{indent}{remark}\n"),
        Edit(Span(file, start, comment.end), ""),
    ]
    return Fix("move the comment above the statement", edits)


@rule(
    "comment-in-continuation",
    Severity.WARNING,
    supersedes=[*_SPOILT, "invalid-line", "invalid-knob-name", "broken-line", "dropped-words"],
)
def comment_in_continuation(site: Site) -> Iterator[Finding]:
    """A comment line inside a `\\` continuation ends the value, and leaves its last character in it.

    The manual says that such a line is skipped, but only one that itself ends in `\\` is. Any lines
    after it are read as statements of their own, which usually stops the configuration from loading.

    Bad:
        ALLOW_READ = one.example.org, \\
        #   two.example.org,
            three.example.org

    Good:
        ALLOW_READ = one.example.org, \\
        #   two.example.org, \\
            three.example.org
    """
    steps = checked_steps(site)
    for step, following in zip(steps, [*steps[1:], None]):
        comment = step.statement.line.ending_comment
        if comment is None:
            continue
        orphan = _orphan(site, comment, following)
        end = Span(comment.file, comment.end, comment.end)
        yield Finding(
            f"this comment ends the value of {step.statement.name.text}, and its last character "
            f"`{comment.text[-1]}` becomes part of it",
            Label(comment, "not skipped"),
            []
            if orphan is None
            else [Label(orphan, "read as a statement of its own, which HTCondor refuses")],
            effect=f"the value ends in `{shorten(step.statement.value.text[-40:])}`",
            help="end the comment with `\\` too"
            if orphan
            else "remove the `\\` from the line above the comment",
            fix=Fix("end the comment with `\\`", [Edit(end, " \\")]) if orphan else None,
            severity=Severity.ERROR if orphan and (step.branch is None or step.branch.taken) else None,
        )


def _orphan(site: Site, comment: Span, following: LoadStep | None) -> Span | None:
    span = None if following is None else following.statement.span
    is_next = span is not None and span.file is comment.file and span.line == comment.line + 1
    return span if span is not None and is_next and (span.file, span.line) in unreadable_lines(site) else None
