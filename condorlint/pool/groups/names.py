"""Which accounting groups exist, and which one a submitter counts for."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.config.configuration import Config
from condorlint.source.errors import limit_at
from condorlint.source.holes import has_hole
from condorlint.source.limits import MAX_GROUP_DEPTH
from condorlint.source.traced import Traced

NO_GROUP = "<none>"


def _lineage(name: str) -> Iterator[str]:
    """Yield a dotted name and those of its ancestors."""
    while name:
        yield name
        name = name.rpartition(".")[0]


class GroupNames:
    """The words of GROUP_NAMES, by lower-case name. A group whose parent is not listed is not kept."""

    def __init__(self, config: Config) -> None:
        words = config.words("GROUP_NAMES")
        self.is_known = not any(has_hole(word.text) for word in words)
        self.listed: dict[str, Traced] = {
            word.text.lower(): word for word in words if word.text != NO_GROUP and not has_hole(word.text)
        }
        self.kept: dict[str, Traced] = {}
        for key in sorted(self.listed):
            if "." not in key or key.rpartition(".")[0] in self.kept:
                self.kept[key] = self.listed[key]
                if key.count(".") >= MAX_GROUP_DEPTH:
                    span = self.listed[key].span()
                    raise limit_at(span, f"groups nest more than {MAX_GROUP_DEPTH} deep")

    def nearest(self, group: str) -> str:
        """Return the group that the jobs of `group` count for: itself, an ancestor, or `NO_GROUP`."""
        return next((self.kept[key].text for key in _lineage(group.lower()) if key in self.kept), NO_GROUP)

    def of_submitter(self, submitter: str) -> str:
        """The last part of a submitter's name is the user's, so a name without a dot is in no group."""
        return self.nearest(submitter.partition("@")[0].rpartition(".")[0])
