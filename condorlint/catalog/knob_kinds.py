"""What kind of value a knob holds."""

from __future__ import annotations

import re
from enum import Enum
from functools import cache, lru_cache

from condorlint.catalog.knobs import find_knob, split_prefix
from condorlint.catalog.scopes import expression_knob
from condorlint.catalog.tables import read_table

POLICY_WORDS = frozenset({"START", "RANK", "SUSPEND", "PREEMPT", "CONTINUE", "KILL"})
_SCALAR_TYPES = ("bool", "int", "long", "double")
_SECONDS = ("INTERVAL", "TIMEOUT", "TIME", "DELAY", "DURATION", "PERIOD", "WORKLIFE", "LIFETIME")


class KnobKind(Enum):
    EXPRESSION = "expression"
    SCALAR = "scalar"  # a number or a boolean
    GATHERED_LIST = "gathered-list"  # a list to which each file or template adds its own items
    LIST = "list"
    ADDRESSES = "addresses"  # usually one host, but it may be several
    PATHS = "paths"  # usually one path, but it may be several
    HOST = "host"  # or a domain
    PATH = "path"
    NAME = "name"
    PAIRS = "pairs"  # `name=value` is at home in it
    ARGUMENTS = "arguments"
    SHELL_TEXT = "shell-text"  # an environment or a command line
    TEXT = "text"  # prose or a pattern
    OTHER = "other"

    @property
    def is_list(self) -> bool:
        """Whether HTCondor splits it at commas and white space."""
        return self.is_extensible or self in (KnobKind.ADDRESSES, KnobKind.PATHS)

    @property
    def is_extensible(self) -> bool:
        """Whether it is a list that sites usually extend, as in `NAME = $(NAME) more`."""
        return self in (KnobKind.GATHERED_LIST, KnobKind.LIST)

    @property
    def is_place(self) -> bool:
        return self in (KnobKind.ADDRESSES, KnobKind.PATHS, KnobKind.HOST, KnobKind.PATH)

    @property
    def is_for_a_shell(self) -> bool:
        """Whether `$NAME` and `$(command)` in it may be meant for a shell that runs later."""
        return self in (KnobKind.ARGUMENTS, KnobKind.SHELL_TEXT)

    @property
    def is_free_text(self) -> bool:
        """Whether any characters may be meant in it."""
        return self.is_for_a_shell or self is KnobKind.TEXT


@lru_cache(maxsize=16_384)
def knob_kind(name: str) -> KnobKind:
    """Return the kind of a knob or of a site's own macro. `name` may have a prefix, and any case."""
    name = split_prefix(name.upper())[1]
    expression, knob = expression_knob(name), find_knob(name)
    if expression is not None and not expression.falls_back_to_text:
        return KnobKind.EXPRESSION
    declared = knob.type if knob is not None and not knob.is_broad else None
    kind = kind_by_name(name)
    if declared in _SCALAR_TYPES:
        return KnobKind.SCALAR
    if declared == "path" and not kind.is_list:
        return KnobKind.PATH
    return KnobKind.EXPRESSION if expression is not None and not (kind.is_list or kind.is_free_text) else kind


def kind_by_name(name: str) -> KnobKind:
    """Return what the words of any upper-case name suggest that it holds."""
    words = name.split("_")
    for kind, endings, some_words, pattern in _rows():
        if (
            name.endswith(endings)
            or not some_words.isdisjoint(words)
            or (pattern and re.fullmatch(pattern, name))
        ):
            return kind
    return KnobKind.OTHER


def counts_seconds(knob: str) -> bool:
    return knob.endswith(_SECONDS)


def is_htcondors(name: str) -> bool:
    """Whether HTCondor itself reads a knob of this name, as opposed to a site's own macro."""
    knob = find_knob(split_prefix(name.upper())[1])
    return knob is not None and not (knob.is_broad and knob.name.startswith("<"))


def is_distinctive_knob(name: str) -> bool:
    """Return whether `name` is one of HTCondor's knobs and, unlike LOG or BIN, is rare elsewhere."""
    return ("_" in name or name in POLICY_WORDS) and is_htcondors(name)


@cache
def _rows() -> list[tuple[KnobKind, tuple[str, ...], set[str], str]]:
    """Each row as its endings, its words, and one pattern for the rest."""
    found = []
    for kind, cell in read_table("knob_kinds.tsv"):
        forms = cell.split()
        endings = tuple(each[1:] for each in forms if each[0] == "*")
        words = {each[1:-1] for each in forms if each[0] == "("}
        rest = "|".join(each.replace("*", ".*") for each in forms if each[0] not in "*(")
        found.append((KnobKind(kind), endings, words, rest))
    return found
