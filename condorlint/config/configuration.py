"""A loaded configuration, as one daemon or tool sees it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import copy
from functools import cached_property
from typing import TypeVar

from condorlint.catalog.knobs import split_prefix
from condorlint.classad.values import Unknown
from condorlint.config.documents import Document
from condorlint.config.doubts import ConfigDoubts
from condorlint.config.expander import Expander
from condorlint.config.expansion import Expansion
from condorlint.config.knobs import Branch, Definition, Provider
from condorlint.config.numbers import read_boolean, read_integer, read_real
from condorlint.config.options import Purpose
from condorlint.config.problems import ConfigFault, ConfigProblem, UnreadSource
from condorlint.config.state import LoadState, LoadStep
from condorlint.config.unknowns import UnknownValues
from condorlint.config.watching import KnobReads
from condorlint.source.certainty import Certainty
from condorlint.source.characters import shorten
from condorlint.source.errors import LimitError, fault_at
from condorlint.source.files import SourceFile
from condorlint.source.holes import has_hole
from condorlint.source.limits import MAX_EXPANDED_CHARS, MAX_TOTAL_EXPANDED_CHARS, MIB
from condorlint.source.traced import Traced

_T = TypeVar("_T", bool, int, float)
_TOO_MUCH = f"the values together expand past the limit of {MAX_TOTAL_EXPANDED_CHARS // MIB} MiB"


class Config:
    """The knobs of a loaded configuration. Names ignore case, and unknown text in a value is a hole."""

    def __init__(self, state: LoadState) -> None:
        self.options = state.options
        self.version = state.version
        self.sources = state.sources
        self.is_complete = state.is_complete
        self.has_root = state.has_root
        self.documents: list[Document] = list(state.documents.values())
        self.base_files = state.base_files  # those that are never reported on or fixed
        self.steps: list[LoadStep] = state.steps
        self.definitions: list[Definition] = state.definitions  # in load order, from every branch
        self.problems: list[ConfigProblem] = list(state.problems)  # found while loading
        self.unread: list[UnreadSource] = list(state.unread)
        self.expander: Expander = state.expander(is_final=True)
        self.doubts = ConfigDoubts(self, state)
        self.unknowns = UnknownValues(self)
        self.reads: KnobReads | None = None  # see `watching`
        self._supposed: Mapping[str, Traced] = {}
        self._table = state.table
        self._expansions: dict[Definition, Expansion] = {}
        self._expanded_chars = 0
        self._too_much: ConfigProblem | None = None
        self._branch_expanders: dict[Branch, Expander] = {}

    @property
    def files(self) -> list[SourceFile]:
        return [document.file for document in self.documents]

    def supposing(self, values: Mapping[str, Traced]) -> Config:
        """Return this configuration as it would expand if the upper-case macros in `values` were defined."""
        twin = copy(self)
        twin._supposed = values
        twin.expander = Expander(twin._raw, self.version, open_world=self.expander.open_world)
        twin._expansions, twin._branch_expanders, twin._expanded_chars = {}, {}, 0
        return twin

    def _raw(self, name: str, entry: Callable[[str], Definition | None] | None = None) -> Traced | None:
        return self._supposed.get(name.upper()) or self._table.raw(name, entry)

    def require_loadable(self) -> None:
        """Raise `InputError` if HTCondor would refuse this configuration."""
        for problem in self.problems:
            if problem.is_fatal:
                raise self.doubts.qualified(problem.as_error(), self.doubts.of_loading)

    def keys(self) -> list[str]:
        """Return the upper-case names, with their prefixes, that are set by anything but a default."""
        return list(self._table.entries)

    def definition(self, name: str) -> Definition | None:
        """Return the definition that is in force, which may be a built-in default."""
        if self.reads is not None:
            self.reads.own |= self.doubts.of_definitions(name)
        return self._table.find(name)

    def default(self, name: str) -> Definition | None:
        return self._table.find(name, lambda _key: None)

    def is_set(self, name: str) -> bool:
        """Return whether the site's files, or a template that they use, give the knob a non-empty value."""
        found = self.definition(name)
        return (
            found is not None
            and found.rope.size > 0
            and found.provider not in (Provider.DEFAULT, Provider.DETECTED)
        )

    def definitions_of(self, name: str) -> list[Definition]:
        """Return every definition of a knob, under any prefix and in any branch, in load order."""
        return self._by_knob.get(split_prefix(name.upper())[1], [])

    @cached_property
    def _by_knob(self) -> dict[str, list[Definition]]:
        found: dict[str, list[Definition]] = {}
        for definition in self.definitions:
            found.setdefault(definition.knob, []).append(definition)
        return found

    def raw(self, name: str) -> Traced:
        """Return the unexpanded value, which is empty if the knob is undefined."""
        found = self.definition(name)
        return Traced() if found is None else found.raw

    def expansion_of(self, definition: Definition) -> Expansion:
        """Expand a definition as if it were in force and its branch were taken. Never raises."""
        if definition not in self._expansions:
            expansion = self._expander_in(definition.branch).expand(definition.raw)
            if expansion.rope.is_large:
                self._count_towards_limit(expansion, definition)
            self._expansions[definition] = expansion
        return self._expansions[definition]

    def _count_towards_limit(self, expansion: Expansion, definition: Definition) -> None:
        self._expanded_chars += expansion.rope.size
        # Working through all that the limit allows takes minutes, so the total is found early, from sizes.
        is_much = self._expanded_chars > MAX_EXPANDED_CHARS
        if is_much and max(self._expanded_chars, self._total_long_chars) > MAX_TOTAL_EXPANDED_CHARS:
            self._too_much = self._too_much or ConfigProblem(ConfigFault.LIMIT, _TOO_MUCH, definition.span)
            expansion.abandon(definition.raw, self._too_much)

    def require_total_within_limit(self) -> None:
        """Raise `LimitError` if the values together are too long to be worked through."""
        if self._total_long_chars > MAX_TOTAL_EXPANDED_CHARS:
            raise LimitError(_TOO_MUCH, self.files[0].path)

    @cached_property
    def _total_long_chars(self) -> int:
        live = (each for each in self._table.entries.values() if each.taken)
        ropes = (self.expander.expand(each.raw).rope for each in live)
        return sum(rope.size for rope in ropes if rope.is_large)

    def _expander_in(self, branch: Branch | None) -> Expander:
        if branch is None or branch.taken:
            return self.expander
        if branch not in self._branch_expanders:
            arms = [arm for arm in branch.lineage() if not arm.taken]

            def entry(key: str) -> Definition | None:
                own = (arm.definitions[key] for arm in arms if key in arm.definitions)
                return next(own, None) or self._table.entries.get(key)

            # Another host, which takes this branch, may define names that this one does not.
            self._branch_expanders[branch] = Expander(
                lambda name: self._raw(name, entry), self.version, open_world=True
            )
        return self._branch_expanders[branch]

    def expand(self, text: Traced) -> Traced:
        expansion = self.expander.expand(text)
        if self.reads is not None:
            self.reads.own |= self.doubts.of_expansion(expansion)
        return self._checked(expansion)

    def value(self, name: str) -> Traced:
        """Return the expanded value, which is empty if the knob is undefined.

        In a dry-run, raise `InputError` where HTCondor would exit or hang.
        """
        if self.reads is not None:
            self.reads.own |= self.doubts.of_knob(name)
        found = self._table.find(name)
        if found is None:
            return Traced()
        if found.taken:
            return self._checked(self.expansion_of(found))
        return self.expand(found.raw)

    def _checked(self, expansion: Expansion) -> Traced:
        if expansion.problems and self.options.purpose is not Purpose.CHECK:
            error = next(iter(expansion.problems)).as_error()
            raise self.doubts.qualified(error, self.doubts.of_expansion(expansion))
        return expansion.value

    def words(self, name: str) -> list[Traced]:
        value = self.value(name)
        words = value.words()
        if self.reads is not None:
            self.reads.own |= self.unknowns.within(value.text)
            self.reads.own |= Certainty.joined(self.doubts.of_item(name, word) for word in words)
        return words

    def is_unknown(self, name: str) -> bool:
        return has_hole(self.value(name).text)

    def integer(self, name: str, default: int) -> int:
        """Return the knob's value, or `default` if it is empty or unknown.

        An invalid value gives `default` under `check`, and raises `InputError` in a dry-run.
        """
        return self._typed(name, default, "an integer", lambda text: read_integer(text, self.version))

    def real(self, name: str, default: float) -> float:
        return self._typed(name, default, "a number", lambda text: read_real(text, self.version))

    def boolean(self, name: str, default: bool) -> bool:
        return self._typed(name, default, "true or false", lambda text: read_boolean(text, self.version))

    def _typed(self, name: str, default: _T, wanted: str, read: Callable[[str], _T | Unknown | None]) -> _T:
        value = self.value(name)
        result = read(value.text) if value.text else default
        if result is None and self.options.purpose is not Purpose.CHECK:
            span = value.span()
            cause = f"{name} must be {wanted}, not `{shorten(value.text)}`; HTCondor exits when it reads it"
            raise self.doubts.qualified(fault_at(span, cause), self.doubts.of_knob(name))
        if isinstance(result, Unknown) and self.options.purpose is Purpose.TEST:
            self.unknowns.defaulted[name] = value.span()  # Tests that were written for 0.1.0 rely on this.
        elif isinstance(result, Unknown) and self.reads is not None:
            self.reads.own |= self.unknowns.about(result.reasons)
        return default if result is None or isinstance(result, Unknown) else result
