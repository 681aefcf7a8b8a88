"""Policy that does not do to jobs what it seems to. Each rule asks the model behind `explain-policy`."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.hold_codes import USER_HOLD
from condorlint.classad.ad import Ad
from condorlint.classad.solver.questions import Impossible, Witness
from condorlint.config.knobs import Definition
from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.knobs.settled import is_settled
from condorlint.model.knobs.values import macros_used, written_definitions
from condorlint.model.policy_questions import (
    StartdQuestions,
    hold_loops,
    is_true_only_outside,
    periodic_policies,
    startd_questions,
)
from condorlint.pool.knob_expression import KnobExpression
from condorlint.pool.policy.eviction import RETIRING
from condorlint.pool.policy.periodic import PeriodicPolicy, ignored_vacates
from condorlint.pool.policy.triggers import PolicyAction
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.durations import duration_text

_JUST_RETIRING = Ad.of({"Activity": RETIRING})
_MAY_BE_RELEASED = f"JobStatus == 5 && (HoldReasonCode == {USER_HOLD}) =!= true"
_NOT_RUNNING = "member(JobStatus, {1, 4, 5})"
_NOT_KNOBS = {
    "SYSTEM_ON_EXIT_HOLD": "OnExitHold",
    "SYSTEM_ON_EXIT_REMOVE": "OnExitRemove",
}


def _labels(knob: KnobExpression, message: str) -> list[Label]:
    return [Label(knob.span, message)] if knob.span.file.editable else []


@rule("hold-without-preempt", Severity.WARNING, over=startd_questions)
def hold_without_preempt(startd: StartdQuestions, site: Site) -> Iterator[Finding]:
    """WANT_HOLD is set, but can never hold a job.

    The startd asks WANT_HOLD only when it evicts a job because PREEMPT was true. By then the slot's
    Activity is "Retiring", so a WANT_HOLD that needs it to be "Busy" lets the job go back to idle.

    Bad:
        WANT_HOLD = TotalJobRunTime > 3600

    Good:
        PREEMPT = TotalJobRunTime > 3600
        WANT_HOLD = $(PREEMPT)
    """
    for hold in startd.settled("WANT_HOLD"):
        if not hold.span.file.editable:
            continue
        preempt = next(iter(startd.settled("PREEMPT")), None)
        is_asked = preempt is None or not isinstance(startd.ask((preempt, True)), Impossible)
        if is_asked and "activity" not in hold.text.text.lower():
            continue
        if not isinstance(startd.ask((hold, True)), Witness):
            continue
        if preempt is not None and not is_asked:
            yield Finding(
                "WANT_HOLD is never asked, because PREEMPT is never true",
                Label(hold.span, "read only when a job is preempted"),
                _labels(preempt, "never true"),
                effect="no job is held; they all run on",
                help="add the same condition to PREEMPT, or write `use POLICY : WANT_HOLD_IF(...)` last",
            )
        elif isinstance(startd.ask((hold, True), slot=_JUST_RETIRING), Impossible):
            yield Finding(
                'WANT_HOLD is never true when it is asked, because Activity is then "Retiring"',
                Label(hold.span, "read only once the slot is retiring"),
                effect="the job is evicted instead of held, and runs again",
                help="test the job's run time, such as `time() - JobStart`, and not the slot's activity",
            )


@rule("preempt-masked", Severity.WARNING, over=startd_questions)
def preempt_masked(startd: StartdQuestions, site: Site) -> Iterator[Finding]:
    """PREEMPT can be true, but WANT_SUSPEND keeps the startd from ever asking it.

    While WANT_SUSPEND is true, the startd reads only SUSPEND for a running job. It comes to PREEMPT once
    the job is suspended, which here it never is.

    Bad:
        WANT_SUSPEND = True
        PREEMPT = TotalJobRunTime > 3600

    Good:
        WANT_SUSPEND = False
        PREEMPT = TotalJobRunTime > 3600
    """
    knobs = startd.settled("WANT_SUSPEND", "SUSPEND", "PREEMPT")
    if not knobs or not knobs[0].span.file.editable or knobs[0].text.text.lower().endswith("false"):
        return
    wants, suspend, preempt = knobs
    if (
        isinstance(startd.ask((wants, True), (suspend, True)), Impossible)
        and isinstance(startd.ask((preempt, True), (wants, False)), Impossible)
        and isinstance(startd.ask((preempt, True)), Witness)
    ):
        yield Finding(
            "PREEMPT is never asked, because WANT_SUSPEND is true and no job is suspended",
            Label(wants.span, "true whenever PREEMPT is"),
            [*_labels(preempt, "masked"), *_labels(suspend, "never true with it")],
            effect="no job is evicted",
            help="make WANT_SUSPEND false where PREEMPT is true, or give SUSPEND a condition",
        )


@rule("hold-release-loop", Severity.WARNING, over=periodic_policies, confidence=Confidence.MEDIUM)
def hold_release_loop(policy: PeriodicPolicy, site: Site) -> Iterator[Finding]:
    """A release undoes a hold whose condition is still true, again and again.

    The schedd holds the idle job again at its next pass. The job never runs, and never stays held for
    long enough to be noticed.

    Bad:
        SYSTEM_PERIODIC_HOLD = NumJobStarts > 3
        SYSTEM_PERIODIC_RELEASE = time() - EnteredCurrentStatus > 600

    Good:
        SYSTEM_PERIODIC_HOLD = NumJobStarts > 3
        SYSTEM_PERIODIC_RELEASE = time() - EnteredCurrentStatus > 600 && HoldReasonCode != 26
    """
    for hold, release, job, timeline in hold_loops(policy):
        is_in_force = all(is_settled(site, policy.config, each.name) for each in (hold, release))
        if hold.knob is None or release.knob is None or not is_in_force:
            continue
        example = ", ".join(f"{name} = {text}" for name, text in job.items())
        subject = f"a job with {shorten(example)}" if example else "every job"
        yield Finding(
            f"{release.name} releases jobs that {hold.name} holds again at once",
            Label(release.knob.span, "true for such a held job"),
            _labels(hold.knob, "still true once it is released"),
            effect=f"{subject} is held and released for ever, every {duration_text(timeline.period)}",
            help="leave these holds out by HoldReasonCode and HoldReasonSubCode, or limit NumHolds",
        )


@rule(
    "ignored-policy", Severity.WARNING, over=periodic_policies, supersedes=["unused-setting", "unknown-knob"]
)
def ignored_policy(policy: PeriodicPolicy, site: Site) -> Iterator[Finding]:
    """HTCondor never evaluates a job policy, or never for the jobs that it is about.

    SYSTEM_PERIODIC_VACATE is loaded and never asked, and SYSTEM_ON_EXIT_HOLD and SYSTEM_ON_EXIT_REMOVE do
    not exist. A release is not asked about a user's own hold. The shadow judges a running job, so a policy
    with the prefix `SCHEDD.` does not see one.

    Bad:
        SCHEDD.SYSTEM_PERIODIC_HOLD = JobStatus == 2 && MemoryUsage > RequestMemory

    Good:
        SYSTEM_PERIODIC_HOLD = JobStatus == 2 && MemoryUsage > RequestMemory
    """
    for vacate in ignored_vacates(policy.config):
        yield Finding(
            f"{vacate.knob} does nothing: HTCondor loads it, and never evaluates it",
            Label(vacate.span),
            effect="no job is vacated",
            help="set the jobs' own PeriodicVacate with a job transform",
        )
    for trigger in (each for triggers in policy.system.values() for each in triggers):
        definition, knob = policy.config.definition(trigger.name), trigger.knob
        if knob is None or definition is None:
            continue
        tests_the_code = trigger.action is PolicyAction.RELEASE and "holdreasoncode" in knob.text.text.lower()
        if tests_the_code and is_true_only_outside(trigger, policy, _MAY_BE_RELEASED, "JobStatus == 5"):
            yield Finding(
                f"{definition.name} is true only for jobs held with condor_hold, which policy never releases",
                Label(knob.span),
                effect="it releases no job",
                help=f"test another HoldReasonCode than {USER_HOLD}, or run condor_release",
            )
        elif (
            definition.prefix
            and not site.config_as("SHADOW").is_set(trigger.name)
            and is_true_only_outside(trigger, policy, _NOT_RUNNING, "JobStatus == 2 && JobUniverse == 5")
        ):
            yield Finding(
                f"{definition.name} is true only for running jobs, which the shadow judges, not the schedd",
                Label(definition.name_span, "only the schedd reads this"),
                effect=f"it {trigger.action.value}s no vanilla job",
                help="remove the prefix",
            )


@ignored_policy.also(over=written_definitions)
def _not_a_knob(definition: Definition, site: Site) -> Iterator[Finding]:
    attribute = _NOT_KNOBS.get(definition.knob)
    if attribute and definition.knob not in macros_used(site):
        yield Finding(
            f"{definition.name} does nothing: HTCondor has no such knob",
            Label(definition.name_span),
            effect="jobs leave the queue as if it were not set",
            help=f"set the jobs' own {attribute} with a job transform",
        )
