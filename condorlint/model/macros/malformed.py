"""Text that looks like a macro reference and is not one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.knob_kinds import kind_by_name
from condorlint.config.embedding.blocks import EmbeddedFile
from condorlint.config.macros import NearMacro, scan
from condorlint.config.use import PARAMETER
from condorlint.model.expressions.finding import knob_expressions
from condorlint.model.knobs.names import WORD, is_own_text
from condorlint.model.knobs.values import KnobValue, is_submit_template, knob_values, written_definitions
from condorlint.model.lines.text import count_quotes
from condorlint.model.macros.slips import (
    NO_DOLLAR,
    ReferenceContext,
    ReferenceSlip,
    bare_name,
    slip_at,
    slips_without_dollar,
)
from condorlint.project.site import Site, per_site
from condorlint.source.edits import Edit
from condorlint.source.files import Span
from condorlint.source.holes import hole
from condorlint.source.traced import Traced


class MalformedReference(NamedTuple):
    knob: str  # as it is spelt
    span: Span
    written: str
    slip: ReferenceSlip
    surely_runs: bool  # false too in a value that a later line replaces

    @property
    def meant(self) -> str | None:
        """Return the text to put at `span`, if that is known."""
        return self.slip.repair if self.span.text == self.written else None

    @property
    def repairs(self) -> list[Edit]:
        return [Edit(self.span, self.meant or hole(self.written))]


@per_site
def malformed_references(site: Site) -> list[MalformedReference]:
    live = {value.definition for value in knob_values(site)}
    overridden = [each for each in written_definitions(site) if each not in live and not each.is_extended]
    return [
        MalformedReference(
            value.definition.name,
            text.span(slip.start, slip.end),
            text.text[slip.start : slip.end],
            slip,
            value.surely_runs and value.definition in live,
        )
        for value in [*knob_values(site), *(KnobValue(each, site.config) for each in overridden)]
        for text, slip in _in_value(site, value)
    ]


def _in_value(site: Site, value: KnobValue) -> Iterator[tuple[Traced, ReferenceSlip]]:
    definition = value.definition
    if bare := bare_name(definition.written.text, definition.knob, ReferenceContext(site, False, False)):
        yield definition.written, bare
    if not _is_suspect(definition.raw.text):
        return
    text = definition.raw if value.is_another_language else value.expansion.rope.flat()
    context = ReferenceContext(site, definition.knob in _read_as_expressions(site), value.kind.is_for_a_shell)
    if isinstance(file := definition.written.span().file, EmbeddedFile):
        context = context._replace(shell_variables=file.block.shell_variables)
    for slip in _slips(text.text, value, context):
        # Another macro's text is judged with that macro.
        is_own = is_own_text(text.slice(slip.start, slip.start + 1), definition)
        if is_own and text.span(slip.start, slip.end).file.editable:
            yield text, slip


@per_site
def _read_as_expressions(site: Site) -> set[str]:
    """Return the expression knobs, and the macros pasted outside strings into one that does not parse."""
    names = set()
    for expression in knob_expressions(site):
        names.add(expression.definition.knob)
        text = expression.text
        quotes = 0
        if not expression.error:
            continue
        for segment in text.segments:
            if segment.via and quotes % 2 == 0:
                names.add(segment.via[-1].name.upper())
            quotes += count_quotes(text.text[segment.start : segment.end])
    return names


def _is_suspect(raw: str) -> bool:
    return any(isinstance(found, NearMacro) for found in scan(raw)) or NO_DOLLAR.search(raw) is not None


def _slips(text: str, value: KnobValue, context: ReferenceContext) -> Iterator[ReferenceSlip]:
    covered = 0
    for found in scan(text):
        if is_submit_template(value.definition.knob) and PARAMETER.match(text, found.start):
            continue
        if isinstance(found, NearMacro) and not found.word.startswith("$") and found.start >= covered:
            slip = (_in_transform if value.is_another_language else slip_at)(text, found, context)
            if slip is not None:
                covered = slip.end
                yield slip
    if not context.is_expression and not value.is_another_language:
        yield from slips_without_dollar(text, value.definition.knob, context)


def _in_transform(text: str, found: NearMacro, context: ReferenceContext) -> ReferenceSlip | None:
    if found.bad is not None and text.startswith("$(", found.bad):
        return None  # The inner macro is replaced first, when the line runs.
    line = text[text.rfind("\n", 0, found.start) + 1 : found.start]
    is_for_a_shell = any(kind_by_name(word).is_for_a_shell for word in WORD.findall(line.upper()))
    return slip_at(text, found, context._replace(is_for_a_shell=is_for_a_shell))
