"""Evaluating text in one call, with ads written as `[a = 1]`."""

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.ad import Ad, text_of
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.tree import Syntax
from condorlint.classad.unparser import unparse_value

ABORTS = "aborts"
DOES_NOT_PARSE = "does not parse"


def ad_of(text, version=DEFAULT_VERSION):
    if text is None:
        return None
    attributes = parse(text, version, syntax=Syntax.NEW).attributes
    return Ad.of({name: text_of(value, version) for name, value, _ in attributes})


def outcome(text, my=None, target=None, version=DEFAULT_VERSION):
    """The value as HTCondor prints it, `ABORTS` or `DOES_NOT_PARSE`."""
    try:
        node = parse(text, version)
    except ParseError:
        return DOES_NOT_PARSE
    value = Evaluator(version).attempt(node, ad_of(my, version), ad_of(target, version))
    return ABORTS if value is None else unparse_value(value, version)
