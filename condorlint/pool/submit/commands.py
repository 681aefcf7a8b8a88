"""The commands whose values go into one attribute each, and those that EXTENDED_SUBMIT_COMMANDS adds."""

from __future__ import annotations

from condorlint.catalog.hold_codes import SUBMITTED_ON_HOLD
from condorlint.catalog.jobs import HELD, IDLE, UNIVERSES
from condorlint.catalog.submit_commands import submit_commands
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.tree import AdNode, Literal, Node, Syntax
from condorlint.classad.values import ERROR, UNDEFINED
from condorlint.pool.submit.changes import SubmitSetting
from condorlint.pool.submit.draft import JobDraft, unquoted
from condorlint.pool.submit.universes import JobKind
from condorlint.source.holes import has_hole

_NOTIFICATIONS = {"never": 0, "always": 1, "complete": 2, "error": 3}
_NOTIFY_ON_START = {"start": 4}
_SHORTEST_LEASE = 20
_SIGNAL_NAMES = (
    "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM - CHLD CONT STOP TSTP TTIN TTOU "
    "URG XCPU XFSZ VTALRM PROF WINCH IO"
)  # in the order of their numbers on Linux
_SIGNALS = {str(number): f"SIG{name}" for number, name in enumerate(_SIGNAL_NAMES.split(), 1) if name != "-"}


def set_status(draft: JobDraft) -> None:
    is_held, setting = draft.flag("hold", False), draft.command("hold")
    draft.set("JobStatus", HELD if is_held else IDLE, setting)
    if is_held:
        draft.set("HoldReasonCode", SUBMITTED_ON_HOLD, setting)
        draft.set("HoldReason", "submitted on hold at user's request", setting)
    draft.set("EnteredCurrentStatus", draft.submitter.now)


def set_notification(draft: JobDraft) -> None:
    setting = draft.command("notification") or draft.knob("JOB_DEFAULT_NOTIFICATION")
    choices = dict(_NOTIFICATIONS)
    if draft.behaves("notify-on-start"):
        choices.update(_NOTIFY_ON_START)
    if setting is None or setting.text.lower() in choices:
        draft.set("JobNotification", 0 if setting is None else choices[setting.text.lower()], setting)
    elif has_hole(setting.text):
        draft.set_expression("JobNotification", setting)
    else:
        listed = ", ".join(f"'{choice.capitalize()}'" for choice in choices if choice != "error")
        draft.refuse(f"Notification must be {listed}, or 'Error'", setting)


def set_signals(draft: JobDraft) -> None:
    for command in ("kill_sig", "remove_kill_sig", "hold_kill_sig"):
        setting = draft.command(command)
        if setting is None:
            continue
        name = _SIGNALS.get(setting.text, setting.text.upper())
        if name not in _SIGNALS.values() and not has_hole(name):
            draft.refuse(f"invalid signal {setting.text}", setting)
        draft.set(submit_commands(draft.version)[command].other_names[0], name, setting)


def set_plain_commands(draft: JobDraft, kind: JobKind) -> None:
    for command in submit_commands(draft.version).values():
        if command.reading == "special" or command.universe not in (None, UNIVERSES[kind.universe - 1]):
            continue
        setting = draft.command(command.name)
        if setting is None or command.reading == "ignored":
            continue
        if command.reading is None:
            draft.leave_unknown(command.other_names, setting)
        else:
            _set(draft, command.other_names[0], setting, command.reading)


def check_combinations(draft: JobDraft) -> None:
    if "OutputDestination" in draft.ad and "OutputDirectory" in draft.ad:
        message = "You cannot use both output_destination and output_directory in the same submit file"
        draft.refuse(message, draft.command("output_directory"))
    if draft.string("NotifyUser").lower() in ("false", "never"):
        message = "notify_user names who gets the mail; `notification = never` turns it off"
        draft.warn(message, draft.command("notify_user"))


def set_job_set(draft: JobDraft) -> None:
    if name := draft.description.setting("JOBSET.name"):
        draft.set_default("JobSetName", unquoted(name.text))
    elif draft.description.named("JOBSET."):
        draft.set_default("JobSetName", draft.ad.text("ClusterId") or "")


def set_extended_commands(draft: JobDraft, declarations: str) -> None:
    """Set an attribute for each command of EXTENDED_SUBMIT_COMMANDS that the submit file uses.

    `declarations` is that knob's value, which gives each command's type by an example.
    """
    for line in declarations.split("\n"):
        try:
            node = parse(f"[{line}]", draft.version, syntax=Syntax.NEW)
        except ParseError:
            continue
        if not isinstance(node, AdNode):
            continue
        for attribute in node.attributes:
            if setting := draft.description.setting(attribute.name):
                _set(draft, attribute.name, setting, _reading_like(attribute.value))


def set_lease(draft: JobDraft, has_lease: bool) -> None:
    default = draft.knob("JOB_DEFAULT_LEASE_DURATION")
    if has_lease and default is not None and "JobLeaseDuration" not in draft.ad:
        draft.set_expression("JobLeaseDuration", default)
    if 0 < int(draft.number("JobLeaseDuration") or 0) < _SHORTEST_LEASE:
        cause = draft.command("job_lease_duration") or default
        draft.warn("JobLeaseDuration less than 20 seconds is not allowed, using 20 instead", cause)
        draft.set("JobLeaseDuration", _SHORTEST_LEASE, cause)


def _reading_like(example: Node) -> str:
    value = example.value if isinstance(example, Literal) else None
    if isinstance(value, str):
        return "list" if "," in value else "path" if value.lower().startswith("file") else "string"
    if isinstance(value, int):
        return "boolean" if isinstance(value, bool) else "integer" if value < 0 else "count"
    return "ignored" if value is UNDEFINED else "disabled" if value is ERROR else "expression"


def _set(draft: JobDraft, attribute: str, setting: SubmitSetting, reading: str) -> None:
    text = setting.text
    if reading == "disabled":
        draft.refuse(f"{setting.name}={text} has been disabled by the administrator.", setting)
    elif reading in ("text", "string"):
        draft.set(attribute, text if reading == "text" else unquoted(text), setting)
    elif reading == "list":
        draft.set(attribute, ",".join(unquoted(text).replace(",", " ").split()), setting)
    elif reading == "path":
        draft.set(attribute, draft.path(unquoted(text)), setting)
    elif reading == "expression" or (has_hole(text) and reading != "ignored"):
        draft.set_expression(attribute, setting)
    elif reading == "boolean":
        draft.set(attribute, bool(draft.boolean_in(setting)), setting)
    elif reading in ("integer", "count"):
        draft.set_integer(attribute, setting)
        if reading == "count" and (draft.number(attribute) or 0) < 0:
            draft.refuse(f"{setting.name}={text} is invalid, must eval to a non-negative integer.", setting)
