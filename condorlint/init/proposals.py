"""A site as `init` would write it."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from condorlint.config.documents import Document


class PartInRouting(Enum):
    SENDS = auto()  # a CE with a route to an HTCondor pool
    RECEIVES = auto()  # any other host that is known to run a schedd


class ProposedSite(NamedTuple):
    """A site that the layout suggests."""

    name: str
    paths: list[str]
    pool: str
    doubt: str  # why it may not be a whole configuration; empty if there is no such reason
    documents: list[Document]
    variables: Sequence[str] = ()
    is_ce: bool = False
    base: Sequence[str] = ()
    home: tuple[str, ...] | None = None  # the folders that lead to its host's files, without generic ones
    routing: PartInRouting | None = None
    routes_to: str | None = None
