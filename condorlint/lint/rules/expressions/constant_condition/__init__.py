"""Tests whose result cannot vary."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.attributes import attribute_values as attribute_values
from condorlint.classad import tree as tree
from condorlint.classad.tree import Node as Node
from condorlint.classad.tree import is_if_then_else as is_if_then_else
from condorlint.classad.tree import string_of as string_of
from condorlint.classad.tree import without_parentheses as without_parentheses
from condorlint.lint.findings import Finding as Finding
from condorlint.lint.findings import Severity
from condorlint.lint.part_findings import PartFinding
from condorlint.lint.registry import rule
from condorlint.lint.rules.expressions.constant_condition.comparisons import bad_comparisons, wrong_status
from condorlint.lint.rules.expressions.constant_condition.contradictions import contradictions
from condorlint.lint.rules.expressions.constant_condition.dates import impossible_times
from condorlint.lint.rules.expressions.constant_condition.shapes import (
    made_up_words,
    non_tests,
    quoted_names,
    wrong_result,
)
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import BOOLEAN as BOOLEAN
from condorlint.model.expressions.types import LOGIC as LOGIC
from condorlint.model.expressions.types import STRING as STRING
from condorlint.model.expressions.types import noun_for as noun_for
from condorlint.model.expressions.types import number_of as number_of
from condorlint.model.expressions.types import types_of as types_of
from condorlint.project.site import Site


@rule("constant-condition", Severity.WARNING, over=sound_expressions)
def constant_condition(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """A test cannot vary, or says the reverse of what it seems to.

    The policy then fires for every job or for none, and HTCondor logs nothing. The causes are: a
    conditional that swallows the comparison before it; tests of one attribute that contradict each
    other or cover every value; a made-up keyword such as `defined` or `yes`; a value of the wrong type,
    or one that the attribute never has; `X == "a" || "b"`; an attribute compared with itself; a date
    compared with a length of time; and a whole expression, or the name in `isUndefined()`, in quotes.
    Constants and macros that serve as switches are left alone.

    Bad:
        SYSTEM_PERIODIC_REMOVE = JobStatus == "Held" && NumHolds > 4

    Good:
        SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && NumHolds > 4
    """
    # The later checks would report the consequences of what the earlier ones find.
    shapes = (made_up_words, non_tests, quoted_names, wrong_result)
    for check in (*shapes, bad_comparisons, contradictions, impossible_times, wrong_status):
        if faults := list(check(expression, site)):
            yield from faults
            return
