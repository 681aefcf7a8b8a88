"""The paths on a host that Ansible or Salt writes to: which are HTCondor's, and of which instance."""

from __future__ import annotations

import os
import re

from condorlint.catalog.file_names import DROP_IN_FOLDER, LOCAL_NAME, ROOT_NAME
from condorlint.config.embedding.hosts import is_read_by_htcondor

CE_INSTANCE = "ce"


def is_configuration_path(destination: str) -> bool:
    """Return whether HTCondor reads a file that is written there, or the files of that folder."""
    name = os.path.basename(destination.rstrip("/"))
    if name.startswith(ROOT_NAME) and DROP_IN_FOLDER not in destination:
        return name in (ROOT_NAME, LOCAL_NAME)  # Any other is a copy, or waits for something to name it.
    return is_read_by_htcondor(os.path.join(destination, "any") if name == DROP_IN_FOLDER else destination)


def instance_of(destination: str) -> str:
    """Return what tells a second HTCondor on the host from the usual one: `ce` for `/etc/condor-ce`."""
    found = re.search(r"/(?:ht)?condor-(\w+)/|\{\{ *\w*condor_(ce)_", destination)
    return "" if found is None else found[1] or found[2]


def site_name(host: str, instance: str) -> str:
    is_named_so = not instance or re.search(rf"(?i)(^|[_-]){instance}$", host) is not None
    return host if is_named_so else f"{host}-{instance}"
