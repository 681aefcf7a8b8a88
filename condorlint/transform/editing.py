"""Changing an ad, with or without a record of each change."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.source.files import Span
from condorlint.source.traced import Traced


class EditStage(NamedTuple):
    """Who makes an edit."""

    kind: str  # such as "route" or "post-route transform"
    name: str = ""

    def __str__(self) -> str:
        return f"{self.kind} {self.name}".rstrip()


class AttributeEdit(NamedTuple):
    """One change. The values are the text of expressions, and None where the attribute is absent."""

    attribute: str
    old: str | None
    new: str | None
    stage: EditStage
    line: Traced | None  # the statement or setting that asks for it
    overwritten_by: int | None = None  # the index of the next edit that gives it another value

    @property
    def span(self) -> Span | None:
        return None if self.line is None else self.line.span()

    @property
    def is_routine(self) -> bool:
        """Return whether the edit is bookkeeping that HTCondor does to every job."""
        return self.line is None


class AdEditor:
    """Changes `ad` in place. `line` is what asks for a change; None for routine bookkeeping."""

    def __init__(self, ad: Ad) -> None:
        self.ad = ad
        self.stage = EditStage("")

    def set(self, name: str, text: str, line: Traced | None = None) -> None:
        key, entries = name.lower(), self.ad.entries  # `Ad.set`, without the cost of one more call
        entries[key] = (entries[key][0] if key in entries else name, text)

    def delete(self, name: str, line: Traced | None = None) -> None:
        self.ad.entries.pop(name.lower(), None)

    def seen_by_patterns(self) -> Ad:
        """Return the attributes among which a /pattern/ looks."""
        return self.ad

    def tidy(self, deleted: Ad, reset: Ad) -> None:
        """Do routine bookkeeping in bulk: delete the names of one ad, and set the attributes of the other."""
        entries = self.ad.entries
        for key in entries.keys() & deleted.entries.keys():
            del entries[key]
        for key, entry in reset.entries.items():
            old = entries.setdefault(key, entry)
            if old[1] != entry[1]:
                entries[key] = (old[0], entry[1])


class RecordingEditor(AdEditor):
    """Keeps `edits` in order. Setting the value that is there already is one; deleting nothing is not."""

    def __init__(self, ad: Ad) -> None:
        super().__init__(ad)
        self.edits: list[AttributeEdit] = []
        self._standing: dict[str, list[int]] = {}  # the edits behind each attribute's present value

    def set(self, name: str, text: str, line: Traced | None = None) -> None:
        self._record(name, text, line)
        super().set(name, text, line)

    def delete(self, name: str, line: Traced | None = None) -> None:
        if name in self.ad:
            self._record(name, None, line)
        super().delete(name, line)

    def tidy(self, deleted: Ad, reset: Ad) -> None:
        for name, _ in deleted.items():
            self.delete(name)
        for name, text in reset.items():
            self.set(name, text)

    def _record(self, name: str, new: str | None, line: Traced | None) -> None:
        name, old = self.ad.entries.get(name.lower(), (name, None))
        standing = self._standing.setdefault(name.lower(), [])
        while standing and new != old:
            index = standing.pop()
            self.edits[index] = self.edits[index]._replace(overwritten_by=len(self.edits))
        standing.append(len(self.edits))
        self.edits.append(AttributeEdit(name, old, new, self.stage, line))
