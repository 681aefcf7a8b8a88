"""`max_retries` and its kin, which become OnExitRemove."""

from __future__ import annotations

from condorlint.classad.parser import ParseError, parse
from condorlint.classad.tree import Conditional, Elvis
from condorlint.config.numbers import read_integer
from condorlint.pool.submit.changes import SubmitSetting
from condorlint.pool.submit.draft import JobDraft
from condorlint.source.holes import has_hole


def set_retries(draft: JobDraft) -> None:
    most, success, until = map(draft.command, ("max_retries", "success_exit_code", "retry_until"))
    removal = draft.command("on_exit_remove")
    if hold := draft.command("on_exit_hold"):
        draft.set_expression("OnExitHold", hold)
    if not (most or success or until):
        if removal:
            draft.set_expression("OnExitRemove", removal)
        return
    if most:
        draft.set_integer("JobMaxRetries", most)
    elif "JobMaxRetries" not in draft.ad and (default := draft.knob("DEFAULT_JOB_MAX_RETRIES")):
        draft.set_integer("JobMaxRetries", default)
    draft.set_default("OnExitHold", False)
    if success or until or "OnExitRemove" not in draft.ad:
        _set_removal(draft, tuple(filter(None, (most, success, until, removal))))


def _set_removal(draft: JobDraft, causes: tuple[SubmitSetting, ...]) -> None:
    terms = ["NumJobCompletions > JobMaxRetries", "ExitCode =?= 0"]
    if success := draft.command("success_exit_code"):
        draft.set_integer("JobSuccessExitCode", success)
        terms[1] = "ExitCode =?= JobSuccessExitCode"
    if until := draft.command("retry_until"):
        code = _exit_code(draft, until)
        wanted = "an integer or boolean expression"
        terms.append(_term(draft, until, wanted) if code is None else f"ExitCode =?= {code}")
    if removal := draft.command("on_exit_remove"):
        terms.append(_term(draft, removal, "a boolean expression"))
    draft.set_composed("OnExitRemove", " || ".join(terms), causes)


def _exit_code(draft: JobDraft, until: SubmitSetting) -> int | None:
    code = read_integer(until.text, draft.version)
    return code if isinstance(code, int) else None


def _term(draft: JobDraft, setting: SubmitSetting, wanted: str) -> str:
    """Return the command's expression as an operand of `||`."""
    try:
        node = parse(setting.text, draft.version)
    except ParseError:
        if not has_hole(setting.text):
            draft.refuse(f"{setting.name}={setting.text} is invalid, it must be {wanted}.", setting)
        return setting.text
    is_loose = isinstance(node, Conditional) or (isinstance(node, Elvis) and not node.tight)
    return f"({setting.text})" if is_loose else setting.text
