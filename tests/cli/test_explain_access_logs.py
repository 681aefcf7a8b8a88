"""`explain-access --log`, on lines that real 25.14.1 daemons wrote under `fixtures/access/condor_config`."""

import gzip
import textwrap

import pytest

from tests.loading import FIXTURES
from tests.running import run

FOLDER = FIXTURES / "access"
SCHEDD = (FOLDER / "SchedLog").read_text()
EXPECTED = {
    "CollectorLog": [
        (
            "condor@example.org",
            "ADVERTISE_STARTD",
            2,
            "no-entry",
            14,
            "`127.0.*.*` is in no form that can match",
        ),
    ],
    "SchedLog": [
        ("alice@example.org", "WRITE", 3, "no-entry", 10, "`*@users.example.org`: the domains differ"),
        ("bob@users.example.org", "WRITE", 2, "deny-entry", 11, ""),
        ("*@unmapped", "WRITE", 1, "unmapped", None, "no line of the map matched it"),
        ("ssl@unmapped", "WRITE", 1, "no-entry", 10, "no line of the map matched it"),
    ],
    "StartLog": [
        ("condor@example.org", "ADMINISTRATOR", 2, "no-entry", 13, "the host names differ"),
        ("unauthenticated@unmapped", "ADMINISTRATOR", 1, "demands", 3, ""),
    ],
}


def explained(log, *options, stdin=""):
    args = ("--log", log, "-c", "condor_config", "--htcondor-version", "25.14", "--format", "json", *options)
    return run("explain-access", *args, cwd=FOLDER, stdin=stdin)


def gist(report):
    keys = ("identity", "level", "times", "host_names", "address", "allowed", "decided_by")
    return report["daemon"], [[each[key] for key in keys] for each in report["refusals"]]


@pytest.mark.parametrize(
    ("log", "daemon"), [("CollectorLog", "COLLECTOR"), ("SchedLog", "SCHEDD"), ("StartLog", "STARTD")]
)
def test_each_distinct_refusal_is_explained(log, daemon):
    report = explained(log).json
    assert (report["daemon"], report["certain"], report["unreadable"]) == (daemon, True, [])
    assert len(report["refusals"]) == len(EXPECTED[log])
    for found, (*facts, words) in zip(report["refusals"], EXPECTED[log]):
        why = found["decided_by"]
        assert [found["identity"], found["level"], found["times"], why["kind"], why["line"]] == facts
        assert found["allowed"] is False
        assert words in " ".join(note["text"] for note in found["notes"])


@pytest.mark.parametrize(
    "text",
    [
        SCHEDD.replace("\n", "\r\n"),
        "".join(textwrap.fill(line, 72, break_on_hyphens=False) + "\n" for line in SCHEDD.splitlines()),
        "".join(line.partition(") ")[2] + "\n" for line in SCHEDD.splitlines()[1:]),
        "".join(f"/var/log/condor/SchedLog:{line}\n" for line in SCHEDD.splitlines()[1:]),
    ],
    ids=["crlf", "wrapped", "bare", "grep"],
)
def test_lines_as_people_paste_them(text):
    assert gist(explained("-", stdin=text).json) == gist(explained("SchedLog").json)


def test_a_cached_refusal_alone_lacks_the_host_name():
    line = next(line for line in SCHEDD.splitlines() if "bob@" in line and "cached" in line)
    [found] = explained("-", stdin=line).json["refusals"]
    assert (found["allowed"], found["depends_on"]) == (None, ["the client's host name"])


def test_a_refusal_that_the_files_no_longer_make_is_told_apart():
    found = explained("SchedLog", "-D", "ALLOW_WRITE=alice@example.org").json["refusals"][0]
    assert found["allowed"] is True
    assert "reconfigured" in found["notes"][0]["text"]


def test_a_line_that_is_cut_short_is_listed():
    report = explained("-", stdin="ok\n12/30/26 PERMISSION DENIED to alice@example.org from ho\n").json
    assert (report["refusals"], report["unreadable"]) == ([], [{"path": "<stdin>", "line": 2}])


def test_a_compressed_log_is_refused(tmp_path):
    (tmp_path / "log.gz").write_bytes(gzip.compress(SCHEDD.encode()))
    assert "is compressed" in explained(tmp_path / "log.gz").json["error"]
