"""Lists of names, such as JOB_TRANSFORM_NAMES, and the knobs that define what the names stand for."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import NamedTuple

from condorlint.catalog.knobs import find_knob
from condorlint.catalog.tables import optional, read_table, words_in

_LIST_ENDINGS = ("NAMES", "LIST", "VOLUMES", "KEYWORD", "ATTRS", "EXPRS")


class NamedList(NamedTuple):
    """A row of `named_lists.tsv`, whose header explains the columns."""

    thing: str
    lists: tuple[str, ...]
    bodies: tuple[str, ...]
    extras: tuple[str, ...]
    undefined: str
    unlisted: str | None
    undefined_effect: str
    unlisted_effect: str
    lack: str

    @property
    def lists_routes(self) -> bool:
        return self.lists == ("JOB_ROUTER_ROUTE_NAMES",)

    @property
    def lists_daemons(self) -> bool:
        return self.lists == ("DAEMON_LIST",)

    @property
    def lists_attributes(self) -> bool:
        return self.has_bare_bodies and not self.lists_daemons

    @property
    def lists_periodic_jobs(self) -> bool:
        return any(each.endswith("*_PERIOD") for each in self.extras)

    @property
    def has_bare_bodies(self) -> bool:
        """Whether the name is itself the knob, as for daemons and attributes."""
        return self.bodies == ("*",)

    def bodies_of(self, item: str) -> list[str]:
        return [body.replace("*", item) for body in self.bodies]


class Membership(NamedTuple):
    kind: NamedList
    form: str  # the body or extra that the knob fits
    item: str


@cache
def named_lists() -> list[NamedList]:
    return [
        NamedList(
            thing,
            words_in(lists),
            words_in(bodies),
            words_in(extras),
            undefined,
            optional(unlisted),
            *wording,
        )
        for thing, lists, bodies, extras, undefined, unlisted, *wording in read_table("named_lists.tsv")
    ]


def list_kind(name: str) -> NamedList | None:
    """What the upper-case knob `name` is a list of."""
    knob = find_knob(name) if name.endswith(_LIST_ENDINGS) else None
    return None if knob is None else _by_list().get(knob.name)


@lru_cache(maxsize=4096)
def memberships(name: str) -> list[Membership]:
    """For each kind of list, the item that the upper-case knob `name` belongs to."""
    found: dict[NamedList, Membership] = {}
    for head, tail, form, kind in _forms():
        if name.startswith(head) and name.endswith(tail) and len(name) > len(head + tail):
            found.setdefault(kind, Membership(kind, form, name[len(head) : len(name) - len(tail)]))
    knob = find_knob(name) if found else None
    if knob is not None and not knob.is_pattern:
        return []  # A knob in its own right, such as JOB_TRANSFORM_NAMES.
    return list(found.values())


@cache
def _by_list() -> dict[str, NamedList]:
    return {name: kind for kind in named_lists() for name in kind.lists}


@cache
def _forms() -> list[tuple[str, str, str, NamedList]]:
    """The longest first, so that GROUP_QUOTA_DYNAMIC_* is tried before GROUP_QUOTA_*."""
    forms = [(form, kind) for kind in named_lists() for form in (*kind.bodies, *kind.extras) if form != "*"]
    forms.sort(key=lambda each: -len(each[0]))
    return [(form.partition("*")[0], form.partition("*")[2], form, kind) for form, kind in forms]
