"""Telling map files from look-alikes, by a file's name and its content."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from condorlint.catalog.security import security_words
from condorlint.project.discovery import Finder
from condorlint.project.recognition import NameHint, hint_of
from condorlint.source.errors import InputError

FOLDER_NAME = "mapfiles.d"
_NAME = r"(?i)map_?-?file|usermap|(?:^|[._-])maps?(?:[._-]|$)"
_LINE = r"(?m)^[ \t]*(?![#\s]|\{[{%#]|<%)(\S+)[ \t]*(.*)"
_USER_LINE = r'(?:"[^"]*"|/.*/[iU]*|\S+)\s+\S+\s*(?:#.*)?'
_SAMPLE_CHARS = 20_000


class LooseMap(NamedTuple):
    """A map that no configuration in view names."""

    path: str  # of its file, or of a `mapfiles.d`
    is_for_certificates: bool
    is_for_a_ce: bool = False
    has_includes: bool = False


def is_named_as_a_map(path: str) -> bool:
    folder, name = os.path.split(os.path.normpath(path))
    return os.path.basename(folder) == FOLDER_NAME or re.search(_NAME, name) is not None


def recognise_map(finder: Finder, path: str, is_named: bool = False) -> LooseMap | None:
    """Return the map that the file at `path` is, or is part of.

    Unless `is_named` says that the user named the file, its name must suggest a map too.
    """
    disk = finder.disk
    absolute = disk.absolute(path)
    has_hint = is_named_as_a_map(absolute)
    if not (has_hint or is_named) or hint_of(disk, path) is NameHint.AGAINST or not disk.is_file(path):
        return None
    is_drop_in = os.path.basename(os.path.dirname(absolute)) == FOLDER_NAME
    text = _start_of(finder, path, has_hint)
    lines, for_clients, for_users, includes = _tally(text)
    is_htcondors = is_named or is_drop_in or "condor" in f"{disk.relative(path)} {text}".lower()
    known = for_clients + (for_users + includes if for_clients or is_htcondors else 0)
    if text.startswith("#!") or (known * 2 < lines + (not is_drop_in)):
        return None
    is_for_certificates = bool(for_clients) or not for_users
    if is_drop_in:
        return LooseMap(os.path.dirname(path) or ".", is_for_certificates)
    return LooseMap(path, is_for_certificates, has_includes=bool(includes))


def _tally(text: str) -> tuple[int, int, int, int]:
    """Count all lines but comments, those of a certificate map, those of a user map, and the includes."""
    lines = re.findall(_LINE, text)
    methods = security_words("AUTHENTICATION_METHODS")
    plain = [(word, rest) for word, rest in lines if rest and not rest.startswith(("=", ":", "@="))]
    return (
        len(lines),
        sum(word.upper() in methods for word, _ in plain),
        sum(word == "*" and re.fullmatch(_USER_LINE, rest) is not None for word, rest in plain),
        sum(word == "@include" and ":" not in rest for word, rest in plain),
    )


def _start_of(finder: Finder, path: str, has_hint: bool) -> str:
    """Return the first lines of a file, or an unreadable line for one that is not text."""
    try:
        text = finder.cache.file(path).text if has_hint else finder.peek(path)
    except InputError:
        return "?"  # The search for configuration reports it, if that matters.
    return "?" if text.count("\0") > 1 else text[: text.find("\n", _SAMPLE_CHARS) + 1 or None]
