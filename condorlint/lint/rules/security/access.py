"""Access lists that let in too many, or too few."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.daemons import DAEMONS
from condorlint.catalog.security import access_levels, demand_of
from condorlint.config.configuration import Config
from condorlint.config.knobs import Provider
from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.registry import rule, whole_site
from condorlint.model.access import (
    AccessEntry,
    AccessList,
    access_lists,
    is_one_machine,
    security_settings,
    setting_for,
)
from condorlint.model.daemons import lacks_daemon
from condorlint.model.knobs.names import is_written
from condorlint.project.site import Site, per_site
from condorlint.source.files import Span
from condorlint.source.holes import has_hole

_FEATURES = ("AUTHENTICATION", "ENCRYPTION", "INTEGRITY")
_NAMELESS = ("unauthenticated@", "anonymous@", "CONDOR_ANONYMOUS_USER@")
_STRANGERS = ("unauthenticated@unmapped", "anonymous@unmapped", "CONDOR_ANONYMOUS_USER@unmapped")


@rule("open-access", Severity.WARNING, over=access_lists)
def open_access(access: AccessList, site: Site) -> Iterator[Finding]:
    """A powerful access level is open to everyone, or authentication proves nothing.

    `ALLOW_ADMINISTRATOR` and `ALLOW_CONFIG` should never admit every user. For `WRITE` and the daemons'
    levels, `*` is judged together with the `SEC_*` and `DENY_*` knobs and the security templates: it is
    reported when strangers need not authenticate. With the method `CLAIMTOBE`, a client is whoever it
    says it is, and with `QUEUE_ALL_USERS_TRUSTED` any user may act as another. Read access, and a pool
    on one machine's loopback address, are not judged.

    Bad:
        ALLOW_ADMINISTRATOR = *

    Good:
        ALLOW_ADMINISTRATOR = root@$(UID_DOMAIN), condor@$(UID_DOMAIN)
    """
    return (_finding(access, span, width) for span, width in _wide_entries(access, site) if width.is_open)


@rule("broad-access", Severity.INFO, over=access_lists, confidence=Confidence.LOW)
def broad_access(access: AccessList, site: Site) -> Iterator[Finding]:
    """A powerful access level admits a whole domain, or everyone who can authenticate.

    That can be right, where a map file gives only trusted identities a name in the domain. Otherwise
    any user can act as an administrator or as a daemon.

    Bad:
        use SECURITY : Strong
        ALLOW_DAEMON = *

    Good:
        use SECURITY : Strong
        ALLOW_DAEMON = condor@$(UID_DOMAIN)
    """
    return (
        _finding(access, span, width)
        for span, width in _wide_entries(access, site)
        if span not in _open_entries(site)
    )


class _Width(NamedTuple):
    who: str  # whom the entry lets in
    is_open: bool  # that is surely too many
    lacks_authentication: bool = False


def _wide_entries(access: AccessList, site: Site) -> Iterator[tuple[Span, _Width]]:
    daemon = "COLLECTOR" if access.level.startswith("ADVERTISE_") else access.daemon
    is_unread = daemon in DAEMONS and lacks_daemon(site, daemon, access.value.definition)
    if access.allows and access_levels()[access.level].power and not is_unread:
        for entry in access.entries:
            if is_written(entry.word) and (width := _judge(site, access, entry)) and not is_one_machine(site):
                yield entry.word.span(), width


@per_site
def _open_entries(site: Site) -> set[Span]:
    """Return the spans of entries that surely admit too many. A macro can bring one into several lists."""
    return {
        span for access in access_lists(site) for span, width in _wide_entries(access, site) if width.is_open
    }


def _finding(access: AccessList, span: Span, width: _Width) -> Finding:
    advice = "name the identities that need it, such as `condor@$(UID_DOMAIN)`"
    return Finding(
        f"{access.value.definition.name} admits {width.who}",
        Label(span),
        effect=f"they can {access_levels()[access.level].power}",
        help=f"{advice}, and require authentication" if width.lacks_authentication else advice,
        habit=access.level,  # Each level gives another power away.
    )


def _judge(site: Site, access: AccessList, entry: AccessEntry) -> _Width | None:
    config, level = access.value.config, access.level
    is_for_administrators = access_levels()[level].is_for_administrators
    if entry.user.startswith(_NAMELESS) and entry.host == "*":
        return _Width("everyone who does not authenticate", True)
    if entry.is_everyone:
        if setting_for(config, "DENY_{}", level).text in ("*", "*/*"):
            return None
        if is_for_administrators:
            return _Width("everyone", True)
        if _admits_strangers(site, access):
            return _Width("everyone, without authentication", True, lacks_authentication=True)
        return None if level == "WRITE" else _Width("every identity", False)
    if entry.is_any_user:
        is_many = is_for_administrators and "*" in entry.host
        return _Width(f"every user of the hosts {entry.host}", False) if is_many else None
    if not entry.user.startswith("*@") or level == "WRITE":
        return None
    domain = entry.user[2:]
    is_everyones = domain.lower() == config.value("UID_DOMAIN").text.strip().lower()
    if is_everyones:
        return _Width("every user in UID_DOMAIN", is_for_administrators and entry.host == "*")
    return _Width("every user of a domain", False) if is_for_administrators else None


def _admits_strangers(site: Site, access: AccessList) -> bool:
    """Return whether it is known that a client which proves nothing gets past the level's other settings."""
    config, level = access.value.config, access.level
    demands = [setting_for(config, f"SEC_{{}}_{feature}", level).text.upper() for feature in _FEATURES]
    methods = setting_for(config, "SEC_{}_AUTHENTICATION_METHODS", level).text.upper()
    denied = [
        entry
        for each in access_lists(site)
        if not each.allows and each.level in (level, "DEFAULT")
        for entry in each.entries
    ]
    if any(
        has_hole(entry.word.text) or (entry.user != "*" and any(map(entry.admits, _STRANGERS)))
        for entry in denied
    ):
        return False
    if "CLAIMTOBE" in methods or any(map(has_hole, demands)):  # The first has a finding of its own.
        return False
    if "REQUIRED" in map(demand_of, demands) or _some_daemon_requires(site, level):
        return "ANONYMOUS" in methods
    return config.is_complete or bool(demands[0])


