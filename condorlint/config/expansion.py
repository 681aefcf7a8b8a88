"""What expanding a text gives: its value, the lookups that it needed, and its problems."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from condorlint.config.macros import Macro, macros_in
from condorlint.config.problems import ConfigFault, ConfigProblem
from condorlint.config.rope import Rope, standing_for
from condorlint.source.characters import shorten
from condorlint.source.files import Span
from condorlint.source.holes import HoleKind, hole
from condorlint.source.limits import (
    MAX_EXPANSION_STEPS,
)
from condorlint.source.traced import Traced

_MAX_INHERITED_PROBLEMS = 20

# The value of an HTCondor knob that has no default. `$(NAME)` gives empty text, but macro functions
# treat the knob as undefined.
UNSET = Traced()


class MacroLookup(NamedTuple):
    """One lookup that an expansion made."""

    name: str
    host: Traced
    macro: Macro
    value: Expansion | None  # None when the name is not defined, or is empty and has a default

    @property
    def span(self) -> Span:
        return self.host.span(self.macro.start, self.macro.end)


class Expansion:
    """Expanded text, with the lookups that it needed and its problems. A macro that failed is a hole."""

    __slots__ = ("_value", "is_unfinished", "problems", "references", "rope", "steps")

    def __init__(self) -> None:
        self.rope = Rope(())
        self.references: list[MacroLookup] = []
        self.problems: dict[ConfigProblem, None] = {}
        self.steps = 0
        self.is_unfinished = False  # the text after it could complete a macro that starts in it
        self._value: Traced | None = None

    @property
    def value(self) -> Traced:
        if self._value is not None:
            return self._value
        flat = self.rope.flat()
        value = _with_dollars(flat)
        if value is not flat or not self.rope.is_large:
            self._value = value
        return value

    @property
    def is_past_limit(self) -> bool:
        return self.steps > MAX_EXPANSION_STEPS

    def absorb(self, name: str, host: Traced, macro: Macro, value: Expansion) -> None:
        """Record that a macro of `host` looked `name` up, and take over the problems of its value."""
        self.references.append(MacroLookup(name, host, macro, value))
        self.problems.update(dict.fromkeys(islice(value.problems, _MAX_INHERITED_PROBLEMS)))
        self.steps += value.steps

    def abandon(self, text: Traced, problem: ConfigProblem) -> None:
        """Replace the whole result by a hole. Any expansion that uses this one is then abandoned too."""
        if not any(each.trouble is ConfigFault.LIMIT for each in self.problems):
            self.problems[problem] = None
        self.rope = Rope([_hole_for_range(text, 0, len(text))])
        self.steps, self.is_unfinished = MAX_EXPANSION_STEPS + 1, False

    def all_references(self) -> Iterator[MacroLookup]:
        """Yield the lookups at every depth. Those in one knob's value are yielded once."""
        seen = {id(self)}
        pending = [self]
        while pending:
            for reference in pending.pop().references:
                yield reference
                if reference.value is not None and id(reference.value) not in seen:
                    seen.add(id(reference.value))
                    pending.append(reference.value)


def hole_for(text: Traced, macro: Macro) -> Traced:
    """Return a hole to put in place of a macro of `text`."""
    return _hole_for_range(text, macro.start, macro.end)


def _hole_for_range(text: Traced, start: int, end: int) -> Traced:
    return standing_for(text, start, end, hole(shorten(text.text[start:end]), HoleKind.MACRO))


def _with_dollars(text: Traced) -> Traced:
    """Replace `$(DOLLAR)`. This is done last, so that its `$` starts no other macro."""
    if "$(" not in text.text or "$(dollar)" not in text.text.lower():
        return text
    parts: list[Traced] = []
    settled = 0
    for macro in macros_in(text.text):
        follows_dollar = bool(parts) and macro.start == settled and parts[-1].text == "$"
        if macro.is_dollar:
            kept = text.slice(macro.start, macro.end)
            parts.append(text.slice(settled, macro.start))
            parts.append(kept if follows_dollar else standing_for(text, macro.start, macro.end, "$"))
            settled = macro.end
    return Traced.join([*parts, text.slice(settled)])
