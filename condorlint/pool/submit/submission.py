"""A submit file or a job ad, followed along the whole submit path."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from condorlint.catalog.submit_commands import submit_commands
from condorlint.config.configuration import Config
from condorlint.config.sources import Sources
from condorlint.config.watching import watching
from condorlint.pool.submit.changes import Refusal, SubmitNote, SubmitStage
from condorlint.pool.submit.condor_submit import compose_job
from condorlint.pool.submit.description import SubmitDescription
from condorlint.pool.submit.draft import JobDraft, Submitter
from condorlint.pool.submit.queue_statement import QueueStatement
from condorlint.pool.submit.schedd import Job, SubmitPolicy
from condorlint.pool.submit.submit_file import SubmitFileReader
from condorlint.pool.submit.submit_requirements import RequirementResult
from condorlint.pool.submit.transfer import SIZE_ATTRIBUTES
from condorlint.source.certainty import Certainty, Doubt, DoubtKind
from condorlint.source.characters import shorten
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile
from condorlint.source.limits import MAX_SUBMITTED_CHARS, MAX_SUBMITTED_JOBS
from condorlint.source.suggestions import did_you_mean

MAX_MESSAGES = 50  # for a report that repeats the warnings of all jobs with each one
_LATE_MATERIALIZATION = {"MAX_MATERIALIZE", "MAX_IDLE", "MATERIALIZE_MAX_IDLE"}
_AT_COMMIT = (SubmitStage.TRANSFORMS, SubmitStage.SUBMIT_REQUIREMENTS, SubmitStage.STORING)
_MAX_SUGGESTIONS = 20
_CHARS_PER_ENTRY = 50


class Submission:
    """Jobs that enter the queue together, or not at all."""

    def __init__(self, jobs: list[Job], size: int) -> None:
        self.jobs = jobs  # those that were followed
        self.size = size
        self.warnings: list[SubmitNote] = []  # condor_submit's own
        self.unmodelled: list[SubmitNote] = []
        self.unmeasured: list[SubmitNote] = []  # files that count with an assumed size

    @property
    def refused_job(self) -> Job | None:
        """The job whose refusal the user sees.

        All jobs are sent before any is transformed, so a refusal during sending comes first.
        """
        refused = [(job.refusal.stage in _AT_COMMIT, job) for job in self.jobs if job.refusal]
        return min(refused, key=lambda pair: pair[0])[1] if refused else None

    @property
    def refusal(self) -> Refusal | None:
        job = self.refused_job
        return None if job is None else job.refusal

    @property
    def messages(self) -> list[str]:
        """What the user sees: the one refusal, or else every warning of the schedd, the last one first."""
        if refusal := self.refusal:
            return [] if refusal.message is None else [refusal.message]
        checks = [
            check for job in self.jobs for check in job.checks if check.result is RequirementResult.WARNED
        ]
        return [check.message or "" for check in reversed(checks)]

    @property
    def certainty(self) -> Certainty:
        """What the verdict rests on. Any one job can refuse them all."""
        return Certainty.joined(job.certainty for job in self.jobs)


def submit_ad(job: Job, policy: SubmitPolicy) -> Submission:
    """Put a job ad through the schedd's steps, without those of condor_submit."""
    policy.admit(job)
    return Submission([job], 1)


def submit_file(
    file: SourceFile, config: Config, policy: SubmitPolicy, submitter: Submitter, sources: Sources
) -> Submission:
    """Follow the jobs of a submit file through condor_submit and the schedd.

    `config` is condor_submit's, and `sources` finds the files that the submit file names.
    """
    with watching(config, policy.config) as reads:
        submission = _submitted(file, config, policy, submitter, sources)
    for job in submission.jobs:
        job.certainty |= reads.certainty
    return submission


