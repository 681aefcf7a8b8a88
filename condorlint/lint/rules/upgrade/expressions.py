"""Expressions that versions of HTCondor read differently."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.knobs import find_knob
from condorlint.catalog.switches import behaves
from condorlint.catalog.version import DEFAULT_VERSION, OLDEST_VERSION, Version
from condorlint.classad import tree
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.references import references
from condorlint.config.knobs import Definition
from condorlint.lint.findings import Edit, Finding, Fix, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.lint.statement_index import line_or_statement
from condorlint.model.expressions.finding import knob_expressions
from condorlint.model.expressions.types import ARITHMETIC, LOGIC, ORDERINGS
from condorlint.model.knobs.names import WORD, is_written
from condorlint.model.knobs.retirements import is_under_version_test
from condorlint.model.knobs.values import knob_values
from condorlint.model.scripts.scripts import defined_scripts
from condorlint.project.site import Site, per_site
from condorlint.source.characters import shorten
from condorlint.source.files import Span
from condorlint.source.traced import Traced
from condorlint.transform.statements import Keyword

_SUFFIXED_NUMBER = re.compile(r"[0-9][BKMGT]\b", re.IGNORECASE)
_POWERS = {"B": 0, "K": 1, "M": 2, "G": 3, "T": 4}
_DURATIONS = ("INTERVAL", "TIMEOUT", "TIME", "DELAY", "DURATION", "PERIOD", "WORKLIFE", "LIFETIME")
_TAKES_EXPRESSION = (Keyword.SET, Keyword.DEFAULT, Keyword.EVALSET, Keyword.EVALMACRO)
_SYNTAX_RULES = [
    "expression-syntax",
    "invalid-value",
    "invalid-transform",
    "unquoted-string",
    "unusable-route",
]


class _Text(NamedTuple):
    """Text that HTCondor reads as an expression, in a knob or in a transform."""

    definition: Definition
    text: Traced

    def read_by(self, version: Version) -> tree.Node | None:
        try:
            return parse(self.text.text, version)
        except ParseError:
            return None

    def span(self, node: tree.Node) -> Span:
        return self.text.span(node.start, node.end)

    def is_written(self, start: int) -> bool:
        """Whether the text there is the site's own, and not a template's."""
        return is_written(self.text.slice(start, start + 1))

    def quote(self, node: tree.Node) -> str:
        return self.text.text[node.start : node.end]


@per_site
def _texts(site: Site) -> list[_Text]:
    found = [_Text(each.value.definition, each.text) for each in knob_expressions(site)]
    for body in defined_scripts(site):
        parts = [each.value for each in body.transform.commands() if each.keyword in _TAKES_EXPRESSION]
        parts += [body.transform.requirements] if body.transform.requirements else []
        found += [_Text(body.definition, body.expanded(part)) for part in parts]
    return [each for each in found if not is_under_version_test(each.definition)]


def _once(findings: Iterator[Finding]) -> Iterator[Finding]:
    """A macro can bring the same text into several knobs."""
    first: dict[Span, Finding] = {}
    for finding in findings:
        first.setdefault(finding.at.span, finding)
    return iter(first.values())


@rule("unit-suffix", Severity.ERROR, supersedes=_SYNTAX_RULES)
def unit_suffix(site: Site) -> Iterator[Finding]:
    """A number in an expression or a numeric knob ends in `B`, `K`, `M`, `G` or `T`.

    Before 23.9 the letter multiplied the number by a power of 1024, whatever the unit of the attribute
    beside it, so `5m` was never five minutes. Since then the value does not parse: a policy is dropped,
    or the daemon exits. For an older version this is `info`. Log sizes and cron periods have readers
    of their own, which do take units.

    Bad:
        SYSTEM_PERIODIC_HOLD = JobStatus == 2 && DiskUsage > 20M

    Good:
        SYSTEM_PERIODIC_HOLD = JobStatus == 2 && DiskUsage > 20 * 1024 * 1024
    """
    return _once(_unit_suffixes(site))


def _unit_suffixes(site: Site) -> Iterator[Finding]:
    for each in (*_texts(site), *_numbers(site)):
        node = each.read_by(OLDEST_VERSION) if _SUFFIXED_NUMBER.search(each.text.text) else None
        for literal in tree.walk(node) if node else ():
            if isinstance(literal, tree.Literal) and literal.unit in _POWERS:
                yield _suffixed(site, each, literal)


def _numbers(site: Site) -> Iterator[_Text]:
    for value in knob_values(site):
        knob = find_knob(value.definition.knob)
        is_number = knob and knob.type in ("int", "long", "double") and knob.check in ("strict", "ad")
        if is_number and not is_under_version_test(value.definition):
            yield _Text(value.definition, value.text)


def _suffixed(site: Site, each: _Text, literal: tree.Literal) -> Finding:
    written, span, name = each.quote(literal), each.span(literal), each.definition.name
    is_minutes = literal.unit == "M" and each.definition.knob.endswith(_DURATIONS)
    product = " * ".join([written[:-1], *["1024"] * _POWERS[literal.unit]])
    meant = f"{written[:-1]} * 60" if is_minutes else product
    advice = f"write `{meant}`" + ("" if is_minutes else ", after checking the unit of what it is used with")
    fix = (
        replacing(span, meant if written == each.text.text else f"({meant})")
        if span.text == written
        else None
    )
    if behaves(site.version, "number-suffixes"):
        return Finding(
            f"`{written}` in {name} means {product}, and stops parsing in HTCondor 23.9",
            Label(span),
            help=advice,
            fix=fix,
            severity=Severity.WARNING if is_minutes else Severity.INFO,
        )
    return Finding(
        f"`{written}` in {name} does not parse: numbers take no unit letter since HTCondor 23.9",
        Label(span, f"used to mean {product}"),
        effect="the value is dropped, or the daemon that reads it exits",
        help=advice,
        fix=fix,
        severity=None if each.definition.taken else Severity.WARNING,
    )


@rule("elvis-precedence", Severity.WARNING, supersedes=["tight-fallback"])
def elvis_precedence(site: Site) -> Iterator[Finding]:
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
    return _once(_ambiguous_elvises(site))


def _ambiguous_elvises(site: Site) -> Iterator[Finding]:
    is_tight = behaves(site.version, "tight-elvis")
    for each in _texts(site):
        tight = (
            each.read_by(site.version if is_tight else DEFAULT_VERSION) if "?:" in each.text.text else None
        )
        loose = each.read_by(OLDEST_VERSION) if tight and _has_unbracketed_elvis(tight) else None
        if loose is None or tight is None:
            continue
        for old, new in _differing(each, loose, tight):
            is_unlikely = _is_constant_sum(old.fallback) if is_tight else _compares_constants(old.fallback)
            if is_unlikely or (site.version_is_chosen and not (is_tight and _guards_too_little(old))):
                now, other = (new, old) if is_tight else (old, new)
                yield Finding(
                    f"in {each.definition.name}, HTCondor {site.version} reads `{_reading(each, now)}`, "
                    f"but {'earlier' if is_tight else 'later'} versions read `{_reading(each, other)}`",
                    Label(each.span(new)),
                    effect="the expression's value changes across the upgrade to 23.10",
                    help="add brackets to say which is meant",
                    severity=None if is_unlikely else Severity.INFO,
                )


def _has_unbracketed_elvis(root: tree.Node) -> bool:
    parents = (node for node in tree.walk(root) if not isinstance(node, (tree.Parentheses, tree.Call)))
    return any(isinstance(child, tree.Elvis) for node in parents for child in tree.children(node))


def _differing(each: _Text, loose: tree.Node, tight: tree.Node) -> Iterator[tuple[tree.Elvis, tree.Elvis]]:
    """The two readings of each `?:` whose operands differ by more than another `?:`."""

    def by_operator(root: tree.Node) -> dict[int, tree.Elvis]:
        nodes = (node for node in tree.walk(root) if isinstance(node, tree.Elvis))
        return {each.text.text.find("?", node.preferred.end): node for node in nodes}

    news = by_operator(tight)
    for place, old in by_operator(loose).items():
        operands = (old.preferred, old.fallback)
        if (
            place in news
            and each.is_written(place)
            and any(isinstance(node, (tree.Chain, tree.Unary)) for node in operands)
        ):
            new = news[place]
            if (old.start, old.end) != (new.start, new.end):
                yield old, new


def _guards_too_little(old: tree.Elvis) -> bool:
    """As in `x > 1 ?: false` and `!x ?: true`, about which `tight-fallback` has more to say."""
    node = old.preferred
    return isinstance(node, tree.Unary) or (isinstance(node, tree.Chain) and node.operators[0] not in LOGIC)


def _reading(each: _Text, node: tree.Elvis) -> str:
    texts = ((shorten(each.quote(part), 30), part) for part in (node.preferred, node.fallback))
    operands = (f"({text})" if isinstance(part, (tree.Chain, tree.Unary)) else text for text, part in texts)
    return f"({' ?: '.join(operands)})" if node.tight else " ?: ".join(operands)


def _is_constant(node: tree.Node) -> bool:
    return all(isinstance(each, (tree.Literal, tree.Chain, tree.Parentheses)) for each in tree.walk(node))


def _is_constant_sum(node: tree.Node) -> bool:
    """As in `x ?: 2 * 1024`. With `x ?: 0 + 1` the operator is more likely meant for `x` too."""
    if not isinstance(node, tree.Chain) or node.operators[0] not in ARITHMETIC or not _is_constant(node):
        return False
    first = node.operands[0]
    return not (isinstance(first, tree.Literal) and first.value in (0, 1))


def _compares_constants(node: tree.Node) -> bool:
    """As in `x ?: 0 > 5`."""
    while isinstance(node, tree.Chain) and node.operators[0] in LOGIC:
        node = node.operands[0]
    return isinstance(node, tree.Chain) and node.operators[0] not in ARITHMETIC and _is_constant(node)


@rule("current-time-attribute", Severity.INFO)
def current_time_attribute(site: Site) -> Iterator[Finding]:
    """An expression uses `CurrentTime`, the old spelling of `time()`.

    No ad holds this attribute any more: it works through a special case that is kept for old
    configurations, and an ad that does define the name takes it over.

    Bad:
        SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && CurrentTime - EnteredCurrentStatus > 86400

    Good:
        SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && time() - EnteredCurrentStatus > 86400
    """
    if site.config.definitions_of("CurrentTime"):
        return
    places: dict[Span, None] = {}
    in_requirements: set[Span] = set()  # `time-dependent-requirement` has more to say about these
    appended = _appended_to_jobs(site)
    for each in _texts(site):
        node = each.read_by(site.version) if "currenttime" in each.text.text.lower() else None
        for use in references(node) if node else ():
            span = each.span(use.node)
            if use.scope is tree.Scope.BARE and span.file.editable and span.text.lower() == "currenttime":
                places[span] = None
                in_requirements.update([span] if each.definition.knob in appended else [])
    by_statement: dict[Span, list[Span]] = {}
    for span in places:
        if span not in in_requirements:
            by_statement.setdefault(line_or_statement(site, span), []).append(span)
    for spans in by_statement.values():
        yield Finding(
            "CurrentTime is the old spelling of time()",
            Label(spans[0]),
            help="write `time()`",
            fix=Fix("write `time()`", [Edit(span, "time()") for span in spans], is_safe=True),
        )


def _appended_to_jobs(site: Site) -> set[str]:
    """The knobs that go into every job's Requirements or Rank, and the names in them."""
    found: set[str] = set()
    for each in _texts(site):
        if each.definition.knob.startswith(("APPEND_", "DEFAULT_RANK")):
            found.update([each.definition.knob], WORD.findall(each.text.text.upper()))
    return found


@rule("cpu-busy-time", Severity.WARNING)
def cpu_busy_time(site: Site) -> Iterator[Finding]:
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
    return _once(_busy_comparisons(site)) if behaves(site.version, "cpu-busy-time-is-a-moment") else iter(())


def _busy_comparisons(site: Site) -> Iterator[Finding]:
    for each in _texts(site):
        root = each.read_by(site.version) if "cpubusytime" in each.text.text.lower() else None
        for node in tree.walk(root) if root else ():
            if not isinstance(node, tree.Chain) or node.operators[0] not in ORDERINGS:
                continue
            for side, other in (node.operands[:2], node.operands[1::-1]):
                is_named = isinstance(side, tree.Reference) and side.name.lower() == "cpubusytime"
                is_duration = _is_constant(other) and each.quote(other) != "0"
                if is_named and is_duration and each.span(side).text == each.quote(side):
                    yield Finding(
                        "CpuBusyTime is compared with a duration, but is a timestamp since HTCondor 10.4",
                        Label(each.span(side)),
                        effect="the test no longer depends on how long the CPU has been busy",
                        help="use `$(CpuBusyTimer)`, which `use POLICY : Desktop` defines",
                        severity=None if site.version_is_chosen else Severity.INFO,
                    )
