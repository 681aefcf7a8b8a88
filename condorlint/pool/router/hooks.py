"""Which of a site's programs the job router would run for a job, and what stands in for a translate hook.

The translate hook runs at each poll, after the route is chosen and before any edit. If it fails, the job is
neither edited nor copied, and no other route is tried.
"""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.routing import HOOK_KEYWORD, TRANSLATE_SUFFIX
from condorlint.classad.stand_ins import HookStandIn
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.router.table import Hook
from condorlint.source.certainty import Certainty, Doubt, DoubtKind
from condorlint.source.traced import Traced
from condorlint.transform.editing import EditStage
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem, TransformStopped
from condorlint.transform.running import Interpreter, Run

TRANSLATE = "TRANSLATE_JOB"
EVENTS = (TRANSLATE, "UPDATE_JOB_INFO", "JOB_FINALIZE", "JOB_CLEANUP")
HOOK = "translate hook"  # a kind of stage
_STAND_IN = "give it a stand-in, with --hook '{}: Attribute = expression' or `hooks`"

TRANSLATE_WARNING = (
    "The translate hook runs after the route is chosen and can replace the whole ad before any edit. "
    "It cannot decline a route: if it fails, the job is matched to the same route again, without limit."
)


class Translation(NamedTuple):
    """What is known of the translate hook of a job that is given a route."""

    stand_ins: tuple[HookStandIn, ...]
    certainty: Certainty


def hooks_for(config: Config, keyword: str) -> list[Hook]:
    """The hooks that are defined for a keyword, in the order of a job's life."""
    if not keyword:
        return []
    knobs = {event: f"{keyword}_HOOK_{event}" for event in EVENTS}
    stand_ins = config.options.stand_ins.of_hook(keyword)
    return [
        Hook(event, knob, program, stand_ins if event == TRANSLATE else ())
        for event, knob in knobs.items()
        if (program := config.value(knob))
    ]


def translation_for(config: Config, jobs_keyword: str | None) -> Translation:
    """`jobs_keyword` is the job's HookKeyword, which comes before the site's."""
    with watching(config) as reads:
        keyword = config.value(HOOK_KEYWORD) if jobs_keyword is None else Traced(jobs_keyword)
        of_choice = reads.own
        knob = f"{keyword.text}{TRANSLATE_SUFFIX}"
        program = config.value(knob) if keyword else Traced()
    if program and (stand_ins := config.options.stand_ins.of_hook(keyword.text)):
        return Translation(stand_ins, of_choice)
    if program:
        remedy = _STAND_IN.format(keyword.text)
        doubt = Doubt(DoubtKind.HOOK, f"what {knob} makes of the job", program.span(), remedy)
        return Translation((), Certainty.of([doubt]))
    of_keyword = Certainty.of(
        each._replace(kind=DoubtKind.HOOK) for each in config.unknowns.within(keyword.text).doubts
    )
    return Translation((), reads.own | of_keyword | config.doubts.of_item(HOOK_KEYWORD, keyword))


def translate(stand_ins: tuple[HookStandIn, ...], interpreter: Interpreter, run: Run) -> None:
    """Edit the job as the stand-ins of its hook say, in their order. Raises `TransformStopped` for `fail`."""
    for each in stand_ins:
        if each.fails:
            message = f"the translate hook {each.keyword} fails, as its stand-in says"
            raise TransformStopped(
                TransformProblem(TransformFault.HOOK_FAILS, Consequence.JOB_FAILS, message, each.span)
            )
        if each.attribute is not None:
            run.editor.stage = EditStage(HOOK, each.keyword)
            text = interpreter.attribute_texts.of(each.node, run.editor.ad)
            run.set(each.attribute, text if isinstance(text, str) else "error", Traced.at(each.span))
