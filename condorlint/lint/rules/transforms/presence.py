"""Lines that take an attribute to be absent when every job has it, or present when a job may lack it."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.attribute_sources import SET_BY_THE_SCHEDD, BuiltInAttribute, submitted_attributes
from condorlint.classad import tree
from condorlint.classad.references import references
from condorlint.classad.values import UNDEFINED
from condorlint.config.conditions import defined_test
from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.part_findings import PartFinding
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.given_attributes import always_submitted
from condorlint.model.expressions.listings import listings
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import ads_searched, comparison_of
from condorlint.model.scripts.script import Script
from condorlint.model.scripts.scripts import attributes_set, scripts
from condorlint.project.site import Site
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.statements import Keyword

_NEED_A_NUMBER = ("INT", "REAL", "CHOICE")
_GIVE_THE_NAME = ("BASENAME", "STRING", "F")


@rule("default-never-applies", Severity.INFO, over=scripts, confidence=Confidence.LOW)
def default_never_applies(script: Script, site: Site) -> Iterator[Finding]:
    """A default, or a test for a missing attribute, concerns one that condor_submit gives every job.

    `RequestCpus`, `RequestMemory`, `RequestDisk`, `JobPrio`, `Rank` and some others are in the job even if
    its submit file leaves them out. So `DEFAULT` never sets them, and a submit requirement cannot demand
    them by testing for `undefined`. Other clients, such as another pool's schedd, may leave them out.

    Bad:
        JOB_TRANSFORM_NAMES = Memory
        JOB_TRANSFORM_Memory @=end
          DEFAULT RequestMemory 2048
        @end

    Good:
        JOB_DEFAULT_REQUESTMEMORY = 2048
    """
    for each in script.commands:
        if each.command.keyword is Keyword.DEFAULT and (found := always_submitted(site, each.attribute)):
            yield Finding(
                f"in {script.title}, {each.title} does not apply: condor_submit always sets {found.name}",
                Label(each.command.target.span(), "every job has it"),
                effect=f"jobs keep the {found.name} that condor_submit gave them",
                help=_advice(found),
            )
    for arm in script.arms:
        test = defined_test(arm.condition)
        name = test.name.text.upper() if test and test.is_negated else ""
        found = always_submitted(site, name[3:]) if name.startswith("MY.") else None
        # Empty text counts as not defined.
        if found is not None and arm.condition is not None and found.name != "Environment":
            yield Finding(
                f"in {script.title}, this branch is not taken: condor_submit always sets {found.name}",
                Label(arm.condition.span(), "every job has it"),
                effect=f"jobs keep the {found.name} that condor_submit gave them",
                help=_advice(found),
            )


@default_never_applies.also(over=sound_expressions)
def _tests_for_absence(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """Report a submit requirement or REQUIREMENTS that are nothing but a test for `undefined`."""
    is_requirement = (
        expression.definition.knob.startswith("SUBMIT_REQUIREMENT_") and expression.result == "boolean"
    )
    if expression.node is None or not (is_requirement or expression.keyword is Keyword.REQUIREMENTS):
        return
    tested, is_absent = _tested_for_undefined(expression.node)
    # A guard that lets every job through costs a transform nothing.
    if tested is None or not (is_requirement or is_absent) or "job" not in ads_searched(tested, expression):
        return
    if found := always_submitted(site, tested.name):
        yield PartFinding(
            tested,
            f"{expression.name} tests whether {found.name} is missing, but condor_submit always sets it",
            "every job has it",
            "the test gives the same answer whether or not the submit file has a value",
            _advice(found),
        )


def _tested_for_undefined(node: tree.Node) -> tuple[tree.Reference | None, bool]:
    """Return the attribute of a test such as `isUndefined(A)`, and whether it is true when A is absent."""
    node = tree.without_parentheses(node)
    if isinstance(node, tree.Unary) and node.operator == "!":
        tested, is_absent = _tested_for_undefined(node.operand)
        return tested, not is_absent
    if isinstance(node, tree.Call) and node.name.lower() == "isundefined" and len(node.arguments) == 1:
        argument = node.arguments[0]
        return (argument if isinstance(argument, tree.Reference) else None), True
    comparison = comparison_of(node)
    if comparison is not None and comparison.operator in ("=?=", "=!="):
        for one, other in comparison.both_ways():
            if (
                isinstance(one, tree.Reference)
                and isinstance(other, tree.Literal)
                and other.value is UNDEFINED
            ):
                return one, comparison.operator == "=?="
    return None, False


def _advice(attribute: BuiltInAttribute) -> str:
    by_value = f"test the value of {attribute.name} instead"
    return f"set {attribute.knob} where jobs are submitted, or {by_value}" if attribute.knob else by_value


@rule("unguarded-job-attribute", Severity.WARNING, over=scripts, confidence=Confidence.MEDIUM)
def unguarded_job_attribute(script: Script, site: Site) -> Iterator[Finding]:
    """A macro function in a route or transform reads an attribute that a job may lack.

    For such a job `$INT`, `$REAL` and `$CHOICE` make the daemon exit. `$F`, `$STRING` and `$BASENAME` give
    the name itself, `MY.Name`, as the text; that is `info`. Attributes that every job has, that the site
    sets, or that the script tests first are left alone.

    Bad:
        JOB_TRANSFORM_NAMES = Hours
        JOB_TRANSFORM_Hours @=end
          SET MaxSeconds $INT(MY.MaxHours) * 3600
        @end

    Good:
        JOB_TRANSFORM_NAMES = Hours
        JOB_TRANSFORM_Hours @=end
          if defined MY.MaxHours
            SET MaxSeconds $INT(MY.MaxHours) * 3600
          endif
        @end
    """
    for command in script.commands:
        for lookup in script.lookups_in(command.command.value):
            function, name = lookup.macro.function, lookup.name[3:]
            is_fatal = function in _NEED_A_NUMBER
            if not (is_fatal or function.startswith(_GIVE_THE_NAME)) or lookup.name[:3].upper() != "MY.":
                continue
            if (
                lookup.macro.default_start is not None
                or command.arms
                or not _may_be_absent(name, script, site)
            ):
                continue
            daemon = "schedd" if script.kind is ScriptKind.JOB_TRANSFORM else "router"
            yield Finding(
                f"in {script.title}, `${function}` reads {lookup.name}, which a job may lack",
                Label(lookup.span, "not guarded"),
                effect=f"for such a job the {daemon} exits"
                if is_fatal
                else f"such a job gets the text `{lookup.name}`",
                help=f"put the line under `if defined {lookup.name}`, or use EVALSET with `{name} ?: ...`",
                confidence=None if is_fatal else Confidence.LOW,
            )


def _may_be_absent(name: str, script: Script, site: Site) -> bool:
    key, condition = name.upper(), script.transform.condition
    if (
        not name.isidentifier()
        or name.lower() in submitted_attributes()
        or key in map(str.upper, SET_BY_THE_SCHEDD)
    ):
        return False
    if condition is not None and any(use.name.upper() == key for use in references(condition)):
        return False
    is_given = any(key in each for each in attributes_set(site).values()) or key in listings(site)
    return not (is_given or script.hides_statements or site.neighbours.mentions(name))
