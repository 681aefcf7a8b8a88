"""The commands that say whose share a job uses, and which limits it counts against."""

from __future__ import annotations

import re

from condorlint.catalog.jobs import LIMIT_NAME
from condorlint.pool.submit.changes import SubmitNote
from condorlint.pool.submit.draft import JobDraft
from condorlint.source.holes import has_hole


def set_concurrency_limits(draft: JobDraft) -> None:
    listed, expression = draft.command("concurrency_limits"), draft.command("concurrency_limits_expr")
    if listed is not None and expression is not None:
        draft.refuse("concurrency_limits and concurrency_limits_expr can't be used together", expression)
    elif expression is not None:
        draft.set_expression("ConcurrencyLimits", expression)
    elif listed is not None:
        limits = [word.text.lower() for word in listed.value.words()]
        for limit in limits:
            if not (re.fullmatch(f"{LIMIT_NAME}(:.*)?", limit, re.ASCII) or has_hole(limit)):
                draft.refuse(f"Invalid concurrency limit '{limit}'", listed)
        if limits:
            draft.set("ConcurrencyLimits", ",".join(sorted(limits)), listed)


def set_accounting_group(draft: JobDraft) -> None:
    if project := draft.command("project_name"):
        draft.set("ProjectName", project.text, project)
    group, user = draft.command("accounting_group"), draft.command("accounting_group_user")
    if draft.flag("nice_user", False):
        nice_group = draft.knob("NICE_USER_ACCOUNTING_GROUP_NAME")
        if group is not None and (nice_group is None or group.text != nice_group.text):
            warning = "nice_user conflicts with accounting_group. nice_user will be ignored"
            draft.warnings.append(SubmitNote(warning, group.span))
        group = group or nice_group
        draft.set("MaxJobRetirementTime", 0, draft.command("nice_user"))
    if group is None and user is None:
        return
    for command, setting in (("accounting_group", group), ("accounting_group_user", user)):
        if setting is not None and re.search(r"\s", setting.text, re.ASCII):
            draft.refuse(f"Invalid {command}: {setting.text}", setting)
    name = draft.submitter.owner if user is None else user.text
    draft.set("AcctGroupUser", name, user or group)
    if group is not None:
        draft.set("AcctGroup", group.text, group)
    draft.set("AccountingGroup", name if group is None else f"{group.text}.{name}", group or user)
