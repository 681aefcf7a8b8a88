"""Rules for all that makes HTCondor refuse to load a configuration.

HTCondor stops at the first of these; the reader goes on, so that one run shows them all. In a
branch that this host does not take, HTCondor checks nothing, and they are warnings.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from condorlint.config.problems import ConfigFault, ConfigProblem
from condorlint.lint.findings import Finding, Severity, replacing
from condorlint.lint.labels import NOTHING_STARTS, finding_of
from condorlint.lint.registry import Judge, Rule, rule
from condorlint.model.causes import FIRST_IN_A_VALUE
from condorlint.model.knobs.values import load_problems_of
from condorlint.project.site import Site


def _load_rule(
    name: str, *troubles: ConfigFault, supersedes: Sequence[str] = ()
) -> Callable[[Judge[ConfigProblem]], Rule]:
    """Return the decorator for a rule that reports these problems of loading.

    HTCondor loads values as they are written, so no repair to a value may hide such a problem.
    """
    subjects = partial(load_problems_of, troubles)
    return rule(name, Severity.ERROR, over=subjects, before=FIRST_IN_A_VALUE, supersedes=supersedes)


def _refusal(problem: ConfigProblem) -> Finding:
    return finding_of(problem)._replace(effect=NOTHING_STARTS if problem.is_fatal else "")


@_load_rule("invalid-line", ConfigFault.INVALID_LINE)
def invalid_line(problem: ConfigProblem, site: Site) -> Iterator[Finding]:
    """A line is no assignment, keyword or comment.

    HTCondor refuses the whole configuration. The usual causes are a missing `=`, a comment in
    another language's style, and an indented last line with no newline after it.

    Bad:
        MAX_JOBS_RUNNING 500

    Good:
        MAX_JOBS_RUNNING = 500
    """
    yield _refusal(problem)


@_load_rule("invalid-knob-name", ConfigFault.INVALID_NAME)
def invalid_knob_name(problem: ConfigProblem, site: Site) -> Iterator[Finding]:
    """A name holds something other than letters, digits, `_`, `.` and `/`.

    HTCondor refuses the whole configuration. Macros in a name are expanded first.

    Bad:
        MAX-JOBS-RUNNING = 500

    Good:
        MAX_JOBS_RUNNING = 500
    """
    yield _refusal(problem)


@_load_rule("byte-order-mark", ConfigFault.ENCODING)
def byte_order_mark(problem: ConfigProblem, site: Site) -> Iterator[Finding]:
    """The file starts with a byte order mark, or is saved as UTF-16.

    HTCondor reads bytes, and takes the mark as part of the first line, even of a comment. It
    refuses the whole configuration. Some Windows editors and PowerShell save files this way.

    Bad:
        \ufeff# This line starts with an invisible mark.

    Good:
        # Saved as plain UTF-8.
    """
    yield _refusal(problem)


@_load_rule("unclosed-block", ConfigFault.UNCLOSED_BLOCK)
def unclosed_block(problem: ConfigProblem, site: Site) -> Iterator[Finding]:
    """A `NAME @=tag` block has no closing `@tag` line.

    HTCondor reads to the end of the file and refuses the configuration. The tag is case-sensitive,
    nothing may follow it, and a `\\` on the line before swallows it.

    Bad:
        START @=end
            KeyboardIdle > 900
        @END

    Good:
        START @=end
            KeyboardIdle > 900
        @end
    """
    yield _refusal(problem)


@_load_rule("empty-block", ConfigFault.EMPTY_BLOCK)
def empty_block(problem: ConfigProblem, site: Site) -> Iterator[Finding]:
    """An `@=` block is empty, which crashes HTCondor before 23.0.6 and 23.5.

    Every daemon and tool that reads the file crashes. A block that holds only comments is empty too.

    Bad (23.0.3):
        SUBMIT_ATTRS @=end
        @end

    Good (23.0.3):
        SUBMIT_ATTRS =
    """
    yield _refusal(problem)


@_load_rule("unbalanced-conditional", ConfigFault.UNBALANCED_CONDITIONAL)
def unbalanced_conditional(problem: ConfigProblem, site: Site) -> Iterator[Finding]:
    """`if`, `elif`, `else` and `endif` do not pair up within the file.

    HTCondor refuses the whole configuration. A conditional cannot span files.

    Bad:
        if version >= 24.0
            MAX_JOBS_RUNNING = 500

    Good:
        if version >= 24.0
            MAX_JOBS_RUNNING = 500
        endif
    """
    yield _refusal(problem)


@_load_rule("invalid-condition", ConfigFault.INVALID_CONDITION)
def invalid_condition(problem: ConfigProblem, site: Site) -> Iterator[Finding]:
    """An `if` or `elif` has a condition that HTCondor cannot test.

    After expansion a condition must be a boolean, a number, `defined NAME` or `version OP X.Y`,
    perhaps after one `!`. With anything else, comparisons and `&&` included, HTCondor refuses the
    whole configuration.

    Bad:
        if $(DETECTED_CPUS) > 8
            RESERVED_MEMORY = 4096
        endif

    Good:
        IS_BIG = $(DETECTED_CPUS) > 8
        if $INT(IS_BIG)
            RESERVED_MEMORY = 4096
        endif
    """
    yield _refusal(problem)


@_load_rule("unknown-template", ConfigFault.INVALID_USE)
def unknown_template(problem: ConfigProblem, site: Site) -> Iterator[Finding]:
    """A `use` line names a category or template that this version of HTCondor lacks.

    HTCondor refuses the whole configuration. Sites cannot define templates, macros are not expanded
    in a template's name, and a trailing comment is read as more names.

    Bad:
        use ROLE : Worker

    Good:
        use ROLE : Execute
    """
    yield _refusal(problem)


@_load_rule("invalid-load-option", ConfigFault.INVALID_INCLUDE, ConfigFault.INVALID_VALUE)
def invalid_load_option(problem: ConfigProblem, site: Site) -> Iterator[Finding]:
    """An option of `include`, or a knob that steers loading, is not valid.

    HTCondor refuses the whole configuration. The options of `include` are lower case only.
    `REQUIRE_LOCAL_CONFIG_FILE` must be true or false, and `LOCAL_CONFIG_DIR_EXCLUDE_REGEXP` a
    regular expression.

    Bad:
        include optional : extra.conf

    Good:
        include ifexist : extra.conf
    """
    yield _refusal(problem)


@_load_rule("missing-source", ConfigFault.MISSING_SOURCE, ConfigFault.MISPLACED_SOURCE)
def missing_source(problem: ConfigProblem, site: Site) -> Iterator[Finding]:
    """A file that `include` or `LOCAL_CONFIG_FILE` names does not exist.

    HTCondor refuses the whole configuration. A relative name starts at the daemon's working
    directory, not at the file that holds it; when a fragment relies on that, this is a warning.
    A file outside the tree is not looked for: it is reported as unread.

    Bad:
        include : extra.conf

    Good:
        include ifexist : $(CONFIG_ROOT)/extra.conf
    """
    yield _refusal(problem)


@_load_rule("include-loop", ConfigFault.INCLUDE_LOOP)
def include_loop(problem: ConfigProblem, site: Site) -> Iterator[Finding]:
    """Files include each other, or includes nest more than 19 deep.

    HTCondor refuses the whole configuration.

    Bad:
        include : $(CONFIG_ROOT)/condor_config

    Good:
        include ifexist : $(CONFIG_ROOT)/condor_config.local
    """
    yield _refusal(problem)


@_load_rule("error-statement", ConfigFault.ERROR_STATEMENT, supersedes=["expression-syntax"])
def error_statement(problem: ConfigProblem, site: Site) -> Iterator[Finding]:
    """An `error :` line is reached.

    The configuration, or a template that it uses, refuses to load on purpose.

    Bad:
        if ! defined CONDOR_HOST
            error : set CONDOR_HOST first
        endif

    Good:
        CONDOR_HOST = cm.example.org
        if ! defined CONDOR_HOST
            error : set CONDOR_HOST first
        endif
    """
    yield _refusal(problem)


@rule("colon-assignment", Severity.WARNING, over=partial(load_problems_of, [ConfigFault.COLON_ASSIGNMENT]))
def colon_assignment(problem: ConfigProblem, site: Site) -> Iterator[Finding]:
    """A knob is assigned with `:` instead of `=`.

    It still assigns, but every daemon and tool prints a warning, and after `#opt:strict` HTCondor
    refuses the configuration. `NAME := value` makes the `=` part of the value.

    Bad:
        MAX_JOBS_RUNNING : 500

    Good:
        MAX_JOBS_RUNNING = 500
    """
    span = problem.span
    is_walrus = span.file.text.startswith("=", span.end)
    fix = replacing(span._replace(end=span.end + is_walrus), "=", is_safe=not (problem.is_fatal or is_walrus))
    yield finding_of(problem)._replace(fix=fix, severity=Severity.ERROR if problem.is_fatal else None)
