"""Expressions that versions of HTCondor read differently."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.knob_kinds import counts_seconds
from condorlint.catalog.switches import behaves
from condorlint.catalog.units import SizeUnit
from condorlint.catalog.version import DEFAULT_VERSION, OLDEST_VERSION
from condorlint.classad import tree
from condorlint.classad.tree import ORDERINGS
from condorlint.lint.findings import Confidence, Finding, Fix, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.model.causes import Cause
from condorlint.model.expressions.additions import additions_to_jobs
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import ARITHMETIC, LOGIC
from condorlint.model.expressions.versions import SuffixedNumber, unit_suffixes, unversioned_expressions
from condorlint.model.knobs.names import is_written
from condorlint.model.lines.index import line_or_statement
from condorlint.project.site import Site, per_site
from condorlint.source.characters import shorten
from condorlint.source.edits import Edit
from condorlint.source.files import Span


@rule("unit-suffix", Severity.ERROR, over=unit_suffixes, owns=Cause.UNIT_SUFFIX)
def unit_suffix(number: SuffixedNumber, site: Site) -> Iterator[Finding]:
    """A number in an expression or a numeric knob ends in `B`, `K`, `M`, `G` or `T`.

    Before 23.9 the letter multiplied the number by a power of 1024, whatever the unit of the attribute
    beside it, so `5m` was never five minutes. Since then the value does not parse: a policy is dropped,
    or the daemon exits. For an older version this is `info`. Log sizes and cron periods have readers
    of their own, which do take units. No fix is offered for a size that counts KiB or MiB, since the
    number never meant what it seems to.

    Bad:
        SYSTEM_PERIODIC_HOLD = JobStatus == 2 && DiskUsage > 20M

    Good:
        SYSTEM_PERIODIC_HOLD = JobStatus == 2 && DiskUsage > 20 * 1024
    """
    expression, literal, _ = number
    written, span, name = number.written, expression.span_of(literal), expression.definition.name
    is_minutes = literal.unit == "M" and counts_seconds(expression.definition.knob)
    advice, meant = _advice_on(number, is_minutes)
    replacement = meant if written == expression.text.text else f"({meant})"
    finding = Finding(
        f"`{written}` in {name} does not parse: numbers take no unit letter since HTCondor 23.9",
        Label(span, f"used to mean {number.product}"),
        effect="the value is dropped, or the daemon that reads it exits",
        help=advice,
        fix=replacing(span, replacement) if meant and span.text == written else None,
    )
    if behaves(site.version, "number-suffixes"):
        finding = finding._replace(
            message=f"`{written}` in {name} means {number.product}, and stops parsing in HTCondor 23.9",
            at=Label(span),
            effect="",
            severity=Severity.WARNING if is_minutes else Severity.INFO,
        )
    yield finding


def _advice_on(number: SuffixedNumber, is_minutes: bool) -> tuple[str, str]:
    """Return the help, and the text for a fix, which is empty if the product is unlikely to be meant."""
    if is_minutes:
        seconds = f"{number.written[:-1]} * 60"
        return f"write `{seconds}`", seconds
    name, unit = number.measure or ("", None)
    if unit is SizeUnit.bytes:
        return f"write `{number.product}`", number.product
    if unit:
        amount = number.amount_in(unit)
        return f"{name} counts {unit.name}: if {number.written} is in bytes, write `{amount}`", ""
    if number.is_in_a_numeric_knob:
        return "write the number out, in the knob's own unit", ""
    return f"write `{number.product}`, after checking the unit of what it is used with", number.product


@rule("elvis-precedence", Severity.WARNING, over=unversioned_expressions, supersedes=["tight-fallback"])
def elvis_precedence(expression: SiteExpression, site: Site) -> Iterator[Finding]:
    """An expression with `?:` means one thing before HTCondor 23.10 and another since.

    `a ?: b` used to bind after every other operator, and now binds before them all. So
    `RequestMemory ?: 2 * 1024` once gave a default of 2048, and now multiplies every request by 1024.
    It is a warning where the chosen version's reading is very unlikely to be meant. Otherwise it is
    `info`, and only when a version is chosen. Brackets make every version agree.

    Bad:
        JOB_DEFAULT_REQUESTMEMORY = MemoryUsage ?: 2 * 1024

    Good:
        JOB_DEFAULT_REQUESTMEMORY = MemoryUsage ?: (2 * 1024)
    """
    if "?:" not in expression.text.text:
        return
    is_tight = behaves(site.version, "tight-elvis")
    tight = expression.node if is_tight else expression.tree_in(DEFAULT_VERSION)
    loose = expression.tree_in(OLDEST_VERSION) if tight and _has_unbracketed_elvis(tight) else None
    if loose is None or tight is None:
        return
    for old, new in _differing(expression, loose, tight):
        is_unlikely = _is_constant_sum(old.fallback) if is_tight else _compares_constants(old.fallback)
        if is_unlikely or (site.version_is_chosen and not (is_tight and _guards_too_little(old))):
            now, other = (new, old) if is_tight else (old, new)
            yield Finding(
                f"in {expression.definition.name}, HTCondor {site.version} reads "
                f"`{_reading(expression, now)}`, "
                f"but {'earlier' if is_tight else 'later'} versions read `{_reading(expression, other)}`",
                Label(expression.span_of(new)),
                effect="the expression's value changes across the upgrade to 23.10",
                help="add brackets to say which is meant",
                confidence=Confidence.MEDIUM if is_unlikely else Confidence.LOW,
            )


def _has_unbracketed_elvis(root: tree.Node) -> bool:
    parents = (node for node in tree.walk(root) if not isinstance(node, (tree.Parentheses, tree.Call)))
    return any(isinstance(child, tree.Elvis) for node in parents for child in tree.children(node))


def _differing(
    expression: SiteExpression, loose: tree.Node, tight: tree.Node
) -> Iterator[tuple[tree.Elvis, tree.Elvis]]:
    """Yield the two readings of each `?:` whose operands differ by more than another `?:`."""

    def by_operator(root: tree.Node) -> dict[int, tree.Elvis]:
        nodes = (node for node in tree.walk(root) if isinstance(node, tree.Elvis))
        return {expression.text.text.find("?", node.preferred.end): node for node in nodes}

    news = by_operator(tight)
    for place, old in by_operator(loose).items():
        operands = (old.preferred, old.fallback)
        if (
            place in news
            and is_written(expression.text.slice(place, place + 1))
            and any(isinstance(node, (tree.Chain, tree.Unary)) for node in operands)
        ):
            new = news[place]
            if (old.start, old.end) != (new.start, new.end):
                yield old, new


def _guards_too_little(old: tree.Elvis) -> bool:
    """Return whether it is like `x > 1 ?: false` or `!x ?: true`, which `tight-fallback` explains better."""
    node = old.preferred
    return isinstance(node, tree.Unary) or (isinstance(node, tree.Chain) and node.operators[0] not in LOGIC)


def _reading(expression: SiteExpression, node: tree.Elvis) -> str:
    texts = ((shorten(expression.text_of(part), 30), part) for part in (node.preferred, node.fallback))
    operands = (f"({text})" if isinstance(part, (tree.Chain, tree.Unary)) else text for text, part in texts)
    return f"({' ?: '.join(operands)})" if node.tight else " ?: ".join(operands)


def _is_constant(node: tree.Node) -> bool:
    return all(isinstance(each, (tree.Literal, tree.Chain, tree.Parentheses)) for each in tree.walk(node))


def _is_constant_sum(node: tree.Node) -> bool:
    """Return whether a fallback is constant arithmetic, as in `x ?: 2 * 1024`.

    One that starts with 0 or 1 is not: in `x ?: 0 + 1` the operator is more likely meant for `x` too.
    """
    if not isinstance(node, tree.Chain) or node.operators[0] not in ARITHMETIC or not _is_constant(node):
        return False
    first = node.operands[0]
    return not (isinstance(first, tree.Literal) and first.value in (0, 1))


def _compares_constants(node: tree.Node) -> bool:
    """Return whether a fallback starts with a comparison of constants, as in `x ?: 0 > 5`."""
    while isinstance(node, tree.Chain) and node.operators[0] in LOGIC:
        node = node.operands[0]
    return isinstance(node, tree.Chain) and node.operators[0] not in ARITHMETIC and _is_constant(node)


@rule("current-time-attribute", Severity.INFO, over=unversioned_expressions)
def current_time_attribute(expression: SiteExpression, site: Site) -> Iterator[Finding]:
    """An expression uses `CurrentTime`, the old spelling of `time()`.

    No ad holds this attribute any more: it works through a special case that is kept for old
    configurations, and an ad that does define the name takes it over.

    Bad:
        SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && CurrentTime - EnteredCurrentStatus > 86400

    Good:
        SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && time() - EnteredCurrentStatus > 86400
    """
    if "currenttime" not in expression.text.text.lower() or site.config.definitions_of("CurrentTime"):
        return
    by_statement: dict[Span, list[Span]] = {}
    for span in dict.fromkeys(_current_times(expression)):
        if span not in _in_every_job(site):
            by_statement.setdefault(line_or_statement(site, span), []).append(span)
    for spans in by_statement.values():
        yield Finding(
            "CurrentTime is the old spelling of time()",
            Label(spans[0]),
            help="write `time()`",
            fix=Fix("write `time()`", [Edit(span, "time()") for span in spans], is_safe=True),
        )


def _current_times(expression: SiteExpression) -> Iterator[Span]:
    spans = (expression.span_of(each) for each in expression.references if each.scope is tree.Scope.BARE)
    return (span for span in spans if span.text.lower() == "currenttime")


@per_site
def _in_every_job(site: Site) -> set[Span]:
    """Return the uses of CurrentTime that are added to every job.

    `time-dependent-requirement` has more to say about these.
    """
    return {
        span
        for each in additions_to_jobs(site)
        for part in each.parts
        for span in _current_times(part.expression)
    }


@rule("cpu-busy-time", Severity.WARNING, over=unversioned_expressions)
def cpu_busy_time(expression: SiteExpression, site: Site) -> Iterator[Finding]:
    """`CpuBusyTime` is compared with a duration, but since HTCondor 10.4 it is a moment in time.

    Where it is defined, it is then larger than any number of seconds, so a desktop policy acts as if
    the CPU had always been busy. The desktop templates define `$(CpuBusyTimer)` for the duration.

    Bad:
        use POLICY : Desktop
        SUSPEND = CpuBusyTime > 2 * $(MINUTE)

    Good:
        use POLICY : Desktop
        SUSPEND = $(CpuBusyTimer) > 2 * $(MINUTE)
    """
    if "cpubusytime" not in expression.text.text.lower() or not behaves(
        site.version, "cpu-busy-time-is-a-moment"
    ):
        return
    for chain in (each for each in expression.chains if each.operators[0] in ORDERINGS):
        for side, other in (chain.operands[:2], chain.operands[1::-1]):
            is_named = isinstance(side, tree.Reference) and side.name.lower() == "cpubusytime"
            is_duration = _is_constant(other) and expression.text_of(other) != "0"
            if is_named and is_duration and expression.span_of(side).text == expression.text_of(side):
                yield Finding(
                    "CpuBusyTime is compared with a duration, but is a timestamp since HTCondor 10.4",
                    Label(expression.span_of(side)),
                    effect="the test no longer depends on how long the CPU has been busy",
                    help="use `$(CpuBusyTimer)`, which `use POLICY : Desktop` defines",
                    confidence=None if site.version_is_chosen else Confidence.LOW,
                )
