"""Atoms: the tests at the leaves of a condition, and what the solver knows about each."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.functions.registry import find_function, signature_of
from condorlint.classad.functions.string_lists import member_delimiters, split_at
from condorlint.classad.patterns import compile_pattern
from condorlint.classad.pcre.scanner import PatternError, UnsupportedPattern
from condorlint.classad.solver import languages
from condorlint.classad.solver.automata import Automaton, find_string
from condorlint.classad.solver.budget import Budget
from condorlint.classad.solver.regular import read_pattern
from condorlint.classad.strings import from_bytes, to_bytes
from condorlint.classad.tree import COMPARISONS, MIRRORED, Node
from condorlint.classad.values import (
    ERROR,
    UNDEFINED,
    AbsTime,
    AdValue,
    ListValue,
    RelTime,
    Scalar,
    Special,
    Value,
    truth,
)

# The outcomes of a test, as sets.
IS_TRUE, IS_FALSE, IS_UNDEFINED, IS_ERROR = 1, 2, 4, 8
IS_BOOLEAN = IS_TRUE | IS_FALSE
ANY_OUTCOME = IS_BOOLEAN | IS_UNDEFINED | IS_ERROR
OUTCOME_VALUES: tuple[Scalar, ...] = (True, False, UNDEFINED, ERROR)  # in the order of their bits

TYPE_TESTS: dict[str, tuple[type, ...]] = {
    "isundefined": (),
    "iserror": (),
    "isstring": (str,),
    "isinteger": (int,),
    "isreal": (float,),
    "isboolean": (bool,),
    "islist": (ListValue,),
    "isclassad": (AdValue,),
    "isabstime": (),
    "isreltime": (),
}
LARGEST_NUMBER = 2**51  # up to here, integers and the halves between them are exact as reals
_FOLDS = {"toLower": languages.TO_LOWER, "toUpper": languages.TO_UPPER}
_LONGEST_BOUND = 200
_PRINTED_TYPES: frozenset[type] = frozenset((int, float, ListValue, AdValue, AbsTime, RelTime))


class Atom(NamedTuple):
    """One test of attributes, such as `Memory > 1024`.

    Its outcome depends only on how its attribute compares with `constants`, unless it is `opaque` or the
    attribute has one of `open_types`.
    """

    term: Node
    attributes: tuple[str, ...]
    constants: tuple[Scalar, ...] = ()
    types: tuple[type, ...] = ()  # that the test expects of its attribute
    fold: bytes | None = None  # the table of a toLower or toUpper around the attribute
    language: Automaton | None = None  # the strings for which the test is true
    # The types whose values can make the test true or false, whatever the constants are.
    open_types: frozenset[type] = frozenset()
    outcomes: int = IS_BOOLEAN  # its possible outcomes where `constants` do not settle it
    opaque: bool = False  # The solver does not understand it; `constants` are only values to try.


def outcome_of(value: Value) -> int:
    """Return the outcome bit for a value's truth, or all the bits if the value is unknown."""
    verdict = truth(value)
    return 1 << OUTCOME_VALUES.index(verdict) if isinstance(verdict, (bool, Special)) else ANY_OUTCOME


