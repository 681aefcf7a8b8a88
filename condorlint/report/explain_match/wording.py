"""The sentences of `explain-match`, which every format shares."""

from __future__ import annotations

from condorlint.catalog.version import Version
from condorlint.classad.unparser import unparse_value
from condorlint.classad.values import UNDEFINED, Unknown, Value
from condorlint.pool.negotiator.flat_levels import FlatLevel, FlatLevelCause
from condorlint.pool.negotiator.knobs import PREEMPTION_RANK
from condorlint.pool.negotiator.ranking import JOB_RANK, KIND
from condorlint.pool.negotiator.verdicts import DeviceMiss, MatchObstacle, Objection
from condorlint.pool.submit.submission import Submission
from condorlint.source.characters import shorten

NOT_SIMULATED = "Fair share is not simulated: each job is matched as if it were the only one waiting."

_MAX_VALUE_CHARS = 60
_MAX_DEVICES = 3
_NOUNS = {"cpus": "cores", "memory": "memory", "disk": "disk", "gpus": "GPUs"}
_SINGULARS = {"cpus": "core", "gpus": "GPU"}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==", "=?=": "=!=", "=!=": "=?="}
_SLOT_FIRST = ("slot", "waiting job")
_JOB_FIRST = ("waiting job", "slot")

# What follows "3 slots", and the ads that are MY and TARGET in the clause.
OBSTACLES: dict[MatchObstacle, tuple[str, tuple[str, str] | None]] = {
    MatchObstacle.SLOT_CONSTRAINT: ("hidden from the negotiator", ("slot", "none")),
    MatchObstacle.NO_PREEMPTION: ("claimed, and NEGOTIATOR_CONSIDER_PREEMPTION is false", None),
    MatchObstacle.RETIRING: (
        "with retirement time left, and NEGOTIATOR_CONSIDER_EARLY_PREEMPTION is false",
        None,
    ),
    MatchObstacle.PART_OF_MACHINE: (
        "offered only through a partitionable slot, under ALLOW_PSLOT_PREEMPTION",
        None,
    ),
    MatchObstacle.CONSUMPTION: ("whose consumption policy cannot be met", _SLOT_FIRST),
    MatchObstacle.SLOT_REQUIREMENTS: ("whose own policy refuses the job", _SLOT_FIRST),
    MatchObstacle.JOB_REQUIREMENTS: ("refused by the job's Requirements", _JOB_FIRST),
    MatchObstacle.SAME_SUBMITTER: (
        "held by the same submitter, which only a higher slot Rank preempts",
        _SLOT_FIRST,
    ),
    MatchObstacle.PREEMPTION_REQUIREMENTS: ("claimed, and not to be preempted by priority", _SLOT_FIRST),
    MatchObstacle.EQUAL_RANK: ("claimed, and not to be preempted by rank", _SLOT_FIRST),
    MatchObstacle.LOWER_RANK: ("preferring the running job", _SLOT_FIRST),
    MatchObstacle.CONCURRENCY_LIMIT: ("that would do, but for a concurrency limit", None),
    MatchObstacle.GROUP_QUOTA: ("that would do, but for the group's quota", None),
}


def refusal_line(submission: Submission) -> str:
    return f"refused at submit, so it never waits for a slot: {'; '.join(dict.fromkeys(submission.messages))}"


def resource_noun(resource: str, amount: float | None = None) -> str:
    key = resource.lower()
    return _SINGULARS[key] if amount == 1 and key in _SINGULARS else _NOUNS.get(key, resource)


def objection_facts(objection: Objection, version: Version) -> str:
    """Describe the values that the clause read, and its own value unless that is simply false."""
    if objection.devices:
        return "; ".join(device_facts(each, version) for each in objection.devices[:_MAX_DEVICES])
    values = [
        f"{name} = {shorten(unparse_value(value, version), _MAX_VALUE_CHARS)}"
        for name, value in objection.readings
    ]
    is_evident = objection.value is False or any(name == objection.clause for name, _ in objection.readings)
    result = "unknown" if isinstance(objection.value, Unknown) else unparse_value(objection.value, version)
    outcome = [] if is_evident else [f"so it is {result}" if values else f"it is {result}"]
    return ", ".join((*values, *outcome))


def device_facts(miss: DeviceMiss, version: Version) -> str:
    """Return what is true in place of a clause of RequireGPUs, such as `Capability 7.0 < 8.0`."""
    if miss.comparison is None:
        return f"a GPU fails {shorten(miss.clause, _MAX_VALUE_CHARS)}"
    name, left, operator, right = miss.comparison
    if left is UNDEFINED:
        return f"a GPU has no {name}"
    had, wanted = (shorten(unparse_value(each, version), _MAX_VALUE_CHARS) for each in (left, right))
    return f"{'' if name == had else name} {had} {_OPPOSITES[operator]} {wanted}".strip()


def level_name(level: str) -> str:
    return {JOB_RANK: "the job's Rank", KIND: "the kind of match"}.get(level, level)


def level_scopes(level: str) -> tuple[str, str] | None:
    """Return the names of the ads that are MY and TARGET, or None if the level has no expression."""
    return None if level == KIND else _JOB_FIRST if level == JOB_RANK else _SLOT_FIRST


def shown_value(value: Value, version: Version) -> str:
    """Return a value as short text. A whole real number loses its fraction, to keep tables narrow."""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e15 else f"{value:.7g}"
    return shorten(unparse_value(value, version), 40)


def flat_message(flat: FlatLevel, version: Version) -> str:
    value = shown_value(flat.value, version)
    amount = "as good as equal" if flat.why is FlatLevelCause.PRECISION else value
    claim = f"{level_name(flat.level)} cannot tell the slots apart"
    return f"{claim}: it is {amount} for all {flat.slots:,}, because {_why(flat)}"


def _why(flat: FlatLevel) -> str:
    names = ", ".join(f"`{name}`" for name in flat.names)
    if flat.why is FlatLevelCause.PRECISION:
        return "the negotiator keeps only a 32-bit float, of about seven digits"
    if flat.why is FlatLevelCause.CONSTANT:
        return "it reads no attribute"
    if flat.why is FlatLevelCause.ALIKE:
        return f"it comes to the same from their {names}"
    is_about_victim = flat.level == PREEMPTION_RANK
    if flat.why is FlatLevelCause.UNDEFINED:
        advice = "; a slot has its running job's attributes only if STARTD_JOB_ATTRS lists them"
        return f"the slots lack {names}{advice if is_about_victim and flat.value is UNDEFINED else ''}"
    if flat.level == JOB_RANK:
        return f"it reads only the job's own {names}; the slot is TARGET"
    first = flat.names[0]
    advice = f". For the running job's, add {first} to STARTD_JOB_ATTRS and write `MY.{first}`"
    return f"it reads only {names} of TARGET, which is the waiting job{advice if is_about_victim else ''}"
