import os
import re

import pytest

from tests.loading import write_files
from tests.running import findings_in, run

SITE = {
    "config.d/10-site.conf": "GRACE_OVER = (CurrentTime - QDate) > 3 * $(JOB_ROUTER_POLLING_PERIOD:10)\n",
    "config.d/50-submit.conf": "\nAPPEND_RANK = (Cpus > 1) || $(GRACE_OVER)\n",
}
REPORT = """\
warning[per-job-requirement]: APPEND_RANK makes every job's Rank depend on QDate
  --> config.d/50-submit.conf:2:29
   |
 2 | APPEND_RANK = (Cpus > 1) || $(GRACE_OVER)
   |                             ^^^^^^^^^^^^^ brings in QDate
   |
  ::: config.d/10-site.conf:1:29
   |
 1 | GRACE_OVER = (CurrentTime - QDate) > 3 * $(JOB_ROUTER_POLLING_PERIOD:10)
   |                             ----- the second at which the job was submitted
   |
   = expands to: (Cpus > 1) || (CurrentTime - QDate) > 3 * 10
"""


def test_the_report_shows_the_line_to_edit_and_the_way_there(tmp_path):
    write_files(tmp_path, SITE)
    result = run("check", "--select", "per-job-requirement", cwd=tmp_path)
    assert result.out.startswith(REPORT)
    assert "Checked config.d/10-site.conf, config.d/50-submit.conf for HTCondor 25.0" in result.out


def test_colour_adds_nothing_but_colour(tmp_path):
    write_files(tmp_path, SITE)
    coloured, bare = (run("check", "--color", when, cwd=tmp_path).out for when in ("always", "never"))
    assert coloured != bare == re.sub(r"\x1b\[[0-9;]*m", "", coloured)


@pytest.mark.parametrize("columns", [60, 80, 160])
def test_a_long_line_is_cut_around_the_carets(tmp_path, columns):
    write_files(
        tmp_path, {"condor_config": "\tAPPEND_RANK = " + "Cpus + " * 60 + "QDate" + " + Cpus" * 60 + "\n"}
    )
    lines = run("check", cwd=tmp_path, columns=columns).out.splitlines()
    assert max(map(len, lines)) <= columns
    index = next(index for index, line in enumerate(lines) if "^" in line)
    column = lines[index].index("^")
    assert lines[index - 1][column : column + lines[index].count("^")] == "QDate"


def test_concise_is_a_line_for_each_finding(tmp_path):
    write_files(tmp_path, SITE)
    lines = run("check", "--format", "concise", cwd=tmp_path).out.splitlines()
    assert [line.split(": ")[:2] for line in lines] == [
        ["config.d/50-submit.conf:2:29", "warning[per-job-requirement]"],
        ["config.d/50-submit.conf:2:29", "warning[time-dependent-requirement]"],
    ]


@pytest.mark.parametrize(("level", "status"), [("error", 0), ("warning", 1), ("info", 1), ("never", 0)])
def test_fail_on(tmp_path, level, status):
    write_files(tmp_path, SITE)
    assert run("check", "--fail-on", level, cwd=tmp_path).status == status


def test_select_and_ignore_take_rules_and_families():
    text = "APPEND_RANK = QDate - time()\nMY-KNOB = 1\n"
    found = findings_in(text, "--select", "matchmaking,loading", "--ignore", "time-dependent-requirement")
    assert [each["rule"] for each in found] == ["per-job-requirement", "invalid-knob-name"]


def test_every_refusal_is_reported_in_one_run():
    text = "NUM_CPUS 4\nA-B = 1\nuse ROLE : Nope\nif 1 > 2\nendif\nendif\ninclude : gone\nX @=end\n"
    assert [(each["line"], each["severity"]) for each in findings_in(text)] == [
        (n, "error") for n in (1, 2, 3, 4, 6, 7, 8)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "SYSTEM_PERIODIC_HOLD = $(JobStatus != 3) && NumJobStarts > 1\n",
        "START = KeyboardIdle > 900 &&\n  (LoadAvg < 0.3)\n",
        "LIMIT = 60 # a minute\nPREEMPT = TotalJobRunTime > $(LIMIT)\nKILL = TotalJobRunTime > $(LIMIT)\n",
        "START = $(NOT_SET) && true\n",
        "MAX_JOBS_RUNNING = $CAP\nCAP = 5\n",
        "NEGOTIATOR_INTERVAL = 60 # a minute\n",
        "NUM_CPUS = $INT($(DETECTED_CPUS) - 1)\n",
    ],
)
def test_one_cause_gives_one_finding(text):
    assert len(findings_in(text)) == 1


def test_process_substitution():
    reader, writer = os.pipe()
    os.write(writer, b"NUM_CPUS = 4\n")
    os.close(writer)
    assert run("show", "NUM_CPUS", "-c", f"/dev/fd/{reader}").out.startswith("NUM_CPUS = 4\n")
    os.close(reader)


def test_standard_input():
    result = run("check", "-", "--format", "concise", stdin="APPEND_RANK = QDate\n")
    assert result.out.startswith("<stdin>:1:15: warning[per-job-requirement]")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gone", "gone: cannot be read: No such file"),
        ("pipe", "pipe: is a pipe"),
        ("blob", "blob:2: holds NUL bytes"),
    ],
)
def test_unreadable_input_is_named(tmp_path, name, message):
    write_files(tmp_path, {"blob": b"A = 1\n\0\0\x89PNG"})
    os.mkfifo(tmp_path / "pipe")
    result = run("check", name, "--format", "json", cwd=tmp_path)
    assert result.status == 2
    assert result.json["error"].startswith(message)


CLEAN = "# Zürich\nuse ROLE : Submit\nAPPEND_RANK = Cpus + \\\n  QDate\n"


@pytest.mark.parametrize(
    ("data", "extra"),
    [
        (CLEAN.replace("\n", "\r\n").encode(), []),
        (CLEAN.encode("latin-1"), []),
        (CLEAN.replace(" = ", "\t=\t").encode(), []),
        (CLEAN.rstrip().encode(), []),
        (CLEAN.lower().encode(), []),
        (CLEAN.encode("utf-8-sig"), ["byte-order-mark"]),
        (CLEAN.replace("\n", "\r\n").encode("utf-16"), ["byte-order-mark"]),
    ],
)
def test_files_as_people_save_them(data, extra):
    found = findings_in(data)
    assert [each["rule"] for each in found] == [*extra, "per-job-requirement"]
    assert (found[-1]["line"], found[-1]["column"]) == (4, 3)


def test_the_environment_stays_out_of_the_report(monkeypatch):
    monkeypatch.setenv("SITE_TOKEN", "hunter2")
    [finding] = findings_in('APPEND_RANK = QDate + size("$ENV(SITE_TOKEN)")\n')
    assert finding["expands_to"] == 'QDate + size("$ENV(SITE_TOKEN)")'


def test_programs_run_only_when_allowed(tmp_path):
    write_files(tmp_path, {"condor_config": "include command : touch ran\n"})
    assert "--allow-commands" in run("check", cwd=tmp_path).err
    assert not (tmp_path / "ran").exists()
    run("check", "--allow-commands", cwd=tmp_path)
    assert (tmp_path / "ran").exists()
