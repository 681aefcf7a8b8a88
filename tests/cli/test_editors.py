"""`check --stdin-filename`, and `server` without its extra."""

import sys

import pytest

from tests.loading import write_files
from tests.running import run

FILES = {
    "condor_config": "LOCAL_CONFIG_DIR = config.d\n",
    "config.d/10-a.conf": "MY_LIMIT = 5\nNUM_CPUSS = 2\n",
    "config.d/20-b.conf": "MAX_JOBS_RUNNING = 5\n",
}


def check(folder, name, text, *flags):
    write_files(folder, FILES)
    return run("check", "--stdin-filename", name, *flags, cwd=folder, stdin=text)


@pytest.mark.parametrize("name", ["config.d/20-b.conf", "config.d/30-new.conf"])
@pytest.mark.parametrize("dash", [[], ["-"]])
def test_the_text_is_checked_within_its_site_and_alone_reported_on(tmp_path, name, dash):
    result = check(
        tmp_path, tmp_path / name, "\nMAX_JOBS_RUNNING = $(MY_LIMT)\n", "--format", "concise", *dash
    )
    [line] = [each for each in result.out.splitlines() if "undefined-macro" in each]
    assert result.status == 1 and line.startswith(f"{name}:2:") and "10-a.conf:" not in result.out
    assert (tmp_path / "config.d/20-b.conf").read_text() == FILES["config.d/20-b.conf"]
    assert not (tmp_path / "config.d/30-new.conf").exists()


def test_a_file_in_a_folder_that_does_not_exist_yet(tmp_path):
    assert "unknown-knob" in check(tmp_path, "new/config.d/10-a.conf", "NUM_CPUSS = 2\n").out


@pytest.mark.parametrize("form", ["rich", "concise", "json", "sarif"])
def test_a_named_file_is_checked_unless_unrecognised_ones_are_skipped(tmp_path, form):
    assert check(tmp_path, "notes.txt", "hello there\n", "--format", form).status == 1
    assert check(tmp_path, "notes.txt", "hello there\n", "--format", form, "--skip-unrecognised").status == 0


@pytest.mark.parametrize(
    ("name", "flags", "words"),
    [
        ("a.conf", ["--fix"], "need files"),
        ("a.conf", ["--write-baseline", "b.json"], "needs files"),
        ("a.conf", ["config.d"], "give no PATH"),
        ("a.conf", ["--site", "x"], "no site `x`"),
        ("config.d", [], "the path of a file"),
        ("", [], "the path of a file"),
    ],
)
def test_what_cannot_go_with_it(tmp_path, name, flags, words):
    result = check(tmp_path, name, "", *flags)
    assert result.status == 2 and words in result.err


def test_the_server_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    result = run("server")
    assert (result.status, result.out) == (2, "") and "'.[server]'" in result.err
