"""`condorlint check`."""

from __future__ import annotations

import importlib
from collections.abc import Sequence

import click

from condorlint.cli.output import FINE, FOUND, Output, examples, reporting
from condorlint.cli.site_options import site_options
from condorlint.config.options import Purpose
from condorlint.lint.choice import FAIL_ON, choose
from condorlint.lint.engine import Outcome, check_targets
from condorlint.project.request import Request
from condorlint.project.targets import targets_of
from condorlint.project.workspace import Workspace
from condorlint.report import notices


def _names(_context: click.Context, _option: click.Parameter, texts: Sequence[str]) -> list[str]:
    return [name for text in texts for name in text.replace(",", " ").split()]


@click.command(
    "check",
    epilog=examples(
        "condorlint check config",
        "condorlint check --htcondor-version 24.0 --format concise /etc/condor/condor_config",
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
@click.option(
    "--skip-unrecognised", is_flag=True, help="Skip named files that are not HTCondor configuration."
)
@site_options(Purpose.CHECK, config=False)
@reporting("rich", "concise", "json")
def command(
    request: Request, output: Output, select: list[str], ignore: list[str], fail_on: str | None
) -> int:
    """Report what is wrong with a configuration.

    A PATH is a root file (condor_config), a folder to search, any other file, or - for standard input.
    """
    workspace = Workspace(request)
    choice = choose(workspace.settings, select, ignore, fail_on)
    outcome = check_targets(targets_of(workspace), choice)
    for message in workspace.notices:
        notices.notice(message)
    notices.unread_notices(outcome.unread)
    _report(outcome, output)
    return FOUND if outcome.fails(choice.fail_on) else FINE


def _report(outcome: Outcome, output: Output) -> None:
    if output.format == "rich":
        from condorlint.report.check_rich import print_check

        print_check(output.console(), outcome)
    else:
        importlib.import_module(f"condorlint.report.check_{output.format}").write_check(outcome)
