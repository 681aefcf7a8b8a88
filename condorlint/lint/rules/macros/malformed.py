"""Text that looks like a macro reference and is not one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.knob_kinds import is_htcondors
from condorlint.config.knobs import Definition
from condorlint.config.macros import NearMacro, macros_in, scan
from condorlint.lint.findings import Finding, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.lint.rules.macros.slips import (
    NO_DOLLAR,
    MalformedReference,
    ReferenceContext,
    bare_name,
    count_quotes,
    slip_at,
    slips_without_dollar,
)
from condorlint.model.expressions.finding import knob_expressions
from condorlint.model.expressions.syntax_errors import unparsable_at
from condorlint.model.knobs.values import KnobValue, knob_values, written_definitions
from condorlint.project.site import Site, per_site
from condorlint.source.characters import shorten
from condorlint.source.files import Span
from condorlint.source.traced import Traced

_FOR_A_SHELL = re.compile(
    r"(?:^|_)(?:ARGS|ARGUMENTS|ENV|ENVIRONMENT|CMD|COMMAND|SCRIPT|PROMPT)(?:_|$)|ENV$", re.IGNORECASE
)
_SPOILT = [
    "expression-syntax", "invalid-transform", "invalid-value", "unquoted-string", "slot-layout",
    "listed-but-undefined", "overwritten-setting", "arguments-in-path",
]  # fmt: skip


@rule("malformed-macro-reference", Severity.ERROR, supersedes=_SPOILT)
def malformed_macro_reference(site: Site) -> Iterator[Finding]:
    """Something looks like a macro reference, but HTCondor leaves it in the value as text.

    Only `$(NAME)`, `$(NAME:default)` and the upper-case functions are macros. `$NAME`, `${NAME}`, a bare
    name, an expression or spaces inside `$( )`, and a default with an operator or a quote in it are not,
    and HTCondor says nothing. In an expression the result does not parse. Match-time `$$(...)` and
    shell text in arguments and environments are left alone. A port inside the brackets, as in
    `$(CONDOR_HOST:9619)`, is a default and is dropped; that is a warning.

    Bad:
        SYSTEM_PERIODIC_HOLD = $(JobStatus == 1) && NumJobStarts > 10

    Good:
        SYSTEM_PERIODIC_HOLD = (JobStatus == 1) && NumJobStarts > 10
    """
    live = {value.definition for value in knob_values(site)}
    overridden = [each for each in written_definitions(site) if each not in live and not each.is_extended]
    found: dict[Span, Finding] = {}
    for value in [*knob_values(site), *(KnobValue(each, site.config) for each in overridden)]:
        is_in_force = value.definition in live and value.definition.taken is not False
        for finding in _findings(site, value):
            severity = None if is_in_force else Severity.WARNING
            found.setdefault(finding.at.span, finding._replace(severity=severity))
    yield from found.values()
    for definition in written_definitions(site):
        yield from _ports_as_defaults(definition)


def _ports_as_defaults(definition: Definition) -> Iterator[Finding]:
    text = definition.written
    for macro in macros_in(text.text) if ":" in text.text else ():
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
                severity=Severity.WARNING,
            )


def _holds_a_host(knob: str) -> bool:
    is_address = knob.endswith("_HOST") and "_PER_" not in knob and is_htcondors(knob)
    return is_address or knob in ("FULL_HOSTNAME", "HOSTNAME", "IP_ADDRESS")


def _findings(site: Site, value: KnobValue) -> Iterator[Finding]:
    definition = value.definition
    if bare := bare_name(definition.written.text, definition.knob, ReferenceContext(site, False, False)):
        yield _finding(site, definition.name, definition.written, bare)
    if not _is_suspect(definition.raw.text):
        return
    text = definition.raw if value.is_another_language else value.expansion.rope.flat()
    is_for_a_shell = _FOR_A_SHELL.search(definition.knob) is not None
    context = ReferenceContext(site, definition.knob in _read_as_expressions(site), is_for_a_shell)
    for slip in _slips(text.text, value, context):
        if text.span(slip.start, slip.end).file.editable and _is_own(text, slip, value):
            yield _finding(site, definition.name, text, slip)


def _finding(site: Site, name: str, text: Traced, slip: MalformedReference) -> Finding:
    span, written = text.span(slip.start, slip.end), text.text[slip.start : slip.end]
    effect = f"the text stays in the value of {name} as it is"
    if user := unparsable_at(site, span):
        effect = f"the text stays, so {user.name} does not parse and {user.when_unparsable}"
    return Finding(
        f"`{shorten(written)}` in {name} is not a macro reference: {slip.cause}",
        Label(span, "not expanded"),
        effect=effect,
        help=slip.advice or f"write `{shorten(slip.repair or '')}`",
        fix=replacing(span, slip.repair) if slip.repair and span.text == written else None,
    )


@per_site
def _read_as_expressions(site: Site) -> set[str]:
    """The expression knobs, and the macros that are pasted into one outside its strings."""
    names = set()
    for expression in knob_expressions(site):
        names.add(expression.definition.knob)
        text = expression.text
        quotes = 0
        for segment in text.segments if expression.error else ():
            if segment.via and quotes % 2 == 0:
                names.add(segment.via[-1].name.upper())
            quotes += count_quotes(text.text[segment.start : segment.end])
    return names


def _is_suspect(raw: str) -> bool:
    return any(isinstance(found, NearMacro) for found in scan(raw)) or NO_DOLLAR.search(raw) is not None


def _is_own(text: Traced, slip: MalformedReference, value: KnobValue) -> bool:
    """Text that another macro brings in is judged there, by that knob's purpose."""
    origin = text.origin(slip.start, slip.start + 1)
    return origin is not None and all(
        step.name.upper().endswith(value.definition.knob) for step in origin.via
    )


def _slips(text: str, value: KnobValue, context: ReferenceContext) -> Iterator[MalformedReference]:
    covered = 0
    for found in scan(text):
        if isinstance(found, NearMacro) and not found.word.startswith("$") and found.start >= covered:
            slip = (_in_transform if value.is_another_language else slip_at)(text, found, context)
            if slip is not None:
                covered = slip.end
                yield slip
    if not context.is_expression and not value.is_another_language:
        yield from slips_without_dollar(text, value.definition.knob, context)


def _in_transform(text: str, found: NearMacro, context: ReferenceContext) -> MalformedReference | None:
    if found.bad is not None and text.startswith("$(", found.bad):
        return None  # The inner macro is replaced first, when the line runs.
    line = text[text.rfind("\n", 0, found.start) + 1 : found.start]
    is_for_a_shell = any(map(_FOR_A_SHELL.search, re.findall(r"\w+", line)))
    return slip_at(text, found, context._replace(is_for_a_shell=is_for_a_shell))
