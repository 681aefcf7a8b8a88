"""The editor's open files, and places in files as the editor names them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path

from condorlint.project.homes import home_of
from condorlint.project.request import Request
from condorlint.server.positions import BYTE_ORDER_MARK, Positions
from condorlint.source.disk import Disk
from condorlint.source.files import SourceFile, Span
from condorlint.source.forgetting import forget_files
from condorlint.source.local_disk import LocalDisk
from condorlint.source.overlay import Overlay
from condorlint.source.reading import encoding_of


class Buffer(NamedTuple):
    uri: str
    path: str  # absolute
    text: str
    version: int | None


def path_of(uri: str) -> str | None:
    """Return the absolute path of a file of this machine. Other documents have no site."""
    path = to_fs_path(uri)
    return path if path and os.path.isabs(path) and "\0" not in path else None


class Snapshot:
    """The open files at one moment, over the disk. Nothing that is read outlives it.

    `options` holds the command line's, and `folders` are the editor's workspace folders.
    """

    def __init__(
        self, buffers: Mapping[str, Buffer], options: Request, folders: Iterable[str], encoding: str
    ) -> None:
        forget_files()
        self.buffers = dict(buffers)
        self._options = options
        self._folders = list(folders)
        self._encoding = encoding
        self._by_real_path = {self.real_path(each): each for each in buffers.values()}
        self._contents = {path: _as_saved(options.disk, each) for path, each in self._by_real_path.items()}
        self._positions: dict[Buffer | SourceFile, Positions] = {}

    def real_path(self, buffer: Buffer) -> str:
        return self._options.disk.real_path(buffer.path)

    def home(self, buffer: Buffer) -> str:
        return home_of(Overlay(self._options.disk, self._contents), buffer.path, self._folders)

    def request(self, *buffers: Buffer) -> Request:
        """Return the request for files that have one home, as if it were made in that folder."""
        home = self.home(buffers[0])
        disk = Overlay(LocalDisk(home), self._contents)
        paths = tuple(_inside(disk, each.path, home) for each in buffers)
        return self._options._replace(disk=disk, paths=paths, skip_unrecognised=True, allow_commands=False)

    def buffer_at(self, real_path: str | None) -> Buffer | None:
        return self._by_real_path.get(real_path or "")

    def uri(self, real_path: str) -> str:
        buffer = self.buffer_at(real_path)
        return buffer.uri if buffer else from_fs_path(os.fsencode(real_path).decode(errors="replace")) or ""

    def positions(self, source: Buffer | SourceFile) -> Positions:
        if isinstance(source, SourceFile):
            source = self.buffer_at(source.real_path) or source.original
        if source not in self._positions:
            self._positions[source] = Positions(source.text, self._encoding)
        return self._positions[source]

    def range(self, span: Span) -> types.Range:
        return self.positions(span.file).range(span.start, span.end)

    def location(self, span: Span) -> types.Location | None:
        """Return None for text that is in no file, such as a built-in default."""
        real_path = span.file.real_path
        return None if real_path is None else types.Location(self.uri(real_path), self.range(span))


def _inside(disk: Disk, path: str, home: str) -> str:
    """Return `path` from its home. One named `-` stays absolute, as that name means standard input."""
    relative = disk.relative(path, home)
    return path if relative == "-" else relative


def _as_saved(disk: Disk, buffer: Buffer) -> bytes:
    """Return the bytes that saving would write. Most editors hide a byte order mark, and keep it."""
    encoding = "utf-8"
    if not buffer.text.startswith(BYTE_ORDER_MARK) and disk.is_file(buffer.path):
        with suppress(OSError), disk.open(buffer.path) as stream:
            encoding = encoding_of(stream.read(4))
    return buffer.text.encode(encoding, "replace")
