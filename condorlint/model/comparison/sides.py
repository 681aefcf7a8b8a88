"""The two sides of a comparison, and their sites in pairs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from condorlint.config.sources import Sources
from condorlint.project.site import Site
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError

_T = TypeVar("_T")


class Side:
    """The sites of the old or the new configuration, and the disk that they are read from."""

    def __init__(self, label: str, disk: Disk, error_note: str = "") -> None:
        self.label = label
        self.disk = disk
        self.sites: dict[str | None, Site] = {}  # for dry-runs, by name in the settings
        self.checked: list[Site] = []  # the same sites, loaded as `check` loads them
        self.notices: list[str] = []  # about finding its files
        self._error_note = error_note  # needed when a path alone does not say which side it is on

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        """Make each `InputError` that the block raises say which side it comes from."""
        try:
            yield
        except InputError as error:
            if not self._error_note:
                raise
            raise type(error)(f"{error.cause} ({self._error_note})", error.path, error.line) from None


class Sides(NamedTuple):
    old: Side
    new: Side

    def pairs(self) -> list[SitePair]:
        """Pair the sites by name. A site that one side lacks is paired with an empty one.

        If each side has one site and either has no name, those two are paired.
        """
        old, new = self.old.sites, self.new.sites
        if len(old) == len(new) == 1 and (None in old or None in new):
            return [SitePair(self, *old.values(), *new.values())]
        return [
            SitePair(self, old.get(name) or _emptied(new[name]), new.get(name) or _emptied(old[name]))
            for name in {**new, **old}
        ]


class SitePair(NamedTuple):
    sides: Sides
    old: Site
    new: Site

    @property
    def name(self) -> str | None:
        return self.new.name or self.old.name

    @property
    def is_upgrade(self) -> bool:
        return self.old.version != self.new.version

    def both(self, analysis: Callable[[Site], _T]) -> tuple[_T, _T]:
        with self.sides.old.named_in_errors():
            old = analysis(self.old)
        with self.sides.new.named_in_errors():
            return old, analysis(self.new)


def _emptied(site: Site) -> Site:
    return Site([], Sources(site.sources.cache), site.request, site.settings, name=site.name)
