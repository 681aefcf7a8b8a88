"""Line breaks and continuations that are lost or stray."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.config.diagnosis import STOPS
from condorlint.lint.findings import Confidence, Finding, Fix, Label, Severity, replacing
from condorlint.lint.labels import NOTHING_STARTS
from condorlint.lint.registry import rule
from condorlint.model.causes import Cause
from condorlint.model.lines.breaks import BrokenLine, GluedWords, LostBackslash, MergedLines, broken_lines
from condorlint.model.lines.merges import (
    Merge,
    MergeKind,
)
from condorlint.project.site import Site
from condorlint.source.characters import shorten


@rule("broken-line", Severity.ERROR, over=broken_lines, owns=Cause.BROKEN_LINE)
def broken_line(broken: BrokenLine, site: Site) -> Iterator[Finding]:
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
    if isinstance(broken, MergedLines):
        yield _MERGES[broken.merges[0].cause](broken.merges[0])
    elif isinstance(broken, GluedWords):
        yield _glued_words(broken)
    elif isinstance(broken, LostBackslash):
        yield _lost_backslash(broken)
    else:
        yield Finding(
            "a carriage return alone does not end a line, so what follows is part of this one",
            Label(broken.spans[0]),
            effect="the settings after it are never made",
            help="save the file with LF or CRLF line ends",
        )


def _stray_backslash(merge: Merge) -> Finding:
    name, backslash = merge.host.name.text, merge.seam
    swallowed = shorten(merge.swallowed.text)
    return Finding(
        f"a stray `\\` makes the next line, `{swallowed} ...`, part of the value of {name}",
        Label(backslash.through(merge.swallowed), "joined into one value"),
        effect=f"that line has no effect, and {name} is `{shorten(merge.host.value.text)}`",
        help="remove the `\\`",
        fix=Fix("remove the `\\`", [merge.repair]),
    )


def _same_line(merge: Merge) -> Finding:
    first, second = merge.host.name.text, shorten(merge.swallowed.text)
    is_one_line = merge.seam.line == merge.swallowed.line
    return Finding(
        f"{second} is on the same line as {first}, so it is part of that value",
        Label(merge.swallowed, "not a statement"),
        effect=f"{second} is never set, and {first} is `{shorten(merge.host.value.text)}`",
        help="start a new line here",
        fix=Fix("start a new line", [merge.repair]) if is_one_line else None,
    )


def _open_block(merge: Merge) -> Finding:
    host, inner = merge.host, merge.swallowed
    assert host.closing is not None
    tag, line = host.closing.text, inner.file.line_span(inner.line)
    is_miswritten = merge.seam.text.startswith("@")
    adding = Fix(f"add `{tag}`", [merge.repair])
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


def _glued_words(glued: GluedWords) -> Finding:
    return Finding(
        f"the `\\` in {glued.statement.name.text} joins two words into `{shorten(glued.word)}`",
        Label(glued.backslash, "the next line's indent is dropped"),
        help="put a space before the `\\`",
        fix=Fix("put a space before the `\\`", glued.repairs),
        confidence=Confidence.MEDIUM,
    )


def _lost_backslash(lost: LostBackslash) -> Finding:
    name, is_refused = lost.statement.name.text, lost.is_refused
    reading = f"read as an assignment to {shorten(lost.rest.name.text)}"
    advice = "end the line above with `\\`"
    return Finding(
        f"this line is meant to continue {name}, but the line above does not end in `\\`",
        Label(lost.rest.span, STOPS if is_refused else reading),
        [Label(lost.end, "the value ends here")],
        effect=NOTHING_STARTS if is_refused else f"{name} is cut short",
        help="nothing may follow the `\\`; move the comment" if lost.comment else advice,
        fix=None if lost.comment else Fix(advice, lost.repairs),
    )
