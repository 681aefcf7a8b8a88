"""Reading another revision of a git work tree, without touching the work tree."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from condorlint.project.recognition import NameHint, hint_of
from condorlint.source.errors import InputError
from condorlint.source.limits import MAX_FILE_BYTES

_SYMLINK_MODE = b"120000"
_BATCH = 200  # files held in memory at once


def _git(tree: str, *arguments: str, feed: bytes = b"") -> bytes:
    """Only commands that apply no filters and reach no remote, so the repository can run nothing."""
    command = ["git", "-C", tree, "-c", "core.fsmonitor=false", "--no-optional-locks", *arguments]
    try:
        done = subprocess.run(
            command, input=feed, capture_output=True, env={**os.environ, "GIT_NO_LAZY_FETCH": "1"}
        )
    except OSError as error:
        raise InputError(f"git cannot be run: {error.strerror}") from None
    if done.returncode:
        raise InputError(f"git says: {os.fsdecode(done.stderr).strip() or 'it failed'}")
    return done.stdout


def resolve_revision(tree: str, revision: str) -> str:
    """The commit that `revision` names."""
    try:
        return (
            _git(tree, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").decode().strip()
        )
    except InputError as error:
        raise InputError(f"`{revision}` is not a revision of this repository ({error.cause})") from None


def staged_paths(tree: str, commit: str) -> list[str]:
    """The files, deleted ones too, in which the index differs from `commit`; from the current folder."""
    names = _git(tree, "diff-index", "--cached", "--name-only", "--no-renames", "-z", commit, "--").split(
        b"\0"
    )
    return [os.path.relpath(os.path.join(tree, os.fsdecode(name))) for name in names if name]


@contextmanager
def in_revision(tree: str, commit: str, *, every_file: bool = False) -> Iterator[None]:
    """Make the current folder its twin in a scratch copy of `commit`, where relative paths mean old files.

    Files that are named like another language's are left out, unless `every_file` is asked for.
    """
    here = os.getcwd()
    inside = os.path.relpath(here, tree)
    with tempfile.TemporaryDirectory(prefix="condorlint-") as scratch:
        copy = os.path.join(scratch, os.path.basename(os.path.abspath(tree)) or "tree")
        os.makedirs(os.path.join(copy, ".git"))  # marks the top of the tree
        _copy_files(tree, commit, copy, every_file)
        twin = copy if inside.startswith(os.pardir) else os.path.join(copy, inside)
        os.makedirs(twin, exist_ok=True)
        os.chdir(twin)
        try:
            yield
        finally:
            os.chdir(here)


def _copy_files(tree: str, commit: str, copy: str, every_file: bool) -> None:
    entries = []
    for row in filter(None, _git(tree, "ls-tree", "-r", "-z", "-l", "--full-tree", commit).split(b"\0")):
        facts, _, name = row.partition(b"\t")
        mode, kind, blob, size = facts.split()
        path = os.fsdecode(name)
        is_plain = not {"", ".", "..", ".git"}.intersection(path.split("/"))
        if (
            kind == b"blob"
            and is_plain
            and size.isdigit()
            and int(size) <= MAX_FILE_BYTES
            and (every_file or _may_be_read(path))
        ):
            entries.append((mode == _SYMLINK_MODE, os.path.join(copy, path), blob))
    for _, path, _ in entries:  # Folders first, so that nothing is ever written through a link.
        os.makedirs(os.path.dirname(path), exist_ok=True)
    for start in range(0, len(entries), _BATCH):
        batch = entries[start : start + _BATCH]
        for (is_link, path, _), data in zip(batch, _blobs(tree, [blob for _, _, blob in batch])):
            if is_link:
                os.symlink(os.fsdecode(data), path)
            else:
                with open(path, "xb") as stream:
                    stream.write(data)


def _may_be_read(path: str) -> bool:
    return path.endswith(".toml") or hint_of(path) is not NameHint.AGAINST


def _blobs(tree: str, names: list[bytes]) -> Iterator[bytes]:
    output = _git(tree, "cat-file", "--batch", feed=b"\n".join(names) + b"\n")
    position = 0
    for _ in names:
        start = output.index(b"\n", position) + 1
        end = start + int(output[position:start].split()[2])
        yield output[start:end]
        position = end + 1
