"""`deferral_time` and the `cron_*` commands: a job that waits for its time."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.jobs import LOCAL, SCHEDULER
from condorlint.classad.parser import expression_of
from condorlint.classad.tree import Literal, without_parentheses
from condorlint.pool.submit.changes import SubmitSetting
from condorlint.pool.submit.draft import JobDraft
from condorlint.pool.submit.universes import JobKind
from condorlint.source.holes import has_hole

_TIMES = ("CronMinute", "CronHour", "CronDayOfMonth", "CronMonth", "CronDayOfWeek", "DeferralTime")
_MARGINS = (
    ("cron_window", "deferral_window", "DeferralWindow", 0),
    ("cron_prep_time", "deferral_prep_time", "DeferralPrepTime", 300),
)
_SCHEDD_INTERVAL = 300
_IS_DUE = (
    "(((time() + ScheddInterval) >= (DeferralTime - DeferralPrepTime))"
    " && (time() < (DeferralTime + DeferralWindow)))"
)


def set_deferral(draft: JobDraft, kind: JobKind) -> None:
    start = draft.command("deferral_time")
    if start is not None:
        _set_seconds(draft, "deferral_time", "DeferralTime", start)
    first = _first_time(draft)
    if first is None:
        return
    for command, reported_as, attribute, default in _MARGINS:
        if setting := draft.command(command):
            _set_seconds(draft, reported_as, attribute, setting)
        else:
            draft.set(attribute, default)
    if kind.universe == SCHEDULER and "DeferralTime" in draft.ad:
        advice = "Consider submitting this job using the local universe, instead"
        draft.refuse(f"{first} does not work for scheduler universe jobs.\n{advice}", start)


def deferral_clauses(draft: JobDraft, kind: JobKind) -> Iterator[str]:
    """Yield the clauses of Requirements that keep a deferred job from matching early."""
    if _first_time(draft) is None:
        return
    if kind.universe != LOCAL:
        yield "TARGET.HasJobDeferral"
    if "ScheddInterval" not in draft.ad and (interval := draft.knob("SCHEDD_INTERVAL")):
        draft.set_expression("ScheddInterval", interval)
    draft.set_default("ScheddInterval", _SCHEDD_INTERVAL)
    yield _IS_DUE


def _first_time(draft: JobDraft) -> str | None:
    return next((attribute for attribute in _TIMES if attribute in draft.ad), None)


def _set_seconds(draft: JobDraft, command: str, attribute: str, setting: SubmitSetting) -> None:
    node = None if has_hole(setting.text) else expression_of(setting.text, draft.version)
    constant = None if node is None else without_parentheses(node)
    if isinstance(constant, Literal) and not (type(constant.value) is int and constant.value >= 0):
        draft.refuse(f"{command} = {setting.text} is invalid, must eval to a non-negative integer.", setting)
    draft.set_expression(attribute, setting)
