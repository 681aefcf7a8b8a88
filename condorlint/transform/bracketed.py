"""The old syntax: a route or transform written as an ad, `[ set_A = 1; ... ]`, which becomes statements."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.tree import AdNode, Literal, Node, Syntax, string_of
from condorlint.classad.unparser import unparse
from condorlint.classad.values import Value
from condorlint.config.rope import standing_for
from condorlint.source.errors import LimitError, limit_at
from condorlint.source.files import Span
from condorlint.source.holes import has_hole, hole
from condorlint.source.traced import Traced
from condorlint.transform.flattening import as_ad, flatten, own_references
from condorlint.transform.parser import parse_transform
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem
from condorlint.transform.statements import Transform, TransformStatement, UnknownLine

_BRACKET_OR_SKIPPED = r"""(?s)[][]|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|//[^\n]*|/\*.*?(?:\*/|\Z)"""
EDIT_PREFIXES = ("copy_", "delete_", "set_", "eval_set_")  # in the order they run
_LIFTED = ("requirements", "targetuniverse")
FLATTENED_SETTINGS = frozenset(
    ("editjobinplace", "failureratethreshold", "jobfailuretest", "jobshouldbesandboxed",
     "overrideroutingentry", "sharedx509userproxy", "usesharedx509userproxy")
)  # fmt: skip


class Field(NamedTuple):
    """An attribute of a bracketed ad."""

    name: Traced
    value: Traced
    node: Node


class Bracketed(NamedTuple):
    text: Traced
    fields: dict[str, Field]  # by lower-case name
    end: int  # where HTCondor stops reading, which after a syntax error is inside the ad
    problem: TransformProblem | None = None
    is_unknown: bool = False  # Unknown text keeps it from being read.


def is_bracketed(body: Traced) -> bool:
    return body.text.lstrip().startswith(("[", "/*"))


def read_bracketed(source: Traced, start: int, version: Version) -> Bracketed:
    """Read the ad that starts at `start` of the expanded `source`."""
    end = _closing(source.text, start)
    text = source.slice(start, end)
    try:
        node = parse(text.text, version, syntax=Syntax.NEW)
        if not isinstance(node, AdNode):
            raise ParseError("it does not start with `[`", node.start, node.end)
    except ParseError as error:
        if has_hole(text.text):
            return Bracketed(text, {}, end, is_unknown=True)
        message, span = f"the ad does not parse: {error.message}", text.span(error.start, error.end)
        problem = TransformProblem(TransformFault.INVALID_AD, Consequence.ROUTE_DROPPED, message, span)
        return Bracketed(text, {}, start + error.end, problem)
    fields: dict[str, Field] = {}
    for name, value, at in node.attributes:
        written = standing_for(text, at, at + len(name), name)
        fields[name.lower()] = Field(written, text.slice(value.start, value.end), value)
    return Bracketed(text, fields, end)


def _closing(text: str, start: int) -> int:
    depth = 0
    for token in re.compile(_BRACKET_OR_SKIPPED).finditer(text, start):
        depth += (token[0] == "[") - (token[0] == "]")
        if token[0] == "]" and depth <= 0:
            return token.end()
    return len(text)


def parse_bracketed(name: str, body: Traced, version: Version, span: Span | None = None) -> Transform:
    """Parse an expanded `body` that `is_bracketed` into a transform. Text after the ad is ignored."""
    transform = convert(name, read_bracketed(body, 0, version), {}, version)
    return transform._replace(name=name, span=transform.span if span is None else span)


