"""One run of `check`: from a request to its findings and fixes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from condorlint.lint.baseline import read_baseline, without_baseline, write_baseline
from condorlint.lint.choice import RuleChoice, choose
from condorlint.lint.engine import CheckResult, check_targets
from condorlint.lint.findings import Severity
from condorlint.lint.fixing import Repair, repair
from condorlint.lint.habits import folded, unfolded
from condorlint.project.request import Request
from condorlint.project.settings import settings_for
from condorlint.project.targets import targets_of
from condorlint.project.workspace import Workspace
from condorlint.source.disk import Disk


class CheckOptions(NamedTuple):
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    fail_on: str | None = None
    baseline: str | None = None  # replaces the baseline of the settings
    uses_baseline: bool = True
    fixes: bool = False  # Work out the fixes, and report the findings that would remain after them.
    unsafe_fixes: bool = False


class CheckRun(NamedTuple):
    repair: Repair  # It has no changes unless fixes were asked for.
    notices: list[str]
    fail_on: Severity | None


def run_check(request: Request, options: CheckOptions) -> CheckRun:
    """Check what `request` names. No file is written."""
    settings = settings_for(request)
    choice = choose(settings, options.select, options.ignore, options.fail_on)
    baseline = (options.baseline or settings.baseline) if options.uses_baseline else None
    accepted = frozenset() if baseline is None else read_baseline(request.disk, baseline)
    notices: dict[str, None] = {}

    def check(disk: Disk) -> CheckResult:
        workspace = Workspace(request._replace(disk=disk), settings)
        outcome = _check_workspace(workspace, choice)
        notices.update(dict.fromkeys(workspace.notices))
        return without_baseline(outcome, accepted)

    result = (
        repair(request.disk, check, options.unsafe_fixes)
        if options.fixes
        else Repair([], check(request.disk))
    )
    result = result._replace(outcome=result.outcome._replace(diagnostics=folded(result.outcome.diagnostics)))
    return CheckRun(result, list(notices), choice.fail_on)


def accept_findings(disk: Disk, outcome: CheckResult, baseline: str) -> CheckResult:
    """Write every finding to the file `baseline`, and return the result as it is under that baseline."""
    outcome = outcome._replace(diagnostics=unfolded(outcome.diagnostics))
    write_baseline(disk, baseline, outcome.diagnostics)
    return without_baseline(outcome, frozenset(each.fingerprint for each in outcome.diagnostics))


def _check_workspace(workspace: Workspace, choice: RuleChoice) -> CheckResult:
    request = workspace.request
    is_a_file_list = not request.complete and not any(
        path == "-" or request.disk.is_folder(path) for path in request.paths
    )
    if request.skip_unrecognised and is_a_file_list:
        from condorlint.lint.hook import check_changed_files

        return check_changed_files(workspace, choice)
    return check_targets(targets_of(workspace), choice)
