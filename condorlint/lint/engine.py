"""Running the chosen rules over sites."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from condorlint.config.problems import Unread
from condorlint.lint.choice import Choice
from condorlint.lint.findings import Diagnostic, Severity
from condorlint.lint.registry import all_rules
from condorlint.lint.statement_index import statement_around
from condorlint.project.site import Site
from condorlint.project.targets import Target
from condorlint.source.files import SourceFile, Span


class Outcome(NamedTuple):
    diagnostics: list[Diagnostic]  # in order of file and position
    files: list[SourceFile]
    unread: list[Unread]
    sites: list[Site]

    def fails(self, threshold: Severity | None) -> bool:
        return threshold is not None and any(each.severity >= threshold for each in self.diagnostics)


def check_targets(targets: Sequence[Target], choice: Choice) -> Outcome:
    found: list[Diagnostic] = []
    files: dict[SourceFile, None] = {}
    unread: dict[Unread, None] = {}
    for site, focus, _ in targets:
        shown = [file for file in site.config.files if focus is None or file in focus]
        shown = [file for file in shown if file.real_path is None or not site.settings.excludes(file.path)]
        files.update(dict.fromkeys(shown))
        unread.update((each, None) for each in site.config.unread if each.span.file in files)
        hidden = set(site.config.files).difference(shown)
        found += [each for each in check_site(site, choice) if not _is_hidden(each, hidden, site)]
    return Outcome(_merged(found), list(files), list(unread), [target.site for target in targets])


def _is_hidden(diagnostic: Diagnostic, hidden: set[SourceFile], site: Site) -> bool:
    """A finding in a file that was not asked about still shows if one that was takes part in it."""
    if diagnostic.span.file not in hidden:
        return False
    return site.settings.excludes(diagnostic.span.path) or all(
        label.span.file in hidden for label in diagnostic.finding.related
    )


def check_site(site: Site, choice: Choice) -> list[Diagnostic]:
    sites = () if site.name is None else (site.name,)
    found = [
        Diagnostic(
            rule.name, choice.severities.get(rule.name) or finding.severity or rule.severity, finding, sites
        )
        for rule in choice.rules
        for finding in rule.check(site)
    ]
    return _without_superseded(found, site)


def _without_superseded(found: list[Diagnostic], site: Site) -> list[Diagnostic]:
    explained: set[tuple[str, Span]] = set()
    for diagnostic in found:
        for lesser in all_rules()[diagnostic.rule].supersedes:
            explained.add((lesser, _unit(site, diagnostic.span)))
    lessers = {name for name, _ in explained}
    return [
        each
        for each in found
        if each.rule not in lessers or (each.rule, _unit(site, each.span)) not in explained
    ]


def _unit(site: Site, span: Span) -> Span:
    """The statement; in a block, whose lines are statements of their own, the line."""
    statement = statement_around(site, span)
    is_block = statement.file.line_span(statement.end_line).text.lstrip().startswith("@")
    return span.file.line_span(span.line) if is_block else statement


def _merged(found: Iterable[Diagnostic]) -> list[Diagnostic]:
    """A finding that several sites share is reported once, naming them."""
    merged: dict[tuple[str, Span, str], Diagnostic] = {}
    for diagnostic in found:
        key = (diagnostic.rule, diagnostic.span, diagnostic.finding.message)
        first = merged.setdefault(key, diagnostic)
        merged[key] = first._replace(sites=tuple(dict.fromkeys(first.sites + diagnostic.sites)))
    return sorted(
        merged.values(), key=lambda each: (each.span.path, each.span.start, -each.severity, each.rule)
    )
