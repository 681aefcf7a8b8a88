"""Submit files and policies against the whole ads that a running 25.14.1 schedd queued."""

import os
import re

import pytest

from scripts.record_dry_runs import differences
from tests.loading import read_cases, write_files
from tests.pool.submit.submitting import HOST
from tests.running import run

CASES = read_cases("schedd.jsonl")
FILES = {"in.dat": "x\n", "sub/b.dat": "x\n", "a.sif": "x\n"}
# What depends on the clock, the host or chance, and a factory's bookkeeping
NOT_RECORDED = re.compile(
    r"QDate|EnteredCurrentStatus|(New)?GlobalJobId|Condor(Version|Platform)|SubmitVersion|PelicanRetryDelay"
    r"|(DiskUsage|ExecutableSize|ImageSize)(_RAW)?|JobMaterialize(Date|DigestFile)"
)
# condorlint words these in fewer words than condor_submit.
REWORDED = ("env-8", "env-16")


def explained(case, folder):
    write_files(
        folder, {**FILES, "job.sub": case["submit"] + "\n", "condor_config": case.get("config", "") + "\n"}
    )
    options = ("--owner", "user1", "--htcondor-version", "25.14", "-D", "FULL_HOSTNAME=node1.example.org")
    return run(
        "explain-submit", "job.sub", "-c", "condor_config", *options, *HOST, "--format", "json", cwd=folder
    ).json


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_queue_is_as_recorded(case, tmp_path):
    jobs = explained(case, tmp_path)["jobs"]
    assert jobs[0]["accepted"] is case["accepted"]
    if not case["accepted"]:
        [message] = jobs[0]["messages"]
        assert " ".join(message.split()) in case["output"] or case["name"] in REWORDED
        return
    assert jobs[0]["messages"] == case["messages"]
    here = os.path.realpath(tmp_path)
    ads = [
        {
            name: text.replace(here, "/here")
            for name, text in job["ad"].items()
            if not NOT_RECORDED.fullmatch(name)
        }
        for job in jobs[: len(case["jobs"])]
    ]
    assert differences(ads, {} if case is CASES[0] else CASES[0]["jobs"][0]) == case["jobs"]
