"""Line breaks and continuations that are lost or stray."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.config.state import Step
from condorlint.config.statements import Kind, Statement
from condorlint.lint.findings import Edit, Finding, Fix, Label, Severity
from condorlint.lint.registry import rule
from condorlint.project.knob_names import is_free_text, is_htcondors
from condorlint.project.site import Site
from condorlint.project.statements import checked_steps, outside_strings, unreadable_lines
from condorlint.project.values import macros_used
from condorlint.source.characters import shorten
from condorlint.source.files import Span
from condorlint.source.holes import has_hole
from condorlint.source.lazy_patterns import lazy_pattern

_STATEMENT = lazy_pattern(
    r"(?:([A-Za-z_][\w.]*)(\s*)(?:=(?![=?!])|\s@=)|(?i:use)\s+\w+\s*:|(?i:include)[\w ]*:)", re.ASCII
)
_SECOND_SETTING = lazy_pattern(
    r"(?<=[\s;])([A-Za-z_][\w.]*)\s*=(?![=?!])|(?<=\s)(?i:use)\s+[A-Z]+\s*:", re.ASCII
)
_OPEN_ENDED = lazy_pattern(r"(?:[,({?:+*<>=]|&&|\|\|)\Z")
_GOES_ON = lazy_pattern(r"[,(){}?:+*<>!\"]|&&|\|\||\$\(")
_HOLDS_PAIRS = lazy_pattern(
    r"SLOT_TYPE_\d+\Z|JOB_ROUTER_(ENTRIES|DEFAULTS|ROUTE_|TRANSFORM_)|JOB_TRANSFORM_|_METRICS\Z"
)
_LESSER = [
    "invalid-line", "invalid-knob-name", "expression-syntax", "invalid-value", "dropped-words",
    "trailing-comment", "unquoted-string", "arguments-in-path", "unknown-knob", "listed-but-undefined",
    "invalid-transform", "invalid-security-setting", "slot-layout",
]  # fmt: skip


@rule("broken-line", Severity.ERROR, supersedes=_LESSER)
def broken_line(site: Site) -> Iterator[Finding]:
    """A line break or a `\\` is lost or stray, so that settings merge or one is split.

    A stray `\\`, or a Windows path that ends in one, swallows the next setting; two settings on one
    line make one value; a block that lacks its closing tag swallows the next block. HTCondor reports
    none of these, and the swallowed knob is never set. A lost `\\` cuts a value short, and its rest
    is either refused or taken as another assignment.

    Bad:
        SPOOL = /var/lib/condor/spool \\
        MAX_JOBS_RUNNING = 500

    Good:
        SPOOL = /var/lib/condor/spool
        MAX_JOBS_RUNNING = 500
    """
    steps = checked_steps(site)
    for step, following in zip(steps, [*steps[1:], None]):
        statement = step.statement
        findings = []
        if statement.kind is Kind.BLOCK:
            findings = list(_swallowed_block(statement))
        elif statement.kind is Kind.ASSIGNMENT:
            findings = [*_joints(site, statement), *_second_setting(site, statement)][:1]
            findings += _lost_backslash(site, statement, following)
        is_reached = step.branch is None or step.branch.taken
        yield from (each if is_reached else each._replace(severity=Severity.WARNING) for each in findings)
    yield from _carriage_returns(site)


def _may_hold_pairs(statement: Statement, before: str) -> bool:
    name = statement.name.text.upper()
    return bool(is_free_text(name) or _HOLDS_PAIRS.search(name)) or "[" in before


def _is_a_setting(site: Site, name: str) -> bool:
    return is_htcondors(name) or name.upper() in macros_used(site)


def _joints(site: Site, statement: Statement) -> Iterator[Finding]:
    line, name = statement.line.text, statement.name.text
    text = outside_strings(line.text)
    value_start = len(line) - len(statement.value)
    for joint in statement.line.joints:
        if not value_start <= joint < len(text):
            continue
        swallowed = _STATEMENT.match(text, joint)
        backslash = _backslash_before(line.span(joint, joint + 1))
        if swallowed and _is_swallowed(site, statement, swallowed):
            span = line.span(joint, swallowed.end(1) if swallowed[1] else swallowed.end())
            space = len(backslash.file.text[: backslash.start]) - len(
                backslash.file.text[: backslash.start].rstrip(" \t")
            )
            yield Finding(
                f"a stray `\\` makes the next line, `{shorten(span.text)} ...`, part of the value of {name}",
                Label(backslash.through(span), "joined into one value"),
                effect=f"that line has no effect, and {name} is `{shorten(statement.value.text)}`",
                help="remove the `\\`",
                fix=Fix("remove the `\\`", [Edit(backslash._replace(start=backslash.start - space), "")]),
            )
        elif text[joint - 1].isalnum() and text[joint].isalnum() and line.span(joint, joint + 1).column > 1:
            glued = (
                re.findall(r"[^\s,]*", text[:joint][::-1])[0][::-1] + re.findall(r"[^\s,]*", text[joint:])[0]
            )
            yield Finding(
                f"the `\\` in {name} joins two words into `{shorten(glued)}`",
                Label(backslash, "the next line's indent is dropped"),
                help="put a space before the `\\`",
                fix=Fix("put a space before the `\\`", [Edit(backslash, " \\")]),
                severity=Severity.WARNING,
            )


def _is_swallowed(site: Site, statement: Statement, match: re.Match[str]) -> bool:
    name = match[1]
    if name is None:
        return not is_free_text(statement.name.text)
    if _may_hold_pairs(statement, match.string[: match.start()]):
        return (
            bool(match[2]) and "_" in name and "[" not in match.string[: match.start()] and is_htcondors(name)
        )
    return _is_a_setting(site, name) or (
        bool(match[2]) and not _OPEN_ENDED.search(match.string[: match.start()].rstrip())
    )


def _backslash_before(continued: Span) -> Span:
    """The `\\` that joins on the line where `continued` is."""
    position = continued.file.text.rfind("\\", 0, continued.start)
    return Span(continued.file, position, position + 1) if position >= 0 else continued


def _second_setting(site: Site, statement: Statement) -> Iterator[Finding]:
    first, text = statement.name.text, outside_strings(statement.value.text)
    if ("=" not in text and ":" not in text) or "#" in text:
        return
    for match in _SECOND_SETTING.finditer(text):
        name = match[1]
        is_knob = name is None or (_is_a_setting(site, name) and ("_" in name or name.isupper()))
        if (
            is_knob
            and not _may_hold_pairs(statement, text[: match.start()])
            and is_htcondors(statement.name.text)
        ):
            span = statement.value.span(match.start(), match.end(1) if name else match.end())
            gap = statement.value.span(len(text[: match.start()].rstrip("; \t")), match.start())
            yield Finding(
                f"{shorten(span.text)} is on the same line as {first}, so it is part of that value",
                Label(span, "not a statement"),
                effect=f"{shorten(span.text)} is never set, and {first} is `{shorten(statement.value.text)}`",
                help="start a new line here",
                fix=Fix("start a new line", [Edit(gap, "\n")]) if gap.line == span.line else None,
            )
            return


def _lost_backslash(site: Site, statement: Statement, following: Step | None) -> Iterator[Finding]:
    if following is None or has_hole(following.statement.name.text):
        return
    whole, rest, value = statement.span, following.statement, statement.value.text
    if (
        rest.span.file is not whole.file
        or rest.span.line != whole.end_line + 1
        or statement.line.ending_comment
    ):
        return
    is_refused = (whole.file, rest.span.line) in unreadable_lines(site)
    is_misread = rest.kind is Kind.ASSIGNMENT and rest.value.text.startswith(("=", "?=", "!="))
    is_misread |= rest.kind is Kind.ASSIGNMENT and rest.between.text.endswith(("<", ">", "!"))
    commented = re.search(r"\\\s+#", outside_strings(value))
    is_open = not value or _OPEN_ENDED.search(value) or value.count("(") > value.count(")") or commented
    goes_on = _GOES_ON.match(rest.line.text.text) or (
        rest.span.column > whole.column and not rest.line.is_untrimmed
    )
    if (whole.file, whole.line) in unreadable_lines(site) or not (
        (is_refused or is_misread) and (is_open or goes_on)
    ):
        return
    end = Span(whole.file, whole.end, whole.end)
    name = statement.name.text
    yield Finding(
        f"this line is meant to continue {name}, but the line above does not end in `\\`",
        Label(
            rest.span,
            "HTCondor stops reading here"
            if is_refused
            else f"read as an assignment to {shorten(rest.name.text)}",
        ),
        [Label(end, "the value ends here")],
        effect="no daemon or tool starts with this configuration" if is_refused else f"{name} is cut short",
        help="nothing may follow the `\\`; move the comment" if commented else "end the line above with `\\`",
        fix=None if commented else Fix("end the line above with `\\`", [Edit(end, " \\")]),
    )


def _swallowed_block(statement: Statement) -> Iterator[Finding]:
    if statement.closing is None:
        return
    tag = statement.closing.text[1:]
    inner = re.search(rf"^([\w.]+)\s+@=\s*{re.escape(tag)}$", statement.value.text, re.MULTILINE)
    if inner is not None:
        span = statement.value.span(*inner.span())
        start = span.file.line_span(span.line).start
        yield Finding(
            f"the block of {statement.name.text} is not closed before {inner[1]} starts, and swallows it",
            Label(statement.span._replace(end=span.end), f"no `@{tag}` in between"),
            effect=f"{inner[1]} is never set",
            help=f"add a line `@{tag}` before {inner[1]}",
            fix=Fix(f"add `@{tag}`", [Edit(Span(span.file, start, start), f"@{tag}\n")]),
        )


def _carriage_returns(site: Site) -> Iterator[Finding]:
    for file in site.config.files:
        if lone := "\r" in file.text and re.search(r"\r[^\s]", file.text):
            yield Finding(
                "a carriage return alone does not end a line, so what follows is part of this one",
                Label(Span(file, lone.start(), lone.start() + 1)),
                effect="the settings after it are never made",
                help="save the file with LF or CRLF line ends",
            )
