"""An error on standard error, and as a JSON object for the program that reads standard output."""

from __future__ import annotations

from condorlint.report import notices
from condorlint.report.formats import Display
from condorlint.report.json_output import write_report


def write(result: str, display: Display) -> None:
    notices.error(result)
    write_report({"error": result})
