"""The /patterns/ by which COPY, RENAME and DELETE pick attributes."""

from __future__ import annotations

import re

from condorlint.classad.ad import Ad
from condorlint.classad.patterns import Pattern, compile_pattern, why_invalid
from condorlint.classad.pcre.scanner import PatternError, UnsupportedPattern
from condorlint.classad.values import Unknown
from condorlint.source.characters import shorten
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem
from condorlint.transform.statements import Command

_MAX_NAMES = 5_000  # remembered for one pattern
_GROUP = re.compile(r"\\([0-9])")

Groups = tuple[str, ...]


class NamePattern:
    """Remembers its answer for each name, since the jobs of a queue have much the same names."""

    def __init__(self, pattern: Pattern, command: Command) -> None:
        self._pattern = pattern
        self._is_anchored = "g" in (command.flags or "")  # HTCondor's bit for `g` is PCRE's for that.
        self._ignores_case = not re.search(r"\(\?[\w^]*[-^]|\\[pP]", command.target.text)
        self._seen: set[str] = set()  # in lower case, as are the next
        self._possible: list[str] = []  # those of them that match in some spelling, or may
        self._groups: dict[str, Groups | None] = {}

    def matches_in(self, ad: Ad) -> list[tuple[str, Groups]]:
        """Return each matching name with its groups, in the order that HTCondor works through them."""
        entries, known = ad.entries, self._groups
        if not self._seen.issuperset(entries):
            self._meet(ad)
        found = []
        for key in filter(entries.__contains__, self._possible):
            name = entries[key][0]
            if name not in known:
                known[name] = self.groups_in(name)
            if groups := known[name]:
                found.append((name, groups))
        return sorted(found)

    def _meet(self, ad: Ad) -> None:
        if len(self._seen) + len(self._groups) > _MAX_NAMES:
            self._seen.clear()
            self._possible.clear()
            self._groups.clear()
        for key in ad.entries.keys() - self._seen:
            name = ad.entries[key][0]
            self._groups[name] = self.groups_in(name)
            if self._groups[name] or not self._ignores_case:
                self._possible.append(key)
            self._seen.add(key)

    def groups_in(self, name: str) -> Groups | None:
        match = self._pattern.search(name)
        return None if match is None or (self._is_anchored and match.start) else match.groups


def pattern_of(command: Command) -> NamePattern | TransformProblem | Unknown:
    """Compile the pattern of a command that has `flags`, or return why that cannot be done."""
    text = command.target.text
    try:
        return NamePattern(compile_pattern(text, _options(command)), command)
    except PatternError as error:
        return _refused(command, str(error))
    except UnsupportedPattern:
        return Unknown((f"the pattern /{shorten(text)}/",))


def pattern_problem(command: Command) -> TransformProblem | None:
    """Return the problem that `pattern_of` would give, without the cost of compiling."""
    refusal = why_invalid(command.target.text, _options(command))
    return None if refusal is None else _refused(command, refusal)


def _options(command: Command) -> str:
    return "iU" if "U" in (command.flags or "") else "i"


def _refused(command: Command, cause: str) -> TransformProblem:
    message = f"the pattern `{shorten(command.target.text)}` does not compile: {cause}"
    return TransformProblem(
        TransformFault.INVALID_REGEX, Consequence.LINE_SKIPPED, message, command.target.span()
    )


def with_groups(template: str, groups: Groups) -> str:
    """Return `template` with its references to groups filled in.

    A reference past the last group that took part stays as it is.
    """
    return _GROUP.sub(
        lambda match: groups[int(match[1])] if int(match[1]) < len(groups) else match[0], template
    )
