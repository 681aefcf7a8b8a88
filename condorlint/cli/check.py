"""`condorlint check`."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Sequence

import click

from condorlint.cli.output import FINE, FOUND, Output, examples, reporting
from condorlint.cli.site_options import site_options
from condorlint.config.options import Purpose
from condorlint.lint import baseline as baselines
from condorlint.lint.choice import FAIL_ON, RuleChoice, choose
from condorlint.lint.engine import CheckResult, check_targets
from condorlint.lint.fixing import Repair, repair, save
from condorlint.project.request import Request
from condorlint.project.settings import settings_for
from condorlint.project.targets import targets_of
from condorlint.project.workspace import Workspace
from condorlint.report import notices
from condorlint.report.safe_text import count
from condorlint.source.disk import Disk


def _names(_context: click.Context, _option: click.Parameter, texts: Sequence[str]) -> list[str]:
    return [name for text in texts for name in text.replace(",", " ").split()]


@click.command(
    "check",
    epilog=examples(
        "condorlint check config",
        "condorlint check --htcondor-version 24.0 --format concise /etc/condor/condor_config",
        "condorlint check --diff --unsafe-fixes config.d",
    ),
)
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option(
    "--select", multiple=True, metavar="RULES", callback=_names, help="Run only these rules or families."
)
@click.option(
    "--ignore", multiple=True, metavar="RULES", callback=_names, help="Leave out these rules or families."
)
@click.option(
    "--fail-on", type=click.Choice(FAIL_ON), help="The least severity that fails.  [default: warning]"
)
@click.option("--fix", is_flag=True, help="Apply the fixes that leave behaviour unchanged.")
@click.option("--unsafe-fixes", is_flag=True, help="With --fix or --diff, make the likely repairs too.")
@click.option("--diff", is_flag=True, help="Show the fixes as a diff, and write nothing.")
@click.option("--baseline", metavar="FILE", help="Report only findings that this baseline lacks.")
@click.option("--write-baseline", metavar="FILE", help="Accept all present findings, in this file.")
@click.option(
    "--skip-unrecognised", is_flag=True, help="Skip named files that are not HTCondor configuration."
)
@site_options(Purpose.CHECK, config=False)
@reporting("rich", "concise", "json", "sarif", "github", "gitlab")
def command(
    request: Request,
    output: Output,
    select: list[str],
    ignore: list[str],
    fail_on: str | None,
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    baseline: str | None,
    write_baseline: str | None,
) -> int:
    """Report what is wrong with a configuration.

    A PATH is a root file (condor_config), a folder to search, any other file, or - for standard input.
    """
    if (fix or diff) and "-" in request.paths:
        raise click.UsageError("--fix and --diff need files, not standard input")
    if unsafe_fixes and not (fix or diff):
        notices.notice("--unsafe-fixes changes nothing without --fix or --diff")
    settings = settings_for(request)
    choice = choose(settings, select, ignore, fail_on)
    baseline = None if write_baseline else baseline or settings.baseline
    accepted = frozenset() if baseline is None else baselines.read_baseline(request.disk, baseline)
    remarks: dict[str, None] = {}

    def check(disk: Disk) -> CheckResult:
        workspace = Workspace(request._replace(disk=disk), settings)
        outcome = _outcome(workspace, choice)
        remarks.update(dict.fromkeys(workspace.notices))
        return baselines.without_baseline(outcome, accepted)

    result = repair(request.disk, check, unsafe_fixes) if fix or diff else Repair([], check(request.disk))
    for remark in remarks:
        notices.notice(remark)
    notices.unread_notices(result.outcome.unread)
    if diff:
        return _show_diff(result, output)
    save(request.disk, result.changes)
    outcome = result.outcome
    if write_baseline:
        baselines.write_baseline(request.disk, write_baseline, outcome.diagnostics)
        notices.notice(f"wrote {count(len(outcome.diagnostics), 'finding')} to {write_baseline}")
        outcome = baselines.without_baseline(
            outcome, frozenset(each.fingerprint for each in outcome.diagnostics)
        )
    _report(outcome, output)
    return FOUND if outcome.fails(choice.fail_on) else FINE


def _outcome(workspace: Workspace, choice: RuleChoice) -> CheckResult:
    request = workspace.request
    is_a_file_list = not request.complete and not any(
        path == "-" or request.disk.is_folder(path) for path in request.paths
    )
    if request.skip_unrecognised and is_a_file_list:
        from condorlint.lint.hook import check_changed_files

        return check_changed_files(workspace, choice)
    return check_targets(targets_of(workspace), choice)


def _show_diff(result: Repair, output: Output) -> int:
    from condorlint.report.check.patches import unified_diff
    from condorlint.report.json_output import write_report

    patch = unified_diff(result.changes)
    if output.format == "json":
        write_report({"files": [change.file.path for change in result.changes], "diff": patch})
    else:
        sys.stdout.buffer.write(patch.encode("utf-8", "surrogateescape"))
    notices.notice(
        f"would fix {count(result.outcome.fixed, 'finding')} in {count(len(result.changes), 'file')}"
    )
    return FOUND if result.changes else FINE


def _report(outcome: CheckResult, output: Output) -> None:
    if output.format == "rich":
        from condorlint.report.check.rich_format import print_check

        print_check(output.console(), outcome)
    else:
        importlib.import_module(f"condorlint.report.check.{output.format}_format").write_check(outcome)
