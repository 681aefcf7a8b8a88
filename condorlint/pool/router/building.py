"""Making the routed job: the router's own edits, the transforms, and the attributes that it sets last."""

from __future__ import annotations

from enum import Enum
from functools import lru_cache, partial
from typing import NamedTuple

from condorlint.catalog.jobs import GRID, IDLE
from condorlint.catalog.routing import DELETED, STAMPS
from condorlint.catalog.switches import behaves
from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.values import Unknown
from condorlint.config.configuration import Config
from condorlint.pool.ad_values import job_id, value_in
from condorlint.pool.router.ce.transforms import stock_steps
from condorlint.pool.router.credentials import Credentials
from condorlint.pool.router.hooks import translate, translation_for
from condorlint.pool.router.remaps import parse_remaps, remapped
from condorlint.pool.router.table import Route, RouteTable
from condorlint.source.certainty import Certainty
from condorlint.source.forgetting import holds_files
from condorlint.source.traced import Traced
from condorlint.transform.editing import AdEditor, EditStage
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem, TransformStopped
from condorlint.transform.running import Interpreter, Run
from condorlint.transform.statements import Transform
from condorlint.transform.verdicts import MATCHING, RequirementsVerdict, Truth

ROUTER, PRE, ROUTE, POST = "router", "pre-route transform", "route", "post-route transform"  # stage kinds
_ROUTER_STAGE = EditStage(ROUTER)

_COUNTERS = (
    "ExitStatus", "CompletionDate", "NumCkpts", "NumRestarts", "NumSystemHolds", "CommittedTime",
    "CommittedSlotTime", "CumulativeSlotTime", "TotalSuspensions", "LastSuspensionTime",
    "CumulativeSuspensionTime", "CommittedSuspensionTime",
)  # fmt: skip
RESET = {
    "JobStatus": str(IDLE), "ExitBySignal": "false", "RemoteUserCpu": "0.0", "RemoteSysCpu": "0.0",
    **dict.fromkeys(_COUNTERS, "0"),
}  # fmt: skip


class JobFate(Enum):
    ROUTED = "routed"
    EDITED = "edited"  # in place; a later poll matches it again
    FAILED = "failed"  # No other route is tried; a later poll picks the same one.
    UNROUTED = "unrouted"

    __hash__ = object.__hash__  # Enum's own is slow, and every job is counted by its fate.


class ConsultedTransform(NamedTuple):
    """A pre- or post-route transform that the job reached."""

    stage: EditStage
    transform: Transform
    verdict: RequirementsVerdict  # It ran if this is one of `verdicts.MATCHING`.
    seen: Ad | None  # the ad that failed its REQUIREMENTS; kept only in an explanation


class BuiltJob(NamedTuple):
    fate: JobFate
    failure: TransformProblem | None
    skipped: list[TransformProblem]
    consulted: list[ConsultedTransform]
    certainty: Certainty


