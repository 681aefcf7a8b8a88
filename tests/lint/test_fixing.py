import shutil
import subprocess

import pytest

from tests.loading import write_files
from tests.running import run

UNSAFE = ["--fix", "--unsafe-fixes"]


def fixed(folder, data, *args):
    write_files(folder, {"condor_config": data})
    run("check", *args, cwd=folder)
    return (folder / "condor_config").read_bytes()


def test_fix_alone_makes_only_safe_edits(tmp_path):
    assert (
        fixed(tmp_path, "NUM_CPUS : 4\nMEMORY = $NUM_CPUS\n", "--fix")
        == b"NUM_CPUS = 4\nMEMORY = $NUM_CPUS\n"
    )


def test_unsafe_fixes_alone_writes_nothing(tmp_path):
    assert fixed(tmp_path, "NUM_CPUS : 4\n", "--unsafe-fixes") == b"NUM_CPUS : 4\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("  NUM_CPUS = 4   # cores\n", "  # cores\n  NUM_CPUS = 4\n"),
        ("CAP = 5\nMAX_JOBS_RUNING = $CAP\n", "CAP = 5\nMAX_JOBS_RUNNING = $(CAP)\n"),
        ("use ROLE = Execute\n", "use ROLE : Execute\n"),
        ("SPOOL = /s \\\nNUM_CPUS = 4\n", "SPOOL = /s\nNUM_CPUS = 4\n"),
        ("NUM_CPUS = 4 MEMORY = 8\n", "NUM_CPUS = 4\nMEMORY = 8\n"),
        ("ALLOW_READ = a,\n  b\n", "ALLOW_READ = a, \\\n  b\n"),
        ("ALLOW_READ += b\n", "ALLOW_READ = $(ALLOW_READ) b\n"),
        ("USE_SHARED_PORT = yes # always\n", "# always\nUSE_SHARED_PORT = true\n"),
        ("SCHEDD = /opt/schedd -f\n", "SCHEDD = /opt/schedd\nSCHEDD_ARGS = -f\n"),
    ],
)
def test_likely_repairs(tmp_path, before, after):
    assert fixed(tmp_path, before, *UNSAFE).decode() == after


def test_every_other_byte_is_kept(tmp_path):
    before = b"\xef\xbb\xbf# caf\xe9 \r\nNUM_CPUS = 4 # n\xc3\xa9\r\n\tMEMORY = 8"
    assert (
        fixed(tmp_path, before, *UNSAFE)
        == b"\xef\xbb\xbf# caf\xe9 \r\n# n\xc3\xa9\r\nNUM_CPUS = 4\r\n\tMEMORY = 8"
    )


def test_mode_and_symlink_are_kept(tmp_path):
    write_files(tmp_path, {"real/site": "NUM_CPUS : 4\n"})
    (tmp_path / "real/site").chmod(0o640)
    (tmp_path / "condor_config").symlink_to("real/site")
    assert "1 fixed" in run("check", "--fix", cwd=tmp_path).out
    assert (tmp_path / "condor_config").is_symlink()
    assert (tmp_path / "real/site").read_text() == "NUM_CPUS = 4\n"
    assert (tmp_path / "real/site").stat().st_mode & 0o777 == 0o640
    assert [path.name for path in (tmp_path / "real").iterdir()] == ["site"]


def test_an_interrupted_fix_leaves_the_file_whole(tmp_path, monkeypatch):
    def interrupt(*_):
        raise SystemExit(130)

    monkeypatch.setattr("os.replace", interrupt)
    assert fixed(tmp_path, "NUM_CPUS : 4\n", "--fix") == b"NUM_CPUS : 4\n"
    assert [path.name for path in tmp_path.iterdir()] == ["condor_config"]


def test_a_suppressed_finding_is_not_fixed(tmp_path):
    text = b"# condorlint: ignore[colon-assignment]\nNUM_CPUS : 4\n"
    assert fixed(tmp_path, text, "--fix") == text


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_diff_writes_nothing_and_can_be_applied(tmp_path):
    write_files(tmp_path, {"condor_config": "A = 1\nNUM_CPUS : 4"})
    result = run("check", "--diff", cwd=tmp_path)
    assert (result.status, (tmp_path / "condor_config").read_text()) == (1, "A = 1\nNUM_CPUS : 4")
    subprocess.run(["git", "apply", "-p0"], input=result.out, text=True, cwd=tmp_path, check=True)
    assert (tmp_path / "condor_config").read_text() == "A = 1\nNUM_CPUS = 4"
    assert run("check", "--diff", cwd=tmp_path)[:2] == (0, "")
