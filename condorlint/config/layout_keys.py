"""Keys for comparing values. Two values that differ only in layout have equal keys."""

from __future__ import annotations

import re
from enum import Enum

from condorlint.catalog.knob_kinds import KnobKind, is_htcondors, knob_kind
from condorlint.source.holes import HOLE_CHARS, hole, hole_ranges, reveal
from condorlint.source.traced import Traced

Key = tuple[str, ...]

_TOKEN = re.compile(
    r'"(?:\\"|[^"])*"?'
    r"|'[^']*'?|/\*\s.*?(?:\*/|\Z)|//[^\n]*"
    rf"|[\w.{HOLE_CHARS}]+|\|\||&&|=[?!]=|[=!<>]=|<<|>>>?|\?:|\$+\w*\(|\S",
    re.ASCII | re.DOTALL,
)
_CONSTANTS = ("true", "false", "undefined")


class Form(Enum):
    TOKENS = "tokens"  # an expression, a number or a site's own macro
    LIST = "list"
    ARGUMENTS = "arguments"
    EXACT = "exact"  # prose, a name, a pattern or a path


def form_of(knob: str) -> Form:
    """Return how the values of `knob` are compared."""
    kind = knob_kind(knob)
    if kind.is_free_text:
        return Form.ARGUMENTS if kind is KnobKind.ARGUMENTS else Form.EXACT
    if not is_htcondors(knob):
        return Form.TOKENS  # A macro of the site's own may be pasted anywhere.
    if kind.is_list:
        return Form.LIST
    return Form.EXACT if kind in (KnobKind.PATH, KnobKind.NAME) else Form.TOKENS


def key_of(text: str, form: Form = Form.TOKENS) -> Key:
    text = _with_plain_holes(text)
    is_quoted = '"' in text or "'" in text
    if form is Form.EXACT or (form is Form.ARGUMENTS and is_quoted):
        return (text,) if text else ()
    if form is Form.LIST and not is_quoted:
        return tuple(word.text for word in Traced(text).words())
    if form is Form.ARGUMENTS:
        return tuple(word for word in re.split(r"\s+", text, flags=re.ASCII) if word)
    if '\\\\"' in text:  # The two ClassAd syntaxes disagree on where such a string ends.
        return (text,)
    tokens = (each for each in _TOKEN.findall(text) if not _is_comment(each))
    return tuple(each.lower() if each.lower() in _CONSTANTS else each for each in tokens)


def spelt_out(value: Traced) -> str:
    """Return the text with each shortened label of a hole in full, so that every edit to it shows."""
    text = value.text
    for start, end in reversed(hole_ranges(text)):
        if reveal(text[start:end]).endswith("...") and (origin := value.origin(start, end)):
            text = text[:start] + hole(re.sub(r"\\\s*\n\s*", "", origin.span.text)) + text[end:]
    return text


def _is_comment(token: str) -> bool:
    return token.startswith("/*") and token.endswith("*/")


def _with_plain_holes(text: str) -> str:
    """Normalise the labels of holes: the case of a macro's name, and the spaces around arguments."""
    parts, settled = [], 0
    for start, end in hole_ranges(text):
        label = re.sub(r"^\$\([\w.]+", lambda name: name[0].upper(), reveal(text[start:end]))
        parts += [text[settled:start], hole(",".join(each.strip() for each in label.split(",")))]
        settled = end
    return "".join([*parts, text[settled:]])
