"""`eval` on a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

from condorlint.dry_runs.evaluation import EvalResult
from condorlint.report.evaluate.concise_format import answer_line
from condorlint.report.snippets_rich import Mark, snippets
from condorlint.report.terminal import BAD, CAUTION, DIM, hanging, plain, print_lines, prose


def print_answers(console: Console, answers: Sequence[EvalResult]) -> None:
    for answer in answers:
        print_lines(console, _lines(answer, console.width, names_expression=len(answers) > 1))


def _lines(answer: EvalResult, width: int, names_expression: bool) -> Iterator[Text]:
    if answer.at is not None:
        yield from hanging(Text("error: ", BAD), prose(answer.error, "bold"), width)
        yield from snippets([Mark(answer.at, "", BAD, is_primary=True)], width)
    else:
        style = CAUTION if answer.value in (None, "undefined") else BAD if answer.value == "error" else "bold"
        lead = plain(f"{answer.expression}  =>  " if names_expression else "", DIM)
        yield Text.assemble(lead, plain(answer_line(answer), style))
    if answer.expanded != answer.expression:
        yield from hanging(Text("  expands to: ", DIM), plain(answer.expanded, DIM), width)
    if answer.note:
        yield plain(f"  {answer.note}", DIM)
