"""The names that could stand where somebody is typing, for the site's version of HTCondor."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cache
from itertools import chain
from typing import NamedTuple

from condorlint.catalog.attributes import attribute_names, find_attribute
from condorlint.catalog.daemons import DAEMONS
from condorlint.catalog.defaults import detected_names
from condorlint.catalog.knob_kinds import is_htcondors
from condorlint.catalog.knobs import find_knob, knob_names, split_prefix
from condorlint.catalog.named_lists import NamedList, list_kind, memberships
from condorlint.catalog.retirements import retirement
from condorlint.catalog.routing import route_variables
from condorlint.catalog.scopes import expression_knob
from condorlint.catalog.templates import templates
from condorlint.catalog.version import Version
from condorlint.classad.functions.registry import find_function, function_names
from condorlint.classad.tree import STRING_LITERAL
from condorlint.config.knobs import Provider
from condorlint.config.macros import takes_a_name
from condorlint.model.editing.cursors import TypingPlace
from condorlint.model.expressions.site_attributes import site_attributes
from condorlint.model.scripts.scripts import defined_scripts
from condorlint.project.site import Site
from condorlint.transform.kinds import ScriptKind, script_kind
from condorlint.transform.statements import Keyword

_WORD_CHARS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
_MACRO = re.compile(r"(?<!\$)\$(\w*)\(\s*(\w*\.)?$")
_MATCH_TIME_MACRO = re.compile(r"\$\$\($")
_USE = re.compile(r"use\s+(?:(\w+)\s*:([^()]|\([^()]*\))*)?", re.IGNORECASE)
_TESTED = re.compile(r"(?:el)?if\s[!\s]*defined\s+", re.IGNORECASE)
_ASSIGNED = re.compile(r"([\w.]+)\s*\+?=")
_NAME_SO_FAR = re.compile(r"[\w.]*")
_SCOPE = re.compile(r"\b(MY|TARGET)\.$", re.IGNORECASE)
_WITH_ATTRIBUTE = re.compile(r"(?:SET|DEFAULT|EVALSET|COPY|RENAME|DELETE)\s+", re.IGNORECASE)
_WITH_EXPRESSION = re.compile(r"(?:(?:SET|DEFAULT|EVALSET|EVALMACRO)\s+\S+|REQUIREMENTS)\s", re.IGNORECASE)
_USUAL_ADS = ("job", "slot")


class CompletionKind(Enum):
    KNOB = "knob"
    MACRO = "macro"  # the site's own, or a variable of a route or transform
    TEMPLATE = "template"  # or a category of them
    ATTRIBUTE = "attribute"
    FUNCTION = "function"
    KEYWORD = "keyword"
    ITEM = "item"  # of a list such as JOB_ROUTER_ROUTE_NAMES


class Completion(NamedTuple):
    name: str
    kind: CompletionKind
    detail: str = ""


def word_before(cursor: TypingPlace) -> str:
    """Return the part of a name that is already typed. A completion replaces it."""
    return cursor.typed[len(cursor.typed.rstrip(_WORD_CHARS)) :]


def completions(site: Site, cursor: TypingPlace) -> list[Completion]:
    """Return the names that fit there and that contain the word so far, each once."""
    word = word_before(cursor)
    found: dict[str, Completion] = {}
    for each in _candidates(site, cursor.typed.removesuffix(word), cursor.block_knob):
        if word.upper() in each.name.upper():
            found.setdefault(each.name.upper(), each)
    return list(found.values())


def _candidates(site: Site, before: str, block: str | None) -> Iterable[Completion]:
    if (macro := _MACRO.search(before)) and (not macro[1] or takes_a_name(macro[1])):
        if (macro[2] or "").upper() == "MY.":
            return _attributes(site, ["job"])
        return chain(_variables(site, block), _macros(site), _knobs(site), _host_facts(site))
    if _MATCH_TIME_MACRO.search(before):
        return _attributes(site, ["slot"])
    if _TESTED.fullmatch(before):
        return chain(_macros(site), _knobs(site))
    if block is not None:
        kind = script_kind(block)
        return _in_value(site, block, before) if kind is None else _in_script(site, kind, before)
    if use := _USE.fullmatch(before):
        return _templates(site, use[1])
    if assigned := _ASSIGNED.match(before):
        return _in_value(site, split_prefix(assigned[1].upper())[1], before[assigned.end() :])
    return chain(_macros(site), _knobs(site)) if _NAME_SO_FAR.fullmatch(before) else ()


def _in_value(site: Site, knob: str, before: str) -> Iterable[Completion]:
    if kind := list_kind(knob):
        return _items(site, kind)
    if expression := expression_knob(knob):
        return _in_expression(site, before, expression.my, expression.target)
    # A site's own macro may be a part of any expression.
    return () if is_htcondors(knob) else _in_expression(site, before, "any", "any")


def _in_script(site: Site, kind: ScriptKind, before: str) -> Iterable[Completion]:
    if not before:
        known = route_variables().values() if kind is ScriptKind.ROUTE else ()
        return [
            *(Completion(each.value, CompletionKind.KEYWORD) for each in Keyword),
            *(
                Completion(each.name, CompletionKind.MACRO, each.type)
                for each in known
                if each.is_setting or site.is_ce
            ),
        ]
    if _WITH_ATTRIBUTE.fullmatch(before):
        return _attributes(site, ["job"])
    return _in_expression(site, before, "job", "slot") if _WITH_EXPRESSION.match(before) else ()


def _in_expression(site: Site, before: str, my: str, target: str | None) -> Iterable[Completion]:
    if '"' in re.sub(STRING_LITERAL, "", before):
        return ()
    if scope := _SCOPE.search(before):
        return _attributes(site, [my if scope[1].upper() == "MY" else target])
    return chain(_attributes(site, [my, target]), _functions(site))


def _knobs(site: Site) -> list[Completion]:
    return _knobs_in(site.version)


@cache
def _knobs_in(version: Version) -> list[Completion]:
    found = []
    for knob in filter(None, map(find_knob, knob_names())):
        retired = retirement(knob.name)
        if knob.known_in(version) and not (retired and version.within(retired.gone)):
            found.append(Completion(knob.name, CompletionKind.KNOB, knob.type or ""))
    return found


def _macros(site: Site) -> Iterator[Completion]:
    for each in site.config.definitions:
        if each.provider is not Provider.DETECTED and each.name.isidentifier():
            knob = find_knob(each.knob)
            if knob is None or knob.is_pattern:
                yield Completion(each.name, CompletionKind.MACRO, each.span.place)


def _host_facts(site: Site) -> Iterator[Completion]:
    return (
        Completion(name, CompletionKind.KNOB, "detected") for name in sorted(detected_names(site.version))
    )


def _variables(site: Site, block: str | None) -> Iterator[Completion]:
    for script in defined_scripts(site) if block else ():
        if script.definition.knob == block:
            yield from (
                Completion(name, CompletionKind.MACRO, "variable") for name in script.variables.values()
            )


def _templates(site: Site, category: str | None) -> list[Completion]:
    known = templates(site.version)
    if category is None:
        names = [each.category for own in known.values() for each in own.values()]
    else:
        names = [each.name for each in known.get(category.lower(), {}).values()]
    return [Completion(name, CompletionKind.TEMPLATE) for name in names]


def _items(site: Site, kind: NamedList) -> Iterator[Completion]:
    if kind.lists_daemons:
        yield from (Completion(name, CompletionKind.ITEM, kind.thing) for name in sorted(DAEMONS))
    elif kind.lists_attributes:
        yield from _macros(site)
    for each in site.config.definitions:
        for member in memberships(each.knob):
            if member.kind == kind:
                start = len(each.name) - len(each.knob) + member.form.index("*")
                yield Completion(each.name[start : start + len(member.item)], CompletionKind.ITEM, kind.thing)


def _attributes(site: Site, ads: Iterable[str | None]) -> Iterator[Completion]:
    added = site_attributes(site)
    for ad in chain.from_iterable(_USUAL_ADS if each == "any" else [each] for each in filter(None, ads)):
        for name in attribute_names(ad):
            attribute = find_attribute(name)
            detail = ", ".join(filter(None, (ad, attribute and attribute.type)))
            yield Completion(name, CompletionKind.ATTRIBUTE, detail)
        yield from (Completion(name, CompletionKind.ATTRIBUTE, ad) for name in added.names_in(ad))


def _functions(site: Site) -> Iterator[Completion]:
    for function in filter(
        None, (find_function(name, site.version) for name in function_names(site.version))
    ):
        noun = "argument" if (function.most or function.least) == 1 else "arguments"
        yield Completion(function.name, CompletionKind.FUNCTION, f"{function.arity} {noun}")
