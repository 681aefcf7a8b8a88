"""What `init` wrote."""

from __future__ import annotations

import sys

from condorlint.init.first_settings import WrittenSettings
from condorlint.project.settings import SETTINGS_NAME
from condorlint.report.json_output import write_report
from condorlint.report.safe_text import count, visible


def write_text(written: WrittenSettings) -> None:
    lines = [f"Wrote {SETTINGS_NAME}, from a look at {count(written.files, 'configuration file')}."]
    if written.sites:
        lines.append(f"Sites: {', '.join(written.sites)}.")
    if written.doubtful:
        lines.append(f"Commented out, each with the reason: {', '.join(written.doubtful)}.")
    if written.sites and written.left_out:
        lines.append(f"In no site: {count(written.left_out, 'file')}, which `condorlint check .` covers too.")
    lines.append("Look it over, then run `condorlint check`.")
    sys.stdout.writelines(visible(line) + "\n" for line in lines)


def write_json(written: WrittenSettings) -> None:
    write_report({"path": SETTINGS_NAME, "sites": written.sites, "doubtful_sites": written.doubtful})
