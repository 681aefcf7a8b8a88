"""The names that the files around a fragment define and use. They can silence findings, but add none."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property

from condorlint.catalog.knobs import split_prefix
from condorlint.config.documents import Document
from condorlint.config.statements import ASSIGNMENTS
from condorlint.source.files import SourceFile

_WORD = re.compile(r"\w+", re.ASCII)


class NameIndex:
    """The upper-case names in a set of files. The files are found and read on first use."""

    def __init__(self, documents: Callable[[], Iterable[Document]]) -> None:
        self._find = documents

    @cached_property
    def documents(self) -> list[Document]:
        return list(self._find())

    @cached_property
    def values(self) -> dict[str, list[tuple[SourceFile, str]]]:
        """For each knob, without its prefix, the values that files give it, as written."""
        found: dict[str, list[tuple[SourceFile, str]]] = {}
        for document in self.documents:
            for statement in document.statements:
                if statement.kind in ASSIGNMENTS:
                    knob = split_prefix(statement.name.text.upper())[1]
                    found.setdefault(knob, []).append((document.file, statement.value.text))
        return found

    @cached_property
    def mentions(self) -> dict[str, set[SourceFile]]:
        found: dict[str, set[SourceFile]] = {}
        for document in self.documents:
            text = "\n".join(f"{each.between.text} {each.value.text}" for each in document.statements)
            for word in set(_WORD.findall(text.upper())):
                found.setdefault(word, set()).add(document.file)
        return found


class Neighbours:
    """The names in the files around a site, leaving out the site's own files."""

    def __init__(self, index: NameIndex, own: Collection[SourceFile]) -> None:
        self._index = index
        self._own = frozenset(own)

    def values(self, knob: str) -> list[str]:
        """Return the unexpanded values that other files give `knob`, under any prefix."""
        return [text for file, text in self._index.values.get(knob.upper(), ()) if file not in self._own]

    def defines(self, knob: str) -> bool:
        return bool(self.values(knob))

    def mentions(self, word: str) -> bool:
        """Return whether another file has `word` in a value or a condition."""
        return any(file not in self._own for file in self._index.mentions.get(word.upper(), ()))
