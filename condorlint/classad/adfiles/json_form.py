"""Ads as JSON objects, in an array (`-json`) or one after another (`-jsonl`)."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import repeat
from typing import Any

from condorlint.classad.ad import Ad, Entry
from condorlint.classad.adfiles.cursor import Cursor
from condorlint.classad.adfiles.framing import STRING, FramedForm, Framing
from condorlint.classad.adfiles.records import AdRecord, BadAd, MalformedAd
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
_USUAL_AD_CHARS = 32 * 1024
_SEPARATOR = "\n,\n"  # as HTCondor prints it
_SAFE_DIGITS = 18  # A longer integer may overflow.
_ABSENT = object()

# A number is decoded as the bytes that spell it, so that `1.0` stays a real and no digit is lost.
_decoder = partial(
    json.JSONDecoder,
    parse_int=str.encode,
    parse_float=str.encode,
    parse_constant=lambda name: f'real("{name}")'.encode(),
)
_DECODER = _decoder(strict=False)
_STRICT_DECODER = _decoder()


class JsonForm(FramedForm):
    """Reads an ordinary ad in one pass, and leaves any other to the framing, which can name its fault."""

    def __init__(self, cursor: Cursor, texts: TextChecker) -> None:
        super().__init__(cursor, texts, _FRAMING)
        self._text_of = lru_cache(maxsize=2048)(self._converted)

    def _converted(self, value: object) -> str | None:
        if type(value) is bytes and len(value) <= _SAFE_DIGITS and value.isdigit():
            return value.decode()  # Ids and times differ in every job.
        return None if value is _ABSENT else self._texts.from_new_syntax("", _source(value))

    def _read_ad(self) -> AdRecord | BadAd | None:
        cursor = self._cursor
        text = cursor.text[cursor.offset : cursor.offset + _USUAL_AD_CHARS]
        try:
            members, size = _STRICT_DECODER.raw_decode(text)
            ad = self._ordinary_ad(members, text[:size])
        except (json.JSONDecodeError, MalformedAd, RecursionError):
            ad = None
        if ad is None:
            return super()._read_ad()
        record = self._record(ad)
        if text.startswith(_SEPARATOR, size):
            size += len(_SEPARATOR)
        cursor.advance(cursor.offset + size)
        return record

    def _ordinary_ad(self, members: dict[str, Any], text: str) -> DecodedAd | None:
        """Return the ad, unless some of it needs a closer look. Raises `MalformedAd`."""
        names = _by_lower_case(tuple(members))
        if len(names) < len(members) or "\\u" in text or _has_marked_text(text):
            return None
        if "[" in text or text.find("{", 1) > 0:
            for name in [name for name, value in members.items() if type(value) in (list, dict)]:
                members[name] = f"/Expr({_source(members[name])})/"
        for marked in [value for value in members.values() if type(value) is str and "/Expr(" in value]:
            self._text_of(marked)  # An expression must parse, whereas any number or string is sound.
        for key in _IDS:
            if key in names and not (type(number := members[names[key]]) is bytes and number.isdigit()):
                return None
        return DecodedAd(members, names, self._text_of)


class DecodedAd(Ad):
    """An ad whose values stay as they were decoded, and are converted when they are asked for."""

    def __init__(self, members: dict[str, Any], names: dict[str, str], text_of: Callable[[Any], Any]) -> None:
        self._members: dict[Any, Any] | None = members
        self._names = names
        self._text_of = text_of

    @cached_property
    def entries(self) -> dict[str, Entry]:  # type: ignore[override]
        entries, self._members = self.copy().entries, None
        return entries

    def copy(self) -> Ad:
        if self._members is None:
            return super().copy()
        return Ad(dict(zip(self._names, zip(self._members, map(self._text_of, self._members.values())))))

    def text(self, name: str) -> str | None:
        if self._members is None:
            return super().text(name)
        spelt = self._names.get(name.lower())
        return None if spelt is None else self._text_of(self._members[spelt])

    def texts(self, keys: tuple[str, ...]) -> Sequence[str | None]:
        if self._members is None:
            return super().texts(keys)
        return list(map(self._text_of, map(self._members.get, map(self._names.get, keys), repeat(_ABSENT))))

    def __contains__(self, name: str) -> bool:
        return name.lower() in (self.entries if self._members is None else self._names)


@lru_cache(maxsize=256)  # The ads of one queue have few different sets of attributes.
def _by_lower_case(names: tuple[str, ...]) -> dict[str, str]:
    return dict(zip(map(str.lower, names), names))


def _entries(text: str, texts: TextChecker) -> dict[str, Entry]:
    try:
        members = _DECODER.decode(text)
        if _has_marked_text(text):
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


def _has_marked_text(text: str) -> bool:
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


_FRAMING = Framing(
    opener="{",
    closer="}",
    list_opener="[",
    list_closer="]",
    content=f'[^{{}}"]+|{STRING}',
    filler=r"\s*,\s*",
    entries=_entries,
)
