"""What `diff` says, as sections of marked lines."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.config.knobs import Provider
from condorlint.diff.comparison import Differences, SiteDifferences
from condorlint.diff.restarts import RestartNeed
from condorlint.diff.routes import RouteChange, RouterChange
from condorlint.lint.findings import Diagnostic
from condorlint.model.comparison.causes import ChangeCause, LineAction
from condorlint.model.comparison.knobs import KnobChange, KnobChangeKind
from condorlint.report.diff.jobs import job_lines, witness_lines
from condorlint.report.diff.lines import (
    ADDED,
    CHANGED,
    REMARK,
    REMOVED,
    WARNING,
    MarkedLine,
    Section,
    capped,
    row_lines,
    value_lines,
)
from condorlint.report.routes.wording import destination, limits, listed, router_state
from condorlint.report.safe_text import count
from condorlint.source.files import Span

_MAX_ITEMS = 60
_MAX_CAUSES = 3
_MAX_OPEN_DERIVED = 8
_NEEDS = {
    RestartNeed.RESTART: "{} needs a restart",
    RestartNeed.NEW_JOBS: "{} reaches only jobs that start afterwards",
    RestartNeed.SCHEDD_LIST: "{} stays significant until the schedd restarts or "
    "REMOVE_SIGNIFICANT_ATTRIBUTES "
    "lists it",
}


def headline(comparison: Differences) -> list[str]:
    """Words, then a side's label, by turns."""
    old, new = (side.label for side in comparison.sides)
    pairs = dict.fromkeys((site.pair.old.version, site.pair.new.version) for site in comparison.sites)
    versions = " and ".join(str(one) if one == other else f"{one} -> {other}" for one, other in pairs)
    if not old:
        return [f"Comparing HTCondor {versions}"]
    return ["Comparing ", old, " with ", new, f", for HTCondor {versions}"]


def summary(comparison: Differences) -> str:
    """It holds none of the user's text."""
    sites, findings = comparison.sites, comparison.findings
    kinds = [change.kind for site in sites for change in site.knobs]
    numbers = {
        "knob": kinds.count(KnobChangeKind.SITE),
        "built-in default": len(kinds) - kinds.count(KnobChangeKind.SITE),
        "file": sum(len(site.files) for site in sites),
        "route": sum(len(site.router.routes) for site in sites),
        "route order": sum(site.router.orders[0].is_reordered for site in sites),
        "significant attribute": sum(
            len(site.significance.gained + site.significance.lost) for site in sites
        ),
        "unread source": sum(len(site.newly_unread + site.formerly_unread) for site in sites),
        "job": sum(site.jobs.changed for site in sites if site.jobs),
    }
    changed = ", ".join(count(number, noun) for noun, number in numbers.items() if number)
    sentences = [
        f"Changes: {changed or 'the choice of routes'}." if comparison.differs else "No differences."
    ]
    if findings.gained or findings.lost:
        sentences.append(f"Findings: {len(findings.gained):,} gained, {len(findings.lost):,} lost.")
    if any(each.need is not RestartNeed.NEW_JOBS for site in sites for each in site.restarts):
        sentences.append("A reconfig is not enough.")
    return " ".join(sentences)


