"""What a name that no ad has was meant to be. A name gets one intention, and each has its own rule."""

from __future__ import annotations

import re
from collections import Counter
from enum import Enum
from typing import NamedTuple

from condorlint.catalog.attributes import attribute_values
from condorlint.classad import tree
from condorlint.classad.tree import BUILT_IN_NAMES, Node, Scope
from condorlint.config.knobs import Provider
from condorlint.model.expressions.attribute_spelling import speller
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.site_attributes import own_attribute, site_attributes
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import ads_searched, comparisons
from condorlint.model.knobs.values import macros_used
from condorlint.project.site import Site, per_site
from condorlint.source.suggestions import closest
from condorlint.transform.statements import Assignment, Command, Keyword

_KEYWORDS = {
    **dict.fromkeys(("yes", "on"), "True"),
    **dict.fromkeys(("no", "off"), "False"),
    "defined": "undefined",
}
_KEYWORDS_IN_TESTS = {  # Elsewhere these may be strings.
    **dict.fromkeys(("always", "enabled", "all", "any", "t"), "True"),
    **dict.fromkeys(("never", "disabled", "f"), "False"),
}
_MEANS_UNDEFINED = ("null", "nil", "none", "undef")  # No ad has them, so they work.


class Intention(Enum):
    QUOTED = "a string in single quotes"
    KEYWORD = "a keyword that ClassAds lack"
    NUMBERED = "the name of a numbered value"
    LISTED = "a string that the attribute it is compared with can be"
    MACRO = "a macro"
    ITSELF = "the earlier value of the knob that holds it"
    VARIABLE = "a variable of the transform"
    MISSPELT = "another attribute"
    FOREIGN = "a string, or an attribute that something else sets"


class UnknownAttribute(NamedTuple):
    reference: tree.Reference
    intention: Intention
    meant: str = ""  # the keyword, number or attribute


def unknown_attributes(
    expression: SiteExpression, site: Site, *intentions: Intention
) -> list[UnknownAttribute]:
    return [
        each for each in _by_expression(site).get(expression, {}).values() if each.intention in intentions
    ]


def intention_of(reference: tree.Reference, expression: SiteExpression, site: Site) -> Intention | None:
    unknown = _by_expression(site).get(expression, {}).get(reference)
    return None if unknown is None else unknown.intention


@per_site
def _by_expression(site: Site) -> dict[SiteExpression, dict[tree.Reference, UnknownAttribute]]:
    reader = _Reader(site)
    return {each: reader.unknown_in(each) for each in sound_expressions(site) if each.references}


@per_site
def times_named(site: Site) -> Counter[str]:
    """Return how many expressions refer to each lower-case name."""
    names = ({each.name.lower() for each in expression.references} for expression in sound_expressions(site))
    return Counter(name for found in names for name in found)


