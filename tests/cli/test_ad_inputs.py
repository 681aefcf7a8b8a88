"""Files of ads that are easily misread."""

import json

import pytest

from condorlint.source.limits import MAX_JSON_NESTING, MAX_SUBMITTED_JOBS
from tests.comparing import routes
from tests.loading import write_files
from tests.running import run


def job(number):
    return f'ClusterId = {number}\nProcId = 0\nOwner = "alice"\nJobStatus = 1\nJobUniverse = 5\n'


@pytest.fixture
def folder(tmp_path):
    policy_test = '[[test]]\nname = "t"\njob-file = "jobs"\nexpect.route = "R"\n'
    write_files(tmp_path, {"condor_config": routes(R="true"), "a.condortest.toml": policy_test})
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "explain-route jobs",
        "explain-route jobs --format json",
        "explain-submit jobs --format concise",
        "autocluster jobs",
        "diff condor_config condor_config --jobs jobs",
        "eval --my jobs ClusterId",
        "test",
    ],
)
def test_ads_that_run_together_get_one_notice(folder, command):
    notice = "note: jobs:6: ClusterId is set again, so several ads seem to be read as one"
    write_files(folder, {"jobs": job(1) + job(1) + job(2)})
    result = run(*command.split(), cwd=folder)
    assert (result.status, result.err.count(notice)) == (0, 1)
    write_files(folder, {"jobs": job(1) + 'Owner = "bob"\n'})
    assert "set again" not in run(*command.split(), cwd=folder).err


def test_a_json_id_that_is_written_as_a_real_is_whole(folder):
    write_files(folder, {"jobs": '[{"ClusterId": 7.0, "procid": 0.00, "Owner": "a", "Share": 7.0}]'})
    assert (
        run("explain-route", "jobs", "--job", "7.0", "--format", "json", cwd=folder).json["jobs"][0]["id"]
        == "7.0"
    )
    answer = run("eval", "--my", "jobs", "--format", "concise", "ClusterId is 7 && Share is 7.0", cwd=folder)
    assert answer.out == "true\n"


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
@pytest.mark.parametrize("depth", [MAX_JSON_NESTING, MAX_JSON_NESTING + 1, 50_000])
def test_the_nesting_limit_of_json_is_exact_and_named(folder, opening, closing, depth):
    write_files(folder, {"jobs": f'[{{"Deep": {opening * depth}1{closing * depth}}}]'})
    result = run("explain-route", "jobs", "--format", "concise", cwd=folder)
    is_refused = "jobs:1: this ad has arrays and objects nested deeper than the limit of 200" in result.err
    assert (result.status, is_refused) == ((2, True) if depth > MAX_JSON_NESTING else (0, False))


def test_explain_submit_counts_the_ads_that_it_does_not_follow(folder):
    write_files(folder, {"jobs": "\n".join(map(job, range(1, MAX_SUBMITTED_JOBS + 204)))})
    report = json.loads(run("explain-submit", "jobs", "--format", "json", cwd=folder).out)
    assert (report["total"], len(report["jobs"])) == (1203, 1000)
    assert "only the first 1,000 of 1,203 ads were followed" in report["assumptions"]
    assert "The first 1,000 of 1,203 ads" in run("explain-submit", "jobs", cwd=folder).out
