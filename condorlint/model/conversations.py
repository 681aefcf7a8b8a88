"""The connections that a pool cannot work without, and those of them that fail."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.security import AccessAction, access_actions, security_words
from condorlint.config.configuration import Config
from condorlint.model.access import daemon_access, security_config, security_settings
from condorlint.pool.access.beliefs import YES
from condorlint.pool.access.clients import Client
from condorlint.pool.access.handshake import Handshake, LevelPolicy
from condorlint.pool.access.identities import Identification
from condorlint.pool.access.settings import Demand, LevelSetting, level_demand, level_setting
from condorlint.project.site import Site
from condorlint.source.holes import has_hole

# Who performs each action. The daemons of one master need no agreement, so theirs count only between sites.
_CLIENTS = {
    "submit": "TOOL",
    "query-jobs": "TOOL",
    "query-pool": "TOOL",
    "off": "TOOL",
    "advertise-startd": "STARTD",
    "advertise-schedd": "SCHEDD",
    "advertise-master": "MASTER",
    "negotiate": "NEGOTIATOR",
}
_SOMEONE = Identification("someone@example.org")

_Clash = tuple[str, str, LevelSetting, LevelSetting]  # the cause, the remedy, the client's knob, the daemon's


class Deadlock(NamedTuple):
    parties: str
    action: str
    cause: str
    remedy: str
    client: LevelSetting
    server: LevelSetting
    is_in_view: bool  # Both configurations are complete.


def deadlocks(site: Site) -> Iterator[Deadlock]:
    """Yield the connections from this site's programs that fail, to its own daemons or another site's."""
    for name, program in _CLIENTS.items():
        for server in site.pool:
            if (server is site) == (program == "TOOL") and _is_plain(site) and _is_plain(server):
                yield from _between(site, program, server, access_actions(site.version)[name])


def _between(site: Site, program: str, server: Site, action: AccessAction) -> Iterator[Deadlock]:
    configs = security_config(site, program), security_config(server, action.daemon)
    client = daemon_access(site, configs[0])
    theirs = daemon_access(server, configs[1]).policy(action.level, action.changes_queue)
    if client.policy("CLIENT").fault or theirs.fault:
        return  # `invalid-security-setting`
    ours = client.policy("CLIENT", action.changes_queue)
    clash = _on_authentication(configs[1], ours, theirs, server is site) or _on_protection(
        *configs, action.level
    )
    is_in_view = all(each.is_complete for each in configs)
    if clash is None or not (is_in_view or (clash[2].span and clash[3].span)):
        return
    if server.runs(action.daemon) and (program == "TOOL" or site.runs(program)):
        who = "this host's tools" if program == "TOOL" else f"the {program.lower()}"
        place = "" if server is site else f" of site `{server.name}`"
        parties = f"{who} and the {action.daemon.lower()}{place}"
        yield Deadlock(parties, f"an attempt to {action.meaning}", *clash, is_in_view)


def _is_plain(site: Site) -> bool:
    """Return whether every host of the site has the same known `SEC_*` settings."""
    return all(each.surely_runs and not each.value.has_unknown_text for each in security_settings(site))


def _on_authentication(
    server: Config, ours: LevelPolicy, theirs: LevelPolicy, is_local: bool
) -> _Clash | None:
    demand = ours.authentication.word or "OPTIONAL"
    if not ours.methods.methods or not theirs.methods.methods:
        return None  # The list has a finding of its own, or is for Windows.
    methods = [each for each in ours.methods.methods if is_local or each != "FS"]
    # A client whose only method cannot work gets as far as one whose method the daemon lacks.
    clients = [Client(each, authentication=demand) for each in methods or ["NTSSPI"]]
    if any(
        Handshake(server, theirs, each, YES).run(_SOMEONE).connects.value is not False for each in clients
    ):
        return None
    if "NEVER" in (demand, theirs.authentication.word):
        wanted = theirs.authentication if theirs.authentication.word == "REQUIRED" else theirs.protection
        other = wanted if demand == "NEVER" else theirs.authentication
        return _opposed(ours.authentication, other)
    offered, taken = (", ".join(each.methods.methods) for each in (ours, theirs))
    cause = f"the client offers {offered}, and the daemon takes {taken}"
    if "FS" in ours.methods.methods and "FS" in theirs.methods.methods:
        if not is_local and "REQUIRED" not in (demand, theirs.authentication.word):
            return None  # FS fails, and the client goes on without a name.
        cause += ", but FS works only within one host"
    return cause, "put one method in both lists", ours.methods.setting, theirs.methods.setting


def _on_protection(client: Config, server: Config, level: str) -> _Clash | None:
    is_required = False
    for feature in ("ENCRYPTION", "INTEGRITY", "NEGOTIATION"):
        ours, theirs = level_demand(client, feature, "CLIENT"), level_demand(server, feature, level)
        if {ours.word, theirs.word} == {"NEVER", "REQUIRED"}:
            return _opposed(ours, theirs)
        is_required |= feature != "NEGOTIATION" and "REQUIRED" in (ours.word, theirs.word)
    lists = (
        level_setting(client, "SEC_{}_CRYPTO_METHODS", "CLIENT"),
        level_setting(server, "SEC_{}_CRYPTO_METHODS", level),
    )
    known = security_words("CRYPTO_METHODS")
    offered, taken = (
        sorted({known[w.text] for w in each.value.words() if w.text in known}) for each in lists
    )
    is_known = offered and taken and not any(has_hole(each.value.text) for each in lists)
    if is_required and is_known and set(offered).isdisjoint(taken):
        cause = f"the client encrypts with {', '.join(offered)}, and the daemon with {', '.join(taken)}"
        return cause, "put AES in both lists", *lists
    return None


def _opposed(ours: Demand, theirs: Demand) -> _Clash:
    said = [f"{each.setting.knob} is {each.word}" for each in (ours, theirs)]
    cause = f"{said[0]} for the client, and {said[1]} for the daemon"
    return cause, "write OPTIONAL in place of NEVER", ours.setting, theirs.setting
