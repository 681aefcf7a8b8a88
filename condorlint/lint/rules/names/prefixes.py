"""Prefixed names that override nothing."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.lint.findings import Confidence, Finding, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.model.knobs.consequences import is_set_anyway
from condorlint.model.knobs.prefixes import IneffectivePrefix, PrefixFault, ineffective_prefixes
from condorlint.project.site import Site

_CAUSES = {
    PrefixFault.TWO_PREFIXES: "a name takes one prefix, not two",
    PrefixFault.REVERSED: "the subsystem goes in front",
    PrefixFault.DOT_FOR_UNDERSCORE: "{knob} is not a knob",
    PrefixFault.UNKNOWN_DAEMON: "no daemon is called {prefix}",
}


@rule("ineffective-prefix", Severity.WARNING, over=ineffective_prefixes, confidence=Confidence.MEDIUM)
def ineffective_prefix(prefixed: IneffectivePrefix, site: Site) -> Iterator[Finding]:
    """A dotted name is not an override that any daemon looks up.

    A daemon tries `<local name>.KNOB`, then `<SUBSYS>.KNOB`, then `KNOB`. A misspelt subsystem, two
    prefixes at once, a suffix, or a dot where the knob has an underscore matches none of these, and
    the setting is ignored. In a whole configuration, a prefix that is close to nothing and that
    nothing mentions is `info`.

    Bad:
        SCHED.MAX_FILE_DESCRIPTORS = 8192

    Good:
        SCHEDD.MAX_FILE_DESCRIPTORS = 8192
    """
    definition, fault, meant = prefixed
    cause = _CAUSES[fault].format(knob=definition.knob, prefix=definition.prefix)
    span = definition.name_span
    yield Finding(
        f"{definition.name} overrides nothing: {cause}",
        Label(span),
        effect="no daemon looks this name up",
        help=f"did you mean `{meant}`?" if meant else "use a subsystem's name, or a daemon's -local-name",
        fix=replacing(span, meant) if meant and span.text == definition.name else None,
        confidence=None if meant and not is_set_anyway(site, definition, meant) else Confidence.LOW,
        habit=fault.name,
    )
