"""`check --skip-unrecognised`: what a commit's files are to answer for.

Each file is checked within its site. Findings in the named files are reported, and so are findings
that the commit newly causes in the site's other files. pre-commit may split a long list of files
over several runs; each finding belongs to exactly one of them.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from condorlint.lint.choice import RuleChoice
from condorlint.lint.engine import CheckResult, check_targets
from condorlint.lint.findings import Diagnostic
from condorlint.project.affected import affected_sites
from condorlint.project.discovery import git_work_tree
from condorlint.project.targets import Target
from condorlint.project.workspace import Workspace
from condorlint.source.errors import InputError


class _Commit(NamedTuple):
    tree: str
    base: str
    changed: list[str]


def check_changed_files(workspace: Workspace, choice: RuleChoice) -> CheckResult:
    named = [os.path.relpath(path) for path in workspace.request.paths]
    for path in named:
        if not os.path.lexists(path):
            raise InputError("cannot be read: No such file or directory", path)
    commit = _commit()
    changed = [] if commit is None else commit.changed
    sites = affected_sites(workspace, list(dict.fromkeys([*changed, *named])))
    existing = [path for path in changed if os.path.lexists(path)]
    led = [site for site, own in sites.items() if _leads(named, own, existing)]
    targets = [Target(site) for site, own in sites.items() if site in led or not set(named).isdisjoint(own)]
    outcome = check_targets(targets, choice)
    real_named = set(map(os.path.realpath, named))
    others = {file.real_path for site in led for file in site.config.files}
    others -= real_named.union(map(os.path.realpath, existing))
    here = [each for each in outcome.diagnostics if each.span.file.real_path in real_named]
    elsewhere = [each for each in outcome.diagnostics if each.span.file.real_path in others]
    kept = {each.fingerprint for each in (*here, *_newly_caused(elsewhere, commit, workspace, choice))}
    diagnostics = [each for each in outcome.diagnostics if each.fingerprint in kept]
    troubled = {each.span.file for each in diagnostics}
    files = [file for file in outcome.files if file.real_path in real_named or file in troubled]
    return outcome._replace(
        diagnostics=diagnostics,
        files=files,
        editable=frozenset(file for file in outcome.editable if file.real_path in real_named),
        unread=[each for each in outcome.unread if each.span.file.real_path in real_named],
    )


def _leads(named: Sequence[str], of_site: Sequence[str], changed: Sequence[str]) -> bool:
    """Of the runs that share a site, the one given its first changed file answers for the rest of it.

    Deleted files are given to no run. They fall to the one with the commit's first file, if it has any.
    """
    present = [path for path in of_site if os.path.lexists(path)] or changed
    return not present or present[0] in named


def _commit() -> _Commit | None:
    """What is about to be committed, or the range that pre-commit was given. None without a history."""
    tree = git_work_tree(".")
    if tree is None:
        return None
    from condorlint.project.revisions import resolve_revision, staged_paths

    try:
        base = resolve_revision(tree, os.environ.get("PRE_COMMIT_FROM_REF") or "HEAD")
        return _Commit(tree, base, staged_paths(tree, base))
    except InputError:
        return None


def _newly_caused(
    found: list[Diagnostic], commit: _Commit | None, workspace: Workspace, choice: RuleChoice
) -> list[Diagnostic]:
    if not found or commit is None:  # With no history, only a declared site is known to be one unit.
        return [each for each in found if each.sites]
    from condorlint.project.revisions import in_revision

    before: set[str] = set()
    paths = list(dict.fromkeys(os.path.relpath(each.span.path) for each in found))
    with in_revision(commit.tree, commit.base), suppress(InputError):
        old = Workspace(workspace.asked._replace(paths=()))
        outcome = check_targets([Target(site) for site in affected_sites(old, paths)], choice)
        before = {each.fingerprint for each in outcome.diagnostics}
    return [each for each in found if each.fingerprint not in before]
