"""Where the absolute paths of a host lie in a repository."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

PathPairs = tuple[tuple[str, str], ...]  # an absolute path on the host, and the local path that stands for it


class HostPaths(NamedTuple):
    """The `paths` of a site's settings, and what the layout of its files suggests.

    A declared path settles where a file is, so a file that is not there is missing. An inferred one counts
    only for a file that exists, since a repository seldom holds all of a host's files.
    """

    declared: PathPairs = ()
    inferred: PathPairs = ()
    drop_ins: tuple[str, ...] = ()  # folders, in load order, that may stand for those of LOCAL_CONFIG_DIR
    local_file: str | None = None  # the `condor_config.local` beside the root
    listed: tuple[str, ...] = ()  # sources that the user has put in order, which a guess must not change
    may_add_sources: bool = True  # False if the listed sources are meant to be all
    is_deployed: Callable[[str], bool] = bool  # whether a file in an inferred folder goes to the host


def local_paths(pairs: Iterable[tuple[str, str]], name: str) -> Iterator[str]:
    """Yield the local paths that `pairs` give the absolute path `name`, the most specific first."""
    parts = components(name)
    for host, local in sorted(pairs, key=lambda pair: -len(components(pair[0]))):
        prefix = components(host)
        if parts[: len(prefix)] == prefix:
            yield os.path.normpath(os.path.join(local, *parts[len(prefix) :]))


def components(name: str) -> list[str]:
    """Return the names of the folders and the file in a path."""
    return [part for part in os.path.normpath(name).split(os.sep) if part]
