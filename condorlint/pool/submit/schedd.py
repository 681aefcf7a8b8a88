"""The schedd's steps for a new job: its own attributes, rounding, transforms and submit requirements.

In a submit requirement, MY is the schedd and TARGET the job. The queue removes no attribute, so a
transform's DELETE leaves `undefined`, and its RENAME the old attribute.
"""

from __future__ import annotations

import re

from condorlint.catalog.jobs import IDLE
from condorlint.catalog.switches import behaves
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.explain import Clause, deciding_clauses
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.submit.changes import JobEdit, Refusal, SubmitSetting, SubmitStage
from condorlint.pool.submit.draft import Submitter, string_text
from condorlint.pool.submit.job import Job, count_hold, defer_status, is_first_status
from condorlint.pool.submit.job_transforms import (
    Application,
    JobRole,
    Transformed,
    job_transforms,
    transform_job,
)
from condorlint.pool.submit.rounding import PREFIX as ROUNDING_PREFIX
from condorlint.pool.submit.rounding import RAW, is_roundable, rounded_text, rounding_rules
from condorlint.pool.submit.submit_requirements import (
    RequirementResult,
    check_job,
    schedd_ad,
    schedd_name,
    submit_requirements,
)
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole, hole
from condorlint.transform.problems import Consequence
from condorlint.transform.running import Interpreter

_TRANSFORM_FAILED = "Failed to apply a required job transform."
FROM_THE_PROXY = (
    "x509userproxysubject", "x509UserProxyExpiration", "x509UserProxyEmail", "x509UserProxyVOName",
    "x509UserProxyFirstFQAN", "x509UserProxyFQAN",
)  # fmt: skip
JOB_LIMITS = ("MAX_JOBS_SUBMITTED", "MAX_JOBS_PER_SUBMISSION", "MAX_JOBS_PER_OWNER")


