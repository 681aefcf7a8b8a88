"""The macros that are looked up as a line is read, and not when a knob is used."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.config.conditions import defined_test
from condorlint.config.macros import macros_in
from condorlint.config.state import LoadStep
from condorlint.config.statements import StatementKind
from condorlint.project.site import Site, per_site


@per_site
def early_reads(site: Site) -> list[tuple[LoadStep, list[str]]]:
    """Return each condition and `include` that some host reaches, with the names that it looks up."""
    found = []
    for step in site.config.steps:
        if step.statement.kind is StatementKind.INCLUDE:
            around = step.branch
            names = [each.name for each in macros_in(step.statement.value.text) if not each.function]
        elif step.expansion is not None and step.branch is not None:
            around, names = step.branch.parent, list(_tested_names(step))
        else:
            continue
        if around is None or not around.is_irrelevant:
            found.append((step, list(dict.fromkeys(names))))
    return found


def _tested_names(step: LoadStep) -> Iterator[str]:
    assert step.expansion is not None
    yield from (each.name for each in step.expansion.all_references() if each.macro.function != "ENV")
    if test := defined_test(step.expansion.value):
        yield test.name.text
