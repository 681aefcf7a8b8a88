"""A site as `init` would write it."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from condorlint.config.documents import Document


class PartInRouting(Enum):
    SENDS = auto()  # a CE with a route to an HTCondor pool
    RECEIVES = auto()  # any other host that is known to run a schedd


class ProposedVariables(NamedTuple):
    paths: tuple[str, ...] = ()
    values: tuple[tuple[str, object], ...] = ()  # a text, a boolean, or a tuple of texts
    unknown: tuple[str, ...] = ()
    are_all: bool = True


class ProposedSite(NamedTuple):
    """A site that the layout suggests."""

    name: str
    paths: list[str]
    pool: str
    doubt: str = ""  # why it is left off, if it is
    documents: Sequence[Document] = ()
    variables: ProposedVariables = ProposedVariables()
    is_ce: bool = False
    base: Sequence[str] = ()
    home: tuple[str, ...] | None = None  # the folders that lead to its host's files, without generic ones
    routing: PartInRouting | None = None
    routes_to: str | None = None
    gap: str = ""  # why its hosts have more files or variables than these, if they do
    remarks: Sequence[str] = ()  # whole sentences
