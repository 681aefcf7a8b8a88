"""Notices and errors, which go to standard error whatever the format."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from condorlint.report.safe_text import inert
from condorlint.source.wording import count

if TYPE_CHECKING:
    from condorlint.config.problems import UnreadSource
    from condorlint.dry_runs.pool_ads import AdLog

_MAX_UNREAD = 10


def notice(message: str) -> None:
    _write("note", message)


def error(message: str) -> None:
    _write("error", message)


def _write(kind: str, message: str) -> None:
    sys.stderr.write(f"{kind}: {inert(message)}\n")


def unread_notices(unread: Sequence[UnreadSource]) -> None:
    for each in unread[:_MAX_UNREAD]:
        notice(f"{each.span.place}: {each.message}")
    if len(unread) > _MAX_UNREAD:
        notice(f"and {count(len(unread) - _MAX_UNREAD, 'more source')}; --format json lists them all")


def sketch_notice(ads: AdLog | None) -> None:
    """Say what was added to sketches of jobs, for the formats that have no place for it."""
    if ads is not None and ads.filled:
        notice(f"a job without ClusterId is a sketch; filled in {', '.join(ads.filled)}")
