"""Text after the end of an expression, in knobs and in the commands of transforms."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from condorlint.classad.tree import string_of
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.fixes import rewriting
from condorlint.lint.part_findings import PartFinding
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import all_expressions
from condorlint.model.expressions.parts import TextRange
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.lines.text import loses_nothing
from condorlint.model.scripts.scripts import scripts
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole

if TYPE_CHECKING:
    from condorlint.model.scripts.script import Script


@rule("ignored-text", Severity.WARNING, over=all_expressions)
def ignored_text(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """Text follows a complete expression, and HTCondor ignores it.

    `EVALSET`, `EVALMACRO` and a few knobs, such as the reasons of periodic policy, are read only up to
    the end of their first expression. So is any expression whose outermost operator is `? :`. A missing
    operator, or a parenthesis that closes too early, then silently drops the rest. A stray `)` or `;`
    is only `info`.

    Bad:
        SYSTEM_PERIODIC_HOLD_REASON = "too many starts: " NumJobStarts

    Good:
        SYSTEM_PERIODIC_HOLD_REASON = strcat("too many starts: ", NumJobStarts)
    """
    node, rest, text = expression.node, expression.leftover, expression.text.text
    if expression.script or node is None or not rest or has_hole(text[node.end - 1] + rest[0]):
        return
    if expression.falls_back_to_text and string_of(node) is None:
        return
    is_harmless = expression.is_read_whole
    start = text.index(rest, node.end)
    yield PartFinding(
        TextRange(start, start + len(rest)),
        f"{expression.name} ignores `{shorten(rest, 40)}` after its expression",
        "ignored",
        f"only `{expression.source(node)}` counts",
        "remove it" if is_harmless else "add the missing operator, or join strings with strcat()",
        severity=Severity.INFO if is_harmless else None,
    )


@ignored_text.also(over=scripts)
def _after_command(script: Script, site: Site) -> Iterator[Finding]:
    for reading in script.commands:
        if reading.node is None:
            continue
        value, end = reading.value, reading.node.end
        tail = value.slice(end).strip()
        is_uncertain = has_hole(value.text[end - 1 : end] + tail.text[:1])
        if not tail or tail.text.startswith(("//", "/*")) or is_uncertain:
            continue
        is_harmless = loses_nothing(tail.text)
        is_bare = is_harmless and "#" not in tail.text
        yield Finding(
            f"in {script.title}, {reading.title} ignores `{shorten(tail.text, 40)}` after its expression",
            Label(tail.span(), "ignored"),
            expands_to="" if value is reading.command.value else value.text,
            effect=f"only `{shorten(value.text[:end])}` counts",
            help="remove it" if is_harmless else "add the missing operator, or join strings with strcat()",
            fix=rewriting(value, end, len(value), "", is_safe=True) if is_bare else None,
            severity=Severity.INFO if is_harmless else None,
        )
