"""Changed shares of the pool, as marked lines."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.diff.shares import GroupStanding, ShareChange, ShareChanges
from condorlint.report.diff.lines import ADDED, CHANGED, REMOVED, WARNING, MarkedLine, Section, capped
from condorlint.report.groups.wording import share_text


def share_section(changes: ShareChanges, most: int | None) -> Section:
    lines = capped([[_line(each)] for each in changes.groups], most, "group")
    if changes.refusal:
        lines.append(MarkedLine(WARNING, f"the negotiator exits: {changes.refusal}"))
    return Section("Groups' shares of the pool", lines)


def _line(change: ShareChange) -> MarkedLine:
    name, old, new = change
    if old is not None and new is not None:
        return MarkedLine(CHANGED, f"{name}: {'; '.join(_differences(old, new))}")
    standing = old or new
    assert standing is not None
    return MarkedLine(ADDED if new else REMOVED, f"{name}: {_share(standing)}")


def _share(standing: GroupStanding) -> str:
    share = standing.share
    if share is None:
        return "not known"
    return share_text(share) + (" cores" if share.cores or not share.fraction else "")


def _differences(old: GroupStanding, new: GroupStanding) -> Iterator[str]:
    if old.share != new.share:
        yield f"{_share(old)} -> {_share(new)}"
    if old.accepts_surplus != new.accepts_surplus:
        yield "now takes surplus" if new.accepts_surplus else "no longer takes surplus"
    if old.regroups != new.regroups:
        yield "now regroups" if new.regroups else "no longer regroups"
