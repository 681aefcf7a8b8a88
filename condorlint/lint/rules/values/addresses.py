"""A collector that does not listen at its address."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.collector import AddressFault, UnreachableCollector, unreachable_collectors
from condorlint.project.site import Site

_WORDING = {
    AddressFault.NO_FIXED_PORT: (
        "COLLECTOR_HOST names a socket, so the shared port does not take port {wanted} but any free one",
        "leave `?sock=...` out of the address, or add `SHARED_PORT_ARGS = -p {wanted}`",
    ),
    AddressFault.OTHER_PORT: (
        "COLLECTOR_HOST stands for port {wanted}, but {knob} makes the collector listen on {actual}",
        "put the port in COLLECTOR_HOST, on every host, and remove `-p` from {knob}",
    ),
    AddressFault.OTHER_SOCKET: (
        "COLLECTOR_HOST stands for the socket `{wanted}`, but the collector listens on `{actual}`",
        "give `?sock=` in the address and `-sock` in {knob} the same name, or remove both",
    ),
    AddressFault.NO_SHARED_PORT: (
        "COLLECTOR_HOST names the socket `{wanted}`, but {knob} is {actual}",
        "leave `?sock=...` out of the address, or use the shared port",
    ),
    AddressFault.PORT_TAKEN: (
        "{knob} is {actual}, so the collector and the shared port both need port {wanted}",
        "remove {knob}, or give SHARED_PORT_PORT another port",
    ),
}
_STATED = (AddressFault.OTHER_PORT, AddressFault.OTHER_SOCKET, AddressFault.NO_SHARED_PORT)


@rule("unreachable-collector", Severity.WARNING, over=unreachable_collectors)
def unreachable_collector(found: UnreachableCollector, site: Site) -> Iterator[Finding]:
    """The central manager's collector does not listen where `COLLECTOR_HOST` says.

    The master takes the collector's port from its address, and `-p` and `-sock` in the daemons' arguments
    override that. With `?sock=` in the address it takes no port from it at all, whatever `SHARED_PORT_PORT`
    says. Where a file that is not in view could set this right, the finding is only `info`.

    Bad:
        use ROLE : CentralManager
        COLLECTOR_HOST = cm.example.org:9618?sock=collector

    Good:
        use ROLE : CentralManager
        COLLECTOR_HOST = cm.example.org:9618
    """
    fault, address, wanted, actual, knob = found
    text = "collector" if actual is None else actual.text.strip()
    message, advice = (each.format(wanted=wanted, actual=text, knob=knob) for each in _WORDING[fault])
    definition = site.config.definition("COLLECTOR_HOST")
    labels = [Label(definition.written.span(), "the address")] if definition and definition.statement else []
    if actual is not None:
        labels.insert(0, Label(actual.span()))
    is_stated = fault in _STATED and len(labels) == 2 and labels[0].span.file is labels[1].span.file
    yield Finding(
        message,
        labels[0] if labels else Label(address.span()),
        labels[1:],
        effect="daemons and tools cannot reach the collector",
        help=advice,
        confidence=None if site.config.is_complete or is_stated else Confidence.LOW,
    )
