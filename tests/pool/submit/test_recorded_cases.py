"""Policies against what a running schedd did with them."""

import json

import pytest

from tests.loading import FIXTURES
from tests.pool.submit.submitting import HOST
from tests.running import run

CASES = sorted(path.parent for path in (FIXTURES / "cases" / "submit").glob("*/expect.json"))
# job.ad has been through condor_submit with no policy, so it shows only the schedd's steps.
SCHEDD_CASES = [
    case
    for case in CASES
    if (case / "job.ad").exists() and case.name.startswith(("requirement-", "transform-"))
]


def assert_as_recorded(case, name):
    wanted = json.loads((case / "expect.json").read_text())
    options = ("--owner", "user1", "--htcondor-version", wanted["version"], "--format", "json")
    result = run("explain-submit", name, "-c", "condor_config", *options, *HOST, cwd=case)
    job = result.json["jobs"][0]
    assert (result.status, job["accepted"], job["messages"]) == (0, wanted["accepted"], wanted["messages"])
    assert {attribute: job["ad"].get(attribute) for attribute in wanted["attributes"]} == wanted["attributes"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_submit_file(case):
    assert_as_recorded(case, "job.sub")


@pytest.mark.parametrize("case", SCHEDD_CASES, ids=lambda case: case.name)
def test_ad(case):
    assert_as_recorded(case, "job.ad")
