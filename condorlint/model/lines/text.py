"""Looking at a value's text without parsing it."""

from __future__ import annotations

import re

from condorlint.classad.tree import STRING_LITERAL, Node
from condorlint.source.holes import has_hole

_STRING = re.compile(STRING_LITERAL)
_BRACKETED = r"(?:<[A-Za-z][\w -]*>|\*\*[A-Za-z][\w -]*\*\*)"
INSTALLERS_MARK = r"@@?\w+@@?|%%?[A-Z_]+%%?|__\w+__|" + _BRACKETED
_PLACEHOLDER = re.compile(INSTALLERS_MARK + r"|\$\{\w|\{\{")


def outside_strings(text: str) -> str:
    """Return `text` with what is between double quotes blanked out, at the same length."""
    return _STRING.sub(lambda string: '"' + "_" * (len(string[0]) - 2) + '"', text) if '"' in text else text


def is_placeholder(text: str) -> bool:
    """Return whether the text holds something for an installer to replace, such as `@VERSION@` or `<IP>`."""
    return _PLACEHOLDER.search(text) is not None


def placeholder_words(text: str) -> set[str]:
    """Return the items of a list that are parts of one placeholder, such as `<IP of the manager>`."""
    found = re.findall(rf"(?<![^\s,])[^\s,<]*{_BRACKETED}[^\s,]*", text)
    return {word for each in found for word in each.split()}


def has_placeholder(text: str) -> bool:
    """Return whether an installer is to fill in part of an expression. There, `${name}` is a slip."""
    return is_placeholder(_STRING.sub("", text).replace("${", ""))


def count_quotes(text: str) -> int:
    return text.count('"') - text.count('\\"')


def may_be_unfilled(word: str) -> bool:
    """Return whether a word has a hole, or a sign that placeholders and broken macros are written with."""
    return has_hole(word) or any(sign in word for sign in "@<>$%{}")


def ignored_after(text: str, node: Node) -> str:
    """Return what follows the expression `node` in `text`, unless it is a comment."""
    rest = text[node.end :].strip()
    return "" if rest.startswith(("//", "/*", "#")) else rest


def loses_nothing(ignored: str) -> bool:
    """Return whether the text after an expression is no more than stray closing marks, and a remark."""
    return re.fullmatch(r"[\s);,}]*(#.*)?", ignored) is not None
