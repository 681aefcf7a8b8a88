"""What `echo` and `printf` print."""

from __future__ import annotations

import re
from collections.abc import Sequence

from condorlint.config.embedding.escapes import unescaped
from condorlint.config.embedding.writes import HostNotes, after, unknown
from condorlint.source.files import Span
from condorlint.source.holes import has_hole
from condorlint.source.limits import MAX_LINE_CHARS
from condorlint.source.traced import Traced

_ECHO_OPTIONS = re.compile(r"-[neE]+")
_DIRECTIVE = re.compile(r"%(?:%|[-+ #0-9.*]*[a-zA-Z])")
_STRING_OR_BREAK = re.compile(r'"[^"\n]*"|\\n')


def echoed(words: Sequence[Traced], anchor: Span, notes: HostNotes) -> Traced:
    count = next((i for i, word in enumerate(words) if not _ECHO_OPTIONS.fullmatch(word.text)), len(words))
    options = "".join(word.text for word in words[:count])
    rest = words[count:]
    text = Traced.join([*(after(word, " ", anchor) for word in rest[:-1]), *rest[-1:]])
    notes.quote(text, 0, len(text), "\n" if notes.has_literal_echo and "e" not in options else "\\\n")
    if "e" in options or not (notes.has_literal_echo or "E" in options or not _breaks_lines(text.text)):
        text = unescaped(text)
    return text if "n" in options else after(text, "\n", anchor)


def _breaks_lines(text: str) -> bool:
    """Return whether the text counts on an `echo` that resolves escapes unasked, as dash's does."""
    return "\\n" in _STRING_OR_BREAK.findall(text)


def formatted(words: Sequence[Traced], notes: HostNotes) -> Traced | None:
    """Return what `printf` prints, or None if that is not known."""
    if words and words[0].text == "--":
        words = words[1:]
    if not words or words[0].text.startswith("-"):
        return None
    notes.quote(words[0], 0, len(words[0]), "%\\\n")
    form, values = unescaped(words[0], '"'), list(reversed(words[1:]))
    directives = list(_DIRECTIVE.finditer(form.text))
    takes_values = any(each[0] != "%%" for each in directives)
    if (values and has_hole(form.text) and not takes_values) or len(form) * len(values) > MAX_LINE_CHARS:
        return None
    parts = []
    while True:
        settled = 0
        for directive in directives:
            parts.append(form.slice(settled, directive.start()))
            parts.append(_converted(form.slice(*directive.span()), values))
            settled = directive.end()
        parts.append(form.slice(settled))
        if not (values and takes_values):
            return Traced.join(parts)


def _converted(directive: Traced, values: list[Traced]) -> Traced:
    if directive.text == "%%":
        return Traced.at(directive.span(), "%")
    if not values:  # An array or `$@` before it may have given several.
        return unknown(directive)
    value = values.pop()
    if directive.text == "%s" or (directive.text == "%d" and value.text.isdigit()):
        return value
    return unescaped(value) if directive.text == "%b" else unknown(value or directive)
