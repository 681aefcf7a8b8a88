"""What the identities of a certificate map may do, as the access model says."""

from __future__ import annotations

from functools import cache, cached_property

from condorlint.catalog import ce
from condorlint.catalog.security import COMMAND_LEVELS, access_levels
from condorlint.catalog.version import NEWEST_VERSION
from condorlint.model.access import daemon_access
from condorlint.pool.access.clients import NO_CERTIFICATE, Client
from condorlint.pool.access.entries import ListEntry, parse_entry
from condorlint.pool.access.strangers import STRANGE_HOST
from condorlint.project.maps import SiteMap
from condorlint.project.site import Site
from condorlint.source.traced import Traced

_POWERFUL = [level for level in COMMAND_LEVELS if access_levels()[level].power]
_ABOVE_USERS = [level for level in _POWERFUL if level != "WRITE"]
_NO_CERTIFICATE = Client("SSL", NO_CERTIFICATE, STRANGE_HOST)


class MapPowers:
    def __init__(self, site: Site, of: SiteMap) -> None:
        self._daemon = daemon_access(site, of.config)
        self._is_named = of.is_for_certificates and not of.is_loose
        self._has_all_lists = self._is_named and of.config.is_complete

    @cached_property
    def takes_ssl_without_certificate(self) -> bool:
        return self._daemon.identification(_NO_CERTIFICATE).failure is None

    def of_stranger(self) -> str | None:
        """Return a level beyond READ that SSL without a certificate gives, if the site has set SSL up."""
        config = self._daemon.config
        for level in reversed(_POWERFUL) if self._is_named else ():
            methods = self._daemon.policy(level).methods.setting
            if config.is_set("AUTH_SSL_SERVER_CERTFILE") or methods.span is not None:
                access = self._daemon.access(_NO_CERTIFICATE, level, changes_queue=level == "WRITE")
                if access.allowed and access.login.method == "SSL" and config.is_complete:
                    return level
        return None

    def of_result(self, result: str) -> str | None:
        """Return a level beyond WRITE that a list gives to the identity by its name."""
        if not self._named_entries:
            return None
        lists, identity = self._daemon.lists, self._daemon.identities.identity_of_result(result)
        for level, entry in self._named_entries:
            is_listed = lists.matcher.user_matches(entry, identity).value
            if is_listed and lists.ruling(level, identity, STRANGE_HOST).allowed.value:
                return level
        return None

    def is_denied(self, result: str) -> bool:
        """Return whether the line is there to shut clients out. A map without its lists may be a CE's."""
        lists, identity = self._daemon.lists, self._daemon.identities.identity_of_result(result)
        denials = lists.deny_list("WRITE").entries + ([] if self._has_all_lists else _denied_on_a_ce())
        return any(lists.matcher.user_matches(each, identity).value for each in denials if each.user != "*")

    @cached_property
    def _named_entries(self) -> list[tuple[str, ListEntry]]:
        lists = self._daemon.lists
        return [
            (level, entry)
            for level in (_ABOVE_USERS if self._is_named else ())
            for entry in lists.allow_list(level).entries
            if not entry.is_for_any_user
        ]


@cache
def _denied_on_a_ce() -> list[ListEntry]:
    values = (each.value for each in ce.packaged_knobs(NEWEST_VERSION) if each.name == "DENY_WRITE")
    return [parse_entry(word) for value in values for word in Traced(value or "").words()]
