"""A workspace reads through its request's disk, and never through the current folder."""

import shutil

import pytest

from condorlint.config.options import Purpose
from condorlint.lint.choice import choose
from condorlint.lint.engine import check_targets
from condorlint.project.request import Request
from condorlint.project.targets import targets_of
from condorlint.project.workspace import Workspace
from condorlint.source.errors import InputError
from condorlint.source.local_disk import LocalDisk
from condorlint.source.overlay import Overlay
from tests.loading import FIXTURES, write_files
from tests.running import run

FILES = {
    "condor_config": "LOCAL_CONFIG_DIR = config.d\ninclude : more\n",
    "more": "NUM_CPUS = many\n",
    "config.d/10-a.conf": "MAX_JOBS_RUNNING = lots\n",
    "config.d/20-old.conf": "MAX_HISTORY_ROTATIONS = some\n",
    ".condorlint.toml": 'exclude = ["config.d/20-*"]\n',
}


def findings(disk, *paths, **options):
    workspace = Workspace(Request(Purpose.CHECK, disk, paths, **options))
    outcome = check_targets(targets_of(workspace), choose(workspace.settings))
    return [(each.rule, each.span.path, each.span.line, each.fingerprint) for each in outcome.diagnostics]


@pytest.mark.parametrize(
    ("inside", "paths"),
    [
        ("plain", []),
        ("plain", ["."]),
        ("plain", ["condor_config"]),
        ("plain/config.d", ["10-a.conf", "../more"]),
        ("demo", []),
        (".", ["demo"]),
    ],
)
def test_another_base_folder_gives_the_findings_of_a_run_in_it(tmp_path, monkeypatch, inside, paths):
    write_files(tmp_path / "plain", FILES)
    shutil.copytree(FIXTURES / "demo", tmp_path / "demo")
    report = run("check", "--format", "json", *paths, cwd=tmp_path / inside).json["findings"]
    expected = [(each["rule"], each["path"], each["line"], each["fingerprint"]) for each in report]
    write_files(tmp_path / "else/where", dict.fromkeys(FILES, "not this one\n"))
    monkeypatch.chdir(tmp_path / "else/where")
    assert expected
    assert findings(LocalDisk(tmp_path / inside), *paths) == expected


def test_a_program_runs_in_the_base_folder(tmp_path):
    write_files(
        tmp_path, {"condor_config": "include command : cat more\nNUM_CPUS = $(N)\n", "more": "N = x\n"}
    )
    found = findings(LocalDisk(tmp_path), "condor_config", allow_commands=True)
    assert [rule for rule, *_ in found] == ["invalid-value"]


def test_the_text_of_an_overlay_is_what_is_checked(tmp_path):
    write_files(tmp_path, FILES)
    disk = LocalDisk(tmp_path)
    unsaved = {"more": b"NUM_CPUS = 4\n", str(tmp_path / "config.d/10-a.conf"): b"\n\nMAX_JOBS_RUNNING = x\n"}
    assert [each[1:3] for each in findings(Overlay(disk, unsaved))] == [("config.d/10-a.conf", 3)]
    assert [each[1:3] for each in findings(disk)] == [("config.d/10-a.conf", 1), ("more", 1)]


def test_an_overlay_decides_whether_a_file_is_configuration(tmp_path):
    write_files(tmp_path, {"notes": "Hello.\n"})
    overlay = Overlay(LocalDisk(tmp_path), {"notes": b"NUM_CPUS = many\n"})
    assert [each[:2] for each in findings(overlay, ".")] == [("invalid-value", "notes")]
    with pytest.raises(InputError, match="read-only"):
        overlay.write("notes")


def test_a_site_lists_its_documents_with_their_kinds(tmp_path):
    write_files(tmp_path, {"condor_config": "include : a.j2\n", "a.j2": "NUM_CPUS = {{ cpus }}\n"})
    site = Workspace(Request(Purpose.CHECK, LocalDisk(tmp_path))).one_site()
    kinds = [(each.file.path, each.kind.value) for each in site.documents]
    assert kinds == [("condor_config", "configuration"), ("a.j2", "template")]
