"""What the stock transforms make of the text of a route's variable.

They paste it into an expression without checking it, and that is where its meaning can change.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from condorlint.catalog.ce import CeSetting, SettingForm
from condorlint.catalog.version import Version
from condorlint.classad.ad import text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.expression import try_to_parse
from condorlint.classad.parser import ParseError
from condorlint.classad.references import references
from condorlint.classad.tree import Chain, Literal, Node, Reference, Syntax, string_of
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole, hole_ranges
from condorlint.transform.expressions import parse_evaluated

SECONDS_PER_MINUTE = 60
NOTHING_IS_MERGED = "nothing is merged, so jobs get none of the CE's, the site's or the route's variables"

_SURROUNDINGS = {
    SettingForm.COUNT: ("", ""),
    SettingForm.MEGABYTES: ("(", ")"),
    SettingForm.MINUTES: (f"{SECONDS_PER_MINUTE} * ", ""),
    SettingForm.WORD: ('"', '"'),
    SettingForm.STRING: ("mergeEnvironment(", ")"),
}
_UNITS = {
    SettingForm.COUNT: (("cores?|cpus?", 1),),
    SettingForm.MEGABYTES: (("mi?b?", 1), ("gi?b?", 1024), ("ti?b?", 1024**2)),
    SettingForm.MINUTES: (("m|mins?|minutes?", 1), ("h|hrs?|hours?", 60), ("d|days?", 24 * 60)),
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


class Misreading(NamedTuple):
    """How a variable's text comes to something other than it says."""

    cause: str  # as a predicate of the variable
    outcome: str  # as a clause
    meant: str | None = None  # a value that gives what the text says
    encloses: str = ""  # a pair of marks that would do the same around the text


def misreading(setting: CeSetting, text: str, version: Version) -> Misreading | None:
    """Return what is wrong with the expanded `text` of a variable, or None if it is sound or unknown."""
    if not text or has_hole(text[0]):
        return None
    for start, end in reversed(hole_ranges(text)):
        text = f"{text[:start]}1{text[end:]}"  # Only the text around an unknown part is judged.
    if setting.form is SettingForm.WORD:
        return _of_word(setting, text, version)
    node = try_to_parse(text, version, Syntax.NEW)[0]
    if setting.form is SettingForm.STRING:
        return _of_string(setting, text, node, version)
    return _of_number(setting, text, node, version)


def _of_word(setting: CeSetting, text: str, version: Version) -> Misreading | None:
    outcome = _outcome(setting, text, version)
    if quoted := re.fullmatch(r"""(["'])([^"']+)\1;?""", text):
        return Misreading("is in quotes, and HTCondor-CE adds its own", outcome, quoted[2])
    if '"' in text and text != '""':
        return Misreading("is taken as plain text, and ends at its first quote", outcome)
    if tail := re.search(r"\s*;$|\s+#.*", text):
        return Misreading(f"includes `{shorten(tail[0].strip())}`", outcome, text[: tail.start()])
    return None


def _of_string(setting: CeSetting, text: str, node: Node | None, version: Version) -> Misreading | None:
    if tree_of(pasted(setting.form, text), version) is None:
        if '"' in text:
            return Misreading("is not one expression", NOTHING_IS_MERGED)
        return Misreading("lacks its quotes", NOTHING_IS_MERGED, encloses='""')
    if isinstance(node, Reference) and "=" in node.name:
        return Misreading(
            "is in single quotes, which name an attribute", "nothing is added", f'"{node.name}"'
        )
    if isinstance(node, Literal) and _constant(pasted(setting.form, text), version) == "error":
        return Misreading("is not a string of NAME=value pairs", f"{setting.result} is error")
    return None


def _of_number(setting: CeSetting, text: str, node: Node | None, version: Version) -> Misreading | None:
    outcome, amount = _outcome(setting, text, version), _amount(setting.form, text)
    unit = "a number" if setting.form is SettingForm.COUNT else f"a number of {setting.form.value}"
    if node is not None and (string := string_of(node)) is not None:
        meant = string if string.isdigit() else _amount(setting.form, string)
        return Misreading(f"is a string, not {unit}", outcome, meant)
    if node is None or amount is not None:
        plain = re.fullmatch(r"([^#;]+?)\s*(?:#.*|;)", text)
        if plain and setting.form is SettingForm.MINUTES:  # There alone, the rest of the line is ignored.
            return misreading(setting, plain[1], version)
        return Misreading(f"is not {unit}", outcome, plain[1] if plain else amount)
    whole = tree_of(pasted(setting.form, text), version)
    is_product = isinstance(whole, Chain) and whole.operators[0] == "*"
    if setting.form is SettingForm.MINUTES and not is_product:
        cause = f"is pasted after `{SECONDS_PER_MINUTE} *` without parentheses"
        return Misreading(cause, outcome, encloses="()")
    return None


def _amount(form: SettingForm, text: str) -> str | None:
    """Return the plain number for an amount that is written with a unit, or as a batch system's duration."""
    clock = re.fullmatch(r"(?:([0-9]{1,4})-)?([0-9]{1,6}):([0-9]{2}):00", text)
    if clock and form is SettingForm.MINUTES:
        return str((int(clock[1] or 0) * 24 + int(clock[2])) * 60 + int(clock[3]))
    if sized := re.fullmatch(r"([0-9]{1,12}(?:\.[0-9]+)?) *([a-z]+)", text.lower()):
        factors = (factor for pattern, factor in _UNITS[form] if re.fullmatch(pattern, sized[2]))
        return next((str(round(float(sized[1]) * factor)) for factor in factors), None)
    return None


def _outcome(setting: CeSetting, text: str, version: Version) -> str:
    expression = pasted(setting.form, text)
    if tree_of(expression, version) is None:
        return f"{setting.result} stays as the job has it"
    value = _constant(expression, version)
    if value is None:
        return f"{setting.result} is computed as `{shorten(expression)}`"
    if setting.form is SettingForm.MINUTES and value.isdigit():
        return f"jobs get {int(value) / SECONDS_PER_MINUTE:g} minutes"
    return f"{setting.result} is `{shorten(value)}`"


def _constant(expression: str, version: Version) -> str | None:
    node = tree_of(expression, version)
    value = None if node is None or references(node) else Evaluator(version).attempt(node, None)
    return None if value is None else text_of_value(value, version)