class Plan:
    def __init__(self, comparison: Differences, verbose: bool) -> None:
        self._comparison = comparison
        self._verbose = verbose
        self._most = None if verbose else _MAX_ITEMS

    def sections(self) -> list[Section]:
        found = [
            section._replace(site=site.name)
            for site in self._comparison.sites
            for section in self._of_site(site)
        ]
        findings = self._comparison.findings
        items = [
            *(
                self._finding(ADDED, each)
                for each in sorted(findings.gained, key=lambda each: -each.severity)
            ),
            *(self._finding(REMOVED, each) for each in findings.lost),
        ]
        found.append(Section("Findings", capped(items, self._most, "finding")))
        return [section for section in found if section.lines]

    def _of_site(self, site: SiteDifferences) -> Iterator[Section]:
        own, derived, built_in = (
            [each for each in site.knobs if each.kind is kind] for kind in KnobChangeKind
        )
        yield Section("Knobs", capped([self._knob(each) for each in own], self._most, "knob"))
        yield Section(
            f"{count(len(derived), 'built-in default')} that the edits change",
            [line for each in derived for line in self._knob(each)],
            is_folded=len(derived) > _MAX_OPEN_DERIVED,
        )
        yield Section(
            f"{count(len(built_in), 'built-in default')} that the version changes",
            [line for each in built_in for line in value_lines(each, "", self._verbose)],
            is_folded=True,
        )
        files = [
            [MarkedLine(CHANGED, name), *row_lines(old, new, self._verbose)] for name, old, new in site.files
        ]
        yield Section("Maps and included transforms", capped(files, self._most, "file"))
        yield Section("Routes", list(self._router(site.router)))
        yield Section("Jobs that would change route", witness_lines(site, self._most))
        if site.jobs is not None:
            title = f"Jobs: {site.jobs.changed:,} of {site.jobs.total:,} change"
            yield Section(title, job_lines(site.jobs, self._verbose))
        yield Section("Significant attributes", self._significance(site))
        needs = [[MarkedLine(WARNING, _NEEDS[each.need].format(each.name))] for each in site.restarts]
        yield Section("A reconfig is not enough", capped(needs, self._most, "change"))
        yield Section("Not compared", capped([[line] for line in self._unseen(site)], self._most, "source"))

    def _place(self, span: Span, is_old: bool) -> str:
        """Lines of the old side are marked, unless their paths tell the sides apart."""
        old, new = self._comparison.sides
        return (
            f"{span.place} (old)"
            if is_old and span.file.editable and old.disk is not new.disk
            else span.place
        )

    def _knob(self, change: KnobChange) -> list[MarkedLine]:
        causes = change.causes
        is_own = bool(causes) and causes[0].definition.knob == change.knob and not causes[0].is_built_in
        place = self._place(causes[0].span, causes[0].is_on_old_side) if is_own else ""
        lines = value_lines(change, place, self._verbose)
        others = [[self._cause(each)] for each in causes[is_own:]]
        lines += capped(others, None if self._verbose else _MAX_CAUSES, "edit", 1)
        if change.unaffected:
            lines.append(MarkedLine(REMARK, f"no change for {listed(change.unaffected)}", 1))
        return lines

    def _cause(self, cause: ChangeCause) -> MarkedLine:
        definition, action = cause.definition, cause.action
        verb = f"was {action.value}" if action in (LineAction.ADDED, LineAction.REMOVED) else action.value
        if cause.is_built_in:
            return MarkedLine(REMARK, f"because the built-in default of {definition.name} {verb}", 1)
        subject = (
            f"{definition.name}, from a template,"
            if definition.provider is Provider.TEMPLATE
            else definition.name
        )
        return MarkedLine(
            REMARK, f"because {subject} {verb}", 1, self._place(cause.span, cause.is_on_old_side)
        )

    def _router(self, router: RouterChange) -> Iterator[MarkedLine]:
        if not router.differs:
            return
        if router.is_switched:
            yield MarkedLine(WARNING, router_state(router.new) or "the router is now enabled")
        for order in router.orders:
            if order.differs:
                yield MarkedLine(CHANGED, order.subject)
                for sign, names in ((REMOVED, order.old), (ADDED, order.new)):
                    yield from [MarkedLine(sign, ", ".join(names), 1)] * bool(names)
        yield from capped([list(self._route(each)) for each in router.routes], self._most, "route")

    def _route(self, change: RouteChange) -> Iterator[MarkedLine]:
        old, new = change.old, change.new
        place = self._place(change.span, is_old=new is None and not change.reason)
        if new is None:
            yield MarkedLine(
                REMOVED, f"route {change.name}" + (change.reason and f": {change.reason}"), 0, place
            )
        elif old is None:
            yield MarkedLine(ADDED, f"route {change.name}, to {destination(new)}", 0, place)
        else:
            yield MarkedLine(CHANGED, f"route {change.name}: {listed(change.aspects)}", 0, place)
            for aspect, describe in (("destination", destination), ("limits", limits)):
                if aspect in change.aspects:
                    yield from (MarkedLine(REMOVED, describe(old), 1), MarkedLine(ADDED, describe(new), 1))

    def _significance(self, site: SiteDifferences) -> list[MarkedLine]:
        sides = ((ADDED, site.significance.gained), (REMOVED, site.significance.lost))
        items = [
            [MarkedLine(sign, f"{each.name} <- {each.chain}")] for sign, sources in sides for each in sources
        ]
        return capped(items, self._most, "attribute")

    def _unseen(self, site: SiteDifferences) -> Iterator[MarkedLine]:
        for each in site.unread:
            sign = ADDED if each in site.newly_unread else REMARK
            yield MarkedLine(sign, each.message, 0, each.span.place)
        for each in site.formerly_unread:
            yield MarkedLine(REMOVED, each.message, 0, self._place(each.span, True))
        yield from (MarkedLine(REMARK, caveat) for caveat in site.caveats)

    def _finding(self, sign: str, diagnostic: Diagnostic) -> list[MarkedLine]:
        sites = f" [{', '.join(diagnostic.sites)}]" if diagnostic.sites else ""
        text = f"{diagnostic.severity.word}[{diagnostic.rule}]: {diagnostic.finding.message}{sites}"
        return [MarkedLine(sign, text, 0, self._place(diagnostic.span, sign == REMOVED))]
