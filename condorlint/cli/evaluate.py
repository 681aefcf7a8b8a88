"""`condorlint eval`."""

from __future__ import annotations

import click

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.adfiles.reader import read_one_ad
from condorlint.classad.evaluator import Evaluator
from condorlint.cli.output import FINE, FOUND, Output, examples, reporting
from condorlint.cli.site_options import open_site, site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.evaluation import answer
from condorlint.pool.evaluation import evaluator_for
from condorlint.project.request import Request
from condorlint.project.settings import find_settings
from condorlint.report.evaluate import concise_format as eval_concise
from condorlint.report.evaluate import json_format as eval_json


@click.command(
    "eval",
    epilog=examples(
        "condorlint eval '3 ?: 4 + 10'",
        "condorlint eval --my slot.ad --target job.ad -c config.d '$(START)'",
    ),
)
@click.argument("expressions", nargs=-1, required=True, metavar="EXPR...")
@click.option("--my", metavar="AD", help="A file with the ad that MY means.")
@click.option("--target", metavar="AD", help="A file with the ad that TARGET means.")
@site_options(Purpose.SHOW, now=True)
@reporting("rich", "concise", "json")
def command(
    request: Request, output: Output, expressions: tuple[str, ...], my: str | None, target: str | None
) -> int:
    """Evaluate ClassAd expressions as HTCondor would.

    Macros are expanded only when --config or --site is given. Put -- before an EXPR that starts with a dash.
    """
    if [*request.paths, my, target].count("-") > 1:
        raise click.UsageError("standard input can hold only one of the two ads and the configuration")
    config = open_site(request).config if request.paths or request.site else None
    if config is None:
        evaluator = Evaluator(
            request.version or find_settings(request.disk).version or DEFAULT_VERSION, now=request.now
        )
    else:
        evaluator = evaluator_for(config, request.now)
    my_ad, target_ad = (
        None if path is None else read_one_ad(request.disk, path, evaluator.version) for path in (my, target)
    )
    answers = [answer(expression, evaluator, my_ad, target_ad, config) for expression in expressions]
    if output.format == "json":
        eval_json.write_answers(answers)
    elif output.format == "concise":
        eval_concise.write_answers(answers)
    else:
        from condorlint.report.evaluate.rich_format import print_answers

        print_answers(output.console(), answers)
    return FOUND if any(each.error for each in answers) else FINE
