"""What macros mean in a transform: its variables, then the job as `MY.name`, then the configuration."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeVar

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.classad.parser import ParseError, expression_of, plain_value
from condorlint.classad.tree import string_of
from condorlint.classad.unparser import unparse
from condorlint.config.conditions import ConditionVerdict, decide
from condorlint.config.configuration import Config
from condorlint.config.expander import Expander
from condorlint.config.expansion import Expansion
from condorlint.config.options import Purpose
from condorlint.config.problems import ConfigFault
from condorlint.config.rope import Rope
from condorlint.config.self_references import resolve_self_references
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.errors import limit_at
from condorlint.source.holes import macro_hole
from condorlint.source.limits import MAX_EXPANDED_CHARS, MAX_EXPANSION_STEPS, MIB
from condorlint.source.traced import Traced
from condorlint.transform.memo import Memo
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem, TransformStopped

_T = TypeVar("_T")

_BUILT_IN = {
    name: Traced("1" if name == "ISLINUX" else "0")
    for name in ("ISLINUX", "ISWINDOWS", "ITERATING", "ISCLUSTERAD", "LATEMATERIALIZATION")
}
_BYTES_PER_RESULT = 1_000


class Variables:
    """The variables of one job, which all of its transforms share. Without `job` there is no `MY.`.

    Methods raise `TransformStopped` where HTCondor would exit or hang.
    `memo` carries results from job to job.
    """

    def __init__(
        self,
        config: Config,
        job: Ad | None = None,
        memo: Memo[Any] | None = None,
        presets: Mapping[str, str] | None = None,
    ) -> None:
        self.values = dict(_BUILT_IN)  # unexpanded, by upper-case name
        if presets:
            self.values.update((name.upper(), Traced(text)) for name, text in presets.items())
        self.certainty = CERTAIN  # of the knobs that were looked up
        self._config = config
        self._job = job
        self._memo = memo

    def lookup(self, name: str) -> Traced | None:
        """Return the unexpanded value of a variable, a `MY.` attribute or a knob, if there is one."""
        found = self.values.get(name.upper())
        if found is not None:
            return found
        if name[:3].upper() == "MY.":
            return self._attribute(name[3:])
        knob = self._config.expander.lookup(name)
        return knob if knob or self._config.expander.open_world else None

    def _attribute(self, name: str) -> Traced | None:
        text = None if self._job is None else self._job.text(name)
        if text is None:
            return Traced() if self._config.expander.open_world else None  # No other file can supply it.
        return Traced(_as_macro(text, self._config.version))

    def expand(self, text: Traced) -> Traced:
        if "$" not in text.text:
            return text
        known: Traced | None = self._recall(text)
        if known is not None:
            return known
        return self._compute(text, text, lambda expander: self._checked(expander.expand(text)).value)

    def decide(self, condition: Traced) -> ConditionVerdict:
        known: ConditionVerdict | None = self._recall(condition)
        if known is None:
            known = self._compute(condition, condition, lambda expander: decide(condition, expander))
        if known.expansion.problems:
            self._checked(known.expansion)
        return known

    def assign(self, name: str, value: Traced) -> None:
        """Set a variable. Only its references to itself are replaced now."""
        key = name.upper()
        if "$" in value.text:
            known: Traced | None = self._recall((key, value))
            if known is None:
                known = self._compute((key, value), value, lambda each: self._extended(key, value, each))
            value = known
        self.values[key] = value

    def _extended(self, key: str, value: Traced, expander: Expander) -> Traced:
        def earlier(name: str) -> Rope | None:
            old = expander.lookup(name)
            return None if old is None else Rope([old])

        rope = resolve_self_references(value, {key}, earlier, expander)
        if rope.size <= MAX_EXPANDED_CHARS:
            flat = rope.flat()
            if len(flat.segments) <= MAX_EXPANSION_STEPS:
                return flat
        if self._config.options.purpose is Purpose.CHECK:
            return Traced(macro_hole(key))
        limit = f"{MAX_EXPANDED_CHARS // MIB} MiB or {MAX_EXPANSION_STEPS:,} pieces"
        raise limit_at(value.span(), f"this variable grows past the limit of {limit}")

    def _checked(self, expansion: Expansion) -> Expansion:
        for each in expansion.problems:
            if each.trouble is not ConfigFault.LIMIT:
                raise TransformStopped(
                    TransformProblem(
                        TransformFault.MACRO, Consequence.ABORTS, each.message, each.span, each.help
                    )
                )
            if self._config.options.purpose is not Purpose.CHECK:
                raise each.as_error()
        return expansion

    def _read(self, key: str) -> str | None:
        """Return all that can differ between two lookups of the upper-case `key`."""
        found = self.values.get(key)
        if found is not None:
            return f"={found.text}"  # No attribute's text starts like that.
        return self._job.text(key[3:]) if key[:3] == "MY." and self._job is not None else None

    def _recall(self, subject: Hashable) -> Any:
        known = None if self._memo is None else self._memo.find(subject, self._read)
        if known is None:
            return None
        if known[1] is not CERTAIN:
            self.certainty |= known[1]
        return known[0]

    def _certainty_of(self, names: Iterable[str], text: Traced) -> Certainty:
        """Return what the lookups of `names` rest on. They were made to expand `text`."""
        doubts = self._config.doubts
        if not doubts.may_lack_names:
            return CERTAIN
        knobs = (name for name in names if name.upper() not in self.values)
        return Certainty.joined(doubts.of_use(name, text.span()) for name in knobs)

    def _compute(self, subject: Hashable, text: Traced, work: Callable[[Expander], _T]) -> _T:
        seen: dict[str, str] = {}
        names: dict[str, None] = {}  # as they are spelt

        def lookup(name: str) -> Traced | None:
            found = self.lookup(name)
            seen[name.upper()] = "" if found is None else found.text
            names[name] = None
            return found

        config = self._config
        goes_on = behaves(config.version, "only-daemons-exit-on-bad-values")
        expander = Expander(
            lookup, config.version, open_world=config.expander.open_world, ad=self._job, goes_on=goes_on
        )
        try:
            result = work(expander)
        finally:  # A macro function may fail for want of an undefined name.
            certainty = self._certainty_of(names, text)
            self.certainty |= certainty
        sources = " ".join([text.text, *seen.values()])
        if self._memo and "EVAL" not in sources:  # $EVAL reads the job without a lookup.
            size = _BYTES_PER_RESULT + len(sources) + (len(result) if isinstance(result, Traced) else 0)
            self._memo.keep(subject, seen, self._read, (result, certainty), size)
        return result


def _as_macro(text: str, version: Version) -> str:
    """Return an attribute's expression as HTCondor prints it, but a string without its quotes."""
    plain = plain_value(text)
    if isinstance(plain, str):
        return plain
    try:
        node = expression_of(text, version)
    except ParseError:
        return text
    string = string_of(node)
    return unparse(node) if string is None else string
