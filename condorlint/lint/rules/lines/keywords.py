"""Words in a statement that HTCondor drops without a message."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.config.state import LoadStep
from condorlint.config.statements import StatementKind
from condorlint.lint.findings import Finding, Fix, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.model.causes import Cause
from condorlint.model.lines.dropped_words import (
    DroppedWords,
    LineMeaning,
    UnsupportedAppend,
    dropped_words_in_names,
    unsupported_appends,
)
from condorlint.model.lines.statements import all_steps
from condorlint.project.site import Site
from condorlint.source.characters import shorten


@rule("unsupported-append", Severity.WARNING, over=unsupported_appends, owns=Cause.UNSUPPORTED_APPEND)
def unsupported_append(append: UnsupportedAppend, site: Site) -> Iterator[Finding]:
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
    name, span = append.statement.name.text, append.operator
    yield Finding(
        f"`{span.text}` replaces {name} in HTCondor {site.version}; it appends only from 25.11",
        Label(span, "read as `=`"),
        effect=f"the earlier value of {name} is lost",
        help=f"write `{name} {append.meant} ...`",
        fix=replacing(span, append.meant),
        habit=span.text,
    )


@rule("dropped-words", Severity.WARNING, over=dropped_words_in_names, owns=Cause.DROPPED_WORDS)
def dropped_words(line: DroppedWords, site: Site) -> Iterator[Finding]:
    """There are words between a knob's name and its `=`, which HTCondor drops.

    The name is the first word alone. `export LOG = x` sets `export`, `use ROLE = Execute` sets `use`,
    `MAX JOBS_RUNNING = 5` sets `MAX`, and `A ?= 1` replaces `A` like a plain `=`. None gets a message.

    Bad:
        use ROLE = Execute

    Good:
        use ROLE : Execute
    """
    name, dropped = line.statement.name, line.statement.between
    advice, fix = _advice(line)
    if dropped:
        message = f"this line sets `{name.text}`; the `{shorten(dropped.text)}` after it is dropped"
        habit = name.text if line.meaning is LineMeaning.SHELL_ASSIGNMENT else ""
        yield Finding(message, Label(dropped.span(), "dropped"), help=advice, fix=fix, habit=habit)
    else:
        at = Label(name.span(), "a keyword only before `:`")
        yield Finding(
            f"this line sets a knob called `{name.text}`", at, help="write `:` in place of `=`", fix=fix
        )


def _advice(line: DroppedWords) -> tuple[str, Fix | None]:
    name = line.statement.name.text
    if line.meaning is LineMeaning.KEYWORD:
        return f"`{name}` takes `:`, not `=`", replacing(*line.repair)
    if line.meaning is LineMeaning.SHELL_ASSIGNMENT:
        return f"this is not a shell script; remove `{name}`", Fix(f"remove `{name}`", line.repairs)
    if line.meaning is LineMeaning.DEFAULT:
        return f"for a default, put the assignment inside `if ! defined {name}`", None
    if line.meaning is LineMeaning.ONE_NAME:
        return f"did you mean `{line.repair.replacement}`?", replacing(*line.repair)
    return "a name is one word; if this is a remark, start it with `#`", None


@rule("text-after-else", Severity.WARNING, over=all_steps, supersedes=["unbalanced-conditional"])
def text_after_else(step: LoadStep, site: Site) -> Iterator[Finding]:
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
    statement, text = step.statement, step.statement.value.text
    if (
        statement.kind not in (StatementKind.ELSE, StatementKind.ENDIF)
        or not text.strip()
        or text.startswith(("#", "//"))
    ):
        return
    if statement.kind is StatementKind.ELSE and text.split()[0].lower() == "if":
        span = statement.name.span().through(statement.value.span(0, 2))
        message = "`else if` is a plain `else`: its condition is ignored"
        yield Finding(message, Label(span), help="write `elif`", fix=replacing(span, "elif"))
    elif statement.kind is StatementKind.ELSE or "=" in text:
        message = f"the text after `{statement.kind.value}` is ignored"
        yield Finding(message, Label(statement.value.span()), help="put it on a line of its own")
