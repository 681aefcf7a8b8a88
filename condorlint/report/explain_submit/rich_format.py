"""`explain-submit` on a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

from condorlint.dry_runs.submissions import SubmitReport
from condorlint.pool.submit.changes import SubmitNote, SubmitStage
from condorlint.pool.submit.schedd import Job
from condorlint.pool.submit.submission import Submission
from condorlint.pool.submit.transfer import ASSUMED_KIB
from condorlint.report.explain_submit.concise_format import outcome_line
from condorlint.report.explain_submit.steps_rich import StepLines
from condorlint.report.safe_text import count
from condorlint.report.snippets_rich import Mark, snippets
from condorlint.report.terminal import BAD, CAUTION, DIM, GOOD, hanging, plain, print_lines, prose
from condorlint.source.characters import shorten
from condorlint.source.holes import hole_labels

_IN_DETAIL = 5  # submissions
_MAX_ROWS = 10
_ALWAYS_DIFFERENT = ("clusterid", "procid", "globaljobid")


def print_submissions(console: Console, report: SubmitReport, shows_ad: bool) -> None:
    steps = StepLines(report.policy, console.width)
    for submission in report.submissions[:_IN_DETAIL]:
        print_lines(console, _submission(report, submission, steps, shows_ad))
    print_lines(console, _tally(report.submissions, steps))
    print_lines(console, _footer(report, steps))


def _submission(
    report: SubmitReport, submission: Submission, steps: StepLines, shows_ad: bool
) -> Iterator[Text]:
    if not submission.jobs:
        yield from (plain(f"{report.path} queues no job.", "bold"), Text())
        return
    job = submission.refused_job or submission.jobs[0]
    among = f", one of {submission.size:,}" if submission.size > 1 else ""
    title = Text.assemble(plain(f"Job {job.id}", "bold"), plain(f" of {report.path}{among}"))
    yield from (*hanging(Text(), title, steps.width), Text())
    yield from list(steps.of(job)) or (Text("No rounding rule, transform or requirement touches it."), Text())
    if submission.refusal is None:
        yield from _other_jobs(job, submission.jobs, steps)
    yield from _notes("Not modelled", submission.unmodelled, steps)
    yield from _notes("Warnings from condor_submit", submission.warnings, steps)
    if shows_ad:
        attributes = sorted(job.ad.entries.items())
        yield from (
            Text("The ad", "bold"),
            *(plain(f"  {name} = {text}") for _, (name, text) in attributes),
            Text(),
        )
    yield from _verdict(submission, steps)
    yield Text()


def _other_jobs(shown: Job, jobs: Sequence[Job], steps: StepLines) -> Iterator[Text]:
    differing = [(job, differences) for job in jobs if (differences := _differences(shown, job))]
    if not differing:
        return
    yield Text("Where the other jobs differ", "bold")
    for job, differences in differing[:_MAX_ROWS]:
        yield from hanging(plain(f"  {job.id}  ", "bold"), plain("; ".join(differences)), steps.width)
    if differing[_MAX_ROWS:]:
        yield Text(f"  ... and {len(differing) - _MAX_ROWS:,} more; --format json has them all", DIM)
    yield Text()


def _differences(shown: Job, job: Job) -> list[str]:
    changed = [
        f"{name} = {shorten(text)}"
        for key, (name, text) in job.ad.entries.items()
        if key not in _ALWAYS_DIFFERENT and shown.ad.text(key) != text
    ]
    return changed + [f"no {name}" for name, _ in shown.ad.items() if name not in job.ad]


def _notes(heading: str, notes: Sequence[SubmitNote], steps: StepLines) -> Iterator[Text]:
    if notes:
        yield Text(heading, "bold")
        for note in notes:
            yield from steps.row(1, prose(note.message), note.span)
        yield Text()


def _verdict(submission: Submission, steps: StepLines) -> Iterator[Text]:
    refusal, messages = submission.refusal, submission.messages
    if refusal is None:
        verdict = Text("Accepted", CAUTION if submission.unknowns else GOOD)
        verdict.append(plain(f", with {count(len(messages), 'warning')}" if messages else ""))
    else:
        stages = list(SubmitStage)
        is_early = stages.index(refusal.stage) < stages.index(SubmitStage.QUEUE)
        verdict = Text.assemble(("Refused", BAD), f" by {'condor_submit' if is_early else 'the schedd'}")
        verdict.append(f", and with it all {submission.size:,} jobs" if submission.size > 1 else "")
    yield Text.assemble(verdict, ". The user sees:" if messages else ".")
    lead = Text("  WARNING: ", CAUTION) if refusal is None else Text("  ERROR: ", BAD)
    yield from _messages(lead, messages, steps.width)
    if refusal is not None and refusal.stage is not SubmitStage.SUBMIT_REQUIREMENTS:
        if refusal.reason:
            yield from steps.row(1, prose(f"cause: {refusal.reason}"))
        if refusal.span.file.editable:
            yield from snippets([Mark(refusal.span, "", BAD, is_primary=True)], steps.width)
    if submission.unknowns:
        doubt = f"The answer hangs on what is not known here: {', '.join(submission.unknowns)}."
        yield from hanging(Text(), prose(doubt, CAUTION), steps.width)


def _messages(lead: Text, messages: Sequence[str], width: int) -> Iterator[Text]:
    distinct = list(Counter(messages).items())
    for message, times in distinct[:_MAX_ROWS]:
        lines = [plain(line.strip()) for line in message.split("\n")[:_MAX_ROWS]]
        lines[-1].append(f"  ({times:,} times)" if times > 1 else "", DIM)
        for index, line in enumerate(lines):
            yield from hanging(Text(" " * lead.cell_len) if index else lead, line, width)
    if distinct[_MAX_ROWS:]:
        yield Text(f"  ... and {len(distinct) - _MAX_ROWS:,} more", DIM)


def _tally(submissions: Sequence[Submission], steps: StepLines) -> Iterator[Text]:
    if len(submissions) == 1:
        return
    shown = f"; the first {_IN_DETAIL} are shown above" if submissions[_IN_DETAIL:] else ""
    yield Text.assemble((f"All {len(submissions):,} ads", "bold"), shown)
    outcomes = Counter(map(outcome_line, submissions))
    for outcome, number in outcomes.most_common(_MAX_ROWS):
        yield from hanging(Text(f"  {number:>5,}  "), plain(outcome), steps.width)
    if len(outcomes) > _MAX_ROWS:
        yield Text(f"  ... and {len(outcomes) - _MAX_ROWS:,} more; --format concise lists every job", DIM)
    yield Text()


def _footer(report: SubmitReport, steps: StepLines) -> Iterator[Text]:
    notes = list(report.assumptions)
    first = report.submissions[0]
    if first.unmeasured:
        names = ", ".join(f"`{note.message}`" for note in first.unmeasured[:3]) + " and more" * bool(
            first.unmeasured[3:]
        )
        notes.append(f"{ASSUMED_KIB} KiB stands in for the size of {names}: no such file lies in the tree")
    texts = (change.new or "" for job in first.jobs[:1] for change in job.steps())
    if labels := list(dict.fromkeys(label for text in texts for label in hole_labels(text))):
        notes.append(f"not known here: {', '.join(labels)}; -D NAME=VALUE gives a host's facts")
    for note in notes:
        yield from hanging(Text("note: ", DIM), plain(note, DIM), steps.width)
    config = report.policy.config
    readers = "condor_submit and the schedd" if report.is_submit_file else "the schedd"
    yield plain(f"Read {count(len(config.files), 'file')} as {readers} of HTCondor {config.version}.", DIM)
