"""Names that were meant to be other attributes, or macros."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.classad.tree import Scope
from condorlint.config.knobs import Provider
from condorlint.lint.findings import Finding, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.lint.rules.expressions.names import (
    Intention,
    times_named,
    unknown_attributes,
)
from condorlint.lint.rules.expressions.reporting import PartFinding, TextRange, findings, when_undefined
from condorlint.model.expressions.attribute_spelling import speller
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.listings import listings
from condorlint.model.expressions.site_attributes import own_attribute, site_attributes
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.scripts.script import tested_name
from condorlint.model.scripts.scripts import scripts
from condorlint.project.site import Site
from condorlint.source.holes import hole_ranges, reveal
from condorlint.source.suggestions import closest
from condorlint.source.traced import Traced
from condorlint.transform.statements import Keyword

_LIST_FOR = {"slot": "STARTD_ATTRS", "job": "SUBMIT_ATTRS", "schedd": "SCHEDD_ATTRS"}
_OR_DECLARE = "if the name is right, add it to `known-attributes` in the settings"


@rule("misspelt-attribute", Severity.WARNING)
def misspelt_attribute(site: Site) -> Iterator[Finding]:
    """An attribute is unknown, and very close to one that HTCondor or the site sets.

    An attribute that no ad has is `undefined`, so nothing starts or nothing fires, and HTCondor logs
    nothing. Letters, plurals, underscores, abbreviations and the order of words are compared, also
    in what a transform sets, tests with `defined` or reads with `$(MY.name)`, and in `STARTD_JOB_ATTRS`.
    Names that the configuration publishes or sets are trusted; list others under `known-attributes` in
    the settings.

    Bad:
        START = TARGET.RequestMemroy <= 8192

    Good:
        START = TARGET.RequestMemory <= 8192
    """
    yield from findings(sound_expressions(site), _misspellings, site)
    for item, holder in _job_attributes_named(site):
        name, span = item.text, item.span()
        is_trusted = own_attribute(name) or times_named(site)[name.lower()] or site.neighbours.mentions(name)
        if is_trusted or site.settings.knows_attribute(name) or not name.isidentifier() or span.text != name:
            continue
        guess = speller(site).meant(name, ["job"], only_htcondors=True)
        if guess is not None and span.file.editable:
            yield Finding(
                f"{holder} names `{name}`, which is not a job attribute but is close to {guess}",
                Label(span, f"did you mean `{guess}`?"),
                effect=f"HTCondor takes it for an attribute of the site's own, and {guess} is not affected",
                help=f"write `{guess}`; {_OR_DECLARE}",
                fix=replacing(span, guess),
            )
    yield from _misspelt_tests(site)


def _misspelt_tests(site: Site) -> Iterator[Finding]:
    for script in scripts(site):
        for tested in filter(None, map(tested_name, script.arms)):
            name, span = tested.text[3:], tested.span(3)
            guess = _job_attribute_meant(name, site) if tested.text.upper().startswith("MY.") else None
            if guess is not None and span.file.editable:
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


def _job_attributes_named(site: Site) -> Iterator[tuple[Traced, str]]:
    for found in listings(site).values():
        yield from ((each.item, each.holder.name) for each in found if each.kind.source == "job")
    for script in scripts(site):
        for command in (reading.command for reading in script.commands if reading.attribute):
            yield command.target, f"{command.keyword.value} in {script.title}"


def _misspellings(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    for reference, _, guess in unknown_attributes(expression, site, Intention.MISSPELT):
        yield _misspelt(expression, TextRange(reference.name_start, reference.end), reference.name, guess)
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


def job_macros(expression: SiteExpression) -> Iterator[tuple[TextRange, str]]:
    """Each `$(MY.name)` in a statement of a transform, with the name."""
    text = expression.text.text
    for start, end in hole_ranges(text) if expression.script else ():
        label = reveal(text[start:end])
        if label.upper().startswith("$(MY.") and (name := label[5:-1].partition(":")[0]).isidentifier():
            yield TextRange(start, end), name


def _misspelt(expression: SiteExpression, part: TextRange, name: str, guess: str) -> PartFinding:
    return PartFinding(
        part,
        f"{expression.name} refers to `{name}`, which is not a known attribute but is close to {guess}",
        f"did you mean `{guess}`?",
        when_undefined(expression),
        f"write `{guess}`; {_OR_DECLARE}",
        guess,
    )


@rule("macro-used-as-attribute", Severity.WARNING)
def macro_used_as_attribute(site: Site) -> Iterator[Finding]:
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
    return findings(sound_expressions(site), _bare_macros, site)


def _bare_macros(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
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
            None if is_variable or _is_surely_unpublished(name, expression, site) else Severity.INFO,
        )


def _is_surely_unpublished(name: str, expression: SiteExpression, site: Site) -> bool:
    definition = expression.value.config.definition(name)
    if definition is not None and definition.provider in (Provider.DEFAULT, Provider.DETECTED):
        return True
    return site.config.is_complete and not site_attributes(site).unlisted_in & {
        expression.my,
        expression.target,
    }
