"""The slot that runs a job, and the ads that its startd has of both as time passes."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import NamedTuple

from condorlint.catalog.jobs import RUNNING, SUSPENDED, VANILLA
from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.expression import try_to_parse
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.ad_values import integer_in, string_in
from condorlint.pool.autocluster.negotiator_list import copied_from_jobs
from condorlint.pool.policy.eviction import BUSY, PAUSED, RETIRING, EvictionPolicy
from condorlint.pool.policy.job_states import Changes, ShadowAd
from condorlint.pool.policy.onsets import as_stored
from condorlint.pool.policy.trends import is_number
from condorlint.pool.startd.slots import STANDARD_RESOURCES, Slot, SlotShape, is_partitionable, shape_of
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind

_GROW = ("KeyboardIdle", "ConsoleIdle")
_MINUTES_A_DAY = 1440
_NO_SLOT = Doubt(
    DoubtKind.UNKNOWN_VALUE,
    "the slot that runs the job",
    None,
    "give --slots the output of `condor_status -long`, taken with the queue's",
)
_RETIRING = Doubt(
    DoubtKind.UNKNOWN_VALUE,
    "why the slot is already retiring",
    None,
    "look in its StartLog for a drain or a preempting claim",
)


class Claim(NamedTuple):
    name: str
    policy: EvictionPolicy
    slot: Ad
    job: Ad
    # `activity`, `entered` (when that began), `retiring`, and the seconds `ran` and `suspended` up to `since`
    state: Changes
    is_supposed: bool  # The job does not run here; it is the only slot that was given.

    def ads(self, state: Changes) -> tuple[Ad, Ad]:
        """Return the slot and the job, which stay true for as long as the state lasts."""
        slot, job, is_paused = self.slot.copy(), self.job.copy(), state["activity"] == PAUSED
        slot.set("Activity", str(state["activity"]))
        slot.set("EnteredCurrentActivity", str(state["entered"]))
        job.set("JobState", PAUSED if is_paused else '"Running"')
        for timer, name, is_counting in (("ran", "Run", not is_paused), ("suspended", "Suspend", is_paused)):
            if is_counting or state[timer]:
                text = f"{state[timer]} + (time() - {state['since']})" if is_counting else str(state[timer])
                earlier = integer_in(slot, f"TotalClaim{name}Time") - integer_in(slot, f"TotalJob{name}Time")
                slot.set(f"TotalJob{name}Time", text)
                slot.set(f"TotalClaim{name}Time", f"{max(earlier, 0)} + {text}")
        if "TotalJobRunTime" not in slot:
            slot.set("TotalJobRunTime", "0")
        return slot, job


class ClaimFinder:
    def __init__(self, slots: Sequence[Slot], config: Config, now: int) -> None:
        self._config, self._now = config, now
        self._only = slots[0] if len(slots) == 1 else None
        self._by_name = {slot.name.lower(): slot for slot in slots}
        self._by_job = {key: slot for slot in slots if (key := string_in(slot.ad, "GlobalJobId"))}
        self._policies: dict[tuple[SlotShape, bool], EvictionPolicy] = {}
        with watching(config):
            self._copied = copied_from_jobs(config)

    def claim_of(self, job: Ad) -> tuple[Claim | None, Certainty]:
        """Return the claim of a running job, and what that rests on."""
        own = self._by_job.get(string_in(job, "GlobalJobId") or "")
        own = own or self._by_name.get((string_in(job, "RemoteHost") or "").lower())
        slot = own or self._only
        if slot is None:
            return None, Certainty.of([_NO_SLOT])
        key = shape_of(slot.ad), integer_in(job, "JobUniverse", VANILLA) == VANILLA
        if key not in self._policies:
            self._policies[key] = EvictionPolicy(self._config, *key, self._now)
        policy = self._policies[key]
        ad, seen = policy.configured(slot.ad), self._as_the_startd_sees(job)
        other = string_in(ad, "GlobalJobId")
        is_its = ad.text("Activity") in (BUSY, PAUSED, RETIRING, '"Vacating"', '"Killing"') and (
            other is None or string_in(job, "GlobalJobId") in (other, None)
        )
        if not is_its:
            self._start(ad, seen, job, policy)
        for name in self._copied:
            if (text := seen.text(name)) and not (is_its and name in ad):
                ad.set(name, text)
        state = self._state(ad)
        self._wind_clocks(ad)
        claim = Claim(slot.name, policy, ad, seen, state, own is None and not is_its)
        is_explained = not state["retiring"] or self._is_preempted(claim)
        return claim, policy.certainty | (CERTAIN if is_explained else Certainty.of([_RETIRING]))

    def _is_preempted(self, claim: Claim) -> bool:
        return (
            claim.policy.evaluator.evaluate(claim.policy.preempt.condition, *claim.ads(claim.state)) is True
        )

    def _as_the_startd_sees(self, job: Ad) -> Ad:
        seen = ShadowAd(as_stored(job)).copy()
        seen.set("RemoteWallClockTime", job.text("RemoteWallClockTime") or "0.0")
        seen.set("JobStatus", str(RUNNING))
        return seen

    def _start(self, slot: Ad, seen: Ad, job: Ad, policy: EvictionPolicy) -> None:
        """Make the ad of a slot that does not run the job look as if it did."""
        now, version = self._now, self._config.version
        start = integer_in(job, "JobCurrentStartDate") or integer_in(job, "EnteredCurrentStatus", now)
        is_paused = integer_in(job, "JobStatus") == SUSPENDED
        entered = (integer_in(job, "LastSuspensionTime") or now) if is_paused else start
        ran = (entered if is_paused else now) - start
        for name in (*self._copied, "TotalClaimRunTime", "TotalClaimSuspendTime", "TotalJobSuspendTime"):
            slot.delete(name)
        texts = {"State": '"Claimed"', "Activity": PAUSED if is_paused else BUSY, "MyCurrentTime": now}
        dates = {"JobStart": start, "EnteredCurrentState": start, "EnteredCurrentActivity": entered}
        for name, value in {**texts, **dates, "TotalJobRunTime": max(ran, 0)}.items():
            slot.set(name, str(value))
        if is_partitionable(slot):
            slot.delete("PartitionableSlot")
            slot.set("DynamicSlot", "true")
            slot.set("SlotType", '"Dynamic"')
            for name in STANDARD_RESOURCES:
                with watching(self._config):
                    rounding = self._config.value(f"MODIFY_REQUEST_EXPR_REQUEST{name.upper()}").text
                for text in (f"MY.{name}Provisioned", rounding, f"MY.Request{name}"):
                    node = try_to_parse(text, version)[0]
                    if node and is_number(amount := policy.evaluator.evaluate(node, seen, slot)):
                        slot.set(name, text_of_value(int(amount), version))
                        break

    def _state(self, slot: Ad) -> Changes:
        activity = slot.text("Activity")
        since = integer_in(slot, "MyCurrentTime", self._now)
        is_paused, entered = activity == PAUSED, integer_in(slot, "EnteredCurrentActivity", since)
        ran = (entered if is_paused else since) - integer_in(slot, "JobStart", entered)
        return {
            "activity": activity if activity in (BUSY, PAUSED) else RETIRING,
            "entered": entered,
            "retiring": "" if activity in (BUSY, PAUSED) else "yes",
            "since": since,
            "ran": integer_in(slot, "TotalJobRunTime", max(ran, 0)),
            "suspended": integer_in(slot, "TotalJobSuspendTime"),
        }

    def _wind_clocks(self, slot: Ad) -> None:
        """Turn the attributes that the startd keeps up with the clock into expressions of it."""
        then = integer_in(slot, "MyCurrentTime", self._now)
        for name in _GROW:
            if name in slot:
                slot.set(name, f"{integer_in(slot, name)} + (time() - {then})")
        local = time.localtime(min(max(then, 0), 2**40))
        minute = integer_in(slot, "ClockMin", local.tm_hour * 60 + local.tm_min)
        day = integer_in(slot, "ClockDay", (local.tm_wday + 1) % 7)
        minutes = f"(time() / 60 + {(day * _MINUTES_A_DAY + minute - then // 60) % (7 * _MINUTES_A_DAY)})"
        slot.set("ClockMin", f"{minutes} % {_MINUTES_A_DAY}")
        slot.set("ClockDay", f"{minutes} / {_MINUTES_A_DAY} % 7")
        slot.set("MyCurrentTime", "time()")
