"""Submit files against what `condor_submit -dry-run` made of them."""

import pytest

from scripts.record_dry_runs import OWNER, VERSIONS, can_isolate, comparable, differences, dry_run, lay_out
from tests.loading import read_cases
from tests.real import real_program
from tests.running import run

CASES = read_cases("submit_files.jsonl")
ADDED_BY_THE_SCHEDD = {"User", "OsUser", "GlobalJobId", "TotalSubmitProcs", "NumHolds", "NumHoldsByReason"}
UNMODELLED = {"WantClaiming"}


def recorded(case, version):
    return next(jobs for versions, jobs in case["expect"].items() if version in versions.split())


def as_sent(ad):
    """The ad before the schedd rounded it and added to it."""
    names = (name for name in ad if name not in ADDED_BY_THE_SCHEDD and not name.endswith("_RAW"))
    return {name: ad.get(f"{name}_RAW", ad[name]) for name in names}


def explained(case, folder, version):
    options = ("-c", "condor_config", "--owner", OWNER, "--htcondor-version", version, "--format", "json")
    report = run("explain-submit", "job.sub", *options, cwd=folder).json
    if "error" in report or not all(job["accepted"] for job in report["jobs"]):
        return None
    return [comparable(as_sent(job["ad"]), case, folder) for job in report["jobs"]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_jobs_are_as_recorded(case, tmp_path):
    lay_out(case, tmp_path)
    # The oldest and the newest version of each outcome
    for version in sorted({versions.split()[end] for versions in case["expect"] for end in (0, -1)}):
        plain = {} if case is CASES[0] else recorded(CASES[0], version)[0]
        jobs = recorded(case, version)
        wanted = jobs and [
            {name: text for name, text in job.items() if name not in UNMODELLED} for job in jobs
        ]
        assert (version, differences(explained(case, tmp_path, version), plain)) == (version, wanted)


@pytest.mark.parametrize("version", VERSIONS)
def test_the_real_program_gives_the_recorded_jobs(version, tmp_path):
    program = real_program("condor_submit", version)
    if not can_isolate():
        pytest.skip("needs a network namespace")
    for case in CASES:
        lay_out(case, tmp_path)
        plain = {} if case is CASES[0] else recorded(CASES[0], version)[0]
        assert differences(dry_run(program, case, tmp_path), plain) == recorded(case, version), case["name"]
