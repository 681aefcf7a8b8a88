"""Rewording an old ad's expression for a statement. What need not change keeps its spelling and origin."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.references import references
from condorlint.classad.tree import STRING_LITERAL, Node, Scope, Syntax
from condorlint.classad.unparser import unparse
from condorlint.classad.values import UNDEFINED
from condorlint.migrate.comments import COMMENT
from condorlint.source.traced import Traced
from condorlint.transform.bracketed import Field
from condorlint.transform.expressions import parse_if_known
from condorlint.transform.flattening import flatten, own_references

_Change = tuple[int, int, Traced]
_OPERATIONS = (tree.Chain, tree.Unary, tree.Conditional, tree.Elvis)
_SPELLED_OTHERWISE = re.compile(rf"({STRING_LITERAL})|({COMMENT})|(?<![\w.])0[0-9A-Fa-fXx]+(?![\w.])")
_ESCAPE = re.compile(r"\\(?:[0-3][0-7]{2}|[0-7]{1,2}|[^nr])")
_ALWAYS_DEFINED = re.compile(r"is(?:undefined|error|string|integer|real|boolean|list|classad)|unparse")


class Rewording:
    """`attributes` are the fields of the ad with its defaults, by lower-case name."""

    def __init__(self, attributes: Mapping[str, Field], old: Version, new: Version) -> None:
        self._attributes = attributes
        self._nodes = {key: field.node for key, field in attributes.items()}
        self._old = old
        self._tightens = behaves(new, "tight-elvis") and not behaves(old, "tight-elvis")

    def node(self, text: Traced) -> Node:
        """Return the tree of reworded text, as the old version reads it."""
        try:
            return parse_if_known(text.text, self._old)
        except ParseError:
            return tree.Hole(0, len(text), text.text)

    def own_names(self, field: Field) -> Collection[str]:
        """Return the lower-case names of the ad's attributes that the field reads."""
        return own_references(field.node, self._nodes).keys()

    def stored(self, field: Field) -> Traced:
        """Return the value of a field that HTCondor takes as it is written."""
        return self._grouped(self._respelled(field.value))

    def flattened(self, field: Field) -> Traced:
        """Return the value with the ad's own attributes written in, and TARGET's as bare names."""
        text = self._inlined(field, ())
        # HTCondor's own flattening has quirks. Where they change the meaning, its result is the one to keep.
        wanted = Traced(unparse(flatten(field.node, self._nodes, None, self._old)))
        if self._meaning(text) != self._meaning(wanted) and not own_references(
            self.node(wanted), self._nodes
        ):
            text = wanted
        return self._grouped(text)

    def evaluated(self, field: Field) -> Traced:
        """Return the value of an `eval_set_`, which is flattened only if it reads the ad's attributes."""
        return self.flattened(field) if self.own_names(field) else self.stored(field)

    def renamed(self, text: Traced, new_name: Callable[[str], str]) -> Traced:
        """Return `text` with other names for the job's attributes."""
        uses = (use for use in references(self.node(text)) if use.scope in (Scope.BARE, Scope.MY))
        names = ((use.node, new_name(use.name)) for use in uses)
        return _changed(
            text, ((at.name_start, at.end, Traced(name)) for at, name in names if name != at.name)
        )

    def enclosed(self, text: Traced) -> Traced:
        """Return `text` as one operand."""
        if isinstance(self.node(text), _OPERATIONS):
            return Traced.join([Traced("("), text, Traced(")")])
        return text

    def _meaning(self, text: Traced) -> object:
        """Return a key that is equal if two texts differ only in constants that can be worked out."""
        node = self.node(text)
        return meaning_of(flatten(node, {}, None, self._old)), {use.name.lower() for use in references(node)}

    def _inlined(self, field: Field, active: tuple[str, ...]) -> Traced:
        text = self._respelled(field.value)
        root, changes = self.node(text), []
        whole = {root, *(each for node in tree.walk(root) for each in _free_standing(node))}
        for name, scope, node in references(root):
            key = name.lower()
            if scope is Scope.TARGET and (node.prefix or "").lower() == "target":
                changes.append((node.start, node.name_start, Traced()))
            elif scope in (Scope.BARE, Scope.MY) and key in self._attributes and key not in active:
                value = self._inlined(self._attributes[key], (*active, key))
                changes.append((node.start, node.end, value if node in whole else self.enclosed(value)))
        return _changed(text, changes)

    def _respelled(self, text: Traced) -> Traced:
        """Drop comments, and write escapes and octal numbers as HTCondor did when it converted the ad."""
        changes = []
        for token in _SPELLED_OTHERWISE.finditer(text.text):
            if token[1]:
                for escape in _ESCAPE.finditer(text.text, token.start() + 1, token.end() - 1):
                    if escape[0] != '\\"':
                        changes.append((*escape.span(), Traced(self._printed(f'"{escape[0]}"')[1:-1])))
            else:
                changes.append((*token.span(), Traced(" " if token[2] else self._printed(token[0]))))
        return _changed(text, changes)

    def _printed(self, literal: str) -> str:
        try:
            return unparse(parse(literal, self._old, syntax=Syntax.NEW))
        except ParseError:
            return literal

    def _grouped(self, text: Traced) -> Traced:
        """Put parentheses around the operands of `?:`, if it is to bind more tightly than it did."""
        if not self._tightens or "?" not in text.text:
            return text
        changes = []
        for node in tree.walk(self.node(text)):
            for operand in tree.children(node) if isinstance(node, tree.Elvis) else ():
                if isinstance(operand, _OPERATIONS) and not isinstance(operand, tree.Elvis):
                    changes += [
                        (operand.start, operand.start, Traced("(")),
                        (operand.end, operand.end, Traced(")")),
                    ]
        return _changed(text, changes)


def meaning_of(node: Node) -> tuple[object, ...]:
    """Return a key for comparing the two sides. HTCondor drops `MY.` when it flattens an old ad."""
    return tree.loose_shape(node, ignores_my=True)


def is_arithmetic(node: Node) -> bool:
    """Return whether the expression is arithmetic on literals or on unknown text."""
    return not any(isinstance(each, (tree.Reference, tree.Call)) for each in tree.walk(node))


def may_be_undefined(node: Node, defined: Collection[str]) -> bool:
    """`defined` holds the lower-case names of attributes that every job has."""
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, tree.Reference) and node.name.lower() not in defined:
            return True
        if isinstance(node, tree.Literal) and node.value is UNDEFINED:
            return True
        if isinstance(node, tree.Elvis):
            pending.append(node.fallback)
        elif not _is_a_test(node):
            pending += tree.children(node)
    return False


def _is_a_test(node: Node) -> bool:
    if isinstance(node, tree.Call):
        return _ALWAYS_DEFINED.fullmatch(node.name.lower()) is not None
    return isinstance(node, tree.Chain) and node.operators[-1] in ("=?=", "=!=")


def _free_standing(node: Node) -> tuple[Node, ...]:
    """Return the children of `node` that no operator touches."""
    return tree.children(node) if isinstance(node, (tree.Call, tree.Parentheses, tree.ListNode)) else ()


def _changed(text: Traced, changes: Iterable[_Change]) -> Traced:
    parts, settled = [], 0
    for start, end, replacement in sorted(changes, key=lambda each: each[:2]):
        parts += [text.slice(settled, start), replacement]
        settled = end
    return Traced.join([*parts, text.slice(settled)])
