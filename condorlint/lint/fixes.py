"""Fixes that several rules make."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.config.knobs import Definition, Provider
from condorlint.config.macros import macros_in
from condorlint.config.statements import StatementKind
from condorlint.lint.findings import Fix, replacing
from condorlint.source.edits import Edit
from condorlint.source.traced import Traced


def renaming(definitions: Sequence[Definition], name: str, *, is_safe: bool = False) -> Fix | None:
    """Return a fix that renames a knob, or None if macros make up one of its names.

    Prefixes stay, and the knob's references to itself are renamed too.
    """
    edits = []
    for definition in definitions:
        span, value = definition.name_span, definition.written
        if span.text != definition.name:
            return None
        edits.append(Edit(span._replace(start=span.end - len(definition.knob)), name))
        for macro in macros_in(value.text):
            if macro.name.upper() in (definition.knob, definition.key):
                end = macro.body_start + len(macro.name)
                edits.append(Edit(value.span(end - len(definition.knob), end), name))
    return Fix(f"rename it to `{name}`", edits, is_safe)


def rewriting(text: Traced, start: int, end: int, replacement: str, *, is_safe: bool = False) -> Fix | None:
    """Return a fix for part of `text`, or None if that part is not written there as it stands.

    Text that a macro brings in is left alone, because it may be right elsewhere.
    """
    origin = text.origin(start, end)
    if origin is None or origin.via or origin.span.text != text.text[start:end]:
        return None
    fix = replacing(origin.span, replacement, is_safe=is_safe)
    return fix if replacement else fix._replace(title=f"remove `{origin.span.text.strip()}`")


def extending(definition: Definition) -> Fix | None:
    """Return a fix that makes a definition add to the knob's earlier value."""
    start = definition.written.span(0, 1)
    is_plain = definition.statement is not None and definition.statement.kind is StatementKind.ASSIGNMENT
    if not is_plain or definition.provider is not Provider.FILE:
        return None
    gap = "" if definition.written.text.startswith(",") else " "
    edit = Edit(start._replace(end=start.start), f"$({definition.name}){gap}")
    return Fix(f"start it with `$({definition.name})`", [edit])
