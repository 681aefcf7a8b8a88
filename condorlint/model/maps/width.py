"""Patterns that admit more than they seem to, each shown by a principal that the map really gives to it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.classad.map_files.matching import LineMatcher
from condorlint.model.maps.flaws import MapFlaw, MapFlawKind, Weight, quoted
from condorlint.model.maps.order import EarlierLines
from condorlint.model.maps.powers import MapPowers
from condorlint.pool.access.clients import NO_CERTIFICATE

_OTHER_DOMAIN = "evil.example"
_OPEN_START = re.compile(r"\^?\(*(?:\.|\[[^\]]*\]|\\[wS])[*+]")
_OPEN_END = re.compile(r"(?:[*+]|[*+]\?|[,/@=])\)*\$?\Z")
_ISSUER = re.compile(r"(https?://)([^/,]+)([^,]*),(.*)")


class _Intruder(NamedTuple):
    principal: str
    cause: str
    advice: str
    is_anybody: bool = False  # It takes nothing that the site or its authorities hand out.


def loose_flaw(
    line: LineMatcher, method: str, example: str, earlier: EarlierLines, powers: MapPowers
) -> MapFlaw | None:
    """`example` is a principal that the line is meant for."""
    for each in _intruders(line, method, example):
        if not earlier.matches(line, each.principal) or earlier.taker(each.principal) is not None:
            continue
        result = line.result_for(each.principal) or ""
        is_nameless = each.principal == NO_CERTIFICATE
        is_shared = result == line.result_for(example)  # Otherwise it gets a name of its own.
        if is_nameless and not powers.takes_ssl_without_certificate:
            continue
        if not (is_shared or each.is_anybody or is_nameless):
            continue
        level = powers.of_stranger() if is_nameless else powers.of_result(result)
        is_serious = level is not None or (each.is_anybody and not powers.is_denied(result))
        who = "a client without a certificate" if is_nameless else quoted(each.principal)
        return MapFlaw(
            MapFlawKind.LOOSE,
            line.entry.principal.span,
            f"this pattern also matches {who}: {each.cause}",
            f"that client becomes {quoted(result)}" + (f", and has {level} access" if level else ""),
            each.advice,
            weight=Weight.LIKELY if is_serious else Weight.SLIGHT,
            habit=each.cause,
        )
    return None


def _intruders(line: LineMatcher, method: str, example: str) -> Iterator[_Intruder]:
    pattern = line.entry.principal.text
    if method == "SSL":
        advice = "start the pattern with `^` and a slash, or set AUTH_SSL_REQUIRE_CLIENT_CERTIFICATE"
        yield _Intruder(NO_CERTIFICATE, f"its principal is `{NO_CERTIFICATE}`", advice)
    if not re.search(r"[A-Za-z0-9]{2}", re.sub(r"\[[^\]]*\]|\\.", "", pattern)):
        return  # It names nobody, so it is meant for all.
    starts_open, ends_open = bool(_OPEN_START.match(pattern)), bool(_OPEN_END.search(pattern))
    if method == "SCITOKENS":
        yield from _other_issuers(example, ends_open)
    elif not starts_open and not example.startswith(("/CN=", "/OU=")):
        before = "/O=Other" if example.startswith("/") else "not"
        yield _Intruder(before + example, "nothing ties it to the start", "start it with `^`")
    if not ends_open and example.endswith(line.example):
        yield _Intruder(f"{example}2", "nothing ties it to the end", "end it with `$`")


def _other_issuers(example: str, ends_open: bool) -> Iterator[_Intruder]:
    """Anybody can run an issuer under a domain of their own, and choose its subjects."""
    cause = "it can be found in the subject of any issuer's token"
    yield _Intruder(f"https://{_OTHER_DOMAIN},{example}", cause, "start it with `^` and the issuer", True)
    parts = _ISSUER.fullmatch(example)
    if parts is None:
        return
    scheme, host, path, subject = parts.groups()
    advice = "put a comma after the issuer"
    yield _Intruder(
        f"{scheme}{host}.{_OTHER_DOMAIN}{path},{subject}", "the issuer is left open", advice, True
    )
    if path and not ends_open:
        yield _Intruder(f"{scheme}{host}{path}2,{subject}", "the issuer's path is left open", advice)
    name, dot, top = host.rpartition(".")
    if "." in name:
        other = "-".join(name.rsplit(".", 1)) + dot + top
        yield _Intruder(
            f"{scheme}{other}{path},{subject}", "`.` matches any character", "write `\\.` for a dot"
        )
