"""A command's help, with its own options first and the shared ones under their headings."""

from __future__ import annotations

import click


class SiteOption(click.Option):
    """An option that says which configuration to read, and how."""


class OutputOption(click.Option):
    """An option that says how to report."""


_TITLES: dict[type, str] = {SiteOption: "Configuration", OutputOption: "Output"}


class SectionedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title in ("Options", *_TITLES.values()):
            options = (each for each in self.get_params(ctx) if _TITLES.get(type(each), "Options") == title)
            if records := [record for each in options if (record := each.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(records)
