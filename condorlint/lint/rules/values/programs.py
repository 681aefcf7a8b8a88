"""Knobs that name a program."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.value_forms import ValueForm, value_form
from condorlint.lint.findings import Finding, Fix, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.knobs.values import KnobValue, knob_values
from condorlint.model.lines.text import is_placeholder
from condorlint.project.site import Site, per_site
from condorlint.source.characters import shorten
from condorlint.source.edits import Edit
from condorlint.source.holes import has_hole

_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|.*\\|.*\.exe\Z", re.IGNORECASE)
# A folder's name may hold a space, so `/opt/my tools/run` is one path; `/bin/sh /opt/run` is not.
_REST_OF_A_PATH = re.compile(r"\w[^/=]*/[^=]*")
_NEEDS_A_FOLDER = re.compile(r"USER_JOB_WRAPPER|\w+_EXECUTABLE|\w+_HOOK_\w+")
_RELATIVE_PATH = re.compile(r"[\w.-][\w./-]*", re.ASCII)


@rule("arguments-in-path", Severity.ERROR, over=knob_values, despite_holes=True)
def arguments_in_path(value: KnobValue, site: Site) -> Iterator[Finding]:
    """A knob that names a program also holds its arguments.

    HTCondor takes the whole value, spaces included, as the file's name, and finds no such program.
    Most of these knobs have a twin for the arguments; otherwise, name a script that adds them.

    Bad:
        SCHEDD_CRON_JOBLIST = TIDY
        SCHEDD_CRON_TIDY_PERIOD = 1h
        SCHEDD_CRON_TIDY_EXECUTABLE = /opt/site/tidy --older-than 30

    Good:
        SCHEDD_CRON_JOBLIST = TIDY
        SCHEDD_CRON_TIDY_PERIOD = 1h
        SCHEDD_CRON_TIDY_EXECUTABLE = /opt/site/tidy
        SCHEDD_CRON_TIDY_ARGS = --older-than 30
    """
    knob = value.definition.knob
    form = value_form(knob, site.version)
    if form is None and knob in _daemons(site):
        form = ValueForm("program", f"{knob}_ARGS", "the master cannot start it", True)
    if form is not None and form.form == "program":
        yield from _arguments(site, value, form)


@per_site
def _daemons(site: Site) -> set[str]:
    return {word.text.upper() for word in site.config.words("DAEMON_LIST")}


def _arguments(site: Site, value: KnobValue, form: ValueForm) -> Iterator[Finding]:
    text = value.text.strip()
    program, *rest = text.text.split(None, 1) or [""]
    if not rest or _WINDOWS_PATH.match(text.text) or _REST_OF_A_PATH.fullmatch(rest[0]) or rest[0][0] == "#":
        return
    takes_sudo = value.definition.knob == "DOCKER" and program.endswith("sudo")
    if takes_sudo or has_hole(rest[0][0]) or is_placeholder(text.text):
        return
    span = text.span(len(text) - len(rest[0]))
    fix = None
    if (
        form.detail
        and span.text == rest[0]
        and not site.config.is_set(form.detail)
        and span.line == span.end_line
    ):
        gap = text.span(len(program), len(text) - len(rest[0]))
        fix = Fix(f"move them to {form.detail}", [Edit(gap, f"\n{form.detail} = ")])
    yield Finding(
        f"{value.definition.name} names a program, so `{shorten(rest[0])}` is taken as part of its file name",
        Label(span, "not arguments here"),
        effect=form.outcome,
        help=f"put the arguments in {form.detail}"
        if form.detail
        else "name a script that adds the arguments",
        fix=fix if value.definition.span.contains(span) else None,
    )


@rule("relative-program", Severity.WARNING, over=knob_values)
def relative_program(value: KnobValue, site: Site) -> Iterator[Finding]:
    """A cron job, a hook or the job wrapper is named without its folder.

    HTCondor does not search `PATH` for these, nor the folder of the configuration. With a wrapper that it
    cannot find, jobs go back to idle again and again.

    Bad:
        USER_JOB_WRAPPER = wrapper.sh

    Good:
        USER_JOB_WRAPPER = /usr/local/libexec/wrapper.sh
    """
    knob, text = value.definition.knob, value.text.strip()
    form = value_form(knob, site.version) if _NEEDS_A_FOLDER.fullmatch(knob) else None
    if form is None or form.form != "program" or not _RELATIVE_PATH.fullmatch(text.text):
        return
    # A cron job may be started in a folder of its own.
    if not (_WINDOWS_PATH.match(text.text) or site.config.is_set(knob.replace("_EXECUTABLE", "") + "_CWD")):
        yield Finding(
            f"{value.definition.name} is `{shorten(text.text)}`, which HTCondor does not search for",
            Label(text.span(), "not an absolute path"),
            effect=form.outcome,
            help="write the program's absolute path",
        )
