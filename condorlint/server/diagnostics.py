"""The findings of `check`, and its errors, as the protocol's diagnostics."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from lsprotocol import types

from condorlint.lint.engine import CheckResult
from condorlint.lint.findings import Diagnostic, Severity
from condorlint.lint.habits import unfolded
from condorlint.lint.running import CheckOptions, run_check
from condorlint.report.check.summary import sites_suffix
from condorlint.report.safe_text import visible
from condorlint.server.buffers import Buffer, Snapshot
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError
from condorlint.source.files import Span

SOURCE = "condorlint"
_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFO: types.DiagnosticSeverity.Information,
}


class Obstacle(NamedTuple):
    """An error that keeps files from being checked, such as one in the settings."""

    message: str
    uri: str | None = None  # of the file that has it, if any
    diagnostic: types.Diagnostic | None = None


class BufferReport(NamedTuple):
    version: int | None
    diagnostics: list[types.Diagnostic]
    obstacles: list[Obstacle]
    notices: list[str]  # what `check` writes to standard error


def reports_on(snapshot: Snapshot, buffers: Sequence[Buffer]) -> dict[str, BufferReport]:
    """Check open files that have one home. Return a report for each, by its URI."""
    request = snapshot.request(*buffers)
    try:
        run = run_check(request, CheckOptions(is_for_an_editor=True))
    except InputError as error:
        if len(buffers) > 1:  # It may concern only some of them.
            return {each.uri: reports_on(snapshot, [each])[each.uri] for each in buffers}
        return {
            buffers[0].uri: BufferReport(
                buffers[0].version, [], [_obstacle(snapshot, request.disk, error)], []
            )
        }
    outcome = run.repair.outcome
    obstacles = [_obstacle(snapshot, request.disk, each) for each in outcome.failures]
    notices = [*run.notices, *(f"{each.span.place}: {each.name} is not read" for each in outcome.unread)]
    return {
        each.uri: BufferReport(
            each.version, [shown for _, shown in placed(snapshot, each, outcome)], obstacles, notices
        )
        for each in buffers
    }


def placed(
    snapshot: Snapshot, buffer: Buffer, outcome: CheckResult
) -> list[tuple[Diagnostic, types.Diagnostic]]:
    """Return the findings in one file. One in a variable's value is also at the tag that prints it."""
    real_path, found = snapshot.real_path(buffer), []
    for each in unfolded(outcome.diagnostics):
        if span := next((one for one in each.span.outwards if one.file.real_path == real_path), None):
            found.append((each, _diagnostic(snapshot, each, span)))
    return found


def _diagnostic(snapshot: Snapshot, diagnostic: Diagnostic, span: Span) -> types.Diagnostic:
    finding = diagnostic.finding
    sites = sites_suffix(diagnostic)
    notes = {
        "expands to": finding.expands_to,
        "effect": finding.effect,
        "help": finding.help or (finding.fix.title if finding.fix else ""),
    }
    lines = [finding.message + sites, *(f"{name}: {text}" for name, text in notes.items() if text)]
    related = [
        types.DiagnosticRelatedInformation(location, visible(label.message) or "here")
        for label in (finding.at, *finding.related)
        if label.span != span and (location := snapshot.location(label.span))
    ]
    return types.Diagnostic(
        snapshot.range(span),
        "\n".join(map(visible, lines)),
        severity=_SEVERITIES[diagnostic.severity],
        code=diagnostic.rule,
        source=SOURCE,
        related_information=related or None,
    )


def _obstacle(snapshot: Snapshot, disk: Disk, error: InputError) -> Obstacle:
    message = visible(str(error))
    if error.path is None or not disk.is_file(error.path):
        return Obstacle(message)
    where = types.Range(types.Position(0, 0), types.Position(0, 0))
    with suppress(InputError):
        file = disk.read(disk.absolute(error.path))
        where = snapshot.range(file.line_span(min(error.line or 1, len(file.line_starts))))
    diagnostic = types.Diagnostic(where, visible(error.cause), _SEVERITIES[Severity.ERROR], source=SOURCE)
    return Obstacle(message, snapshot.uri(disk.real_path(error.path)), diagnostic)
