"""Which of a site's programs the job router would run for a job."""

from __future__ import annotations

from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.router.table import Hook
from condorlint.source.certainty import Certainty, Doubt, DoubtKind
from condorlint.source.traced import Traced

TRANSLATE = "TRANSLATE_JOB"
EVENTS = (TRANSLATE, "UPDATE_JOB_INFO", "JOB_FINALIZE", "JOB_CLEANUP")
KEYWORD = "JOB_ROUTER_HOOK_KEYWORD"
_RUN_IT = "try the job on a real router, since condorlint never runs a hook"

TRANSLATE_WARNING = (
    "The translate hook runs after the route is chosen and can replace the whole ad before any edit. "
    "It cannot decline a route: if it fails, the job is matched to the same route again, without limit."
)


def hooks_for(config: Config, keyword: str) -> list[Hook]:
    """The hooks that are defined for a keyword, in the order of a job's life."""
    if not keyword:
        return []
    knobs = {event: f"{keyword}_HOOK_{event}" for event in EVENTS}
    return [Hook(event, knob, program) for event, knob in knobs.items() if (program := config.value(knob))]


def translation_certainty(config: Config, jobs_keyword: str | None) -> Certainty:
    """Return what a translate hook adds to the doubts of a job that is given a route.

    `jobs_keyword` is the job's HookKeyword, which comes before the site's.
    """
    with watching(config) as reads:
        keyword = config.value(KEYWORD) if jobs_keyword is None else Traced(jobs_keyword)
        knob = f"{keyword.text}_HOOK_{TRANSLATE}"
        program = config.value(knob) if keyword else Traced()
    if program:
        return Certainty.of([Doubt(DoubtKind.HOOK, f"what {knob} makes of the job", program.span(), _RUN_IT)])
    of_keyword = Certainty.of(
        each._replace(kind=DoubtKind.HOOK) for each in config.unknowns.within(keyword.text).doubts
    )
    return reads.own | of_keyword | config.doubts.of_item(KEYWORD, keyword)
