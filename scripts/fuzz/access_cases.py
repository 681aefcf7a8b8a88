"""An access case, as `fixtures/cases/access.jsonl` holds them, and condorlint's answer to it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from condorlint.catalog.version import parse_version
from condorlint.config.loading import FileToLoad, load
from condorlint.config.options import Options, Purpose
from condorlint.config.sources import FileCache, Sources
from condorlint.dry_runs.access import ClientResult, explain_client
from condorlint.pool.access.clients import client_from, peer_from
from condorlint.source.local_disk import LocalDisk
from scripts.fuzz.real import CONFIG_NAME, write_files

Case = dict[str, Any]

SERVER = "node1.example.org"
SERVER_FACTS = {
    "FULL_HOSTNAME": SERVER,
    "IP_ADDRESS": "127.0.0.1",
    "IPV4_ADDRESS": "127.0.0.1",
    "IPV6_ADDRESS": "",
    "CondorIsAdmin": "true",
}


def answer(case: Case, folder: Path) -> ClientResult:
    """Return condorlint's answer. The case's files are written to `folder`."""
    write_files(str(folder), case["files"])
    sources = Sources(FileCache(LocalDisk(str(folder))))
    version, facts = parse_version(case["version"]), tuple(SERVER_FACTS.items())
    root = FileToLoad(sources.cache.file(CONFIG_NAME), True)
    config = load([root], sources, Options(version, Purpose.DRY_RUN, case["daemon"], defines=facts))
    asked = case["client"]
    is_nameless = asked["method"] in ("NONE", "PASSWORD", "ANONYMOUS")
    client = client_from(
        asked["method"] if is_nameless else f"{asked['method']}:{asked['principal']}",
        peer_from(asked["host"] or "", asked["address"]),
        asked.get("scopes", []),
        asked.get("issuer"),
        asked.get("authentication", "REQUIRED"),
    )
    return explain_client(config, client)


def recorded(case: Case, level: str) -> tuple[str | None, bool]:
    """Return the identity and the verdict that the real daemon gave.

    A recording has one identity, and lists only the levels at which the client connects with another.
    """
    expect = case["expect"]
    return expect.get("identity_at", {}).get(level, expect["identity"]), expect["levels"][level]
