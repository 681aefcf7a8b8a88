"""A client: its credential, and where it connects from.

A client without credentials has authentication OPTIONAL, unless it is set to NEVER. Any full name other
than the client's is taken to be another host.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple, Union

from condorlint.catalog.security import authentication_methods, security_words
from condorlint.source.characters import shorten
from condorlint.source.errors import InputError
from condorlint.source.suggestions import did_you_mean

Address = Union[IPv4Address, IPv6Address]

NO_METHOD = "NONE"  # a client without credentials
NO_CERTIFICATE = "unauthenticated"  # the principal of an SSL client without a certificate
TOKEN_METHODS = ("IDTOKENS", "SCITOKENS")
TLS_METHODS = ("SSL", "SCITOKENS")  # They need a host certificate, and only the map names their clients.


class PrincipalForm(NamedTuple):
    pattern: str  # It is found in every principal of the method.
    description: str


PRINCIPAL_FORMS = {
    "SSL": PrincipalForm(
        f"^/|^{NO_CERTIFICATE}$", "the subject as `openssl x509 -noout -subject -nameopt compat` prints it"
    ),
    "SCITOKENS": PrincipalForm(",", "the token's issuer, a comma and its subject"),
    "KERBEROS": PrincipalForm("@", "a name and a realm"),
}


class Peer(NamedTuple):
    """Where a client connects from. Its names and its address are taken to belong together."""

    names: tuple[str, ...] | None = None  # None if not given; empty for a host without a name
    address: Address | None = None
    is_stranger: bool = False  # It is none of the hosts, and on none of the networks, that the lists name.
    is_local: bool = False  # It is the daemon's own host.


class Client(NamedTuple):
    method: str  # in its usual spelling, or `NO_METHOD`
    principal: str = ""
    peer: Peer = Peer()
    scopes: tuple[str, ...] = ()
    issuer: str | None = None  # of an IDTOKEN; None for the daemon's own trust domain
    authentication: str = "REQUIRED"  # its SEC_CLIENT_AUTHENTICATION
    is_adaptable: bool = False  # Without credentials, it still chooses whichever settings get it in.

    @property
    def name(self) -> str:
        return f"{self.method}:{self.principal}" if self.principal else self.method


def parse_address(text: str) -> Address:
    try:
        address = ip_address(text.strip().strip("[]"))
    except ValueError:
        raise InputError(f"`{shorten(text)}` is not an IP address, such as 192.0.2.7") from None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def peer_from(host: str | None, address: str | None) -> Peer:
    """`host` is empty for a host without a name. It may also be the address."""
    host = host and host.strip().removesuffix(".")
    if host and re.fullmatch(r"[\d.]+|\[?[\da-fA-F.]*:[\da-fA-F:.]*:[\da-fA-F:.]*\]?", host):
        if address is not None and parse_address(address) != parse_address(host):
            raise InputError(f"the client has two addresses, {host} and {address}")
        host, address = None, host
    if host and not re.fullmatch(r"[\w.-]+", host):
        raise InputError(f"`{shorten(host)}` is not the name of one host, such as wn1.example.org")
    names = None if host is None else (host,) if host else ()
    return Peer(names, None if address is None else parse_address(address))


def client_from(
    credential: str, peer: Peer, scopes: Sequence[str], issuer: str | None, authentication: str
) -> Client:
    """Read `METHOD[:PRINCIPAL]`. Raise `InputError` if it and the rest do not make a client."""
    word, _, principal = credential.partition(":")
    methods = authentication_methods()
    method = security_words("AUTHENTICATION_METHODS").get(word.strip().upper(), word.strip().upper())
    if method not in methods and method != NO_METHOD:
        known = [*methods, NO_METHOD]
        advice = did_you_mean(word, known, f"write METHOD:PRINCIPAL, with one of {', '.join(known)}")
        raise InputError(f"`{shorten(word)}` is not an authentication method that works on Linux; {advice}")
    example = methods[method].example if method in methods else None
    if example and not principal:
        other = f", or `SSL:{NO_CERTIFICATE}` for no certificate" if method == "SSL" else ""
        raise InputError(f"{method} needs a principal, as in `{method}:{example}`{other}")
    if principal and not example:
        raise InputError(f"{method} has no principal; write just `{method}`")
    if (form := PRINCIPAL_FORMS.get(method)) and principal and not re.search(form.pattern, principal):
        raise InputError(f"the principal of {method} is {form.description}, as in `{method}:{example}`")
    if scopes and method not in TOKEN_METHODS:
        raise InputError(f"only a token has scopes, and not {method}")
    if issuer is not None and method != "IDTOKENS":
        raise InputError("only an IDTOKEN is given an issuer; that of a SciToken is part of its principal")
    words = tuple(word for scope in scopes for word in scope.replace(",", " ").split())
    return Client(method, principal, peer, words, issuer, authentication)
