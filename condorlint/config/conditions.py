"""The few conditions that `if` and `elif` accept."""

from __future__ import annotations

import operator
import re
from typing import NamedTuple

from condorlint.catalog.defaults import detected_names
from condorlint.catalog.templates import templates
from condorlint.catalog.version import Version
from condorlint.config.expander import Expander
from condorlint.config.expansion import Expansion
from condorlint.source.holes import HOLE_CHARS, has_hole
from condorlint.source.traced import ASCII_SPACE, Traced

_WORDS = {"true": True, "yes": True, "t": True, "false": False, "no": False, "f": False}
_NUMBER = r"(?ai)-?(\d+(?:\.\d*)?|\.\d+)(?:\.\d+|e[-+]?\d*)*\.?"
_NAME = r"(?ai)(?=.*[a-z])(?!\D*\.\Z)[\w./]+"
_DEFINED = r"(?ai)defined(?:\s+([\w./:\s]*))?"
# What follows the first comparison is ignored.
_VERSION = (
    r"(?ai)version(?=.*[<=>])\s*(!(?==))?([<=>]=?|)\s*v?(\d{1,9})\.\s*(\d{1,9})(?:\.(\d{1,9}))?"
    r"(?:[a-z\d\s<=>]|!=|\.(?=\d|\Z))*"
)
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "==": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
# A condition with these characters is invalid, whatever a hole in it stands for.
_NEVER_SIMPLE = r"""(?ai)[&|()"'#]|^(?!version).*[<=>]"""
_OLDEST_MAJOR_VERSION = 6


class ConditionVerdict(NamedTuple):
    truth: bool | None  # None when unknown or invalid
    expansion: Expansion
    error: str = ""  # why HTCondor rejects the condition
    is_complex: bool = False  # it is an expression, which only a transform with a job can evaluate
    tests_version: bool = False  # it asks which HTCondor this is
    text: str = ""  # the expanded condition without a leading `!`
    is_negated: bool = False


class DefinedTest(NamedTuple):
    name: Traced
    is_negated: bool


def defined_test(condition: Traced | None) -> DefinedTest | None:
    """Return what a condition tests, if it is `defined NAME` or `! defined NAME`."""
    match = condition and re.fullmatch(r"(?ai)\s*(!?)\s*defined\s+([\w./]+)\s*", condition.text)
    return DefinedTest(condition.slice(*match.span(2)), bool(match[1])) if condition and match else None


class _Rejected(Exception):
    def __init__(self, cause: str, is_complex: bool = False) -> None:
        self.cause = cause
        self.is_complex = is_complex


def decide(condition: Traced, expander: Expander) -> ConditionVerdict:
    expansion = expander.expand(condition)
    text = expansion.value.text
    text = text.strip(ASCII_SPACE) if "$" in condition.text else text.lstrip(ASCII_SPACE)
    negated = text.startswith("!")
    text = text.removeprefix("!").lstrip(ASCII_SPACE)
    tests_version = text.lower().startswith(("version", "defined use "))
    verdict = ConditionVerdict(None, expansion, tests_version=tests_version, text=text, is_negated=negated)
    try:
        truth = False if not text and "$" in condition.text else _truth(text, expander)
    except _Rejected as rejection:
        return verdict._replace(error=rejection.cause, is_complex=rejection.is_complex)
    return verdict if truth is None else verdict._replace(truth=truth != negated)


def _truth(text: str, expander: Expander) -> bool | None:
    word = text.rstrip(ASCII_SPACE).lower()
    if has_hole(word) and not re.search(_NEVER_SIMPLE, word):
        return None
    if not word:
        raise _Rejected("there is no condition")
    if word in _WORDS:
        return _WORDS[word]
    if number := re.fullmatch(_NUMBER, word):
        return float(number[1]) != 0
    if defined := re.fullmatch(_DEFINED, text):
        return _is_defined(defined[1] or "", expander)
    if re.match(r"version\b", word):
        return _compare_versions(word, expander.version)
    if re.fullmatch(_NAME, word):
        raise _Rejected("a bare word is not a condition")
    raise _Rejected(
        "`if` takes only a boolean, a number, `defined NAME` or `version OP X.Y`", is_complex=True
    )


def _is_defined(subject: str, expander: Expander) -> bool | None:
    word = subject.rstrip(ASCII_SPACE).lower()
    if not word:
        return False
    if word in ("true", "false") or re.fullmatch(_NUMBER, word):
        return True
    if re.fullmatch(_NAME, word):
        return _has_value(subject, expander)
    if not word.startswith("use "):
        raise _Rejected("`defined` takes one knob name")
    category, colon, name = subject[4:].lstrip(ASCII_SPACE).lower().partition(":")
    if any(char in ASCII_SPACE for char in category + name):
        raise _Rejected("`defined use CATEGORY:Name` may have no spaces around the colon")
    if colon and any(char.isdigit() for char in category + name):
        raise _Rejected("`defined use` cannot test a template with a digit in its name")
    known = templates(expander.version).get(category)
    return known is not None and (not name or name in known)


def _has_value(name: str, expander: Expander) -> bool | None:
    raw = expander.lookup(name)
    if raw is None:
        return True if name.lower() in _WORDS else None if expander.open_world else False
    is_all_unknown = has_hole(raw.text) and not re.search(f"[^{HOLE_CHARS}]", raw.text)
    if is_all_unknown and name.upper() not in detected_names(expander.version):
        return None
    return bool(raw.text)


def _compare_versions(text: str, running: Version) -> bool:
    match = re.fullmatch(_VERSION, text)
    if match is None or int(match[3]) < _OLDEST_MAJOR_VERSION:
        raise _Rejected("a version test is one comparison with X.Y or X.Y.Z, such as `version >= 24.0`")
    if not any(char in ASCII_SPACE for char in text):
        raise _Rejected("a version test needs a space in it, as in `version >= 24.0`")
    wanted = (int(match[3]), int(match[4]), int(match[5]) if match[5] else running.patch)
    return bool(_COMPARISONS[match[2] or "="](tuple(running), wanted)) != bool(match[1])
