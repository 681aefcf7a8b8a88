"""What real 25.14.1 daemons did to jobs."""

import pytest

from tests.loading import FIXTURES, read_cases, write_files
from tests.running import run

CASES = read_cases("policy.jsonl")


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_the_first_action_is_the_recorded_one(case, tmp_path):
    write_files(tmp_path, {**case["files"], "job.ad": case["job"], "slots.ads": case.get("slot", "")})
    options = ["--horizon", "1h" if "after" in case else "0", "--htcondor-version", case["version"]]
    if "slot" in case:
        options += ["--slots", "slots.ads"]
    command = ("explain-policy", "job.ad", "-c", "condor_config", "--now", case["now"], "--format", "json")
    [job] = run(*command, *options, cwd=tmp_path).json["jobs"]
    assert {key: job[key] for key in case["expect"]} == case["expect"]
    if "after" in case:
        assert job["after"] == pytest.approx(case["after"], abs=2)


TIMELINES = read_cases("timelines/jobs.jsonl")
LATE = 4  # seconds for each step: the daemons looked every 2, and then had to act
# The user log has no event for the start of retirement, and does not tell all of these.
KEYS = ("action", "reason", "code", "subcode")


@pytest.mark.parametrize("case", TIMELINES, ids=[case["name"] for case in TIMELINES])
def test_the_timeline_is_that_of_the_user_log(case, tmp_path):
    write_files(tmp_path, {"job.ad": case["job"], "slots.ads": case.get("slot", "")})
    now, watched = case["now"], case["end"] - case["now"]
    options = ["--now", now, "--horizon", watched, "--htcondor-version", "25.14.1", "--format", "json"]
    if "slot" in case:
        options += ["--slots", "slots.ads"]
    config = FIXTURES / "cases/timelines/condor_config"
    [job] = run("explain-policy", "job.ad", "-c", config, *options, cwd=tmp_path).json["jobs"]
    assert job["certain"]
    ours, real = [each for each in job["timeline"] if each["action"] != "retire"], case["events"]
    if job["loops"]:
        assert len(real) >= len(ours)
    else:  # A step that was due just before the end may not have been seen.
        assert len(ours) >= len(real) >= sum(each["after"] < watched - LATE * len(ours) for each in ours)
    ours_before = real_before = 0
    for expected, seen in zip(ours, real):
        assert {key: expected[key] for key in KEYS if key in seen} == {k: seen[k] for k in KEYS if k in seen}
        after = seen["time"] - now
        assert -1 <= after - expected["after"] <= LATE + max(real_before - ours_before, 0)
        ours_before, real_before = expected["after"], after
