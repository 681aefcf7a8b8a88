"""The tree of a parsed ClassAd expression.

Nodes are shared between callers and never change; they compare by identity. `start` and `end` are
offsets into the text that was parsed. A tree can be deeper than Python's
stack: use `walk`, or recurse under `condorlint.classad.stack.with_deep_stack`.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import Final, NamedTuple

from condorlint.classad.values import Scalar, truth


class Syntax(Enum):
    OLD = "old"  # knobs and long-form ads: a string's only escape is \"
    NEW = "new"  # C escapes


class Scope(Enum):
    BARE = "bare"
    MY = "my"
    TARGET = "target"
    OTHER = "other"  # JOB.x, SomeAd.x, .x

    __hash__ = object.__hash__  # Enum's own is slow, and every reference is looked up by its scope.


_SCOPES = {"my": Scope.MY, "self": Scope.MY, "target": Scope.TARGET, "other": Scope.TARGET}
STRING_LITERAL = r'"(?:\\.|[^"\\])*"'  # as a pattern, for text that need not parse
BUILT_IN_NAMES = frozenset(("my", "self", "parent", "root", "toplevel", "currenttime"))  # No ad lacks these.
MATCH_NAMES = frozenset(("target", "other", "ad", "left", "right"))  # In a match, these name its two ads.
EQUALITIES = ("==", "!=", "=?=", "=!=")
ORDERINGS = ("<", "<=", ">", ">=")
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}  # for operands that change places
COMPARISONS = EQUALITIES + ORDERINGS
WORD_OPERATORS = {"is": "=?=", "isnt": "=!="}


class Node:
    __slots__ = ("end", "start")

    start: int
    end: int


class Literal(Node):
    """A constant. A minus sign that touches a number is part of it.

    `2K` and `relTime("02:00")` print as something other than their value: as `shown`, then `unit`.
    """

    __slots__ = ("shown", "unit", "value")

    def __init__(
        self, start: int, end: int, value: Scalar, shown: Scalar | None = None, unit: str = ""
    ) -> None:
        self.start, self.end = start, end
        self.value: Final = value
        self.shown: Final = value if shown is None else shown
        self.unit: Final = unit


class Hole(Node):
    """An operand with unknown text in it. `text` is all of it as written, quotes included."""

    __slots__ = ("text",)

    def __init__(self, start: int, end: int, text: str) -> None:
        self.start, self.end = start, end
        self.text: Final = text


class Reference(Node):
    """`name` or `prefix.name`. The prefix is None for a bare name and empty for `.name`."""

    __slots__ = ("name", "name_start", "prefix", "scope")

    def __init__(
        self, start: int, end: int, name: str, prefix: str | None = None, name_start: int | None = None
    ) -> None:
        self.start, self.end = start, end
        self.name: Final = name
        self.name_start: Final = start if name_start is None else name_start
        self.prefix: Final = prefix
        self.scope: Final = Scope.BARE if prefix is None else _SCOPES.get(prefix.lower(), Scope.OTHER)


class Selection(Node):
    """`base.name`, where the base is more than a bare name: `TARGET.a.b`, `f(x).b`."""

    __slots__ = ("base", "name")

    def __init__(self, start: int, end: int, base: Node, name: str) -> None:
        self.start, self.end = start, end
        self.base: Final = base
        self.name: Final = name


class Subscript(Node):
    __slots__ = ("base", "index")

    def __init__(self, start: int, end: int, base: Node, index: Node) -> None:
        self.start, self.end = start, end
        self.base: Final = base
        self.index: Final = index


class Parentheses(Node):
    __slots__ = ("inner",)

    def __init__(self, start: int, end: int, inner: Node) -> None:
        self.start, self.end = start, end
        self.inner: Final = inner


class Unary(Node):
    __slots__ = ("operand", "operator")

    def __init__(self, start: int, end: int, operator: str, operand: Node) -> None:
        self.start, self.end = start, end
        self.operator: Final = operator
        self.operand: Final = operand


class Chain(Node):
    """A run of binary operators of one precedence level, which group to the left.

    `operators[i]` stands between `operands[i]` and `operands[i + 1]`. `is` and `isnt` are
    given as `=?=` and `=!=`.
    """

    __slots__ = ("operands", "operators")

    def __init__(self, start: int, end: int, operands: tuple[Node, ...], operators: tuple[str, ...]) -> None:
        self.start, self.end = start, end
        self.operands: Final = operands
        self.operators: Final = operators


class Conditional(Node):
    __slots__ = ("condition", "otherwise", "then")

    def __init__(self, start: int, end: int, condition: Node, then: Node, otherwise: Node) -> None:
        self.start, self.end = start, end
        self.condition: Final = condition
        self.then: Final = then
        self.otherwise: Final = otherwise


class Elvis(Node):
    """`preferred ?: fallback`. It is `tight` where it binds before every other operator."""

    __slots__ = ("fallback", "preferred", "tight")

    def __init__(self, start: int, end: int, preferred: Node, fallback: Node, tight: bool) -> None:
        self.start, self.end = start, end
        self.preferred: Final = preferred
        self.fallback: Final = fallback
        self.tight: Final = tight


class Call(Node):
    """A function call. The name spans `start` to `name_end`."""

    __slots__ = ("arguments", "name", "name_end")

    def __init__(self, start: int, end: int, name: str, name_end: int, arguments: tuple[Node, ...]) -> None:
        self.start, self.end = start, end
        self.name: Final = name
        self.name_end: Final = name_end
        self.arguments: Final = arguments


class ListNode(Node):
    __slots__ = ("items",)

    def __init__(self, start: int, end: int, items: tuple[Node, ...]) -> None:
        self.start, self.end = start, end
        self.items: Final = items


class AdAttribute(NamedTuple):
    name: str
    value: Node
    start: int = 0  # of the name


class AdNode(Node):
    """`[a = 1; b = 2]`, in written order and with repeated names kept; the last one wins."""

    __slots__ = ("attributes",)

    def __init__(self, start: int, end: int, attributes: tuple[AdAttribute, ...]) -> None:
        self.start, self.end = start, end
        self.attributes: Final = attributes


def children(node: Node) -> tuple[Node, ...]:
    """The nodes directly below `node`, in written order."""
    if isinstance(node, (Literal, Reference, Hole)):
        return ()
    if isinstance(node, Chain):
        return node.operands
    if isinstance(node, Parentheses):
        return (node.inner,)
    if isinstance(node, Call):
        return node.arguments
    if isinstance(node, Unary):
        return (node.operand,)
    if isinstance(node, Conditional):
        return (node.condition, node.then, node.otherwise)
    if isinstance(node, Elvis):
        return (node.preferred, node.fallback)
    if isinstance(node, Selection):
        return (node.base,)
    if isinstance(node, Subscript):
        return (node.base, node.index)
    if isinstance(node, ListNode):
        return node.items
    assert isinstance(node, AdNode)
    return tuple(attribute.value for attribute in node.attributes)


def walk(node: Node) -> Iterator[Node]:
    """`node` and all below it, in written order, parents first."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(children(node)))


