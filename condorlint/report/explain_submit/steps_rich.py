"""The steps of one job on the submit path, as lines for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text

from condorlint.catalog.version import Version
from condorlint.classad.aborts import abort_cause
from condorlint.classad.explain import Clause
from condorlint.classad.unparser import unparse, unparse_value
from condorlint.classad.values import Unknown
from condorlint.dry_runs.submissions import ExplainedTransform
from condorlint.pool.submit.changes import JobEdit, SubmitStage
from condorlint.pool.submit.job import Job
from condorlint.pool.submit.submit_requirements import RequirementCheck, RequirementResult
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import BAD, CAUTION, CODE, DIM, GOOD, plain, prose
from condorlint.source.characters import shorten

_HEADINGS = {
    SubmitStage.SUBMIT_ATTRS: "Site attributes (SUBMIT_ATTRS)",
    SubmitStage.COMMANDS: "Submit commands",
    SubmitStage.DEFAULTS: "Defaults for what the file leaves out",
    SubmitStage.RANK: "Rank",
    SubmitStage.FORCED_ATTRS: "Forced site attributes (+Name in SUBMIT_ATTRS)",
    SubmitStage.CUSTOM_ATTRS: "The file's own attributes (+Name)",
    SubmitStage.REQUIREMENTS: "Requirements",
    SubmitStage.QUEUE: "Arrival at the schedd",
    SubmitStage.ROUNDING: "Rounding",
    SubmitStage.TRANSFORMS: "Job transforms",
    SubmitStage.SUBMIT_REQUIREMENTS: "Submit requirements",
    SubmitStage.STORING: "As the queue stores it",
}
_RESULT_STYLES = {
    RequirementResult.PASSED: GOOD,
    RequirementResult.REFUSED: BAD,
    RequirementResult.NOT_REACHED: DIM,
}
_MAX_VALUE_CHARS = 600
_MAX_CLAUSES = 5


class StepLines(Rows):
    def __init__(self, version: Version, width: int) -> None:
        super().__init__(width)
        self._version = version

    def of(self, job: Job, transforms: Sequence[ExplainedTransform]) -> Iterator[Text]:
        changes = {stage: list(group) for stage, group in groupby(job.steps(), lambda change: change.stage)}
        for stage in changes.keys() & {SubmitStage.COMMANDS, SubmitStage.CUSTOM_ATTRS}:
            changes[stage].sort(key=lambda change: (change.span.path, change.span.start))
        for stage, heading in _HEADINGS.items():
            if stage is SubmitStage.TRANSFORMS:
                lines = [line for each in transforms for line in self._transform(each)]
            elif stage is SubmitStage.SUBMIT_REQUIREMENTS:
                lines = [line for each in job.checks for line in self._check(each)]
            else:
                lines = [line for each in changes.get(stage, ()) for line in self._change(each, 1)]
            if lines:
                yield from (Text(heading, "bold"), *lines, Text())

    def _change(self, change: JobEdit, depth: int) -> Iterator[Text]:
        if (
            change.stage in (SubmitStage.RANK, SubmitStage.REQUIREMENTS)
            and change.new
            and change.settings[1:]
        ):
            yield from self._parts(change)
            return
        body = plain(change.attribute, CODE)
        if change.new is not None:
            body.append(plain(f" = {shorten(change.new, _MAX_VALUE_CHARS)}"))
        elif not change.remark:
            body.append(" is removed")
        if change.old not in (None, change.new):
            body.append(plain(f"  (was {shorten(change.old or '', 40)})", DIM))
        if change.remark:
            body.append(prose(f"  ({change.remark})", CAUTION))
        knob = change.settings[0].name if change.settings and change.settings[0].is_knob else ""
        is_telling = change.stage in (SubmitStage.RANK, SubmitStage.REQUIREMENTS) and not change.remark
        yield from self.row(depth, body, change.span, knob if is_telling else "")

    def _parts(self, change: JobEdit) -> Iterator[Text]:
        operator = "+ " if change.stage is SubmitStage.RANK else "&& "
        for index, part in enumerate(change.settings):
            text = shorten(f"({part.text})" if part.name else part.text, _MAX_VALUE_CHARS)
            body = Text.assemble((operator if index else "", DIM), plain(text))
            yield from self.row(
                1, body, part.span, part.name if part.is_knob else "" if part.name else "generated"
            )

    def _transform(self, transform: ExplainedTransform) -> Iterator[Text]:
        application = transform.application
        listed, verdict = application.listed, application.verdict
        if verdict is None:
            said = prose(f"ignored: {listed.ignored}", CAUTION)
        elif isinstance(verdict, Unknown):
            said = plain(f"may apply: its REQUIREMENTS depend on {', '.join(verdict.reasons)}", CAUTION)
        elif application.is_applied:
            said = Text("failed", BAD) if application.failure else Text("applied", GOOD)
        else:
            said = Text(f"skipped: its REQUIREMENTS are {verdict.value}", DIM)
        yield from self.row(1, Text.assemble(plain(listed.name, "bold"), "  ", said), listed.span)
        yield from self._clauses(transform.why_skipped)
        for change in application.changes:
            yield from self._change(change, 2)
        for problem in application.skipped:
            yield from self.row(2, prose(f"line skipped: {problem.message}", CAUTION), problem.span)

    def _check(self, check: RequirementCheck) -> Iterator[Text]:
        requirement = check.requirement
        said = Text(check.result.value, _RESULT_STYLES.get(check.result, CAUTION))
        if check.unknowns:
            said.append(plain(f": it depends on {', '.join(check.unknowns)}"))
        elif check.result is RequirementResult.IGNORED:
            said.append(prose(f": {requirement.test.ignored}"))
        yield from self.row(1, Text.assemble(plain(requirement.name, "bold"), "  ", said), requirement.span)
        yield from self._clauses(check.clauses)
        for remark in check.remarks:
            yield from self.row(2, prose(remark, CAUTION))

    def _clauses(self, clauses: Sequence[Clause]) -> Iterator[Text]:
        for clause in clauses[:_MAX_CLAUSES]:
            written = unparse(clause.node)
            value = (
                abort_cause(self._version)
                if clause.aborted
                else shorten(unparse_value(clause.value, self._version))
            )
            readings = ", ".join(
                f"{each.name} = {shorten(unparse_value(each.value, self._version))}"
                for each in clause.readings[:_MAX_CLAUSES]
                if each.name != written
            )
            body = Text.assemble(plain(shorten(written, _MAX_VALUE_CHARS), CODE), plain(f" is {value}"))
            if written != value:
                yield from self.row(2, Text.assemble(body, plain(readings and f", with {readings}")))
        if clauses[_MAX_CLAUSES:]:
            yield from self.row(2, Text(f"... and {len(clauses) - _MAX_CLAUSES:,} more", DIM))
