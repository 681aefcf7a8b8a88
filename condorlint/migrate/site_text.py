"""The site's own statements, and edits to them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile

from condorlint.catalog.ce import is_packaged_file
from condorlint.config.configuration import Config
from condorlint.config.documents import DocumentKind
from condorlint.config.knobs import Definition, Provider
from condorlint.config.statements import StatementKind
from condorlint.migrate.drafts import INDENT, commented, explained
from condorlint.migrate.notes import UnconvertibleError
from condorlint.source.edits import Edit
from condorlint.source.files import Span

_CONTROL_TAG = re.compile(r"\{%|<%(?![=#])")
_LOOP, _END_OF_LOOP = (re.compile(rf"\{{%[-+]?\s*{word}\b") for word in ("for", "endfor"))
_LEADS_IN = re.compile(r"(?i)$|#|(?:if|elif|else)\b|\{%|<%")
_LEADS_OUT = re.compile(r"(?i)$|(?:endif|elif|else)\b|\{%|<%")


def is_sites_own(span: Span, config: Config) -> bool:
    file = span.outermost.file
    is_packaged = config.options.ce is not None and is_packaged_file(os.path.basename(file.path))
    return file.editable and file.real_path is not None and file not in config.base_files and not is_packaged


def own_definitions(config: Config, knobs: Iterable[str]) -> list[Definition]:
    """Return the definitions of `knobs` in the site's files, in load order, that some host may read."""
    wanted, prefixes = set(map(str.upper, knobs)), (config.options.subsystem, config.options.local_name)
    return [
        each
        for each in config.definitions
        if each.knob in wanted
        and each.provider is Provider.FILE
        and is_sites_own(each.span, config)
        and (not each.prefix or each.prefix.rstrip(".") in (name.upper() for name in prefixes if name))
        and not (each.branch and each.branch.is_irrelevant)
    ]


def require_editable(definition: Definition, config: Config) -> None:
    """Raise unless the definition is plain lines of a file, which others can replace."""
    span = definition.span
    kind = next((each.kind for each in config.documents if each.file is span.file), None)
    if kind is DocumentKind.TEMPLATE and _CONTROL_TAG.search(span.text):
        cause = "has a template's loops or conditions in it"
    elif kind is DocumentKind.TEMPLATE and _is_in_a_loop(span):
        cause = "is inside a template's loop"
    elif kind not in (DocumentKind.CONFIGURATION, DocumentKind.TEMPLATE):
        cause = "is inside another kind of file"
    else:
        return
    raise UnconvertibleError(f"{definition.name} {cause}; migrate the file that a host gets from it", span)


def _is_in_a_loop(span: Span) -> bool:
    before = span.file.text[: span.start]
    return len(_LOOP.findall(before)) > len(_END_OF_LOOP.findall(before))


def after_conditional(definition: Definition, config: Config, lines: Sequence[str]) -> Edit:
    """Return the edit that adds `lines` after the outermost conditional around a definition."""
    assert definition.branch is not None
    opening, depth = list(definition.branch.lineage())[-1].opening, 0
    statements = next(each.statements for each in config.documents if each.file is definition.span.file)
    for statement in dropwhile(lambda each: each.span.start < opening.span.start, statements):
        depth += (statement.kind is StatementKind.IF) - (statement.kind is StatementKind.ENDIF)
        if not depth:
            break
    end = statement.span.file.line_span(statement.span.end_line).end
    return Edit(Span(statement.span.file, end, end), "".join(f"\n{line}" for line in ("", *lines)))


def replaced(definition: Definition, lines: Sequence[str]) -> Edit:
    """Return the edit that puts `lines` in place of a definition, indented as it is."""
    whole, file = whole_lines(definition), definition.span.file
    indent = file.text[whole.start : definition.span.start]
    indent = indent if indent.isspace() else ""
    if not lines and not file.text[: whole.start].rstrip(" \t").replace("\r", "")[-2:].strip("\n"):
        blank = re.compile(r"[ \t\r]*\n").match(file.text, whole.end)  # Two empty lines would be left.
        whole = whole._replace(end=blank.end() if blank else whole.end)
    return Edit(whole, "".join(f"{indent}{line}\n" if line else "\n" for line in lines))


def spaced(edits: Sequence[Edit]) -> list[Edit]:
    """Return the edits with an empty line between each new block and a statement that would touch it."""
    ends = {(each.span.file, each.span.end) for each in edits}
    found = []
    for span, text in edits:
        file = span.file
        if text.rstrip().count("\n") and span.column == 1 and "@end" in text:
            before = file.line_span(span.line - 1).text.strip() if span.line > 1 else ""
            after = file.text[span.end :].partition("\n")[0].strip()
            if (file, span.start) not in ends and not _LEADS_IN.match(before):
                text = "\n" + text
            if not _LEADS_OUT.match(after):
                text += "\n"
        found.append(Edit(span, text))
    return found


def whole_lines(definition: Definition) -> Span:
    span = definition.span
    starts = span.file.line_starts
    last = span.end_line
    while last < len(starts) and span.file.line_span(last).text.rstrip().endswith("\\"):
        last += 1  # A backslash that joins on an empty line is outside the statement's span.
    return Span(span.file, starts[span.line - 1], starts[last] if last < len(starts) else len(span.file.text))


def as_comment(definition: Definition, reason: str) -> list[str]:
    lines = whole_lines(definition).text.rstrip().split("\n")
    return [*explained(reason), *commented(line.rstrip() for line in lines)]


def surrounded(definition: Definition, before: Sequence[str], after: Sequence[str] = ()) -> list[Edit]:
    """Return the edits that add statements at the start and end of a route or transform."""
    statement, span = definition.statement, definition.span
    assert statement is not None
    if statement.closing is None:
        own = INDENT * bool(after) + statement.value.text
        body = [INDENT + line for line in (*before, own, *after)]
        return [replaced(definition, [f"{definition.name} @=end", *body, "@end"])]
    starts = (span.file.line_starts[span.line], span.file.line_starts[statement.closing.line - 1])
    return [
        Edit(Span(span.file, start, start), "".join(f"{INDENT}{line}\n" for line in lines))
        for start, lines in zip(starts, (before, after))
        if lines
    ]


def reworded(span: Span, text: str) -> Edit:
    """Return the edit that replaces an item of a list. An item that is removed takes a separator with it."""
    if not text:
        separator = re.compile(r"[ \t,]*").match(span.file.text, span.end)
        span = span._replace(end=separator.end() if separator else span.end)
    return Edit(span, text)
