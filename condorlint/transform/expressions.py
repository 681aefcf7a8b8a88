"""Reading the values of commands, once their macros are expanded."""

from __future__ import annotations

from functools import lru_cache

from condorlint.catalog.version import Version
from condorlint.classad.expression import try_to_parse
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.tree import Hole, Node, Syntax
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem
from condorlint.transform.statements import EVALUATING, Command


def parse_if_known(text: str, version: Version, syntax: Syntax = Syntax.OLD, prefix: bool = False) -> Node:
    """Parse as `parse` does, but make one hole of text that has a hole and does not parse."""
    try:
        return parse(text, version, syntax=syntax, prefix=prefix)
    except ParseError:
        if has_hole(text):
            return Hole(0, len(text), text)
        raise


@lru_cache(maxsize=256)  # The router asks again for each job.
def may_parse(text: str, version: Version) -> bool:
    """Return whether `text` parses, or has a hole and so may."""
    return try_to_parse(text, version)[1] is None or has_hole(text)


def parse_evaluated(text: str, version: Version) -> Node:
    """Parse text that is evaluated at once: backslashes are escapes, and text after `node.end` is ignored."""
    return parse_if_known(text, version, Syntax.NEW, prefix=True)


def expression_in(command: Command, value: Traced, version: Version) -> Node | TransformProblem:
    """Parse the expanded `value` of a SET, DEFAULT, EVALSET or EVALMACRO, or return why that fails."""
    try:
        if command.keyword in EVALUATING:
            return parse_evaluated(value.text, version)
        return parse_if_known(value.text, version)
    except ParseError as error:
        subject = f"the value of {command.keyword.value} {shorten(command.target.text)}"
        if not value.text.strip():
            message, span = f"{subject} expands to nothing", command.value.span()
        else:
            message, span = f"{subject} does not parse: {error.message}", value.span(error.start, error.end)
        return TransformProblem(TransformFault.INVALID_EXPRESSION, Consequence.LINE_SKIPPED, message, span)


def new_name_problem(command: Command, name: str) -> TransformProblem | None:
    """Return why COPY or RENAME refuses `name`, if it does."""
    if (name.isascii() and name.isidentifier()) or has_hole(name):
        return None
    message = f"{command.keyword.value} needs a plain attribute name to write to, not `{shorten(name)}`"
    return TransformProblem(
        TransformFault.INVALID_NAME, Consequence.LINE_SKIPPED, message, command.value.span()
    )
