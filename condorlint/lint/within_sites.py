"""Checking some files as part of their sites, and reporting only on them."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.lint.choice import RuleChoice
from condorlint.lint.engine import CheckResult, check_targets
from condorlint.lint.findings import Diagnostic
from condorlint.project.affected import affected_sites
from condorlint.project.targets import Target, targets_of
from condorlint.project.workspace import Workspace
from condorlint.source.files import Span


def check_within_sites(workspace: Workspace, choice: RuleChoice) -> CheckResult:
    """Check each named file within its sites, as an editor wants, and report only on those files."""
    request = workspace.request
    if request.site is not None:
        workspace.named_site(request.site)
    targets = [Target(site) for site in affected_sites(workspace, request.paths)]
    if not targets and not request.skip_unrecognised:
        targets = targets_of(workspace)
    outcome = check_targets(targets, choice)
    named = set(map(request.disk.real_path, request.paths))
    return narrowed(outcome, named, ())._replace(editable=outcome.editable)  # A fix may reach other files.


def narrowed(outcome: CheckResult, named: set[str], caused: Sequence[Diagnostic]) -> CheckResult:
    """Keep only what concerns the files whose real paths are in `named`, and the `caused` findings."""
    kept = {each.fingerprint for each in caused}
    diagnostics = [
        each for each in outcome.diagnostics if _lies_in(each.span, named) or each.fingerprint in kept
    ]
    filled = {
        each.file
        for site in outcome.sites
        for each in site.all_documents
        if any(file.real_path in named for file in each.inputs)
    }
    with_findings = {each.span.outermost.file for each in diagnostics}
    return outcome._replace(
        diagnostics=diagnostics,
        files=[file for file in outcome.files if file.real_path in named or file in with_findings | filled],
        editable=frozenset(file for file in outcome.editable if file.real_path in named),
        unread=[each for each in outcome.unread if _lies_in(each.span, named)],
    )


def _lies_in(span: Span, files: set[str]) -> bool:
    """Return whether `span`, or a tag that printed it, is in one of the files with these real paths."""
    return any(each.file.real_path in files for each in span.outwards)
