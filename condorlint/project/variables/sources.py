"""Where a site's variables come from. Nothing is read here."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.project.toml_tables import Table
from condorlint.source.disk import Disk

PART_MARK = "#"


class StatedVariables(NamedTuple):
    """What a site's settings say about its variables, beside naming their files."""

    values: Table
    unknown: tuple[str, ...]


class VariableSources(NamedTuple):
    """A later item replaces a whole variable of an earlier one. A text is a path, perhaps with a part."""

    items: tuple[str | StatedVariables, ...] = ()
    are_all: bool = True  # so a name that they lack is undefined, and not unknown

    def files(self, disk: Disk) -> list[str]:
        """Return the paths of the files and folders that are named."""
        return [split_part(disk, each)[0] for each in self.items if isinstance(each, str)]


def split_part(disk: Disk, path: str) -> tuple[str, str]:
    """Split `site.yml#workers` into the file and the part of it. A plain path has no part."""
    file, _, part = path.rpartition(PART_MARK)
    return (file, part) if file and not disk.has_entry(path) and disk.is_file(file) else (path, "")
