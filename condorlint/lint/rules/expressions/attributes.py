"""Names that were meant to be other attributes, or macros."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from condorlint.classad.tree import Scope
from condorlint.config.knobs import Provider
from condorlint.lint.findings import Confidence, Finding, Label, Severity, replacing
from condorlint.lint.part_findings import PartFinding, when_undefined
from condorlint.lint.registry import rule
from condorlint.model.expressions.attribute_spelling import is_one_letter_off, renamed_to, speller
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.given_attributes import GivenAttribute, given_attributes
from condorlint.model.expressions.parts import TextRange, job_macros
from condorlint.model.expressions.site_attributes import (
    NamedAttribute,
    attributes_named,
    own_attribute,
    site_attributes,
)
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import ads_searched
from condorlint.model.expressions.unknown_attributes import (
    Intention,
    intention_of,
    times_named,
    unknown_attributes,
)
from condorlint.model.scripts.scripts import scripts
from condorlint.project.site import Site, per_site
from condorlint.source.suggestions import closest
from condorlint.transform.statements import Keyword

if TYPE_CHECKING:
    from condorlint.model.scripts.script import Script

_LIST_FOR = {"slot": "STARTD_ATTRS", "job": "SUBMIT_ATTRS", "schedd": "SCHEDD_ATTRS"}
_OR_DECLARE = "if the name is right, add it to `known-attributes` in the settings"


@rule("misspelt-attribute", Severity.WARNING, over=sound_expressions, confidence=Confidence.MEDIUM)
def misspelt_attribute(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """An attribute is unknown, and very close to one that HTCondor or the site sets.

    An attribute that no ad has is `undefined`, so nothing starts or nothing fires, and HTCondor logs
    nothing. Letters, plurals, underscores, abbreviations and the order of words are compared, also
    in what a transform sets, tests with `defined` or reads with `$(MY.name)`, and in lists such as
    `STARTD_JOB_ATTRS` and `STARTD_SLOT_ATTRS`.
    Names that the configuration publishes or sets are trusted; list others under `known-attributes` in
    the settings.

    Bad:
        START = TARGET.RequestMemroy <= 8192

    Good:
        START = TARGET.RequestMemory <= 8192
    """
    for reference, _, guess in unknown_attributes(expression, site, Intention.MISSPELT):
        fault = _misspelt(expression, TextRange(reference.name_start, reference.end), reference.name, guess)
        is_doubtful = _may_be_the_sites_flag(reference.name, guess, site)
        yield fault._replace(replacement=None, confidence=Confidence.LOW) if is_doubtful else fault
    for reference in expression.references:
        prefix = reference.prefix
        if prefix and reference.scope is Scope.OTHER and closest(prefix, ["TARGET"]):
            yield _misspelt(
                expression, TextRange(reference.start, reference.start + len(prefix)), prefix, "TARGET"
            )
    for part, name in job_macros(expression):
        if meant := _job_attribute_meant(name, site):
            fault = _misspelt(expression, part, name, meant)
            yield fault._replace(effect="the reference expands to nothing", replacement=None)


def _may_be_the_sites_flag(name: str, guess: str, site: Site) -> bool:
    """Return whether a probe or a file out of view may publish it. Sites name flags like `Has_Tape`."""
    is_spelt_so = name.lower().startswith("has_") and name.lower().replace("_", "") == guess.lower()
    return is_spelt_so and (site_attributes(site).has_probes or not site.config.is_complete)


@misspelt_attribute.also(over=attributes_named)
def _misspelt_name(named: NamedAttribute, site: Site) -> Iterator[Finding]:
    item, ad, holder = named
    name, span = item.text, item.span()
    is_trusted = own_attribute(name) or times_named(site)[name.lower()] or site.neighbours.mentions(name)
    if is_trusted or site.settings.knows_attribute(name) or not name.isidentifier() or span.text != name:
        return
    if site.is_ce:
        from condorlint.catalog.ce import former_names

        if name.upper() in former_names(site.version):
            return  # Jobs still bring the names that an older HTCondor-CE read.
    # A list or a command that only refers to an attribute can also misspell one of the site's own.
    is_only_named = not site_attributes(site).added_to(name)
    if ad == "slot" and not is_only_named:
        return
    if guess := speller(site).meant(name, [ad], only_htcondors=not is_only_named):
        yield Finding(
            f"{holder} names `{name}`, which is not a {ad} attribute but is close to {guess}",
            Label(span, f"did you mean `{guess}`?"),
            effect=f"HTCondor takes it for an attribute of the site's own, and {guess} is not affected",
            help=f"write `{guess}`; {_OR_DECLARE}",
            fix=replacing(span, guess),
        )


@misspelt_attribute.also(over=sound_expressions)
def _renamed(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """Report a name that nothing sets, beside a like one that the site publishes and nothing reads."""
    attributes = site_attributes(site)
    for reference in expression.references:
        name, ads = reference.name, ads_searched(reference, expression)
        is_explained = intention_of(reference, expression, site) not in (None, Intention.FOREIGN)
        if is_explained or own_attribute(name) or attributes.added_to(name):
            continue
        unread = (each.name for each in _published_in_vain(site) if each.ad in ads)
        guess = renamed_to(name, unread)
        if guess is not None and not site.neighbours.defines(name):
            is_closed = site.config.is_complete and not attributes.has_probes and not attributes.unlisted_in
            is_slip = is_closed and is_one_letter_off(name, guess)
            fault = _misspelt(expression, TextRange(reference.name_start, reference.end), name, guess)
            yield fault if is_slip else fault._replace(replacement=None, confidence=Confidence.LOW)


@per_site
def _published_in_vain(site: Site) -> list[GivenAttribute]:
    published = (each for each in given_attributes(site) if each.command is None and each.span.file.editable)
    return [each for each in published if not times_named(site)[each.name.lower()]]


@misspelt_attribute.also(over=scripts)
def _misspelt_tests(script: Script, site: Site) -> Iterator[Finding]:
    for tested in script.tested_names:
        name, span = tested.text[3:], tested.span(3)
        if tested.text.upper().startswith("MY.") and (guess := _job_attribute_meant(name, site)):
            yield Finding(
                f"{script.title} tests `{name}`, which is not a known attribute but is close to {guess}",
                Label(span, f"did you mean `{guess}`?"),
                effect="the test gives the same answer for every job",
                help=f"write `{guess}`; {_OR_DECLARE}",
                fix=replacing(span, guess) if span.text == name else None,
            )


def _job_attribute_meant(name: str, site: Site) -> str | None:
    is_known = own_attribute(name) or site_attributes(site).added_to(name)
    return None if is_known or not name.isidentifier() else speller(site).meant(name, ["job"])


def _misspelt(expression: SiteExpression, part: TextRange, name: str, guess: str) -> PartFinding:
    return PartFinding(
        part,
        f"{expression.name} refers to `{name}`, which is not a known attribute but is close to {guess}",
        f"did you mean `{guess}`?",
        when_undefined(expression),
        f"write `{guess}`; {_OR_DECLARE}",
        guess,
    )


@rule("macro-used-as-attribute", Severity.WARNING, over=sound_expressions, confidence=Confidence.MEDIUM)
def macro_used_as_attribute(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """An expression names a macro without `$( )`, and no list such as `STARTD_ATTRS` puts it in the ad.

    A bare name, like `MY.name`, is an attribute of an ad, and knobs are not in any ad until a list
    publishes them. The name is `undefined`, and HTCondor logs nothing. The same goes for the variables
    of a transform, and a knob cannot extend itself by its bare name either. Where the list could be in
    a file that was not read, the finding is only `info`.

    Bad:
        LONGEST_RUN = 86400
        PREEMPT = TotalJobRunTime > LONGEST_RUN

    Good:
        LONGEST_RUN = 86400
        PREEMPT = TotalJobRunTime > $(LONGEST_RUN)
    """
    for reference, _, _ in unknown_attributes(expression, site, Intention.ITSELF):
        yield PartFinding(
            reference,
            f"{expression.name} names {reference.name} as an attribute, which is not its earlier value",
            "an attribute, not the macro",
            "the name is undefined or circular there, and the earlier value is lost",
            f"write `$({reference.name})`",
            f"$({reference.name})",
        )
    # In `Limit ?: $(Limit)` the macro is the default for an attribute of the same name.
    defaults = {
        each.name.upper() for each in (expression.expansion.references if expression.expansion else ())
    }
    for reference, reading, _ in unknown_attributes(expression, site, Intention.MACRO, Intention.VARIABLE):
        name = reference.name
        is_variable = reading is Intention.VARIABLE
        if not is_variable and name.upper() in defaults:
            continue
        is_expanded = expression.keyword is not Keyword.REQUIREMENTS
        advice = f"write `$({name})`" if is_expanded else "write its value out: REQUIREMENTS expand no macros"
        if expression.my in _LIST_FOR and expression.script is None:
            advice += f", or add {name} to {_LIST_FOR[expression.my]}"
        if reference.scope is Scope.TARGET:
            advice, is_expanded = f"add {name} to STARTD_ATTRS", False
        kind = "variable" if is_variable else "macro"
        yield PartFinding(
            reference,
            f"{expression.name} uses the {kind} {name} as an attribute, but it is not in the ad",
            f"an attribute, not the {kind}",
            when_undefined(expression),
            advice,
            f"$({name})" if is_expanded else None,
            confidence=None
            if is_variable or _is_surely_unpublished(name, expression, site)
            else Confidence.LOW,
        )


def _is_surely_unpublished(name: str, expression: SiteExpression, site: Site) -> bool:
    definition = expression.value.config.definition(name)
    if definition is not None and definition.provider in (Provider.DEFAULT, Provider.DETECTED):
        return True
    return site.config.is_complete and not site_attributes(site).unlisted_in & {
        expression.my,
        expression.target,
    }
