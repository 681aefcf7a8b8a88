"""Macro expansion. It keeps the origins of the text, and reports the loops on which HTCondor would hang."""

from __future__ import annotations

import re
from collections.abc import Callable, Generator

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.config.expansion import UNSET, Expansion, MacroLookup, hole_for
from condorlint.config.macro_problems import FunctionError, UnknownResult, cycle_problem, function_problem
from condorlint.config.macros import Macro, NearMacro, may_become_macro, scan, stretches
from condorlint.config.problems import ConfigFault, ConfigProblem
from condorlint.config.rope import Paste, Rope, standing_for
from condorlint.source.errors import LimitError
from condorlint.source.holes import has_hole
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
            result.absorb(name, text, macro, value)
            return value
        result.references.append(MacroLookup(name, text, macro, None))
        if raw is None and name and (self.open_world or has_hole(name)):
            return hole_for(text, macro)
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
            broken.rope = Rope([hole_for(text, macro)])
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
        from condorlint.config import functions  # Most files call none.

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
        except UnknownResult:
            pass
        except FunctionError as error:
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
        return hole_for(text, macro)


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
                    raise UnknownResult
            return None
        value = expander._begin(name, self._host, self._macro)
        if value is None:
            draws = expander._draws
            value = expander.expand(raw)
            expander._finish(name, value, draws)
        self._result.absorb(name, self._host, self._macro, value)
        return value.value.text

    def has_dollar(self, item: str) -> bool:
        raw = self._expander.lookup(item)
        return "$" in (item if raw is None else raw.text)

    def use_environment(self) -> None:
        if not self._expander.reads_environment:
            raise UnknownResult
        if self._macro.function != "ENV":
            self._expander._draws += 1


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
