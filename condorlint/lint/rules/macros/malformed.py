"""Text that looks like a macro reference and is not one."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.knob_kinds import KnobKind, is_htcondors, knob_kind
from condorlint.config.knobs import Definition
from condorlint.config.macros import macros_in
from condorlint.lint.findings import Confidence, Finding, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.model.causes import Cause
from condorlint.model.expressions.syntax_errors import unparsable_at
from condorlint.model.knobs.values import written_definitions
from condorlint.model.macros.malformed import MalformedReference, malformed_references
from condorlint.project.site import Site
from condorlint.source.characters import shorten


@rule("malformed-macro-reference", Severity.ERROR, over=malformed_references, owns=Cause.MALFORMED_REFERENCE)
def malformed_macro_reference(reference: MalformedReference, site: Site) -> Iterator[Finding]:
    """Something looks like a macro reference, but HTCondor leaves it in the value as text.

    Only `$(NAME)`, `$(NAME:default)` and the upper-case functions are macros. `$NAME`, `${NAME}`, a bare
    name, an expression or spaces inside `$( )`, and a default with an operator or a quote in it are not,
    and HTCondor says nothing. In an expression the result does not parse. Match-time `$$(...)`, a submit
    template's parameters, and shell text in arguments and environments are left alone. A port inside the
    brackets, as in `$(CONDOR_HOST:9619)`, is a default and is dropped; that is a warning.

    Bad:
        SYSTEM_PERIODIC_HOLD = $(JobStatus == 1) && NumJobStarts > 10

    Good:
        SYSTEM_PERIODIC_HOLD = (JobStatus == 1) && NumJobStarts > 10
    """
    name, span, written, slip, _ = reference
    effect = f"the text stays in the value of {name} as it is"
    if user := unparsable_at(site, span):
        effect = f"the text stays, so {user.name} does not parse and {user.when_unparsable}"
    yield Finding(
        f"`{shorten(written)}` in {name} is not a macro reference: {slip.cause}",
        Label(span, "not expanded"),
        effect=effect,
        help=slip.advice or f"write `{shorten(slip.repair or '')}`",
        fix=replacing(span, reference.meant) if reference.meant else None,
        habit=slip.cause,
    )


@malformed_macro_reference.also(over=written_definitions)
def _ports_as_defaults(definition: Definition, site: Site) -> Iterator[Finding]:
    text = definition.written
    if ":" not in text.text:
        return
    for macro in macros_in(text.text):
        name, _, port = macro.body.partition(":")
        if macro.function or not port.isdigit() or text.text[macro.start - 1 : macro.start].strip(" \t,"):
            continue
        if _holds_a_host(name.upper()) or (_holds_a_host(definition.knob) and "PORT" not in name.upper()):
            span, repair = text.span(macro.start, macro.end), f"$({name}):{port}"
            yield Finding(
                f"in {definition.name}, {port} is the default of {name}, not a port",
                Label(span),
                effect=f"the number is dropped whenever {name} has a value",
                help=f"write `{repair}`",
                fix=replacing(span, repair) if span.text == f"$({macro.body})" else None,
                confidence=Confidence.MEDIUM,
            )


def _holds_a_host(knob: str) -> bool:
    return is_htcondors(knob) and knob_kind(knob) in (KnobKind.HOST, KnobKind.ADDRESSES)
