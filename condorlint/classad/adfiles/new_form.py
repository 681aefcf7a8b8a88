"""Ads in new syntax, `[ a = 1; b = 2 ]`, alone or in a `{ }` list."""

from __future__ import annotations

import re
from contextlib import suppress

from condorlint.classad.ad import Ad, Entry, text_of
from condorlint.classad.adfiles.framing import STRING, Framing
from condorlint.classad.adfiles.records import MalformedAd
from condorlint.classad.adfiles.texts import TextChecker, parse_value
from condorlint.classad.tree import AdNode, Syntax

_COMMENT = r"//.*|/\*(?s:.*?)(?:\*/|\Z)"
_FLAT_ATTRIBUTE = (
    rf"""\s*([A-Za-z_]\w*)\s*=((?:[^;"'\[\]/]+(?![^;"'\[\]/])|/(?![/*])|{STRING}(?<=")){{1,200}})"""
)


def _entries(text: str, texts: TextChecker) -> dict[str, Entry]:
    with suppress(MalformedAd):  # parsing the whole ad finds the fault's line
        if (ad := _flat_ad(text, texts)) is not None:
            return ad.entries
    node = parse_value(text, texts.version, Syntax.NEW, "this ad")
    if not isinstance(node, AdNode):
        raise MalformedAd("expected an ad, found an expression")
    ad = Ad()
    for attribute in node.attributes:
        ad.set(attribute.name, text_of(attribute.value, texts.version))
    return ad.entries


def _flat_ad(text: str, texts: TextChecker) -> Ad | None:
    """Read an ad without comments or nested ads, faster than the parser can. Return None for any other."""
    next_attribute = re.compile(_FLAT_ATTRIBUTE, re.ASCII).match
    ad = Ad()
    offset = 1
    while (match := next_attribute(text, offset)) and text.startswith((";", "]"), match.end()):
        ad.set(match[1], texts.from_new_syntax(match[1], match[2].strip(" \t\n")))
        offset = match.end() + (text[match.end()] == ";")
    return ad if text[offset:].lstrip(" \t\n") == "]" else None


NEW_FORM = Framing(
    opener="[",
    closer="]",
    list_opener="{",
    list_closer="}",
    content=rf"""[^\[\]"'/]+|{STRING}|'[^'\n]*'?|{_COMMENT}|/""",
    filler=f"[,;]|{_COMMENT}",
    entries=_entries,
)
