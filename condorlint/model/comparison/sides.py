"""The two sides of a comparison, and their sites in pairs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from condorlint.config.sources import Sources
from condorlint.project.site import Site
from condorlint.source.errors import InputError

_T = TypeVar("_T")


class Side:
    """A site reads files on demand and by relative paths, so all work on it is done under `entered`."""

    def __init__(self, label: str, folder: str, error_note: str = "") -> None:
        self.label = label
        self.folder = os.path.abspath(folder)
        self.sites: dict[str | None, Site] = {}  # for dry-runs, by name in the settings
        self.checked: list[Site] = []  # the same, as `check` reads them
        self._error_note = error_note  # for a side whose paths do not say which one it is

    @contextmanager
    def entered(self) -> Iterator[None]:
        here = os.getcwd()
        os.chdir(self.folder)
        try:
            yield
        except InputError as error:
            if not self._error_note:
                raise
            raise type(error)(f"{error.cause} ({self._error_note})", error.path, error.line) from None
        finally:
            os.chdir(here)


class Sides(NamedTuple):
    old: Side
    new: Side

    def pairs(self) -> list[SitePair]:
        """A site that one side lacks is paired with an empty one. The one unnamed site pairs with any."""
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
        with self.sides.old.entered():
            old = analysis(self.old)
        with self.sides.new.entered():
            return old, analysis(self.new)


def _emptied(site: Site) -> Site:
    return Site([], Sources(), site.request, site.settings, name=site.name)
