"""One expression of a site."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Optional

from condorlint.catalog.scopes import ExpressionKnob
from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.expression import Expression, try_to_parse
from condorlint.classad.parser import ParseError
from condorlint.classad.references import references
from condorlint.classad.tree import Node, Syntax
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition
from condorlint.model.expressions.listings import Listing
from condorlint.model.knobs.values import KnobValue
from condorlint.model.lines.text import has_placeholder, ignored_after, loses_nothing
from condorlint.source.characters import shorten
from condorlint.source.files import Span
from condorlint.source.traced import Origin, Traced
from condorlint.transform.statements import STORING, Keyword

if TYPE_CHECKING:
    from condorlint.model.scripts.script import Script


class SiteExpression(Expression[Optional[Node]]):
    """An expression in a knob, a route or a transform, with the ads that it sees.

    `my`, `target` and `result` take the values of the columns of `expression_knobs.tsv`.
    """

    def __init__(
        self,
        name: str,
        value: KnobValue,
        written: Traced,
        text: Traced,
        syntax: Syntax = Syntax.OLD,
        prefix: bool = False,
        *,
        knob: ExpressionKnob | None = None,
        listings: tuple[Listing, ...] = (),
        script: Script | None = None,
        keyword: Keyword | None = None,
        attribute: str | None = None,
        my: str = "job",
        target: str | None = None,
        result: str = "any",
        when_unparsable: str = "",
        may_be_skipped: bool = False,
    ) -> None:
        """Parse `text`. With `prefix`, HTCondor ignores what follows the first complete expression."""
        self.version = value.config.version
        super().__init__(text, *try_to_parse(text.text, self.version, syntax, prefix))
        self.name = name  # as messages give it: "START", "SET Queue in route Local"
        self.value = value
        self.definition = value.definition
        self.written = written
        self.syntax = syntax
        self.knob = knob
        self.listings = listings  # the lists that publish it
        self.script = script
        self.keyword = keyword  # of the statement in `script`
        self.attribute = attribute  # the one that a list publishes, or a statement sets
        self.my, self.target, self.result = my, target, result
        self.when_unparsable = when_unparsable  # as a clause
        self.surely_runs = (script or value).surely_runs and not may_be_skipped
        self.expansion = value.expansion if script is None else script.expansions.get(written)
        self._prefix = prefix

    def parse_error_under(self, config: Config) -> ParseError | None:
        """Return why it would not parse, if its macros had the values that `config` gives them."""
        if self.script is None:
            text = config.expansion_of(self.definition).value
        else:
            text = self.script.expansions_under(config)[self.written].value
        return try_to_parse(text.text, self.version, self.syntax, self._prefix)[1]

    def tree_in(self, version: Version) -> Node | None:
        """Return the tree that another version of HTCondor makes of the text, if it parses there."""
        return try_to_parse(self.text.text, version, self.syntax, self._prefix)[0]

    @cached_property
    def has_unknown_text(self) -> bool:
        """Return whether it may fail to parse only because of a hole, or of an installer's placeholder."""
        return self.error is not None and (self.error.beside_hole or has_placeholder(self.text.text))

    @property
    def is_plain_text(self) -> bool:
        return self.node is None and self.falls_back_to_text

    @cached_property
    def nodes(self) -> list[Node]:
        """Return the nodes of the tree in written order, parents first."""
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
        """Return the text after the expression that HTCondor ignores, unless it is a comment."""
        return "" if self.node is None else ignored_after(self.text.text, self.node)

    @property
    def is_read_whole(self) -> bool:
        """Return whether it parses, up to any stray closing marks, so that the tree is what was written."""
        return self.node is not None and loses_nothing(self.leftover)

    @property
    def falls_back_to_text(self) -> bool:
        return self.knob is not None and self.knob.falls_back_to_text

    @property
    def may_be_plain_text(self) -> bool:
        """Return whether the knob is documented to take plain text too, as MOUNT_UNDER_SCRATCH is."""
        return self.falls_back_to_text and not self.definition.knob.endswith("_EXPR")

    @property
    def is_negotiated(self) -> bool:
        """Return whether the negotiator evaluates it for each slot that it considers."""
        if self.knob is not None:
            return "negotiator" in self.knob.evaluators and "slot" in (self.my, self.target)
        return self.keyword in STORING and (self.attribute or "").lower() in ("requirements", "rank")

    def source(self, node: Node) -> str:
        """Return the text of `node`, shortened to quote in a message."""
        return shorten(self.text_of(node))

    def trail(self, start: int, end: int) -> list[Span]:
        """Return the spans that lead from the expression's own lines, through each macro, to this text."""
        return _trail_of(self.text.origin(start, end), self.definition)


def _trail_of(origin: Origin | None, definition: Definition) -> list[Span]:
    """Return the spans that lead to some text in the value of `definition`.

    The steps by which a knob extends itself are left out.
    """
    if origin is None:
        return [definition.span]
    knob = definition.knob
    own = [index for index, step in enumerate(origin.via) if step.name.upper().rpartition(".")[2] == knob]
    inner = origin._replace(via=origin.via[own[-1] + 1 :]) if own else origin
    return inner.trail or origin.trail or [definition.span]
