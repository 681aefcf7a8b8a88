"""`explain-submit` on a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.text import Text

from condorlint.dry_runs.submissions import SubmissionDetail, SubmitResult
from condorlint.pool.submit.changes import SubmitNote, SubmitStage
from condorlint.pool.submit.job import Job
from condorlint.pool.submit.submission import Submission
from condorlint.pool.submit.transfer import ASSUMED_KIB
from condorlint.report.certainty_rich import headline_lines
from condorlint.report.explain_submit.steps_rich import StepLines
from condorlint.report.explain_submit.wording import outcome_line, stall_sentence
from condorlint.report.formats import Display
from condorlint.report.snippets_rich import Mark, snippets
from condorlint.report.terminal import (
    BAD,
    CAUTION,
    DIM,
    GOOD,
    console_for,
    hanging,
    plain,
    print_lines,
    prose,
)
from condorlint.source.characters import shorten
from condorlint.source.holes import hole_labels
from condorlint.source.wording import count

_MAX_ROWS = 10
_ALWAYS_DIFFERENT = ("clusterid", "procid", "globaljobid")


def write(result: SubmitResult, display: Display) -> None:
    """With `display.verbose`, print each job's whole ad too."""
    console = console_for(display)
    steps = StepLines(result.basis.version, console.width)
    print_lines(console, headline_lines(result.certainty, console.width))
    for detail in result.details:
        print_lines(console, _submission(result, detail, steps, shows_ad=display.verbose))
    print_lines(console, _tally(result, steps))
    print_lines(console, _footer(result, steps))


def _submission(
    result: SubmitResult, detail: SubmissionDetail, steps: StepLines, shows_ad: bool
) -> Iterator[Text]:
    submission, job, transforms = detail
    if job is None:
        yield from (plain(f"{result.path} queues no job.", "bold"), Text())
        return
    among = f", one of {submission.size:,}" if submission.size > 1 else ""
    title = Text.assemble(plain(f"Job {job.id}", "bold"), plain(f" of {result.path}{among}"))
    yield from (*hanging(Text(), title, steps.width), Text())
    yield from list(steps.of(job, transforms)) or (
        Text("No rounding rule, transform or requirement touches it."),
        Text(),
    )
    if submission.factory is not None and any(each.is_applied for each in submission.factory.applications):
        twice = (
            "The jobs are materialized late, so the transforms have already run once on their cluster's ad."
        )
        yield from (*hanging(Text(), plain(twice), steps.width), Text())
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
        verdict = Text("Accepted", GOOD if submission.certainty.is_certain else CAUTION)
        verdict.append(plain(f", with {count(len(messages), 'warning')}" if messages else ""))
    else:
        stages = list(SubmitStage)
        is_early = stages.index(refusal.stage) < stages.index(SubmitStage.QUEUE)
        verdict = Text.assemble(("Refused", BAD), f" by {'condor_submit' if is_early else 'the schedd'}")
        verdict.append(f", and with it all {submission.size:,} jobs" if submission.size > 1 else "")
    if not submission.certainty.is_certain:
        verdict.append(", but this is uncertain", CAUTION)
    yield Text.assemble(verdict, ". The user sees:" if messages else ".")
    lead = Text("  WARNING: ", CAUTION) if refusal is None else Text("  ERROR: ", BAD)
    yield from _messages(lead, messages, steps.width)
    if stall := stall_sentence(submission):
        yield from hanging(Text("Later, ", BAD), plain(stall), steps.width)
    if refusal is not None and refusal.stage is not SubmitStage.SUBMIT_REQUIREMENTS:
        if refusal.reason:
            yield from steps.row(1, prose(f"cause: {refusal.reason}"))
        if refusal.span.file.editable:
            yield from snippets([Mark(refusal.span, "", BAD, is_primary=True)], steps.width)


def _messages(lead: Text, messages: Sequence[str], width: int) -> Iterator[Text]:
    distinct = list(Counter(messages).items())
    for message, times in distinct[:_MAX_ROWS]:
        lines = [plain(line.strip()) for line in message.split("\n")[:_MAX_ROWS]]
        lines[-1].append(f"  ({times:,} times)" if times > 1 else "", DIM)
        for index, line in enumerate(lines):
            yield from hanging(Text(" " * lead.cell_len) if index else lead, line, width)
    if distinct[_MAX_ROWS:]:
        yield Text(f"  ... and {len(distinct) - _MAX_ROWS:,} more", DIM)


def _tally(result: SubmitResult, steps: StepLines) -> Iterator[Text]:
    submissions, detailed = result.submissions, len(result.details)
    if len(submissions) == 1:
        return
    shown = f"; the first {detailed} are shown above" if len(submissions) > detailed else ""
    total = len(submissions) + result.unfollowed
    which = f"The first {len(submissions):,} of" if result.unfollowed else "All"
    yield Text.assemble((f"{which} {total:,} ads", "bold"), shown)
    outcomes = Counter(
        outcome_line(each) + ("" if each.certainty.is_certain else " (uncertain)") for each in submissions
    )
    for outcome, number in outcomes.most_common(_MAX_ROWS):
        yield from hanging(Text(f"  {number:>5,}  "), plain(outcome), steps.width)
    if len(outcomes) > _MAX_ROWS:
        yield Text(f"  ... and {len(outcomes) - _MAX_ROWS:,} more; --format concise lists every job", DIM)
    yield Text()


def _footer(result: SubmitResult, steps: StepLines) -> Iterator[Text]:
    notes = list(result.assumptions)
    first = result.submissions[0]
    if first.unmeasured:
        names = ", ".join(f"`{note.message}`" for note in first.unmeasured[:3])
        if len(first.unmeasured) > 3:
            names += " and more"
        notes.append(f"{ASSUMED_KIB} KiB stands in for the size of {names}: no such file lies in the tree")
    texts = (change.new or "" for job in first.jobs[:1] for change in job.steps())
    if labels := list(dict.fromkeys(label for text in texts for label in hole_labels(text))):
        notes.append(f"not known here: {', '.join(labels)}; -D NAME=VALUE gives a host's facts")
    for note in notes:
        yield from hanging(Text("note: ", DIM), plain(note, DIM), steps.width)
    basis = result.basis
    readers = "condor_submit and the schedd" if result.is_submit_file else "the schedd"
    read = f"Read {count(len(basis.files), 'file')} as {readers} of HTCondor {basis.version}."
    yield from hanging(Text(), plain(read, DIM), steps.width)
