"""Ads as `-xml` prints them.

Each `<c>` element is parsed by itself, without the document's DOCTYPE: no entity can be declared,
so none is expanded and nothing outside the file is read.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from condorlint.classad.ad import Ad, Entry
from condorlint.classad.adfiles.framing import Framing
from condorlint.classad.adfiles.records import MalformedAd
from condorlint.classad.adfiles.texts import TextChecker, nested_ad_source

_CONSTANTS = {"un": "undefined", "er": "error"}
_CONVERSIONS = {"at": "absTime", "rt": "relTime"}
_BOOLEANS = {"t": "true", "f": "false"}


def _entries(text: str, texts: TextChecker) -> dict[str, Entry]:
    # XML cannot hold these bytes, but the strings inside it have octal escapes.
    text = re.sub("[\x01-\x08\x0b-\x1f\udc80-\udcff]", lambda byte: f"\\{ord(byte[0]) & 0xFF:03o}", text)
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        cause = str(error).partition(":")[0]
        raise MalformedAd(f"this ad is not valid XML: {cause}", error.position[0] - 1) from None
    ad = Ad()
    for name, source in _attributes(root):
        ad.set(name, texts.from_new_syntax(name, source))
    return ad.entries


def _attributes(ad: ElementTree.Element) -> Iterator[tuple[str, str]]:
    for element in ad:
        name = element.get("n")
        if element.tag != "a" or not name or len(element) != 1:
            raise MalformedAd(f'expected `<a n="Name">` with one value in it, found `<{element.tag}>`')
        yield name, _source(element[0])


def _source(element: ElementTree.Element) -> str:
    """A value in new syntax."""
    tag, text = element.tag, element.text or ""
    if tag == "s":
        return _quoted(text)
    if tag in ("i", "e"):
        return text.strip()
    if tag == "r":
        return text if re.fullmatch(r"-?[0-9]+\.[0-9]+(?:E[-+][0-9]+)?", text) else f"real({_quoted(text)})"
    if tag == "b" and element.get("v") in _BOOLEANS:
        return _BOOLEANS[element.attrib["v"]]
    if tag == "l":
        return "{" + ",".join(map(_source, element)) + "}"
    if tag == "c":
        return nested_ad_source(_attributes(element))
    if tag in _CONVERSIONS:
        return f"{_CONVERSIONS[tag]}({_quoted(text)})"
    if tag in _CONSTANTS:
        return _CONSTANTS[tag]
    raise MalformedAd(f"`<{tag}>` is not a ClassAd value")


def _quoted(text: str) -> str:
    """Return the new-syntax literal for an element's text, which has every escape but that for a quote."""
    if '"' in text or text.endswith("\\"):
        text = re.sub(r'(\\.)|["\\]', lambda found: found[1] or f"\\{found[0]}", text)
    return f'"{text}"'


XML_FORM = Framing(
    opener="<c>",
    closer="</c>",
    list_opener="<classads>",
    list_closer="</classads>",
    content="[^<]+|<(?!/?c>)",
    filler=r"<\?xml[^<>]*>|<!DOCTYPE[^<>\[]*>|<!--[^<>]*-->|<classads */>",
    entries=_entries,
)