def _some_daemon_requires(site: Site, level: str) -> bool:
    """Return whether the level's requirement is set under a daemon's prefix, or in a doubtful branch."""
    return any(
        each.feature in _FEATURES
        and each.level in (level, "DEFAULT")
        and demand_of(each.value.text.text) == "REQUIRED"
        for each in security_settings(site)
        if each.value.definition.prefix or not each.surely_runs
    )


@open_access.also(over=whole_site)
def _claimed_identities(config: Config, site: Site) -> Iterator[Finding]:
    """Report CLAIMTOBE among the methods of a level that has power, once for each file."""
    seen = set()
    for setting in security_settings(site):
        if not access_levels()[setting.level].power or setting.value.definition.prefix in ("TOOL", "SUBMIT"):
            continue
        for span in (word.span() for word in setting.words if word.text.upper() == "CLAIMTOBE"):
            if span.outermost.file not in seen and not is_one_machine(site):
                seen.add(span.outermost.file)
                yield Finding(
                    f"{setting.value.definition.name} accepts CLAIMTOBE, which proves nothing",
                    Label(span),
                    effect="a client can give any name, root and condor included, and is believed",
                    help="use IDTOKENS, or FS for clients on the same host",
                )


@open_access.also(over=whole_site)
def _trusted_queue(_config: Config, site: Site) -> Iterator[Finding]:
    knob = "QUEUE_ALL_USERS_TRUSTED"
    if not site.config.definitions_of(knob) or is_one_machine(site):
        return
    config = site.config_as("SCHEDD")
    definition = config.definition(knob)
    if definition is None or definition.provider is not Provider.FILE:
        return
    if config.boolean(knob, False) and not lacks_daemon(site, "SCHEDD", definition):
        yield Finding(
            f"{definition.name} lets every user act as any other in the job queue",
            Label(definition.name_span),
            effect="whoever may submit can also edit others' jobs, and run jobs in their names",
            help="name those who need it in QUEUE_SUPER_USERS",
        )


