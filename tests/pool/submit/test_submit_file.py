"""What is left unread or unmodelled in a submit file, and files that cannot be read."""

import pytest

from condorlint.pool.submit import submission
from tests.pool.submit.submitting import explain, first_job, report_of, submit_text


def unmodelled(report):
    return [(note["line"], note["message"]) for note in report["unmodelled"]]


def test_commands_that_are_not_modelled_are_listed_and_typos_are_told_apart():
    report = report_of(submit_text("n = 3", "suspend_job_at_exec = $(n)", "reqest_memory = 1G"))
    assert unmodelled(report) == [(3, "`suspend_job_at_exec`")]
    assert [note["message"] for note in report["warnings"]] == [
        "nothing reads `reqest_memory`; did you mean `request_memory`?"
    ]


@pytest.mark.parametrize(
    ("queue", "named"),
    [
        ("queue 2 name matching files *.dat", "`queue ... matching`"),
        ("queue 2 name from table (\na\nb\n)", "`queue ... from table`"),
        ("queue 2 name from ls |", "the unread items of `queue ... from`"),
    ],
)
def test_other_forms_of_queue_are_named(queue, named):
    report = report_of(submit_text("arguments = $(name)", queue=queue))
    assert (3, f"{named}; one item stands in for all") in unmodelled(report)
    assert [job["ad"]["Args"] for job in report["jobs"]] == ['"$(Name)"'] * 2


def test_a_huge_queue_is_counted_and_refused(monkeypatch):
    monkeypatch.setattr(submission, "MAX_SUBMITTED_JOBS", 3)
    report = report_of(submit_text(queue="queue 2000000000"))
    assert (report["total"], len(report["jobs"])) == (2_000_000_000, 3)
    assert report["jobs"][0]["messages"] == ["Number of submitted jobs would exceed MAX_JOBS_PER_SUBMISSION"]
    assert "only the first 3 of 2,000,000,000 jobs were followed" in report["assumptions"]


def test_large_jobs_are_followed_in_smaller_numbers(monkeypatch):
    monkeypatch.setattr(submission, "MAX_SUBMITTED_CHARS", 15_000)
    report = report_of(submit_text(f"arguments = {'x' * 10_000}", queue="queue 50"))
    assert [job["ad"]["TotalSubmitProcs"] for job in report["jobs"]] == ["50", "50"]


def test_the_environment_stays_unknown(monkeypatch):
    monkeypatch.setenv("TOKEN", "hidden")
    assert first_job(submit_text('+A = "$ENV(TOKEN)"'))["ad"]["A"] == '"$ENV(TOKEN)"'


def test_a_file_outside_the_tree_is_neither_read_nor_measured(tmp_path):
    outside = tmp_path / "more.sub"
    outside.write_text("+A = 1\n" * 1000)
    report = report_of(submit_text(f"include : {outside}", f"executable = {outside}"))
    assert "outside the tree" in report["unmodelled"][0]["message"]
    assert [note["message"] for note in report["unmeasured"]] == [str(outside)]
    assert "A" not in report["jobs"][0]["ad"]
    ad = first_job(submit_text(f"include : {outside}", f"executable = {outside}"), "", "--root", "/")["ad"]
    assert (ad["A"], ad["ExecutableSize_RAW"]) == ("1", "7")


@pytest.mark.parametrize("line", ["include command : echo +A = 1", "include : echo +A = 1 |"])
def test_a_program_runs_only_when_allowed(line):
    assert "--allow-commands" in report_of(submit_text(line))["unmodelled"][0]["message"]
    assert first_job(submit_text(line), "", "--allow-commands")["ad"]["A"] == "1"


@pytest.mark.parametrize(
    ("lines", "error"),
    [
        (["request memory = 1"], "job:2: `request memory = 1` is neither `name = value` nor `queue`"),
        (["queue many"], "job:2: `many` is not a number of jobs"),
        (["queue in (", "a"], "job:2: the list of this `queue` statement has no closing `)`"),
        (["queue from nothing"], "job:2: `nothing` does not exist"),
        (["include : loop"], "loop:1: includes nest more than 19 deep"),
        (["a = $(b)", "b = $(a)", "+A = $(a)"], "refers to itself"),
        (["a = x", *["a = $(a)$(a)"] * 40], "job:25: this value grows past the limit"),
        (["text @=end"], "job:2: the block has no closing `@end`"),
        (["if true", "else", "else"], "job:4: `else` comes after this conditional's `else`"),
        (["if false"], "job:2: `if` has no `endif`"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_line(lines, error):
    result = explain(submit_text(*lines), files={"loop": "include : loop\n"})
    assert result.status == 2
    assert error in result.err


def test_an_infinite_number_is_kept():
    assert first_job(submit_text("job_lease_duration = 1e999"))["ad"]["JobLeaseDuration"] == 'real("INF")'


def test_a_file_with_no_queue_statement_is_an_error():
    assert "has no `queue` statement" in report_of(submit_text(queue=""))["error"]


def test_bare_carriage_returns_are_named():
    result = explain(submit_text().replace("\n", "\r"))
    assert (result.status, "bare carriage returns" in " ".join(result.err.split())) == (2, True)


@pytest.mark.parametrize(("written", "named"), [("1", "Standard"), ("pvm", "PVM"), ("Linda", "Linda")])
def test_a_retired_universe_is_refused_by_its_own_name(written, named):
    job = first_job(submit_text(f"universe = {written}"))
    assert job["messages"] == [f"'{named}' is not a supported universe."]


@pytest.mark.parametrize(("kind", "is_accepted"), [("PBS", True), ("slurm", False), ("nordugrid", False)])
def test_condor_submit_takes_fewer_grid_types_than_a_route(kind, is_accepted):
    assert first_job(submit_text("universe = grid", f"grid_resource = {kind} a"))["accepted"] is is_accepted
