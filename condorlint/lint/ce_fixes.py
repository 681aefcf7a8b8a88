"""The lines that give HTCondor-CE a setting, as fixes."""

from __future__ import annotations

from condorlint.catalog.ce import CeSetting, SettingForm
from condorlint.catalog.version import Version
from condorlint.classad.expression import try_to_parse
from condorlint.classad.tree import string_of
from condorlint.lint.findings import Fix, replacing
from condorlint.lint.fixes import rewriting
from condorlint.model.scripts.script import Script
from condorlint.pool.router.ce.reading import misreading
from condorlint.source.files import Span
from condorlint.source.traced import Traced
from condorlint.transform.statements import Command, Keyword


def variable_line(setting: CeSetting, expression: str, version: Version) -> str:
    """Return the statement that gives a variable the value of an `expression`, in the form that it needs."""
    expression = expression.rstrip("; ")
    if setting.form is SettingForm.WORD:
        node = try_to_parse(expression, version)[0]
        is_quoted = expression.startswith('"') and expression.endswith('"') and expression.count('"') == 2
        if is_quoted or (node is not None and string_of(node) is not None):
            return f"{setting.name} = {expression[1:-1]}"
        return f"EVALMACRO {setting.name} {expression}"
    fault = misreading(setting, expression, version)
    if fault is not None and fault.encloses:
        expression = expression.join(fault.encloses)
    return f"{setting.name} = {fault.meant if fault and fault.meant else expression}"


def with_line(line: Traced, text: str) -> Fix | None:
    """Return a fix that replaces a statement, if that is written on one line as it stands."""
    return rewriting(line, 0, len(line), text)


def name_span(script: Script, command: Command) -> Span:
    """Return where a command names its attribute: in a bracketed script, the field with its prefix."""
    if script.transform.is_bracketed:
        return command.line.span(0, len(command.line) - len(command.value))
    return (command.value if command.keyword is Keyword.COPY else command.target).span()


def with_field_name(script: Script, command: Command, old: str, new: str) -> Fix | None:
    """Return a fix that renames the field of a bracketed script that `command` was made from."""
    span = name_span(script, command)
    return replacing(span, new) if span.text.lower() == old.lower() else None
