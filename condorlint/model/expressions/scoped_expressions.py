"""Every expression of a site, in knobs, routes and transforms alike, with the ads that it sees."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from condorlint.catalog.knobs import find_knob
from condorlint.catalog.scopes import ExpressionKnob, expression_knob
from condorlint.classad import tree
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.references import references
from condorlint.classad.tree import Node, Syntax
from condorlint.config.expansion import Expansion
from condorlint.model.expressions.knob_expressions import Expression, possible_expressions, trail_of
from condorlint.model.knobs.values import KnobValue, knob_values
from condorlint.model.scripts.scripts import scripts
from condorlint.model.scripts.transform_bodies import Body
from condorlint.project.site import Site, per_site
from condorlint.source.characters import shorten
from condorlint.source.files import Span
from condorlint.source.traced import Traced
from condorlint.transform.expressions import EVALUATING, STORING
from condorlint.transform.statements import Command, Keyword

_MATCHED_WITH = {"slot": "job", "job": "slot"}
# What HTCondor expects of the job attributes that it evaluates: the result, and the ad that is TARGET.
_JOB_POLICY: dict[str, tuple[str, str | None]] = {
    "requirements": ("boolean", "slot"),
    "rank": ("number", "slot"),
    **dict.fromkeys(
        ("periodichold", "periodicrelease", "periodicremove", "periodicvacate", "onexithold", "onexitremove"),
        ("boolean", None),
    ),
}


class ScopedExpression:
    """`my`, `target` and `result` take the values of the columns of `expression_knobs.tsv`."""

    knob: ExpressionKnob | None = None
    body: Body | None = None
    keyword: Keyword | None = None  # of the statement in `body`
    attribute: str | None = None  # the one that a list publishes, or a statement sets
    expansion: Expansion | None = None
    syntax = Syntax.OLD
    my = "job"
    target: str | None = None
    result = "any"
    node: Node | None = None  # None if it does not parse
    error: ParseError | None = None
    when_unparsable = ""  # as a clause

    def __init__(self, name: str, value: KnobValue, written: Traced, text: Traced) -> None:
        self.name = name  # as messages give it: "START", "SET Queue in route Local"
        self.value = value
        self.version = value.config.version
        self.written = written
        self.text = text

    @cached_property
    def nodes(self) -> list[Node]:
        """In written order, parents first."""
        return [] if self.node is None else list(tree.walk(self.node))

    @cached_property
    def references(self) -> list[tree.Reference]:
        return [] if self.node is None else [use.node for use in references(self.node)]

    @cached_property
    def calls(self) -> list[tree.Call]:
        return [node for node in self.nodes if isinstance(node, tree.Call) and node.name.isascii()]

    @cached_property
    def chains(self) -> list[tree.Chain]:
        return [node for node in self.nodes if isinstance(node, tree.Chain)]

    @cached_property
    def leftover(self) -> str:
        """The text after the expression that HTCondor ignores, unless it is a comment."""
        rest = "" if self.node is None else self.text.text[self.node.end :].strip()
        return "" if rest.startswith(("//", "/*", "#")) else rest

    @property
    def is_read_whole(self) -> bool:
        """Whether it parses, up to any stray closing marks, so that the tree is what the author wrote."""
        return self.node is not None and not self.leftover.strip(");} ")

    @property
    def falls_back_to_text(self) -> bool:
        return self.knob is not None and self.knob.falls_back_to_text

    @property
    def may_be_plain_text(self) -> bool:
        """Whether the knob is documented to take text that is no expression, as MOUNT_UNDER_SCRATCH is."""
        return self.falls_back_to_text and not self.name.upper().endswith("_EXPR")

    @property
    def is_negotiated(self) -> bool:
        """Whether the negotiator evaluates it for each slot that it considers."""
        if self.knob is not None:
            return "negotiator" in self.knob.evaluators and "slot" in (self.my, self.target)
        return self.keyword in STORING and (self.attribute or "").lower() in ("requirements", "rank")

    def source(self, node: Node) -> str:
        """The text of `node`, to quote in a message."""
        return shorten(self.text.text[node.start : node.end])

    def trail(self, start: int, end: int) -> list[Span]:
        """From the expression's own lines, through each macro, to the text itself."""
        return trail_of(self.text.origin(start, end), self.value.definition)


@per_site
def scoped_expressions(site: Site) -> list[ScopedExpression]:
    in_bodies = (expression for script in scripts(site) for expression in _of_body(script.body))
    return [*map(_of_knob, possible_expressions(site)), *in_bodies]


@per_site
def sound_expressions(site: Site) -> list[ScopedExpression]:
    """Those whose trees are worth judging. A lone word in a knob that also takes plain text is not."""
    return [
        each
        for each in scoped_expressions(site)
        if each.is_read_whole and not (each.may_be_plain_text and "(" not in each.text.text)
    ]


def computed_numbers(site: Site) -> Iterator[ScopedExpression]:
    """The knobs that take a plain number, and get it by arithmetic on macros."""
    for value in knob_values(site):
        definition = value.definition
        if "$" not in definition.written.text or not re.search(r"[*/%-]", definition.written.text):
            continue
        knob = None if expression_knob(definition.knob) else find_knob(definition.knob)
        if knob is not None and knob.type in ("int", "long", "double"):
            found = ScopedExpression(definition.name, value, definition.written, value.text)
            with suppress(ParseError):
                found.node = parse(value.text.text, found.version)
                yield found


def _of_knob(expression: Expression) -> ScopedExpression:
    value, knob = expression.value, expression.knob
    found = ScopedExpression(expression.name, value, value.definition.written, expression.text)
    found.knob, found.expansion = knob, value.expansion
    found.node, found.error = expression.node, expression.error
    found.when_unparsable = expression.when_unparsable()
    if knob is not None:
        found.my, found.target, found.result = knob.my, knob.target, knob.result
    else:
        ads = {listing.kind.ad for listing in expression.listings}
        found.attribute = re.sub(r"(?i)^SLOT(?:_TYPE_)?\d+_", "", expression.name.rpartition(".")[2])
        found.my = ads.pop() if len(ads) == 1 else "any"
        found.target = _MATCHED_WITH.get(found.my, "any")
    return found


def _of_body(body: Body) -> Iterator[ScopedExpression]:
    transform = body.transform
    if transform.requirements is not None and transform.condition is not None:
        text = transform.requirements
        found = ScopedExpression(f"REQUIREMENTS of {body.title}", body.value, text, text)
        found.body, found.keyword, found.node = body, Keyword.REQUIREMENTS, transform.condition
        found.result = "boolean"
        yield found
    for command in transform.commands():
        if command.keyword in STORING + EVALUATING and command.problem is None:
            yield _of_command(body, command)


def _of_command(body: Body, command: Command) -> ScopedExpression:
    name = f"{command.keyword.value} {shorten(command.target.text)} in {body.title}"
    found = ScopedExpression(name, body.value, command.value, body.expanded(command.value))
    found.body, found.keyword, found.expansion = body, command.keyword, body.expansions.get(command.value)
    found.when_unparsable = "the line is skipped"
    found.attribute = None if command.keyword is Keyword.EVALMACRO else command.target.text
    is_stored = command.keyword in STORING
    if is_stored:
        found.result, found.target = _JOB_POLICY.get(command.target.text.lower(), ("any", "slot"))
    else:
        found.syntax = Syntax.NEW
    try:
        found.node = parse(found.text.text, found.version, syntax=found.syntax, prefix=not is_stored)
    except ParseError as error:
        found.error = error
    return found
