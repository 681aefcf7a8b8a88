"""Valid settings that the rest of the configuration makes pointless."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.scopes import expression_knob
from condorlint.catalog.value_forms import KnobCondition, Prerequisite, prerequisites
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition, Provider
from condorlint.config.loading import OVERWRITTEN
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.registry import rule, whole_site
from condorlint.model.daemons import daemon_needed_by, lacks_daemon, reader_of
from condorlint.model.knobs.misspellings import misspellings
from condorlint.model.knobs.settled import is_settled
from condorlint.model.knobs.values import KnobValue, knob_values, macros_used, written_definitions
from condorlint.project.site import Site

_MAX_LOOKBACK = 200  # definitions of one knob, so that a long chain of them stays linear


@rule("setting-has-no-effect", Severity.INFO, over=whole_site)
def setting_has_no_effect(config: Config, site: Site) -> Iterator[Finding]:
    """A valid setting does nothing, or less than it seems to, because of another one.

    Its feature is switched off or its daemon is not run, a more specific knob replaces it, or
    HTCondor overwrites it with what it detects. One file may serve hosts of several roles, so this
    is only `info`. It is a warning where half a setting does harm, as `JOB_ROUTER_SCHEDD2_NAME` does
    without that schedd's queue log.

    Bad:
        NEGOTIATOR_CONSIDER_PREEMPTION = false
        PREEMPTION_REQUIREMENTS = RemoteUserPrio > 1.2 * TARGET.SubmitterUserPrio

    Good:
        NEGOTIATOR_CONSIDER_PREEMPTION = true
        PREEMPTION_REQUIREMENTS = RemoteUserPrio > 1.2 * TARGET.SubmitterUserPrio
    """
    reported: set[Prerequisite] = set()  # One switch that is off is one finding.
    for value, needed in _prerequisites(site):
        if needed in reported or not _is_active(site, value):
            continue
        reasons = [_unmet(site, value, knob, needed) for knob in needed.knobs]
        if all(reasons):
            reported.add(needed)
            other = value.config.definition(needed.knobs[0])
            verb = "set" if needed.requirement is KnobCondition.SET else "change"
            advice = f"{verb} {' or '.join(needed.knobs)}, or remove this setting"
            if needed.requirement is KnobCondition.LISTING:
                advice = f"move it to the hosts that run {needed.word}, or change DAEMON_LIST"
            yield Finding(
                f"{value.definition.name} {'is not enough' if needed.harm else 'has no effect'}{reasons[0]}",
                Label(value.definition.name_span),
                [Label(other.name_span, "because of this")] if other and other.statement else [],
                effect=needed.harm or "",
                help=advice,
                severity=Severity.WARNING if needed.harm else None,
            )


def _prerequisites(site: Site) -> Iterator[tuple[KnobValue, Prerequisite]]:
    """Yield each value with what it needs. Policies come first, as the best sign of a daemon's absence."""
    misspelt = {each.definition for each in misspellings(site)}
    values = sorted(knob_values(site), key=lambda each: not _is_policy_or_listed(each.definition.knob))
    for value in values:
        if needed := prerequisites().get(value.definition.knob):
            yield value, needed
        elif (daemon := daemon_needed_by(value.definition)) and value.definition not in misspelt:
            yield value, Prerequisite(("DAEMON_LIST",), KnobCondition.LISTING, daemon)


def _is_policy_or_listed(knob: str) -> bool:
    return knob in prerequisites() or expression_knob(knob) is not None


def _is_active(site: Site, value: KnobValue) -> bool:
    """Return whether the site switches something on with this value, and has no other use for it."""
    definition, text = value.definition, value.text.text
    is_in_force = definition.provider is Provider.FILE and definition.surely_runs
    return (
        is_in_force and definition.knob not in macros_used(site) and bool(text.strip()) and not _is_off(text)
    )


def _unmet(site: Site, value: KnobValue, knob: str, needed: Prerequisite) -> str | None:
    """Return why the setting has no effect, as the end of a sentence, or None if it may have one."""
    _, requirement, word, _ = needed
    if requirement is KnobCondition.LISTING:
        return _absent_daemon(site, value.definition, word)
    config = value.config
    text = config.value(knob).text.strip()
    if not is_settled(site, config, knob):
        return None
    if requirement is KnobCondition.UNSET:
        return f" on vanilla jobs, where {knob} replaces it" if text else None
    if requirement is KnobCondition.EQUAL_TO:
        return None if text.lower() == word else f" unless {knob} is `{word}`"
    if not text:
        return f" while {knob} is not set"
    return f" while {knob} is {text}" if requirement is not KnobCondition.SET and _is_off(text) else None


def _absent_daemon(site: Site, definition: Definition, daemon: str) -> str | None:
    if not lacks_daemon(site, daemon, definition):
        return None
    reader = reader_of(definition.knob)
    if reader == "STARTER" and site.runs("SCHEDD"):
        return f" outside the local universe: DAEMON_LIST does not start {daemon}"
    if reader == "SUBMIT":
        return f" unless jobs are submitted from here: DAEMON_LIST does not start {daemon}"
    return f": DAEMON_LIST does not start {daemon}"


def _is_off(text: str) -> bool:
    return text.strip().lower() in ("false", "0")


@setting_has_no_effect.also(over=written_definitions)
def _hidden(definition: Definition, site: Site) -> Iterator[Finding]:
    if definition.key in OVERWRITTEN and not any(document.is_dump for document in site.config.documents):
        instead = {"DETECTED_CPUS": "set NUM_CPUS", "IP_ADDRESS": "set NETWORK_INTERFACE"}.get(definition.key)
        yield Finding(
            f"{definition.name} has no effect: HTCondor sets it again after reading the files",
            Label(definition.name_span),
            help=instead
            or ("set NETWORK_HOSTNAME" if "HOSTNAME" in definition.key else "use a name of your own"),
        )
    elif definition.extends and not definition.prefix and site.is_ordered:
        every = site.config.definitions_of(definition.knob)
        prefixed = next(
            (each for each in every[:_MAX_LOOKBACK] if each.prefix and each.taken and each.statement), None
        )
        if prefixed is not None and definition in every[every.index(prefixed) : _MAX_LOOKBACK]:
            yield Finding(
                f"this addition to {definition.name} does not reach {prefixed.name}",
                Label(definition.name_span),
                [Label(prefixed.name_span, "fixed when this line was read")],
                help=f"move it above {prefixed.name}, or extend that too",
            )
