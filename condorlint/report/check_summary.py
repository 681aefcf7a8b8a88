"""The closing words of `check`: what was read, for which version, and what was found."""

from __future__ import annotations

from collections import Counter

from condorlint.lint.engine import Outcome
from condorlint.lint.findings import Severity
from condorlint.report.safe_text import count

_MAX_NAMED_FILES = 3


def versions_of(outcome: Outcome) -> list[str]:
    return [str(version) for version in sorted({site.version for site in outcome.sites})]


def what_was_read(outcome: Outcome) -> str:
    if not outcome.files:
        return "No HTCondor configuration to check"
    paths = [file.path for file in outcome.files]
    files = ", ".join(paths) if len(paths) <= _MAX_NAMED_FILES else count(len(paths), "file")
    names = [site.name for site in outcome.sites if site.name]
    sites = f" ({'site' if len(names) == 1 else 'sites'} {', '.join(names)})" if names else ""
    return f"Checked {files}{sites} for HTCondor {' and '.join(versions_of(outcome))}"


def what_was_found(outcome: Outcome) -> str:
    totals = Counter(each.severity for each in outcome.diagnostics)
    parts = [
        count(totals[severity], severity.word, "info" if severity is Severity.INFO else None)
        for severity in reversed(Severity)
        if totals[severity]
    ]
    return ", ".join(parts) or "no findings"


def remarks(outcome: Outcome) -> list[str]:
    fragments = [site for site in outcome.sites if not site.config.is_complete]
    if not fragments:
        return []
    subject = "This is" if len(fragments) == len(outcome.sites) else "Some of this is"
    return [f"{subject} part of a configuration, so names it lacks count as unknown (see --complete)."]
