"""The names in an expression as the daemons collect them, through the attributes of one ad.

They go depth first and give up at a circular reference, or at `a.b` where `a` is no ad. Whatever
comes after that is missed.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.parser import ParseError, expression_of
from condorlint.classad.tree import BUILT_IN_NAMES, Node, Scope
from condorlint.classad.values import UNDEFINED
from condorlint.pool.startd.stock import MACHINE_FACT
from condorlint.source.holes import hole_labels


class MentionRole(Enum):
    PRESENT = "present"  # a bare or MY name that the ad has
    MISSING = "missing"  # a bare or MY name that it lacks
    FOREIGN = "foreign"  # `TARGET.name`, or `name.x` where the ad lacks `name`
    PASSED = "passed"  # one that the ad has, but that only the field of a nested ad names


class Mention(NamedTuple):
    name: str
    role: MentionRole
    node: tree.Reference  # in the text of `holder`
    holder: Mention | None  # the attribute whose expression has it; None for the expression itself

    @property
    def key(self) -> str:
        return self.name.lower()


class Mentions(NamedTuple):
    found: list[Mention]
    unknowns: list[str]  # the labels of the unknown text that could name more


class _Visit(NamedTuple):
    """An expression that is being read."""

    key: str
    references: Iterator[tree.Reference]
    holder: Mention | None
    fields: frozenset[str] | None = None  # of the nested ad that it is in


def mentions(root: Node, ad: Ad, version: Version) -> Mentions:
    return _Walk(ad, version).run(root)


def unparsable_labels(name: str, text: str) -> list[str]:
    """Return the labels of what keeps an attribute's references from being known."""
    return hole_labels(text) or [f"attribute {name}, which does not parse"]


class _GiveUp(Exception):
    pass


class _Walk:
    def __init__(self, ad: Ad, version: Version) -> None:
        self._ad = ad
        self._version = version
        self._found: list[Mention] = []
        self._unknowns: list[str] = []
        self._is_open: dict[str, bool] = {}  # each expression met, and whether it is still being read
        self._visits: list[_Visit] = []

    def run(self, root: Node) -> Mentions:
        self._enter("", root, None)
        try:
            while self._visits:
                visit = self._visits[-1]
                reference = next(visit.references, None)
                if reference is None:
                    self._is_open[self._visits.pop().key] = False
                else:
                    self._meet(reference, visit)
        except _GiveUp:
            pass
        return Mentions(self._found, self._unknowns)

    def _enter(
        self, key: str, node: Node, holder: Mention | None, fields: frozenset[str] | None = None
    ) -> None:
        if self._is_open.get(key):
            raise _GiveUp
        if key not in self._is_open and not isinstance(node, tree.Literal):
            references, unknowns = _references(node)
            self._unknowns += unknowns
            self._is_open[key] = True
            self._visits.append(_Visit(key, iter(references), holder, fields))

    def _meet(self, reference: tree.Reference, visit: _Visit) -> None:
        selects = reference.scope is Scope.OTHER and bool(reference.prefix)
        name = reference.prefix if selects and reference.prefix else reference.name
        key = name.lower()
        if reference.scope is Scope.TARGET:
            self._found.append(Mention(name, MentionRole.FOREIGN, reference, visit.holder))
        elif (text := self._ad.text(key)) is None:
            if key not in BUILT_IN_NAMES and key not in (visit.fields or ()):
                self._found.append(
                    Mention(
                        name, MentionRole.FOREIGN if selects else MentionRole.MISSING, reference, visit.holder
                    )
                )
        else:
            mention = Mention(
                name,
                MentionRole.PRESENT if visit.fields is None else MentionRole.PASSED,
                reference,
                visit.holder,
            )
            self._found.append(mention)
            self._follow(mention, text, reference.name if selects else None)

    def _follow(self, mention: Mention, text: str, field: str | None) -> None:
        if text is MACHINE_FACT:
            return
        try:
            node = expression_of(text, self._version)
        except ParseError:
            self._unknowns += unparsable_labels(mention.name, text)
            return
        if field is not None and isinstance(node, tree.AdNode):
            fields = {each.name.lower(): each.value for each in node.attributes}
            if field.lower() in fields:
                self._enter(
                    f"{mention.key}.{field.lower()}", fields[field.lower()], mention, frozenset(fields)
                )
        elif field is not None and isinstance(node, tree.Literal) and node.value is not UNDEFINED:
            raise _GiveUp
        else:
            self._enter(mention.key, node, mention)


@lru_cache(maxsize=4096)
def _references(root: Node) -> tuple[tuple[tree.Reference, ...], tuple[str, ...]]:
    """The first reference to each name, and the labels of the unknown text outside strings."""
    first: dict[tuple[str, str], tree.Reference] = {}
    unknowns = []
    for node in tree.walk(root):
        if isinstance(node, tree.Reference):
            first.setdefault(((node.prefix or "").lower(), node.name.lower()), node)
        elif isinstance(node, tree.Hole) and not node.text.startswith('"'):
            unknowns += hole_labels(node.text)
    return tuple(first.values()), tuple(unknowns)
