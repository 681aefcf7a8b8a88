"""The reports and their formats, and the one function that draws a result.

Each report has a folder, with a module `<format>_format.py` for each of its formats. The only public name
in such a module is `write(result, display)`. Modules are imported on first use, because Rich loads slowly.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, NamedTuple

from condorlint.report.ci_guard import guarded_output

if TYPE_CHECKING:
    from rich.console import Console

# By folder. The first format of each report is its default.
FORMATS = {
    "autocluster": ("rich", "concise", "json"),
    "check": ("rich", "concise", "json", "sarif", "github", "gitlab"),
    "diff": ("rich", "json", "markdown"),
    "error": ("text", "json"),
    "evaluate": ("rich", "concise", "json"),
    "explain_access": ("rich", "concise", "json"),
    "explain_match": ("rich", "concise", "json"),
    "explain_policy": ("rich", "concise", "json"),
    "explain_route": ("rich", "concise", "json"),
    "explain_submit": ("rich", "concise", "json"),
    "fixes": ("text", "json"),
    "groups": ("rich", "concise", "json"),
    "init": ("text", "json"),
    "migrate": ("rich", "concise", "json"),
    "policy_tests": ("rich", "concise", "json", "junit"),
    "routes": ("rich", "concise", "json"),
    "rule": ("rich", "concise", "json"),
    "show": ("rich", "concise", "json"),
    "slots": ("rich", "concise", "json"),
}


class Display(NamedTuple):
    """How a result is to be drawn."""

    format: str
    color: str = "auto"  # or "always" or "never"
    verbose: bool = False
    console: Console | None = None  # where the Rich format draws, in place of standard output


def draw(report: str, result: object, display: Display) -> None:
    """Draw `result` in `display.format`, or in the report's default format if it lacks that one."""
    formats = FORMATS[report]
    name = display.format if display.format in formats else formats[0]
    with guarded_output(name):
        importlib.import_module(f"condorlint.report.{report}.{name}_format").write(result, display)
