"""The `explain-submit` dry-run: what a site's submit policy does to a submit file or to job ads."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from condorlint.classad.adfiles.cursor import Cursor
from condorlint.classad.adfiles.reader import AdFile, records_in
from condorlint.classad.adfiles.records import AdRecord, BadAd
from condorlint.classad.adfiles.surroundings import is_submit_file
from condorlint.classad.explain import Clause
from condorlint.config.configuration import Config
from condorlint.config.sources import Sources
from condorlint.dry_runs.basis import ConfigBasis, config_basis
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.sketches import SKETCH_OWNER, complete_sketch
from condorlint.pool.submit.draft import Submitter, string_text
from condorlint.pool.submit.job import Job
from condorlint.pool.submit.job_transforms import Application
from condorlint.pool.submit.schedd import SubmitPolicy
from condorlint.pool.submit.submission import Submission, submit_ad, submit_file
from condorlint.project.discovery import tree_of
from condorlint.project.site import Site, per_site
from condorlint.source.certainty import Certainty
from condorlint.source.clock import moment
from condorlint.source.errors import InputError, LimitError
from condorlint.source.files import SourceFile
from condorlint.source.limits import MAX_FILE_BYTES, MAX_SUBMITTED_JOBS, MIB

_HEAD_CHARS = MAX_FILE_BYTES // 16  # enough to tell a submit file from ads
_DETAILED_SUBMISSIONS = 5


class ExplainedTransform(NamedTuple):
    application: Application
    why_skipped: list[Clause]  # the clauses of its REQUIREMENTS that the job fails; none for a built-in one


class SubmissionDetail(NamedTuple):
    submission: Submission
    job: Job | None  # the one that is refused, or else the first; None if the submission queues no job
    transforms: list[ExplainedTransform]  # those that `job` went through


class SubmitResult(NamedTuple):
    basis: ConfigBasis
    path: str
    submissions: list[Submission]  # one for a submit file, or one for each ad
    is_submit_file: bool
    assumptions: list[str]
    details: Sequence[SubmissionDetail] = ()  # of the first few submissions; see `with_details`
    unfollowed: int = 0  # ads past the limit, which were only counted

    @property
    def certainty(self) -> Certainty:
        return Certainty.joined(each.certainty for each in self.submissions)

    @property
    def refused(self) -> Submission | None:
        return next((each for each in self.submissions if each.refusal is not None), None)


@per_site
def submit_policy(site: Site) -> SubmitPolicy:
    """Return the rounding rules, job transforms and submit requirements of the pool's schedd."""
    config = site.config_of("SCHEDD")
    return SubmitPolicy(config, evaluator_for(config, site.now))


def submitters_config(site: Site) -> Config:
    """Return the configuration that condor_submit reads on the host that runs the schedd."""
    return site.host_of("SCHEDD").config_as("SUBMIT")


def explain_submit(site: Site, path: str, owner: str | None = None) -> SubmitResult:
    return with_details(site, submit_path(site, path, owner, doubts_files=True))


def with_details(site: Site, result: SubmitResult) -> SubmitResult:
    """Add the details of the first few submissions. Finding them evaluates each skipped transform again."""
    policy = submit_policy(site)
    details = [_detail(each, policy) for each in result.submissions[:_DETAILED_SUBMISSIONS]]
    return result._replace(details=details)


def _detail(submission: Submission, policy: SubmitPolicy) -> SubmissionDetail:
    if not submission.jobs:
        return SubmissionDetail(submission, None, [])
    job = submission.refused_job or submission.stalled_job or submission.jobs[0]
    transforms = [
        ExplainedTransform(each, policy.why_skipped(each) if each.listed.span.file.editable else [])
        for each in job.applications
    ]
    return SubmissionDetail(submission, job, transforms)


def submit_path(
    site: Site, path: str, owner: str | None = None, folder: str = ".", doubts_files: bool = False
) -> SubmitResult:
    """Submit what the file at `path` holds. Its content decides whether that is a submit file or job ads."""
    cursor = AdFile(site.disk, path, site.version).cursor()
    file = submit_file_at(cursor)
    if file is None:
        return submit_ads(site, cursor.path, records_in(cursor, site.version), owner)
    return submit_text(site, file, owner, folder, doubts_files)


def submit_file_at(cursor: Cursor) -> SourceFile | None:
    """Read a submit file whole. Return None, and leave the cursor at the start, for any other file."""
    cursor.look_ahead(_HEAD_CHARS)
    if not is_submit_file(cursor.text):
        return None
    while len(cursor.text) <= MAX_FILE_BYTES and cursor.extend():
        pass
    if len(cursor.text) > MAX_FILE_BYTES:
        raise LimitError(f"is larger than the limit of {MAX_FILE_BYTES // MIB} MiB", cursor.path)
    return SourceFile(cursor.path, cursor.text)


def submit_text(
    site: Site, file: SourceFile, owner: str | None = None, folder: str = ".", doubts_files: bool = False
) -> SubmitResult:
    """Put a submit file through condor_submit, run in `folder`, and then through the schedd.

    With `doubts_files`, a file for which condor_submit would refuse the job here makes the verdict uncertain.
    Without, the question is what becomes of the job once it is queued, so such a file is only named.
    """
    config, policy = submitters_config(site), submit_policy(site)
    config.require_loadable()
    own = site.sources
    sources = Sources(
        own.cache, tree_of(site.disk, file.path, site.settings.folder), folder, own.root, own.allow_commands
    )
    submitter = Submitter(owner or SKETCH_OWNER, moment(site.now), site.disk.absolute(folder))
    submission = submit_file(file, config, policy, submitter, sources)
    assumptions = [] if owner else [f"the job is submitted by `{SKETCH_OWNER}`; --owner names someone else"]
    assumptions += submission.assumptions
    if doubts_files:
        for job in submission.jobs:
            job.certainty |= Certainty.of(submission.unusable)
    else:
        assumptions += (
            f"{each.text}, is taken to be in order on the submit host" for each in submission.unusable
        )
    if submission.size > len(submission.jobs):
        assumptions.append(
            f"only the first {len(submission.jobs):,} of {submission.size:,} jobs were followed"
        )
    return SubmitResult(config_basis(policy.config), file.path, [submission], True, assumptions)


def submit_ads(
    site: Site, path: str, records: Iterable[AdRecord | BadAd], owner: str | None = None
) -> SubmitResult:
    """Put each ad through the schedd as a submission of its own."""
    policy = submit_policy(site)
    submissions = []
    filled: dict[str, None] = {}
    unfollowed, notice = 0, ""
    for number, record in enumerate(records):
        if isinstance(record, BadAd):
            raise record.error
        notice = notice or record.notice
        if number >= MAX_SUBMITTED_JOBS:
            unfollowed += 1
            continue
        ad = record.ad.copy()
        if owner or ad.text("Owner") == "undefined":  # as `condor_submit -dry-run` leaves it
            ad.set("Owner", string_text(owner or SKETCH_OWNER, site.version))
            if not owner:
                filled["Owner"] = None
        filled.update(dict.fromkeys(complete_sketch(ad, number)))
        submissions.append(submit_ad(Job(ad), policy))
    if not submissions:
        raise InputError("holds neither a job ad nor a submit file", path)
    assumptions = [f"filled in what the ad lacks: {', '.join(filled)}"] if filled else []
    if notice:
        assumptions.append(notice)
    if unfollowed:
        total = len(submissions) + unfollowed
        assumptions.append(f"only the first {len(submissions):,} of {total:,} ads were followed")
    return SubmitResult(
        config_basis(policy.config), path, submissions, False, assumptions, unfollowed=unfollowed
    )
