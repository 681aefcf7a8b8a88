"""`eval` on a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from rich.text import Text

from condorlint.dry_runs.evaluation import EvalAnswer, EvalResult
from condorlint.report.certainty_rich import headline_lines
from condorlint.report.evaluate.wording import answer_line
from condorlint.report.formats import Display
from condorlint.report.snippets_rich import Mark, snippets
from condorlint.report.terminal import BAD, CAUTION, DIM, console_for, hanging, plain, print_lines, prose
from condorlint.source.wording import listed


def write(result: EvalResult, display: Display) -> None:
    console = console_for(display)
    print_lines(console, headline_lines(result.certainty, console.width))
    for answer in result.answers:
        print_lines(console, _lines(answer, console.width, names_expression=len(result.answers) > 1))


def _lines(answer: EvalAnswer, width: int, names_expression: bool) -> Iterator[Text]:
    if answer.at is not None:
        yield from hanging(Text("error: ", BAD), prose(answer.error, "bold"), width)
        yield from snippets([Mark(answer.at, "", BAD, is_primary=True)], width)
    else:
        style = CAUTION if answer.value in (None, "undefined") else BAD if answer.value == "error" else "bold"
        lead = plain(f"{answer.expression}  =>  " if names_expression else "", DIM)
        yield Text.assemble(lead, plain(answer_line(answer), style))
    if names_expression and not answer.certainty.is_certain:
        yield from hanging(Text("  depends on: ", CAUTION), prose(listed(answer.certainty.depends_on)), width)
    if answer.expanded != answer.expression:
        yield from hanging(Text("  expands to: ", DIM), plain(answer.expanded, DIM), width)
    if answer.note:
        yield plain(f"  {answer.note}", DIM)