class JobBuilder:
    def __init__(self, table: RouteTable, config: Config, evaluator: Evaluator) -> None:
        self._table = table
        self._evaluator = evaluator
        self._quoted = lru_cache(maxsize=1024)(partial(text_of_value, version=config.version))
        self._interpreter = Interpreter(config, evaluator)
        if config.options.ce is not None:
            self._interpreter.modelled_lines = stock_steps(self._interpreter)
        self._credentials = Credentials(config, evaluator)
        self._of_hook = lru_cache(maxsize=64)(partial(translation_for, config))
        deleted = list(DELETED)
        if behaves(config.version, "router-deletes-os-user"):
            deleted.append("OsUser")
        self._deleted, self._reset = Ad.of(dict.fromkeys(deleted, "")), Ad.of(RESET)
        self._pre = [(EditStage(PRE, each.name), each) for each in table.pre]
        self._post = [(EditStage(POST, each.name), each) for each in table.post]

    def build(self, job: Ad, route: Route, editor: AdEditor, explains: bool = False) -> BuiltJob:
        """Turn `editor.ad`, a copy of `job`, into what the route makes of it."""
        run = self._interpreter.start(editor)
        keyword = value_in(job, "HookKeyword", self._evaluator)
        hook = self._of_hook(keyword if isinstance(keyword, str) else None)
        run.rest_on(hook.certainty | route.certainty)
        consulted: list[ConsultedTransform] = []
        in_place = self._is_true("EditJobInPlace", route, job, run)
        try:
            if hook.stand_ins:
                translate(hook.stand_ins, self._interpreter, run)
            if in_place:
                self._transform(route, run, consulted if explains else None)
            else:
                is_sandboxed = self._is_true("JobShouldBeSandboxed", route, job, run)
                self._prepare(route, editor, is_sandboxed)
                self._transform(route, run, consulted if explains else None)
                self._stamp(job, route, editor)
                self._credentials.add(job, route, run, is_sandboxed)
        except TransformStopped as stop:
            return BuiltJob(JobFate.FAILED, stop.problem, run.skipped, consulted, run.certainty)
        return BuiltJob(
            JobFate.EDITED if in_place else JobFate.ROUTED,
            None,
            run.skipped,
            consulted,
            run.certainty,
        )

    def _is_true(self, setting: str, route: Route, job: Ad, run: Run) -> bool:
        expression = route.expressions.get(setting)
        verdict = Truth.FALSE if expression is None else self._interpreter.verdicts.of(expression.node, job)
        if isinstance(verdict, Unknown):
            run.doubt(verdict.reasons)
        return verdict is Truth.TRUE

    def _prepare(self, route: Route, editor: AdEditor, is_sandboxed: bool) -> None:
        editor.stage = _ROUTER_STAGE
        editor.tidy(self._deleted, self._reset)
        universe = editor.ad.text("JobUniverse")
        if universe is None:
            raise TransformStopped(
                TransformProblem(
                    TransformFault.INCOMPLETE_JOB,
                    Consequence.ABORTS,
                    "the job has no JobUniverse",
                    route.span,
                )
            )
        editor.set("Remote_JobUniverse", universe)
        editor.set("JobUniverse", str(route.universe.value), route.universe.source or _whole(route))
        if route.universe.value == GRID:
            editor.delete("CurrentHosts")
            resource = route.grid_resource or _whole(route)
            editor.set(
                "GridResource",
                self._quoted(route.grid_resource.text if route.grid_resource else ""),
                resource,
            )
            if not is_sandboxed:
                self._remap_output(editor)

    def _remap_output(self, editor: AdEditor) -> None:
        remaps = value_in(editor.ad, "TransferOutputRemaps", self._evaluator)
        if not isinstance(remaps, str) or not remaps:
            return
        editor.delete("TransferOutputRemaps")
        rules = parse_remaps(remaps, self._evaluator.version)
        for name in ("Out", "Err"):
            path = value_in(editor.ad, name, self._evaluator)
            if isinstance(path, str) and remapped(rules, path) != path:
                editor.set(name, self._quoted(remapped(rules, path)))

    def _transform(self, route: Route, run: Run, consulted: list[ConsultedTransform] | None) -> None:
        if not route.is_entry:
            self._consult(self._pre, run, consulted)
        run.carry_out(route.transform, EditStage(ROUTE, route.name))
        if not route.is_entry:
            self._consult(self._post, run, consulted)

    def _consult(
        self, stages: list[tuple[EditStage, Transform]], run: Run, consulted: list[ConsultedTransform] | None
    ) -> None:
        for stage, transform in stages:
            verdict = run.verdict(transform)
            if consulted is not None:
                seen = None if verdict in MATCHING else run.editor.ad.copy()
                consulted.append(ConsultedTransform(stage, transform, verdict, seen))
            if verdict in MATCHING:
                run.carry_out(transform, stage)
            elif isinstance(verdict, Unknown):
                run.apply_in_doubt(transform, stage)

    def _stamp(self, job: Ad, route: Route, editor: AdEditor) -> None:
        editor.stage = _ROUTER_STAGE
        texts = (
            f'"{job_id(job, self._evaluator)}"',
            self._quoted(self._table.name),
            self._quoted(route.name),
        )
        for name, text in zip(STAMPS, texts):
            editor.set(name, text)
        editor.delete("RoutedToJobId")
        if not isinstance(value_in(job, "Owner", self._evaluator), (str, Unknown)):
            message = "the job's Owner is not a string"
            raise TransformStopped(
                TransformProblem(TransformFault.INCOMPLETE_JOB, Consequence.JOB_FAILS, message, route.span)
            )


@holds_files
@lru_cache(maxsize=1024)
def _whole(route: Route) -> Traced:
    """Return the route as a whole, as the source of a setting that it leaves at its default."""
    return Traced.at(route.span, route.name)
