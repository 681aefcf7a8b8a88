"""Line breaks and continuations that are lost or stray."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.knob_kinds import is_htcondors
from condorlint.config.statements import Statement, StatementKind
from condorlint.lint.findings import Edit, Finding, Fix, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.model.lines.merges import (
    Merge,
    MergeKind,
    backslash_at,
    holds_pairs,
    is_open_ended,
    joints_in_value,
    merge_in,
)
from condorlint.model.lines.statements import checked_steps, outside_strings, unreadable_lines
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.files import Span
from condorlint.source.holes import has_hole

_GOES_ON = (*',(){}?:+*<>!"', "&&", "||", "$(")
_LONGEST_WORD = 200
_LESSER = [
    "invalid-line", "invalid-knob-name", "expression-syntax", "invalid-value", "dropped-words",
    "trailing-comment", "unquoted-string", "arguments-in-path", "unknown-knob", "listed-but-undefined",
    "invalid-transform", "invalid-security-setting", "slot-layout", "unused-setting", "overwritten-setting",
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
        merge = merge_in(site, statement)
        findings = [_MERGES[merge.cause](merge) if merge else _glued_words(statement)]
        if following is not None:
            findings.append(_lost_backslash(site, statement, following.statement))
        is_reached = step.branch is None or step.branch.taken
        for finding in filter(None, findings):
            yield finding if is_reached else finding._replace(severity=Severity.WARNING)
    yield from _carriage_returns(site)


def _stray_backslash(merge: Merge) -> Finding:
    name, backslash = merge.host.name.text, merge.seam
    before = backslash.file.text[backslash.file.line_span(backslash.line).start : backslash.start]
    padded = backslash._replace(start=backslash.start - len(before) + len(before.rstrip(" \t")))
    swallowed = shorten(merge.swallowed.text)
    return Finding(
        f"a stray `\\` makes the next line, `{swallowed} ...`, part of the value of {name}",
        Label(backslash.through(merge.swallowed), "joined into one value"),
        effect=f"that line has no effect, and {name} is `{shorten(merge.host.value.text)}`",
        help="remove the `\\`",
        fix=Fix("remove the `\\`", [Edit(padded, "")]),
    )


def _same_line(merge: Merge) -> Finding:
    first, second = merge.host.name.text, shorten(merge.swallowed.text)
    is_one_line = merge.seam.line == merge.swallowed.line
    return Finding(
        f"{second} is on the same line as {first}, so it is part of that value",
        Label(merge.swallowed, "not a statement"),
        effect=f"{second} is never set, and {first} is `{shorten(merge.host.value.text)}`",
        help="start a new line here",
        fix=Fix("start a new line", [Edit(merge.seam, "\n")]) if is_one_line else None,
    )


def _open_block(merge: Merge) -> Finding:
    host, inner = merge.host, merge.swallowed
    assert host.closing is not None
    tag, line = host.closing.text, inner.file.line_span(inner.line)
    is_miswritten = merge.seam.text.startswith("@")
    adding = Fix(f"add `{tag}`", [Edit(line._replace(end=line.start), f"{tag}\n")])
    related = [Label(merge.seam, f"not exactly `{tag}`")] if is_miswritten else []
    return Finding(
        f"the block of {host.name.text} is not closed before {inner.text} starts, and swallows it",
        Label(host.span._replace(end=line.start + len(line.text.rstrip())), f"no `{tag}` in between"),
        [*related, Label(inner, "part of the block")],
        effect=f"{inner.text} is never set",
        help=f"end the block with a line `{tag}` before {inner.text}",
        fix=replacing(merge.seam, tag) if is_miswritten else adding,
    )


_MERGES = {
    MergeKind.STRAY_BACKSLASH: _stray_backslash,
    MergeKind.SAME_LINE: _same_line,
    MergeKind.OPEN_BLOCK: _open_block,
}


def _glued_words(statement: Statement) -> Finding | None:
    """The next line's indent is dropped, so it does not keep two words apart."""
    if statement.kind is not StatementKind.ASSIGNMENT or not statement.line.joints:
        return None
    line = statement.line.text
    text = outside_strings(line.text)
    for joint in joints_in_value(statement):
        if text[joint - 1 : joint + 1].isalnum() and line.span(joint, joint + 1).column > 1:
            left = re.split(r"[\s,]", text[max(joint - _LONGEST_WORD, 0) : joint])[-1]
            right = re.split(r"[\s,]", text[joint : joint + _LONGEST_WORD])[0]
            backslash = backslash_at(statement, joint)
            return Finding(
                f"the `\\` in {statement.name.text} joins two words into `{shorten(left + right)}`",
                Label(backslash, "the next line's indent is dropped"),
                help="put a space before the `\\`",
                fix=Fix("put a space before the `\\`", [Edit(backslash, " \\")]),
                severity=Severity.WARNING,
            )
    return None


