"""Network settings that contradict each other."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition
from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.registry import rule, whole_site
from condorlint.model.access import is_loopback
from condorlint.model.collector import AddressFault, UnreachableCollector, unreachable_collectors
from condorlint.model.daemons import lacks_daemon
from condorlint.model.knobs.settled import is_order_known
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole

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

    Also reported is a host without a collector whose `CONDOR_HOST` or `NETWORK_INTERFACE` is the loopback.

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


@unreachable_collector.also(over=whole_site)
def _cut_off(config: Config, site: Site) -> Iterator[Finding]:
    """Report a host without a collector that talks to the loopback address only."""
    interface, host = config.definition("NETWORK_INTERFACE"), config.definition("CONDOR_HOST")
    address = config.value("COLLECTOR_HOST").text.strip()
    if not address or has_hole(address) or not (site.runs("STARTD") or site.runs("SCHEDD")):
        return
    if is_loopback(address):
        if host is not None and is_loopback(host.raw.text) and lacks_daemon(site, "COLLECTOR", host):
            yield Finding(
                f"{host.name} is this host itself, but DAEMON_LIST starts no collector",
                Label(host.written.span()),
                effect="the host joins no pool",
                help="name the central manager",
                confidence=Confidence.LOW,  # A tunnel, or another container of the pod, may answer there.
            )
    elif interface is not None and is_loopback(interface.raw.text):
        is_relayed = config.is_set("CCB_ADDRESS") or config.is_set("TCP_FORWARDING_HOST")
        if lacks_daemon(site, "COLLECTOR", interface) and not is_relayed:
            yield Finding(
                f"{interface.name} is the loopback interface, but the collector is on {shorten(address)}",
                Label(interface.written.span()),
                effect="daemons advertise an address that other hosts cannot reach",
                help="name the interface that faces the pool, or remove the line",
                confidence=Confidence.MEDIUM,
            )


@rule("conflicting-protocols", Severity.ERROR, over=whole_site)
def conflicting_protocols(config: Config, site: Site) -> Iterator[Finding]:
    """`ENABLE_IPV4`, `ENABLE_IPV6` and `NETWORK_INTERFACE` leave no address to use.

    Daemons and tools exit if both protocols are off, or if one is `true` while the interface is a single
    address of the other. Their default, `auto`, uses whatever the interface has.

    Bad:
        NETWORK_INTERFACE = 192.0.2.10
        ENABLE_IPV6 = true

    Good:
        NETWORK_INTERFACE = 192.0.2.10
        ENABLE_IPV6 = auto
    """
    four, six, interface = map(config.definition, ("ENABLE_IPV4", "ENABLE_IPV6", "NETWORK_INTERFACE"))
    if _says(four, "false") and _says(six, "false") and four and six and _go_together(four, six, site):
        yield Finding(
            f"{four.name} and {six.name} are both false",
            Label(four.written.span()),
            [Label(six.written.span())],
            effect="every daemon and tool exits",
            help="set one of them to `auto`",
        )
    if not (_says(four, "true") or _says(six, "true")):
        return
    needed = {4: six, 6: four}.get(_only_protocol(config.value("NETWORK_INTERFACE").text.strip()))
    if _says(needed, "true") and needed and interface and _go_together(needed, interface, site):
        yield Finding(
            f"{needed.name} is true, but {interface.name} is a single address of the other protocol",
            Label(needed.written.span()),
            [Label(interface.written.span(), "the only address that is used")],
            effect="every daemon and tool exits",
            help=f"write `auto`, or name the device in {interface.name}",
        )


def _only_protocol(interface: str) -> int:
    """Return 4 or 6 if an interface is given as a single address, and otherwise 0."""
    from condorlint.pool.access.networks import address_in

    address = address_in(interface)
    return 0 if address is None or (address.version == 6 and address.is_link_local) else address.version


def _says(definition: Definition | None, word: str) -> bool:
    return definition is not None and definition.raw.text.strip().lower() == word


def _go_together(one: Definition, other: Definition, site: Site) -> bool:
    """Return whether some host is known to get both settings."""
    return one.surely_runs and other.surely_runs and is_order_known(site, one.span, other.span)
