"""The fix that gives a knob another name."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.config.knobs import Definition
from condorlint.config.macros import macros_in
from condorlint.lint.findings import Edit, Fix


def renaming(definitions: Sequence[Definition], name: str, *, is_safe: bool = False) -> Fix | None:
    """Prefixes stay, and references to the knob itself follow. None if macros make up a name."""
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
