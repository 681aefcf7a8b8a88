"""The `show` dry-run: a knob's value, and the definitions and macros that led to it."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from fnmatch import fnmatchcase
from itertools import chain
from typing import NamedTuple

from condorlint.catalog.knobs import knob_names
from condorlint.config.configuration import Config
from condorlint.config.expansion import Expansion, MacroLookup
from condorlint.config.knobs import Definition, Provider
from condorlint.config.rope import Paste
from condorlint.dry_runs.basis import ConfigBasis, config_basis
from condorlint.model.printed import printed_values
from condorlint.source.certainty import Certainty
from condorlint.source.files import Span
from condorlint.source.suggestions import did_you_mean
from condorlint.transform.kinds import script_kind
from condorlint.transform.loading import load_transform
from condorlint.transform.statements import variables_in

_MAX_TREE_ROWS = 200


class DefinitionFate(Enum):
    WINS = "wins"
    EXTENDED = "extended"  # The winning definition includes this one's value.
    OVERRIDDEN = "overridden"
    NOT_TAKEN = "branch not taken"
    UNDECIDED = "branch may be taken"
    OTHER_READER = "for another daemon"


class DefinitionRecord(NamedTuple):
    definition: Definition
    fate: DefinitionFate
    variables: Sequence[Span] = ()  # the values that a template printed into it


class MacroRow(NamedTuple):
    """One line of the expansion tree."""

    depth: int
    is_last: bool  # among its parent's macros
    written: str
    value: str | None  # None if the name is not defined
    definition: Definition | None


class KnobHistory(NamedTuple):
    name: str
    value: str | None  # None if undefined or empty; HTCondor treats the two alike
    winner: Definition | None
    records: list[DefinitionRecord]  # in load order
    tree: list[MacroRow]
    is_tree_cut: bool
    certainty: Certainty
    suggestion: str = ""  # "did you mean ...?", for a name that nothing defines


class ShowResult(NamedTuple):
    basis: ConfigBasis
    reader: str  # the subsystem and local name that the configuration was read as
    histories: list[KnobHistory]
    are_named: bool  # The user named the knobs. Otherwise they are all those that the site sets.
    certainty: Certainty
    lacks_a_named_knob: bool = False  # or a pattern matches none that has a value


def show_knobs(config: Config, names: Sequence[str]) -> ShowResult:
    """With no `names`, show every knob that the site sets, even one that cannot be expanded.

    A name with `*` or `?` is a pattern.
    """
    found = [_histories_for(config, name) for name in names]
    if names:
        histories = list(chain(*found))
    else:
        histories = [_history(config, name) for name in _names_set_by_site(config)]
    reader = " ".join(filter(None, (config.options.subsystem, config.options.local_name)))
    certainty = Certainty.joined(each.certainty for each in histories)
    if not names or any(map(_is_pattern, names)):  # An unread source may set further knobs.
        certainty |= config.doubts.general
    lacks_one = any(all(each.value is None for each in own) for own in found)
    return ShowResult(config_basis(config), reader, histories, bool(names), certainty, lacks_one)


def _is_pattern(name: str) -> bool:
    return "*" in name or "?" in name


def _histories_for(config: Config, name: str) -> list[KnobHistory]:
    """A pattern means the knobs that the site sets or, if it sets none of them, those that have a default."""
    if not _is_pattern(name):
        return [_with_suggestion(config, history_of(config, name))]
    for candidates in (_names_set_by_site(config), sorted(knob_names(), key=str.lower)):
        matches = (each for each in candidates if fnmatchcase(each.upper(), name.upper()))
        histories = (_history(config, each) for each in matches)
        if found := [each for each in histories if _is_worth_showing(each)]:
            return found
    return [_history(config, name)]


def _is_worth_showing(history: KnobHistory) -> bool:
    return history.value is not None or any(
        each.definition.provider is not Provider.DEFAULT for each in history.records
    )


def history_of(config: Config, name: str) -> KnobHistory:
    """Raise `InputError` if HTCondor would exit or hang when it reads the knob."""
    config.value(name)
    return _history(config, name)


def _names_set_by_site(config: Config) -> list[str]:
    own = (Provider.FILE, Provider.TEMPLATE, Provider.COMMAND_LINE, Provider.ENVIRONMENT)
    names = {
        each.key: each.name for each in config.definitions if each.provider in own and each.taken is not False
    }
    return sorted(names.values(), key=str.lower)


def _with_suggestion(config: Config, history: KnobHistory) -> KnobHistory:
    if history.winner or history.records:
        return history
    known = (*_names_set_by_site(config), *knob_names())
    others = [name for name in known if name.upper() != history.name.upper()]
    return history._replace(suggestion=did_you_mean(history.name, others))


def _history(config: Config, name: str) -> KnobHistory:
    winner = config.definition(name)
    value = (winner and config.expansion_of(winner).value.text) or None
    default = config.default(name)
    definitions = [*([default] if default and default.rope.size else []), *config.definitions_of(name)]
    if "." in name:
        definitions = [each for each in definitions if each.key == name.upper()]
    included = _included(winner)
    visible = {"", *(each.upper() for each in (config.options.subsystem, config.options.local_name or ""))}
    records = [
        DefinitionRecord(
            each,
            _fate(each, winner, id(each.rope) in included, "." in name or each.prefix in visible),
            list(printed_values(each.written)),
        )
        for each in definitions
    ]
    rows = [] if winner is None else _tree(config, config.expansion_of(winner))
    certainty = _certainty(config, name, winner)
    return KnobHistory(
        name, value, winner, records, rows[:_MAX_TREE_ROWS], len(rows) > _MAX_TREE_ROWS, certainty
    )


def _certainty(config: Config, name: str, winner: Definition | None) -> Certainty:
    doubts = config.doubts
    if winner is None or (winner.provider is Provider.DEFAULT and not winner.rope.size):
        return doubts.unread_for([name]) | doubts.undefined(name, None) | doubts.of_definitions(name)
    expansion = config.expansion_of(winner)
    # A transform's own variables are no knobs, though `condor_config_val` expands them as such.
    is_script = doubts.may_lack_names and script_kind(winner.knob)
    variables = variables_in(load_transform(winner, config).statements) if is_script else {}
    return (
        config.unknowns.within(expansion.value.text)
        | doubts.unread_for(chain([name], (each.name for each in expansion.all_references())))
        | doubts.of_definitions(name)
        | doubts.of_expansion(expansion, lambda used: used.upper() in variables)
    )


def _included(winner: Definition | None) -> set[int]:
    found: set[int] = set()
    pending = [] if winner is None else [winner.rope]
    while pending:
        for part in pending.pop().parts:
            if isinstance(part, Paste) and id(part.value) not in found:
                found.add(id(part.value))
                pending.append(part.value)
    return found


def _fate(
    definition: Definition, winner: Definition | None, is_included: bool, is_visible: bool
) -> DefinitionFate:
    if definition is winner:
        return DefinitionFate.WINS
    if not definition.taken:
        return DefinitionFate.UNDECIDED if definition.taken is None else DefinitionFate.NOT_TAKEN
    if is_included:
        return DefinitionFate.EXTENDED
    return DefinitionFate.OVERRIDDEN if is_visible else DefinitionFate.OTHER_READER


def _tree(config: Config, top: Expansion) -> list[MacroRow]:
    """List the macros depth first. The macros inside a knob appear only under its first use."""
    rows: list[MacroRow] = []
    seen: set[str] = set()
    pending = _children(top, 0)
    while pending and len(rows) <= _MAX_TREE_ROWS:
        depth, is_last, (name, host, macro, value) = pending.pop()
        written = host.text[macro.start : macro.end]
        found = (None, None) if value is None else (value.value.text, config.definition(name))
        rows.append(MacroRow(depth, is_last, written, *found))
        if value is not None and name.upper() not in seen:
            seen.add(name.upper())
            pending += _children(value, depth + 1)
    return rows


def _children(expansion: Expansion, depth: int) -> list[tuple[int, bool, MacroLookup]]:
    """Return each distinct macro of `expansion` in reverse order, ready to be pushed on a stack."""
    distinct = {each.name.upper(): each for each in expansion.references}
    return [(depth, index == 0, each) for index, each in enumerate(reversed(distinct.values()))]
