"""The maps that `userMap` consults, from CLASSAD_USER_MAPFILE_<name> or CLASSAD_USER_MAPDATA_<name>."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Callable, NamedTuple, Union

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.classad.patterns import Pattern, Spend, compile_pattern
from condorlint.classad.pcre.scanner import PatternError, UnsupportedPattern
from condorlint.classad.strings import lower
from condorlint.classad.values import Unknown
from condorlint.source.holes import has_hole

# Gives the text of each file that an `@include` names, or None if they cannot be read.
Includer = Callable[[str], Union[Iterable[str], None]]

_QUOTED = r'"(?P<quoted>(?:\\.|[^"])*)"?'
_SLASHED = r"/(?P<slashed>(?:\\.|[^/])*)(?:/(?P<options>[iU]*))?"
_FIELD = rf"(?s)[ \t\n]*(?:{_QUOTED}|(?P<word>[^ \t\n]*))"
_KEY_FIELD = rf"(?s)[ \t\n]*(?:{_SLASHED}|{_QUOTED}|(?P<word>[^ \t\n]*))"


class SkippedLine(NamedTuple):
    """A line that HTCondor leaves out of the map."""

    line: int
    cause: str


class _PatternRule(NamedTuple):
    pattern: Pattern
    result: str

    def find(self, key: str, spend: Spend | None) -> str | None:
        match = self.pattern.search(key, spend)
        return None if match is None else _substitute(self.result, match.groups)


class _LiteralRules(NamedTuple):
    """A run of lines with no pattern between them. Of several prefixes the longest wins."""

    results: dict[str, str]
    by_prefix: bool

    def find(self, key: str, spend: Spend | None) -> str | None:
        if self.by_prefix:
            key = max(filter(key.startswith, self.results), default="")
        return _substitute(self.results[key], (key,)) if key in self.results else None


class UserMap:
    """A parsed map.

    With `by_prefix` (CLASSAD_USER_MAP_PREFIX_<name>) its keys match the start of the input. After an
    unread `@include` or a line with a hole, a key that no earlier line matches gives an unknown.
    """

    def __init__(
        self, text: str, version: Version, by_prefix: bool = False, include: Includer | None = None
    ) -> None:
        self.skipped: list[SkippedLine] = []
        self._rules: dict[str, list[_PatternRule | _LiteralRules]] = {}
        self._unknown: Unknown | None = None
        self._halves_backslashes = behaves(version, "map-files-halve-backslashes")
        by_prefix = by_prefix and behaves(version, "user-maps-match-prefixes")
        for number, line in enumerate(_lines(text), 1):
            if cause := self._read(line, by_prefix, include or (lambda path: None)):
                self.skipped.append(SkippedLine(number, cause))

    def find(self, key: str, method: str = "*", spend: Spend | None = None) -> str | Unknown | None:
        for rule in self._rules.get(lower(method), ()):
            result = rule.find(key, spend)
            if result is not None:
                return result
        return self._unknown

    def _read(self, line: str, by_prefix: bool, include: Includer | None) -> str | None:
        """Add one line to the map. Return the reason if HTCondor skips the line."""
        method, _, rest = self._field(_FIELD, line)
        if not method or method.startswith("#"):
            return None
        if has_hole(line):
            self._give_up("a map with unknown text")
            return None
        if method == "@include":
            return self._include(self._field(_FIELD, rest)[0], include)
        key, options, rest = self._field(_FIELD if by_prefix else _KEY_FIELD, rest)
        result = self._field(_FIELD, rest)[0]
        if not key or not result:
            return "a line needs a method, a key and a result"
        rules = [] if self._unknown else self._rules.setdefault(lower(method), [])
        if options is None:
            last = rules[-1] if rules else None
            if not isinstance(last, _LiteralRules) or last.by_prefix != by_prefix:
                rules.append(last := _LiteralRules({}, by_prefix))
            last.results.setdefault(key, result)
            return None
        try:
            rules.append(_PatternRule(compile_pattern(key, options), result))
        except PatternError as problem:
            return f"the pattern is invalid: {problem}"
        except UnsupportedPattern as problem:
            self._give_up(f"a pattern with {problem}")
        return None

    def _include(self, path: str, include: Includer | None) -> str | None:
        if include is None or not path:
            return "`@include` needs a path, and is not allowed in an included file"
        texts = include(path)
        if texts is None:
            self._give_up(f"@include {path}")
        for text in texts or ():
            for line in _lines(text):
                self._read(line, False, None)
        return None

    def _give_up(self, reason: str) -> None:
        self._unknown = self._unknown or Unknown((reason,))

    def _field(self, syntax: str, text: str) -> tuple[str, str | None, str]:
        """The first field, its options if it is a /pattern/, and the text after it."""
        match = re.match(syntax, text)
        assert match is not None
        rest = text[match.end() :]
        if match["word"] is not None:
            return match["word"], None, rest
        if match["quoted"] is not None:
            return self._unescape(match["quoted"], '"'), None, rest
        return self._unescape(match["slashed"], "/"), match["options"] or "", rest

    def _unescape(self, text: str, delimiter: str) -> str:
        escaped = delimiter + "\\" if self._halves_backslashes else delimiter
        return re.sub(r"(?s)\\(.)", lambda match: match[1] if match[1] in escaped else match[0], text)


class UserMaps:
    """The maps that a daemon has, by name. None stands for one that is configured but could not be read.

    Unless `complete`, there may be others, so a name that is not here gives an unknown too.
    """

    def __init__(self, maps: Mapping[str, UserMap | None], complete: bool = True) -> None:
        self._maps = {lower(name): each for name, each in maps.items()}
        self._complete = complete

    def find(self, name: str, key: str, spend: Spend | None = None) -> str | Unknown | None:
        """What the map `name`, or `name.method`, makes of `key`."""
        name, dot, method = name.partition(".")
        user_map = self._maps.get(lower(name))
        if user_map is not None:
            return user_map.find(key, method if dot else "*", spend)
        return None if self._complete and lower(name) not in self._maps else Unknown((map_label(name),))


def map_label(name: str) -> str:
    """Return the label of what an unknown map gives."""
    return f"user map {name}"


def _lines(text: str) -> list[str]:
    """Split `text` after each line feed. The line feed is kept, since an unclosed quote takes it in."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _substitute(result: str, groups: tuple[str, ...]) -> str:
    def group(match: re.Match[str]) -> str:
        return groups[int(match[1])] if match[1] and int(match[1]) < len(groups) else match[0]

    return re.sub(r"(?s)\\(?:([0-9])|.)", group, result)
