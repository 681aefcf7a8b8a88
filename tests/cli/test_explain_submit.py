import gzip

import pytest

from tests.loading import FIXTURES
from tests.pool.submit.submitting import explain, first_job, report_of, requirement, submit_text, transform
from tests.running import run

LIMIT = requirement("RequestMemory <= 1024")


def test_a_sketch_is_filled_in_and_takes_only_the_schedds_steps():
    report = report_of("RequestMemory = 5\n", "APPEND_RANK = 1\n" + transform("EVALSET Who Owner"))
    ad = report["jobs"][0]["ad"]
    assert (report["input"], report["jobs"][0]["id"], ad["Who"], "Rank" in ad) == (
        "ads",
        "1.0",
        '"user"',
        False,
    )
    assert report["assumptions"] == [
        "filled in what the ad lacks: ClusterId, ProcId, Owner, JobStatus, JobUniverse"
    ]


def test_owner_replaces_an_ads_own():
    assert first_job('ClusterId = 4\nOwner = "bob"\n', "", "--owner", "alice")["ad"]["Owner"] == '"alice"'


def test_an_ad_from_a_queue_is_rounded_from_its_raw_value():
    ad = first_job(
        "ClusterId = 4\nDiskUsage = 125\nDiskUsage_RAW = 112\n", "SCHEDD_ROUND_ATTR_DiskUsage = 1"
    )["ad"]
    assert (ad["DiskUsage"], ad["DiskUsage_RAW"]) == ("120", "112")


def test_each_ad_is_a_submission_of_its_own():
    ads = gzip.compress(b"RequestMemory = 1\n\nRequestMemory = 2048\n")
    assert explain(ads, LIMIT, "--format", "concise").out == (
        "1.0: accepted\n2.0: refused: Submit requirement R not met.\n"
    )
    assert "      1  refused: Submit requirement R not met." in explain(ads, LIMIT).out


@pytest.mark.parametrize(("text", "kind"), [(submit_text(), "submit file"), ("[ A = 1 ]", "ads")])
def test_standard_input_is_recognised_by_content(text, kind):
    result = run(
        "explain-submit", "-", "-c", FIXTURES / "submit" / "policy.conf", "--format", "json", stdin=text
    )
    assert result.json["input"] == kind


def test_steps_name_their_lines_in_the_order_of_the_path():
    config = "SUBMIT_ATTRS = RequestMemory\nRequestMemory = 1\nSCHEDD_ROUND_ATTR_RequestMemory = 3\n"
    steps = first_job(submit_text("request_memory = 2"), config + transform("SET RequestMemory 1001"))[
        "steps"
    ]
    assert [
        (step["stage"], step["old"], step["new"], step["path"], step["line"])
        for step in steps
        if step["attribute"] == "RequestMemory"
    ] == [
        ("submit-attrs", None, "1", "condor_config", 2),
        ("commands", "1", "2", "job", 2),
        ("rounding", "2", "1000", "condor_config", 3),
        ("transforms", "1000", "1001", "condor_config", 6),
        ("storing", "1001", "2000", "condor_config", 3),
    ]


def test_the_job_that_is_refused_is_the_one_shown():
    out = explain(submit_text("request_memory = $(Item)", queue="queue in 1, 2G, 3"), LIMIT).out
    assert out.startswith("Job 1.1 of job, one of 3\n")
    assert "RequestMemory <= 1024 is false, with RequestMemory = 2048" in out
    assert "Refused by the schedd, and with it all 3 jobs. The user sees:" in out


def test_other_jobs_are_shown_by_their_differences():
    assert '  1.1  Args = "1"\n' in explain(submit_text("arguments = $(Process)", queue="queue 2")).out


def test_a_refusal_by_condor_submit_shows_the_line_at_fault():
    out = explain(submit_text("requirements = a"), "APPEND_REQUIREMENTS = b >").out
    assert "Refused by condor_submit." in out
    assert "1 | APPEND_REQUIREMENTS = b >" in out


def test_my_in_a_requirement_is_explained():
    assert (
        "the job's is `TARGET.JobPrio`"
        in explain(submit_text(), requirement("MY.JobPrio < 5"), columns=160).out
    )


def test_users_text_stays_text_within_the_width():
    out = explain(submit_text('+A = "[bold]\x1b[2J"'), "", "--ad", columns=60).out
    assert out.count('A = "[bold]\\x1b[2J"') == 2
    assert max(map(len, out.partition("The ad")[0].splitlines())) <= 60


@pytest.mark.parametrize(("job", "config"), [("", ""), ("\0\0\0", ""), (submit_text(), "if true")])
def test_no_answer_is_status_2(job, config):
    result = explain(job, config, "--format", "json")
    assert (result.status, "error" in result.json) == (2, True)
