"""`condorlint explain-access`."""

from __future__ import annotations

import click
from click.core import ParameterSource

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.output import FINE, examples, reporting
from condorlint.cli.site_options import require_one_standard_input, site_options
from condorlint.config.configuration import Config
from condorlint.config.options import Purpose
from condorlint.dry_runs.access import (
    DEFAULT_DAEMON,
    daemon_for,
    explain_client,
    explain_strangers,
    goal_from,
)
from condorlint.dry_runs.access_logs import LogResult, explain_log
from condorlint.dry_runs.basis import open_site
from condorlint.pool.access.clients import client_from, peer_from
from condorlint.pool.access.logs import read_log
from condorlint.pool.access.settings import DEMANDS
from condorlint.project.request import Request
from condorlint.report.formats import Display, draw
from condorlint.report.listener import StandardErrorListener

_OF_CREDENTIAL = ("scopes", "issuer", "authentication")


@click.command(
    "explain-access",
    cls=SectionedCommand,
    epilog=examples(
        "condorlint explain-access --log SchedLog -c config.d",
        "condorlint explain-access 'SSL:/DC=org/CN=Alice' --from ap1.example.org --to submit",
        "condorlint explain-access --subsystem COLLECTOR",
    ),
)
@click.argument("credential", required=False, metavar="[METHOD[:PRINCIPAL]]")
@click.option("--from", "host", metavar="HOST", help="The client's host name; empty if it has none.")
@click.option("--address", metavar="IP", help="The client's address.")
@click.option(
    "--scope", "scopes", multiple=True, metavar="SCOPE", help="A scope of the client's token. Repeatable."
)
@click.option("--issuer", metavar="NAME", help="The issuer of an IDTOKEN.  [default: TRUST_DOMAIN]")
@click.option(
    "--client-authentication", "authentication", type=click.Choice(DEMANDS, case_sensitive=False),
    default="REQUIRED", metavar="LEVEL", help="NEVER, OPTIONAL, PREFERRED or REQUIRED.  [default: REQUIRED]",
)  # fmt: skip
@click.option("--to", metavar="ACTION", help="Ask about one action, such as submit, or one level.")
@click.option("--log", metavar="FILE", help="Explain the PERMISSION DENIED lines of a daemon's log.")
@site_options(Purpose.DRY_RUN)
@reporting("explain_access")
def command(
    request: Request,
    display: Display,
    credential: str | None,
    host: str | None,
    address: str | None,
    scopes: tuple[str, ...],
    issuer: str | None,
    authentication: str,
    to: str | None,
    log: str | None,
) -> int:
    """Show who a client becomes, and what it may do.

    With no argument, show what a stranger can do. NONE is a client without credentials, and
    SSL:unauthenticated one without a certificate. The daemon is the schedd, unless --to, --log or
    --subsystem says otherwise. Nothing is contacted, and no key or token is read.
    """
    if log is not None:
        _refuse(
            "--log takes the clients from the log", "credential", "host", "address", "to", *_OF_CREDENTIAL
        )
        draw("explain_access", _of_log(request, display, log), display)
        return FINE
    peer = peer_from(host, address)
    if credential is None:
        _refuse("only a client that is named as METHOD:PRINCIPAL has that", *_OF_CREDENTIAL)
    client = None if credential is None else client_from(credential, peer, scopes, issuer, authentication)
    config = _config(request, display, daemon_for(None if to is None else goal_from(to, DEFAULT_VERSION)))
    goal = None if to is None else goal_from(to, config.version)
    result = explain_strangers(config, peer, goal) if client is None else explain_client(config, client, goal)
    draw("explain_access", result, display)
    return FINE


def _refuse(reason: str, *names: str) -> None:
    context = click.get_current_context()
    for parameter in context.command.params:
        if (
            parameter.name in names
            and context.get_parameter_source(parameter.name) is not ParameterSource.DEFAULT
        ):
            name = parameter.opts[0] if isinstance(parameter, click.Option) else "the client"
            raise click.UsageError(f"leave out {name}: {reason}")


def _config(request: Request, display: Display, daemon: str) -> Config:
    daemon = (request.subsystem or daemon).upper()
    return open_site(request, StandardErrorListener(display), daemon).config_of(daemon)


def _of_log(request: Request, display: Display, path: str) -> LogResult:
    require_one_standard_input(request, {"the log": path})
    file = request.disk.read(path)
    log = read_log(file)
    if log.daemon is None and request.subsystem is None and log.refusals:
        message = "nothing tells whose log this is, so it is taken for a schedd's; --subsystem names another"
        StandardErrorListener(display).notice(message)
    return explain_log(_config(request, display, log.daemon or DEFAULT_DAEMON), log, file.path)
