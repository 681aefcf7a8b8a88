"""Values that do not have the form in which their knob is read."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.knob_kinds import knob_kind
from condorlint.catalog.knobs import find_knob
from condorlint.catalog.named_lists import list_kind
from condorlint.catalog.scopes import expression_knob
from condorlint.catalog.value_forms import ValueForm, value_form
from condorlint.config.configuration import Config
from condorlint.config.knobs import Provider
from condorlint.lint.findings import Confidence, Finding, Label, Severity, replacing
from condorlint.lint.labels import while_overridden
from condorlint.lint.registry import rule, whole_site
from condorlint.model.knobs.names import is_own_text, is_used
from condorlint.model.knobs.settled import is_order_known
from condorlint.model.knobs.value_faults import ValueFault, fault_in
from condorlint.model.knobs.values import KnobValue, knob_values, overridden_values
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.traced import Traced

_NAME = ValueForm("name", "", "", is_refusal=False)
_CONCURRENCY_LIMIT = ValueForm("double", "", "the negotiator exits when a job asks for this limit", False)


@rule("invalid-value", Severity.ERROR, over=knob_values, supersedes=["listed-but-undefined"])
def invalid_value(value: KnobValue, site: Site) -> Iterator[Finding]:
    """A value is not the number, boolean or word that its knob takes, or is out of range.

    Nothing is checked at load; the daemon that reads the knob exits when it does. Numbers and booleans
    may be constant expressions such as `5 * 60`, but take no units, quotes or `;`, and `yes` and `no`
    are not booleans. Quotes, a stray bracket or a `;` around a path, a host name or a list become part
    of it. A collector's address is no URL, and has one port. `CONDOR_IDS` takes numbers, not names. A
    port range must not end below its start. `NETWORK_INTERFACE` takes no subnet or host name. An
    environment is `"A=1 B=2"` or `A=1;B=2`, and no mixture of the two.

    A value that another file replaces is checked too, as a warning.

    Bad:
        NEGOTIATOR_CONSIDER_PREEMPTION = no

    Good:
        NEGOTIATOR_CONSIDER_PREEMPTION = false
    """
    yield from _invalid(value, site)


@invalid_value.also(over=overridden_values)
def _in_overridden_value(value: KnobValue, site: Site) -> Iterator[Finding]:
    return (while_overridden(each, value) for each in _invalid(value, site))


def _invalid(value: KnobValue, site: Site) -> Iterator[Finding]:
    form = _form_of(site, value.definition.knob)
    if form is None:
        return
    text = value.text.strip()
    is_the_sites = text and (value.definition.provider is not Provider.TEMPLATE or text.span().file.editable)
    if is_the_sites and not _holds_a_pasted_value(value) and (fault := fault_in(text, form, site.version)):
        yield _finding(value, fault.part or text, fault, form)


def _form_of(site: Site, name: str) -> ValueForm | None:
    if expression_knob(name):
        return None
    form, knob = value_form(name, site.version), find_knob(name)
    if form is not None and form.form == "program":
        return _NAME
    if form is not None or knob is None:
        return form
    if knob.name == "<NAME>_LIMIT":
        return None if is_used(site, name) else _CONCURRENCY_LIMIT
    holds_names = knob_kind(name).is_place or knob_kind(name).is_extensible
    return _NAME if holds_names and not knob.is_broad else None


def _holds_a_pasted_value(value: KnobValue) -> bool:
    """Return whether a list of attributes starts with another macro's value.

    In `STARTD_ATTRS = $(Site)` the mistake is the reference, and the quotes in Site are right.
    """
    kind = list_kind(value.definition.knob)
    return (
        kind is not None and kind.lists_attributes and not is_own_text(value.text.strip(), value.definition)
    )


def _finding(value: KnobValue, text: Traced, fault: ValueFault, form: ValueForm) -> Finding:
    definition, span = value.definition, text.span()
    is_here = definition.span.contains(span)
    return Finding(
        f"{definition.name} is `{shorten(value.text.text.strip())}`, {fault.cause}",
        Label(span),
        [] if is_here or not definition.span.file.editable else [Label(definition.name_span, "used here")],
        effect=form.outcome,
        help=fault.help or (f"write `{fault.repair}`" if fault.repair else ""),
        fix=replacing(span, fault.repair) if fault.repair and span.text == text.text else None,
        severity=None if form.is_refusal else Severity.WARNING,
        # Such a name may as well be one that a script reads.
        confidence=Confidence.LOW if form is _CONCURRENCY_LIMIT else None,
        habit=fault.cause if fault.repair else "",
    )


@invalid_value.also(over=whole_site)
def _reversed_port_ranges(config: Config, site: Site) -> Iterator[Finding]:
    for direction in ("", "IN_", "OUT_"):
        low, high = (config.definition(f"{direction}{end}PORT") for end in ("LOW", "HIGH"))
        if low is None or high is None or not is_order_known(site, low.span, high.span):
            continue
        first, last = (config.integer(each.name, 0) for each in (low, high))
        if 0 < last < first:
            yield Finding(
                f"{high.name} is {last}, below {low.name}, which is {first}",
                Label(high.written.span()),
                [Label(low.written.span(), "the range starts here")],
                effect="the range is ignored, so daemons use ports that a firewall may block",
                help="swap the two values",
                severity=Severity.WARNING,
            )
