"""Macro expansion. It keeps the origins of the text, and reports the loops on which HTCondor would hang."""

from __future__ import annotations

import re
from collections.abc import Callable, Generator, Iterator
from itertools import islice
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.config import functions
from condorlint.config.macro_problems import cycle_problem, function_problem
from condorlint.config.macros import Macro, NearMacro, macros_in, may_become_macro, scan, stretches
from condorlint.config.problems import ConfigFault, ConfigProblem
from condorlint.config.rope import Paste, Rope, standing_for
from condorlint.source.characters import shorten
from condorlint.source.errors import LimitError
from condorlint.source.files import Span
from condorlint.source.holes import has_hole, hole
from condorlint.source.limits import (
    MAX_EXPANDED_CHARS,
    MAX_EXPANSION_STEPS,
    MAX_FUNCTION_CHARS,
    MAX_FUNCTION_DEPTH,
    MIB,
)
from condorlint.source.traced import Traced

_COULD_BE_A_KNOB = r"(?i)(?!(?:true|false)\Z)[a-z_][a-z0-9_.]*"
_RESCANNED_CHARS_PER_STEP = 200
_SMALL_CHARS = 1_000  # shorter results of functions do not count towards MAX_FUNCTION_CHARS
_MAX_CYCLES = 50  # described by one expander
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

    def abandon(self, text: Traced, problem: ConfigProblem) -> None:
        """Replace the whole result by a hole. Any expansion that uses this one is then abandoned too."""
        if not any(each.trouble is ConfigFault.LIMIT for each in self.problems):
            self.problems[problem] = None
        self.rope = Rope([standing_for(text, 0, len(text), hole(shorten(text.text)))])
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


_Work = Generator["_Work", Expansion, Expansion]


class Expander:
    """Expands text against one set of values. It caches results, so make a new one when they change.

    With `open_world`, a name that `lookup` lacks may be defined elsewhere, and gives a hole. `$ENV` and
    `$RANDOM_*` give holes unless `reads_environment` is set. `$EVAL` is evaluated in `ad`. With `goes_on`,
    a macro function that fails is no problem, and gives the text that HTCondor puts in its place.
    """

    def __init__(
        self,
        lookup: Callable[[str], Traced | None],
        version: Version,
        *,
        open_world: bool = False,
        reads_environment: bool = False,
        ad: Ad | None = None,
        goes_on: bool = False,
    ) -> None:
        self.lookup = lookup
        self.version = version
        self.open_world = open_world
        self.reads_environment = reads_environment
        self.ad = ad
        self._goes_on = goes_on
        self._done: dict[str, Expansion] = {}
        self._active: dict[str, tuple[Traced, Macro]] = {}
        self._cycles: list[ConfigProblem] = []
        self._draws = 0
        self._function_chars = 0
        self._function_depth = 0

    def expand(self, text: Traced) -> Expansion:
        """Expand `text`. Nested values use an explicit stack, since chains of macros can be long."""
        stack = [self._replace_all(text)]
        result: Expansion | None = None
        while stack:
            try:
                stack.append(next(stack[-1]) if result is None else stack[-1].send(result))
                result = None
            except StopIteration as finished:
                stack.pop()
                result = finished.value
        assert result is not None
        return result

    def _replace_all(self, whole: Traced) -> _Work:
        result = Expansion()
        parts: list[Traced | Paste] = []
        rest = Traced()
        for start, end in stretches(whole.text):
            stretch = whole.slice(start, end)
            if result.is_unfinished:
                stretch = _to_rescan([rest, stretch], result)
            else:
                parts.append(rest)
            rest = yield from self._replace_in(stretch, parts, result)
            if result.is_past_limit:
                break
        result.rope = Rope([*parts, rest])
        if result.is_past_limit or result.rope.size > MAX_EXPANDED_CHARS:
            limit = f"{MAX_EXPANDED_CHARS // MIB} MiB or {MAX_EXPANSION_STEPS:,} macros"
            result.abandon(
                whole,
                ConfigProblem(
                    ConfigFault.LIMIT, f"this value expands past the limit of {limit}", whole.span()
                ),
            )
        return result

    def _replace_in(
        self, text: Traced, parts: list[Traced | Paste], result: Expansion
    ) -> Generator[_Work, Expansion, Traced]:
        """Expand `text` through its last macro, add the result to `parts`, and return the remaining text.

        HTCondor scans again from the start after each macro. This does so only if it could find a new
        macro.
        """
        settled = 0
        found = scan(text.text)
        while (macro := next(found, None)) is not None and not result.is_past_limit:
            result.steps += 1
            if isinstance(macro, NearMacro):
                result.is_unfinished |= may_become_macro(text.text, macro)
                continue
            if macro.is_dollar:
                continue
            if macro.function:
                new: Traced | Expansion = self._call(text, macro, result)
            else:
                new = yield from self._substitute(text, macro, result)
            if isinstance(new, Traced):
                part: Traced | Paste = new
                needs_rescan = "$" in new.text
            else:
                part = Paste(macro.name, text, macro.start, macro.end, new.rope)
                needs_rescan = new.is_unfinished
            replaced = [text.slice(settled, macro.start), part]
            settled = macro.end
            if needs_rescan or result.is_unfinished:
                text, settled = _to_rescan([*replaced, text.slice(settled)], result), 0
                found = scan(text.text)
            else:
                parts += replaced
        return text.slice(settled)

    def _substitute(
        self, text: Traced, macro: Macro, result: Expansion
    ) -> Generator[_Work, Expansion, Traced | Expansion]:
        name = macro.name
        raw = None if has_hole(name) else self.lookup(name)
        if raw is not None and (raw.text or macro.default_start is None):
            value = self._begin(name, text, macro)
            if value is None:
                draws = self._draws
                value = yield self._replace_all(raw)
                self._finish(name, value, draws)
            _absorb(result, MacroLookup(name, text, macro, value))
            return value
        result.references.append(MacroLookup(name, text, macro, None))
        if raw is None and name and (self.open_world or has_hole(name)):
            return _hole_for(text, macro)
        start = macro.default_start
        return Traced() if start is None else text.slice(start, macro.end - 1)

    def _begin(self, name: str, text: Traced, macro: Macro) -> Expansion | None:
        """Return a knob's cached expansion, or a hole for a loop. Otherwise mark it as being expanded."""
        key = name.upper()
        if key in self._active:
            if len(self._cycles) < _MAX_CYCLES:
                names = list(self._active)
                loop = [*(self._active[each] for each in names[names.index(key) + 1 :]), (text, macro)]
                self._cycles.append(cycle_problem(loop))
            broken = Expansion()
            broken.rope = Rope([_hole_for(text, macro)])
            broken.problems[self._cycles[-1]] = None
            return broken
        if key not in self._done:
            self._active[key] = (text, macro)
        return self._done.get(key)

    def _finish(self, name: str, value: Expansion, draws_before: int) -> None:
        del self._active[name.upper()]
        if self._draws == draws_before or value.problems:  # random values are drawn anew at each use
            self._done[name.upper()] = value

    def _call(self, text: Traced, macro: Macro, result: Expansion) -> Traced:
        self._function_depth += 1
        try:
            if self._function_depth > MAX_FUNCTION_DEPTH:
                raise LimitError(f"macro functions nest deeper than the limit of {MAX_FUNCTION_DEPTH}")
            if self._function_chars > MAX_FUNCTION_CHARS:
                raise LimitError(
                    f"macro functions give more than the limit of {MAX_FUNCTION_CHARS // MIB} MiB"
                )
            output = functions.call(macro, _Call(self, text, macro, result))
            if len(output) > _SMALL_CHARS:
                self._function_chars += len(output)
            return standing_for(text, macro.start, macro.end, output)
        except functions.UnknownResult:
            pass
        except functions.FunctionError as error:
            if not self._goes_on:
                result.problems[function_problem(text, macro, str(error))] = None
            elif error.instead is not None:
                return standing_for(text, macro.start, macro.end, error.instead)
        except LimitError as error:
            result.problems[
                ConfigProblem(ConfigFault.LIMIT, error.cause, text.span(macro.start, macro.end))
            ] = None
        finally:
            self._function_depth -= 1
        return _hole_for(text, macro)


