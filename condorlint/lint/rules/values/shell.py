"""Text that only a shell would understand, in values that no shell reads."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from condorlint.catalog.knob_kinds import KnobKind, is_htcondors
from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.knobs.values import KnobValue, knob_values
from condorlint.model.scripts.scripts import scripts
from condorlint.project.site import Site
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced

if TYPE_CHECKING:
    from condorlint.model.scripts.script import Script

_VARIABLE = r"(?<![$\\])\$(?:\{(?P<braced>[A-Za-z_]\w*)\}|(?P<plain>[A-Z_][A-Z0-9_]+)(?![\w(]))"
_IN_ARGUMENTS = re.compile(rf"{_VARIABLE}|(?<!\S)(?:[12&]?>>?|<(?=\s)|(?:\|\|?|&&)(?=\s))\S*|`[^`]+`")
_IN_ENVIRONMENTS = re.compile(rf"{_VARIABLE}|`[^`]+`")
_EXTENDS_ITSELF = re.compile(r"\b(\w+)=[^\s;]{0,500}?(\$\{?\1\b)")
_IN_PATHS = re.compile(rf"{_VARIABLE}|^~\w*(?=/)|`[^`]+`")
_ARGUMENTS = re.compile(r"(\w+?)(?:_EXTRA)?_(?:ARGS|ARGUMENTS)")
_ENVIRONMENT = re.compile(r"\w+_(?:ENV|ENVIRONMENT)")
_INTERPRETER = r"(?<![\w.-])(?:(?:ba|da|k|z|t?c)?sh|su|ssh|perl|g?awk|sed|python[\d.]*|cmd|powershell)\b"
_EXPANDED_BY_THE_LOADER = ("ORIGIN", "LIB", "PLATFORM")


@rule("shell-syntax", Severity.WARNING, over=knob_values, confidence=Confidence.MEDIUM, despite_holes=True)
def shell_syntax(value: KnobValue, site: Site) -> Iterator[Finding]:
    """Arguments, an environment or a path hold `$NAME`, `~`, `>` or `|`, but no shell reads them.

    HTCondor starts programs directly, so they get these characters as they stand, even where an `_ENV`
    knob sets that name. `PATH=$PATH:/opt/bin` loses the old path. `$ENV(NAME)` gives a variable of the
    daemon's own environment. Arguments for a shell or another interpreter are left alone, and a variable
    that a program or an installer may still fill in is only `info`.

    Bad:
        STARTER_JOB_ENVIRONMENT = "PATH=/opt/site/bin:$PATH"

    Good:
        STARTER_JOB_ENVIRONMENT = "PATH=/opt/site/bin:/usr/bin:/bin"
    """
    knob = value.definition.knob
    if not re.search(r"[$~`<>|&]", value.text.text) or not is_htcondors(knob) or value.is_another_language:
        return
    if arguments := _ARGUMENTS.fullmatch(knob):
        programs = (value.config.value(name).text for name in (arguments[1], f"{arguments[1]}_EXECUTABLE"))
        program = next(filter(None, programs), "")
        may_interpret = has_hole(program) or re.search(_INTERPRETER, f"{program} {value.text.text}")
        if not may_interpret and value.kind is not KnobKind.EXPRESSION:
            yield from _first(_IN_ARGUMENTS, value.text, value.definition.name, "the program gets")
    elif _ENVIRONMENT.fullmatch(knob) and value.kind.is_for_a_shell:
        yield from _in_environment(value.text, value.definition.name)
    elif value.kind in (KnobKind.PATH, KnobKind.PATHS) and not value.text.text.rstrip().endswith("|"):
        for finding in _first(_IN_PATHS, value.text, value.definition.name, "the path has"):
            # Images and installers often fill in such a variable before HTCondor sees the file.
            is_variable = finding.at.span.text.startswith("$") and "HOME" not in finding.at.span.text
            yield finding._replace(confidence=Confidence.LOW) if is_variable else finding


@shell_syntax.also(over=scripts)
def _in_job_environment(script: Script, site: Site) -> Iterator[Finding]:
    for command in script.commands:
        # Another batch system starts its jobs from a shell script.
        if command.attribute.lower() in ("environment", "env") and not script.leaves_htcondor:
            yield from _in_environment(command.value, f"{command.title} in {script.title}")


def _in_environment(text: Traced, holder: str) -> Iterator[Finding]:
    """Report shell syntax in an environment. It is only a guess unless a variable extends itself."""
    extends_itself = _EXTENDS_ITSELF.search(text.text)
    start = extends_itself.start(2) if extends_itself else 0
    for finding in _first(_IN_ENVIRONMENTS, text.slice(start), holder, "the variable holds"):
        yield finding if extends_itself else finding._replace(confidence=Confidence.LOW)


def _first(pattern: re.Pattern[str], text: Traced, holder: str, subject: str) -> Iterator[Finding]:
    for match in pattern.finditer(text.text):
        name, span = match["braced"] or match["plain"], text.span(*match.span())
        # `$(DOLLAR)NAME` shows that the author wants the dollar to stay.
        if span.text != match[0] or name in _EXPANDED_BY_THE_LOADER or has_hole(match[0]):
            continue
        advice = "write the text out, or name a script that does this"
        if name:
            advice = f"write the value out, or `$ENV({name})` for the daemon's own variable"
        yield Finding(
            f"`{match[0]}` in {holder} is shell syntax, and no shell reads it",
            Label(span, "stays as it is"),
            effect=f"{subject} the characters `{match[0]}`",
            help=advice,
        )
        return
