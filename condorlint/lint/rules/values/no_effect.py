"""Valid settings that the rest of the configuration makes pointless."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.scopes import expression_knob
from condorlint.catalog.value_forms import Prerequisite, prerequisites
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition, Provider
from condorlint.config.loading import OVERWRITTEN
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.registry import rule, whole_site
from condorlint.model.knobs.values import KnobValue, knob_values, macros_used, written_definitions
from condorlint.project.site import Site

_POLICY_DAEMONS = ("NEGOTIATOR", "SCHEDD", "STARTD")
_MAX_LOOKBACK = 200  # definitions of one knob, so that a long chain of them stays linear


@rule("setting-has-no-effect", Severity.INFO, over=whole_site)
def setting_has_no_effect(config: Config, site: Site) -> Iterator[Finding]:
    """A valid setting does nothing, or less than it seems to, because of another one.

    Its feature is switched off or its daemon is not run, a more specific knob replaces it, or
    HTCondor overwrites it with what it detects. One file may serve hosts of several roles, so this
    is only `info`.

    Bad:
        NEGOTIATOR_CONSIDER_PREEMPTION = false
        PREEMPTION_REQUIREMENTS = RemoteUserPrio > 1.2 * TARGET.SubmitterUserPrio

    Good:
        NEGOTIATOR_CONSIDER_PREEMPTION = true
        PREEMPTION_REQUIREMENTS = RemoteUserPrio > 1.2 * TARGET.SubmitterUserPrio
    """
    reported: set[Prerequisite] = set()  # One switch that is off is one finding.
    for value in knob_values(site):
        needed = prerequisites().get(value.definition.knob) or _its_daemon(value.definition)
        if needed is None or needed in reported or not _is_active(site, value):
            continue
        reasons = [_unmet(site, value, knob, needed.requirement) for knob in needed.knobs]
        if all(reasons):
            reported.add(needed)
            other = value.config.definition(needed.knobs[0])
            yield Finding(
                f"{value.definition.name} has no effect{reasons[0]}",
                Label(value.definition.name_span),
                [Label(other.name_span, "because of this")] if other and other.statement else [],
                help=f"change {' or '.join(needed.knobs)}, or remove this setting",
            )


def _its_daemon(definition: Definition) -> Prerequisite | None:
    """Return the prerequisite that DAEMON_LIST starts the daemon which reads this policy, if it is one."""
    knob = expression_knob(definition.knob)
    reader = knob.evaluators[0].upper() if knob else None
    return Prerequisite(("DAEMON_LIST",), f"+{reader}") if reader in _POLICY_DAEMONS else None


def _is_active(site: Site, value: KnobValue) -> bool:
    """Return whether the site switches something on with this value, and has no other use for it."""
    definition, text = value.definition, value.text.text
    is_in_force = definition.provider is Provider.FILE and definition.surely_runs
    return (
        is_in_force and definition.knob not in macros_used(site) and bool(text.strip()) and not _is_off(text)
    )


def _unmet(site: Site, value: KnobValue, knob: str, requirement: str) -> str | None:
    """Return why the setting has no effect, as the end of a sentence, or None if it may have one."""
    config = value.config
    other, text = config.definition(knob), config.value(knob).text.strip()
    if not _is_settled(site, config, knob):
        return None
    if requirement == "unset":
        return f" on vanilla jobs, where {knob} replaces it" if text else None
    if requirement.startswith("+"):
        # A file that chooses the host's daemons is not one that serves every role.
        is_beside = other is not None and other.span.outermost.file is value.definition.span.outermost.file
        is_missing = is_beside and config.is_complete and requirement[1:] not in text.upper()
        return f": {knob} does not start {requirement[1:]}" if is_missing else None
    if requirement.startswith("="):
        return None if text.lower() == requirement[1:] else f" unless {knob} is `{requirement[1:]}`"
    if not text:
        return f" while {knob} is not set"
    return f" while {knob} is {text}" if requirement != "set" and _is_off(text) else None


def _is_settled(site: Site, config: Config, knob: str) -> bool:
    """Return whether the knob's value is known, and is the same for every daemon and host."""
    found = config.definition(knob)
    is_stated = found is not None and found.provider is Provider.FILE and site.is_ordered
    varies = any(each.prefix or not each.surely_runs for each in config.definitions_of(knob))
    return (config.is_complete or is_stated) and not (
        varies or config.is_unknown(knob) or site.neighbours.defines(knob)
    )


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
