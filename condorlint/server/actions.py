"""Fixes and suppression comments as code actions."""

from __future__ import annotations

from collections.abc import Iterator

from lsprotocol import types

from condorlint.lint.findings import Fix
from condorlint.lint.rewriting import edits_by_file
from condorlint.lint.running import CheckOptions, run_check
from condorlint.lint.safety import can_be_made
from condorlint.lint.suppressing import suppressing
from condorlint.report.safe_text import unicode_text, visible
from condorlint.server.buffers import Buffer, Snapshot
from condorlint.server.diagnostics import placed

QUICK_FIX = types.CodeActionKind.QuickFix.value
FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.condorlint"
_MAX_SUPPRESSIONS = 5  # Each costs a check, and a selection may hold hundreds of findings.


def shares_a_line(one: types.Range, other: types.Range) -> bool:
    return one.start.line <= other.end.line and other.start.line <= one.end.line


def quick_fixes(snapshot: Snapshot, buffer: Buffer, lines: types.Range) -> list[types.CodeAction]:
    """Return the fixes of the findings on those lines, and then their suppression comments."""
    request, options = snapshot.request(buffer), CheckOptions(is_for_an_editor=True)
    outcome = run_check(request, options._replace(shows_fixes=True)).repair.outcome
    found = [pair for pair in placed(snapshot, buffer, outcome) if shares_a_line(pair[1].range, lines)]
    actions: list[types.CodeAction] = []
    for each, shown in found:
        if (fix := each.finding.fix) and can_be_made(fix, outcome.editable):
            actions += _actions(snapshot, fix, shown, is_preferred=fix.is_safe)
    for each, shown in found[:_MAX_SUPPRESSIONS]:
        if comment := suppressing(each, outcome, request):
            actions += _actions(snapshot, comment, shown, is_preferred=False)
    return list({(each.title, repr(each.edit)): each for each in actions}.values())


def _actions(
    snapshot: Snapshot, fix: Fix, shown: types.Diagnostic, *, is_preferred: bool
) -> Iterator[types.CodeAction]:
    """Yield the action for a fix, unless it writes bytes that are not text, which no message can carry."""
    changes = {
        snapshot.uri(file.real_path or ""): [types.TextEdit(snapshot.range(at), text) for at, text in edits]
        for file, edits in edits_by_file([fix]).items()
    }
    if all(unicode_text(each.replacement) == each.replacement for each in fix.edits):
        title = fix.title[:1].upper() + fix.title[1:] + ("" if fix.is_safe else " (may change behaviour)")
        yield types.CodeAction(
            visible(title), QUICK_FIX, [shown], is_preferred, edit=types.WorkspaceEdit(changes)
        )


def all_safe_fixes(snapshot: Snapshot, buffer: Buffer) -> list[types.CodeAction]:
    """Return the action that does to this file what `check --fix` would, if that is anything."""
    changes = run_check(
        snapshot.request(buffer), CheckOptions(fixes=True, is_for_an_editor=True)
    ).repair.changes
    edits = {
        snapshot.uri(file.real_path or ""): [types.TextEdit(snapshot.range(file.whole), text)]
        for file, text in changes
    }
    if not changes or any(unicode_text(text) != text for _, text in changes):
        return []
    return [types.CodeAction("Make every safe fix", FIX_ALL, edit=types.WorkspaceEdit(edits))]
