"""What `check --diff` prints is what `--fix` would write."""

import shutil
import subprocess

import pytest

from tests.loading import write_files
from tests.running import run

TOOLS = [
    pytest.param(
        command, id=command[0], marks=pytest.mark.skipif(not shutil.which(command[0]), reason="absent")
    )
    for command in (["git", "apply", "-p0"], ["patch", "--batch", "--binary", "-p0"])
]
TEXT = "NUM_SLOTS = 1\nNUM_CPUS : 4\n"


def apply(tool, folder, *args):
    patch = run("check", "--diff", *args, cwd=folder).out
    subprocess.run(tool, input=patch.encode(), cwd=folder, check=True, capture_output=True)


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize(
    "name", ["my site/a b.conf", 'a"b\\c.conf', "a\tb\nc.conf", " é .conf", "##[a].conf"]
)
def test_a_patch_applies_whatever_the_path(tmp_path, tool, name):
    write_files(tmp_path, {name: TEXT})
    apply(tool, tmp_path, name)
    assert (tmp_path / name).read_text() == TEXT.replace(":", "=")


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize(
    "text", ["\ufeff" + TEXT, TEXT.replace("\n", "\r\n"), "# ##[error]\n\n" + TEXT + "\n# \x1b[2J\n"]
)
def test_a_patch_applies_whatever_the_bytes_around_it(tmp_path, tool, text):
    write_files(tmp_path, {"site.conf": text})
    apply(tool, tmp_path, "site.conf")
    assert (tmp_path / "site.conf").read_bytes() == text.replace(":", "=").encode()


@pytest.mark.parametrize("tool", TOOLS)
def test_a_patch_names_the_file_behind_a_link_or_an_absolute_path(tmp_path, tool):
    write_files(tmp_path, {"real/site": TEXT})
    (tmp_path / "condor_config").symlink_to("real/site")
    apply(tool, tmp_path, tmp_path / "condor_config")
    assert (tmp_path / "real/site").read_text() == TEXT.replace(":", "=")


def test_a_changed_line_that_is_a_command_is_escaped_with_a_notice(tmp_path):
    write_files(tmp_path, {"condor_config": "A : x##[error]\n"})
    result = run("check", "--diff", cwd=tmp_path)
    assert "+A = x## [error]\n" in result.out
    assert "the patch for condor_config has escapes and will not apply" in result.err
    assert "+A = x##[error]\n" in run("check", "--diff", "--format", "json", cwd=tmp_path).json["diff"]
