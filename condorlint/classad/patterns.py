"""PCRE patterns as HTCondor uses them: matched against bytes, here with a time limit."""

from __future__ import annotations

import re
import time
from functools import lru_cache
from typing import TYPE_CHECKING, Callable, NamedTuple

from condorlint.classad.pcre.scanner import PatternError, UnsupportedPattern
from condorlint.classad.stack import with_deep_stack
from condorlint.classad.strings import from_bytes, to_bytes
from condorlint.source.errors import LimitError
from condorlint.source.holes import has_hole
from condorlint.source.limits import MAX_EVALUATION_STEPS, MAX_REGEX_SECONDS

if TYPE_CHECKING:
    import regex

__all__ = [
    "Pattern",
    "PatternError",
    "RegexMatch",
    "Spend",
    "UnsupportedPattern",
    "compile_pattern",
    "why_invalid",
]

# A callback that is given the time taken, in evaluation steps, so that many slow matches reach a limit too.
Spend = Callable[[int], None]
_STEPS_PER_SECOND = MAX_EVALUATION_STEPS / MAX_REGEX_SECONDS / 2

# Most patterns have only plain characters, simple classes and unnested groups, and need no translation.
_PLAIN_ITEM = r"(?:[\w .@/:=,-]|\\[.dws]|\[(?:a-z|A-Z|0-9|\w)+\])[*+?]?|[\^$|]"
_SURELY_VALID = rf"(?a)(?:{_PLAIN_ITEM}|\((?:{_PLAIN_ITEM})*\)[*+?]?)*"
_PLAIN_CHARS = 200


class RegexMatch(NamedTuple):
    start: int  # in bytes
    end: int
    groups: tuple[str, ...]  # the whole match, then each group up to the last one that took part


class Pattern:
    """A compiled pattern. Matching raises `LimitError` when it takes too long. A subject has no holes."""

    __slots__ = ("_compiled", "_nonempty")

    def __init__(self, compiled: regex.Pattern[bytes]) -> None:
        self._compiled = compiled
        self._nonempty: regex.Pattern[bytes] | None = None

    def search(self, subject: str, spend: Spend | None = None) -> RegexMatch | None:
        return self.search_from(to_bytes(subject), 0, spend)

    def search_from(self, subject: bytes, start: int, spend: Spend | None = None) -> RegexMatch | None:
        return _timed(self._compiled.search, subject, start, spend)

    def nonempty_match_at(self, subject: bytes, start: int, spend: Spend | None = None) -> RegexMatch | None:
        self._nonempty = self._nonempty or _compiled(self._compiled.pattern + rb"(?!\G)")
        return _timed(self._nonempty.match, subject, start, spend)


def compile_pattern(text: str, options: str = "", spend: Spend | None = None) -> Pattern:
    """Compile a PCRE pattern.

    `options` holds any of `i m s x`, and `U`, which makes repeats lazy unless they are marked.

    Raises `PatternError` where HTCondor refuses the pattern, `UnsupportedPattern` where its meaning
    is unknown, and `LimitError`.
    """
    began = time.thread_time()
    outcome = _checked(text, options)
    _charge(spend, began)
    if isinstance(outcome, Pattern):
        return outcome
    raise type(outcome)(*outcome.args)


def why_invalid(text: str, options: str = "") -> str | None:
    """Why HTCondor refuses the pattern, if it is known to. This is cheaper than compiling it."""
    if len(text) <= _PLAIN_CHARS and "x" not in options and re.fullmatch(_SURELY_VALID, text):
        return None
    from condorlint.classad.pcre.translation import translate

    try:
        with_deep_stack(lambda: translate(to_bytes(text), options))
    except PatternError as problem:
        return str(problem)
    except (UnsupportedPattern, LimitError):
        pass
    return None


@lru_cache(maxsize=4096)
def _checked(text: str, options: str) -> Pattern | PatternError | UnsupportedPattern:
    from condorlint.classad.pcre.translation import translate

    if has_hole(text):
        return UnsupportedPattern("unknown text")
    try:
        return Pattern(_compiled(with_deep_stack(lambda: translate(to_bytes(text), options))))
    except (PatternError, UnsupportedPattern) as problem:
        return problem.with_traceback(None)


def _compiled(translated: bytes) -> regex.Pattern[bytes]:
    import regex

    try:
        return with_deep_stack(lambda: regex.compile(translated))
    except regex.error as error:
        raise UnsupportedPattern(str(error)) from None


def _charge(spend: Spend | None, began: float) -> None:
    if spend:
        spend(int((time.thread_time() - began) * _STEPS_PER_SECOND))


def _timed(
    method: Callable[..., regex.Match[bytes] | None], subject: bytes, start: int, spend: Spend | None
) -> RegexMatch | None:
    began = time.thread_time()
    try:
        match = method(subject, start, timeout=MAX_REGEX_SECONDS)
    except (TimeoutError, MemoryError):
        raise LimitError(
            f"a regular expression takes longer than the limit of {MAX_REGEX_SECONDS:g} seconds to match"
        ) from None
    _charge(spend, began)
    if match is None:
        return None
    groups = [match[0], *match.groups()]
    while groups[-1] is None:
        groups.pop()
    return RegexMatch(match.start(), match.end(), tuple(from_bytes(group or b"") for group in groups))