def without_parentheses(node: Node) -> Node:
    while isinstance(node, Parentheses):
        node = node.inner
    return node


def string_of(node: Node) -> str | None:
    """The text of a string literal, however it is parenthesised."""
    node = without_parentheses(node)
    return node.value if isinstance(node, Literal) and isinstance(node.value, str) else None


def flattened(node: Node, operator: str) -> list[Node]:
    """The terms that `&&` or `||` joins, however they are parenthesised; else just `node`."""
    terms = []
    pending = [node]
    while pending:
        node = without_parentheses(pending.pop())
        if isinstance(node, Chain) and node.operators[0] == operator:
            pending.extend(reversed(node.operands))
        else:
            terms.append(node)
    return terms


def is_if_then_else(node: Node) -> bool:
    return isinstance(node, Call) and len(node.arguments) == 3 and node.name.lower() == "ifthenelse"


def shape(node: Node) -> tuple[object, ...]:
    """A key that is equal for the same expression, however it is spaced and wherever it stands."""
    return tuple((type(each), len(children(each)), label(each)) for each in walk(node))


def loose_shape(node: Node, *, ignores_my: bool = False) -> tuple[object, ...]:
    """Like `shape`, but ignore needless parentheses, the case of names and how a constant is spelt."""

    def loose_label(each: Node) -> object:
        if isinstance(each, Literal):
            return repr(each.value)
        if isinstance(each, Reference) and ignores_my and each.scope is Scope.MY:
            return repr((None, each.name)).lower()
        return each.text if isinstance(each, Hole) else repr(label(each)).lower()

    parts = (each for each in walk(node) if not isinstance(each, Parentheses))
    return tuple((type(each), len(children(each)), loose_label(each)) for each in parts)


def label(node: Node) -> object:
    """What tells a node from others of its type, apart from its children."""
    if isinstance(node, Literal):
        return repr(node.value), repr(node.shown), node.unit
    if isinstance(node, Reference):
        return node.prefix, node.name
    if isinstance(node, (Selection, Call)):
        return node.name
    if isinstance(node, Chain):
        return node.operators
    if isinstance(node, Unary):
        return node.operator
    if isinstance(node, AdNode):
        return tuple(attribute.name for attribute in node.attributes)
    return node.text if isinstance(node, Hole) else None


def is_true_literal(node: Node) -> bool:
    """Whether `node` is a constant that counts as true, such as `true`, `1` or `(true)`."""
    node = without_parentheses(node)
    return isinstance(node, Literal) and truth(node.value) is True


def is_constant(node: Node) -> bool:
    """Whether `node` is a literal, or a list of nothing but such constants."""
    return all(map(is_constant, node.items)) if isinstance(node, ListNode) else isinstance(node, Literal)
