"""Writing JSON reports."""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping
from typing import Any

from condorlint.config.problems import UnreadSource
from condorlint.report.safe_text import unicode_text
from condorlint.source.files import NOWHERE, Span

SCHEMA = 1


def to_json(value: object, indent: int | None = 2) -> str:
    """Strings are cleaned only if one holds a surrogate, since that is slower than most dry-runs."""
    text = json.dumps(value, indent=indent, default=dict)
    return json.dumps(_cleaned(value), indent=indent) if "\\ud" in text else text


def write_report(report: Mapping[str, object]) -> None:
    sys.stdout.write(to_json({"schema": SCHEMA, **report}) + "\n")


def _cleaned(value: object) -> object:
    if isinstance(value, str):
        return unicode_text(value)
    if isinstance(value, Mapping):
        return {unicode_text(key): _cleaned(item) for key, item in value.items()}
    return [_cleaned(item) for item in value] if isinstance(value, (list, tuple)) else value


def place(span: Span) -> dict[str, Any]:
    """Return a span's path and line. `line` is null for text in no file, such as HTCondor's defaults."""
    return {"path": span.path, "line": span.line if span.file.editable else None}


def optional_place(span: Span | None) -> dict[str, Any]:
    return {"path": None, "line": None} if span is None else place(span)


def outermost_place(span: Span) -> dict[str, Any]:
    """Return the place in the site's own file: the tag, for printed text. Both are null for `NOWHERE`."""
    return optional_place(None if span is NOWHERE else span.outermost)


def unread_sources(unread: list[UnreadSource]) -> list[dict[str, Any]]:
    return [{"name": each.name, "reason": each.reason, **place(each.span)} for each in unread]
