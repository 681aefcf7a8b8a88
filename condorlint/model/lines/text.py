"""Looking at a value's text without parsing it."""

from __future__ import annotations

import re

_STRING = re.compile(r'"(?:\\.|[^"\\])*"')


def outside_strings(text: str) -> str:
    """Return `text` with what is between double quotes blanked out, at the same length."""
    return _STRING.sub(lambda string: '"' + "_" * (len(string[0]) - 2) + '"', text) if '"' in text else text


def is_placeholder(text: str) -> bool:
    """Return whether the text holds something for an installer to replace, such as `@VERSION@` or `<IP>`."""
    return re.search(r"@\w+@|<[A-Za-z][\w -]*>|%%?[A-Z_]+%|__\w+__|\$\{\w|\{\{", text) is not None


def has_placeholder(text: str) -> bool:
    """Return whether an installer is to fill in part of an expression. There, `${name}` is a slip."""
    return is_placeholder(_STRING.sub("", text).replace("${", ""))
