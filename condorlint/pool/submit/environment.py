"""`environment` and `getenv`: the variables that a job starts with."""

from __future__ import annotations

from condorlint.classad.functions.command_lines import add_variables, environment_line, old_entries
from condorlint.config.numbers import read_boolean
from condorlint.pool.submit.changes import SubmitSetting
from condorlint.pool.submit.draft import JobDraft, unquoted
from condorlint.pool.submit.quoting import QuotingError, quoted_words
from condorlint.source.holes import has_hole


def set_environment(draft: JobDraft) -> None:
    old, new = draft.command("env"), draft.command("environment2")
    given = draft.command("environment") or old
    if given and new and not draft.flag("allow_environment_v1", False):
        draft.refuse("'environment' and 'environment2' together need allow_environment_v1=true.", new)
    setting, copied = new or given, _copying(draft)
    if setting is None and copied is None:
        if "Env" not in draft.ad:
            draft.set_default("Environment", "")
        return
    _store(draft, setting, copied, is_old=new is None and old is not None and not old.text.startswith('"'))


def _store(
    draft: JobDraft, setting: SubmitSetting | None, copied: SubmitSetting | None, is_old: bool
) -> None:
    """Set Env or Environment, whichever the syntax asks for, and the other if the job has it already."""
    variables = {} if setting is None else _variables(draft, setting)
    unknown = [] if copied is None else [draft.unknown("the environment that `getenv` copies", copied)]
    if setting is not None and has_hole(setting.text):
        unknown.append(unquoted(setting.text))
    if is_old or "Env" in draft.ad:
        draft.set(
            "Env", ";".join([*unknown, *(variables[name] for name in sorted(variables))]), setting or copied
        )
        draft.set("EnvDelim", ";")
    if not is_old or "Environment" in draft.ad:
        line = " ".join(filter(None, (*unknown, environment_line(variables))))
        draft.set("Environment", line, setting or copied)


def _copying(draft: JobDraft) -> SubmitSetting | None:
    """Return the `getenv` command, if it copies any of the user's own variables."""
    setting = draft.command("getenv")
    if setting is None:
        return None
    if draft.behaves("getenv-takes-names"):
        copies_all = read_boolean(setting.text, draft.version)
    else:
        copies_all = draft.boolean_in(setting)
    if copies_all is True and not draft.config.boolean("SUBMIT_ALLOW_GETENV", True):
        message = (
            "getenv = true command not allowed because administrator has set SUBMIT_ALLOW_GETENV = false"
        )
        draft.refuse(message, setting)
    return None if copies_all is False else setting


def _variables(draft: JobDraft, setting: SubmitSetting) -> dict[str, str]:
    """Return each `NAME=value` entry by its name; none if the line has unknown parts."""
    variables: dict[str, str] = {}
    if has_hole(setting.text):
        return variables
    try:
        entries = quoted_words(setting.text) if setting.text.startswith('"') else old_entries(setting.text)
    except QuotingError as error:
        fault = str(error)
    else:
        bad = add_variables(variables, entries)
        if bad is None:
            return variables
        fault = (
            f"missing variable in '{bad}'."
            if "=" in bad
            else f"Missing '=' after environment variable '{bad}'."
        )
    draft.refuse(f"{fault}\nThe environment you specified was: '{setting.text}'", setting)
    return variables
