"""The levels that a token's scopes leave to its bearer."""

from __future__ import annotations

from condorlint.catalog.security import COMMAND_LEVELS, implied_levels
from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.pool.access.clients import Client
from condorlint.pool.access.decisions import Decision, Ground
from condorlint.source.characters import shorten

SCOPE_PREFIX = "condor:/"
_COMPUTE_WRITE = ("compute.create", "compute.modify", "compute.cancel")


def scope_refusal(client: Client, level: str, version: Version) -> Decision | None:
    """Return why the token that `client` authenticated with does not cover `level`, if it does not."""
    if client.method != "SCITOKENS" and not client.scopes:
        return None
    named = [each for each in map(str.upper, _named_levels(client)) if each in COMMAND_LEVELS]
    if behaves(version, "scopes-imply-levels"):
        named = [implied for each in named for implied in implied_levels(each)]
    if level in named:
        return None
    if not client.scopes:
        return Decision(Ground.SCOPE, "the token has no scopes, and a SciToken has only what they name")
    return Decision(Ground.SCOPE, f"not covered by the token's scopes, `{shorten(' '.join(client.scopes))}`")


def _named_levels(client: Client) -> list[str]:
    scopes = client.scopes
    if client.method == "IDTOKENS":  # `condor_token_create -authz` adds the prefix.
        return [scope.removeprefix(SCOPE_PREFIX) for scope in scopes]
    named = [scope[len(SCOPE_PREFIX) :] for scope in scopes if scope.startswith(SCOPE_PREFIX)]
    if "compute.read" in scopes:
        named.append("READ")
    if all(each in scopes for each in _COMPUTE_WRITE):
        named.append("WRITE")
    return named
