"""What the scripts near a configuration file do with it: rewrite its text, add to it, or read its names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.config.embedding.hosts import may_be_a_host
from condorlint.config.sources import FileCache
from condorlint.config.templating.languages import deployed_name
from condorlint.project.discovery import quiet_finder
from condorlint.source.disk import PathKind
from condorlint.source.errors import InputError

_MAX_FOLDERS, _MAX_FILES = 300, 400  # near one folder; the tree may be a whole disk
_MAX_CHARS = 100_000  # of one script
_PROGRAMS = (".py", ".pl", ".pm", ".rb", ".pp", ".ps1", ".go", ".mk", ".spec")
_SIGNS = ("sed ", "perl ", "eplace", "sub(", "sub!(", "regexp")
_PATTERNS = (
    r"""(?:[\s"';]|-e)s(?P<mark>[/|#@,:%!+~;])(?P<pattern>(?:\\.|(?!(?P=mark))[^\\\n]){3,200})(?P=mark)""",
    r"""(?:[rR]eplace\w*\((?:\w+, *)?|sub!?\(|-replace |regexp[:=]) *r?"""
    r"""(?P<mark>["'/])(?P<pattern>[^\n]{3,200}?)(?P=mark)""",
)
_LITERAL_START = r"\^?((?:\\[^\w(]|[^\\.*+(\[](?![*+])|\.(?![*+]))*)"
_FILLS_VARIABLES = r"envsubst|\bTemplate\(|substitute\(|expandvars|templatefile\("
_READ_NAME = r"""(?:config_val(?: +-\S+)* +["']?|\b[pP]aram(?:s?\[|\.get\(|\() *["'])(\w+)"""
_SET_NAME = r"""(?im)_condor_(\w+)|(?:^|["']|\\n)[ \t]*(\w+) += """
_WRITTEN_FILE = r"""(?:>|\btee(?: -a)? ) *["']?(?:[^\s"'>]{0,200}/)?([\w.-]+)"""


class Rewrite(NamedTuple):
    """A search and replace."""

    text: str  # how what it looks for starts
    takes_rest: bool  # of the line


class NearbyScript(NamedTuple):
    path: str
    text: str
    rewrites: list[Rewrite]
    fills_variables: bool  # It replaces each `$NAME` in some file.
    read_names: frozenset[str] = frozenset()  # in upper case, as are the next
    set_names: frozenset[str] = frozenset()  # in the environment, or in a line that it writes
    written_files: frozenset[str] = frozenset()  # without their folders


class ScriptIndex:
    """The scripts and programs around a folder. Each is read on first use, and nothing of it is run."""

    def __init__(self, cache: FileCache) -> None:
        self._finder = quiet_finder(cache, DEFAULT_VERSION)
        self._scripts: dict[str, NearbyScript | None] = {}
        self._near: dict[tuple[str, str], list[NearbyScript]] = {}

    def near(self, path: str, tree: str) -> list[NearbyScript]:
        """Return those of the nearest scripts in `tree` that rewrite something or mention HTCondor."""
        key = (os.path.dirname(self._finder.disk.absolute(path)), tree)
        if key not in self._near:
            entries = (
                entry
                for folder in islice(self._outwards(*key), _MAX_FOLDERS)
                for entry in self._finder.entries(folder)
                if entry.kind is PathKind.FILE
            )
            paths = (
                each.path
                for each in entries
                if may_be_a_host(each.name) or deployed_name(each.name).endswith(_PROGRAMS)
            )
            self._near[key] = list(filter(None, map(self._script, islice(paths, _MAX_FILES))))
        return self._near[key]

    def _outwards(self, start: str, tree: str) -> Iterator[str]:
        """Yield the folders of `tree` by their distance from `start`."""
        finder, pending, seen = self._finder, [start], {start}
        for folder in pending:
            if finder.disk.is_within(folder, tree):
                yield folder
                below = (each.path for each in finder.entries(folder) if finder.is_searched(each))
                fresh = [each for each in (os.path.dirname(folder), *below) if each not in seen]
                seen.update(fresh)
                pending += fresh

    def _script(self, path: str) -> NearbyScript | None:
        if path not in self._scripts:
            try:
                self._scripts[path] = _read(path, self._finder.peek(path)[:_MAX_CHARS])
            except InputError:
                self._scripts[path] = None
        return self._scripts[path]


def _read(path: str, text: str) -> NearbyScript | None:
    rewrites = list(_rewrites(text)) if any(sign in text for sign in _SIGNS) else []
    fills_variables = re.search(_FILLS_VARIABLES, text) is not None
    script = NearbyScript(path, text, rewrites, fills_variables)
    if "condor" not in text.lower():
        return script if rewrites or fills_variables else None
    return script._replace(
        read_names=frozenset(map(str.upper, re.findall(_READ_NAME, text))),
        set_names=frozenset("".join(each).upper() for each in re.findall(_SET_NAME, text)),
        written_files=frozenset(re.findall(_WRITTEN_FILE, text)),
    )


def _rewrites(text: str) -> Iterator[Rewrite]:
    patterns = (found["pattern"] for each in _PATTERNS for found in re.finditer(each, text))
    for pattern in dict.fromkeys(patterns):
        start = re.match(_LITERAL_START, pattern)
        assert start is not None
        literal = re.sub(r"\\(.)", r"\1", start[1].removesuffix("$")).strip()
        if re.search(r"[A-Za-z]\w\w", literal):
            yield Rewrite(literal, ".*" in pattern)
