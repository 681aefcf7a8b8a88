"""`check` as GitHub Actions workflow commands, which become annotations."""

from __future__ import annotations

import sys

from condorlint.lint.engine import CheckResult
from condorlint.lint.findings import Diagnostic, Severity
from condorlint.report.check.summary import explanation, what_was_found, what_was_read
from condorlint.report.formats import Display
from condorlint.report.notices import notice
from condorlint.report.safe_text import visible

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}


def write(result: CheckResult, display: Display) -> None:
    sys.stdout.writelines(_annotation(diagnostic) + "\n" for diagnostic in result.diagnostics)
    sys.stdout.writelines(f"::error title=condorlint::{_data(str(each))}\n" for each in result.failures)
    sys.stdout.flush()
    notice(f"{what_was_read(result)}: {what_was_found(result)}")


def _annotation(diagnostic: Diagnostic) -> str:
    span = diagnostic.span
    path = diagnostic.repository_path(span)
    properties: dict[str, object] = {"file": path, "line": span.line, "endLine": span.end_line}
    if span.line == span.end_line:  # GitHub takes columns only within one line.
        properties.update(col=span.column, endColumn=span.end_column)
    properties["title"] = f"condorlint ({diagnostic.rule})"
    listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items())
    message, *notes = explanation(diagnostic)
    lines = [f"{path}:{span.line}: {message}", *notes]  # The job's log shows this text, but no property.
    return f"::{_COMMANDS[diagnostic.severity]} {listed}::{'%0A'.join(map(_data, lines))}"


def _data(text: str) -> str:
    return visible(text).replace("%", "%25")


def _property(text: str) -> str:
    """Escape a property. Line breaks are kept, because GitHub finds the file by its exact name."""
    lines = "%0A".join(map(_data, text.split("\n")))
    return lines.replace(":", "%3A").replace(",", "%2C")
