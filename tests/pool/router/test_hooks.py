"""Stand-ins for translate hooks, against what a running router did with the real hooks."""

import json
from pathlib import Path

import pytest

from tests.running import run

CASE = Path(__file__).parents[3] / "fixtures/cases/hooks"
RECORDED = json.loads((CASE / "expect.json").read_text("utf-8"))
STAND_INS = ('PRE: NeedsData = size(InputFiles ?: "") > 0', "PRE: Passes = (Passes ?: 0) + 1", "SLOW: fail")
WATCHED = ("NeedsData", "Judged", "Passes", "Site", "RouteName")


@pytest.fixture(scope="module")
def jobs():
    flags = [word for each in STAND_INS for word in ("--hook", each)]
    report = run(
        "explain-route", "jobs.ads", "-c", "condor_config", "--format", "json", *flags, cwd=CASE
    ).json
    assert report["certain"]
    return {job["id"]: job for job in report["jobs"]}


def watched(ad):
    return {name: json.loads(ad[name]) for name in WATCHED if ad.get(name, "undefined") != "undefined"}


@pytest.mark.parametrize("job_id", RECORDED)
def test_stand_ins_give_what_the_real_hooks_gave(jobs, job_id):
    real, polls = RECORDED[job_id], [jobs[job_id], *jobs[job_id]["later_polls"]]
    last = polls[-1]
    assert (watched(last["ad"]) if last["outcome"] == "routed" else None) == real["copy"]
    assert [poll["route"] for poll in polls if poll["outcome"] == "failed"] == real["hook_failed_in"]
    edited = [poll["ad"] for poll in polls if poll["outcome"] == "edited"]
    if edited:
        assert watched(edited[-1]) == real["source"]
    else:
        assert "Passes" not in real["source"]


def test_a_job_without_the_hook_is_edited_for_ever(jobs):
    assert [job_id for job_id, job in jobs.items() if job["ending"] == "edited for ever"] == ["6.0", "8.0"]
