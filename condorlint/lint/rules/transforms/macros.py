"""Macros in a route or transform that give nothing, or are never expanded."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice

from condorlint.catalog.attributes import find_attribute
from condorlint.catalog.knobs import find_knob
from condorlint.catalog.routing import route_setting, route_variables
from condorlint.config.expansion import MacroLookup
from condorlint.config.macros import macros_in
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.lint.script_findings import in_each_script, rewriting
from condorlint.model.knobs.values import knob_values
from condorlint.model.scripts.routed_job import why_absent
from condorlint.model.scripts.script import Script, tested_name
from condorlint.model.scripts.scripts import variables_set
from condorlint.project.site import Site, per_site
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import did_you_mean
from condorlint.source.traced import Traced

_MAX_CANDIDATES = 300  # for a suggestion, so that the work stays linear
_SUBMIT_MACROS = {"CLUSTER": "ClusterId", "PROCESS": "ProcId"}


@rule("undefined-transform-macro", Severity.WARNING, supersedes=["invalid-transform", "undefined-macro"])
def undefined_transform_macro(site: Site) -> Iterator[Finding]:
    """A macro in a route or transform expands to nothing, mostly a job attribute without `MY.`.

    `$(Owner)` and `if defined Owner` look for a variable, then a knob; only `$(MY.Owner)` reads the
    job. The line then stores the wrong text, or does not parse and is skipped. The router removes
    `ClusterId`, `ProcId`, `QDate` and the like before a route runs, and sets `RouteName` after it, so
    those are empty there too. A reference with a default, or under `if defined`, is left alone.

    Bad:
        JOB_TRANSFORM_NAMES = Label
        JOB_TRANSFORM_Label @=end
          SET JobBatchName "$(Owner)-batch"
        @end

    Good:
        JOB_TRANSFORM_NAMES = Label
        JOB_TRANSFORM_Label @=end
          SET JobBatchName "$(MY.Owner)-batch"
        @end
    """
    return in_each_script(site, lambda script: _undefined(site, script))


def _undefined(site: Site, script: Script) -> Iterator[Finding]:
    tested = {name.text.upper(): name for arm in script.arms if (name := tested_name(arm))}
    skipped = {each.command.value for each in script.commands if each.problem}
    conditions = {arm.condition for arm in script.arms}
    for name in tested.values():
        if _job_attribute(name.text) and _is_nowhere(site, script, name.text):
            yield _test_without_my(script, name)
    # A route's settings are expanded after its last line, when all of its variables are set.
    settings = [
        each.value for each in script.assignments if script.is_route and route_setting(each.name.text)
    ]
    for part in (*script.expanded_parts(), *settings):
        for used in script.lookups_in(part):
            if used.name.upper() in script.variables and part in settings:
                continue
            if used.macro.default_start is not None or used.name.upper() in tested or has_hole(used.name):
                continue
            finding = _empty(site, script, used, is_switch=part in conditions)
            if finding is not None and part in skipped:
                effect = "it expands to nothing, so the line does not parse and is skipped"
                yield finding._replace(effect=effect, severity=Severity.ERROR)
            elif finding is not None:
                yield finding


def _job_attribute(name: str) -> str | None:
    """The attribute of the job that a macro's name stands for, if it surely does."""
    scope, _, bare = name.rpartition(".")
    if scope:
        return bare if scope.upper() in ("TARGET", "JOB") else None
    known = find_attribute(name)
    is_the_jobs = known is not None and not known.is_pattern and "job" in known.ads
    return name if is_the_jobs and name.upper() not in route_variables() else _SUBMIT_MACROS.get(name.upper())


def _is_nowhere(site: Site, script: Script, name: str) -> bool:
    from_here = script.config.definitions_of(name) or script.config.definition(name)
    is_variable = name.upper() in variables_set(site)
    return not (from_here or is_variable or site.neighbours.defines(name) or script.hides_statements)


