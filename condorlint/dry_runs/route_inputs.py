"""The jobs that `explain-route` is given: a file of ads, or a submit file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.adfiles.reader import records_in
from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.dry_runs.submissions import SubmitResult, submit_file_at, submit_text
from condorlint.pool.ad_values import string_in
from condorlint.pool.submit.draft import string_text
from condorlint.project.site import Site
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind
from condorlint.source.errors import InputError

_SENT_ON = Certainty.of(
    [
        Doubt(
            DoubtKind.NOT_MODELLED,
            "the job that this submit file's grid_resource sends to the CE",
            None,
            "leave out `universe` and `grid_resource`, to submit it to the CE itself",
        )
    ]
)


class QueuedJob(NamedTuple):
    id: str
    ad: Ad
    line: int
    certainty: Certainty = CERTAIN  # of its way into the queue


def read_jobs(
    site: Site, ads: PoolAds, path: str, owner: str | None
) -> tuple[Iterator[QueuedJob], SubmitResult | None]:
    """Return the jobs in the router's queue, and what became of a submit file."""
    cursor = ads.open(path)
    file = submit_file_at(cursor)
    if file is None:
        return _queued(ads, ads.jobs_among(ads.sound(records_in(cursor, site.version))), site, owner), None
    result = submit_text(site, file, owner)
    [submission] = result.submissions
    if submission.refusal is not None:
        return iter(()), result
    if not submission.jobs:
        raise InputError("queues no job", file.path)
    jobs = (
        QueuedJob(job.id, job.ad, 1, submission.certainty | _of_sending(site, job.ad))
        for job in submission.jobs
        if job.refusal is None
    )
    return jobs, result


def _queued(
    ads: PoolAds, jobs: Iterator[tuple[str, Ad]], site: Site, owner: str | None
) -> Iterator[QueuedJob]:
    for job_id, ad in jobs:
        if owner:
            ad.set("Owner", string_text(owner, site.version))
            ads.log.filled.pop("Owner", None)
        yield QueuedJob(job_id, ad, ads.line)
    ads.require_an_ad()


def _of_sending(site: Site, job: Ad) -> Certainty:
    """A pilot's submit file is for another host, whose gridmanager makes the job that the CE gets."""
    is_sent = site.is_ce and (string_in(job, "GridResource") or "").lower().startswith("condor ")
    return _SENT_ON if is_sent else CERTAIN
