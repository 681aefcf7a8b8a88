"""The jobs and slots that a test gives."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NoReturn

from condorlint.classad.ad import Ad
from condorlint.classad.adfiles.reader import AdFile, ads_in_text
from condorlint.classad.adfiles.records import AdRecord, BadAd
from condorlint.classad.adfiles.surroundings import is_submit_file
from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.dry_runs.route_inputs import QueuedJob
from condorlint.dry_runs.submissions import (
    SubmitResult,
    submit_ads,
    submit_path,
    submit_text,
)
from condorlint.policy_tests.cases import AdSource
from condorlint.pool.startd.slots import Slot
from condorlint.pool.submit.draft import string_text
from condorlint.project.site import Site
from condorlint.source.errors import InputError, LimitError
from condorlint.source.files import SourceFile
from condorlint.source.limits import MAX_SUBMITTED_JOBS

_HEAD_CHARS = 1_000_000  # A submit file shows itself within these.


def _refuse(message: str) -> NoReturn:
    raise InputError(message)


class Inputs:
    """Reads a test's jobs and slots. A malformed ad is an error, because it might be the one that fails."""

    def __init__(self, site: Site, owner: str | None) -> None:
        self._site = site
        self._owner = owner
        self.ads = PoolAds(site, _refuse)

    def is_submit_file(self, source: AdSource) -> bool:
        if source.text is not None:
            return is_submit_file(source.text)
        cursor = AdFile(self._site.disk, source.path, self._site.version).cursor()
        cursor.look_ahead(_HEAD_CHARS)
        return is_submit_file(cursor.text)

    def submitted(self, source: AdSource) -> SubmitResult:
        site, owner, folder = self._site, self._owner, os.path.dirname(source.path) or os.curdir
        if not self.is_submit_file(source):
            report = submit_ads(site, source.path, self._few(source), owner)
        elif source.text is None:
            report = submit_path(site, source.path, owner, folder)
        else:
            report = submit_text(site, SourceFile(source.path, _in_place(source)), owner, folder)
        if any(not each.jobs for each in report.submissions):
            raise InputError("queues no job", source.path, source.line)
        if any(each.size > len(each.jobs) for each in report.submissions):
            raise _too_many(source)
        return report

    def jobs(self, source: AdSource) -> Iterator[QueuedJob]:
        is_empty = True
        for job_id, ad in self.ads.jobs_among(self._owned(source)):
            is_empty = False
            yield QueuedJob(job_id, ad, source.line)
        if is_empty:
            raise InputError("holds no job ad", source.path, source.line)

    def slots(self, source: AdSource, reconfigure: bool) -> list[Slot]:
        return self.ads.slots_among(self._records(source), source.path, reconfigure)

    def _few(self, source: AdSource) -> Iterator[AdRecord]:
        for number, record in enumerate(self._records(source)):
            if number == MAX_SUBMITTED_JOBS:
                raise _too_many(source)
            yield record

    def _owned(self, source: AdSource) -> Iterator[AdRecord]:
        for record in self._records(source):
            if self._owner:
                record.ad.set("Owner", string_text(self._owner, self._site.version))
            yield record

    def _records(self, source: AdSource) -> Iterator[AdRecord]:
        version = self._site.version
        if source.text is None:
            records = iter(AdFile(self._site.disk, source.path, version))
        elif source.text.strip():
            records = ads_in_text(_in_place(source), source.path, version)
        else:
            records = iter([AdRecord(Ad(), source.path, source.line)])
        for record in records:
            if isinstance(record, BadAd):
                raise record.error
            self.ads.log.notice = self.ads.log.notice or record.notice
            yield record


def _in_place(source: AdSource) -> str:
    """Return the text after enough blank lines for its line numbers to match the test's file."""
    return "\n" * (source.line - 1) + (source.text or "") + "\n"


def _too_many(source: AdSource) -> LimitError:
    cause = f"holds more jobs than a test can submit, which is at most {MAX_SUBMITTED_JOBS:,}"
    return LimitError(cause, source.path, source.line)