def _lost_backslash(site: Site, statement: Statement, rest: Statement) -> Finding | None:
    if statement.kind is not StatementKind.ASSIGNMENT or not _continues(site, statement, rest):
        return None
    name, whole = statement.name.text, statement.span
    end = whole._replace(start=whole.end)
    is_refused = _is_refused(site, rest)
    reading = f"read as an assignment to {shorten(rest.name.text)}"
    advice = "end the line above with `\\`"
    has_comment = _has_comment_after_backslash(statement)
    return Finding(
        f"this line is meant to continue {name}, but the line above does not end in `\\`",
        Label(rest.span, "HTCondor stops reading here" if is_refused else reading),
        [Label(end, "the value ends here")],
        effect="no daemon or tool starts with this configuration" if is_refused else f"{name} is cut short",
        help="nothing may follow the `\\`; move the comment" if has_comment else advice,
        fix=None if has_comment else Fix(advice, [Edit(end, " \\")]),
    )


def _continues(site: Site, statement: Statement, rest: Statement) -> bool:
    """Whether `rest` is the second half of `statement`."""
    is_no_statement = _is_refused(site, rest) or _is_a_comparison(rest)
    if not (is_no_statement or _is_one_more_pair(statement, rest)) or has_hole(rest.name.text):
        return False
    is_next = rest.span.file is statement.span.file and rest.span.line == statement.span.end_line + 1
    if not is_next or statement.line.ending_comment or _is_refused(site, statement):
        return False
    return (
        _is_unfinished(statement) or rest.line.text.text.startswith(_GOES_ON) or _is_indented(rest, statement)
    )


def _is_refused(site: Site, statement: Statement) -> bool:
    refused = unreadable_lines(site)
    return bool(refused) and (statement.span.file, statement.span.line) in refused


def _is_a_comparison(rest: Statement) -> bool:
    """`A == b` and `A <= b` are read as assignments to A."""
    return rest.kind is StatementKind.ASSIGNMENT and (
        rest.value.text.startswith(("=", "?=", "!=")) or rest.between.text.endswith(("<", ">", "!"))
    )


def _is_one_more_pair(statement: Statement, rest: Statement) -> bool:
    """The rest of a slot type or an environment is an assignment as it stands."""
    value = statement.value.text
    if rest.kind is not StatementKind.ASSIGNMENT or "=" not in value:
        return False
    if value.startswith('"') and value.count('"') == 1:
        return rest.value.text.endswith('"') and rest.value.text.count('"') == 1
    is_list_of_pairs = value.endswith(",") and holds_pairs(statement.name.text)
    is_a_knob = "_" in rest.name.text and is_htcondors(rest.name.text)
    return is_list_of_pairs and _is_indented(rest, statement) and not is_a_knob


def _is_unfinished(statement: Statement) -> bool:
    value = statement.value.text
    is_unclosed = value.count("(") > value.count(")") or value.count('"') == 1
    return not value or is_open_ended(value) or is_unclosed or _has_comment_after_backslash(statement)


def _has_comment_after_backslash(statement: Statement) -> bool:
    return re.search(r"\\\s+#", outside_strings(statement.value.text)) is not None


def _is_indented(rest: Statement, statement: Statement) -> bool:
    return rest.span.column > statement.span.column and not rest.line.is_untrimmed


def _carriage_returns(site: Site) -> Iterator[Finding]:
    for file in site.config.files:
        if lone := "\r" in file.text and re.search(r"\r[^\s]", file.text):
            yield Finding(
                "a carriage return alone does not end a line, so what follows is part of this one",
                Label(Span(file, lone.start(), lone.start() + 1)),
                effect="the settings after it are never made",
                help="save the file with LF or CRLF line ends",
            )
