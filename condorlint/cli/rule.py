"""`condorlint rule`."""

from __future__ import annotations

import click

from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.output import FINE, examples, reporting
from condorlint.lint.listing import list_rules
from condorlint.report.formats import Display, draw


@click.command(
    "rule", cls=SectionedCommand, epilog=examples("condorlint rule", "condorlint rule per-job-requirement")
)
@click.argument("name", required=False)
@reporting("rule")
def command(display: Display, name: str | None) -> int:
    """Explain a rule.

    With a family's NAME, list its rules; with none, list them all.
    """
    draw("rule", list_rules(name), display)
    return FINE
