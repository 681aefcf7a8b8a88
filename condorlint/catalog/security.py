"""The access levels, and the words that security knobs take."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from condorlint.catalog.tables import optional, read_table, words_in
from condorlint.catalog.version import Version

PASSWORD_IDENTITY = "condor@password"  # where PASSWORD has its own domain
# The features that cannot be REQUIRED where another one is NEVER.
DEPENDENT_FEATURES = {
    "AUTHENTICATION": ("ENCRYPTION", "INTEGRITY"),
    "NEGOTIATION": ("AUTHENTICATION", "ENCRYPTION", "INTEGRITY"),
}
REMOTE_CHANGE_KNOBS = ("ENABLE_RUNTIME_CONFIG", "ENABLE_PERSISTENT_CONFIG")
METHOD_LISTS = ("AUTHENTICATION_METHODS", "CRYPTO_METHODS")
DEMAND = "DEMAND"  # the kind of word that says how much a feature such as encryption is wanted

# The levels that commands are registered at, in the order in which they are shown.
COMMAND_LEVELS = (
    "READ", "WRITE", "ADMINISTRATOR", "CONFIG", "DAEMON", "NEGOTIATOR",
    "ADVERTISE_STARTD", "ADVERTISE_SCHEDD", "ADVERTISE_MASTER",
)  # fmt: skip
_ACCESS_KNOBS = (
    "ALLOW_", "DENY_", "SEC_", "AUTH_SSL_", "CERTIFICATE_MAPFILE", "KERBEROS_", "LEGACY_ALLOW_SEMANTICS",
    "TRUST_DOMAIN", "UID_DOMAIN", "USE_POOL_USERNAME_EQUIVALENT",
)  # fmt: skip
DEFAULT_METHODS = ("FS", "IDTOKENS", "KERBEROS", "SCITOKENS", "SSL")  # also before 23.0, which has no default


class AccessLevel(NamedTuple):
    """A row of `access_levels.tsv`, whose header explains the columns."""

    name: str
    falls_back_on: tuple[str, ...]
    is_for_administrators: bool
    power: str | None
    implies: str | None


@cache
def access_levels() -> Mapping[str, AccessLevel]:
    return {
        name: AccessLevel(
            name,
            words_in(others),
            only_admins == "yes",
            optional(power),
            optional(implied),
        )
        for name, others, only_admins, power, implied in read_table("access_levels.tsv")
    }


@cache
def security_words(kind: str) -> Mapping[str, str]:
    """Return each spelling of the words of one kind, with the usual spelling. The usual ones come first."""
    rows = [row[1:] for row in read_table("security_words.tsv") if row[0] == kind]
    others = {other: word for word, cell in rows for other in words_in(cell)}
    return {**{word: word for word, _ in rows}, **others}


def usual_words(kind: str) -> list[str]:
    return list(dict.fromkeys(security_words(kind).values()))


def demand_of(text: str) -> str | None:
    """Return the demand that HTCondor takes `text` for. It looks at the first letter only."""
    return next(
        (demand for word, demand in security_words(DEMAND).items() if word[0] == text[:1].upper()), None
    )


def implied_levels(level: str) -> list[str]:
    """Return `level` and those that come with it, the nearest first."""
    implied = access_levels()[level].implies
    return [level, *(implied_levels(implied) if implied else ())]


class AuthenticationMethod(NamedTuple):
    """A row of `authentication_methods.tsv`, whose header explains the columns."""

    name: str
    is_mapped: bool
    example: str | None
    credential: str | None


@cache
def authentication_methods() -> Mapping[str, AuthenticationMethod]:
    """Return the methods that work on Linux."""
    return {
        name: AuthenticationMethod(name, mapped == "yes", optional(example), optional(credential))
        for name, mapped, example, credential in read_table("authentication_methods.tsv")
    }


class AccessAction(NamedTuple):
    """A row of `access_actions.tsv`, whose header explains the columns."""

    name: str
    daemon: str
    level: str
    changes_queue: bool
    meaning: str
    also_needs: str | None


@cache
def access_actions(version: Version) -> Mapping[str, AccessAction]:
    return {
        name: AccessAction(name, daemon, level, queue == "yes", meaning, optional(more))
        for name, ranges, daemon, level, queue, meaning, more in read_table("access_actions.tsv")
        if version.within(ranges)
    }


def is_about_access(knob: str) -> bool:
    """Return whether an upper-case knob, with any prefix, can change who a client is or what it may do."""
    return knob.rpartition(".")[2].startswith(_ACCESS_KNOBS)
