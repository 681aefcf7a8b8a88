"""Macros in a route or transform that give nothing, or are never expanded."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.config.macros import macros_in
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.fixes import rewriting
from condorlint.lint.registry import rule
from condorlint.model.causes import Cause
from condorlint.model.macros.in_scripts import (
    EmptyMacro,
    WhyEmpty,
    attribute_tested_as_macro,
    empty_script_macros,
)
from condorlint.model.scripts.script import Script
from condorlint.model.scripts.scripts import scripts
from condorlint.project.site import Site

_WORDING = {
    WhyEmpty.LACKS_MY: ("names a macro, not the job's attribute", "write `$(MY.{detail})`"),
    WhyEmpty.NOT_IN_THE_COPY: (
        "is always empty",
        "write the value out, or have the source schedd copy {bare} to another attribute",
    ),
    WhyEmpty.SET_LATER: ("is used before it is set", "set it on an earlier line"),
    WhyEmpty.UNDEFINED: (
        "is neither a variable nor a knob",
        "define it, or write `$(MY.{name})` for an attribute of the job",
    ),
}


@rule(
    "undefined-transform-macro", Severity.WARNING, over=empty_script_macros, owns=Cause.EMPTY_TRANSFORM_MACRO
)
def undefined_transform_macro(empty: EmptyMacro, site: Site) -> Iterator[Finding]:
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
    lookup = empty.lookup
    claim, advice = (
        text.format(name=lookup.name, bare=lookup.name[3:], detail=empty.detail)
        for text in _WORDING[empty.why]
    )
    finding = Finding(
        f"in {empty.script.title}, `$({lookup.name})` {claim}",
        Label(lookup.span, "expands to nothing"),
        effect="the condition is always false" if empty.is_switch else "the line runs with that text missing",
        help=advice,
    )
    if empty.why is WhyEmpty.LACKS_MY:
        start = lookup.macro.body_start
        finding = finding._replace(
            fix=rewriting(lookup.host, start, start + len(lookup.name), f"MY.{empty.detail}"),
            habit=empty.why.name,
        )
    elif empty.why is WhyEmpty.NOT_IN_THE_COPY:
        finding = finding._replace(at=Label(lookup.span, empty.detail))
    elif empty.detail:
        finding = finding._replace(help=f"did you mean `{empty.detail}`?")
    if empty.breaks_the_line:
        effect = "it expands to nothing, so the line does not parse and is skipped"
        finding = finding._replace(effect=effect, severity=Severity.ERROR)
    yield finding


@undefined_transform_macro.also(over=scripts)
def _tests_without_my(script: Script, site: Site) -> Iterator[Finding]:
    for name in script.tested_names:
        if attribute := attribute_tested_as_macro(site, script, name.text):
            yield Finding(
                f"in {script.title}, `defined {name.text}` tests a macro, not the job's attribute",
                Label(name.span(), "no variable or knob has this name"),
                effect="the test gives the same answer for every job",
                help=f"write `defined MY.{attribute}`",
                fix=rewriting(name, 0, len(name), f"MY.{attribute}"),
            )


@rule("unexpanded-requirements", Severity.WARNING, over=scripts)
def unexpanded_requirements(script: Script, site: Site) -> Iterator[Finding]:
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
