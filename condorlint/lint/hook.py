"""`check --skip-unrecognised`: checking the files of a commit, as a pre-commit hook.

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
from condorlint.lint.within_sites import narrowed
from condorlint.project.affected import affected_sites
from condorlint.project.discovery import git_work_tree
from condorlint.project.site import Site
from condorlint.project.targets import Target
from condorlint.project.workspace import Workspace
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError


class _Commit(NamedTuple):
    tree: str
    base: str  # the commit that this one is compared with
    changed: list[str]  # deleted files included


def check_changed_files(workspace: Workspace, choice: RuleChoice) -> CheckResult:
    """Check the files that the request names, as part of the commit that is being made."""
    disk = workspace.disk
    named = _named_paths(workspace)
    commit = _pending_commit(disk)
    changed = [] if commit is None else commit.changed
    existing = [path for path in changed if disk.has_entry(path)]
    sites = affected_sites(workspace, list(dict.fromkeys([*changed, *named])))
    owned = [site for site, paths in sites.items() if _owns_site(disk, named, paths, existing)]
    targets = [Target(site) for site, paths in sites.items() if site in owned or set(named) & set(paths)]
    outcome = check_targets(targets, choice)

    untouched = _untouched_files(owned, set(map(disk.real_path, [*named, *existing])))
    elsewhere = [each for each in outcome.diagnostics if each.span.file.real_path in untouched]
    caused = _newly_caused(elsewhere, commit, workspace, choice)
    return narrowed(outcome, set(map(disk.real_path, named)), caused)


def _named_paths(workspace: Workspace) -> list[str]:
    named = [workspace.disk.relative(path) for path in workspace.request.paths]
    for path in named:
        if not workspace.disk.has_entry(path):
            raise InputError("cannot be read: No such file or directory", path)
    return named


def _pending_commit(disk: Disk) -> _Commit | None:
    """Return what is about to be committed, or the range that pre-commit was given. None without history."""
    tree = git_work_tree(disk, ".")
    if tree is None:
        return None
    from condorlint.project.git import Repository

    repository = Repository(tree)
    try:
        base = repository.commit_of(os.environ.get("PRE_COMMIT_FROM_REF") or "HEAD")
        return _Commit(tree, base, [disk.relative(path) for path in repository.staged_paths(base)])
    except InputError:
        return None


def _owns_site(disk: Disk, named: Sequence[str], site_paths: Sequence[str], changed: Sequence[str]) -> bool:
    """Return whether this run is the one that reports on a site's untouched files.

    That is the run that was given the site's first changed file. pre-commit gives deleted files to no run,
    so a site that only lost files belongs to the run that was given the commit's first file.
    """
    present = [path for path in site_paths if disk.has_entry(path)] or changed
    return not present or present[0] in named


def _untouched_files(sites: Sequence[Site], touched: set[str]) -> set[str | None]:
    """Return the real paths of the sites' files, except for those in `touched`."""
    return {file.real_path for site in sites for file in (*site.all_files, *site.inputs)} - touched


def _newly_caused(
    found: list[Diagnostic], commit: _Commit | None, workspace: Workspace, choice: RuleChoice
) -> list[Diagnostic]:
    """Return those of `found` that did not exist before the commit."""
    if not found or commit is None:
        # Without history, files are known to affect each other only if the settings put them in one site.
        return [each for each in found if each.sites]
    from condorlint.project.revisions import open_revision

    disk = workspace.disk
    before: set[str] = set()
    paths = list(dict.fromkeys(disk.relative(each.span.path) for each in found))
    with open_revision(disk, commit.tree, commit.base) as revision, suppress(InputError):
        old = Workspace(workspace.asked._replace(disk=revision, paths=()))
        outcome = check_targets([Target(site) for site in affected_sites(old, paths)], choice)
        before = {each.fingerprint for each in outcome.diagnostics}
    return [each for each in found if each.fingerprint not in before]
