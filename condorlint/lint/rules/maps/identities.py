"""Identities that a map gives, and that the access lists do not know."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.maps.identities import UnlistedIdentity, unlisted_identities
from condorlint.project.site import Site
from condorlint.source.characters import shorten


@rule("unlisted-identity", Severity.INFO, over=unlisted_identities, confidence=Confidence.LOW)
def unlisted_identity(unlisted: UnlistedIdentity, site: Site) -> Iterator[Finding]:
    """A map gives an identity that the access lists leave out.

    Either a list has nearly that identity, such as the same user in another domain, or no list gives it
    more than READ. A result without `@` gets `UID_DOMAIN`. That can be meant, as for guests; an identity
    that a deny list names is not reported.

    Bad:
        CERTIFICATE_MAPFILE = condor_mapfile
        ALLOW_ADMINISTRATOR = operator@example.org
        # condor_mapfile
        FS ^alice$ operator@ops.example.org

    Good:
        CERTIFICATE_MAPFILE = condor_mapfile
        ALLOW_ADMINISTRATOR = operator@example.org
        # condor_mapfile
        FS ^alice$ operator@example.org
    """
    identity, at = shorten(unlisted.identity), Label(unlisted.line.result.span)
    if unlisted.nearest is None:
        yield Finding(
            f"this line gives `{identity}`, which no access list admits beyond READ",
            at,
            effect="its clients authenticate, and are then refused",
            help="add it to a list such as ALLOW_WRITE, or change the result",
        )
        return
    level, knob, word = unlisted.nearest
    yield Finding(
        f"this line gives `{identity}`, but {knob} has `{shorten(word.text)}`",
        at,
        [Label(word.span(), "does not match it")],
        effect=f"its clients are refused {level} access",
        help="write the same identity in both places, if they are meant to be one",
    )
