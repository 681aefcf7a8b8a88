"""What a job runs: its folder, executable, arguments and standard streams."""

from __future__ import annotations

import re

from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse
from condorlint.pool.submit.changes import SubmitSetting
from condorlint.pool.submit.draft import JobDraft
from condorlint.pool.submit.universes import JobKind, Universe
from condorlint.source.holes import has_hole

_NO_FILE = "/dev/null"
_STREAMS = (("input", "In"), ("output", "Out"), ("error", "Err"))


def set_folder(draft: JobDraft) -> None:
    setting = draft.command("initialdir")
    here = draft.submitter.folder
    draft.set("Iwd", here if setting is None else draft.path(setting.text, here), setting)
    if draft.description.path and draft.behaves("submit-names-its-file"):
        draft.set("JobSubmitFile", draft.description.path)


def set_program(draft: JobDraft, kind: JobKind) -> None:
    if shell := draft.command("shell"):
        draft.set("Cmd", "/bin/sh", shell)
        draft.set("TransferExecutable", False, shell)
        _set_quoted_arguments(draft, "-c '" + shell.text.replace("'", "''") + "'", shell)
    else:
        _set_executable(draft, kind)
        _set_arguments(draft, kind)


def set_streams(draft: JobDraft) -> None:
    for command, attribute in _STREAMS:
        setting = draft.command(command)
        if setting is not None or attribute not in draft.ad:
            draft.set(attribute, _NO_FILE if setting is None else setting.text, setting)
        is_transferred = draft.flag(f"transfer_{command}", draft.value(f"Transfer{attribute}") is not False)
        is_streamed = draft.flag(f"stream_{command}", draft.value(f"Stream{attribute}") is True)
        if is_transferred and draft.string(attribute) != _NO_FILE:
            draft.set(f"Stream{attribute}", is_streamed, draft.command(f"stream_{command}"))
        else:
            draft.set(f"Transfer{attribute}", False, draft.command(f"transfer_{command}"))


def _set_executable(draft: JobDraft, kind: JobKind) -> None:
    setting = draft.command("executable")
    if setting is None and "Cmd" in draft.ad:
        return
    if setting is None and not kind.has_image:
        draft.refuse("No 'executable' parameter was provided")
    name = "" if setting is None else setting.text
    choice = draft.command("transfer_executable")
    if not name or kind.universe is Universe.VM:
        is_transferred = False
    elif choice is not None:
        is_transferred = choice.text[0] not in "fF"
    else:
        is_transferred = not (kind.has_image and name.startswith("/") and _absolute_is_in_image(draft))
    if not is_transferred:
        draft.set("TransferExecutable", False, choice)
    draft.set("Cmd", draft.path(name, draft.submitter.folder) if is_transferred else name, setting)


def _absolute_is_in_image(draft: JobDraft) -> bool:
    if draft.behaves("container-transfers-absolute-executable"):
        return draft.config.boolean("SUBMIT_CONTAINER_NEVER_XFER_ABSOLUTE_CMD", False)
    return True


def _set_arguments(draft: JobDraft, kind: JobKind) -> None:
    setting = draft.command("arguments")
    if setting is None:
        if kind.universe is Universe.JAVA:
            draft.refuse("In Java universe, you must specify the class name to run.")
        if "Args" not in draft.ad:
            draft.set_default("Arguments", "")
    elif setting.text.startswith('"'):
        inner = setting.text.rstrip()[1:-1]
        if (
            len(setting.text) == 1
            or not setting.text.rstrip().endswith('"')
            or '"' in inner.replace('""', "")
        ):
            _refuse_arguments(draft, setting, "Unterminated or unescaped double-quote.")
        _set_quoted_arguments(draft, inner.replace('""', '"'), setting)
    elif '"' in setting.text.replace('\\"', ""):
        _refuse_arguments(draft, setting, "Found illegal unescaped double-quote.")
    else:
        draft.set("Args", " ".join(re.findall(r"\S+", setting.text.replace('\\"', '"'), re.ASCII)), setting)


def _set_quoted_arguments(draft: JobDraft, line: str, setting: SubmitSetting) -> None:
    """Set Arguments to `line`, split and joined again. Two ClassAd functions follow the same rules."""
    if has_hole(line):
        draft.set("Arguments", line, setting)
        return
    ad = Ad.of({"Line": text_of_value(line, draft.version)})
    joined = Evaluator(draft.version).evaluate(parse("listToArgs(argsToList(Line))", draft.version), ad)
    if isinstance(joined, str):
        draft.set("Arguments", joined, setting)
    else:
        _refuse_arguments(draft, setting, "Unbalanced quote.")


def _refuse_arguments(draft: JobDraft, setting: SubmitSetting, fault: str) -> None:
    draft.refuse(f"{fault}\nThe full arguments you specified were: {setting.text}", setting)
