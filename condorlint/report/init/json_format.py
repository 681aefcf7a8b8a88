"""`init` as JSON."""

from __future__ import annotations

from condorlint.init.first_settings import WrittenSettings
from condorlint.report.formats import Display
from condorlint.report.json_output import write_report


def write(result: WrittenSettings, display: Display) -> None:
    write_report({"path": result.path, "sites": result.sites, "doubtful_sites": result.doubtful})
