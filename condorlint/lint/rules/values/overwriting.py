"""Assignments that discard an earlier one by mistake."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.knob_kinds import KnobKind, is_htcondors, knob_kind
from condorlint.config.embedding.blocks import EmbeddedFile
from condorlint.config.knobs import Definition, Provider
from condorlint.config.macros import INNERMOST_MACRO, names_mentioned
from condorlint.config.statements import ASSIGNMENTS, Statement, StatementKind
from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.fixes import extending
from condorlint.lint.registry import rule
from condorlint.model.daemons import is_added_by_the_master
from condorlint.model.knobs.consequences import give_the_same, is_unread
from condorlint.model.knobs.values import assignments, overridden_values
from condorlint.project.site import Site, per_site
from condorlint.source.characters import shorten
from condorlint.source.files import Span
from condorlint.source.holes import has_hole, hole
from condorlint.source.traced import Traced

_SECTION_LINES = 10  # Closer than this, one of the two may have meant another knob.
_ANYTHING = "*"  # what an included file may use
_LOST_SELF_REFERENCE = re.compile(r",|&&|\|\||\(\s*\)\s*(&&|\|\|)")


@rule(
    "overwritten-setting",
    Severity.WARNING,
    over=assignments,
    confidence=Confidence.MEDIUM,
    supersedes=["defined-but-unlisted"],
)
def overwritten_setting(new: Definition, site: Site) -> Iterator[Finding]:
    """A knob is set again in a way that discards what it held.

    The last assignment wins without a message. This reports a knob set twice in one file, a list
    that one file builds up and a later one replaces, a policy that replaces what a `use` line has
    just added to it, and a value that starts where its `$(NAME)` should be, as when a shell or a
    template has eaten it. A later file that overrides a plain value is what `config.d` is for, and
    is not reported. It is `info` if nothing is lost, if only `*` or a default from another part of the
    file is, or if a later file replaces both values.

    Bad:
        ALLOW_READ = cm.example.org
        ALLOW_READ = submit.example.org

    Good:
        ALLOW_READ = cm.example.org
        ALLOW_READ = $(ALLOW_READ) submit.example.org
    """
    if new.extends:
        return
    old = new.previous
    if _has_lost_its_start(new):
        yield _eaten(new)
    elif old is not None and _discards(site, old, new) and not _is_an_override(site, old, new):
        yield _overwritten(site, old, new)


def _has_lost_its_start(definition: Definition) -> bool:
    starts_halfway = _LOST_SELF_REFERENCE.match(definition.written.text) is not None
    return starts_halfway and definition.provider is Provider.FILE and is_htcondors(definition.name)


def _discards(site: Site, old: Definition, new: Definition) -> bool:
    """Return whether `new` throws away something that `old` held, before anything has used it."""
    # A template has conditionals of its own.
    is_in_line = old.branch is new.branch or (
        old.provider is Provider.TEMPLATE and old.taken and not new.branch
    )
    if old.statement is None or not is_in_line or old.is_extended:
        return False
    if not (old.rope.size and new.rope.size) or old.span == new.span or _was_used(site, old, new):
        return False
    return not knob_kind(new.knob).is_extensible or (
        bool(_lost_items(site, old, new)) and not has_hole(new.written.text)
    )


def _is_an_override(site: Site, old: Definition, new: Definition) -> bool:
    """Return whether `new` replaces `old` on purpose, as a later file or a template's user does."""
    is_built_up = old.extends and knob_kind(new.knob) is KnobKind.GATHERED_LIST
    if new.provider is not Provider.FILE:
        is_same_file = old.provider is Provider.FILE and old.span.outermost.file is new.span.outermost.file
        return not is_same_file or old.written.text.lower() == new.written.text.lower()
    if old.span.outermost.file is not new.span.outermost.file:
        return not (site.is_ordered and is_built_up)
    return old.provider is Provider.TEMPLATE and not (is_built_up or _drops_a_policy(old, new))


def _drops_a_policy(old: Definition, new: Definition) -> bool:
    """Return whether a template added an alternative to a policy, which the new value does not bring back."""
    clauses = names_mentioned(old.written.text) - {old.key}
    is_added_to = old.extends and "||" in old.written.text
    return is_added_to and clauses.isdisjoint(names_mentioned(new.written.text))


def _lost_items(site: Site, old: Definition, new: Definition) -> list[str]:
    kept = {word.text.upper() for word in new.raw.words()}
    items = (word.text for word in old.raw.words() if not has_hole(word.text) and word.span().file.editable)
    lost = [item for item in items if item.upper() not in kept]
    if new.knob.endswith("DAEMON_LIST"):
        return [item for item in lost if not is_added_by_the_master(site, item.upper())]
    if new.knob.startswith(("ALLOW_", "DENY_")):
        return _uncovered(site, lost, kept)
    return lost


