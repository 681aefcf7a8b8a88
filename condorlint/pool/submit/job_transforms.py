"""JOB_TRANSFORM_NAMES: the edits that the schedd makes to a job as it is submitted."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.classad.ad import Ad
from condorlint.classad.values import Unknown
from condorlint.config.configuration import Config
from condorlint.pool.submit.changes import JobEdit, SubmitSetting, SubmitStage
from condorlint.pool.submit.listing import IgnoredItem, ListOmission
from condorlint.source.certainty import Certainty
from condorlint.source.files import Span
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced
from condorlint.transform import editing
from condorlint.transform.kinds import ScriptKind, script_kind
from condorlint.transform.loading import load_transform
from condorlint.transform.problems import TransformProblem
from condorlint.transform.running import Interpreter
from condorlint.transform.statements import STORING, Transform
from condorlint.transform.verdicts import MATCHING, RequirementsVerdict

PREFIX = ScriptKind.JOB_TRANSFORM.value


class JobRole(Enum):
    PLAIN = "plain"
    FACTORY = "factory"  # the cluster ad of a late materialization, which stands in for its jobs at first
    MATERIALIZED = "materialized"


class Placing(NamedTuple):
    """How a job's attributes lie in the queue: a proc ad of its own, in front of the ad of its cluster."""

    role: JobRole = JobRole.PLAIN
    own: frozenset[str] = frozenset(("procid", "jobstatus", "globaljobid"))  # lower-case names in the proc ad


class JobTransform(NamedTuple):
    entry: Traced  # the name in the list
    transform: Transform | None  # also one that the schedd ignores, as far as it could be parsed
    ignored: IgnoredItem | None = None

    @property
    def name(self) -> str:
        return self.entry.text

    @property
    def knob(self) -> str:
        return PREFIX + self.name

    @property
    def span(self) -> Span:
        """Its definition, or what is wrong with it."""
        if self.ignored:
            return self.ignored.span
        return self.transform.span if self.transform else self.entry.span()


class Application(NamedTuple):
    """One transform on one job."""

    listed: JobTransform
    verdict: RequirementsVerdict | None  # of its REQUIREMENTS; None if it is ignored
    changes: Sequence[JobEdit] = ()
    skipped: Sequence[TransformProblem] = ()  # lines that did nothing
    failure: TransformProblem | None = None
    before: Ad | None = None  # the job that its REQUIREMENTS turned down

    @property
    def is_applied(self) -> bool:
        return self.verdict in MATCHING


class Transformed(NamedTuple):
    ad: Ad  # what the submit requirements see
    applications: list[Application]  # up to the first that fails
    touched: dict[
        str, JobEdit
    ]  # by lower-case name: the last change to each attribute that the schedd stores
    certainty: Certainty


def job_transforms(config: Config) -> list[JobTransform]:
    """Every listed name in order, those that the schedd ignores included."""
    return [_load(config, entry) for entry in config.words(f"{PREFIX}NAMES") if entry.text.upper() != "NAMES"]


def _load(config: Config, entry: Traced) -> JobTransform:
    definition = config.definition(PREFIX + entry.text)
    if definition is None or not definition.raw.text.strip() or not script_kind(definition.knob):
        is_unknown = has_hole(entry.text) or (definition is None and config.expander.open_world)
        return JobTransform(
            entry,
            None,
            IgnoredItem(ListOmission.UNKNOWN if is_unknown else ListOmission.UNDEFINED, entry.span()),
        )
    transform = load_transform(definition, config, entry.text)
    if transform.has_removed_syntax:
        return JobTransform(entry, None, IgnoredItem(ListOmission.REMOVED_SYNTAX, definition.span))
    if transform.is_bracketed:
        config.value(PREFIX + entry.text)  # The schedd expands it now, so a dry-run raises where that fails.
    problem = transform.problem
    return JobTransform(
        entry, transform, problem and IgnoredItem(ListOmission.UNPARSABLE, problem.span, problem.message)
    )


def transform_job(
    transforms: Sequence[JobTransform], interpreter: Interpreter, job: Ad, placing: Placing
) -> Transformed:
    """`job` is left as it is."""
    editor = _JobEditor(job, interpreter, placing)
    run = editor.run
    applications = []
    for listed in transforms:
        transform = None if listed.ignored else listed.transform
        if transform is None:
            run.note(listed.name)
            applications.append(Application(listed, None))
            continue
        verdict = run.verdict(transform)
        changes, skipped_before = editor.begin(transform), len(run.skipped)
        stage = editing.EditStage("job transform", listed.knob)
        if isinstance(verdict, Unknown):
            run.apply_in_doubt(transform, stage)
        elif verdict in MATCHING:
            run.apply(transform, stage)
        before = None if verdict in MATCHING else editor.ad.copy()
        applications.append(
            Application(listed, verdict, changes, run.skipped[skipped_before:], run.failure, before)
        )
        if run.failure is not None:
            break
    return Transformed(editor.ad, applications, editor.touched, run.certainty)


class _JobEditor(editing.AdEditor):
    """Edits a copy of the job, and notes which attributes the schedd will carry over to its queue."""

    def __init__(self, job: Ad, interpreter: Interpreter, placing: Placing) -> None:
        super().__init__(job.copy())
        self.run = interpreter.start(self)
        self.touched: dict[str, JobEdit] = {}
        self._submitted = job
        self._own = placing.own
        self._is_proc_ad = placing.role is JobRole.MATERIALIZED or behaves(
            interpreter.version, "transforms-edit-proc-ad"
        )
        self._changes: list[JobEdit] = []
        self._expressions: dict[Traced, Traced] = {}

    def begin(self, transform: Transform) -> list[JobEdit]:
        """The list that will hold the changes of `transform`."""
        self._expressions = {
            each.line: each.value for each in transform.commands() if each.keyword in STORING
        }
        self._changes = []
        return self._changes

    def set(self, name: str, text: str, line: Traced | None = None) -> None:
        assert line is not None
        written = None if has_hole(text) else self._expressions.get(line)
        value = Traced.at(line.span(), text) if written is None else self.run.variables.expand(written)
        self.touched[name.lower()] = self._record(name, text, line, value)
        super().set(name, text)

    def delete(self, name: str, line: Traced | None = None) -> None:
        assert line is not None
        if self._is_proc_ad and name in self._submitted:
            self.set(name, "undefined", line)
        elif name in self.ad:
            change = self._record(name, None, line, Traced())
            if name.lower() in self.touched or not line.text.upper().startswith("RENAME"):
                self.touched[name.lower()] = change
            super().delete(name)

    def seen_by_patterns(self) -> Ad:
        if not self._is_proc_ad:
            return self.ad
        entries = self.ad.entries.items()
        return Ad({key: entry for key, entry in entries if key in self._own or key in self.touched})

    def _record(self, name: str, new: str | None, line: Traced, value: Traced) -> JobEdit:
        name, old = self.ad.entries.get(name.lower(), (name, None))
        setting = SubmitSetting(self.stage.name, value, is_knob=True, line=line.span())
        self._changes.append(JobEdit(SubmitStage.TRANSFORMS, name, old, new, (setting,)))
        return self._changes[-1]
