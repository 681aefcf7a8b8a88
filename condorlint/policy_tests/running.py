"""Finding test files, running all that they hold, and telling which routes they leave out."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from condorlint.model.scripts.router import route_reaches, route_table, routing_site
from condorlint.policy_tests.cases import CaseFile
from condorlint.policy_tests.results import PolicyTestResult, PolicyTestRun, UntestedRoute
from condorlint.policy_tests.sites import Sites
from condorlint.policy_tests.stand_ins import StandInAudit
from condorlint.policy_tests.trial import PolicyTestRunner
from condorlint.pool.router.table import Route
from condorlint.project.discovery import tree_of
from condorlint.project.request import Request
from condorlint.project.site import Site
from condorlint.project.toml_tables import Table
from condorlint.project.workspace import Workspace
from condorlint.source.errors import InputError

SUFFIX = ".condortest.toml"


def run_tests(request: Request, named: Sequence[str]) -> PolicyTestRun:
    """Run the tests in the `named` files and folders. A test that cannot run does not stop the others."""
    sites = Sites(request)
    session = _Session(sites)
    results = [result for path in _test_files(sites.home, named) for result in session.results_of(path)]
    for fault in session.stand_ins.faults:
        results.append(PolicyTestResult("stand-ins", fault.path or "", fault.line or 1, error=str(fault)))
    tested = sites.loaded
    if not named:
        with suppress(InputError):  # `check` reports a site that cannot be loaded
            sites.declared()
    return PolicyTestRun(
        results,
        session.unreached(sites.loaded),
        [str(version) for version in sorted({site.version for site in tested})],
        list(dict.fromkeys([*sites.notices, *session.notices])),
    )


def _test_files(workspace: Workspace, named: Sequence[str]) -> list[str]:
    def below(folder: str) -> list[str]:
        paths = [os.path.normpath(path) for path in workspace.finder.files_ending(SUFFIX, folder)]
        tree = workspace.tree(folder)
        for path in paths:
            if not workspace.disk.is_within(path, tree):
                raise InputError("links to a file outside the tree", path)
        return paths

    found = [] if named else below(os.curdir) or below(workspace.settings.folder or os.curdir)
    if not named and not found:
        raise InputError(f"no tests found: there is no *{SUFFIX} file in or below this folder")
    for path in named:
        if not (files := below(path) if workspace.disk.is_folder(path) else [path]):
            raise InputError(f"no tests found: there is no *{SUFFIX} file in or below it", path)
        found += files
    return list({workspace.disk.real_path(path): path for path in found}.values())


class _Session:
    def __init__(self, sites: Sites) -> None:
        self._sites = sites
        self._reached: set[tuple[str, int, str]] = set()
        self.notices: dict[str, None] = {}
        self.stand_ins = StandInAudit()

    def results_of(self, path: str) -> Iterator[PolicyTestResult]:
        folder = os.path.dirname(path) or os.curdir
        disk = self._sites.home.disk
        try:
            file = CaseFile(disk, path, tree_of(disk, path, self._sites.settings_of(folder).folder))
        except InputError as error:
            line = error.line if error.path == path else None
            yield PolicyTestResult(os.path.basename(path), path, line or 1, error=str(error))
            return
        yield from (self._result(file, test, folder) for test in file.tests)

    def _result(self, file: CaseFile, test: Table, folder: str) -> PolicyTestResult:
        name, line = test.values.get("name"), test.line_of()
        result = PolicyTestResult(
            name if name and isinstance(name, str) else f"the test at line {line}", test.file.path, line
        )
        try:
            case = file.case(test)
            site = self._sites.site(case.setup, folder)
            self.stand_ins.add(case, site)
            trial = PolicyTestRunner(case, site)
            failures = trial.run()
        except InputError as error:
            return result._replace(error=str(error) if error.path else f"{result.place}: {error}")
        self._reached.update(map(_identity, trial.reached))
        if trial.ad_log.notice:
            self.notices[trial.ad_log.notice] = None
        self.notices.update(dict.fromkeys(_assumptions(trial)))
        return result._replace(failures=failures)

    def unreached(self, sites: Sequence[Site]) -> list[UntestedRoute]:
        found: dict[tuple[str, int, str], UntestedRoute] = {}
        for site in sites:
            with suppress(InputError):  # the tests that need this router have reported it
                host = routing_site(site)
                missed = set(map(_identity, route_table(host).routes)).difference(self._reached, found)
                if not missed:
                    continue
                for reach in route_reaches(host):
                    if _identity(reach.route) in missed:
                        found[_identity(reach.route)] = UntestedRoute(host.name, reach)
        return list(found.values())


def _assumptions(trial: PolicyTestRunner) -> Iterator[str]:
    for config in trial.configs:
        for each in config.unread:
            yield f"{each.span.place}: {each.message}"
        for name, span in config.unknowns.defaulted.items():
            yield f"{span.place}: {name} is not known here, so tests take its default; `define` sets it"
    yield from trial.assumptions
    for doubt in trial.idle_hooks.doubts:
        yield f"a test depends on {doubt.text}, and takes it to change nothing; {doubt.remedy}"


def _identity(route: Route) -> tuple[str, int, str]:
    """Return a key that is the same for a route in every site that loads its file."""
    return route.span.file.real_path or route.span.path, route.span.start, route.name.lower()
