"""The refusals in a daemon's log: PERMISSION DENIED, and the job queue's of an unmapped client."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from enum import Enum
from typing import NamedTuple

from condorlint.catalog.security import COMMAND_LEVELS
from condorlint.pool.access.clients import Address, Peer, parse_address
from condorlint.pool.access.identities import UNAUTHENTICATED, UNMAPPED
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile, Span

_SIGN = "PERMISSION DENIED"
# A line that was pasted from a mail may be wrapped at any space.
_BY_LISTS = (
    rf"{_SIGN} to (?P<identity>[^\n]{{1,300}}?(?:\nuser)?) from host (?P<address>\S+) "
    r"for (?P<command>[\s\S]{1,200}?), access level (?P<level>\w+)(?:: reason: (?P<reason>[\s\S]*))?"
).replace(" ", r"\s+")
_UNAUTHENTICATED = (
    rf"{_SIGN} for (?P<command>\d+ \([^)]*\)) via \w+(?: from (?P<identity>\S+))? from host "
    r"<(?P<address>\[[^\]]*\]|[^:>]*)\S* \(access level (?P<level>\w+)\)"
).replace(" ", r"\s+")
_UNMAPPED = (
    r"authentication of <(?P<address>\[[^\]]*\]|[^:>]*)\S* did not result in a valid mapped user name, "
    r"which is required for this command \(\d+ (?P<command>\w+)\)"
).replace(" ", r"\s+")
_START = f"{_SIGN}|authentication of <\\S+ did not result".replace(" ", r"\s+")
_NEXT_RECORD = r"\n(?=[ \t>]*(?:\d\d/\d\d|\d{4}-\d\d|\d{10}|\r?\n))"
_NAMES = r"identifiers used for this host: (\S*?),? hostname size|policy denies hostname (\S+)"
_PACKED = ("\x1f\udc8b", "BZh", "\udcfd7zXZ", "(\udcb5/\udcfd", "PK\x03\x04")  # gzip, bzip2, xz, zstd, zip
_LONGEST_RECORD = 2_000
_MAX_COMMANDS = 200  # named for one refusal
_LOG_NAMES = {
    "SchedLog": "SCHEDD",
    "CollectorLog": "COLLECTOR",
    "StartLog": "STARTD",
    "MasterLog": "MASTER",
    "NegotiatorLog": "NEGOTIATOR",
    "JobRouterLog": "JOB_ROUTER",
    "CredLog": "CREDD",
}
_COMMANDS = {
    "COLLECTOR": r"(?:UPDATE|INVALIDATE|MERGE)_\w+_ADS?\b|QUERY_(?!JOB)\w+_ADS",
    "STARTD": r"\w+_CLAIM|DRAIN_JOBS|VACATE_|MATCH_INFO",
    "SCHEDD": r"QMGMT_|ACT_ON_JOBS|QUERY_JOB_ADS|NEGOTIATE|RESCHEDULE",
    "NEGOTIATOR": r"(?:SET|GET)_PRIORITY",
    "MASTER": r"DAEMONS?_(?:OFF|ON)|RESTART",
}


class LoggedCause(Enum):
    LISTS = "lists"
    UNAUTHENTICATED = "unauthenticated"  # The level requires authentication, and the client skipped it.
    UNMAPPED = "unmapped"  # The command changes the job queue. The log does not give the identity.
    SESSION = "session"  # The client's session was made for another level, or its token lacks the scope.


class LoggedRefusal(NamedTuple):
    """All the lines that refuse one identity, from one address, at one level."""

    span: Span  # of the first
    identity: str
    peer: Peer
    level: str
    cause: LoggedCause
    reason: str  # as the daemon gives it
    commands: tuple[str, ...]
    times: int = 1


class DaemonLog(NamedTuple):
    daemon: str | None  # whose log it is, if anything tells
    refusals: list[LoggedRefusal]
    unreadable: list[Span]  # lines that are cut short, or in a form that is not known


def read_log(file: SourceFile) -> DaemonLog:
    if file.text.startswith(_PACKED):
        raise InputError(
            "is compressed; unpack it first, as with `zcat FILE | condorlint ... --log -`", file.path
        )
    found: dict[tuple[str, Address | None, str, LoggedCause], LoggedRefusal] = {}
    unreadable: list[Span] = []
    for sign in re.finditer(_START, file.text):
        span = Span(file, *sign.span())
        following = file.text[span.start : span.start + _LONGEST_RECORD]
        record = re.split(rf"{_NEXT_RECORD}|(?!\A)(?:{_START})", following, maxsplit=1)[0]
        refusal = _refusal(record, span)
        if refusal is None:
            unreadable.append(span)
            continue
        key = (refusal.identity, refusal.peer.address, refusal.level, refusal.cause)
        found[key] = _merged(found[key], refusal) if key in found else refusal
    # A cached refusal gives no names, but another line about the same address may.
    names = {each.peer.address: each.peer.names for each in found.values() if each.peer.names is not None}
    refusals = [
        each._replace(peer=each.peer._replace(names=names.get(each.peer.address))) for each in found.values()
    ]
    return DaemonLog(_daemon_of(file, refusals), refusals, unreadable)


def _refusal(record: str, span: Span) -> LoggedRefusal | None:
    if match := re.match(_UNMAPPED, record):
        peer = Peer(None, _address_in(match))
        return LoggedRefusal(
            span, f"*@{UNMAPPED}", peer, "WRITE", LoggedCause.UNMAPPED, "", (match["command"],)
        )
    match = re.match(_BY_LISTS, record) or re.match(_UNAUTHENTICATED, record)
    if match is None or match["level"] not in COMMAND_LEVELS:
        return None
    identity = match["identity"] or UNAUTHENTICATED
    if identity.split() == ["unauthenticated", "user"]:
        identity = UNAUTHENTICATED
    elif record.startswith("\r", match.end("identity")) and not record.startswith(
        "\r\n", match.end("identity")
    ):
        identity += "\r"
    reason = " ".join((match.groupdict().get("reason") or "").split())
    if "reason" not in match.groupdict():
        cause = LoggedCause.UNAUTHENTICATED
    elif re.match(r"\w+ is required for|Used authentication method|The \w+ permission is not", reason):
        cause = LoggedCause.SESSION
    else:
        cause = LoggedCause.LISTS
    command = " ".join(match["command"].split())
    named = re.search(r"\((\w+)\)", command)
    peer = Peer(_names_in(reason), _address_in(match))
    return LoggedRefusal(
        span, identity, peer, match["level"], cause, reason, (named[1] if named else command,)
    )


def _address_in(match: re.Match[str]) -> Address | None:
    with suppress(InputError):  # The daemon writes `(unknown)` if it has none.
        return parse_address(match["address"])
    return None


def _names_in(reason: str) -> tuple[str, ...] | None:
    match = re.search(_NAMES, reason)
    if match is None:
        return None
    return (match[2],) if match[2] else tuple(match[1].split(",")[1:])  # The first is the address.


def _merged(first: LoggedRefusal, later: LoggedRefusal) -> LoggedRefusal:
    fuller = later if first.peer.names is None and later.peer.names is not None else first
    commands = tuple(dict.fromkeys(first.commands + later.commands))[:_MAX_COMMANDS]
    return fuller._replace(span=first.span, commands=commands, times=first.times + 1)


def _daemon_of(file: SourceFile, refusals: list[LoggedRefusal]) -> str | None:
    if banner := re.search(r"\(CONDOR_(\w+)\) STARTING UP", file.text):
        return banner[1]
    name = os.path.basename(file.path)
    by_name = (daemon for log, daemon in _LOG_NAMES.items() if log.lower() in name.lower())
    commands = {command for each in refusals for command in each.commands}
    by_command = [
        daemon for daemon, pattern in _COMMANDS.items() if any(re.match(pattern, each) for each in commands)
    ]
    return next(by_name, by_command[0] if len(by_command) == 1 else None)
