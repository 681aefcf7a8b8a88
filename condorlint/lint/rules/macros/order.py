"""Macros that are read before they are given their value."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.knob_kinds import is_htcondors
from condorlint.config.knobs import Definition, Provider
from condorlint.config.state import LoadStep
from condorlint.config.statements import StatementKind
from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.expressions.listings import listings
from condorlint.model.knobs.early_reads import early_reads
from condorlint.model.knobs.values import knob_values
from condorlint.project.site import Site, per_site


@rule(
    "condition-before-definition",
    Severity.WARNING,
    over=early_reads,
    confidence=Confidence.MEDIUM,
    supersedes=["missing-source", "overwritten-setting"],
)
def condition_before_definition(read: tuple[LoadStep, list[str]], site: Site) -> Iterator[Finding]:
    """An `if` tests a macro that is defined only later.

    Macros in values see the final configuration, but a condition is decided as its line is read.
    The later definition does not count, so the other branch is taken. The same goes for a switch that
    is changed after its last test, and for a macro in the name of an included file. A conditional that
    itself supplies the definition is fine. `HOSTNAME` and `FULL_HOSTNAME` are not yet set in the root
    file.

    Bad:
        if defined WANT_DEFRAG
            DAEMON_LIST = $(DAEMON_LIST) DEFRAG
        endif
        WANT_DEFRAG = true

    Good:
        WANT_DEFRAG = true
        if defined WANT_DEFRAG
            DAEMON_LIST = $(DAEMON_LIST) DEFRAG
        endif
    """
    if not (site.config.is_complete and site.is_ordered):
        return
    step, names = read
    for name in names:
        finding = _defined_later(site, step, name)
        if finding is None and _last_readers(site)[name.upper()] is step:
            finding = _changed_later(site, step, name)
        if finding is not None:
            yield finding


@per_site
def _last_readers(site: Site) -> dict[str, LoadStep]:
    return {name.upper(): step for step, names in early_reads(site) for name in names}


def _defined_later(site: Site, step: LoadStep, name: str) -> Finding | None:
    definitions = site.config.definitions_of(name)
    if not definitions or _supplies(step, definitions):
        return None
    first, statement = definitions[0], step.statement
    verb = "uses" if statement.kind is StatementKind.INCLUDE else "tests"
    finding = Finding(
        f"`{statement.kind.value}` {verb} {name} before it is defined",
        Label(statement.value.span(), "decided as this line is read"),
        effect="this line does not see the definition",
    )
    if first.provider is Provider.DETECTED:
        is_in_root = any(
            entry.is_root and entry.file is statement.span.outermost.file for entry in site.entries
        )
        is_unset = (
            is_in_root
            and statement.kind is not StatementKind.INCLUDE
            and first.key in ("HOSTNAME", "FULL_HOSTNAME")
        )
        return finding._replace(help="move the conditional to a local file") if is_unset else None
    if not _is_after(site, first, step) or _has_value_of(first, site.config.default(name)):
        return None
    related = [Label(first.name_span, "defined only here")]
    return finding._replace(related=related, help=f"move the definition of {name} above")


def _changed_later(site: Site, step: LoadStep, name: str) -> Finding | None:
    """Report a site's own macro that is changed after `step` reads it, when no value uses it either."""
    definitions = site.config.definitions_of(name)
    if len(definitions) < 2 or is_htcondors(name) or _supplies(step, definitions):
        return None
    seen, last = definitions[-2:]
    is_changed = seen.surely_runs and not _is_after(site, seen, step) and not _has_value_of(last, seen)
    if not (is_changed and last.rope.size and _is_after(site, last, step)) or last.knob in _in_values(site):
        return None
    return Finding(
        f"`{step.statement.kind.value}` reads {name} before it is given its last value",
        Label(step.statement.value.span(), "decided as this line is read"),
        [Label(last.name_span, "changed only here")],
        effect="the change has no effect",
        help=f"set {name} before this line",
    )


def _supplies(step: LoadStep, definitions: list[Definition]) -> bool:
    """Return whether the conditional is there to define the macro."""
    if step.branch is None or step.statement.kind is StatementKind.INCLUDE:
        return False
    arms = (arm for each in definitions if each.branch for arm in each.branch.lineage())
    return any(arm.opening is step.branch.opening for arm in arms)


def _is_after(site: Site, definition: Definition, step: LoadStep) -> bool:
    order = _load_order(site)
    is_made = definition.provider is Provider.FILE and definition.surely_runs
    return is_made and order.get(id(definition.statement), -1) > order[id(step.statement)]


def _has_value_of(definition: Definition, other: Definition | None) -> bool:
    return other is not None and other.raw.text.lower() == definition.raw.text.lower()


@per_site
def _load_order(site: Site) -> dict[int, int]:
    return {id(step.statement): index for index, step in enumerate(site.config.steps)}


@per_site
def _in_values(site: Site) -> set[str]:
    """Return the macros that values refer to, and the attributes that lists advertise."""
    return {used.name.upper() for each in knob_values(site) for used in each.expansion.references}.union(
        listings(site)
    )
