"""A rule's page, read from its docstring: a summary, paragraphs, then `Bad:` and `Good:` examples.

`Bad (24.0):` says that the example is meant for that version of HTCondor.
"""

from __future__ import annotations

import inspect
import re
import textwrap
from typing import NamedTuple

from condorlint.lint.registry import Rule

_HEADING = re.compile(r"^(Bad|Good)(?: \(([0-9.]+)\))?:\n", re.MULTILINE)


class PageExample(NamedTuple):
    is_bad: bool
    version: str | None
    text: str

    @property
    def title(self) -> str:
        return "Bad" if self.is_bad else "Good"


class RulePage(NamedTuple):
    rule: Rule
    summary: str
    paragraphs: list[str]
    examples: list[PageExample]


def page_of(rule: Rule) -> RulePage:
    prose, *rest = _HEADING.split(inspect.cleandoc(rule.docstring) + "\n")
    summary, *paragraphs = (" ".join(paragraph.split()) for paragraph in prose.strip().split("\n\n"))
    examples = [
        PageExample(title == "Bad", version, textwrap.dedent(text).strip("\n") + "\n")
        for title, version, text in zip(rest[::3], rest[1::3], rest[2::3])
    ]
    return RulePage(rule, summary, paragraphs, examples)