def _submitted(
    file: SourceFile, config: Config, policy: SubmitPolicy, submitter: Submitter, sources: Sources
) -> Submission:
    description = SubmitDescription(config, sources, file.path, submitter.now)
    reader = SubmitFileReader(description)
    clusters = _Clusters(description, submitter, policy.config.value("EXTENDED_SUBMIT_COMMANDS").text)
    for queue in reader.queues(file):
        clusters.add(queue)
    if not clusters.sizes:
        raise InputError("has no `queue` statement, so condor_submit submits nothing", file.path)
    submission = Submission([], sum(clusters.sizes.values()))
    is_late = bool(description.variables.keys() & _LATE_MATERIALIZATION)
    too_many = None if is_late else policy.limit_exceeded(submission.size)
    for cluster, draft in clusters.drafts:
        job = Job(draft.ad.copy(), draft.changes, draft.refusal or too_many)
        if job.refusal is None:
            policy.receive(job, submitter, clusters.sizes[cluster])
            policy.admit(job)
        submission.jobs.append(job)
    drafts = [draft for _, draft in clusters.drafts]
    unmodelled = list(_unmodelled_commands(description))
    unused = _unused_lines(description) if drafts and not any(draft.refusal for draft in drafts) else ()
    submission.unmodelled = _distinct(reader.unmodelled, unmodelled, *(each.unmodelled for each in drafts))
    submission.warnings = _distinct(reader.warnings, *(each.warnings for each in drafts), unused)
    submission.unmeasured = _distinct(*(each.unmeasured for each in drafts))
    if submission.unmeasured:
        for job in submission.jobs:
            if any(name.lower() in check.reads for check in job.checks for name in SIZE_ATTRIBUTES):
                job.certainty |= _of_sizes(submission.unmeasured[0])
    return submission


def _of_sizes(first: SubmitNote) -> Certainty:
    remedy = "put them where the submit file names them"
    return Certainty.of([Doubt(DoubtKind.UNKNOWN_VALUE, "the sizes of the job's files", first.span, remedy)])


class _Clusters:
    """Composes the jobs of each `queue` statement. Another executable starts another cluster."""

    def __init__(self, description: SubmitDescription, submitter: Submitter, extended_commands: str) -> None:
        self.drafts: list[tuple[int, JobDraft]] = []
        self.sizes: Counter[int] = Counter()
        self._description = description
        self._submitter = submitter
        self._extended_commands = extended_commands
        self._chars = 0
        self._cluster = 0
        self._executable: str | None = None
        self._base: JobDraft | None = None

    def add(self, queue: QueueStatement) -> None:
        variable = self._description.variables.get("EXECUTABLE")
        executable = "" if variable is None else variable.value.flat().text
        if executable != self._executable and queue.size:
            self._cluster, self._executable = self._cluster + 1, executable
        first = self.sizes[self._cluster]
        self.sizes[self._cluster] += queue.size
        for process, (row, step, items) in enumerate(queue.jobs(self._description.version), first):
            if len(self.drafts) == MAX_SUBMITTED_JOBS or self._chars > MAX_SUBMITTED_CHARS:
                break
            self._description.move_to(self._cluster, process, row, step, items)
            self._add_job(process)
            self._chars += (len(self._description.variables) + len(items)) * _CHARS_PER_ENTRY

    def _add_job(self, process: int) -> None:
        base = self._base
        draft = JobDraft(self._description, self._submitter, None if base is None else base.ad)
        compose_job(draft, self._cluster, process, self._extended_commands)
        if base is not None:
            own = {(change.stage, change.attribute.lower()) for change in draft.changes}
            draft.changes[:0] = [
                each for each in base.changes if (each.stage, each.attribute.lower()) not in own
            ]
        if process == 0:
            self._base = draft
        self.drafts.append((self._cluster, draft))
        self._chars += sum(len(text) + _CHARS_PER_ENTRY for _, text in draft.ad.items())


def _unmodelled_commands(description: SubmitDescription) -> Iterator[SubmitNote]:
    commands = submit_commands(description.version)
    for variable in description.variables.values():
        command = commands.get(variable.name.lower())
        if command is not None and command.reading is None:
            description.setting(variable.name)  # This marks the macros in it as used.
            yield SubmitNote(f"`{variable.name}`", variable.span)


def _unused_lines(description: SubmitDescription) -> Iterator[SubmitNote]:
    unused = [
        each for key, each in description.variables.items() if key not in description.used and "." not in key
    ]
    for index, variable in enumerate(unused):
        guess = ""
        if index < _MAX_SUGGESTIONS:
            names = [name for name in submit_commands(description.version) if name != variable.name.lower()]
            guess = did_you_mean(variable.name, names)
        yield SubmitNote(
            "; ".join(filter(None, (f"nothing reads `{shorten(variable.name)}`", guess))), variable.span
        )


def _distinct(*groups: Iterable[SubmitNote]) -> list[SubmitNote]:
    return list(dict.fromkeys(note for group in groups for note in group))
