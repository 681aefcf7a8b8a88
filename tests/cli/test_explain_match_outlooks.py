import re

import pytest

from condorlint.report.explain_match import json_format
from tests.loading import FIXTURES
from tests.matchmaking import expected_in
from tests.running import run

POOL = FIXTURES / "cases" / "outlooks"
FATES = {
    "now": {"started at once"},
    "when-free": {"started once others ended"},
    "never": {"idle on the empty machine"},
}
SETTINGS = """
[site.cm]
config = ["cm.conf"]
[site.small]
config = ["worker.conf"]
machine = { cpus = 8, memory = "16G", disk = "100G" }
[site.large]
config = ["worker.conf"]
machine = { cpus = 32, memory = "16G", disk = "100G" }
"""


def explain(*args, jobs="jobs.ads", **options):
    site = ("-c", "condor_config", "--htcondor-version", "25.14.1")
    return run("explain-match", jobs, "--slots", "slots.ads", *site, *args, cwd=POOL, **options)


def submit_file(*lines):
    return "\n".join(("executable = /bin/true", "transfer_executable = false", *lines, "queue\n"))


def test_outlooks_agree_with_what_the_daemons_did():
    cases = re.findall(r'^Case = "(\w+)"', (POOL / "jobs.ads").read_text(), re.MULTILINE)
    jobs = dict(zip(cases, explain("--format", "json").json["jobs"]))
    assert [jobs.pop(case)["state"] for case in ("busy", "busygpu")] == ["running"] * 2
    fates = expected_in(POOL)["fates"]
    blocked = {case: (job["cause"], fates[case]) for case, job in jobs.items() if job["outlook"] == "blocked"}
    assert blocked == {
        "held": ("hold", "held"),
        "limit": ("concurrency-limit", "started once others ended"),
        "noquota": ("group-quota", "idle on the empty machine"),
    }
    for case in fates.keys() - blocked.keys():
        assert fates[case] in FATES[jobs[case]["outlook"]], case


def test_the_concise_format_gives_the_reason():
    assert explain("--format", "concise", "--job", "3.0", "--job", "5", "--job", "11").out.splitlines() == [
        "3.0: slot1@node1.example.org (free)",
        "5.0: no slot (never): wants 9 cores; the largest machine has 8",
        "11.0: no slot (when-free): 1 slot would fit it once free (too few GPUs meet "
        "`Capability >= GPUsMinCapability`: on slot1@node1.example.org, Capability 7.0 < 7.5)",
    ]


def test_a_summary_counts_the_waiting_jobs_by_cause():
    summary = explain("--format", "json", "--summary").json
    assert summary["outlooks"] == {"now": 1, "when-free": 3, "never": 7, "blocked": 3}
    assert (summary["certain"], summary["not_waiting"]) == (True, 2)
    assert {each["reason"]: each["jobs"] for each in summary["reasons"]}["waiting for cores"] == 2


@pytest.mark.parametrize("options", [(), ("--summary",), ("--job", "10.0", "--job", "4.0")])
def test_each_report_fits_the_terminal(options):
    out = explain(*options).out
    assert (max(map(len, out.splitlines())) <= 80, "7.5 < 8.0" in " ".join(out.split())) == (True, True)
    assert "undefined" not in out


def test_a_shortage_is_shown_once_and_each_side_is_named():
    assert explain("--job", "5.0").out.count("short of cores") == 1
    assert "3 slots whose own policy refuses the job" in explain("--job", "14.0").out
    assert "2 slots refused by the job's Requirements" in explain("--job", "10.0").out


def test_a_job_that_is_not_in_the_queue():
    result = explain("--job", "3.0", "--job", "99")
    assert (result.status, result.out, "holds no job 99" in result.err) == (2, "", True)


def test_a_long_stream_is_the_same_document(monkeypatch):
    whole = explain("--format", "json", "--now", "1800000000").json
    monkeypatch.setattr(json_format, "_HELD_PAIRS", 1)
    streamed = explain("--format", "json", "--now", "1800000000").json
    assert (streamed == whole, list(streamed).index("jobs") < list(streamed).index("certain")) == (True, True)


@pytest.mark.parametrize(("cores", "outlook"), [(2, "now"), (8, "when-free"), (9, "never")])
def test_a_submit_file(cores, outlook):
    report = explain("--format", "json", jobs="-", stdin=submit_file(f"request_cpus = {cores}")).json
    assert ([job["outlook"] for job in report["jobs"]], report["certain"]) == ([outlook], True)


@pytest.mark.parametrize("format_", ["rich", "concise", "json"])
def test_a_submit_file_that_is_refused(format_):
    policy = ("-D", "SUBMIT_REQUIREMENT_NAMES=No", "-D", "SUBMIT_REQUIREMENT_No=false")
    policy += ("-D", 'SUBMIT_REQUIREMENT_No_REASON="closed"')
    result = explain("--format", format_, *policy, jobs="-", stdin=submit_file())
    assert (result.status, "closed" in result.out) == (0, True)


def test_without_slots_the_machines_of_the_sites_are_used(tmp_path):
    (tmp_path / ".condorlint.toml").write_text(SETTINGS)
    (tmp_path / "cm.conf").write_text("use ROLE : CentralManager\nuse ROLE : Submit\n")
    (tmp_path / "worker.conf").write_text("use ROLE : Execute\n")
    lines = [
        run("explain-match", "-", "--format", "concise", cwd=tmp_path, stdin=submit_file(line)).out
        for line in ("request_cpus = 9", "request_cpus = 33", "requirements = OpSysMajorVer == 9")
    ]
    assert lines[:2] == [
        "1.0: slot1@large (free)\n",
        "1.0: no slot (never): wants 33 cores; the largest machine has 32\n",
    ]
    assert lines[2].startswith("1.0: slot1@small (free) (uncertain: depends on $(OPSYSMAJORVER)")


def test_neither_slots_nor_machines():
    result = run("explain-match", "jobs.ads", "-c", "condor_config", cwd=POOL)
    assert (result.status, "give --slots FILE" in result.err) == (2, True)


def test_the_headline_gives_one_obstacle_and_the_others_follow():
    job = submit_file("request_cpus = 9999", "requirements = TARGET.Rare && TARGET.Rarer")
    headline, *rest = explain(jobs="-", stdin=job, columns=200).out.splitlines()
    assert headline.endswith("(and 2 more obstacles)") and "9,999 cores" in headline
    assert [line.split("`")[1] for line in rest if line.startswith("  also: ")] == [
        "TARGET.Rare",
        "TARGET.Rarer",
    ]
    [answer] = explain("--format", "json", jobs="-", stdin=job).json["jobs"]
    assert "TARGET.Rarer" in answer["reason"]
