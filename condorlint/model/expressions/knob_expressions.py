"""The ClassAd expressions in a site's knobs, parsed, with the way back to where they are written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.scopes import AttributeList, ExpressionKnob, attribute_list, expression_knob
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.tree import Node
from condorlint.config.knobs import Definition
from condorlint.model.knobs.values import KnobValue, knob_values, macros_used
from condorlint.project.site import Site, per_site
from condorlint.source.files import Span
from condorlint.source.holes import has_hole
from condorlint.source.traced import Origin, Traced

_SIZE = re.compile(r"\s*[0-9]+(\.[0-9]*)?\s*([KMGT]i?B?|B)\s*", re.IGNORECASE)


class Listing(NamedTuple):
    """One item of a list such as STARTD_ATTRS."""

    item: Traced
    holder: Definition  # of the list
    kind: AttributeList


class Expression(NamedTuple):
    """A knob's value that HTCondor reads as an expression: by its name, or because a list publishes it."""

    value: KnobValue
    knob: ExpressionKnob | None
    listings: tuple[Listing, ...]
    text: Traced
    node: Node | None  # None if it does not parse
    error: ParseError | None

    @property
    def name(self) -> str:
        return self.value.definition.name

    @property
    def is_plain_text(self) -> bool:
        return self.node is None and self.knob is not None and self.knob.falls_back_to_text

    def when_unparsable(self) -> str:
        """What follows if the text does not parse, as a clause."""
        if self.knob is not None:
            return self.knob.when_unparsable(self.value.config.version)
        return f"the attribute is left out of the {self.listings[0].kind.ad} ad"

    def span(self, node: Node) -> Span:
        """Where the text of `node` is written, however many macros deep."""
        return self.text.span(node.start, node.end)

    def trail(self, start: int, end: int) -> list[Span]:
        """From the place in this knob's own definitions, through each macro, to the text itself."""
        return trail_of(self.text.origin(start, end), self.value.definition)


def trail_of(origin: Origin | None, definition: Definition) -> list[Span]:
    """The way to some text in the value of `definition`, without the steps by which a knob extends itself."""
    if origin is None:
        return [definition.span]
    knob = definition.knob
    own = [index for index, step in enumerate(origin.via) if step.name.upper().rpartition(".")[2] == knob]
    inner = origin._replace(via=origin.via[own[-1] + 1 :]) if own else origin
    return inner.trail or origin.trail or [definition.span]


@per_site
def listings(site: Site) -> dict[str, list[Listing]]:
    """The items of every `*_ATTRS` list, by upper-case name. `+Name` and `MY.Name` count as `Name`."""
    daemons = [word.text for word in site.config.words("DAEMON_LIST")]
    found: dict[str, list[Listing]] = {}
    for value in knob_values(site):
        knob = value.definition.knob
        if knob.endswith(("ATTRS", "EXPRS")) and (kind := attribute_list(knob, daemons)):
            for item in value.text.words():
                name = item.text.upper().removeprefix("+").removeprefix("MY.")
                found.setdefault(name, []).append(Listing(item, value.definition, kind))
    return found


@per_site
def expressions(site: Site) -> list[Expression]:
    return [each for each in possible_expressions(site) if not each.is_plain_text]


@per_site
def possible_expressions(site: Site) -> list[Expression]:
    """The `expressions`, and the values that HTCondor tries as one and then takes as plain text."""
    return list(_expressions(site))


def _expressions(site: Site) -> Iterator[Expression]:
    lists: dict[str, set[str]] = {}
    for value in knob_values(site):
        if value.definition.knob.endswith(("_NAMES", "LIST", "_ATTRS", "_VOLUMES")):
            lists.setdefault(value.definition.knob, set()).update(
                word.text.upper() for word in value.text.words()
            )
    for value in knob_values(site):
        knob = expression_knob(value.definition.knob)
        if knob is not None and knob.listed_in and not _may_be_listed(site, value, knob, lists):
            knob = None
        published = _publishing(site, value.definition.knob)
        if (knob or published) and value.text.text.strip():
            yield from _parsed(value, knob, published)


def _publishing(site: Site, knob: str) -> tuple[Listing, ...]:
    """`SLOT1_Name` and `SLOT_TYPE_1_Name` give some slots their own value of a listed `Name`."""
    found = listings(site).get(knob, [])
    if not found and knob.startswith("SLOT") and (own := re.fullmatch(r"SLOT(?:_TYPE_)?\d+_(\w+)", knob)):
        found = [each for each in listings(site).get(own[1], ()) if each.kind.ad == "slot"]
    return tuple(each for each in found if each.kind.source == "config")


def _may_be_listed(site: Site, value: KnobValue, knob: ExpressionKnob, lists: dict[str, set[str]]) -> bool:
    """Until its list names it, a named policy is only a macro. A fragment's list may be elsewhere."""
    items = lists.get(knob.listed_in or "", set())
    if (knob.item or "").upper() in items:
        return True
    is_open = not site.config.is_complete or any(map(has_hole, items))
    return is_open and value.definition.knob not in macros_used(site)


def _parsed(
    value: KnobValue, knob: ExpressionKnob | None, published: tuple[Listing, ...]
) -> Iterator[Expression]:
    text = value.text
    if knob is not None and knob.accepts_units and _SIZE.fullmatch(text.text):
        return
    try:
        node = parse(text.text, value.config.version, prefix=knob is not None and knob.ignores_trailing_text)
    except ParseError as error:
        yield Expression(value, knob, published, text, None, error)
    else:
        yield Expression(value, knob, published, text, node, None)
