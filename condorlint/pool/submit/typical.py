"""The job that a plain vanilla submit file gives under a configuration, with its origins."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.submit.changes import Refusal, SubmitSetting, SubmitStage
from condorlint.pool.submit.condor_submit import compose_job
from condorlint.pool.submit.description import SubmitDescription
from condorlint.pool.submit.draft import JobDraft, Submitter
from condorlint.pool.submit.job import Job
from condorlint.pool.submit.schedd import SubmitPolicy
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.files import NOWHERE
from condorlint.source.traced import Traced

HOST_FACTS = {"ARCH": "X86_64", "OPSYS": "LINUX", "FILESYSTEM_DOMAIN": "example.org"}
_SUBMITTER = Submitter("user", 1_700_000_000, "/home/user", HOST_FACTS)


class TypicalJob(NamedTuple):
    ad: Ad
    origins: Mapping[str, tuple[SubmitSetting, ...]]  # by lower-case name: the parts of the attribute's text
    version: Version
    refusal: Refusal | None  # why even this job would be refused before the submit requirements
    certainty: Certainty = CERTAIN


def typical_job(config: Config, schedd: Config | None = None) -> TypicalJob:
    """Return the job that a minimal submit file gives.

    `config` is read as condor_submit's, and as the schedd's too unless `schedd` is given.

    The job transforms that match are applied. Host facts that are not known get everyday values;
    unknown text in a knob stays unknown.
    """
    description = SubmitDescription(config, config.sources, now=_SUBMITTER.now)
    description.assign("executable", Traced("job.sh"), NOWHERE)
    with watching(config) as reads:
        draft = JobDraft(description, _SUBMITTER)
        compose_job(draft, 1, 0)
    schedd = schedd or config
    policy = SubmitPolicy(schedd, evaluator_for(schedd, _SUBMITTER.now))
    job = Job(draft.ad, draft.changes, draft.refusal)
    policy.receive(job, _SUBMITTER, "1")
    policy.edit(job)
    origins: dict[str, tuple[SubmitSetting, ...]] = {}
    for change in job.changes:
        key = change.attribute.lower()
        if change.new is not None and change.stage is not SubmitStage.STORING:
            # `SET A $(MY.A) && more` keeps the earlier parts.
            keeps_old = (
                change.stage is SubmitStage.TRANSFORMS and change.old is not None and change.old in change.new
            )
            earlier = origins.get(key, ()) if keeps_old else ()
            origins[key] = (*earlier, *change.settings)
    return TypicalJob(job.ad, origins, config.version, job.refusal, reads.certainty | job.certainty)
