"""The variables that a site gives its templates, as they are written in their files."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from condorlint.source.files import SourceFile, Span


class WrittenForm(Enum):
    TEXT = auto()  # a `Traced`, which may itself be a template
    VERBATIM_TEXT = auto()  # a `Traced` that is no template: a key, or one marked `!unsafe`
    SCALAR = auto()  # a number, a boolean, a date or None
    LIST = auto()  # a list of `WrittenValue`
    TABLE = auto()  # a list of pairs of `WrittenValue`
    SECRET = auto()  # encrypted, so not known


class WrittenValue(NamedTuple):
    form: WrittenForm
    content: Any
    span: Span


class VariablesFile(NamedTuple):
    file: SourceFile
    values: dict[str, WrittenValue]
    is_encrypted: bool = False


class TemplateVariables:
    """The variables of several files. A later file replaces a whole variable of an earlier one."""

    def __init__(self, files: Sequence[VariablesFile]) -> None:
        self.files = [each.file for each in files]
        self.values = {name: value for each in files for name, value in each.values.items()}
        self.has_hidden_names = any(each.is_encrypted for each in files)
