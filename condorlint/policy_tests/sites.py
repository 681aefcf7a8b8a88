"""The sites that tests are about, each loaded once."""

from __future__ import annotations

import os

from condorlint.config.sources import FileCache
from condorlint.policy_tests.cases import Setup
from condorlint.project.request import Request
from condorlint.project.settings import Settings, find_settings
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace
from condorlint.source.errors import InputError

DEFAULT_NOW = 1_735_732_800  # 2025-01-01T12:00:00Z, a Wednesday


class Sites:
    """Loads the sites of tests. Flags override a test's keys, which override the settings."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._cache = FileCache(request.disk)
        self.home = Workspace(request, cache=self._cache)  # that of the current folder
        self._settings: dict[str, Settings] = {}
        self._workspaces: dict[tuple[str | None, Request], Workspace] = {}
        self._sites: dict[tuple[str, Setup], Site] = {}

    @property
    def loaded(self) -> list[Site]:
        return list(dict.fromkeys(self._sites.values()))

    @property
    def notices(self) -> list[str]:
        return [
            notice for workspace in (self.home, *self._workspaces.values()) for notice in workspace.notices
        ]

    def settings_of(self, folder: str) -> Settings:
        """Return the settings nearest to a test's folder, or those of the current folder if it has none."""
        if folder not in self._settings:
            found = find_settings(self._request.disk, folder)
            self._settings[folder] = self.home.settings if found.table is None else found
        return self._settings[folder]

    def site(self, setup: Setup, folder: str) -> Site:
        """Return the site of a test whose file is in `folder`."""
        if (folder, setup) not in self._sites:
            self._sites[folder, setup] = self._open(setup, folder)
        return self._sites[folder, setup]

    def declared(self) -> list[Site]:
        """Load every site that the current folder's settings declare."""
        names = [each.name for each in self.home.settings.sites]
        return [self.site(Setup(name, (), (), None, None, False, None), os.curdir) for name in names]

    def _open(self, setup: Setup, folder: str) -> Site:
        workspace = self._workspace(setup, self.settings_of(folder))
        if setup.site is not None:
            return workspace.named_site(setup.site)
        if setup.paths:
            site = workspace.site_of_paths(setup.paths)
            # A test must not hang on where it is run from.
            roots = (os.path.dirname(each.file.path) for each in site.entries if each.is_root)
            site.sources.base = next(roots, folder) or os.curdir
            return site
        names = [each.name for each in workspace.settings.sites]
        if len(names) > 1 and self._request.site is None and not self._request.paths:
            raise InputError(f"the settings have several sites; give this test a `site`: {', '.join(names)}")
        return workspace.one_site()

    def _workspace(self, setup: Setup, settings: Settings) -> Workspace:
        flags = self._request
        request = flags._replace(
            version=flags.version or setup.version,
            subsystem=flags.subsystem or setup.subsystem,
            defines=tuple({**dict(setup.defines), **dict(flags.defines)}.items()),
            ce=setup.ce if flags.ce is None else flags.ce,
            stand_ins=flags.stand_ins.over(setup.stand_ins),
            machine=setup.machine,
            complete=flags.complete or setup.complete,
            now=next(each for each in (flags.now, setup.now, DEFAULT_NOW) if each is not None),
        )
        key = (settings.folder and request.disk.real_path(settings.folder), request)
        if key not in self._workspaces:
            self._workspaces[key] = Workspace(request, settings, self._cache)
        return self._workspaces[key]
