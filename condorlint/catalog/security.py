"""The access levels, and the words that security knobs take."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from condorlint.catalog.tables import optional, read_table

METHOD_LISTS = ("AUTHENTICATION_METHODS", "CRYPTO_METHODS")
DEMAND = "DEMAND"  # the kind of word that says how much a feature such as encryption is wanted


class AccessLevel(NamedTuple):
    """A row of `access_levels.tsv`, whose header explains the columns."""

    name: str
    falls_back_on: tuple[str, ...]
    is_for_administrators: bool
    power: str | None


@cache
def access_levels() -> Mapping[str, AccessLevel]:
    return {
        name: AccessLevel(
            name, tuple((optional(others) or "").split()), only_admins == "yes", optional(power)
        )
        for name, others, only_admins, power in read_table("access_levels.tsv")
    }


@cache
def security_words(kind: str) -> Mapping[str, str]:
    """Return each spelling of the words of one kind, with the usual spelling. The usual ones come first."""
    rows = [row[1:] for row in read_table("security_words.tsv") if row[0] == kind]
    others = {other: word for word, cell in rows for other in (optional(cell) or "").split()}
    return {**{word: word for word, _ in rows}, **others}


def usual_words(kind: str) -> list[str]:
    return list(dict.fromkeys(security_words(kind).values()))


def demand_of(text: str) -> str | None:
    """Return the demand that HTCondor takes `text` for. It looks at the first letter only."""
    return next(
        (demand for word, demand in security_words(DEMAND).items() if word[0] == text[:1].upper()), None
    )
