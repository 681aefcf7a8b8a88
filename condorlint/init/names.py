"""What the names of folders say about a repository."""

from __future__ import annotations

import os

SHARED_NAMES = frozenset({"common", "shared", "base", "all", "global"})
LONE_NAME = "main"
_SAMPLE_NAMES = frozenset({"example", "examples", "test", "tests", "fixtures", "attic", "old", "molecule"})


def is_sample(folder: str) -> bool:
    """Return whether a folder's path says that what it holds is not deployed."""
    return not _SAMPLE_NAMES.isdisjoint(folder.lower().split(os.sep))
