"""Turning a file's bytes into a `SourceFile`."""

from __future__ import annotations

import codecs
import os
import stat
import sys

from condorlint.source.errors import InputError, LimitError
from condorlint.source.files import SourceFile
from condorlint.source.limits import MAX_FILE_BYTES, MIB

STDIN_NAME = "<stdin>"
# Pipes such as a shell's `<(command)`. Opening any other could wait for ever for a writer.
_ALREADY_OPEN = ("/dev/fd/", "/dev/stdin", "/proc/self/fd/")


def encoding_of(head: bytes) -> str:
    """The codec that a byte order mark names; UTF-8 without one."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8-sig" if head.startswith(codecs.BOM_UTF8) else "utf-8"


def decode(data: bytes, path: str, real_path: str | None = None) -> SourceFile:
    """HTCondor reads bytes, so ones that are not UTF-8 are kept, as surrogate escapes."""
    encoding = encoding_of(data)
    text = data.decode(encoding, "replace" if encoding == "utf-16" else "surrogateescape")
    return SourceFile(path, text, real_path=real_path, encoding=encoding)


def read_source(path: str | os.PathLike[str], shown_as: str | None = None) -> SourceFile:
    """Read a regular file, a pipe that is already open, or standard input for `-`."""
    if path == "-":
        return decode(_bounded(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), STDIN_NAME), STDIN_NAME)
    name = shown_as or os.fspath(path)
    try:
        mode = os.stat(path).st_mode
        is_stream = stat.S_ISFIFO(mode) and os.fspath(path).startswith(_ALREADY_OPEN)
        if not (is_stream or stat.S_ISREG(mode)):
            kind = "a folder" if stat.S_ISDIR(mode) else "a pipe, socket or device"
            raise InputError(f"is {kind}, not a file", name)
        with open(path, "rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", name) from None
    return decode(_bounded(data, name), name, None if is_stream else os.path.realpath(path))


def _bounded(data: bytes, name: str) -> bytes:
    if len(data) > MAX_FILE_BYTES:
        raise LimitError(f"is larger than the limit of {MAX_FILE_BYTES // MIB} MiB", name)
    return data