def convert(name: str, ad: Bracketed, defaults: Mapping[str, Field], version: Version) -> Transform:
    """Return the transform for `ad` laid over `defaults`. It is called `name` unless the ad has a Name."""
    span = ad.text.span()
    if ad.problem is not None or ad.is_unknown:
        unknown: list[TransformStatement] = [UnknownLine(ad.text)] if ad.is_unknown else []
        return Transform(name, span, unknown, None, None, None, Traced(), ad.problem, True)
    converter = _Converter({**defaults, **ad.fields}, version)
    try:
        own_name, lines = converter.value_of("name"), converter.lines()
    except LimitError as error:
        raise limit_at(span, error.cause) from None
    body = Traced.join([part for line in lines for part in (line, Traced("\n"))])
    transform = parse_transform(own_name if isinstance(own_name, str) else name, body, version, span)
    return transform._replace(is_bracketed=True)


class _Converter:
    def __init__(self, fields: dict[str, Field], version: Version) -> None:
        self._fields = dict(sorted(fields.items()))
        self._nodes = {key: field.node for key, field in fields.items()}
        self._version = version
        self._lent: dict[str, str] = {}  # own attributes that are left in `eval_set_` expressions

    def value_of(self, key: str) -> Value | None:
        node = self._nodes.get(key)
        if node is None or isinstance(node, Literal):
            return None if node is None else node.value
        return Evaluator(self._version).evaluate(node, as_ad(self._nodes, self._version))

    def lines(self) -> list[Traced]:
        """Return the statements that do what the ad's fields say.

        Attributes that `eval_set_` still needs are put into the job for as long as that takes.
        """
        settings = {key: self._setting(key) for key in self._fields if not key.startswith(EDIT_PREFIXES)}
        *early, evaluated = (
            [self._edit(prefix, key) for key in self._fields if key.startswith(prefix)]
            for prefix in EDIT_PREFIXES
        )
        lent = [
            (name, self._fields[key])
            for key, name in sorted(self._lent.items())
            if settings.get(key) and key not in _LIFTED and f"set_{key}" not in self._fields
        ]
        lending = [_line(f"SET {name} ", field, _reference_to(name, field)) for name, field in lent]
        returning = [_line(f"DELETE {name}", field, "") for name, field in lent]
        lines = chain(settings.values(), *early, lending, evaluated, returning)
        return [line for line in lines if line is not None]

    def _flat(self, node: Node, target_becomes: str | None) -> str:
        return unparse(flatten(node, self._nodes, target_becomes, self._version))

    def _setting(self, key: str) -> Traced | None:
        field = self._fields[key]
        if key == "requirements":
            return _line("REQUIREMENTS ", field, self._flat(field.node, None))
        if key == "targetuniverse":
            universe = self.value_of(key)
            if has_hole(field.value.text):
                return _line("UNIVERSE ", field, hole("TargetUniverse"))
            return _line("UNIVERSE ", field, str(universe)) if type(universe) is int and universe else None
        if key in FLATTENED_SETTINGS:
            text = self._flat(field.node, "MY")
        elif key != "gridresource" and (string := string_of(field.node)) is not None:
            text = string
        else:
            text = unparse(field.node)
        return _line(f"{field.name.text} = ", field, text) if text and key != "name" else None

    def _edit(self, prefix: str, key: str) -> Traced | None:
        field = self._fields[key]
        head = f"{prefix.replace('_', '').upper()} {field.name.text[len(prefix) :]} "
        if prefix == "delete_":
            return _line(head, field, "")
        if prefix == "copy_":
            new_name = field.value.text if has_hole(field.value.text) else self.value_of(key)
            return _line(head, field, new_name) if isinstance(new_name, str) else None
        node = field.node
        if prefix == "eval_set_" and own_references(node, self._nodes):
            node = flatten(node, self._nodes, "MY", self._version)
            self._lent.update(own_references(node, self._nodes))
        return _line(head, field, unparse(node))


def _reference_to(name: str, field: Field) -> str:
    return f"$({name})" if string_of(field.node) is None else f'"$({name})"'


def _line(head: str, field: Field, value: str) -> Traced:
    """Return a statement whose `head` traces back to the field's name, and whose `value` to its value."""
    written = field.value
    traced = written if value == written.text else standing_for(written, 0, len(written), value)
    return Traced.join([standing_for(field.name, 0, len(field.name), head), traced])
