"""Rules for macros whose expansion makes HTCondor exit, hang or crash."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.config.problems import ConfigFault, ConfigProblem
from condorlint.lint.findings import Finding, Severity
from condorlint.lint.labels import finding_of
from condorlint.lint.registry import rule
from condorlint.model.knobs.values import knob_values, load_problems, macros_of_transforms
from condorlint.project.site import Site, per_site


@per_site
def _problems(site: Site) -> list[ConfigProblem]:
    found = {(problem.trouble, problem.span): problem for problem in load_problems(site)}
    for value in knob_values(site):
        for problem in value.expansion.problems:
            is_deferred = value.is_another_language or value.definition.key in macros_of_transforms(site)
            if problem.span.file.editable and not (is_deferred and problem.trouble is ConfigFault.FUNCTION):
                found.setdefault((problem.trouble, problem.span), problem)
    return list(found.values())


def _findings(site: Site, trouble: ConfigFault, effect: str) -> Iterator[Finding]:
    return (finding_of(each)._replace(effect=effect) for each in _problems(site) if each.trouble is trouble)


@rule("circular-macro", Severity.ERROR)
def circular_macro(site: Site) -> Iterator[Finding]:
    """Macros refer to each other in a loop.

    HTCondor has no check for this: whichever daemon or tool reads one of the knobs hangs, using a
    whole core, or crashes. The loop may exist only under one daemon's prefix. A plain `$(NAME)` in
    NAME's own value is no loop, since it is replaced by the earlier value as the line is read.

    Bad:
        CONDOR_HOST = $(COLLECTOR_HOST)
        COLLECTOR_HOST = $(CONDOR_HOST):9618

    Good:
        CONDOR_HOST = cm.example.org
        COLLECTOR_HOST = $(CONDOR_HOST):9618
    """
    return _findings(
        site, ConfigFault.CYCLE, "a daemon or tool that reads one of these knobs never gets further"
    )


@rule("bad-macro-function", Severity.ERROR, supersedes=["malformed-macro-reference", "expression-syntax"])
def bad_macro_function(site: Site) -> Iterator[Finding]:
    """A macro function such as `$INT` or `$CHOICE` cannot take its arguments.

    The configuration loads, and the daemon exits when it first reads the knob. A function's
    argument ends at the first `)` and is not expanded first, so compute it in a knob of its own
    and pass that knob's name.

    Bad:
        SPARE = 2
        NUM_CPUS = $INT($(SPARE) + 6)

    Good:
        SPARE = 2
        TOTAL = $(SPARE) + 6
        NUM_CPUS = $INT(TOTAL)
    """
    return _findings(
        site, ConfigFault.FUNCTION, "the configuration loads, but a daemon that reads this value exits"
    )


@rule("oversized-expansion", Severity.ERROR)
def oversized_expansion(site: Site) -> Iterator[Finding]:
    """A value expands past one of condorlint's limits, and is not checked.

    The limits are far above real use, so this nearly always means macros that multiply. HTCondor
    has no limit, and takes minutes or runs out of memory.

    Bad:
        A = $(B)$(B)$(B)$(B)$(B)$(B)$(B)$(B)$(B)$(B)$(B)$(B)
        B = $(C)$(C)$(C)$(C)$(C)$(C)$(C)$(C)$(C)$(C)$(C)$(C)
        C = $(D)$(D)$(D)$(D)$(D)$(D)$(D)$(D)$(D)$(D)$(D)$(D)
        D = $(E)$(E)$(E)$(E)$(E)$(E)$(E)$(E)$(E)$(E)$(E)$(E)
        E = $(F)$(F)$(F)$(F)$(F)$(F)$(F)$(F)$(F)$(F)$(F)$(F)
        F = x

    Good:
        A = $(F)$(F)
        F = x
    """
    return _findings(site, ConfigFault.LIMIT, "")