def _uncovered(site: Site, lost: list[str], kept: set[str]) -> list[str]:
    """Return the lost entries of an access list that no kept one takes in, as `*` or a domain may."""
    from condorlint.pool.access.entries import EntryMatcher, ListEntry, parse_entry

    def entry(word: str) -> ListEntry:  # A macro stands for the same text wherever it is used.
        return parse_entry(Traced(re.sub(INNERMOST_MACRO, lambda macro: hole(macro[0]), word.upper())))

    matcher = EntryMatcher(site.config)
    wide = [entry(each) for each in kept if "*" in each or "/" in each]
    narrow = {item: entry(item) for item in lost}
    return [item for item in lost if not any(matcher.covers(each, narrow[item]) for each in wide)]


@per_site
def _early_uses(site: Site) -> dict[str, list[Span]]:
    """Return where conditions, includes and knob names read each macro as their line is read."""
    uses: dict[str, list[Span]] = {}
    for statement, _, expansion in site.config.steps:
        names = _read_at_once(statement)
        if expansion is not None:
            names.update(each.name.upper() for each in expansion.all_references())
            names.update(statement.value.text.upper().split())
        for name in names:
            uses.setdefault(name, []).append(statement.span)
    return uses


def _read_at_once(statement: Statement) -> set[str]:
    if statement.kind is StatementKind.INCLUDE:
        return {_ANYTHING}
    is_assignment = statement.kind in ASSIGNMENTS
    return names_mentioned(statement.name.text if is_assignment else statement.line.text.text)


def _was_used(site: Site, old: Definition, new: Definition) -> bool:
    uses = (span for name in (old.key, _ANYTHING) for span in _early_uses(site).get(name, ()))
    return any(_precedes(old.span, use) and _precedes(use, new.span) for use in uses)


def _precedes(one: Span, other: Span) -> bool:
    one, other = one.beside(other)
    return one.file is other.file and one.start < other.start


def _eaten(definition: Definition) -> Finding:
    start = definition.written.text.split()[0]
    return Finding(
        f"{definition.name} starts with `{shorten(start, 12)}`, as if `$({definition.name})` were lost",
        Label(definition.written.span(0, 1)),
        effect="whatever it held before is discarded",
        help="a shell runs `$(NAME)` as a command; quote the here-document's tag, or write `\\$(NAME)`",
        fix=None if start.startswith("(") else extending(definition),
    )


def _overwritten(site: Site, old: Definition, new: Definition) -> Finding:
    is_same = old.written.text.lower().split() == new.written.text.lower().split()
    message, advice = _wording(site, old, new, is_same)
    return Finding(
        message,
        Label(new.name_span, "" if is_same else "replaces it"),
        [Label(old.name_span, "set here" if is_same else "this is lost")],
        help=advice,
        fix=extending(new) if knob_kind(new.knob).is_extensible else None,
        severity=Severity.INFO if is_same or _loses_nothing(site, old, new) else None,
    )


def _loses_nothing(site: Site, old: Definition, new: Definition) -> bool:
    """Return whether the value stays, nothing reads it, or it is evidently overridden on purpose."""
    if give_the_same(site, old, new) or is_unread(site, new) or _is_replaced_by_a_later_file(site, new):
        return True
    if new.knob.startswith("ALLOW_") and old.raw.text.strip() == "*":
        return True  # Adding to `*` would change nothing, so the list is being narrowed.
    if knob_kind(new.knob).is_extensible:
        kept = {word.text.upper() for word in site.config.expansion_of(new).value.words()}
        return kept.issuperset(word.text.upper() for word in site.config.expansion_of(old).value.words())
    file = new.span.file
    if isinstance(file, EmbeddedFile) and old.span.file is file:
        writes = (each for each in file.block.stretches if each.start <= old.span.start < each.end)
        if not any(each.start <= new.span.start < each.end for each in writes):
            return True  # A later command overrides it, as a later file would.
    is_far = old.span.file is new.span.file and new.span.line - old.span.line > _SECTION_LINES
    return is_far and give_the_same(site, old, site.config.default(old.knob))


def _is_replaced_by_a_later_file(site: Site, new: Definition) -> bool:
    return site.is_ordered and any(value.definition is new for value in overridden_values(site))


def _wording(site: Site, old: Definition, new: Definition, is_same: bool) -> tuple[str, str]:
    name = new.name
    if new.provider is Provider.TEMPLATE:
        return f"this template sets {name} again", "put the `use` line first"
    if knob_kind(new.knob).is_extensible:
        lost = shorten(", ".join(_lost_items(site, old, new)))
        message = f"{name} is set again without its earlier value, which drops {lost}"
        return message, f"to add to it, write `{name} = $({name}) ...`"
    if old.provider is Provider.TEMPLATE:
        return f"{name} replaces the policy that a template has added to it", "put the `use` line last"
    message = f"{name} is set twice" + (", to the same value" if is_same else "; the later line wins")
    return message, "remove one of them, or correct the name of the one that meant another knob"
