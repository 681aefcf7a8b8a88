"""Words in a statement that HTCondor drops without a message."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.knob_kinds import is_htcondors
from condorlint.catalog.switches import behaves
from condorlint.config.diagnosis import is_valid_name
from condorlint.config.statements import Statement, StatementKind
from condorlint.lint.findings import Edit, Finding, Fix, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.model.lines.statements import checked_steps
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole

_APPEND = re.compile(r"\+(?:([,;|&*])\1?)?")
_SHELL_WORDS = ("export", "set", "setenv", "define", "declare", "let")


def _assignments(site: Site) -> Iterator[Statement]:
    for step in checked_steps(site):
        statement = step.statement
        if statement.kind in (StatementKind.ASSIGNMENT, StatementKind.BLOCK) and is_valid_name(
            statement.name.text
        ):
            yield statement


@rule("unsupported-append", Severity.WARNING, supersedes=["overwritten-setting", "dropped-words"])
def unsupported_append(site: Site) -> Iterator[Finding]:
    """`+=` replaces the value, before HTCondor 25.11.

    Older versions drop the `+` without a message, so the earlier value is lost. `$(NAME)` in the
    knob's own value extends it in every version.

    Bad (25.0):
        ALLOW_READ = cm.example.org
        ALLOW_READ += submit.example.org

    Good (25.0):
        ALLOW_READ = cm.example.org
        ALLOW_READ = $(ALLOW_READ) submit.example.org
    """
    if behaves(site.version, "plus-equals-appends"):
        return
    for statement in _assignments(site):
        if statement.operator == "=" and _APPEND.fullmatch(statement.between.text):
            name, separator = statement.name.text, statement.between.text[1:]
            span = statement.between.span()
            span = span._replace(end=span.file.text.index("=", span.end) + 1)
            repair = f"= $({name})" + (f" {separator}" if len(separator) > 1 else separator)
            yield Finding(
                f"`{span.text}` replaces {name} in HTCondor {site.version}; it appends only from 25.11",
                Label(span, "read as `=`"),
                effect=f"the earlier value of {name} is lost",
                help=f"write `{name} {repair} ...`",
                fix=replacing(span, repair),
            )


@rule(
    "dropped-words", Severity.WARNING, supersedes=["unknown-knob", "overwritten-setting", "colon-assignment"]
)
def dropped_words(site: Site) -> Iterator[Finding]:
    """There are words between a knob's name and its `=`, which HTCondor drops.

    The name is the first word alone. `export LOG = x` sets `export`, `use ROLE = Execute` sets `use`,
    `MAX JOBS_RUNNING = 5` sets `MAX`, and `A ?= 1` replaces `A` like a plain `=`. None gets a message.

    Bad:
        use ROLE = Execute

    Good:
        use ROLE : Execute
    """
    for statement in _assignments(site):
        dropped = statement.between.text
        if dropped and not has_hole(dropped) and not _APPEND.fullmatch(dropped):
            advice, fix = _repair(statement)
            yield Finding(
                f"this line sets `{statement.name.text}`; the `{shorten(dropped)}` after it is dropped",
                Label(statement.between.span(), "dropped"),
                help=advice,
                fix=fix,
            )
        elif statement.name.text in ("include", "use") and not dropped:  # INCLUDE is a real knob
            yield Finding(
                f"this line sets a knob called `{statement.name.text}`",
                Label(statement.name.span(), "a keyword only before `:`"),
                help="write `:` in place of `=`",
                fix=_with_colon(statement),
            )


def _with_colon(statement: Statement) -> Fix:
    position = statement.line.text.text.index("=")
    return replacing(statement.line.text.span(position, position + 1), ":")


def _repair(statement: Statement) -> tuple[str, Fix | None]:
    name, dropped = statement.name.text, statement.between.text
    both = statement.name.span().through(statement.between.span())
    joined = "_".join([name, *dropped.split()])
    if name.lower() in ("use", "include") and statement.operator == "=":
        return f"`{name}` takes `:`, not `=`", _with_colon(statement)
    if name.lower() in _SHELL_WORDS and is_valid_name(dropped):
        return f"this is not a shell script; remove `{name}`", Fix(f"remove `{name}`", [Edit(both, dropped)])
    if dropped == "?":
        return f"for a default, put the assignment inside `if ! defined {name}`", None
    if is_valid_name(joined) and is_htcondors(joined):
        return f"did you mean `{joined}`?", replacing(both, joined)
    return "a name is one word; if this is a remark, start it with `#`", None


@rule("text-after-else", Severity.WARNING, supersedes=["unbalanced-conditional"])
def text_after_else(site: Site) -> Iterator[Finding]:
    """HTCondor ignores whatever follows `else` or `endif`, so `else if` is a plain `else`.

    The branch is taken whenever the first condition is false, whatever the second one says.
    Routes and transforms do accept `else if`.

    Bad:
        if defined IS_BIG
            NUM_CPUS = 64
        else if defined IS_SMALL
            NUM_CPUS = 4
        endif

    Good:
        if defined IS_BIG
            NUM_CPUS = 64
        elif defined IS_SMALL
            NUM_CPUS = 4
        endif
    """
    for step in site.config.steps:
        statement, text = step.statement, step.statement.value.text
        if (
            statement.kind not in (StatementKind.ELSE, StatementKind.ENDIF)
            or not text.strip()
            or text.startswith(("#", "//"))
        ):
            continue
        if statement.kind is StatementKind.ELSE and text.split()[0].lower() == "if":
            span = statement.name.span().through(statement.value.span(0, 2))
            message = "`else if` is a plain `else`: its condition is ignored"
            yield Finding(message, Label(span), help="write `elif`", fix=replacing(span, "elif"))
        elif statement.kind is StatementKind.ELSE or "=" in text:
            message = f"the text after `{statement.kind.value}` is ignored"
            yield Finding(message, Label(statement.value.span()), help="put it on a line of its own")
