"""HTCondor's view of text: it is bytes, and only ASCII letters have a case."""

from __future__ import annotations


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def lower(text: str) -> str:
    return text.lower() if text.isascii() else from_bytes(to_bytes(text).lower())


def upper(text: str) -> str:
    return text.upper() if text.isascii() else from_bytes(to_bytes(text).upper())
