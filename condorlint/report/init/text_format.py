"""`init` as plain sentences."""

from __future__ import annotations

import sys

from condorlint.init.first_settings import WrittenSettings
from condorlint.report.formats import Display
from condorlint.report.safe_text import visible
from condorlint.source.wording import count


def write(result: WrittenSettings, display: Display) -> None:
    lines = [f"Wrote {result.path}, from a look at {count(result.files, 'configuration file')}."]
    if result.sites:
        lines.append(f"Sites: {', '.join(result.sites)}.")
    if result.doubtful:
        lines.append(f"Commented out, each with the reason: {', '.join(result.doubtful)}.")
    if not result.sites:
        lines.append(
            "No site is declared; the file says what to write. Until then, files are checked as found."
        )
    if result.sites and result.left_out:
        lines.append(f"In no site: {count(result.left_out, 'file')}, which `condorlint check .` covers too.")
    lines.append("Look it over, then run `condorlint check`.")
    sys.stdout.writelines(visible(line) + "\n" for line in lines)
