"""`expect.allowed` and `expect.identity`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.config.configuration import Config
from condorlint.dry_runs.access import daemon_for, explain_client, explain_strangers, goal_from
from condorlint.policy_tests.expectations import ACCESS_KEYS
from condorlint.policy_tests.results import Failure
from condorlint.pool.access.clients import Client, Peer, client_from, peer_from
from condorlint.pool.access.settings import DEMANDS
from condorlint.project.site import Site
from condorlint.project.toml_tables import Table
from condorlint.source.certainty import Certainty
from condorlint.source.errors import InputError
from condorlint.source.holes import has_hole

CLIENT_KEYS = ("client", "from", "address", "scopes", "issuer", "client-authentication", "to")
_STRANGER = "stranger"
_NO_CONNECTION = "no connection"


class ExpectedVerdict(NamedTuple):
    subject: str
    goal: str  # an action or a level
    allowed: bool
    line: int


class AccessCase(NamedTuple):
    client: Client | None  # None for any stranger
    peer: Peer
    goal: str | None
    verdicts: list[ExpectedVerdict]
    identity: str | None  # empty if the client should not connect
    expect: Table


def read_access(test: Table, holder: Callable[[str], Table]) -> AccessCase | None:
    """`holder` gives the table that sets a key: the test's, or its file's."""
    expect = test.table("expect")
    if not any(key in expect.values for key in ACCESS_KEYS):
        return None

    def text(key: str) -> str | None:
        return holder(key).get(key, str)

    if (credential := text("client")) is None:
        raise test.error(
            None, f'this test needs a client, as in `client = "FS:alice"` or `client = "{_STRANGER}"`'
        )
    host, address, issuer, goal = map(text, ("from", "address", "issuer", "to"))
    place_key = "address" if address is not None else "from"
    with _blaming(holder(place_key), place_key):
        peer = peer_from(host, address)
    demand = (text("client-authentication") or "REQUIRED").upper()
    if demand not in DEMANDS:
        cause = f"`client-authentication` must be one of {', '.join(DEMANDS)}"
        raise holder("client-authentication").error("client-authentication", cause)
    scopes = holder("scopes").texts("scopes")
    with _blaming(holder("client"), "client"):
        client = (
            None if credential.lower() == _STRANGER else client_from(credential, peer, scopes, issuer, demand)
        )
    if client is None and "identity" in expect.values:
        raise expect.error("identity", "strangers have several identities; name one client")
    if goal is not None:
        with _blaming(holder("to"), "to"):
            goal_from(goal, DEFAULT_VERSION)
    return AccessCase(client, peer, goal, list(_verdicts(expect, goal)), _identity(expect), expect)


@contextmanager
def _blaming(table: Table, key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise table.error(key, error.cause) from None


def _verdicts(expect: Table, goal: str | None) -> Iterator[ExpectedVerdict]:
    value = expect.values.get("allowed")
    if isinstance(value, bool) and goal is not None:
        yield ExpectedVerdict("allowed", goal, value, expect.line_of("allowed"))
    elif isinstance(value, dict) and value:
        table = expect.table("allowed")
        for key in table.values:
            with _blaming(table, key):
                goal_from(key, DEFAULT_VERSION)
            yield ExpectedVerdict(f"allowed.{key}", key, bool(table.get(key, bool)), table.line_of(key))
    elif value is not None:
        forms = 'true or false beside `to = "submit"`, or a table such as { submit = true, DAEMON = false }'
        raise expect.error("allowed", f"`expect.allowed` must be {forms}")


def _identity(expect: Table) -> str | None:
    value = expect.values.get("identity")
    if value is None or (isinstance(value, str) and value):
        return value
    if value is False:
        return ""
    raise expect.error("identity", "`expect.identity` must be a name in quotes, or false for no connection")


def access_failures(case: AccessCase, site: Site, read: Callable[[Config], None]) -> Iterator[Failure]:
    """`read` is told of each configuration before it is used."""
    for expected in case.verdicts:
        goal = goal_from(expected.goal, site.version)
        read(config := site.config_of(daemon_for(goal)))
        report = (
            explain_strangers(config, case.peer, goal)
            if case.client is None
            else explain_client(config, case.client, goal)
        )
        access = report.rows[0].access
        if access.allowed is not expected.allowed or not access.certainty.is_certain:
            actual = f"{_verdict(access.allowed)}: {access.decision.summary}"
            yield Failure(
                expected.subject, expected.line, _verdict(expected.allowed), actual, report, access.certainty
            )
    if case.identity is not None and case.client is not None:
        yield from _identity_failures(case, case.client, site, read)


def _identity_failures(
    case: AccessCase, client: Client, site: Site, read: Callable[[Config], None]
) -> Iterator[Failure]:
    goal = None if case.goal is None else goal_from(case.goal, site.version)
    read(config := site.config_of(daemon_for(goal)))
    report = explain_client(config, client, goal)
    logins = [row.access.login for row in report.rows]
    actual = (report.identity if goal is None else logins[0].identity) or ""
    doubts = config.doubts.general | Certainty.joined(login.certainty for login in logins)
    if has_hole(actual):
        doubts |= config.unknowns.within(actual)
    if actual != case.identity or not doubts.is_certain:
        expected, line = case.identity or _NO_CONNECTION, case.expect.line_of("identity")
        yield Failure("identity", line, expected, actual or _NO_CONNECTION, report, doubts)


def _verdict(allowed: bool | None) -> str:
    return "unknown" if allowed is None else "allowed" if allowed else "denied"
