"""Rules for macros whose expansion makes HTCondor exit, hang or crash."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.lint.findings import Finding, Severity
from condorlint.lint.labels import finding_of
from condorlint.lint.registry import rule
from condorlint.model.causes import FIRST_IN_A_VALUE, Cause
from condorlint.model.macros.failures import FailedMacro, failed_functions, macro_loops, oversized_values
from condorlint.project.site import Site


@rule("circular-macro", Severity.ERROR, over=macro_loops, before=FIRST_IN_A_VALUE)
def circular_macro(loop: FailedMacro, site: Site) -> Iterator[Finding]:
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
    yield finding_of(loop.problem)._replace(
        effect="a daemon or tool that reads one of these knobs never gets further"
    )


@rule("bad-macro-function", Severity.ERROR, over=failed_functions, owns=Cause.FAILED_FUNCTION)
def bad_macro_function(call: FailedMacro, site: Site) -> Iterator[Finding]:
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
    yield finding_of(call.problem)._replace(
        effect="the configuration loads, but a daemon that reads this value exits"
    )


@rule("oversized-expansion", Severity.ERROR, over=oversized_values, before=FIRST_IN_A_VALUE)
def oversized_expansion(value: FailedMacro, site: Site) -> Iterator[Finding]:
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
    yield finding_of(value.problem)
