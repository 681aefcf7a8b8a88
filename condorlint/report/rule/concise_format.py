"""`rule` with one line for each rule."""

from __future__ import annotations

import sys

from condorlint.lint.listing import RuleListing
from condorlint.report.formats import Display


def write(result: RuleListing, display: Display) -> None:
    sys.stdout.writelines(
        f"{page.rule.name}: {page.rule.severity.word}: {page.summary}\n" for page in result.pages
    )
