"""`condorlint test`."""

from __future__ import annotations

import sys

import click

from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.output import FINE, FOUND, NO_ANSWER, examples, reporting
from condorlint.cli.site_options import site_options
from condorlint.config.options import Purpose
from condorlint.policy_tests.running import run_tests
from condorlint.project.request import Request
from condorlint.report import notices
from condorlint.report.formats import Display, draw


@click.command(
    "test",
    cls=SectionedCommand,
    epilog=examples(
        "condorlint test",
        "condorlint test tests/routes.condortest.toml --htcondor-version 25.7",
        "condorlint test --format junit > report.xml",
    ),
)
@click.argument("named", nargs=-1, metavar="[FILE|FOLDER]...")
@click.option("-v", "--verbose", is_flag=True, help="Explain failures with every edit and attribute.")
@site_options(Purpose.TEST, now=True)
@reporting("policy_tests")
def command(request: Request, display: Display, named: tuple[str, ...]) -> int:
    """Run the site's own tests of its policy.

    With no FILE, run every *.condortest.toml below this folder. --site and -c serve the tests that name
    no configuration.

    \b
    [[test]]
    name = "GPU jobs reach the GPU queue"
    job = "RequestGpus = 1"
    expect.route = "Gpu"
    """
    result = run_tests(request, named)
    for message in result.notices:
        notices.notice(message)
    draw("policy_tests", result, display)
    sys.stdout.flush()
    for message in result.errors:
        notices.error(message)
    if result.errors:
        return NO_ANSWER
    return FOUND if result.has_failures else FINE
