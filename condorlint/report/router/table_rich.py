"""What `routes` and `explain-route` both say on a terminal about the router as a whole."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.text import Text

from condorlint.pool.router.hooks import TRANSLATE, TRANSLATE_WARNING
from condorlint.pool.router.table import Hook, OmittedRoute, RouteOmission, RouteTable
from condorlint.report.rows_rich import Rows
from condorlint.report.snippets_rich import Mark, snippets
from condorlint.report.terminal import BAD, CAUTION, plain, prose
from condorlint.transform.problems import TransformProblem


def problem_lines(problem: TransformProblem, rows: Rows) -> Iterator[Text]:
    """Draw the line that has the problem, and the advice on how to fix it."""
    if problem.span.file.editable:
        for line in snippets([Mark(problem.span, "", BAD, is_primary=True)], rows.width - 2):
            yield Text.assemble("  ", line)
    if problem.help:
        yield from rows.marked(2, "help:", "bold", problem.help)


def idle_lines(table: RouteTable, rows: Rows) -> Iterator[Text]:
    """Explain why the router routes no job at all. Yield nothing if it does route jobs."""
    if table.enabled and not table.routes:
        yield from rows.marked(1, "!", BAD, "the router runs, but has no route to give a job")
    for problem in table.problems:
        yield Text()
        effect = Text(f"{problem.outcome.value.capitalize()}: ", BAD)
        yield from rows.row(0, Text.assemble(effect, prose(problem.message)))
        yield from problem_lines(problem, rows)


def omitted_lines(table: RouteTable, rows: Rows) -> list[Text]:
    return rows.section(
        "Routes that are not used", (x for each in table.omitted for x in _omitted(each, rows))
    )


def _omitted(omitted: OmittedRoute, rows: Rows) -> Iterator[Text]:
    style = BAD if omitted.kind in (RouteOmission.DROPPED, RouteOmission.UNDEFINED) else CAUTION
    title = Text.assemble(plain(omitted.name, "bold"), "  ", (omitted.kind.value, style))
    title.append(prose(f": {omitted.reason}"))
    problem = omitted.problem
    if problem is not None and omitted.kind is RouteOmission.DROPPED:
        yield from (*rows.row(1, title), *problem_lines(problem, rows))
        return
    yield from rows.row(1, title, omitted.span)
    if problem is not None:
        yield from rows.row(3, prose(f"if listed, {problem.outcome.value}: {problem.message}"), problem.span)


def hook_lines(heading: str, hooks: Sequence[Hook], rows: Rows) -> list[Text]:
    lines = []
    for hook in hooks:
        lines += rows.row(1, prose(f"{hook.knob}  `{hook.program.text}`"), hook.program.span())
        for each in hook.stand_ins:
            does = each.text if each.attribute is None else f"{each.attribute} = {each.text}"
            lines += rows.row(2, prose(f"stand-in: `{does}`"), each.span)
        if hook.event == TRANSLATE and not hook.stand_ins:
            lines += rows.marked(2, "!", CAUTION, TRANSLATE_WARNING)
    return rows.section(f"{heading} (condorlint never runs them)", lines)
