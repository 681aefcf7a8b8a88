"""`rule` on a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from condorlint.lint.listing import RuleListing
from condorlint.lint.pages import RulePage
from condorlint.report.formats import Display
from condorlint.report.severity_styles import SEVERITY_STYLES
from condorlint.report.terminal import BAD, DIM, GOOD, console_for, hanging, plain, print_lines, prose

_WIDEST_PROSE = 100
_NARROWEST_SUMMARY = 34  # With less room beside the names, summaries go below them.


def write(result: RuleListing, display: Display) -> None:
    console = console_for(display)
    if result.is_one_rule:
        print_lines(console, _page(result.pages[0], min(console.width, _WIDEST_PROSE)))
    else:
        _print_index(console, result.pages)


def _page(page: RulePage, width: int) -> Iterator[Text]:
    rule = page.rule
    yield Text.assemble((rule.name, "bold"), "  ", _severity(page), (f"  family {rule.family}", DIM))
    for paragraph in (page.summary, *page.paragraphs):
        yield Text()
        yield from hanging(Text(), prose(paragraph), width)
    for example in page.examples:
        version = f" (HTCondor {example.version})" if example.version else ""
        yield Text()
        yield Text(f"{example.title}{version}:", BAD if example.is_bad else GOOD)
        yield from (plain(f"    {line}".rstrip()) for line in example.text.splitlines())


def _print_index(console: Console, pages: Sequence[RulePage]) -> None:
    longest = max(len(page.rule.name) for page in pages)
    for family, members in groupby(sorted(pages, key=_family), _family):
        print_lines(console, [Text(family, "bold underline")])
        for page in members:
            lead = Text.assemble(f"  {page.rule.name:<{longest}}  ", _severity(page, 9))
            if console.width - lead.cell_len < _NARROWEST_SUMMARY:
                lead.rstrip()
                print_lines(console, [lead])
                lead = Text("      ")
            print_lines(console, hanging(lead, prose(page.summary), console.width))
        print_lines(console, [Text()])
    print_lines(console, [prose("`condorlint rule NAME` explains one.", DIM)])


def _family(page: RulePage) -> str:
    return page.rule.family


def _severity(page: RulePage, width: int = 0) -> Text:
    return Text(page.rule.severity.word.ljust(width), SEVERITY_STYLES[page.rule.severity])
