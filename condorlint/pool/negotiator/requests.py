"""What the negotiator gets of a job, worked out once for jobs that are alike."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.classad.references import follow_references
from condorlint.pool.autocluster.expansion import expand_attribute_list
from condorlint.pool.autocluster.significance import ALWAYS_SENT, Significance
from condorlint.pool.negotiator.accounts import Accounts
from condorlint.pool.negotiator.objections import my_reference

_IDS = frozenset(("clusterid", "procid", "globaljobid", "autoclusterid"))
_OF_SUBMITTER = ("accountinggroup", "owner", "user")
_MAX_REQUESTS = 5_000


class ResourceRequest(NamedTuple):
    ad: Ad  # The same object stands for all alike jobs, and has the ids of the first.
    submitter: str
    names_group: bool


class RequestMaker:
    def __init__(self, significance: Significance, accounts: Accounts, version: Version) -> None:
        self._listed = significance.schedd.names
        self._needed = significance.needs
        self._accounts = accounts
        self._version = version
        self._keys: tuple[str, ...] = ()  # all that has made a difference to any job so far
        self._known: dict[tuple[str | None, ...], ResourceRequest] = {}

    def request_of(self, job: Ad) -> ResourceRequest:
        known = self._known.get(tuple(job.texts(self._keys)))
        if known is not None:
            return known
        significant = (*self._listed, *expand_attribute_list(self._listed, job, self._version).added)
        # The schedd sends these and a few others, with all that they refer to.
        sent = follow_references(map(my_reference, (*significant, *ALWAYS_SENT)), job, self._version)
        request = ResourceRequest(
            Ad({key: job.entries[key] for key in sent.present}),
            self._accounts.submitter_of(job),
            "AccountingGroup" in job,
        )
        self._accounts.describe_submitter(request.ad, request.submitter)
        read = {*significant, *self._needed}
        keys = {*_OF_SUBMITTER, *sent.present, *sent.missing} - (_IDS - read)
        if not keys.issubset(self._keys) or len(self._known) >= _MAX_REQUESTS:
            self._keys, self._known = tuple(sorted(keys.union(self._keys))), {}
        self._known[tuple(job.texts(self._keys))] = request
        return request
