"""Significant attributes that are set or trimmed by hand, or hidden from the negotiator."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from condorlint.catalog.attributes import (
    ADD_SIGNIFICANT,
    REMOVE_SIGNIFICANT,
    REMOVE_SIGNIFICANT_REGEX,
    SIGNIFICANT,
)
from condorlint.classad.references import function_calls
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition
from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.registry import rule, whole_site
from condorlint.model.expressions.finding import knob_expressions
from condorlint.model.knobs.names import is_written
from condorlint.model.knobs.values import knob_values
from condorlint.project.site import Site
from condorlint.source.holes import has_hole
from condorlint.source.wording import first_few

if TYPE_CHECKING:
    from condorlint.pool.autocluster.needs import NeededAttribute
    from condorlint.pool.autocluster.significance import Significance


@rule(
    "significant-attributes-override", Severity.WARNING, over=whole_site, supersedes=["per-job-requirement"]
)
def significant_attributes_override(config: Config, site: Site) -> Iterator[Finding]:
    """The significant attributes are set by hand, or one that matchmaking uses is removed.

    The schedd sends the negotiator only a job's significant attributes, and treats jobs that agree in
    them as alike. `SIGNIFICANT_ATTRIBUTES` replaces the list that HTCondor works out, so whatever it
    lacks is undefined in matchmaking, and jobs can stay idle for ever. So does removing a name that
    START or a rank reads. Removing one that the job's own Requirements or Rank refer to does nothing:
    the schedd adds it back for each job. `ADD_SIGNIFICANT_ATTRIBUTES` is safe.

    A running schedd keeps the names that it has had, so dropping `SIGNIFICANT_ATTRIBUTES` takes a restart.

    Bad:
        SIGNIFICANT_ATTRIBUTES = RequestCpus, RequestMemory, ProjectName

    Good:
        ADD_SIGNIFICANT_ATTRIBUTES = ProjectName
    """
    edits = [
        value
        for value in knob_values(site)
        if value.definition.knob in (SIGNIFICANT, REMOVE_SIGNIFICANT, REMOVE_SIGNIFICANT_REGEX)
        and value.text.text.strip()
    ]
    if not edits:
        return
    from condorlint.model.significance import significance

    model = significance(site)
    overrides = [value.definition for value in edits if value.definition.knob == SIGNIFICANT]
    yield from (_override(model, definition) for definition in overrides)
    own_files = set(site.config.files)
    yield from (
        each
        for each in (*_returning(model), *_still_needed(model))
        if each.at.span.outermost.file in own_files
    )


def _override(model: Significance, definition: Definition) -> Finding:
    effect = "jobs that differ in an attribute that it lacks are negotiated as if alike"
    lacking = [each.need.name for each in model.missing if each.knob == SIGNIFICANT and each.need.is_certain]
    if lacking:
        effect += f"; the negotiator does not get {first_few(lacking, 6)}, so jobs can stay idle"
    return Finding(
        f"{definition.name} replaces the list of significant attributes that HTCondor works out",
        Label(definition.name_span, "the whole list"),
        [Label(text.span(), f"so {knob} is ignored") for knob, text in model.overridden],
        effect=effect,
        help=f"remove it, put extra names in {ADD_SIGNIFICANT}, "
        "and restart the schedd: a reconfig keeps old names",
    )


def _returning(model: Significance) -> Iterator[Finding]:
    from condorlint.pool.autocluster.significance import RemovalOutcome

    for word, outcome in model.removals:
        if outcome is RemovalOutcome.RETURNS and is_written(word):
            sources = model.sources[word.text.lower()]
            source = next((each for each in sources if each.written), sources[0])
            written = source.written and source.written.span
            # A default request is not in the jobs that make their own.
            is_in_every_job = any(each.steps[0].attribute == "Requirements" for each in sources if each.steps)
            yield Finding(
                f"{REMOVE_SIGNIFICANT} cannot remove {word.text}: "
                f"the job's {source.steps[-1].attribute} refers to it",
                Label(word.span(), "added back for each job"),
                [Label(written, "brings it back")] if written else [],
                effect=f"{word.text} stays significant, and still splits autoclusters",
                help="take the reference out of the job's expression, or take the name out of this list",
                confidence=None if written or is_in_every_job else Confidence.LOW,
            )


def _still_needed(model: Significance) -> Iterator[Finding]:
    for need, _, knob, text in model.missing:
        if knob in (SIGNIFICANT, None) or text is None or not is_written(text) or has_hole(text.text):
            continue
        written = need.step and need.step.span
        yield Finding(
            f"{knob} removes {need.name}, which {_reader(need)} still needs",
            Label(text.span(), f"the negotiator no longer gets {need.name}"),
            [Label(written, "reads it")] if written else [],
            effect=_effect(need),
            help=f"keep {need.name} significant, or stop using it in matchmaking; a reconfig is enough",
            confidence=None if need.is_certain or written else Confidence.LOW,
        )


def _reader(need: NeededAttribute) -> str:
    if need.step is None:
        return "matchmaking"
    return need.step.knob or f"the slot's {need.step.attribute}"


def _effect(need: NeededAttribute) -> str:
    outcome = "jobs can stay idle for ever" if need.decides_match else "the choice among slots ignores it"
    return f"{need.name} is undefined in the negotiator, so {outcome}"


@rule("hidden-job-attribute", Severity.WARNING, over=whole_site)
def hidden_job_attribute(config: Config, site: Site) -> Iterator[Finding]:
    """Matchmaking reads an attribute of the job that is named only in the text given to `eval()`.

    The negotiator gets only the attributes of a job that HTCondor sees in the pool's expressions,
    and it does not look inside strings. The attribute is undefined there, so a START that needs it
    matches no job. Name it outside the string, or add it to `ADD_SIGNIFICANT_ATTRIBUTES`.

    Bad:
        START = eval("TARGET.ProjectName") =?= "astro"

    Good:
        START = TARGET.ProjectName =?= "astro"
    """
    nodes = (each.node for each in knob_expressions(site) if each.node and "eval" in each.text.text.lower())
    if not config.is_complete or not any(
        call.name.lower() == "eval" for node in nodes for call in function_calls(node)
    ):
        return
    from condorlint.model.significance import significance

    own_files = set(site.config.files)
    for need, _, knob, _ in significance(site).missing:
        written = need.step and need.step.span
        if knob is None and need.is_in_eval and written and written.outermost.file in own_files:
            yield Finding(
                f"{_reader(need)} names the job's {need.name} only inside eval(), so it is not significant",
                Label(written, "not searched for attributes"),
                effect=_effect(need),
                help=f"write the reference outside the string, "
                f"or add {need.name} to {ADD_SIGNIFICANT} on the schedds",
            )
