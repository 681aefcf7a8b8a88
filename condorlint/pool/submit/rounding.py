"""SCHEDD_ROUND_ATTR_<Attr>: the schedd rounds a number up as it stores it, and keeps it in <Attr>_RAW."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import NamedTuple

from condorlint.catalog.defaults import defaults
from condorlint.catalog.version import Version
from condorlint.classad.ad import text_of_value
from condorlint.classad.functions.c_numbers import truncate
from condorlint.classad.parser import ParseError, expression_of
from condorlint.classad.tree import Literal
from condorlint.classad.values import Unknown, wrap_integer
from condorlint.config.configuration import Config
from condorlint.config.numbers import read_integer
from condorlint.source.characters import shorten
from condorlint.source.files import Span
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced

PREFIX = "SCHEDD_ROUND_ATTR_"
RAW = "_RAW"
_PERCENT = r"\s*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)?%"
_MAX_PERCENT = 1000
_MAX_DIGITS = 9
_NEGLIGIBLE = 0.000001


class RoundingRule(NamedTuple):
    """How one attribute is rounded. With neither `digits` nor `percent`, its values are left alone."""

    attribute: str
    text: Traced
    digits: int | None = None  # up to a multiple of 10 ** digits
    percent: float | None = None  # up to a multiple of this share of the value's order of magnitude
    error: str = ""  # why the schedd exits when a job first gives the attribute a number

    @property
    def knob(self) -> str:
        return PREFIX + self.attribute

    @property
    def span(self) -> Span:
        return self.text.span()

    @property
    def is_off(self) -> bool:
        return self.text.text in ("", "0")


def parse_rule(attribute: str, text: Traced | str, version: Version) -> RoundingRule:
    """The rule that a value such as `25%` or `3` gives. A bad value is returned with its `error`."""
    rule = RoundingRule(attribute, Traced(text) if isinstance(text, str) else text)
    written = rule.text.text
    if rule.is_off or has_hole(written):
        return rule
    if "%" in written:
        match = re.fullmatch(_PERCENT, written)
        if match and 0 <= (percent := float(match[1] or 0)) <= _MAX_PERCENT:
            return rule._replace(percent=percent)
        wanted = f"a percentage from 0% to {_MAX_PERCENT}% with nothing after it"
    else:
        digits = read_integer(written, version)
        if isinstance(digits, Unknown):
            return rule
        if digits is not None and 0 <= digits <= _MAX_DIGITS:
            return rule._replace(digits=digits)
        wanted = f"a number of digits from 0 to {_MAX_DIGITS}, or a percentage"
    return rule._replace(error=f"`{shorten(written)}` is not {wanted}")


def rounding_rules(config: Config) -> dict[str, RoundingRule]:
    """The schedd's rules that are switched on, built-in ones included, by lower-case attribute name."""
    rules = {}
    for key in (*defaults(config.version), *config.keys()):
        knob = key.rpartition(".")[2]
        definition = config.definition(knob) if knob.startswith(PREFIX) else None
        if definition is not None:
            attribute = definition.name.rpartition(".")[2][len(PREFIX) :]
            rule = parse_rule(attribute, config.value(knob), config.version)
            if not rule.is_off:
                rules[attribute.lower()] = rule
    return rules


def is_roundable(text: str, version: Version) -> bool:
    """Whether rounding applies to an attribute's text: it does to a numeric literal, and to nothing else."""
    return _number(text, version) is not None


def rounded_text(rule: RoundingRule, text: str, version: Version) -> str | None:
    """What the schedd stores in place of `text`; None where it does not round."""
    if rule.digits is None and rule.percent is None:
        return None
    return _rounded(text, rule.digits, rule.percent, version)


@lru_cache(maxsize=4096)
def _number(text: str, version: Version) -> int | float | None:
    try:
        node = expression_of(text, version)
    except ParseError:
        return None
    if isinstance(node, Literal) and isinstance(node.value, (int, float)) and type(node.value) is not bool:
        return node.value
    return None


@lru_cache(maxsize=4096)
def _rounded(text: str, digits: int | None, percent: float | None, version: Version) -> str | None:
    value = _number(text, version)
    if value is None or not math.isfinite(value):
        return None
    if digits is not None:
        whole = _up_to_multiple(truncate(value), 10**digits)
        return text_of_value(whole if isinstance(value, int) else float(whole), version)
    if percent is None or percent < _NEGLIGIBLE or abs(value) < _NEGLIGIBLE:
        return text
    magnitude = int(math.log(abs(value / 5)) / math.log(10) + 1)
    step = 10.0**magnitude * percent / 100
    result = math.ceil(value / step) * step if math.isfinite(step) else value
    return text_of_value(truncate(result) if isinstance(value, int) else float(f"{result:f}"), version)


def _up_to_multiple(value: int, base: int) -> int:
    """Round `value` up to a multiple of `base`, with C's division, which goes toward zero."""
    total = wrap_integer(value + base - 1)
    return abs(total) // base * base * (1 if total >= 0 else -1)
