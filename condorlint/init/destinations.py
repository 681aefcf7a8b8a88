"""The paths on a host that Ansible or Salt writes to: which are HTCondor's, and how they load."""

from __future__ import annotations

import os
import re

from condorlint.config.embedding.hosts import is_read_by_htcondor

CE_INSTANCE = "ce"


def is_configuration_path(destination: str) -> bool:
    """Return whether HTCondor reads a file that is written there, or the files of that folder."""
    is_folder = re.search(r"(?i)condor.*/config\.d/?\Z", destination) is not None
    is_below_a_tag = re.search(r"(?i)condor[^/]*\}\}.*/config\.d/[^/]+\Z", destination) is not None
    is_root = re.search(r"(?i)(\A|/)condor_config(\.local)?\Z", destination) is not None
    return (
        is_folder
        or is_below_a_tag
        or is_root
        or ("config.d/" in destination and is_read_by_htcondor(destination))
    )


def instance_of(destination: str) -> str:
    """Return what tells a second HTCondor on the host from the usual one: `ce` for `/etc/condor-ce`."""
    found = re.search(r"/(?:ht)?condor-(\w+)/|\{\{ *\w*condor_(ce)_", destination)
    return "" if found is None else found[1] or found[2]


def load_order(destination: str) -> tuple[int, bytes]:
    name = os.path.basename(destination)
    stage = 1 if "/config.d/" in destination else 0 if name == "condor_config" else 2
    return stage, os.fsencode(name)


def site_name(host: str, instance: str) -> str:
    is_named_so = not instance or re.search(rf"(?i)(^|[_-]){instance}$", host) is not None
    return host if is_named_so else f"{host}-{instance}"