@rule("missing-access", Severity.WARNING, over=whole_site)
def missing_access(config: Config, site: Site) -> Iterator[Finding]:
    """The access lists leave out the pool's own daemons, or admit nobody.

    Since HTCondor 9.0, `ALLOW_DAEMON` and the `ALLOW_ADVERTISE_*` lists no longer fall back on
    `ALLOW_WRITE`, so a collector with only a write list refuses every other host's ads. On a host without
    a collector that is `info`. The rule also reports a `DENY_*` of `*`, which beats every `ALLOW_*`
    entry, and lists of users at a level that never authenticates.

    Bad:
        use ROLE : CentralManager
        ALLOW_WRITE = *@example.org

    Good:
        use ROLE : CentralManager
        ALLOW_WRITE = *@example.org
        ALLOW_DAEMON = condor@example.org
    """
    written = [each for each in access_lists(site) if each.value.definition.provider is Provider.FILE]
    allowing = [each for each in written if each.allows and each.entries]
    for access in allowing:
        yield from _cancelled(site, access)
    writers = [each for each in allowing if each.level == "WRITE"]
    if writers and site.config.is_complete and not site.config.boolean("LEGACY_ALLOW_SEMANTICS", False):
        yield from _write_lists_for_daemons(site, writers)


def _cancelled(site: Site, access: AccessList) -> Iterator[Finding]:
    config, definition = access.value.config, access.value.definition
    if access.daemon or not definition.surely_runs:
        return
    denied = config.value(f"DENY_{access.level}").strip()
    if denied.text in ("*", "*/*"):
        yield Finding(
            f"DENY_{access.level} refuses everyone, including those in {definition.name}",
            Label(denied.span()),
            [Label(definition.name_span, "has no effect")],
            effect=f"nobody has {access.level} access, since a DENY entry beats any ALLOW entry",
            help="remove it: whoever is not allowed is refused anyway",
        )
    demand = setting_for(config, "SEC_{}_AUTHENTICATION", access.level)
    needs_names = not any(has_hole(each.word.text) or each.admits(_STRANGERS[0]) for each in access.entries)
    # The schedd makes those who submit authenticate, whatever the setting.
    if demand.text.upper() == "NEVER" and needs_names and config.is_complete and access.level != "WRITE":
        yield Finding(
            f"{definition.name} admits only named users, but authentication is NEVER at that level",
            Label(demand.span()),
            [Label(definition.name_span, "matches no unauthenticated client")],
            effect=f"clients have no name, so they are refused {access.level} access",
            help="set it to REQUIRED",
        )


def _write_lists_for_daemons(site: Site, writers: list[AccessList]) -> Iterator[Finding]:
    levels = {each.level for each in access_lists(site) if each.allows and each.entries}
    has_daemon_list = any(level.startswith(("DAEMON", "DEFAULT", "ADVERTISE_")) for level in levels)
    for_daemons = [each for each in writers if each.daemon in ("COLLECTOR", "STARTD")]
    if has_daemon_list:
        for access in for_daemons:
            yield Finding(
                f"{access.value.definition.name} no longer authorises daemons, since HTCondor 9.0",
                Label(access.value.definition.name_span),
                help=f"list other hosts' daemons in ALLOW_DAEMON_{access.daemon}, or remove it",
                severity=Severity.INFO,
            )
    elif not is_one_machine(site):
        access = (for_daemons or writers)[0]
        is_collector = site.runs("COLLECTOR") or access.daemon == "COLLECTOR"
        yield Finding(
            f"{access.value.definition.name} is set, but not ALLOW_DAEMON or an ALLOW_ADVERTISE_* list",
            Label(access.value.definition.name_span),
            effect="the collector refuses the ads of every other host"
            if is_collector
            else "this host refuses other hosts' daemons, unless a match has introduced them",
            help="set ALLOW_DAEMON to the daemons' identity, or add `use SECURITY : recommended`",
            confidence=None if is_collector else Confidence.LOW,
        )
