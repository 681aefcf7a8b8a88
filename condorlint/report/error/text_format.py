"""An error on standard error alone."""

from __future__ import annotations

from condorlint.report import notices
from condorlint.report.formats import Display


def write(result: str, display: Display) -> None:
    notices.error(result)
