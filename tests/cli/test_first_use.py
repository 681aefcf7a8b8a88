"""What a new user meets first: long reports, patterns, and files of the wrong kind."""

import pytest

from tests.loading import FIXTURES, write_files
from tests.running import findings_in, run


def test_many_findings_end_in_a_count_by_rule(tmp_path):
    files = {f"{number}/condor_config": "USE_SHARED_PORT = yes\n" for number in range(20)}
    write_files(tmp_path, {**files, "a/condor_config": "MAX_JOBS_RUNING = 5\n"})
    counts = run("check", cwd=tmp_path).out.partition("Findings by rule\n")[2].splitlines()
    assert counts[:2] == ["  20  error[invalid-value]", "   1  warning[unknown-knob]"]
    concise = run("check", "--format", "concise", cwd=tmp_path)
    assert "by rule: 20 error[invalid-value]; 1 warning[unknown-knob]" in concise.err
    assert "by rule" not in run("check", "a", cwd=tmp_path).out


def test_a_fix_does_not_repeat_the_help():
    out = run("check", "-", stdin="MAX_JOBS_RUNING = 5\n").out
    assert "help: did you mean `MAX_JOBS_RUNNING`?\n   = fix: `--fix --unsafe-fixes` makes this change" in out


@pytest.mark.parametrize("columns", [40, 80])
def test_notes_break_only_at_spaces(columns):
    def words(width):
        notes = run("check", "demo", cwd=FIXTURES, columns=width).out.split("= effect:")[1:]
        return [note.partition("= more:")[0].split() for note in notes]

    assert words(columns) == words(1000) != []


def test_a_default_search_leaves_out_test_data(tmp_path):
    write_files(tmp_path, {"spec/fixtures/condor_config": "USE_SHARED_PORT = yes\n"})
    alone = run("check", "config", cwd=tmp_path)
    assert (alone.status, "outside spec/fixtures, which looks like test data" in alone.err) == (2, True)
    write_files(tmp_path, {"files/condor_config": "USE_SHARED_PORT = true\n"})
    beside = run("check", cwd=tmp_path)
    assert (beside.status, "left out spec/fixtures" in beside.err) == (0, True)
    assert [run("check", path, cwd=tmp_path).status for path in ("spec/fixtures", ".")] == [1, 1]


@pytest.mark.parametrize(
    ("pattern", "status", "shown"),
    [
        ("group_*", 0, ["GROUP_NAMES = a", "GROUP_QUOTA_a = 5"]),
        ("NEGOTIATOR_INTERV?L", 0, ["NEGOTIATOR_INTERVAL = 60"]),
        ("NO_SUCH_*", 1, ["NO_SUCH_* is not defined"]),
    ],
)
def test_show_takes_a_pattern(pattern, status, shown):
    text = "GROUP_QUOTA_a = 5\nGROUP_NAMES = a\nSTART = true\n"
    result = run("show", pattern, "-c", "-", "--complete", "--format", "concise", stdin=text)
    assert (result.status, [line.rpartition(": ")[2] for line in result.out.splitlines()]) == (status, shown)


def test_a_route_with_an_unknown_body_is_not_said_to_match_every_job():
    text = "JOB_ROUTER_ROUTE_NAMES = A\nJOB_ROUTER_ROUTE_A @=end\n{{ body }}\n@end\n"
    out = run("routes", "-c", "-", stdin=text).out
    assert "matches   not known" in out
    assert "every job" not in out
    assert "GridResource" not in out
    assert "A: unknown" in run("routes", "-c", "-", "--format", "concise", stdin=text).out


@pytest.mark.parametrize("last", ["NAME", "POOL", "SPOOL"])
def test_a_schedd_without_its_number_means_the_second(last):
    [finding] = findings_in(f"JOB_ROUTER_SCHEDD_{last} = a\n", "--select", "unknown-knob")
    assert finding["message"].endswith(f"but JOB_ROUTER_SCHEDD2_{last} is")


@pytest.mark.parametrize(
    ("value", "has_fix"), [("$(CONDOR_$", False), ("$(CONDOR_", False), ("$(CONDOR_HOST", True)]
)
def test_a_name_that_is_cut_off_gets_no_fix(value, has_fix):
    [finding] = findings_in(f"ALLOW_READ = {value}\n", "--select", "malformed-macro-reference")
    assert bool(finding["fix"]) == has_fix


def test_job_ads_are_not_taken_for_slots():
    result = run("groups", "--slots", "ads/running.ad", cwd=FIXTURES / "demo")
    assert (result.status, "ads/running.ad: holds no slot ad" in result.err) == (2, True)


def test_migrate_misses_a_file_of_jobs_even_with_nothing_to_migrate():
    result = run("migrate", "--site", "ce", "--jobs", "missing.ads", cwd=FIXTURES / "demo")
    assert (result.status, "missing.ads: cannot be read" in result.err) == (2, True)
