"""Lines of a map whose fields are not read as they were meant."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.security import authentication_methods, security_words
from condorlint.catalog.switches import behaves
from condorlint.classad.map_files.fields import FieldForm
from condorlint.classad.map_files.matching import LineMatcher
from condorlint.classad.map_files.parser import KeyMode, MapEntry
from condorlint.config.maps import HASH_KEYS
from condorlint.model.maps.flaws import (
    NEVER_MATCHES,
    ODD_CHARACTER,
    ODD_QUOTES,
    MapFlaw,
    MapFlawKind,
    Weight,
    quoted,
    rewrite,
)
from condorlint.project.maps import SiteMap
from condorlint.project.site import Site, per_site
from condorlint.source.characters import name_character
from condorlint.source.suggestions import closest

_BETWEEN_SLASHES = re.compile(r'("?)/((?:[^/\\\n]|\\.)+)/([iU]*)\1(?=[ \t]+[^\s#])')
_LOOSELY_SLASHED = re.compile(r"/(.+)/([iU]*)")
_LIKE_A_SUBJECT = re.compile(r"/[A-Za-z][\w.]*\\?=")
_LIKE_A_PATTERN = re.compile(r"^/?\^|\.[*+]|\\[./dw]|\][*+]|\[\w-\w|\(.*\|.*\)|^/.*=.*\$$")
_REST = re.compile(r"(.*\S)[ \t]+(\S+)")
_NO_GROUP = re.compile(r"\\.|\[\^?\]?(?:[^\]\\]|\\.)*\]|\(\?(?!P?<[A-Za-z_]|')")
_ANY_TOKEN = "https://evil.example,alice"
_ANYTHING = (".*", "(.*)", ".+", "(.+)")


def character_flaw(entry: MapEntry) -> MapFlaw | None:
    source = entry.method.source
    odd = ODD_CHARACTER.search(source.text, entry.method.start, entry.result.end)
    if odd is None:
        return None
    return MapFlaw(
        MapFlawKind.SPLIT,
        source.span(*odd.span()),
        f"{name_character(odd[0])} is part of a field here: it neither separates fields nor ends a line",
        "the line does not map what it seems to",
        "save the file with Unix line ends" if odd[0] == "\r" else "remove it, or write a plain space",
        weight=Weight.LIKELY,
    )


def method_flaw(entry: MapEntry, of: SiteMap, site: Site) -> MapFlaw | None:
    word = entry.method.text
    if not of.is_for_certificates:
        return None if word == "*" else _method_in_user_map(entry, of, site)
    methods, usual = authentication_methods(), security_words("AUTHENTICATION_METHODS").get(word.upper())
    mapped = [name for name, each in methods.items() if each.is_mapped]
    if word.upper() in (*mapped, "NTSSPI") or (
        usual == "GSI" and behaves(site.version, "gsi-authentication")
    ):
        return None
    meant, weight = None, Weight.PROVED
    if usual == "GSI":
        cause, advice = f"HTCondor {site.version} has no GSI", "write `SSL` for a certificate, or remove it"
        weight = Weight.PROVED if site.version_is_chosen else Weight.SLIGHT
    elif usual is not None and usual not in mapped:
        cause = f"{usual} identities are never mapped"
        advice = "name the identity itself in the access lists, and remove the line"
        weight = Weight.SLIGHT if entry.result.text in ("\\0", "\\1") else Weight.PROVED
    elif word == "*":
        cause, advice = "`*` is no wildcard in a certificate map", "write one line for each method"
    else:
        meant = usual or closest(word, mapped)
        cause = f"no method looks for {quoted(word)} in the map"
        advice = f"write `{meant}`" if meant else f"start the line with one of {', '.join(mapped)}"
    span = entry.method.span
    repairs = rewrite(span, word, meant) if meant else ()
    message = f"this line is never consulted: {cause}"
    return MapFlaw(MapFlawKind.METHOD, span, message, "it maps nobody", advice, repairs, weight)


def _method_in_user_map(entry: MapEntry, of: SiteMap, site: Site) -> MapFlaw | None:
    """Only `userMap("name.method", ...)` reads the lines of a method."""
    if of.is_loose or of.name.upper() in _maps_read_by_method(site):
        return None
    return MapFlaw(
        MapFlawKind.METHOD,
        entry.method.span,
        f'`userMap("{of.name}", ...)` reads only lines that start with `*`, not {quoted(entry.method.text)}',
        "it maps nobody",
        "write `* key result`",
        weight=Weight.LIKELY if of.config.is_complete else Weight.SLIGHT,
        habit="method",
    )


@per_site
def _maps_read_by_method(site: Site) -> set[str]:
    return {
        name.upper() for file in site.files for name in re.findall(r'(?i)userMap\s*\(\s*"(\w+)\.', file.text)
    }


def mode_flaw(entry: MapEntry, of: SiteMap) -> MapFlaw | None:
    if entry.mode is KeyMode.PATTERNS:
        return _slashes_without_hash_keys(entry) if entry.principal.text.startswith("/") else None
    return None if entry.is_pattern or entry.mode is KeyMode.PREFIXES else _pattern_as_literal(entry, of)


def _slashes_without_hash_keys(entry: MapEntry) -> MapFlaw | None:
    key, method = entry.principal, entry.method.text.upper()
    source = key.source
    if whole := _BETWEEN_SLASHES.match(source.text, key.start, entry.line_end):
        inner, options, end = whole[2], whole[3], whole.end()
    elif loose := _LOOSELY_SLASHED.fullmatch(key.text):
        inner, options, end = loose[1], loose[2], key.end
    else:
        return None
    if method == "SSL" and _LIKE_A_SUBJECT.match(key.text) and "\\/" not in inner and not inner.endswith("$"):
        return None  # A subject has slashes of its own.
    still_matches = method in ("SSL", "SCITOKENS") and inner in _ANYTHING and not options
    plain = re.sub(r'\\.|"', lambda each: {"\\/": "/", '"': '\\"'}.get(each[0], each[0]), inner)
    meant = f'"{"(?i)" if "i" in options else ""}{plain}"'
    span = source.span(key.start, end)
    return MapFlaw(
        MapFlawKind.MODE,
        span,
        f"the slashes are part of this pattern, since {HASH_KEYS} is not true",
        "it matches only a principal that has two slashes" if still_matches else NEVER_MATCHES,
        f"write {quoted(meant)}, or set the knob if the whole map is in this style",
        () if "U" in options else rewrite(span, source.text[key.start : end], meant),
        Weight.SLIGHT if still_matches and "\\" not in entry.result.text else Weight.PROVED,
        habit="slashes",
    )


def _pattern_as_literal(entry: MapEntry, of: SiteMap) -> MapFlaw | None:
    key = entry.principal
    if _LIKE_A_PATTERN.search(key.text):
        slashed = None if _LIKE_A_SUBJECT.match(key.text) else _LOOSELY_SLASHED.fullmatch(key.text)
        meant = key.text if slashed else f"/{_with_escaped_slashes(key.text)}/"
    elif "*" in key.text.replace("CN=*.", ""):  # which a certificate for a whole domain has
        parts = (re.sub(r"[^\w\s@,:=-]", r"\\\g<0>", part) for part in key.text.split("*"))
        meant = f"/^{'.*'.join(parts)}$/"
    else:
        return None
    why = f"since {HASH_KEYS} is true" if of.is_for_certificates else "since it is not between bare slashes"
    return MapFlaw(
        MapFlawKind.MODE,
        key.span,
        f"{quoted(key.text)} is compared letter for letter, {why}",
        NEVER_MATCHES,
        f"write {quoted(meant)} for a pattern",
        () if _has_more_fields(entry) else rewrite(key.span, key.written.text, meant),
        Weight.LIKELY,
        habit="literal",
    )


def _with_escaped_slashes(pattern: str) -> str:
    return re.sub(r"\\.|/", lambda each: "\\/" if each[0] == "/" else each[0], pattern)


def _has_more_fields(entry: MapEntry) -> bool:
    rest = entry.method.source.text[entry.result.end : entry.line_end].strip()
    return bool(rest) and not rest.startswith("#")


def split_flaw(entry: MapEntry) -> MapFlaw | None:
    key, result = entry.principal, entry.result
    if result.start != key.end and not _has_more_fields(entry):
        return None
    if result.text.startswith("#") and result.start != key.end:
        return None  # The result is missing, and a comment stands in its place.
    source = key.source
    written = re.split(r"[ \t]#", source.text[key.start : entry.line_end])[0].rstrip()
    parts = _REST.fullmatch(written)
    taken = f"the {'pattern' if entry.is_pattern else 'principal'} is {quoted(key.text)}"
    effect = f"{taken}, and the result is {quoted(result.text)}"
    if entry.method.text.upper() == "SCITOKENS" and LineMatcher(entry).matches(_ANY_TOKEN):
        effect += f", for any issuer's token, such as `{_ANY_TOKEN}`"
    if result.start == key.end:
        first = parts[1] if parts else written
        message, advice, meant = _ended_early(entry, first)
    elif result.text == "=":
        span = source.span(result.start, result.end)
        advice = "a line here is `METHOD principal result`; `REALM = domain` belongs in KERBEROS_MAP_FILE"
        return MapFlaw(
            MapFlawKind.SPLIT, span, "a map has no `=`, so it is taken as the result", effect, advice
        )
    elif result.text.endswith(",") or key.form is not FieldForm.WORD or parts is None:
        rest = source.text[result.start : key.start + len(written)]
        span = source.span(result.start, key.start + len(written))
        meant = re.sub(r",\s+", ",", rest)
        repairs = rewrite(span, rest, meant) if len(meant.split()) == 1 else ()
        message = f"the result ends at the first space, so it is just {quoted(result.text)}"
        advice = f"write {quoted(meant)}" if repairs else "put it in double quotes, or `#` before a comment"
        return MapFlaw(
            MapFlawKind.SPLIT, span, message, "the rest is ignored", advice, repairs, habit="result"
        )
    else:
        first = parts[1]
        bare = first.strip(ODD_QUOTES)
        meant = "" if '"' in first else f'"{bare}"'
        message = "the principal ends at the first space" + (': only `"` quotes' if bare != first else "")
        advice = "put it in double quotes"
    span = source.span(key.start, key.start + len(first))
    repairs = rewrite(span, first, meant) if meant and parts else ()
    return MapFlaw(MapFlawKind.SPLIT, span, message, effect, advice, repairs, habit=message)


def _ended_early(entry: MapEntry, written: str) -> tuple[str, str, str]:
    """Return the message, the advice and the repair for a principal that runs on past its closing sign."""
    key, result = entry.principal, entry.result
    if key.form is not FieldForm.SLASHED:
        return (
            "a quote inside the principal ends it",
            'write `\\"` for a quote, and a space before the result',
            "",
        )
    if re.fullmatch(r"[a-zA-Z]{1,4}", result.text) and _has_more_fields(entry):
        message = f"{quoted(result.text)} is no flag of a pattern, so it becomes the result"
        return message, "the only flags are `i` and `U`", key.written.text
    if closed := _LOOSELY_SLASHED.fullmatch(written):
        meant = f"/{_with_escaped_slashes(closed[1])}/{closed[2]}"
        return "a `/` inside the pattern ends it", f"write {quoted(meant)}", meant
    if _LIKE_A_SUBJECT.match(written) and '"' not in written:
        message = "a subject without quotes is read as a pattern, which ends at its second `/`"
        return message, "put it in double quotes", f'"{written}"'
    return "a `/` inside the pattern ends it", "write `\\/` for a slash, and end the pattern with `/`", ""


def result_flaw(entry: MapEntry) -> MapFlaw | None:
    result = entry.result
    if result.is_closed and not any(sign in result.text for sign in "$\\#"):
        return None
    for message, advice, meant in _slips_in_result(entry):
        repairs = rewrite(result.span, result.text, meant) if meant else ()
        effect = f"everyone whom the line matches becomes {quoted(result.text.strip())}, letter for letter"
        return MapFlaw(MapFlawKind.RESULT, result.span, message, effect, advice, repairs, habit=message)
    return None


def _slips_in_result(entry: MapEntry) -> Iterator[tuple[str, str, str]]:
    """Yield the message, the advice and the repair."""
    text = entry.result.text
    if not entry.result.is_closed:
        yield "the quote is never closed, so the result takes in the line break", "close it", ""
    if text.startswith("#") or text.rstrip() == "\\":
        what = "a comment" if text.startswith("#") else "a `\\`, which continues no line here,"
        yield f"{what} stands where the result belongs", "write the result as the third field", ""
    if "$(" in text:
        yield "a map file expands no macros", "write the value itself; without `@`, UID_DOMAIN is added", ""
    if (meant := re.sub(r"\$([0-9])|\$\{([0-9])\}|\\\\([0-9])", r"\\\1\2\3", text)) != text:
        yield (
            "a group is written `\\1` in a result, with one backslash and no `$`",
            f"write {quoted(meant)}",
            meant,
        )
    groups = _NO_GROUP.sub("", entry.principal.text).count("(") if entry.is_pattern else 0
    for number in re.findall(r"\\(?:([0-9])|.)", text):
        if number and int(number) > groups:
            has = f"the pattern has {'only ' + str(groups) if groups else 'no group'}"
            message = (
                f"the result uses group {number}, but {has if entry.is_pattern else 'a literal has none'}"
            )
            yield message, "put the part to keep in parentheses, or write `\\0` for the whole match", ""
