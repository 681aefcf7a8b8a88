"""The edits that make one routed job, as lines for a terminal."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import groupby

from rich.text import Text

from condorlint.catalog.routing import STAMPS
from condorlint.catalog.version import Version
from condorlint.classad.values import Unknown
from condorlint.dry_runs.route_folding import PackagedWork
from condorlint.dry_runs.route_results import ExplainedPoll
from condorlint.pool.router.building import PRE, ROUTE, ROUTER
from condorlint.pool.router.explanation import ConditionResult, TransformGate
from condorlint.pool.router.hooks import HOOK
from condorlint.report.router.wording import clause_message
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import CAUTION, CODE, DIM, plain, prose
from condorlint.source.characters import shorten
from condorlint.source.files import NOWHERE, Span
from condorlint.source.traced import Traced
from condorlint.source.wording import count
from condorlint.transform.editing import AttributeEdit, EditStage

_MAX_CLAUSES = 5
_MAX_NEW_CHARS = 300
_MAX_OLD_CHARS = 80


def clause_lines(
    depth: int, finding: ConditionResult, condition: Traced | None, version: Version, rows: Rows
) -> Iterator[Text]:
    clauses = finding.clauses
    for clause in clauses[:_MAX_CLAUSES]:
        yield from rows.row(depth, prose(clause_message(clause, condition, version)))
    if len(clauses) > _MAX_CLAUSES:
        yield from rows.row(depth, Text(f"and {count(len(clauses) - _MAX_CLAUSES, 'more clause')}", DIM))


class EditLines:
    def __init__(self, explained: ExplainedPoll, version: Version, rows: Rows, verbose: bool) -> None:
        self._poll = explained.poll
        self._remarks = explained.remarks
        self._version = version
        self._rows = rows
        self._verbose = verbose
        self._packaged = PackagedWork() if verbose else explained.packaged
        self._folded = set(self._packaged.edits).difference(self._remarks)

    def lines(self) -> Iterator[Text]:
        """Draw the edits stage by stage, in the order in which the stages run."""
        poll, route = self._poll, self._poll.result.route
        if route is None:
            return
        runs = groupby(range(len(poll.edits)), lambda index: poll.edits[index].stage)
        by_stage = {stage: list(indexes) for stage, indexes in runs}
        first, last = self._routers_edits()
        for stage, indexes in by_stage.items():
            if stage.kind == HOOK:
                yield from self._stage(stage, NOWHERE, indexes)
        yield from self._by_router("the router", first)
        for gate in poll.gates:
            if gate.stage.kind == PRE:
                yield from self._gate(gate, by_stage.get(gate.stage, []))
        stage = EditStage(ROUTE, route.name)
        if poll.result.failure is None or stage in by_stage:
            yield from self._stage(stage, route.span, by_stage.get(stage, []))
        for gate in poll.gates:
            if gate.stage.kind != PRE:
                yield from self._gate(gate, by_stage.get(gate.stage, []))
        yield from self._by_router("the router, last", last)
        yield from self._not_shown()

    def _not_shown(self) -> Iterator[Text]:
        parts = []
        if self._folded:
            maker = "HTCondor-CE's package" if self._packaged.is_of_ce else "the base"
            parts.append(f"{count(len(self._folded), 'edit')} by {maker}")
        if not self._verbose and (routine := sum(edit.is_routine for edit in self._poll.edits)):
            parts.append(f"{count(routine, 'routine edit')} by the router")
        if parts:
            yield from self._rows.row(1, Text(f"and {' and '.join(parts)}; -v shows them", DIM))

    def _routers_edits(self) -> tuple[list[int], list[int]]:
        """Return the indexes of the router's own edits: those before the transforms, and those after them.

        The second group starts at the first stamp, since no transform's edit need stand between the two.
        """
        edits = self._poll.edits
        own = [index for index, edit in enumerate(edits) if edit.stage.kind == ROUTER]
        split = next((at for at, index in enumerate(own) if edits[index].attribute in STAMPS), len(own))
        return own[:split], own[split:]

    def _by_router(self, title: str, indexes: list[int]) -> Iterator[Text]:
        shown = [index for index in indexes if self._verbose or not self._poll.edits[index].is_routine]
        shown = [index for index in shown if index not in self._folded]
        if shown:
            yield Text(f"  {title}")
        for index in shown:
            yield from self._edit(index, NOWHERE)

    def _gate(self, gate: TransformGate, indexes: list[int]) -> Iterator[Text]:
        verdict = gate.finding.verdict
        if gate.stage in self._packaged.stages and self._folded.issuperset(indexes):
            return
        if gate.ran:
            yield from self._stage(gate.stage, gate.transform.span, indexes)
            return
        said = "may run: its REQUIREMENTS are unknown" if isinstance(verdict, Unknown) else "skipped"
        yield from self._stage(gate.stage, gate.transform.span, indexes, said)
        yield from clause_lines(2, gate.finding, gate.transform.requirements, self._version, self._rows)

    def _stage(self, stage: EditStage, span: Span, indexes: list[int], said: str = "") -> Iterator[Text]:
        title = Text.assemble(f"{stage.kind} ", plain(stage.name, "bold"))
        if said or not indexes:
            title.append(f"  {said or 'no edit'}", DIM)
        yield from self._rows.row(1, title, span)
        for index in indexes:
            if index not in self._folded:
                yield from self._edit(index, span)

    def _edit(self, index: int, heading: Span) -> Iterator[Text]:
        edit, rows = self._poll.edits[index], self._rows
        span = edit.span or NOWHERE
        if span.file is heading.file and span.file.editable:  # The heading has given the whole path.
            yield from rows.row(2, self._change(edit), cause=os.path.basename(span.place))
        else:
            yield from rows.row(2, self._change(edit), span)
        if edit.overwritten_by is not None and not edit.is_routine:
            later = self._poll.edits[edit.overwritten_by]
            who = "the router" if later.stage.kind == ROUTER else later.stage
            verb = "set again to" if edit.new is None else "overwritten with"
            what = "deleted" if later.new is None else f"{verb} `{shorten(later.new)}`"
            where = f" at {later.span.place}" if later.span else ""
            yield from rows.marked(3, "!", CAUTION, f"{what} by {who}{where}")
        if index in self._remarks:
            yield from rows.marked(3, "!", CAUTION, self._remarks[index])

    def _change(self, edit: AttributeEdit) -> Text:
        old = self._value(edit.old, "unset", _MAX_OLD_CHARS)
        new = self._value(edit.new, "deleted", _MAX_NEW_CHARS)
        name = plain(edit.attribute, CODE)
        if edit.old == edit.new:
            return Text.assemble(name, ": ", new, (" (unchanged)", DIM))
        if edit.overwritten_by is not None:
            new.stylize("strike")
        return Text.assemble(name, ": ", old, (" -> ", DIM), new)

    def _value(self, text: str | None, absent: str, most: int) -> Text:
        if text is None:
            return Text(f"({absent})", DIM)
        return plain(text if self._verbose else shorten(text, most))
