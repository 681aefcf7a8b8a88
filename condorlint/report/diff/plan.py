"""What `diff` says, as sections of marked lines."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from condorlint.catalog.security import is_about_access, security_words
from condorlint.config.knobs import Provider
from condorlint.diff.comparison import DiffResult, SiteDifferences
from condorlint.diff.restarts import RestartNeed
from condorlint.diff.routes import RouteAspect, RouteChange, RouterChange
from condorlint.diff.secrets import MASK, is_named_like_a_secret
from condorlint.diff.values import KnobDifference
from condorlint.lint.findings import Diagnostic
from condorlint.model.comparison.causes import ChangeCause, LineAction
from condorlint.model.comparison.knobs import KnobChangeKind
from condorlint.report.check.summary import sites_suffix
from condorlint.report.diff.access import access_lines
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
    text_lines,
    value_lines,
)
from condorlint.report.diff.shares import share_section
from condorlint.report.diff.upgrade import default_sections, meaning_section
from condorlint.report.router.wording import destination, limits, router_state
from condorlint.source.files import Span
from condorlint.source.wording import count, listed

_MAX_ITEMS = 60
_MAX_CAUSES = 3
_MAX_OPEN_DERIVED = 8
_NEEDS = {
    RestartNeed.RESTART: "{} needs a restart",
    RestartNeed.NEW_JOBS: "{} reaches only jobs that start afterwards",
    RestartNeed.SCHEDD_LIST: "{} stays significant until the schedd restarts or "
    "REMOVE_SIGNIFICANT_ATTRIBUTES lists it",
}


def _merged(sections: list[Section]) -> list[Section]:
    """Show a section that is the same for several sites once, where it first comes."""
    found: dict[Hashable, Section] = {}
    for section in sections:
        key = section.title, tuple(section.lines)
        earlier = found[key].sites if key in found else ()
        found[key] = section._replace(sites=(*earlier, *section.sites))
    return list(found.values())


class Plan:
    def __init__(self, result: DiffResult, verbose: bool) -> None:
        self._result = result
        self._verbose = verbose
        self._most = None if verbose else _MAX_ITEMS

    def sections(self) -> list[Section]:
        found = [section.of(site.name) for site in self._result.sites for section in self._of_site(site)]
        findings = self._result.findings
        items = [
            *(
                self._finding(ADDED, each)
                for each in sorted(findings.gained, key=lambda each: -each.severity)
            ),
            *(self._finding(REMOVED, each) for each in findings.lost),
        ]
        found.append(Section("Findings", capped(items, self._most, "finding")))
        for site in self._result.sites:
            found += [section.of(site.name) for section in default_sections(site, self._most, self._verbose)]
        return _merged([self._masked(section) for section in found if section.lines])

    def _masked(self, section: Section) -> Section:
        masked = self._result.secrets.masked
        return section._replace(lines=[line._replace(text=masked(line.text)) for line in section.lines])

    def _value(self, knob: KnobDifference, place: str) -> list[MarkedLine]:
        name, old, new = knob.change.name, knob.change.old.text, knob.change.new.text
        if is_named_like_a_secret(name):
            return text_lines(name, old and MASK, new and MASK, self._verbose, place=place)
        if any(self._result.secrets.masked(text) != text for text in (old, new)):
            knob = knob._replace(items=None)  # A secret with spaces would come apart into items.
        return value_lines(knob, place, self._verbose)

    def _of_site(self, site: SiteDifferences) -> Iterator[Section]:
        own, derived, _ = (
            [each for each in site.knobs if each.change.kind is kind] for kind in KnobChangeKind
        )
        yield meaning_section(site, self._most)
        yield Section("Knobs", capped([self._knob(each) for each in own], self._most, "knob"))
        yield Section(
            f"{count(len(derived), 'built-in default')} that the edits change",
            [line for each in derived for line in self._knob(each)],
            is_folded=len(derived) > _MAX_OPEN_DERIVED,
        )
        files = [
            [MarkedLine(CHANGED, name), *row_lines(old, new, self._verbose)]
            for name, old, new, _ in site.files
        ]
        yield Section("Maps and included transforms", capped(files, self._most, "file"))
        yield Section("Access", self._access(site))
        yield Section("Routes", list(self._router(site.router)))
        yield Section("Jobs that would change route", witness_lines(site, self._most))
        if site.jobs is not None:
            title = f"Jobs: {site.jobs.changed:,} of {site.jobs.total:,} change"
            yield Section(title, job_lines(site.jobs, site.full_routes, self._verbose))
        yield share_section(site.shares, self._most)
        yield Section("Significant attributes", self._significance(site))
        needs = [[MarkedLine(WARNING, _NEEDS[each.need].format(each.name))] for each in site.restarts]
        yield Section("A reconfig is not enough", capped(needs, self._most, "change"))
        yield Section("Not compared", capped([[line] for line in self._unseen(site)], self._most, "source"))

    def _access(self, site: SiteDifferences) -> list[MarkedLine]:
        lines = capped(list(map(access_lines, site.access)), self._most, "client")
        return [line._replace(text=self._result.secrets.masked_in_words(line.text)) for line in lines]

    def _place(self, span: Span, is_old: bool) -> str:
        """A place on the old side is marked "(old)", unless its path already says which side it is on."""
        is_ambiguous = is_old and span.file.editable and self._result.shares_paths
        return f"{span.place} (old)" if is_ambiguous else span.place

    def _knob(self, knob: KnobDifference) -> list[MarkedLine]:
        change, causes = knob.change, knob.change.causes
        is_own = bool(causes) and causes[0].definition.knob == change.knob and not causes[0].is_built_in
        place = self._place(causes[0].span, causes[0].is_on_old_side) if is_own else ""
        lines = self._value(knob, place)
        others = [[self._cause(each)] for each in (causes[1:] if is_own else causes)]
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
                    if names:
                        yield MarkedLine(sign, ", ".join(names), 1)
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
            aspects = listed(each.value for each in change.aspects)
            yield MarkedLine(CHANGED, f"route {change.name}: {aspects}", 0, place)
            for aspect, describe in ((RouteAspect.DESTINATION, destination), (RouteAspect.LIMITS, limits)):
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
        own = [each.name for each in site.uncompared if each.kind is KnobChangeKind.SITE]
        yield from (MarkedLine(WARNING, f"what the change to {name} does to the jobs") for name in own)
        if defaults := len(site.uncompared) - len(own):
            yield MarkedLine(
                WARNING, f"what the change to {count(defaults, 'built-in default')} does to the jobs"
            )

    def _finding(self, sign: str, diagnostic: Diagnostic) -> list[MarkedLine]:
        sites = sites_suffix(diagnostic)
        message = diagnostic.finding.message
        is_a_map_line = diagnostic.subject.upper() in security_words("AUTHENTICATION_METHODS")
        if is_named_like_a_secret(diagnostic.subject) and not is_a_map_line:  # It may quote the value.
            message = f"in {diagnostic.subject}; `condorlint check` has the details"
        elif is_about_access(diagnostic.subject.upper()):
            message = self._result.secrets.masked_in_words(message)
        text = f"{diagnostic.severity.word}[{diagnostic.rule}]: {message}{sites}"
        return [MarkedLine(sign, text, 0, self._place(diagnostic.span, sign == REMOVED))]