class SubmitPolicy:
    """All that a schedd's configuration does to new jobs. Loading it raises nothing under `check`."""

    def __init__(self, config: Config, evaluator: Evaluator) -> None:
        self.config = config
        self.evaluator = evaluator
        knobs = ("SYSTEM_SECURE_JOB_ATTRS", "SECURE_JOB_ATTRS")
        with watching(config) as for_edits:
            self.rounding = rounding_rules(config)
            self.transforms = job_transforms(config)
            self.secure = {name.text.lower() for knob in knobs for name in config.words(knob)}
        with watching(config) as for_checks:
            self.requirements = submit_requirements(config)
        with watching(config):  # The ad has holes for what is in doubt.
            self.ad = schedd_ad(config)
        self._of_edits = for_edits.certainty | config.doubts.of_family(ROUNDING_PREFIX)
        self._of_checks = for_checks.certainty
        self._interpreter = Interpreter(config, evaluator)

    def limit_exceeded(self, jobs: int) -> Refusal | None:
        """Return the refusal if submitting that many jobs to an empty queue exceeds a limit."""
        for knob in JOB_LIMITS:
            limit = self.config.integer(knob, jobs)
            if jobs > limit >= 0:
                reason = f"it has {jobs:,} jobs, and {knob} is {limit:,}"
                span = self.config.value(knob).span()
                return Refusal(
                    SubmitStage.QUEUE, f"Number of submitted jobs would exceed {knob}", span, reason
                )
        return None

    def receive(self, job: Job, submitter: Submitter, cluster_size: str | None) -> None:
        """Vet the attributes that `job.changes` set, and add the schedd's own.

        `cluster_size` is the text of TotalSubmitProcs, which a factory does not have yet.
        """
        version, owner = self.config.version, submitter.owner
        for key, change in {each.attribute.lower(): each for each in job.changes if each.new}.items():
            self._vet(job, key, change, owner)
        texts = {
            "Owner": owner,
            "User": f"{owner}@{self.config.value('UID_DOMAIN').text}",
        }
        if behaves(version, "schedd-sets-os-user"):
            texts["OsUser"] = owner
        for attribute, text in texts.items():
            job.set(SubmitStage.BUILT_IN, attribute, string_text(text, version))
        if cluster_size is not None:
            job.set(SubmitStage.BUILT_IN, "GlobalJobId", self.global_id(job, submitter))
            job.set(SubmitStage.BUILT_IN, "TotalSubmitProcs", cluster_size)
        if "x509userproxy" in job.ad:
            for attribute in FROM_THE_PROXY:
                job.set(SubmitStage.BUILT_IN, attribute, hole("the user's X.509 proxy"))
        count_hold(job)
        if behaves(version, "schedd-keeps-initial-status"):
            if job.placing.role is not JobRole.PLAIN:
                job.ad.set("JobStatus", str(IDLE))  # A factory loses `hold = true`.
            defer_status(job, job.ad.text("JobStatus"))

    def global_id(self, job: Job, submitter: Submitter) -> str:
        return string_text(f"{schedd_name(self.config)}#{job.id}#{submitter.now}", self.config.version)

    def admit(self, job: Job) -> None:
        """Round, transform and check `job`."""
        seen = self.edit(job)
        if job.refusal is None:
            self.check(job, seen)

    def check(self, job: Job, seen: Ad) -> None:
        """Put `seen`, the ad of `job` as the transforms left it, to the submit requirements."""
        job.checks = list(check_job(self.requirements, self.evaluator, self.ad, seen))
        job.certainty |= self._of_checks
        for check in job.checks:
            if check.result is not RequirementResult.NOT_REACHED:
                job.certainty |= check.requirement.certainty | self.config.unknowns.about(check.unknowns)
            if check.result is RequirementResult.REFUSED:
                job.refuse(Refusal(SubmitStage.SUBMIT_REQUIREMENTS, check.message, check.requirement.span))

    def edit(self, job: Job) -> Ad:
        """Round and transform `job`. Gives the ad as the transforms left it, before the schedd stored it."""
        job.certainty |= self._of_edits
        for key in [key for key in job.ad.entries if key in self.rounding]:
            self._round(job, key)
        if job.refusal is not None:
            return job.ad
        result = transform_job(self.transforms, self._interpreter, job.ad, job.placing)
        job.applications = result.applications
        job.certainty |= result.certainty
        job.changes += (change for each in result.applications for change in each.changes)
        failure = result.applications[-1].failure if result.applications else None
        if failure is None:
            self._store(job, result)
        elif failure.outcome is Consequence.ABORTS:
            job.refuse(
                Refusal(
                    SubmitStage.TRANSFORMS,
                    None,
                    failure.span,
                    f"the schedd exits or hangs: {failure.message}",
                )
            )
        else:
            job.refuse(Refusal(SubmitStage.TRANSFORMS, _TRANSFORM_FAILED, failure.span, failure.message))
        return result.ad

    def why_skipped(self, application: Application) -> list[Clause]:
        transform = application.listed.transform
        if transform is None or transform.condition is None or application.before is None:
            return []
        return deciding_clauses(self.evaluator, transform.condition, application.before)

    def _vet(self, job: Job, key: str, change: JobEdit, owner: str) -> None:
        name, text = change.attribute, change.new or ""
        if not is_attribute_name(name):
            cluster = job.id.partition(".")[0]
            job.refuse(
                Refusal(
                    SubmitStage.QUEUE, f"Got invalid attribute named {name} for job {cluster}.-1", change.span
                )
            )
        elif key in self.secure:
            job.changes.append(_dropped(SubmitStage.QUEUE, change))
            job.ad.delete(name)
        elif key == "owner" and text not in ("undefined", string_text(owner, self.config.version)):
            if has_hole(text + owner):
                job.certainty |= self.config.unknowns.within(text + owner)
            else:
                wanted = text.strip('"')
                message = f"Setting owner to {wanted} when active owner is {owner} is not permitted"
                job.refuse(Refusal(SubmitStage.QUEUE, message, change.span, "only a queue super user may"))

    def _round(self, job: Job, key: str, stage: SubmitStage = SubmitStage.ROUNDING) -> None:
        rule, (name, stored), version = self.rounding[key], job.ad.entries[key], self.config.version
        if not is_roundable(stored, version):
            return
        if rule.error:
            job.refuse(Refusal(stage, None, rule.span, f"the schedd exits: in {rule.knob}, {rule.error}"))
        job.certainty |= self.config.unknowns.within(rule.text.text)
        # An ad from a queue has been rounded before.
        given = (job.ad.text(name + RAW) if stage is SubmitStage.ROUNDING else None) or stored
        rounded = rounded_text(rule, given, version)
        if rounded is not None:
            settings = (SubmitSetting(rule.knob, rule.text, is_knob=True),)
            job.set(SubmitStage.BUILT_IN, name + RAW, given, settings)
            if rounded != stored:
                job.set(stage, name, rounded, settings)

    def _store(self, job: Job, result: Transformed) -> None:
        """Copy the transforms' edits into the job, as the schedd does. Its queue can remove no attribute."""
        renamed = job.ad.entries.keys() - result.ad.entries.keys() - result.touched.keys()
        for change in list(job.changes):
            if change.stage is SubmitStage.TRANSFORMS and change.attribute.lower() in renamed:
                remark = "RENAME leaves the old name in the queue"
                job.changes.append(
                    change._replace(stage=SubmitStage.STORING, old=None, new=change.old, remark=remark)
                )
        for key, change in result.touched.items():
            name, text = change.attribute, change.new or "undefined"
            if self._ignores(job, key, text):
                job.changes.append(_dropped(SubmitStage.STORING, change))
            elif self._forbids(job, name, text):
                reason = f"the schedd does not let a transform set {name} to {shorten(text)}"
                job.refuse(Refusal(SubmitStage.STORING, _TRANSFORM_FAILED, change.span, reason))
            elif key == "jobstatus" and behaves(self.config.version, "schedd-keeps-initial-status"):
                defer_status(job, text)
            elif change.new is None:
                job.ad.set(name, text)
                remark = "the queue keeps the name of a removed attribute"
                job.changes.append(
                    change._replace(stage=SubmitStage.STORING, old=None, new=text, remark=remark)
                )
            else:
                job.ad.set(name, text)
                if key in self.rounding:
                    self._round(job, key, SubmitStage.STORING)
        if "holdreasoncode" in result.touched:
            count_hold(job)

    def _ignores(self, job: Job, key: str, text: str) -> bool:
        if key in ("owner", "user"):
            is_later = job.ad.text("ProcId") not in (None, "0")
            return text == "undefined" or (
                is_later and behaves(self.config.version, "owner-is-in-cluster-ad")
            )
        return key in self.secure or key == "procid"

    def _forbids(self, job: Job, name: str, text: str) -> bool:
        if name.lower() == "jobstatus" and behaves(self.config.version, "schedd-keeps-initial-status"):
            return not is_first_status(text)
        is_fixed = name.lower() in ("owner", "user", "clusterid")
        return not is_attribute_name(name) or (is_fixed and _differs(job, name, text))


def is_attribute_name(name: str) -> bool:
    return has_hole(name) or re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) is not None


def _differs(job: Job, name: str, text: str) -> bool:
    present = job.ad.text(name) or ""
    return present != text and not has_hole(present + text)


def _dropped(stage: SubmitStage, change: JobEdit) -> JobEdit:
    return change._replace(stage=stage, old=None, new=None, remark="ignored: only the schedd sets it")
