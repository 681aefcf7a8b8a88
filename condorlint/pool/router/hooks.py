"""Which of a site's programs the job router would run for a job."""

from __future__ import annotations

from condorlint.config.configuration import Config
from condorlint.pool.router.table import Hook

TRANSLATE = "TRANSLATE_JOB"
EVENTS = (TRANSLATE, "UPDATE_JOB_INFO", "JOB_FINALIZE", "JOB_CLEANUP")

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
