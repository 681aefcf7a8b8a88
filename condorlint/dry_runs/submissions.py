"""A site's submit policy, and what it does to a submit file or to job ads."""

from __future__ import annotations

import time
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from condorlint.classad.adfiles.reader import AdFile, records_in
from condorlint.classad.adfiles.records import AdRecord, BadAd
from condorlint.classad.adfiles.surroundings import is_submit_file
from condorlint.config.configuration import Config
from condorlint.config.sources import Sources
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.sketches import SKETCH_OWNER, complete_sketch
from condorlint.pool.submit.draft import Submitter, string_text
from condorlint.pool.submit.schedd import Job, SubmitPolicy
from condorlint.pool.submit.submission import Submission, submit_ad, submit_file
from condorlint.project.discovery import tree_of
from condorlint.project.site import Site, per_site
from condorlint.source.errors import InputError, LimitError
from condorlint.source.files import SourceFile
from condorlint.source.limits import MAX_FILE_BYTES, MAX_SUBMITTED_JOBS, MIB

_HEAD_CHARS = MAX_FILE_BYTES // 16  # A submit file shows itself within these.


class SubmitReport(NamedTuple):
    path: str
    policy: SubmitPolicy
    submissions: list[Submission]  # one for a submit file, and one for each ad
    is_submit_file: bool
    assumptions: list[str]


@per_site
def submit_policy(site: Site) -> SubmitPolicy:
    """The rounding rules, job transforms and submit requirements of the pool's schedd."""
    config = site.config_of("SCHEDD")
    return SubmitPolicy(config, evaluator_for(config, site.now))


def submitters_config(site: Site) -> Config:
    """What condor_submit reads on the host that runs the schedd."""
    return site.host_of("SCHEDD").config_as("SUBMIT")


def explain_submit(site: Site, path: str, owner: str | None = None, folder: str = ".") -> SubmitReport:
    """`path` holds a submit file or job ads, which its content tells apart."""
    cursor = AdFile(site.disk, path, site.version).cursor()
    cursor.look_ahead(_HEAD_CHARS)
    if not is_submit_file(cursor.text):
        return explain_ads(site, cursor.path, records_in(cursor, site.version), owner)
    while len(cursor.text) <= MAX_FILE_BYTES and cursor.extend():
        pass
    if len(cursor.text) > MAX_FILE_BYTES:
        raise LimitError(f"is larger than the limit of {MAX_FILE_BYTES // MIB} MiB", cursor.path)
    return explain_submit_file(site, SourceFile(cursor.path, cursor.text), owner, folder)


def explain_submit_file(
    site: Site, file: SourceFile, owner: str | None = None, folder: str = "."
) -> SubmitReport:
    """`folder` is where condor_submit is run."""
    config, policy = submitters_config(site), submit_policy(site)
    config.require_loadable()
    own = site.sources
    sources = Sources(
        own.cache, tree_of(site.disk, file.path, site.settings.folder), folder, own.root, own.allow_commands
    )
    submitter = Submitter(
        owner or SKETCH_OWNER, int(time.time()) if site.now is None else site.now, site.disk.absolute(folder)
    )
    submission = submit_file(file, config, policy, submitter, sources)
    assumptions = [] if owner else [f"the job is submitted by `{SKETCH_OWNER}`; --owner names someone else"]
    if submission.size > len(submission.jobs):
        assumptions.append(
            f"only the first {len(submission.jobs):,} of {submission.size:,} jobs were followed"
        )
    return SubmitReport(file.path, policy, [submission], True, assumptions)


def explain_ads(
    site: Site, path: str, records: Iterable[AdRecord | BadAd], owner: str | None = None
) -> SubmitReport:
    """Each ad is a submission of its own."""
    policy = submit_policy(site)
    submissions = []
    filled: dict[str, None] = {}
    remaining = iter(records)
    for number, record in enumerate(islice(remaining, MAX_SUBMITTED_JOBS)):
        if isinstance(record, BadAd):
            raise record.error
        ad = record.ad.copy()
        if owner or ad.text("Owner") == "undefined":  # as `condor_submit -dry-run` leaves it
            ad.set("Owner", string_text(owner or SKETCH_OWNER, site.version))
            filled.update({} if owner else {"Owner": None})
        filled.update(dict.fromkeys(complete_sketch(ad, number)))
        submissions.append(submit_ad(Job(ad), policy))
    if not submissions:
        raise InputError("holds neither a job ad nor a submit file", path)
    assumptions = [f"filled in what the ad lacks: {', '.join(filled)}"] if filled else []
    if next(remaining, None) is not None:
        assumptions.append(f"only the first {MAX_SUBMITTED_JOBS:,} ads were followed")
    return SubmitReport(path, policy, submissions, False, assumptions)
