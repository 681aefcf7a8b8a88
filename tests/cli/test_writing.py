"""The commands that write files destroy nothing, and a full disk is an error like any other."""

import json
import os
import resource
import signal
import subprocess
import sys

import pytest

from tests.comparing import routes
from tests.loading import FIXTURES, write_files
from tests.running import run

JOB = 'Owner = "alice"\n'
INPUTS = {
    ".condorlint.toml": 'htcondor-version = "25.7.2"\n',
    "condor_config": "include : more\nJOB_ROUTER_CLASSAD_USER_MAP_NAMES = G\nCLASSAD_USER_MAPFILE_G = map\n",
    "more": routes(R='true\nEVALSET Group userMap("G", Owner)\ninclude : edits'),
    "edits": "SET A 1\n",
    "map": "* alice physics\n",
    "jobs": JOB,
}


def process(folder, *args, **options):
    return subprocess.run(
        [sys.executable, "-B", "-m", "condorlint", *args],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(FIXTURES.parent)},
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options},
    )


@pytest.mark.parametrize("name", INPUTS)
@pytest.mark.parametrize("args", [[], ["--summary"]])
def test_output_replaces_nothing_that_the_run_read(tmp_path, name, args):
    write_files(tmp_path, INPUTS)
    (tmp_path / "link").symlink_to(name)
    for target in (name, "link"):
        result = run("explain-route", "jobs", "--output", target, *args, cwd=tmp_path)
        assert result.status == 2
        assert f"--output would overwrite {target}, which is an input" in result.err
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {**INPUTS, "link": INPUTS[name]}


def test_output_does_not_replace_the_file_on_standard_input(tmp_path):
    write_files(tmp_path, INPUTS)
    with (tmp_path / "jobs").open() as jobs:
        assert process(tmp_path, "explain-route", "-", "--output", "jobs", stdin=jobs).returncode == 2
    assert (tmp_path / "jobs").read_text() == JOB


def test_output_replaces_its_own_earlier_file_unless_that_is_read_only(tmp_path):
    write_files(tmp_path, {**INPUTS, "routed": "Old = 1\n"})
    command = ["explain-route", "jobs", "-c", ".", "--output", "routed"]
    assert run(*command, cwd=tmp_path).status == 0
    assert 'Group = "physics"' in (tmp_path / "routed").read_text()
    (tmp_path / "routed").chmod(0o444)
    assert "routed: is read-only" in run(*command, cwd=tmp_path).err


def test_output_leaves_out_what_would_not_parse(tmp_path):
    edits = ["SET Cores $(DETECTED_CPUS) + 1", r'EVALSET Lines "a\nb"', r'EVALSET Paths {"a\\", "b"}']
    edits += [r'EVALSET Kept "é\\x"']
    jobs = json.dumps([{"Owner": "alice", "odd name": 1}])
    write_files(tmp_path, {"condor_config": routes(R="\n".join(["true", *edits])), "jobs": jobs})
    result = run("explain-route", "jobs", "--output", "routed", cwd=tmp_path)
    assert "cannot be written in -long form: odd name, Cores, Lines and Paths\n" in result.err
    answer = run(
        "eval", "--my", "routed", "--format", "concise", "size(Kept) == 4 && Cores is undefined", cwd=tmp_path
    )
    assert answer == (0, "true\n", "")


BASELINE = '{\n  "condorlint_baseline": 1,\n  "findings": [\n'


@pytest.mark.parametrize(
    ("text", "is_replaced"),
    [
        (BASELINE + "]}", True),
        (BASELINE + "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> theirs\n]}", True),
        ('{"findings": [], "condorlint_baseline": 1}', True),
        ("", True),
        ('baseline = "condorlint_baseline.json"\n', False),
        ("A baseline starts like this:\n" + BASELINE, False),
        ('{"scripts": {"condorlint_baseline": "make"}}', False),
        ('{"condorlint_baseline": "see the wiki"}', False),
    ],
)
def test_write_baseline_replaces_only_a_baseline(tmp_path, text, is_replaced):
    write_files(tmp_path, {"condor_config": "NUM_CPUS = x\n", "target": text})
    status = run("check", "--write-baseline", "target", cwd=tmp_path).status
    assert (status, (tmp_path / "target").read_text() != text) == (0 if is_replaced else 2, is_replaced)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("command", "stream"),
    [
        ("check", "stdout"),
        ("check --format json", "stdout"),
        ("--help", "stdout"),
        ("check --format concise", "stderr"),
        ("check --no-such-option", "stderr"),
    ],
)
def test_a_report_to_a_full_disk_is_status_2(tmp_path, command, stream):
    write_files(tmp_path, {"condor_config": "NUM_CPUS = 4\n"})
    with open("/dev/full", "w") as full:
        done = process(tmp_path, *command.split(), **{stream: full})
    assert done.returncode == 2
    assert done.stderr in (None, "error: the output cannot be written: No space left on device\n")


@pytest.mark.parametrize("command", ["init", "check --fix", "check --write-baseline new.json"])
def test_a_file_that_cannot_be_written_leaves_nothing_behind(tmp_path, command):
    def forbid_writing():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    write_files(tmp_path, {"condor_config": "NUM_CPUS : 4\n"})
    done = process(tmp_path, *command.split(), preexec_fn=forbid_writing)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "cannot be written: File too large" in done.stderr
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"condor_config": "NUM_CPUS : 4\n"}
