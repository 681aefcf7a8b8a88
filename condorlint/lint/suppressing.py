"""Writing the comment that suppresses a finding."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.config.embedding.blocks import EmbeddedFile
from condorlint.lint.engine import CheckResult
from condorlint.lint.findings import Diagnostic, Fix
from condorlint.lint.habits import unfolded
from condorlint.lint.rewriting import rewritten
from condorlint.lint.running import CheckOptions, run_check
from condorlint.lint.safety import loads_any
from condorlint.model.lines.index import line_or_statement, statement_around
from condorlint.project.request import Request
from condorlint.project.site import Site
from condorlint.source.edits import Edit
from condorlint.source.errors import InputError
from condorlint.source.files import Span
from condorlint.source.overlay import Overlay


def suppressing(diagnostic: Diagnostic, outcome: CheckResult, request: Request) -> Fix | None:
    """Return a fix that adds a suppression comment, or None if there is no place for one.

    `outcome` is that of an editor's `request`. Each place is tried in memory, the narrowest first.
    """
    span = diagnostic.span.outermost
    site = next((each for each in outcome.sites if loads_any(each, [span.file])), None)
    if site is None or span.file not in outcome.editable:
        return None
    comments = (_comment_above(place, diagnostic.rule) for place in _places(site, span))
    fixes = (Fix(f"ignore {diagnostic.rule} here", [edit], is_safe=True) for edit in dict.fromkeys(comments))
    return next((fix for fix in fixes if _only_suppresses(fix, diagnostic.rule, outcome, request)), None)


def _places(site: Site, span: Span) -> Iterator[Span]:
    places = [line_or_statement(site, span), statement_around(site, span)]
    if not isinstance(span.file, EmbeddedFile):
        yield from places
        return
    block = span.file.block
    if not block.is_message:  # A line can be added only where the host's lines are the block's own.
        lines = set(map(str.strip, block.text.text.split("\n")))
        yield from (each for each in places if each.file.line_span(each.line).text.strip() in lines)
    yield from (span.file.own(each) for each in block.stretches if each.start <= span.start <= each.end)


def _comment_above(place: Span, rule: str) -> Edit:
    file, number = place.file, place.line
    while number > 1 and file.line_span(number - 1).text.rstrip().endswith("\\"):
        number -= 1
    line = file.line_span(number)
    indent = line.text[: len(line.text) - len(line.text.lstrip(" \t"))]
    return Edit(line._replace(end=line.start), f"{indent}# condorlint: ignore[{rule}]\n")


def _only_suppresses(fix: Fix, rule: str, before: CheckResult, request: Request) -> bool:
    """Return whether the comment removes findings of the rule, and adds or swallows nothing."""
    draft = Overlay(request.disk, {each.file.path: each.data for each in rewritten([fix])})
    try:
        after = run_check(request._replace(disk=draft), CheckOptions(is_for_an_editor=True)).repair.outcome
    except InputError:
        return False
    old, new = ([each.rule for each in unfolded(outcome.diagnostics)] for outcome in (before, after))
    return (
        new.count(rule) < old.count(rule)
        and set(new) <= set(old)
        and _statement_count(after.sites) == _statement_count(before.sites)
    )


def _statement_count(sites: Sequence[Site]) -> int:
    return sum(len(document.statements) for site in sites for document in site.documents)
