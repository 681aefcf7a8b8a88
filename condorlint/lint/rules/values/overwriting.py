"""Assignments that discard an earlier one by mistake."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.config.knobs import Definition, Provider
from condorlint.config.macros import names_mentioned
from condorlint.config.statements import Kind
from condorlint.lint.findings import Edit, Finding, Fix, Label, Severity
from condorlint.lint.registry import rule
from condorlint.project.knob_names import is_htcondors
from condorlint.project.site import Site, per_site
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole
from condorlint.source.lazy_patterns import lazy_pattern

_GATHERED = lazy_pattern(r"(_ATTRS|_EXPRS|_NAMES|_JOBLIST|DAEMON_LIST|_VOLUMES|_PLUGINS|_LIBS)\Z")
_LIST = lazy_pattern(rf"{_GATHERED.pattern}|^(ALLOW|DENY)_|_METHODS\Z|_DEBUG\Z|^FLOCK_|_USERS\Z")
_LOST_SELF_REFERENCE = lazy_pattern(r",|&&|\|\||\(\s*\)\s*(&&|\|\|)")


@rule("overwritten-setting", Severity.WARNING, supersedes=["defined-but-unlisted"])
def overwritten_setting(site: Site) -> Iterator[Finding]:
    """A knob is set again in a way that discards what it held.

    The last assignment wins without a message. This reports a knob set twice in one file, a list
    that one file builds up and a later one replaces, and a value that starts where its
    `$(NAME)` should be, as when a shell or a template has eaten it. A later file that overrides
    a plain value is what `config.d` is for, and is not reported.

    Bad:
        ALLOW_READ = cm.example.org
        ALLOW_READ = submit.example.org

    Good:
        ALLOW_READ = cm.example.org
        ALLOW_READ = $(ALLOW_READ) submit.example.org
    """
    dumps = {document.file for document in site.config.documents if document.is_dump}
    for new in site.config.definitions:
        if (
            new.extends
            or new.statement is None
            or (new.branch and new.branch.is_irrelevant)
            or new.span.file in dumps
        ):
            continue
        old = new.previous
        if (
            new.provider is Provider.FILE
            and _LOST_SELF_REFERENCE.match(new.written.text)
            and is_htcondors(new.name)
        ):
            yield _eaten(new)
        elif old is not None and old.statement is not None and _is_a_slip(site, old, new):
            yield _overwritten(old, new)


def _is_a_slip(site: Site, old: Definition, new: Definition) -> bool:
    if old.branch is not new.branch or old.is_extended or not (old.rope.size and new.rope.size):
        return False
    if old.span == new.span or Provider.FILE not in (old.provider, new.provider) or _was_used(site, old, new):
        return False
    is_list = _LIST.search(new.knob) is not None
    if is_list and (not _lost_items(old, new) or has_hole(new.written.text)):
        return False
    is_gathered = old.extends and _GATHERED.search(new.knob) is not None
    if old.span.file is not new.span.file:
        return site.is_ordered and is_gathered and new.provider is Provider.FILE
    if old.provider is Provider.TEMPLATE:
        return is_gathered  # Overriding a template's choices is the way to adapt it.
    return new.provider is Provider.FILE or old.written.text.lower() != new.written.text.lower()


def _lost_items(old: Definition, new: Definition) -> list[str]:
    kept = {word.text.upper() for word in new.raw.words()} | {"MASTER"}
    items = (word.text for word in old.raw.words() if not has_hole(word.text) and word.span().file.editable)
    return [item for item in items if item.upper() not in kept]


@per_site
def _early_uses(site: Site) -> dict[str, list[tuple[object, int]]]:
    """Where conditions, includes and knob names read a macro as their line is read."""
    uses: dict[str, list[tuple[object, int]]] = {}
    for statement, _, expansion in site.config.steps:
        is_early = statement.kind not in (Kind.ASSIGNMENT, Kind.BLOCK)
        names = names_mentioned(statement.line.text.text if is_early else statement.name.text)
        if expansion is not None:
            names |= {each.name.upper() for each in expansion.all_references()} | set(
                statement.value.text.upper().split()
            )
        if statement.kind is Kind.INCLUDE:
            names.add("*")  # The included file may use anything.
        for name in names:
            uses.setdefault(name, []).append((statement.span.file, statement.span.start))
    return uses


def _was_used(site: Site, old: Definition, new: Definition) -> bool:
    places = (place for name in (old.key, "*") for place in _early_uses(site).get(name, ()))
    return any(file is new.span.file and old.span.start < start < new.span.start for file, start in places)


def _extending(definition: Definition) -> Fix | None:
    start = definition.written.span(0, 1)
    is_plain = definition.statement is not None and definition.statement.kind is Kind.ASSIGNMENT
    if not is_plain or definition.provider is not Provider.FILE:
        return None
    gap = "" if definition.written.text.startswith(",") else " "
    edit = Edit(start._replace(end=start.start), f"$({definition.name}){gap}")
    return Fix(f"start it with `$({definition.name})`", [edit])


def _eaten(definition: Definition) -> Finding:
    start = definition.written.text.split()[0]
    return Finding(
        f"{definition.name} starts with `{shorten(start, 12)}`, as if `$({definition.name})` were lost",
        Label(definition.written.span(0, 1)),
        effect="whatever it held before is discarded",
        help="a shell runs `$(NAME)` as a command; quote the here-document's tag, or write `\\$(NAME)`",
        fix=None if start.startswith("(") else _extending(definition),
    )


def _overwritten(old: Definition, new: Definition) -> Finding:
    is_list = _LIST.search(new.knob) is not None
    is_same = old.written.text.lower().split() == new.written.text.lower().split()
    if is_list:
        lost = shorten(", ".join(_lost_items(old, new)))
        message = f"{new.name} is set again without its earlier value, which drops {lost}"
        advice = f"to add to it, write `{new.name} = $({new.name}) ...`"
    else:
        message = f"{new.name} is set twice" + (", to the same value" if is_same else "; the later line wins")
        advice = "remove one of them, or correct the name of the one that meant another knob"
    if new.provider is Provider.TEMPLATE:
        message, advice = f"this template sets {new.name} again", "put the `use` line first"
    return Finding(
        message,
        Label(new.name_span, "" if is_same else "replaces it"),
        [Label(old.name_span, "set here" if is_same else "this is lost")],
        help=advice,
        fix=_extending(new) if is_list else None,
        severity=Severity.INFO if is_same else None,
    )
