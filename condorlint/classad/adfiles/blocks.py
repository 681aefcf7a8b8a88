"""Turning a stream of bytes, gzipped or not, into blocks of text."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from itertools import chain

from condorlint.source.errors import InputError, LimitError
from condorlint.source.limits import MAX_AD_BYTES, MAX_GZIP_RATIO
from condorlint.source.reading import encoding_of

BLOCK_BYTES = 64 * 1024
_GZIP_MAGIC = b"\x1f\x8b"
_OTHER_PACKINGS = {b"BZh9": "bzip2", b"\xfd7zX": "xz", b"\x28\xb5\x2f\xfd": "zstd", b"PK\x03\x04": "zip"}


def text_blocks(blocks: Iterator[bytes]) -> Iterator[str]:
    """Yield decoded text, with CRLF as LF. An `InputError` from here has no path or line yet."""
    head = next(blocks, b"")
    if head.startswith(_GZIP_MAGIC):
        blocks = _gunzipped(chain([head], blocks))
        head = next(blocks, b"")
    if head[:4] in _OTHER_PACKINGS:
        raise InputError(f"is compressed with {_OTHER_PACKINGS[head[:4]]}; unpack it, or use gzip")
    encoding = encoding_of(head)
    errors = "replace" if encoding == "utf-16" else "surrogateescape"
    held = ""
    for decoded in codecs.iterdecode(chain([head], blocks), encoding, errors):
        text, binary, _ = (held + decoded).partition("\0")
        held = "\r" if text.endswith("\r") else ""
        if "\r" in text:
            text = text.removesuffix("\r").replace("\r\n", "\n")
        if binary:
            raise InputError("holds binary data (a NUL byte), not ads")
        yield text


def _gunzipped(blocks: Iterator[bytes]) -> Iterator[bytes]:
    import zlib

    member = None
    packed = unpacked = 0
    for data in blocks:
        packed += len(data)
        while data:
            member = member or zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
            try:
                block = member.decompress(data, BLOCK_BYTES)
            except zlib.error as error:
                raise InputError(f"the gzip data is damaged: {str(error).rpartition(': ')[2]}") from None
            unpacked += len(block)
            if unpacked > max(MAX_AD_BYTES, packed * MAX_GZIP_RATIO):
                raise LimitError(f"the gzip data expands past the limit of {MAX_GZIP_RATIO} times its size")
            if block:
                yield block
            data = member.unused_data.lstrip(b"\0") if member.eof else member.unconsumed_tail
            if member.eof:
                member = None
    if member is not None:
        raise InputError("the file is truncated: its gzip data breaks off")
