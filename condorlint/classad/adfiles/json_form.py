"""Ads as JSON objects, in an array (`-json`) or one after another (`-jsonl`)."""

from __future__ import annotations

import json
import re

from condorlint.classad.ad import Ad, Entry
from condorlint.classad.adfiles.framing import STRING, Framing
from condorlint.classad.adfiles.records import MalformedAd
from condorlint.classad.adfiles.surroundings import stray_character
from condorlint.classad.adfiles.texts import TextChecker, nested_ad_source
from condorlint.source.limits import MAX_JSON_NESTING

_CONSTANTS = {None: "undefined", True: "true", False: "false"}
_IDS = ("clusterid", "procid")
_WHOLE_REAL = re.compile(r"(-?[0-9]+)\.0+")
_BARE_MARK = re.compile(r'/(?:Expr\((?<="/Expr\()|"(?<=\)/"))')  # `"/Expr(` or `)/"`, in one quick search
_NEVER_TEXT = re.compile(
    r'"(?:Requirements|Rank|Start|Request(?:Cpus|Memory|Disk))"\s*:\s*"/Expr\(', re.IGNORECASE
)
_UNESCAPED = (
    r'"/Expr(...)/" is read as text, as HTCondor does: an expression is "\/Expr(...)\/". '
    "jq and Python drop those backslashes; `sed 's#/#\\\\/#g'` puts them back"
)
_TOO_DEEP = f"this ad has arrays and objects nested deeper than the limit of {MAX_JSON_NESTING}"

# A number is decoded as the bytes that spell it, so that `1.0` stays a real and no digit is lost.
_DECODER = json.JSONDecoder(
    parse_int=str.encode,
    parse_float=str.encode,
    parse_constant=lambda name: f'real("{name}")'.encode(),
    strict=False,
)


def _entries(text: str, texts: TextChecker) -> dict[str, Entry]:
    try:
        members = _DECODER.decode(text)
        if has_marked_text(text):
            members = _DECODER.decode(re.sub(STRING, lambda string: _as_text(string[0], texts), text))
    except RecursionError:
        raise MalformedAd(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        stray = stray_character(text[error.pos : error.pos + 1])
        cause = f"has {stray}" if stray else f"is not valid JSON: {error.msg.lower().removesuffix(' at')}"
        raise MalformedAd(f"this ad {cause}", error.lineno - 1) from None
    # A lone surrogate is not a character, and the high ones would be mistaken for holes.
    if "\\u" in text and re.search(
        "[\ud800-\udc7f\udd00-\udfff]", json.dumps(members, ensure_ascii=False, default=bytes.decode)
    ):
        raise MalformedAd("this ad has a \\u escape that is half of a character")
    ad = Ad()
    for name, value in members.items():
        source = _source(value)
        if name.lower() in _IDS and (whole := _WHOLE_REAL.fullmatch(source)):
            source = whole[1]  # JSON has one kind of number, and pandas and spreadsheets write 7 as 7.0.
        ad.set(name, texts.from_new_syntax(name, source))
    return ad.entries


def converted_value(written: str, texts: TextChecker) -> str:
    """Return the text that an ad holds for one JSON value. Raises `MalformedAd`."""
    try:
        return texts.from_new_syntax("", _source(_DECODER.decode(written)))
    except json.JSONDecodeError as error:
        raise MalformedAd(error.msg) from None


def has_marked_text(text: str) -> bool:
    """Return whether a string in the ad may look like an expression and yet be text."""
    return _BARE_MARK.search(text) is not None and not _has_lost_its_escapes(text)


def _has_lost_its_escapes(text: str) -> bool:
    """Return whether jq or Python has rewritten the ad: what cannot be text has a mark without escapes."""
    return "\\/Expr(" not in text and bool(_NEVER_TEXT.search(text))


def _is_marked(value: str) -> bool:
    return value.startswith("/Expr(") and value.endswith(")/")


def _quoted(value: str) -> str:
    escaped = value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'


def _as_text(string: str, texts: TextChecker) -> str:
    """Return a JSON string so that it stays text, unless both slashes of `/Expr(...)/` are escaped.

    Decoding loses the escapes, so such text is written as an expression that is a string.
    """
    if string.startswith('"\\/Expr(') and string.endswith(')\\/"'):
        return string
    value = _DECODER.decode(string)
    if not _is_marked(value):
        return string
    texts.notice = _UNESCAPED
    return json.dumps(f"/Expr({_quoted(value)})/", ensure_ascii=False)


def _source(value: object, depth: int = 0) -> str:
    """A JSON value in new syntax."""
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, str):
        if _is_marked(value):
            return value[len("/Expr(") : -len(")/")]
        return _quoted(value)
    if isinstance(value, (list, dict)) and depth == MAX_JSON_NESTING:
        raise MalformedAd(_TOO_DEEP)
    if isinstance(value, list):
        return "{" + ",".join([_source(each, depth + 1) for each in value]) + "}"
    if isinstance(value, dict):
        return nested_ad_source([(name, _source(each, depth + 1)) for name, each in value.items()])
    assert value is None or isinstance(value, bool)
    return _CONSTANTS[value]


JSON_FORM = Framing(
    opener="{",
    closer="}",
    list_opener="[",
    list_closer="]",
    content=f'[^{{}}"]+|{STRING}',
    filler=r"\s*,\s*",
    entries=_entries,
)
