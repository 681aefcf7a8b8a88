"""Macros whose expansion makes HTCondor exit, hang or crash."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.config.problems import ConfigFault, ConfigProblem
from condorlint.model.knobs.values import knob_values, load_problems, macros_of_transforms
from condorlint.model.macros.slips import matching_end
from condorlint.project.site import Site, per_site
from condorlint.source.edits import Edit
from condorlint.source.holes import hole


class FailedMacro(NamedTuple):
    problem: ConfigProblem
    surely_runs: bool

    @property
    def repairs(self) -> list[Edit]:
        """Return an edit that puts a hole in place of the whole macro.

        HTCondor ends a function's argument at the first `)`, but its author meant the matching one.
        """
        span = self.problem.span
        opening = span.file.text.find("(", span.start, span.end)
        whole = span._replace(end=max(span.end, matching_end(span.file.text, opening + 1) or 0))
        return [Edit(whole, hole(whole.text))] if span.text.startswith("$") else []


def macro_loops(site: Site) -> list[FailedMacro]:
    return _failures(site).get(ConfigFault.CYCLE, [])


def failed_functions(site: Site) -> list[FailedMacro]:
    return _failures(site).get(ConfigFault.FUNCTION, [])


def oversized_values(site: Site) -> list[FailedMacro]:
    return _failures(site).get(ConfigFault.LIMIT, [])


@per_site
def _failures(site: Site) -> dict[ConfigFault, list[FailedMacro]]:
    failures = [FailedMacro(each, each.surely_runs) for each in load_problems(site)]
    for value in knob_values(site):
        for problem in value.expansion.problems:
            is_deferred = value.is_another_language or value.definition.key in macros_of_transforms(site)
            if problem.span.file.editable and not (is_deferred and problem.trouble is ConfigFault.FUNCTION):
                failures.append(FailedMacro(problem, value.surely_runs))
    found: dict[ConfigFault, list[FailedMacro]] = {}
    for each in failures:
        found.setdefault(each.problem.trouble, []).append(each)
    return found