def _empty(site: Site, script: Script, used: MacroLookup, is_switch: bool) -> Finding | None:
    name, key = used.name, used.name.upper()
    if key.startswith("MY."):
        return _not_in_the_copy(site, script, used)
    if used.value is not None or script.hides_statements or key in route_variables():
        return None
    is_scoped = key.startswith(("TARGET.", "JOB."))
    if not is_scoped and (script.config.definitions_of(name) or site.neighbours.defines(name)):
        return None
    subject, at = f"in {script.title}, `$({name})`", Label(used.span, "expands to nothing")
    effect = "the condition is always false" if is_switch else "the line runs with that text missing"
    attribute = _job_attribute(name) or (name if key in script.attributes_set else None)
    if attribute and key not in script.variables:
        start = used.macro.body_start
        return Finding(
            f"{subject} names a macro, not the job's attribute",
            at,
            effect=effect,
            help=f"write `$(MY.{attribute})`",
            fix=rewriting(used.host, start, start + len(name), f"MY.{attribute}"),
        )
    known = find_knob(name)
    if not site.config.is_complete or (known is not None and not known.is_pattern) or used.macro.function:
        return None
    if key in script.variables:
        return Finding(
            f"{subject} is used before it is set", at, effect=effect, help="set it on an earlier line"
        )
    guess = did_you_mean(name, islice(chain(script.variables.values(), _own_knobs(site)), _MAX_CANDIDATES))
    if is_switch and not guess:
        return None  # A knob that is unset is a switch that is off.
    advice = guess or f"define it, or write `$(MY.{name})` for an attribute of the job"
    return Finding(f"{subject} is neither a variable nor a knob", at, effect=effect, help=advice)


@per_site
def _own_knobs(site: Site) -> list[str]:
    return [value.definition.name for value in knob_values(site) if not value.is_another_language]


def _not_in_the_copy(site: Site, script: Script, used: MacroLookup) -> Finding | None:
    name = used.name[3:]
    reason = why_absent(site, script, name)
    if reason is None:
        return None
    return Finding(
        f"in {script.title}, `$({used.name})` is always empty",
        Label(used.span, reason),
        effect="the line runs with that text missing",
        help=f"write the value out, or have the source schedd copy {name} to another attribute",
    )


def _test_without_my(script: Script, name: Traced) -> Finding:
    attribute = _job_attribute(name.text)
    return Finding(
        f"in {script.title}, `defined {name.text}` tests a macro, not the job's attribute",
        Label(name.span(), "no variable or knob has this name"),
        effect="the test gives the same answer for every job",
        help=f"write `defined MY.{attribute}`",
        fix=rewriting(name, 0, len(name), f"MY.{attribute}"),
    )


@rule("unexpanded-requirements", Severity.WARNING)
def unexpanded_requirements(site: Site) -> Iterator[Finding]:
    """A string in the REQUIREMENTS of a route or transform holds a macro, which is not expanded there.

    REQUIREMENTS are parsed as they are written. Inside quotes, `$(NAME)` stays as those characters,
    so the comparison fails for every job. Outside quotes it does not parse (`invalid-transform`).

    Bad:
        VIP = ana
        JOB_TRANSFORM_NAMES = Vip
        JOB_TRANSFORM_Vip @=end
          REQUIREMENTS Owner == "$(VIP)"
          SET JobPrio 10
        @end

    Good:
        JOB_TRANSFORM_NAMES = Vip
        JOB_TRANSFORM_Vip @=end
          REQUIREMENTS Owner == "ana"
          SET JobPrio 10
        @end
    """
    return in_each_script(site, _unexpanded)


def _unexpanded(script: Script) -> Iterator[Finding]:
    text = script.transform.requirements
    if text is None or script.transform.condition is None or script.transform.is_bracketed:
        return
    for macro in macros_in(text.text):
        written = text.text[macro.start : macro.end]
        yield Finding(
            f"`{written}` is not expanded in the REQUIREMENTS of {script.title}",
            Label(text.span(macro.start, macro.end), "stays as these characters"),
            effect="jobs are compared with the macro's name, not with its value",
            help="write the value out",
        )