class AtomReader:
    """Turns terms into atoms.

    A term has only bare references, standard function names and no conditionals.
    """

    def __init__(self, version: Version, budget: Budget) -> None:
        self._delimiters = to_bytes(member_delimiters(version))
        self._version = version
        self._budget = budget

    def read(self, term: Node) -> Atom:
        atom = None
        if isinstance(term, tree.Reference):
            atom = Atom(term, (term.name,), (0,), (bool,))
        elif isinstance(term, tree.Chain) and term.operators[0] in COMPARISONS:
            atom = self._comparison(term)
        elif isinstance(term, tree.Call):
            atom = self._call(term)
        return atom or self._opaque(term)

    def _comparison(self, term: tree.Chain) -> Atom | None:
        (operator,), (subject, other) = term.operators, term.operands
        if isinstance(subject, tree.Literal):
            operator, subject, other = MIRRORED.get(operator, operator), other, subject
        if not isinstance(other, tree.Literal):
            return None
        if operator not in MIRRORED or not isinstance(other.value, str):
            return _against_constants(term, subject, [other.value])
        if len(other.value) > _LONGEST_BOUND:
            return None
        return _in_language(term, subject, languages.ordered(operator, to_bytes(other.value), self._budget))

    def _call(self, term: tree.Call) -> Atom | None:
        name, arguments = term.name.lower(), term.arguments
        if name in TYPE_TESTS:
            atom = _against_constants(term, arguments[0], [])
            return atom and atom._replace(types=TYPE_TESTS[name])
        if name in ("member", "identicalmember"):
            return _list_member(term)
        options = _string(arguments[2]) if len(arguments) == 3 else None
        if len(arguments) != 2 and options is None:
            return None
        if name == "regexp":
            return self._regexp(term, options or b"")
        if name in ("stringlistmember", "stringlistimember"):
            delimiters = self._delimiters if options is None else options
            return self._string_list_member(term, delimiters) if delimiters else None
        return None

    def _regexp(self, term: tree.Call, options: bytes) -> Atom | None:
        text, subject = _string(term.arguments[0]), term.arguments[1]
        if text is None or b"x" in options:
            return None
        if _is_invalid(from_bytes(text)):
            return _against_constants(term, subject, [])
        pattern, exact = read_pattern(text, caseless=b"i" in options)
        return (
            _in_language(term, subject, Automaton(pattern, _fold(subject), self._budget)) if exact else None
        )

    def _string_list_member(self, term: tree.Call, delimiters: bytes) -> Atom | None:
        item, items = _string(term.arguments[0]), _string(term.arguments[1])
        if items is not None:
            members = filter(None, map(bytes.strip, split_at(items, delimiters)))
            return _against_constants(term, term.arguments[0], map(from_bytes, members))
        if item is None or delimiters.lower() != delimiters.upper():
            return None
        if not item or item != item.strip().translate(None, delimiters):  # in no list
            return _against_constants(term, term.arguments[1], [])
        caseless = term.name == "stringListIMember"
        fold = languages.TO_LOWER if caseless else _fold(term.arguments[1])
        language = languages.listing(item.lower() if caseless else item, delimiters, fold, self._budget)
        return _in_language(term, term.arguments[1], language)

    def _opaque(self, term: Node) -> Atom:
        nodes = list(tree.walk(term))
        attributes = tuple(dict.fromkeys(node.name for node in nodes if isinstance(node, tree.Reference)))
        calls = [node for node in nodes if isinstance(node, tree.Call)]
        constants = [hint for call in calls for hint in self._matching_strings(call)]
        constants += (
            node.value for node in nodes if isinstance(node, tree.Literal) and _is_plain(node.value)
        )
        types: list[type] = [type(value) for value in constants]
        if calls:
            types += (str, int)
        outcomes = ANY_OUTCOME if self._can_be_boolean(term) else IS_UNDEFINED | IS_ERROR
        return Atom(term, attributes, tuple(constants), tuple(types), outcomes=outcomes, opaque=True)

    def _can_be_boolean(self, term: Node) -> bool:
        function = find_function(term.name, self._version) if isinstance(term, tree.Call) else None
        return function is None or not signature_of(function).returns.isdisjoint((bool, int, float))

    def _matching_strings(self, call: tree.Call) -> list[Scalar]:
        text = _string(call.arguments[0]) if "regexp" in call.name.lower() else None
        if text is None:
            return []
        automaton = Automaton(read_pattern(text, caseless=False)[0], None, self._budget)
        found = find_string([(automaton, True)], self._budget)
        return [] if found is None else [from_bytes(found)]


def _string(node: Node) -> bytes | None:
    return to_bytes(node.value) if isinstance(node, tree.Literal) and isinstance(node.value, str) else None


def _is_invalid(pattern: str) -> bool:
    try:
        compile_pattern(pattern)
    except (PatternError, UnsupportedPattern) as problem:
        return isinstance(problem, PatternError)
    return False


def _is_plain(value: Scalar) -> bool:
    return isinstance(value, str) or (isinstance(value, (int, float)) and abs(value) <= LARGEST_NUMBER)


def _fold(subject: Node) -> bytes | None:
    return _FOLDS.get(subject.name) if isinstance(subject, tree.Call) else None


def _on_attribute(term: Node, subject: Node) -> Atom | None:
    """Return an atom with no constants yet if `subject` is an attribute, bare or in toLower or toUpper."""
    fold = _fold(subject)
    reference = tree.children(subject)[0] if fold else subject
    return Atom(term, (reference.name,), fold=fold) if isinstance(reference, tree.Reference) else None


def _against_constants(term: Node, subject: Node, values: Iterable[Scalar]) -> Atom | None:
    atom = _on_attribute(term, subject)
    constants = tuple(value for value in values if not isinstance(value, Special))
    if atom is None or not all(map(_is_plain, constants)):
        return None
    # toLower and toUpper print any other type, but that text has a `(` or starts with no letter.
    strings = (value for value in constants if isinstance(value, str))
    is_open = atom.fold and any("(" in text or not text[:1].isalpha() for text in strings if text)
    types = tuple(dict.fromkeys(map(type, constants)))
    return atom._replace(
        constants=constants, types=types, open_types=_PRINTED_TYPES if is_open else frozenset()
    )


def _in_language(term: Node, subject: Node, language: Automaton) -> Atom | None:
    atom = _on_attribute(term, subject)
    if atom is None:
        return None
    open_types = _PRINTED_TYPES | {str} if atom.fold else frozenset({str})
    return atom._replace(types=(str,), language=language, open_types=open_types)


def _list_member(term: tree.Call) -> Atom | None:
    item, items = term.arguments
    if isinstance(items, tree.ListNode):
        values = [each.value for each in items.items if isinstance(each, tree.Literal)]
        return _against_constants(term, item, values) if len(values) == len(items.items) else None
    if isinstance(item, tree.Literal) and isinstance(items, tree.Reference):
        return Atom(term, (items.name,), types=(ListValue,), open_types=frozenset({ListValue}))
    return None
