"""Turning a file's bytes into a `SourceFile`."""

from __future__ import annotations

import codecs

from condorlint.source.files import SourceFile


def encoding_of(head: bytes) -> str:
    """Return the codec that a byte order mark names, or UTF-8 if there is no mark."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8-sig" if head.startswith(codecs.BOM_UTF8) else "utf-8"


def decode(data: bytes, path: str, real_path: str | None = None, *, editable: bool = True) -> SourceFile:
    """Decode a file. HTCondor accepts any bytes, so those that are not UTF-8 become surrogate escapes."""
    encoding = encoding_of(data)
    text = data.decode(encoding, "replace" if encoding == "utf-16" else "surrogateescape")
    return SourceFile(path, text, real_path=real_path, encoding=encoding, editable=editable)
