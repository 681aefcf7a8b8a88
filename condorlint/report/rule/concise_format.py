"""`rule` with one line for each rule."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from condorlint.lint.pages import RulePage


def write_pages(pages: Sequence[RulePage]) -> None:
    sys.stdout.writelines(f"{page.rule.name}: {page.rule.severity.word}: {page.summary}\n" for page in pages)
