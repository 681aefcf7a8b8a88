"""What the names of folders say about a repository."""

from __future__ import annotations

import os
from collections.abc import Sequence

from condorlint.config.documents import Document
from condorlint.config.templating.languages import JINJA, template_language
from condorlint.source.disk import Disk

SHARED_NAMES = frozenset({"common", "shared", "base", "all", "global"})
LONE_NAME = "main"


def ansible_homes(disk: Disk, documents: Sequence[Document]) -> list[str]:
    """Return the top folder of each Ansible project that holds configuration. A lone role is one too."""
    homes = []
    for document in documents:
        parts = os.path.normpath(document.file.path).split(os.sep)[:-1]
        inner = next((index for index, name in enumerate(parts) if name in ("templates", "files")), None)
        if inner is None:
            continue
        is_role = inner >= 2 and parts[inner - 2] == "roles"
        owner, home = (os.path.join(os.curdir, *parts[:end]) for end in (inner, inner - 2 * is_role))
        signs = (os.path.join(owner, name) for name in ("tasks", "group_vars", "ansible.cfg", "roles"))
        if any(map(disk.exists, signs)) or (is_role and template_language(document.file) == JINJA):
            is_inside = os.path.basename(home) == "playbooks" and disk.exists(f"{home}/../ansible.cfg")
            homes.append(os.path.normpath(os.path.dirname(home) if is_inside else home))
    return list(dict.fromkeys(homes))
