"""A job on its way into a schedd's queue, and the status with which it starts."""

from __future__ import annotations

from collections.abc import Iterable

from condorlint.catalog.hold_codes import SPOOLING, hold_counter
from condorlint.catalog.jobs import HELD, IDLE
from condorlint.classad.ad import Ad
from condorlint.pool.submit.changes import JobEdit, Refusal, SubmitSetting, SubmitStage
from condorlint.pool.submit.job_transforms import Application, JobRole, Placing
from condorlint.pool.submit.submit_requirements import RequirementCheck
from condorlint.source.certainty import CERTAIN
from condorlint.source.holes import has_hole

_FIRST_STATUSES = (str(IDLE), str(HELD))


class Job:
    """A job on the submit path, with what has been done to it. The first refusal stops it."""

    def __init__(self, ad: Ad, changes: Iterable[JobEdit] = (), refusal: Refusal | None = None) -> None:
        self.ad = ad
        self.id = f"{ad.text('ClusterId')}.{ad.text('ProcId') or 0}"
        self.changes = list(changes)
        self.refusal = refusal
        self.placing = Placing()
        self.applications: list[Application] = []
        self.checks: list[RequirementCheck] = []
        self.certainty = CERTAIN

    def set(
        self,
        stage: SubmitStage,
        name: str,
        text: str,
        settings: tuple[SubmitSetting, ...] = (),
        remark: str = "",
    ) -> None:
        self.changes.append(JobEdit(stage, name, self.ad.text(name), text, settings, remark))
        self.ad.set(name, text)

    def steps(self) -> list[JobEdit]:
        """The changes that the job or the site asked for, in the order of the stages."""
        order = list(SubmitStage)
        asked = (change for change in self.changes if change.stage is not SubmitStage.BUILT_IN)
        return sorted(asked, key=lambda change: order.index(change.stage))

    def refuse(self, refusal: Refusal) -> None:
        self.refusal = self.refusal or refusal


def is_first_status(text: str) -> bool:
    """Return whether a new job may have this JobStatus."""
    return text in _FIRST_STATUSES or has_hole(text)


def defer_status(job: Job, wanted: str | None) -> None:
    """Note a wish to start held, which nothing takes back, and give the job the status that follows."""
    if (
        wanted is not None
        and (wanted == str(HELD) or has_hole(wanted))
        and job.placing.role is not JobRole.MATERIALIZED
    ):
        job.set(SubmitStage.BUILT_IN, "InitialJobStatus", wanted)
    job.ad.set("JobStatus", job.ad.text("InitialJobStatus") or str(IDLE))


def count_hold(job: Job) -> None:
    """Count the hold of a job that arrives with a HoldReasonCode."""
    code = job.ad.text("HoldReasonCode")
    if code is not None and code != str(SPOOLING):
        job.set(SubmitStage.BUILT_IN, "NumHolds", "1")
        job.set(
            SubmitStage.BUILT_IN,
            "NumHoldsByReason",
            code if has_hole(code) else f"[ {hold_counter(code)} = 1 ]",
        )