class _Reader:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._attributes = site_attributes(site)
        self._variables: dict[object, set[str]] = {}

    def unknown_in(self, expression: SiteExpression) -> dict[tree.Reference, UnknownAttribute]:
        compared = {one: other for each in comparisons(expression) for one, other in each.both_ways()}
        found = (self._read(each, expression, compared.get(each)) for each in expression.references)
        return {each.reference: each for each in found if each is not None}

    def _read(
        self, reference: tree.Reference, expression: SiteExpression, other: Node | None
    ) -> UnknownAttribute | None:
        name, attributes = reference.name, self._attributes
        if reference.scope is Scope.OTHER or not name.isascii() or name.lower() in BUILT_IN_NAMES:
            return None
        if expression.knob and reference.scope is Scope.BARE and name == expression.definition.knob:
            return UnknownAttribute(reference, Intention.ITSELF)
        is_quoted = expression.text.text[reference.start] == "'"
        if (
            not is_quoted
            and (value := _as_value_of(other, reference))
            and "any" not in attributes.added_to(name)
        ):
            return value
        return self._if_in_no_ad(reference, expression, is_quoted, is_compared=other is not None)

    def _if_in_no_ad(
        self, reference: tree.Reference, expression: SiteExpression, is_quoted: bool, is_compared: bool
    ) -> UnknownAttribute | None:
        name, attributes = reference.name, self._attributes
        ads, own = ads_searched(reference, expression), own_attribute(name)
        is_obscure = own is not None and own.ads == {"unspecified"} and not attributes.added_to(name)
        if is_obscure and ads == ["job"] and attribute_values(f"Job{name}"):
            return UnknownAttribute(reference, Intention.MISSPELT, f"Job{name.title()}")
        if any(attributes.has(ad, name) for ad in ads) and not (is_obscure and (is_quoted or name.islower())):
            return None
        if is_quoted:
            return UnknownAttribute(reference, Intention.QUOTED)
        if macro := self._as_macro(reference, expression):
            return macro
        if is_obscure:
            return UnknownAttribute(reference, Intention.FOREIGN)
        return None if own else self._by_spelling(reference, expression, is_compared)

    def _by_spelling(
        self, reference: tree.Reference, expression: SiteExpression, is_compared: bool
    ) -> UnknownAttribute | None:
        name, attributes = reference.name, self._attributes
        if attributes.added_to(name) or name.lower() in (*_MEANS_UNDEFINED, "target"):
            return None
        if reference.scope is Scope.BARE and (
            keyword := _keyword_for(name, expression.result == "boolean" and not is_compared)
        ):
            return UnknownAttribute(reference, Intention.KEYWORD, keyword)
        if guess := speller(self._site).meant(name, ads_searched(reference, expression)):
            return UnknownAttribute(reference, Intention.MISSPELT, guess)
        return None if attributes.is_known(name) else UnknownAttribute(reference, Intention.FOREIGN)

    def _as_macro(self, reference: tree.Reference, expression: SiteExpression) -> UnknownAttribute | None:
        name = reference.name
        if own_attribute(name) and not name.isupper():
            return None
        if reference.scope is Scope.TARGET:
            is_unused = name.upper() not in macros_used(self._site) and self._site.config.is_set(name)
            is_for_slots = expression.target == "slot" and is_unused and self._site.runs("STARTD")
            return UnknownAttribute(reference, Intention.MACRO) if is_for_slots else None
        if name.upper() in self._variables_of(expression):
            return UnknownAttribute(reference, Intention.VARIABLE)
        config = expression.value.config
        definition = config.definition(name) or next(iter(config.definitions_of(name)), None)
        if definition is None or definition.knob == expression.definition.knob:
            return None
        is_built_in = definition.provider in (Provider.DEFAULT, Provider.DETECTED)
        return None if is_built_in and not name.isupper() else UnknownAttribute(reference, Intention.MACRO)

    def _variables_of(self, expression: SiteExpression) -> set[str]:
        """Return the upper-case variables of the expression's script.

        Those that are computed from a job attribute of the same name are left out.
        """
        body = expression.script
        if body is None or body.transform.is_bracketed:
            return set()
        if body.definition not in self._variables:
            assigned = [
                (each.name if isinstance(each, Assignment) else each.target, each.value)
                for each, _ in body.transform.walk()
                if isinstance(each, Assignment)
                or (isinstance(each, Command) and each.keyword is Keyword.EVALMACRO)
            ]
            names = {name.text.upper() for name, _ in assigned}
            shared = {name.text.upper() for name, value in assigned if _names_bare(value.text, name.text)}
            self._variables[body.definition] = names - shared
        return self._variables[body.definition]


def _names_bare(text: str, name: str) -> bool:
    return name.upper() in re.findall(r"(?<!\$\()\b\w+", text.upper())


def _as_value_of(other: Node | None, reference: tree.Reference) -> UnknownAttribute | None:
    """Recognise a bare word that is meant as a value of `other`: `State == Claimed`, `JobStatus == HELD`."""
    if not isinstance(other, tree.Reference) or reference.scope is not Scope.BARE:
        return None
    word = reference.name.lower()
    for value, meaning in attribute_values(other.name).items():
        if isinstance(value, str) and value.lower() == word:
            return UnknownAttribute(reference, Intention.LISTED)
        if meaning.lower() == word:
            return UnknownAttribute(reference, Intention.NUMBERED, str(value))
    return None


def _keyword_for(name: str, is_test: bool) -> str | None:
    word = name.lower()
    if word in _KEYWORDS:
        return _KEYWORDS[word]
    if is_test and word in _KEYWORDS_IN_TESTS:
        return _KEYWORDS_IN_TESTS[word]
    guess = closest(word, ("True", "False", "undefined")) if len(word) > 2 else None
    return guess if guess is not None and set(word) <= set(guess.lower()) else None
