"""Applying the fixes of findings. They are applied in memory until none is left, and only then saved.

Each round of fixes is checked before it is kept: it must cure its findings, and leave no new error in any
site that loads the files. A round that fails is halved until the fixes to blame are found.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from condorlint.config.embedding.blocks import EmbeddedFile
from condorlint.lint.choice import RuleChoice
from condorlint.lint.engine import check_site
from condorlint.lint.findings import Diagnostic, Severity
from condorlint.lint.repairs import Inspection, RefusedFix, Repair
from condorlint.lint.rewriting import FileRewrite, compatible, moved, rewritten
from condorlint.lint.safety import (
    can_be_made,
    fixes_of,
    keeps_meaning,
    loads_any,
    passing,
    with_fix,
)
from condorlint.model.comparison.pairing import unmatched
from condorlint.project.site import Site
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile, Span
from condorlint.source.overlay import Overlay

_MAX_ROUNDS = 50  # one fix can uncover another


class _HarmError(Exception):
    """Some fixes must not be kept. The text says why."""


class _Draft:
    """The files with some fixes made in memory."""

    def __init__(self, changes: dict[str | None, FileRewrite], seen: Inspection, rules: RuleChoice) -> None:
        self.changes = changes  # by real path
        self.outcome, self.sites = seen
        self._rules = rules

    def errors_since(self, earlier: _Draft) -> list[Diagnostic]:
        """Return the errors that `earlier` lacks, whether or not the run reports them."""
        files = [each.file for each in self.changes.values()]
        before = {_identity(site): site for site in earlier.sites}
        found = []
        for site in (each for each in self.sites if loads_any(each, files)):
            new = self._errors(site)
            old = self._errors(before[_identity(site)]) if new and _identity(site) in before else []
            for key in (_by_text, _by_knob):  # An old error keeps its marked text, or else its knob.
                new, old = unmatched(new, old, key), unmatched(old, new, key)
            found += new
        return found

    def _errors(self, site: Site) -> list[Diagnostic]:
        return [each for each in check_site(site, self._rules) if each.severity is Severity.ERROR]


def _identity(site: Site) -> Hashable:
    return (
        site.name
        or site.loose_map
        or tuple((entry.file.real_path, _number(entry.file)) for entry in site.entries)
    )


def _number(file: SourceFile) -> int:
    return file.number if isinstance(file, EmbeddedFile) else 0


def _by_text(error: Diagnostic) -> Hashable:
    return error.rule, error.span.file.real_path, error.span.text


def _by_knob(error: Diagnostic) -> Hashable:
    return error.rule, error.span.file.real_path, error.subject.upper()


class Fixer:
    """`inspect` checks the configuration on a given disk, and `choice` holds the user's severities."""

    def __init__(
        self, disk: Disk, inspect: Callable[[Disk], Inspection], choice: RuleChoice, unsafe: bool
    ) -> None:
        self._disk = disk
        self._inspect = inspect
        self._unsafe = unsafe
        raised: dict[str, Severity] = {
            name: each for name, each in choice.severities.items() if each is Severity.ERROR
        }
        self._all_rules = RuleChoice(frozenset(), frozenset(), raised, None)
        self._endless: set[str] = set()  # rules whose fixes did not come to an end
        self._reasons: dict[Span, str] = {}

    def repair(self) -> Repair:
        """Apply fixes in memory until none is left."""
        first = _Draft({}, self._inspect(self._disk), self._all_rules)
        while (last := self._settled(first)) is None:
            pass  # Each attempt leaves out at least one more rule.
        refused = [RefusedFix(each, self._why_refused(each)) for each in self._wanted(last)]
        taken_back = {id(each.diagnostic) for each in refused}
        left = [with_fix(each, None) if id(each) in taken_back else each for each in last.outcome.diagnostics]
        changes = [change for change in last.changes.values() if change.text != change.file.text]
        changes.sort(key=lambda change: change.file.path)
        return Repair(changes, last.outcome._replace(diagnostics=left), refused)

    def _why_refused(self, diagnostic: Diagnostic) -> str:
        if diagnostic.rule in self._endless:
            return "each fix calls for another"
        return self._reasons.get(diagnostic.span, "too many other fixes failed")

    def _settled(self, draft: _Draft) -> _Draft | None:
        """Return the draft in which no more can be fixed, or None if there seems to be no such draft."""
        for _ in range(_MAX_ROUNDS):
            fixed, draft = self._round(draft)
            if not fixed:
                return draft
        self._endless.update(each.rule for each in fixed)
        return None

    def _wanted(self, draft: _Draft) -> list[Diagnostic]:
        return [
            each
            for each in draft.outcome.diagnostics
            if (fix := each.finding.fix)
            and (self._unsafe or fix.is_safe)
            and can_be_made(fix, draft.outcome.editable)
        ]

    def _round(self, draft: _Draft) -> tuple[list[Diagnostic], _Draft]:
        """Return the findings that can be fixed at once, and the draft with their fixes."""
        best = draft

        def accept(chosen: Sequence[Diagnostic]) -> bool:
            nonlocal best
            try:
                best = self._tried(draft, chosen)
            except _HarmError as harm:
                # Halving ends with the fix to blame in last place.
                self._reasons[chosen[-1].span] = str(harm)
                return False
            return True

        pending = [each for each in self._wanted(draft) if each.rule not in self._endless]
        while pending:  # A fix that is refused must not keep out those that it overlaps.
            chosen, pending = compatible(pending)
            if fixed := passing(chosen, accept):
                return fixed, best
        return [], draft

    def _tried(self, draft: _Draft, chosen: Sequence[Diagnostic]) -> _Draft:
        """Return the draft with these fixes, and with those of any errors that they uncover."""
        result = draft
        for _ in range(_MAX_ROUNDS):
            result = self._applied(result, chosen)
            errors = result.errors_since(draft)
            if not errors:
                return result
            places = {each.span for each in errors}
            chosen = compatible([each for each in self._wanted(result) if each.span in places])[0]
            if not chosen:
                break
        site = f" in site {errors[0].sites[0]}" if errors[0].sites else ""
        raise _HarmError(f"its fix would leave an error{site}: {errors[0].finding.message}")

    def _applied(self, draft: _Draft, chosen: Sequence[Diagnostic]) -> _Draft:
        """Return the draft with these fixes, each of which must cure its finding."""
        fixes = fixes_of(chosen)
        if not self._unsafe and not keeps_meaning(fixes, draft.sites):
            raise _HarmError("its fix is safe only together with others")
        changes = dict(draft.changes)
        for file, text in rewritten(fixes):
            original = changes[file.real_path].file if file.real_path in changes else file
            changes[file.real_path] = FileRewrite(original, text)
        try:
            drafts = Overlay(self._disk, {each.file.path: each.data for each in changes.values()})
            outcome, sites = self._inspect(drafts)
        except InputError as error:
            raise _HarmError(f"its fix would leave an error: {error}") from None
        if not changes.keys() <= {file.real_path for site in sites for file in site.all_files}:
            raise _HarmError("after its fix, a file would no longer be read")
        left = {_place(each, each.span.start) for each in outcome.diagnostics}
        if not left.isdisjoint(map(_place, chosen, moved([each.span for each in chosen], fixes))):
            raise _HarmError("its fix does not cure it")
        counted = outcome._replace(fixed=draft.outcome.fixed + len(chosen))
        return _Draft(changes, Inspection(counted, sites), self._all_rules)


def _place(diagnostic: Diagnostic, start: int) -> Hashable:
    """Return a key that is equal for a finding that is still there, and offers the same fix again."""
    fix = diagnostic.finding.fix
    return diagnostic.rule, diagnostic.span.file.real_path, start, fix and fix.title
