"""What is wrong with a value that should be a name, an address, an environment or a pattern."""

from __future__ import annotations

import re
from typing import NamedTuple

from condorlint.catalog.value_forms import ValueForm
from condorlint.catalog.version import Version
from condorlint.source.traced import Traced

_STRAY_SEPARATOR = re.compile(r"(?<=[ ,])\\(?= )|(?<=\w);(?= [\w*])")
_BAD_ADDRESS = re.compile(r"(?<![^\s,])(?:([a-z]+://)|[\w-]+\.[\w.-]+:\d+(:\d+)(?![^\s,?]))")
_NO_HOST = re.compile(r"(?i)(?<![^\s,])\*[^\s,]*|^(?:true|yes)$")
_NO_INTERFACE = r"[\da-fA-F.:]+/[\d.]+|\d+(?:\.\d+){3}:\d+|[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}"
_SPACED_VARIABLE = re.compile(r"(?<=\s)[A-Z_][A-Z0-9_]*=")
_JOINED_VARIABLE = re.compile(r";[A-Z_][A-Z0-9_]*=")
_STARTED_FOR_EACH_JOB = ("STARTER", "SHADOW")


class ValueFault(NamedTuple):
    cause: str
    help: str = ""
    repair: str | None = None
    part: Traced | None = None  # when only that part of the value is at fault


def bad_address(value: Traced, form: ValueForm, version: Version) -> ValueFault | None:
    bad = _BAD_ADDRESS.search(value.text)
    if bad is None and (word := _NO_HOST.search(value.text)):
        return ValueFault(
            f"but `{word[0]}` names no host", "write `host` or `host:port`", part=value.slice(*word.span())
        )
    if bad is None:
        return stray_punctuation(value, form, version)
    cause = "but an address is not a URL" if bad[1] else "in which an address has two ports"
    return ValueFault(cause, "write `host` or `host:port`", part=value.slice(*bad.span(1 if bad[1] else 2)))


def bad_interface(value: Traced, form: ValueForm, version: Version) -> ValueFault | None:
    """Return a fault if no item can match, since each is compared with devices' names and addresses."""
    words = value.words()
    if words and all(re.fullmatch(_NO_INTERFACE, word.text) for word in words):
        advice = "write an address, a device such as `eth0`, or a pattern such as `10.0.*`"
        return ValueFault("but it takes no subnet, port or host name", advice)
    return stray_punctuation(value, form, version) if len(words) == 1 else None


def bad_environment(value: Traced, _form: ValueForm, _version: Version) -> ValueFault | None:
    """Return a fault where the separator of one syntax is used in the other."""
    text = value.text
    is_quoted = text.startswith('"')
    # In single quotes, and after a `;` of the old syntax, such text is meant.
    mixed = _JOINED_VARIABLE.search(text) if is_quoted else _SPACED_VARIABLE.search(text)
    if mixed is None or "'" in text or (not is_quoted and ";" in text):
        return None
    name = mixed[0].strip(";=")
    advice = (
        "inside quotes, separate variables with spaces"
        if is_quoted
        else "put the whole value in double quotes"
    )
    return ValueFault(
        f"in which {name} is part of the variable before it", advice, part=value.slice(*mixed.span())
    )


def bad_pattern(value: Traced, _form: ValueForm, _version: Version) -> ValueFault | None:
    from condorlint.classad.patterns import why_invalid

    cause = why_invalid(value.text, "")
    advice = "for any text, write `.*`" if value.text.startswith("*") else "correct the pattern"
    return ValueFault(f"which is not a regular expression: {cause}", advice) if cause else None


def bad_daemon(value: Traced, form: ValueForm, version: Version) -> ValueFault | None:
    for word in value.words():
        if word.text.upper() in _STARTED_FOR_EACH_JOB:
            cause = f"but a {word.text.lower()} is started for each job, and exits if the master starts it"
            return ValueFault(cause, "remove it", part=word)
    return stray_punctuation(value, form, version)


def stray_punctuation(value: Traced, _form: ValueForm, _version: Version) -> ValueFault | None:
    text = value.text
    if text.startswith("= "):
        return ValueFault("with a second `=` in it", repair=text[1:].strip())
    if text.endswith(";"):
        return ValueFault("and the `;` is part of the name", repair=text.rstrip("; "))
    if stray := _STRAY_SEPARATOR.search(text):
        advice = "items are separated by commas or spaces; a `\\` continues a line only at its very end"
        return ValueFault(f"in which `{stray[0]}` separates nothing", advice, part=value.slice(*stray.span()))
    if text[0] in "\"'" and text[-1] == text[0] and text.count(text[0]) == 2:
        return ValueFault("and the quotes are part of the name", "remove the quotes", text[1:-1])
    return _unpaired_mark(value)


def _unpaired_mark(value: Traced) -> ValueFault | None:
    text = value.text
    if text.count('"') == 1:
        at = text.index('"')
    elif text.endswith(")") and "(" not in text and "$" not in text:
        at = len(text) - 1
    else:
        return None
    return ValueFault(
        f"and the stray `{text[at]}` is part of a name", "remove it", part=value.slice(at, at + 1)
    )
