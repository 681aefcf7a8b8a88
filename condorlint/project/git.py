"""Asking git about a repository, with commands that apply no filters and reach no remote."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from condorlint.source.errors import InputError

SHORT_COMMIT = 7  # characters of a commit's name that messages show
# A partial clone fetches what it lacks. The second variable stops a git that predates the first.
_NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}


class TreeEntry(NamedTuple):
    mode: str
    object_name: str
    path: str  # from the top of the repository


class Repository:
    """`folder` is the absolute path of a work tree, or with `is_git_folder`, of a repository's own data."""

    def __init__(self, folder: str, *, is_git_folder: bool = False) -> None:
        self._folder = folder
        # Naming a work tree overrides the one in the repository's settings, which may be gone.
        self._location = [f"--git-dir={folder}", f"--work-tree={folder}"] if is_git_folder else ["-C", folder]
        self._readers: dict[str, subprocess.Popen[bytes]] = {}

    def commit_of(self, revision: str) -> str:
        """Return the full name of the commit that `revision` names."""
        try:
            return self._text("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except InputError as error:
            advice = (
                "; this clone is shallow, and `git fetch --unshallow` completes it"
                if self._is_shallow()
                else ""
            )
            raise InputError(
                f"`{revision}` is not a revision of this repository ({error.cause}){advice}"
            ) from None

    def _is_shallow(self) -> bool:
        try:
            return self._text("rev-parse", "--is-shallow-repository") == "true"
        except InputError:
            return False

    def staged_paths(self, commit: str) -> list[str]:
        """Return the absolute paths at which the index differs from `commit`, deleted files included."""
        names = self._records("diff-index", "--cached", "--name-only", "--no-renames", "-z", commit, "--")
        return [os.path.join(self._folder, name) for name in names]

    def staged_object(self, path: str) -> str | None:
        """Return the name of the blob or commit that the index has for `path`."""
        try:
            return self._text("rev-parse", "--verify", f":0:{path}")
        except InputError:
            return None

    def tree_entries(self, commit: str) -> Iterator[TreeEntry]:
        """Yield every entry of a commit, each folder before its contents. No blob is read."""
        for record in self._records("ls-tree", "-r", "-t", "-z", "--full-tree", commit):
            facts, _, path = record.partition("\t")
            mode, _, object_name = facts.split()
            yield TreeEntry(mode, object_name, path)

    def submodule_git_folder(self, commit: str, path: str) -> str | None:
        """Return where git stores the submodule that `commit` has at `path`. The folder may not exist."""
        try:
            settings = self._records("config", "-z", "--no-includes", f"--blob={commit}:.gitmodules", "-l")
        except InputError:
            return None
        for key, _, value in (setting.partition("\n") for setting in settings):
            if key.startswith("submodule.") and key.endswith(".path") and value == path:
                name = key.removeprefix("submodule.").removesuffix(".path")
                if os.pardir not in name.split("/"):
                    return os.path.join(
                        self._folder, self._text("rev-parse", "--git-path", f"modules/{name}")
                    )
        return None

    def blob_size(self, name: str) -> int | None:
        """Return the size of a blob, or None if this clone lacks it."""
        return self._request("--batch-check", name)

    def blob(self, name: str) -> bytes | None:
        """Return the contents of a blob, or None if this clone lacks it."""
        size = self._request("--batch", name)
        if size is None:
            return None
        output = self._readers["--batch"].stdout
        assert output is not None
        data = output.read(size + 1)  # A line break follows the contents.
        return data[:size] if len(data) > size else None

    def close(self) -> None:
        """End the processes that read blobs."""
        while self._readers:
            _, reader = self._readers.popitem()
            with suppress(BrokenPipeError), reader:
                pass  # Leaving the block closes the pipes and waits.

    def _request(self, option: str, name: str) -> int | None:
        """Ask a running `git cat-file` for a blob, and return the size that it announces."""
        if option not in self._readers:
            self._readers[option] = self._start("cat-file", option, errors=subprocess.DEVNULL)
        reader = self._readers[option]
        assert reader.stdin is not None and reader.stdout is not None
        with suppress(BrokenPipeError):
            reader.stdin.write(f"{name}\n".encode())
            reader.stdin.flush()
        words = reader.stdout.readline().split()
        if words[1:2] == [b"blob"]:
            return int(words[2])
        self.close()  # Some versions of git answer "missing", and others exit.
        return None

    def _text(self, *arguments: str) -> str:
        return self._run(*arguments).removesuffix("\n")

    def _records(self, *arguments: str) -> list[str]:
        return self._run(*arguments).split("\0")[:-1]

    def _run(self, *arguments: str) -> str:
        with self._start(*arguments, errors=subprocess.PIPE) as process:
            output, errors = process.communicate()
        if process.returncode:
            raise InputError(f"git says: {os.fsdecode(errors).strip() or 'it failed'}")
        return os.fsdecode(output)

    def _start(self, *arguments: str, errors: int) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(
                ["git", *self._location, "-c", "core.fsmonitor=false", "--no-optional-locks", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env={**os.environ, **_NO_FETCHING},
            )
        except OSError as error:
            raise InputError(f"git cannot be run: {error.strerror}") from None
