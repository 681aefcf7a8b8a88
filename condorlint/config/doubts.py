"""What a configuration's values rest on: unread sources, and names that are used but not defined.

A dry-run expands an undefined name as HTCondor would, to nothing. If the configuration is incomplete,
that is only a guess, and the answers that read the name say so.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from condorlint.catalog.knob_kinds import is_htcondors, knob_kind
from condorlint.catalog.named_lists import list_kind
from condorlint.config.knobs import Definition, KnobTable, Provider
from condorlint.config.macros import INNERMOST_MACRO, names_mentioned
from condorlint.config.options import Purpose
from condorlint.config.problems import UnreadSource
from condorlint.config.rope import Paste
from condorlint.config.self_references import self_references
from condorlint.config.statements import CONDITIONALS, Statement, StatementKind
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind
from condorlint.source.errors import InputError
from condorlint.source.files import Span
from condorlint.source.holes import reveal
from condorlint.source.traced import Traced

if TYPE_CHECKING:
    from condorlint.config.configuration import Config
    from condorlint.config.expansion import Expansion
    from condorlint.config.state import EarlyRead, LoadState

_NAME = r"(?i)(?!MY\.|TARGET\.)[A-Z_][A-Z0-9_.]*"
_NO_LIST = r'[&|?<>=!()"*+\n]'
_DEFINE_IT = "add the file that defines it with -c, or say --complete if there is none"
_READ_IT = "make it readable with --root or --allow-commands, or say --complete if it changes nothing"
_PRINT_IT = "give its variables with --vars, or give the file as it is deployed"


def unread_doubt(source: UnreadSource) -> Doubt:
    remedy = _PRINT_IT if source.is_printed else _READ_IT
    return Doubt(DoubtKind.UNREAD_SOURCE, f"the unread `{source.name}`", source.span, remedy)


class ConfigDoubts:
    def __init__(self, config: Config, state: LoadState) -> None:
        self._config = config
        self._table: KnobTable = state.table
        self._early_reads = state.early_reads
        options = config.options
        is_waived = options.ignores_unread or (options.purpose is Purpose.TEST and config.is_complete)
        self._unread = {} if is_waived else state.unread
        is_dry_run = options.purpose in (Purpose.DRY_RUN, Purpose.SHOW)
        # Whether a name that the configuration lacks may be defined in a file that was not given.
        self.may_lack_names = is_dry_run and (bool(self._unread) or not config.is_complete)
        self._of_knobs: dict[str, Certainty] = {}
        self._of_names: dict[str, Certainty] = {}

    @cached_property
    def general(self) -> Certainty:
        """What could change any knob: unread sources, and undefined names that steer what is loaded."""
        return Certainty.of(map(unread_doubt, self._unread)) | self._steering[0]

    def undefined(self, name: str, span: Span | None) -> Certainty:
        """Return the doubt that another file may define `name`, which the caller has found to be missing."""
        if not self.may_lack_names:
            return CERTAIN
        return Certainty((Doubt(DoubtKind.UNDEFINED_NAME, f"the undefined {name}", span, _DEFINE_IT),))

    def of_knob(self, name: str) -> Certainty:
        """Return what a knob's expanded value rests on, besides `general` and its holes.

        A knob that is simply not set is certain: no configuration sets every knob.
        """
        if not self.may_lack_names:
            return CERTAIN
        key = name.upper()
        if key not in self._of_knobs:
            found = self._table.find(name)
            inner = CERTAIN if found is None else self.of_expansion(self._config.expansion_of(found))
            self._of_knobs[key] = self.of_definitions(name) | inner
        return self._of_knobs[key]

    def of_expansion(self, expansion: Expansion, skips: Callable[[str], bool] | None = None) -> Certainty:
        """Return what the macros of an expansion rest on. `skips` picks out names that are no knobs."""
        if not self.may_lack_names:
            return CERTAIN
        uses = (each for each in expansion.all_references() if not (skips and skips(each.name)))
        return Certainty.joined(self.of_use(each.name, each.span) for each in uses)

    def of_use(self, name: str, span: Span | None = None) -> Certainty:
        """Return what one lookup of a macro rests on, without the macros in its value."""
        if not self.may_lack_names:
            return CERTAIN
        return self._if_lacking(name, self._table.find(name), span, self._mentions) | self.of_definitions(
            name
        )

    def of_item(self, list_knob: str, item: Traced) -> Certainty:
        """Return the doubt about a name in a list such as JOB_TRANSFORM_NAMES, if nothing defines it."""
        kind = list_kind(list_knob.upper()) if self.may_lack_names else None
        if kind is None or not (item.span().file.editable and re.fullmatch(_NAME, item.text)):
            return CERTAIN
        bodies = kind.bodies_of(item.text)
        if kind.lists_attributes:  # SLOT1_Name and the like give it a value too.
            bodies += [key for key in self._table.entries if key.endswith(f"_{item.text.upper()}")]
            bodies = [bodies[0], *(each for each in bodies[1:] if is_htcondors(each))]
        if all(_is_unset(self._table.find(each)) for each in bodies):
            return self.undefined(bodies[0], item.span())
        return CERTAIN

    def of_family(self, prefix: str) -> Certainty:
        """Return what decides which knobs with an upper-case prefix, such as SCHEDD_ROUND_ATTR_, are set."""
        if not self.may_lack_names:
            return CERTAIN
        knobs = dict.fromkeys(each.knob for each in self._config.definitions if each.knob.startswith(prefix))
        return Certainty.joined(map(self.of_definitions, knobs))

    def of_definitions(self, name: str) -> Certainty:
        """Return what decides a knob's unexpanded value: conditions, and an earlier value that it extends."""
        if not self.may_lack_names:
            return CERTAIN
        key = name.upper()
        if key not in self._of_names:
            definitions = list(self._in_play(name))
            self._of_names[key] = Certainty.joined(map(self._of_definition, definitions))
        return self._of_names[key]

    def unread_for(self, names: Iterable[str]) -> Certainty:
        """Return the part of `general` that can change these knobs, whose macros must be among them.

        A source that is read before a knob's last plain definition cannot.
        """
        first = None if self.general.is_certain else min(map(self._settled_at, names), default=None)
        if first is None:
            return CERTAIN
        later = (source for source, position in self._unread.items() if position > first)
        return Certainty.of(map(unread_doubt, later)) | self._steering[0]

    def qualified(self, error: InputError, certainty: Certainty) -> InputError:
        """Return `error`, with a warning added if HTCondor's refusal rests on an undefined name."""
        doubt = next((each for each in certainty.doubts if each.kind is DoubtKind.UNDEFINED_NAME), None)
        if doubt is None:
            return error
        cause = f"{error.cause}; but that depends on {doubt.text}: {doubt.remedy}"
        return type(error)(cause, error.path, error.line)

    @property
    def of_loading(self) -> Certainty:
        """What all conditions and includes rest on."""
        return Certainty.joined((self._steering[0], *self._steering[1].values()))

    def _in_play(self, name: str) -> Iterator[Definition]:
        """Yield the definitions that have a say, or could have, the strongest first."""
        definitions = self._config.definitions_of(name)
        for key in (prefix + name.upper() for prefix in (*self._table.prefixes, "")):
            for each in reversed(definitions):
                if each.key == key:
                    yield each
                    if each.branch is None and not each.extends:
                        return

    def _settled_at(self, name: str) -> float:
        """Return the index of the first definition that a knob's value is made of; -1 for a default."""
        found = self._table.find(name)
        if found is not None and found.provider in (Provider.COMMAND_LINE, Provider.ENVIRONMENT):
            return -1 if found.extends else float("inf")
        while found is not None and found.extends:
            found = found.previous
        return -1 if found is None or found.branch is not None else self._positions.get(found, -1)

    @cached_property
    def _positions(self) -> dict[Definition, int]:
        return {definition: index for index, definition in enumerate(self._config.definitions)}

    def _of_definition(self, definition: Definition) -> Certainty:
        arms = definition.branch.lineage() if definition.branch else ()
        found = Certainty.joined(self._steering[1].get(arm.opening, CERTAIN) for arm in arms)
        if definition.taken is not False and _extends_nothing(definition):
            found |= self.undefined(definition.name, definition.span)
        return found

    @cached_property
    def _steering(self) -> tuple[Certainty, dict[Statement, Certainty]]:
        """What loading rested on: all of it, and each conditional by its `if` line.

        A conditional that holds an `include` could change any knob.
        """
        whole = CERTAIN
        conditionals: dict[Statement, Certainty] = {}
        for read in self._early_reads if self.may_lack_names else ():
            found = self._of_early_read(read, conditionals)
            if read.opening is None:
                whole |= found
            elif not found.is_certain:
                conditionals[read.opening] = conditionals.get(read.opening, CERTAIN) | found
        for statement, branch, _ in self._config.steps if conditionals else ():
            if branch is not None and _names_a_source(statement):
                whole |= Certainty.joined(conditionals.get(arm.opening, CERTAIN) for arm in branch.lineage())
        return whole, conditionals

    def _of_early_read(self, read: EarlyRead, conditionals: dict[Statement, Certainty]) -> Certainty:
        """`conditionals` are those that came before the read."""
        found = self._if_lacking(read.name, read.found, read.statement and read.statement.span, {})
        for each in self._config.definitions_of(read.name) if conditionals else ():
            if each.branch is not None and self._positions[each] < read.position:
                arms = each.branch.lineage()
                found |= Certainty.joined(conditionals.get(arm.opening, CERTAIN) for arm in arms)
        return found

    def _if_lacking(
        self, name: str, found: Definition | None, span: Span | None, mentions: Mapping[str, Span]
    ) -> Certainty:
        """A name of HTCondor's counts only if the site writes it: at `span`, or else in `mentions`.

        HTCondor's defaults and templates use many that are not set, and so do a base's transforms.
        """
        if not _is_unset(found) or not re.fullmatch(_NAME, name):
            return CERTAIN
        key = name.upper()
        place = span if span and self._is_own(span) and key in _words(span.text) else mentions.get(key)
        if place is None and (is_htcondors(name) or key in self._optional_names):
            return CERTAIN
        return self.undefined(name, place or span)

    def _is_own(self, span: Span) -> bool:
        return span.file.editable and span.file not in self._config.base_files

    @cached_property
    def _optional_names(self) -> set[str]:
        """The words of the `use` templates that were applied, and of a base's blocks."""
        written = {step.statement for step in self._config.steps}
        statements = [each.statement for each in self._config.definitions]
        statements += [each.statement for each in self._early_reads]
        theirs = (
            each
            for each in filter(None, statements)
            if each not in written or (each.closing and not self._is_own(each.span))
        )
        return {word for each in theirs for word in _words(each.value.text)}

    @cached_property
    def _mentions(self) -> dict[str, Span]:
        """The first statement of the site's own that uses each upper-case name."""
        found: dict[str, Span] = {}
        for statement, _, _ in self._config.steps:
            text = statement.value.text
            is_free_form = statement.kind in CONDITIONALS or statement.kind is StatementKind.USE
            if self._is_own(statement.span):
                for name in _words(text) if is_free_form else names_mentioned(text):
                    found.setdefault(name, statement.span)
        return found


def _words(text: str) -> list[str]:
    return re.findall(_NAME, reveal(text).upper())


def _is_unset(definition: Definition | None) -> bool:
    return definition is None or (definition.provider is Provider.DEFAULT and not definition.rope.size)


def _names_a_source(statement: Statement) -> bool:
    return statement.kind is StatementKind.INCLUDE or statement.name.text.upper().startswith("LOCAL_CONFIG_")


def _extends_nothing(definition: Definition) -> bool:
    """Whether the site builds on an earlier value that it never gave. A list may well start empty."""
    if not definition.extends or definition.previous or definition.provider is not Provider.FILE:
        return False
    text, kind = definition.written.text, knob_kind(definition.knob)
    uses = self_references(text, (definition.key, definition.knob))
    if any(isinstance(part, Paste) for part in definition.rope.parts) or all(
        use.default_start for use in uses
    ):
        return False
    rest = re.sub(INNERMOST_MACRO, "", text).strip()
    return not (kind.is_list or kind.is_for_a_shell or rest.startswith("[") or not re.search(_NO_LIST, rest))
