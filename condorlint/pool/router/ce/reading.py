"""What the stock transforms make of the text of a route's variable.

They paste it into an expression without checking it, and that is where its meaning can change.
"""

from __future__ import annotations

from functools import lru_cache

from condorlint.catalog.ce import SettingForm
from condorlint.catalog.version import Version
from condorlint.classad.parser import ParseError
from condorlint.classad.tree import Node
from condorlint.transform.expressions import parse_evaluated

SECONDS_PER_MINUTE = 60

_SURROUNDINGS = {
    SettingForm.COUNT: ("", ""),
    SettingForm.MEGABYTES: ("(", ")"),
    SettingForm.MINUTES: (f"{SECONDS_PER_MINUTE} * ", ""),
    SettingForm.WORD: ('"', '"'),
    SettingForm.STRING: ("mergeEnvironment(", ")"),
}


def pasted(form: SettingForm, text: str) -> str:
    """Return the expression that a variable's `text` becomes. Whatever follows its end is ignored."""
    before, after = _SURROUNDINGS[form]
    return before + text + after


@lru_cache(maxsize=4096)  # Results are remembered by the identity of the tree.
def tree_of(expression: str, version: Version) -> Node | None:
    """Return the tree of an expression that is evaluated at once, or None if it does not parse."""
    try:
        return parse_evaluated(expression, version)
    except ParseError:
        return None
