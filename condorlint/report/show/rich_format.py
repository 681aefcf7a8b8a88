"""`show` on a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from rich.text import Text

from condorlint.config.knobs import Definition, Provider
from condorlint.dry_runs.knob_history import DefinitionFate, KnobHistory, ShowResult
from condorlint.report.certainty_rich import headline_lines
from condorlint.report.formats import Display
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import (
    BAD,
    CAUTION,
    CODE,
    DIM,
    GOOD,
    console_for,
    hanging,
    plain,
    print_lines,
    prose,
)
from condorlint.source.characters import shorten
from condorlint.source.wording import count, listed

_FATE_STYLES = {
    DefinitionFate.WINS: GOOD,
    DefinitionFate.EXTENDED: "green",
    DefinitionFate.UNDECIDED: CAUTION,
}
_MAX_QUOTED_CHARS = 300


def write(result: ShowResult, display: Display) -> None:
    console, basis = console_for(display), result.basis
    lines_of = _details if result.are_named else _brief
    print_lines(console, headline_lines(result.certainty, console.width))
    for history in result.histories:
        print_lines(console, lines_of(history, console.width))
    if not result.are_named:
        print_lines(console, [Text()])
    footer = f"Read {count(len(basis.files), 'file')} as {result.reader} of HTCondor {basis.version}."
    print_lines(console, hanging(Text(), plain(footer, DIM), console.width))


def _assignment(history: KnobHistory, width: int) -> list[Text]:
    name = plain(history.name, "bold")
    if "\n" not in (history.value or ""):
        return hanging(Text.assemble(name, " = "), plain(history.value or ""), width, Text("    "))
    body = (
        line for row in (history.value or "").split("\n") for line in hanging(Text("    "), plain(row), width)
    )
    return [Text.assemble(name, " @=end"), *body, Text("@end")]


def _brief(history: KnobHistory, width: int) -> list[Text]:
    rows = Rows(width)
    return rows.placed(_assignment(history, rows.width), _place(history.winner) if history.winner else "")


def _details(history: KnobHistory, width: int) -> Iterator[Text]:
    if history.value is not None:
        yield from _assignment(history, width)
    else:
        is_set = history.winner is not None and history.winner.provider is not Provider.DEFAULT
        guess = history.suggestion
        verdict = (" is empty", CAUTION) if is_set else (" is not defined", BAD)
        yield Text.assemble(plain(history.name, "bold"), verdict, prose(guess and f"; {guess}"))
    if not history.certainty.is_certain:
        doubts = prose(listed(history.certainty.depends_on))
        yield from hanging(Text("  depends on: ", CAUTION), doubts, width, Text("    "))
    if history.records:
        yield Text("  definitions, in load order:", DIM)
        yield from _records(history, width)
    if history.tree:
        yield Text("  expansion:", DIM)
        yield from _tree(history, width)
    yield Text()


def _records(history: KnobHistory, width: int) -> Iterator[Text]:
    for definition, fate, variables in history.records:
        style = _FATE_STYLES.get(fate, DIM)
        marker = "  > " if fate is DefinitionFate.WINS else "    "
        yield Text.assemble((marker, style), plain(_place(definition)), (f"  ({fate.value})", style))
        written = f"{definition.name} = {shorten(definition.written.text, _MAX_QUOTED_CHARS)}"
        yield from hanging(
            Text(" " * 8), plain(written, "" if fate in _FATE_STYLES else DIM), width, Text(" " * 12)
        )
        if variables:
            places = ", ".join(dict.fromkeys(each.place for each in variables))
            yield from hanging(Text(" " * 8), plain(f"filled in from {places}", DIM), width, Text(" " * 12))


def _place(definition: Definition) -> str:
    origin = definition.statement and definition.statement.name.origin()
    template = f", by {origin.via[0].name}" if origin and origin.via else ""
    return definition.span.place + template


def _tree(history: KnobHistory, width: int) -> Iterator[Text]:
    stems: list[str] = []
    for row in history.tree:
        del stems[row.depth :]
        above = "    " + "".join(stems[: width // 8])
        stems.append("   " if row.is_last else "│  ")
        body = plain(shorten(row.written), CODE)
        if row.value is None:
            body.append(" uses its default" if ":" in row.written else " is not defined", CAUTION)
        else:
            body.append(plain(f" = {shorten(row.value, _MAX_QUOTED_CHARS)}" if row.value else " is empty"))
        if row.definition is not None:
            body.append(plain(f"  {row.definition.span.place}", DIM))
        lead = Text(above + ("└─ " if row.is_last else "├─ "), DIM)
        yield from hanging(lead, body, width, Text(above + stems[-1] + "  ", DIM))
    if history.is_tree_cut:
        yield Text("    ... and more", DIM)
