"""`condorlint eval`."""

from __future__ import annotations

import click

from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.output import FINE, FOUND, examples, reporting
from condorlint.cli.site_options import require_one_standard_input, site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.evaluation import evaluate_expressions
from condorlint.project.request import Request
from condorlint.report.formats import Display, draw
from condorlint.report.listener import StandardErrorListener


@click.command(
    "eval",
    cls=SectionedCommand,
    epilog=examples(
        "condorlint eval '3 ?: 4 + 10'",
        "condorlint eval --my slot.ad --target job.ad -c config.d '$(START)'",
    ),
)
@click.argument("expressions", nargs=-1, required=True, metavar="EXPR...")
@click.option("--my", metavar="FILE", help="A file with the ad that MY means.")
@click.option("--target", metavar="FILE", help="A file with the ad that TARGET means.")
@site_options(Purpose.SHOW, now=True)
@reporting("evaluate")
def command(
    request: Request, display: Display, expressions: tuple[str, ...], my: str | None, target: str | None
) -> int:
    """Evaluate ClassAd expressions as HTCondor would.

    Macros are expanded only when --config or --site is given. Put -- before an EXPR that starts with a dash.
    """
    require_one_standard_input(request, {"the ad of --my": my, "the ad of --target": target})
    result = evaluate_expressions(request, expressions, my, target, StandardErrorListener(display))
    draw("evaluate", result, display)
    return FOUND if result.has_errors else FINE