class _Call:
    """One function call's view of the expander."""

    def __init__(self, expander: Expander, host: Traced, macro: Macro, result: Expansion) -> None:
        self.version = expander.version
        self.ad = expander.ad
        self._expander = expander
        self._host = host
        self._macro = macro
        self._result = result

    def knob(self, name: str) -> str | None:
        expander = self._expander
        raw = expander.lookup(name)
        if raw is None or raw is UNSET:
            if re.fullmatch(_COULD_BE_A_KNOB, name):
                self._result.references.append(MacroLookup(name, self._host, self._macro, None))
                if expander.open_world:
                    raise functions.UnknownResult
            return None
        value = expander._begin(name, self._host, self._macro)
        if value is None:
            draws = expander._draws
            value = expander.expand(raw)
            expander._finish(name, value, draws)
        _absorb(self._result, MacroLookup(name, self._host, self._macro, value))
        return value.value.text

    def has_dollar(self, item: str) -> bool:
        raw = self._expander.lookup(item)
        return "$" in (item if raw is None else raw.text)

    def use_environment(self) -> None:
        if not self._expander.reads_environment:
            raise functions.UnknownResult
        if self._macro.function != "ENV":
            self._expander._draws += 1


def _absorb(result: Expansion, reference: MacroLookup) -> None:
    assert reference.value is not None
    result.references.append(reference)
    result.problems.update(dict.fromkeys(islice(reference.value.problems, _MAX_INHERITED_PROBLEMS)))
    result.steps += reference.value.steps


def _to_rescan(parts: list[Traced | Paste], result: Expansion) -> Traced:
    """Join `parts` into one text, and count that work towards the step limit of `result`."""
    rope = Rope(parts)
    result.is_unfinished = False
    result.steps += rope.size // _RESCANNED_CHARS_PER_STEP + rope.pieces // 4
    if rope.size > MAX_EXPANDED_CHARS or result.is_past_limit:
        result.steps += MAX_EXPANSION_STEPS + 1
        return Traced()
    text = rope.flat()
    result.steps += len(text.segments) // 8
    return text


def _hole_for(text: Traced, macro: Macro) -> Traced:
    return standing_for(text, macro.start, macro.end, hole(shorten(text.text[macro.start : macro.end])))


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
