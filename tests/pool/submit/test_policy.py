"""The listed transforms and requirements as data, and the differences between versions."""

import pytest

from condorlint.config.options import Purpose
from condorlint.pool.submit.job_transforms import job_transforms
from condorlint.pool.submit.listing import ListOmission
from condorlint.pool.submit.submit_requirements import submit_requirements
from tests.loading import config_of
from tests.pool.submit.submitting import first_job, report_of, requirement, submit_text, transform


def test_each_listed_transform_says_why_it_is_ignored():
    text = (
        "JOB_TRANSFORM_NAMES = Good Missing Bad Old\nJOB_TRANSFORM_Good = SET A 1\n"
        "JOB_TRANSFORM_Bad = REQUIREMENTS a >\nJOB_TRANSFORM_Old = [ set_A = 1 ]\n"
    )
    listed = job_transforms(config_of(text, "25.8"))
    assert [(each.ignored and each.ignored.omission, each.span.line) for each in listed] == [
        (None, 2),
        (ListOmission.UNDEFINED, 1),
        (ListOmission.UNPARSABLE, 3),
        (ListOmission.REMOVED_SYNTAX, 4),
    ]
    assert listed[1].span.text == "Missing"
    assert job_transforms(config_of(text, "25.7"))[3].transform.is_bracketed


def test_requirements_keep_their_spans():
    text = (
        requirement("a > 1 # note")
        + "SUBMIT_REQUIREMENT_R_REASON = (\nSUBMIT_REQUIREMENT_R_IS_WARNING = true\n"
    )
    (found,) = submit_requirements(config_of(text))
    assert found.test.text.span(0, found.test.node.end).text == "a > 1"
    assert (found.reason.ignored.omission, found.reason.ignored.span.line) == (ListOmission.UNPARSABLE, 3)
    assert found.is_warning


def test_what_a_fragment_lacks_is_not_undefined():
    text = (
        "JOB_TRANSFORM_NAMES = A $(MORE)\nSUBMIT_REQUIREMENT_NAMES = A B\nSUBMIT_REQUIREMENT_B = a $(OP) b\n"
    )
    config = config_of(text, purpose=Purpose.CHECK, is_root=False)
    assert [each.ignored.omission for each in job_transforms(config)] == [ListOmission.UNKNOWN] * 2
    missing, partly_known = submit_requirements(config)
    assert (missing.test.ignored.omission, partly_known.test.ignored) == (ListOmission.UNKNOWN, None)


@pytest.mark.parametrize(
    ("config", "label"),
    [
        (requirement("TotalIdleJobs < 1000"), "the schedd's TotalIdleJobs"),
        (requirement('Name == "ap.example.org"'), "$(FULL_HOSTNAME)"),
        (requirement("Site == $ENV(SITE)"), "$ENV(SITE)"),
        (requirement("ImageSize < 100"), "the sizes of the job's files"),
        (transform("SET A $ENV(A)"), "$ENV(A)"),
    ],
)
def test_an_answer_that_hangs_on_an_unknown_says_so(config, label):
    job = first_job(submit_text("executable = /opt/program"), config)
    assert (job["accepted"], job["unknown"]) == (True, [label])


def test_a_macro_that_ends_the_schedd_refuses_without_a_message():
    job = first_job(submit_text(), transform("word = many", "SET A $INT(word)"))
    assert (job["accepted"], job["messages"], job["refusal"]["line"]) == (False, [], 4)


@pytest.mark.parametrize(
    ("version", "old", "again"), [("25.12", "1", "2"), ("25.13", "undefined", "undefined")]
)
def test_removed_attributes_by_version(version, old, again):
    config = transform("RENAME Old New", "DELETE Again", "DEFAULT Again 2")
    ad = first_job(submit_text("+Old = 1", "+Again = 1"), config, version=version)["ad"]
    assert (ad["Old"], ad["Again"]) == (old, again)


@pytest.mark.parametrize(("version", "is_guarded"), [("25.11", False), ("25.12", True)])
def test_the_disk_clause_by_version(version, is_guarded):
    clause = '(versionGE(split(TARGET.CondorVersion)[1],"25.12.0") || (TARGET.Disk >= RequestDisk))'
    assert (clause in first_job(submit_text(), version=version)["ad"]["Requirements"]) is is_guarded


@pytest.mark.parametrize(("version", "user"), [("24.6", None), ("24.7", '"alice"')])
def test_os_user_by_version(version, user):
    assert first_job(submit_text(), "", "--owner", "alice", version=version)["ad"].get("OsUser") == user


def test_a_second_queue_statement_by_version():
    text = submit_text("queue")
    assert report_of(text, version="25.13")["total"] == 2
    assert report_of(text, version="25.14")["error"].startswith("job:3: nothing may follow `queue`")
    assert report_of(text, "SUBMIT_PREVENT_MULTI_QUEUE = false", version="25.14")["total"] == 2
