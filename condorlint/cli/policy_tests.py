"""`condorlint test`."""

from __future__ import annotations

import importlib
import sys

import click

from condorlint.cli.output import FINE, FOUND, NO_ANSWER, Output, examples, reporting
from condorlint.cli.site_options import site_options
from condorlint.config.options import Purpose
from condorlint.policy_tests.running import run_tests
from condorlint.project.request import Request
from condorlint.report import notices


@click.command(
    "test",
    epilog=examples(
        "condorlint test",
        "condorlint test tests/routes.condortest.toml --htcondor-version 25.7",
        "condorlint test --format junit > report.xml",
    ),
)
@click.argument("named", nargs=-1, metavar="[FILE|FOLDER]...")
@click.option("-v", "--verbose", is_flag=True, help="Explain failures with every edit and attribute.")
@site_options(Purpose.DRY_RUN, now=True)
@reporting("rich", "concise", "json", "junit")
def command(request: Request, output: Output, named: tuple[str, ...], verbose: bool) -> int:
    """Run the site's own tests of its policy.

    With no FILE, run every *.condortest.toml below this folder. --site and -c serve the tests that name
    no configuration.

    \b
    [[test]]
    name = "GPU jobs reach the GPU queue"
    job = "RequestGpus = 1"
    expect.route = "Gpu"
    """
    outcome = run_tests(request, named)
    for message in outcome.notices:
        notices.notice(message)
    report = importlib.import_module(f"condorlint.report.policy_tests.{output.format}_format")
    if output.format == "rich":
        report.print_tests(output.console(), outcome, verbose)
    else:
        report.write_tests(outcome)
    sys.stdout.flush()
    for message in outcome.errors:
        notices.error(message)
    return NO_ANSWER if outcome.errors else FOUND if any(each.failures for each in outcome.results) else FINE
