"""`condorlint rule`."""

from __future__ import annotations

import click

from condorlint.cli.output import FINE, Output, examples, reporting
from condorlint.lint.choice import rules_named
from condorlint.lint.pages import page_of
from condorlint.lint.registry import all_rules
from condorlint.report.rule import concise_format as rule_concise
from condorlint.report.rule import json_format as rule_json


@click.command("rule", epilog=examples("condorlint rule", "condorlint rule per-job-requirement"))
@click.argument("name", required=False)
@reporting("rich", "concise", "json")
def command(output: Output, name: str | None) -> int:
    """Explain a rule.

    With a family's NAME, list its rules; with none, list them all.
    """
    names = list(all_rules()) if name is None else sorted(rules_named([name]))
    pages = [page_of(all_rules()[each]) for each in names]
    if output.format == "json":
        rule_json.write_pages(pages)
    elif output.format == "concise":
        rule_concise.write_pages(pages)
    else:
        from condorlint.report.rule.rich_format import print_index, print_page

        if name in all_rules():
            print_page(output.console(), pages[0])
        else:
            print_index(output.console(), pages)
    return FINE
