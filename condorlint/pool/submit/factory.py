"""Late materialization: the schedd admits a cluster's ad, and makes the jobs from it afterwards."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.catalog.jobs import IDLE
from condorlint.catalog.switches import behaves
from condorlint.pool.submit.changes import SubmitSetting, SubmitStage
from condorlint.pool.submit.draft import JobDraft, Submitter, string_text
from condorlint.pool.submit.job import Job
from condorlint.pool.submit.job_transforms import JobRole, Placing
from condorlint.pool.submit.rounding import RAW
from condorlint.pool.submit.schedd import SubmitPolicy
from condorlint.source.holes import has_hole


def factory_limit(first: JobDraft, policy: SubmitPolicy, size: str) -> str | None:
    """Return the text of JobMaterializeLimit if the jobs are materialized late, or else None.

    `size` is the text of their number. A command whose value is no integer refuses `first`.
    """
    most, idle = first.command("max_materialize"), first.command("max_idle")
    asked: SubmitSetting | None = most or idle
    number = None if asked is None else first.integer_in(asked)
    is_wanted = asked is not None or first.config.boolean("SUBMIT_FACTORY_JOBS_BY_DEFAULT", False)
    if not (is_wanted and policy.config.boolean("SCHEDD_ALLOW_LATE_MATERIALIZE", True)):
        return None
    if most is None or has_hole(size):
        return size
    if isinstance(number, int):
        return str(min(number, int(size))) if number > 0 else size
    return most.text


def admit_factory(job: Job, policy: SubmitPolicy, submitter: Submitter, limit: str) -> None:
    """Put the cluster's ad, which is that of its first job, through the schedd."""
    job.placing = Placing(JobRole.FACTORY, frozenset(("procid", "jobstatus", "jobfactoryid")))
    policy.receive(job, submitter, None)
    cluster = job.id.partition(".")[0]
    digest = f"{policy.config.value('SPOOL').text}/{cluster}/condor_submit.{cluster}.digest"
    job.set(SubmitStage.QUEUE, "JobMaterializeLimit", limit)
    job.ad.set("JobMaterializeNextProcId", "0")
    job.ad.set("JobMaterializeDigestFile", string_text(digest, policy.config.version))
    job.ad.set("JobFactoryId", cluster)
    policy.admit(job)
    job.ad.delete("JobFactoryId")


def materialize(
    factory: Job, drafts: Sequence[JobDraft], policy: SubmitPolicy, submitter: Submitter, size: str
) -> list[Job]:
    """Make a job of each draft. It has the factory's attributes, but for those in which the drafts differ."""
    first = drafts[0].ad
    varying = {
        key for draft in drafts for key, (_, text) in draft.ad.entries.items() if first.text(key) != text
    }
    bounds = (factory.ad.text(name) or "" for name in ("JobMaterializeLimit", "JobMaterializeMaxIdle"))
    at_first = min((int(bound) for bound in bounds if bound.isdigit()), default=size)
    jobs = []
    for draft in drafts:
        ad, own = factory.ad.copy(), set(Placing().own)
        for name, text in draft.ad.items():
            if name.lower() in varying and ad.text(name) != text:
                ad.set(name, text)
                ad.delete(name + RAW)
                own.add(name.lower())
        job = Job(ad, refusal=draft.refusal)
        job.placing = Placing(JobRole.MATERIALIZED, frozenset(own))
        job.ad.set("JobStatus", factory.ad.text("JobStatus") or str(IDLE))
        job.ad.set("JobMaterializeDate", str(submitter.now))
        job.ad.set("GlobalJobId", policy.global_id(job, submitter))
        job.changes += (each for each in draft.changes if each.attribute.lower() in varying)
        job.changes += (each for each in factory.changes if each.attribute.lower() not in varying)
        if policy.config.boolean("TRANSFORM_FACTORY_AND_JOB_ADS", True):
            policy.admit(job)
        else:
            job.applications = factory.applications
            policy.check(job, job.ad)
        if behaves(policy.config.version, "schedd-keeps-initial-status"):
            job.ad.set("JobStatus", str(IDLE))  # InitialJobStatus is not looked for in the cluster's ad.
        job.ad.set("TotalSubmitProcs", size)
        job.ad.set("JobMaterializeNextProcId", str(at_first))
        jobs.append(job)
    return jobs
