"""Write the parts of the docs that come from the code: `docs/rules.md` and `docs/report.svg`.

Run it from the top of the checkout, as `python -m scripts.generate_docs`.
"""

from __future__ import annotations

import io
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console

from condorlint.config.options import Purpose
from condorlint.lint.choice import choose
from condorlint.lint.engine import check_targets
from condorlint.lint.pages import RulePage, page_of
from condorlint.lint.registry import all_rules, families
from condorlint.project.request import Request
from condorlint.project.targets import targets_of
from condorlint.project.workspace import Workspace
from condorlint.report.formats import Display, draw
from condorlint.source.local_disk import LocalDisk

TOP = Path(__file__).resolve().parent.parent
PICTURED_RULES = ["per-job-requirement", "malformed-macro-reference"]
INTRODUCTION = """\
# Rules

<!-- Generated from the rules' docstrings by scripts/generate_docs.py. -->

`condorlint rule NAME` shows the same pages. `error` means that HTCondor refuses, aborts or drops the
thing; `warning` that it very probably does not do what was meant; `info` the rest. A finding is less
severe than its rule where the harm is less certain, as in a branch that this host does not take.
A family's name stands for all its rules in `--select`, `--ignore`, the settings and comments.
"""


def rules_page() -> str:
    pages = [page_of(rule) for rule in all_rules().values()]
    pages.sort(key=lambda page: families().index(page.rule.family))
    index = ["| Family | Rule | Severity | Finds |", "|---|---|---|---|", *map(_row, pages)]
    return "\n".join([INTRODUCTION, *index, *(line for page in pages for line in _section(page))]) + "\n"


def _row(page: RulePage) -> str:
    rule, summary = page.rule, page.summary.replace("|", "\\|")
    return f"| {rule.family} | [`{rule.name}`](#{rule.name}) | {rule.severity.word} | {summary} |"


def _section(page: RulePage) -> Iterator[str]:
    yield f"\n## {page.rule.name}"
    yield from (f"\n{paragraph}" for paragraph in (page.summary, *page.paragraphs))
    for example in page.examples:
        version = f", in HTCondor {example.version}" if example.version else ""
        yield f"\n{example.title}{version}:\n\n```text\n{example.text}```"


def report_picture() -> str:
    workspace = Workspace(Request(Purpose.CHECK, LocalDisk(TOP / "fixtures/demo")))
    outcome = check_targets(targets_of(workspace), choose(workspace.settings, PICTURED_RULES))
    console = Console(file=io.StringIO(), record=True, width=96, force_terminal=True)
    draw("check", outcome, Display("rich", console=console))
    picture = console.export_svg(title=f"condorlint check --select {','.join(PICTURED_RULES)}")
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)  # or some viewers drop the indents
    # Without Rich's web fonts the picture loads nothing from elsewhere.
    return picture[: picture.index("@font-face")] + picture[picture.index(".terminal-") :]


def main() -> None:
    (TOP / "docs/rules.md").write_text(rules_page(), encoding="utf-8")
    (TOP / "docs/report.svg").write_text(report_picture(), encoding="utf-8")


if __name__ == "__main__":
    main()
