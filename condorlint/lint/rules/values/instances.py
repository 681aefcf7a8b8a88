"""Second daemons of one kind."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.daemons import SharedState, shared_state_files
from condorlint.project.site import Site


@rule("shared-daemon-state", Severity.WARNING, over=shared_state_files)
def shared_daemon_state(shared: SharedState, site: Site) -> Iterator[Finding]:
    """A second schedd or negotiator on a host has no `SPOOL` of its own.

    Both daemons start, and both write the same job queue or the same record of usage. In part of a
    configuration, where the setting may be elsewhere, this is `info`.

    Bad:
        BULK = $(SCHEDD)
        DAEMON_LIST = MASTER, SCHEDD, BULK

    Good:
        BULK = $(SCHEDD)
        BULK.SPOOL = /var/lib/condor/bulk
        DAEMON_LIST = MASTER, SCHEDD, BULK
    """
    yield Finding(
        f"{shared.added.text} has the same {shared.knob} as {shared.other}",
        Label(shared.added.span()),
        effect="the two daemons overwrite each other's records",
        help=f"set {shared.local_name}.SPOOL to a folder of its own",
        confidence=None if site.config.is_complete else Confidence.LOW,
    )
