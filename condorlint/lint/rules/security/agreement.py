"""Clients and daemons of one pool whose security settings cannot agree."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.conversations import Deadlock, deadlocks
from condorlint.project.site import Site


@rule("security-mismatch", Severity.WARNING, over=deadlocks)
def security_mismatch(deadlock: Deadlock, site: Site) -> Iterator[Finding]:
    """A client and a daemon that it must talk to cannot agree on how to connect.

    A client reads `SEC_CLIENT_*` and then `SEC_DEFAULT_*`; the daemon reads the settings of the command's
    level. The connection fails if one requires authentication, encryption or integrity and the other says
    `NEVER`, or if they have no method or cipher in common. The rule compares a host's tools with its own
    daemons, and the daemons of the sites in one pool with each other. Between hosts, FS does not work.

    Bad:
        use ROLE : Submit
        SEC_DEFAULT_AUTHENTICATION_METHODS = FS
        SEC_CLIENT_AUTHENTICATION_METHODS = KERBEROS, SSL

    Good:
        use ROLE : Submit
        SEC_DEFAULT_AUTHENTICATION_METHODS = FS
        SEC_CLIENT_AUTHENTICATION_METHODS = FS, KERBEROS, SSL
    """
    sides = ((deadlock.client.span, "the client's"), (deadlock.server.span, "the daemon's"))
    labels = [Label(span, side) for span, side in sides if span is not None and span.file.editable]
    if labels:
        yield Finding(
            f"{deadlock.parties} cannot agree: {deadlock.cause}",
            labels[0],
            [each for each in labels[1:] if each.span != labels[0].span],
            effect=f"{deadlock.action} fails before any access list is asked",
            help=deadlock.remedy,
            confidence=None if deadlock.is_in_view else Confidence.LOW,
        )
