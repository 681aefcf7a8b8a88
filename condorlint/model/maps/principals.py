"""Principals that no real client has."""

from __future__ import annotations

import re
from contextlib import suppress

from condorlint.classad.map_files.examples import FILLER, example_of
from condorlint.classad.map_files.matching import LineMatcher
from condorlint.classad.solver.automata import Automaton, find_string
from condorlint.classad.solver.budget import Budget, OutOfBudget
from condorlint.classad.solver.regular import read_pattern
from condorlint.model.maps.flaws import (
    NEVER_MATCHES,
    ODD_QUOTES,
    MapFlaw,
    MapFlawKind,
    Weight,
    quoted,
    rewrite,
)
from condorlint.pool.access.clients import PRINCIPAL_FORMS

_TOKEN = re.compile(r"\\[^./@:=,-]|\[\^?\]?(?:[^\]\\]|\\.)*\]|https?\*|(?P<sign>\\?[A-Za-z@:=,/_-]|\\\.)\*")
_WITH_COMMAS = re.compile(r"[^/]*\b(?:CN|OU|O|DC|C) ?= ?[^/]*, ?(?:CN|OU|O|DC|C|L|ST) ?=[^/]*")


def client_of(line: LineMatcher, method: str) -> str | None:
    """Return a principal that a client of `method` could have, and that the line is seen to match."""
    form, text = PRINCIPAL_FORMS.get(method), line.example
    choices = [text or FILLER]
    if method == "SCITOKENS":
        own = [text + FILLER] if text.endswith(",") else [text, f"{text},{FILLER}"]
        others = [f"https://issuer.example.org,{each}" for each in (FILLER, text)]
        choices = [*own, *others] if "://" in text else [*others, *own]
    elif method == "SSL":
        choices = [text, f"/{text}" if "=" in text else f"/CN={text or FILLER}"]
    elif method == "KERBEROS":
        choices = [text, f"{text or FILLER}@EXAMPLE.ORG"]
    fitting = (each for each in choices if form is None or re.search(form.pattern, each))
    return next(filter(line.matches, fitting), None)


def principal_flaw(line: LineMatcher, method: str, budget: Budget) -> MapFlaw | None:
    """`method` is `*` in a user map."""
    key = line.entry.principal
    if "$(" in key.text and not re.search(r"\$\(\?", key.text):
        return _flaw(line, "a map file expands no macros", "write the value itself")
    if len(key.text) > 2 and key.text[0] in ODD_QUOTES and key.text[-1] in ODD_QUOTES:
        message = 'only `"` quotes in a map, so these quotes are part of the principal'
        return _flaw(line, message, "use double quotes", f'"{key.text[1:-1]}"')
    if line.plain is None and (flaw := _glob(line)):
        return flaw
    if method == "SSL" and not line.example.startswith("/") and _WITH_COMMAS.fullmatch(line.example):
        advice = "write it as `openssl x509 -noout -subject -nameopt compat` prints it"
        return _flaw(
            line, "a subject is spelt `/DC=org/CN=Name`, not with commas", advice, weight=Weight.LIKELY
        )
    return _of_another_form(line, method, budget) or _misspelt(line, method)


def _misspelt(line: LineMatcher, method: str) -> MapFlaw | None:
    """Find a principal of the right form that is very probably not that of the client who is meant."""
    entry = line.entry
    if method == "SCITOKENS" and re.match(r"https?://[^,]*, ", line.example):
        return _flaw(
            line, "the space after the comma is part of the subject", "remove it", weight=Weight.LIKELY
        )
    is_tied = not entry.is_pattern or re.match(r"\^[A-Za-z0-9][^|]*\Z", entry.principal.text)
    if (
        method == "SCITOKENS"
        and is_tied
        and "," in line.example
        and not line.example.lower().startswith("http")
    ):
        message = "the principal of a SciToken starts with its issuer, which is a URL"
        return _flaw(line, message, "start it with `https://`", weight=Weight.LIKELY)
    bracketed = re.search(r" \([\w .-]+\)(?![?*+{])", entry.principal.text)
    if method == "SSL" and entry.is_pattern and bracketed and "\\" not in entry.result.text:
        message = "the parentheses make a group, and do not match those of a subject"
        return _flaw(line, message, "write `\\(` and `\\)`", weight=Weight.LIKELY)
    return None


def _flaw(
    line: LineMatcher, message: str, advice: str, meant: str = "", weight: Weight = Weight.PROVED
) -> MapFlaw:
    key = line.entry.principal
    repairs = rewrite(key.span, key.written.text, meant) if meant else ()
    return MapFlaw(
        MapFlawKind.UNMATCHABLE, key.span, message, NEVER_MATCHES, advice, repairs, weight, (), message
    )


def _glob(line: LineMatcher) -> MapFlaw | None:
    """Find a `*` that is meant as in a shell, with a principal that only the shell would match."""
    key = line.entry.principal

    def as_meant(pattern: str) -> str:
        def repaired(match: re.Match[str]) -> str:
            ends_issuer = match[0].endswith("/*") and pattern.startswith(",", match.end())
            return match[0] if match["sign"] is None or ends_issuer else f"{match['sign']}.*"

        return _TOKEN.sub(repaired, pattern)

    if (meant := as_meant(key.text)) == key.text or line.matches(missed := example_of(meant)):
        return None
    sign = next(each["sign"] for each in _TOKEN.finditer(key.text) if each["sign"])[-1]
    message = f"`*` repeats the `{sign}` before it, and does not stand for any text"
    flaw = _flaw(line, message, "write `.*`", as_meant(key.written.text), Weight.LIKELY)
    return flaw._replace(effect=f"the line does not match {quoted(missed)}")


def _of_another_form(line: LineMatcher, method: str, budget: Budget) -> MapFlaw | None:
    form = PRINCIPAL_FORMS.get(method)
    fits = form is None or re.search(form.pattern, line.example) is not None
    if line.plain is not None and (fits or (line.only is None and client_of(line, method) is not None)):
        return None
    if line.only is None and not _matches_none(line, form.pattern if form else "", budget):
        return None
    if form is None or (line.only is None and _matches_none(line, "", budget)):
        return _flaw(line, "no text can match this pattern", "`^` belongs at its start, and `$` at its end")
    advice = "write the principal as the daemon's log shows it"
    if method == "SCITOKENS":
        advice = "to map every subject of an issuer, write a pattern: `^`, the issuer, and a comma"
    return _flaw(line, f"no client has this principal: that of {method} is {form.description}", advice)


def _matches_none(line: LineMatcher, form: str, budget: Budget) -> bool:
    """Return whether it is proved that the line matches no text in which the pattern `form` is found."""
    if re.search(form, line.example) and not re.search(r"[^[|(\\]\^|\$[^|)]", line.entry.principal.text):
        return False
    if line.regular is None or budget.exhausted:
        return False
    with suppress(OutOfBudget):
        budget.start_question()
        patterns = (line.regular, read_pattern(form.encode(), False)[0])
        found = find_string([(Automaton(each, None, budget), True) for each in patterns], budget)
        return found is None
    return False
