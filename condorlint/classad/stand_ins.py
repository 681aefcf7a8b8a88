"""Stand-ins: expressions that take the place of a library's function or of a translate hook.

    dataLocality(files) = size(split(files, ",")) > 2 ? 0.9 : 0.1
    PRE: NeedsData = size(InputFiles) > 0
    SLOW: fail

They are the user's text and not HTCondor's, so they are parsed alike for every version.

They travel in the `Request` and in each configuration's `Options`. `evaluator_for` gives the functions to
every daemon's evaluator, `pool.router.hooks` applies the hooks, and `open_site` refuses those that nothing
calls, so a new dry-run needs nothing more.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple, NoReturn

from condorlint.catalog.version import NEWEST_VERSION
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.references import references
from condorlint.classad.tree import Node, Reference
from condorlint.source.characters import name_character, shorten
from condorlint.source.errors import fault_at
from condorlint.source.files import Span
from condorlint.source.suggestions import closest

FAIL, PASS = "fail", "pass"
_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_FUNCTION = rf"(?s)\s*({_NAME})\s*\(([^()]*)\)\s*=(?![=?!])(.*)"
_HOOK = rf"(?si)\s*([\w.]+)\s*:\s*(?:({FAIL}|{PASS})\s*|({_NAME})\s*=(?![=?!])(.*))"
_FUNCTION_FORM = "a function's stand-in is written as in `tier(memory) = memory > 8000 ? 2 : 1`"
_HOOK_FORM = f"a hook's stand-in is `KEYWORD: Attribute = expression`, `KEYWORD: {FAIL}` or `KEYWORD: {PASS}`"


class FunctionStandIn(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    text: str  # of the body. A name in it that is no parameter is looked up where the call is.
    span: Span

    @property
    def key(self) -> tuple[str, int]:
        return self.name.lower(), len(self.parameters)

    @property
    def node(self) -> Node:
        return parse(self.text, NEWEST_VERSION)

    @property
    def free_names(self) -> list[str]:
        own = {each.lower() for each in self.parameters}
        return [use.name for use in references(self.node) if use.node.prefix or use.name.lower() not in own]

    @property
    def title(self) -> str:
        return f"{self.name}()"


class HookStandIn(NamedTuple):
    """One thing that a translate hook does: set an attribute, fail, or hand the job back as it is."""

    keyword: str
    attribute: str | None
    text: str  # the attribute's expression; without one, `FAIL` or `PASS`
    span: Span

    @property
    def key(self) -> str:
        return self.keyword.upper()

    @property
    def node(self) -> Node:
        return parse(self.text, NEWEST_VERSION)

    @property
    def fails(self) -> bool:
        return self.attribute is None and self.text == FAIL

    @property
    def title(self) -> str:
        return f"the hook {self.keyword}"


class StandIns(NamedTuple):
    functions: tuple[FunctionStandIn, ...] = ()
    hooks: tuple[HookStandIn, ...] = ()

    @property
    def each(self) -> tuple[FunctionStandIn | HookStandIn, ...]:
        return (*self.functions, *self.hooks)

    def over(self, weaker: StandIns) -> StandIns:
        """Add those of `weaker`, apart from the functions and the hook keywords that these have."""
        taken = {each.key for each in self.each}
        return StandIns(
            (*self.functions, *(each for each in weaker.functions if each.key not in taken)),
            (*self.hooks, *(each for each in weaker.hooks if each.key not in taken)),
        )

    def has_function(self, name: str) -> bool:
        return any(each.name.lower() == name.lower() for each in self.functions)

    def of_hook(self, keyword: str) -> tuple[HookStandIn, ...]:
        return tuple(each for each in self.hooks if each.key == keyword.upper())


def read_stand_ins(functions: Iterable[tuple[str, Span]], hooks: Iterable[tuple[str, Span]]) -> StandIns:
    """Parse the texts of one list of each kind. Raises `InputError`, at the span of the faulty one."""
    found = StandIns(tuple(_function(*each) for each in functions), tuple(_hook(*each) for each in hooks))
    for index, function in enumerate(found.functions):
        if any(function.key == each.key for each in found.functions[:index]):
            raise fault_at(function.span, f"{function.title} has two stand-ins")
    for hook in found.hooks:
        if hook.attribute is None and len(found.of_hook(hook.keyword)) > 1:
            raise fault_at(hook.span, f"`{hook.keyword}: {hook.text}` must be that hook's only stand-in")
    return found


def _function(text: str, span: Span) -> FunctionStandIn:
    match = re.fullmatch(_FUNCTION, text) or _malformed(text, span, _FUNCTION_FORM)
    parameters = tuple(each.strip() for each in match[2].split(",")) if match[2].strip() else ()
    if not all(map(_is_name, parameters)) or len({each.lower() for each in parameters}) < len(parameters):
        raise fault_at(span, f"the parameters of {match[1]}() must be different names, as in `(files, site)`")
    function = FunctionStandIn(match[1], parameters, _expression(match[3], f"{match[1]}()", span), span)
    used = {use.name.lower() for use in references(function.node)}
    unused = [each for each in parameters if each.lower() not in used and len(each) > 1]
    for name in function.free_names:
        if meant := closest(name, unused):
            raise fault_at(span, f"{function.title} has no parameter `{name}`; did you mean `{meant}`?")
    return function


def _hook(text: str, span: Span) -> HookStandIn:
    match = re.fullmatch(_HOOK, text) or _malformed(text, span, _HOOK_FORM)
    if match[2]:
        return HookStandIn(match[1], None, match[2].lower(), span)
    return HookStandIn(match[1], match[3], _expression(match[4], f"the hook {match[1]}", span), span)


def _is_name(text: str) -> bool:
    try:
        return bool(re.fullmatch(_NAME, text)) and isinstance(parse(text, NEWEST_VERSION), Reference)
    except ParseError:
        return False


def _malformed(text: str, span: Span, form: str) -> NoReturn:
    odd = next((each for each in text.partition("=")[0] if not each.isascii()), None)
    cause = form if odd is None else f"it holds {name_character(odd)}"
    raise fault_at(span, f"`{shorten(text)}` is no stand-in: {cause}")


def _expression(text: str, owner: str, span: Span) -> str:
    text = text.strip()
    try:
        rest = text[parse(text, NEWEST_VERSION).end :].strip()
    except ParseError as error:
        raise fault_at(span, f"the stand-in for {owner} does not parse: {error.message}") from None
    if rest:
        raise fault_at(span, f"the stand-in for {owner} has `{shorten(rest)}` after its expression")
    return text
