"""Settings for HTCondor-CE's transforms that are in the wrong place, or in the wrong form."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.ce import SettingForm
from condorlint.config.knobs import Definition
from condorlint.lint.ce_fixes import name_span, variable_line, with_field_name, with_line
from condorlint.lint.findings import Confidence, Finding, Fix, Label, Severity
from condorlint.lint.fixes import rewriting
from condorlint.lint.registry import rule
from condorlint.model.ce.settings import (
    IgnoredSetting,
    MisreadVariable,
    WhyIgnored,
    definitions_lost_to_generator,
    ignored_settings,
    misread_variables,
)
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.transform.statements import Assignment, Command, Keyword


@rule("ce-ignored-setting", Severity.WARNING, over=ignored_settings, supersedes=["ineffective-statement"])
def ce_ignored_setting(ignored: IgnoredSetting, site: Site) -> Iterator[Finding]:
    """A route gives HTCondor-CE a setting in a place where the package does not look for it.

    The package reads `default_xcount`, `default_maxMemory`, `default_maxWallTime`, `default_queue` and
    `default_pilot_job_env` as variables, so `SET` does nothing for them, although that is what HTCondor's
    converter makes of `set_default_xcount`. It reads `default_CERequirements` and `minWalltime` as
    attributes, which do need `SET`. A setting can also come after the transform that reads it, or under
    the name that the queue had before 23.9.

    Bad:
        # condor-ce/config.d/60-routes.conf
        JOB_ROUTER_ROUTE_NAMES = Wide
        JOB_ROUTER_ROUTE_Wide @=end
          GridResource = "batch slurm"
          SET default_xcount 8
        @end

    Good:
        # condor-ce/config.d/60-routes.conf
        JOB_ROUTER_ROUTE_NAMES = Wide
        JOB_ROUTER_ROUTE_Wide @=end
          GridResource = "batch slurm"
          default_xcount = 8
        @end
    """
    finding = _DESCRIPTIONS[ignored.reason](ignored, site)
    if ignored.is_also_given:
        effect = "nothing is lost, since another line does set it"
        finding = finding._replace(effect=effect, help="remove the line", fix=None, severity=Severity.INFO)
    yield finding._replace(habit=ignored.reason.name + ignored.name)


def _at(ignored: IgnoredSetting, label: str) -> Label:
    statement = ignored.statement
    if isinstance(statement, Assignment):
        return Label(statement.name.span(), label)
    return Label(name_span(ignored.script, statement), label)


def _needs_a_variable(ignored: IgnoredSetting, site: Site) -> Finding:
    script, statement, setting = ignored.script, ignored.statement, ignored.setting
    value = statement.value
    if isinstance(statement, Assignment):
        cause = f"`{statement.name.text} =` is not the variable {setting.name}"
    else:
        cause = f"{setting.name} is set as an attribute, but HTCondor-CE reads a variable"
        if statement.keyword is Keyword.COPY:
            value = statement.target
    line, is_bracketed = variable_line(setting, value.text, site.version), script.transform.is_bracketed
    return Finding(
        f"in {script.title}, {cause}",
        _at(ignored, "never read"),
        effect=f"the line does not change {setting.result}",
        help=f"write {'the route as statements, with ' if is_bracketed else ''}`{shorten(line)}`",
        fix=None if is_bracketed else with_line(statement.line, line),
    )


def _needs_an_attribute(ignored: IgnoredSetting, site: Site) -> Finding:
    script, statement, name, setting, _, _ = ignored
    value = statement.value.text.rstrip("; ")
    if setting.form is SettingForm.STRING and '"' not in value:
        value = f'"{value}"'
    line, is_a_request = f"SET {name} {value}", name != setting.name
    advice = f"write `{shorten(line)}`"
    if is_a_request:
        advice += f" to override the job's request, or name it {setting.name} for jobs that make none"
    return Finding(
        f"in {script.title}, `{name} =` sets a variable, but HTCondor-CE reads an attribute",
        _at(ignored, "never read"),
        effect=f"the line does not change {setting.result}",
        help=advice,
        fix=None if is_a_request or script.transform.is_bracketed else with_line(statement.line, line),
    )


def _too_late(ignored: IgnoredSetting, site: Site) -> Finding:
    script, statement, name, setting, _, _ = ignored
    effect, at = f"the line does not change {setting.result}", _at(ignored, "set too late")
    if script.is_entry and isinstance(statement, Command):
        fix = with_field_name(script, statement, f"eval_set_{name}", f"set_{name}")
        return Finding(
            f"in {script.title}, eval_set_{name} sorts after the defaults that read {name}",
            at,
            effect=effect,
            help=f"write `set_{name}`, which runs before any `eval_set_`",
            fix=None if name.upper() in script.words_read([statement]) else fix,
        )
    return Finding(
        f"{script.title} sets {name} after HTCondor-CE's transform {setting.transform} has read it",
        at,
        effect=effect,
        help="move the line to the route, or to a pre-route transform",
    )


def _old_name(ignored: IgnoredSetting, site: Site) -> Finding:
    script, statement, setting = ignored.script, ignored.statement, ignored.setting
    assert isinstance(statement, Command)
    word = statement.value if statement.keyword is Keyword.COPY else statement.target
    return Finding(
        f"in {script.title}, {word.text} is no longer how HTCondor-CE is given a queue",
        _at(ignored, "the name before 23.9"),
        effect=f"the routed job's {setting.result} stays empty, or as the job has it",
        help=f"set {setting.result}, or the variable {setting.name} for jobs that name no queue",
        fix=rewriting(word, 0, len(word), setting.result),
        confidence=Confidence.MEDIUM,
    )


_DESCRIPTIONS = {
    WhyIgnored.NEEDS_A_VARIABLE: _needs_a_variable,
    WhyIgnored.NEEDS_AN_ATTRIBUTE: _needs_an_attribute,
    WhyIgnored.TOO_LATE: _too_late,
    WhyIgnored.OLD_NAME: _old_name,
}


@ce_ignored_setting.also(over=definitions_lost_to_generator)
def _lost_to_generator(definition: Definition, site: Site) -> Iterator[Finding]:
    yield Finding(
        f"HTCondor-CE defines {definition.name} anew after it has read the site's files",
        Label(definition.name_span, "replaced"),
        effect="this transform never runs",
        help="give it another name, and list that",
    )


@rule(
    "ce-misread-variable",
    Severity.WARNING,
    over=misread_variables,
    supersedes=["misread-variable", "ignored-text"],
)
def ce_misread_variable(misread: MisreadVariable, site: Site) -> Iterator[Finding]:
    """A variable for HTCondor-CE has a form that changes its meaning when the package pastes it in.

    `default_queue` is plain text, without quotes. `default_pilot_job_env` and the knob
    `CONDORCE_PILOT_JOB_ENV` are strings, with quotes. `default_xcount`, `default_maxMemory` (megabytes),
    `default_maxWallTime` and the knob `ROUTED_JOB_MAX_TIME` (minutes) are numbers without quotes or units,
    and a sum of minutes needs parentheses. Nothing is logged for any of these.

    Bad:
        # condor-ce/config.d/60-routes.conf
        JOB_ROUTER_ROUTE_NAMES = Gpu
        JOB_ROUTER_ROUTE_Gpu @=end
          GridResource = "batch slurm"
          default_queue = "gpu"
          default_maxWallTime = 24:00:00
        @end

    Good:
        # condor-ce/config.d/60-routes.conf
        JOB_ROUTER_ROUTE_NAMES = Gpu
        JOB_ROUTER_ROUTE_Gpu @=end
          GridResource = "batch slurm"
          default_queue = gpu
          default_maxWallTime = 1440
        @end
    """
    advice, fix = _way_out(misread)
    yield Finding(
        f"{misread.subject} {misread.fault.cause}",
        Label(misread.written.span(), "pasted as it stands"),
        expands_to="" if misread.expanded.text == misread.written.text else misread.expanded.text,
        effect=misread.fault.outcome,
        help=advice,
        fix=fix,
        habit=misread.setting.name + misread.fault.cause,
    )


def _way_out(misread: MisreadVariable) -> tuple[str, Fix | None]:
    written, statement, setting, fault = misread.written, misread.statement, misread.setting, misread.fault
    if isinstance(statement, Command):
        line = f"{setting.name} = {written.text}"
        return f"write `{shorten(line)}`", with_line(statement.line, line)
    value = written.text.join(fault.encloses) if fault.encloses else fault.meant
    if "$" in written.text and not fault.encloses:
        inner = written.text[1:-1]
        value = inner if written.text == f'"{inner}"' and fault.meant and '"' not in inner else None
    if value is not None:
        return f"write `{shorten(value)}`", rewriting(written, 0, len(written), value)
    if setting.form is SettingForm.WORD and statement is not None and fault.meant is None:
        line = f"EVALMACRO {setting.name} {written.text}"
        return f"to compute it, write `{shorten(line)}`", with_line(statement.line, line)
    return _FORMS[setting.form], None


_FORMS = {
    SettingForm.COUNT: "give it a number, or an expression for one",
    SettingForm.MEGABYTES: "give it a plain number of megabytes, or an expression for one",
    SettingForm.MINUTES: "give it a plain number of minutes, or an expression in parentheses",
    SettingForm.WORD: "give it the name alone, without quotes",
    SettingForm.STRING: 'give it one string, such as `"A=1 B=2"`',
}
