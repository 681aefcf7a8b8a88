"""What cannot be read is never passed as clean. Refusals are simulated, since root may read anything."""

import errno
import os

import pytest

import condorlint
from condorlint.source.local_disk import LocalDisk
from tests.loading import write_files
from tests.running import run

CLEAN = "NUM_CPUS = 4\n"
POLICY_TEST = '[[test]]\nname = "t"\nconfig = ["."]\nexpect.knobs.NUM_CPUS = "4"\n'


@pytest.fixture
def deny(monkeypatch, tmp_path):
    """Make a file or folder behave as if its mode were 000."""

    def denying(name):
        target = str(tmp_path.resolve() / name)

        def guard(method, covers_itself):
            original = getattr(LocalDisk, method)

            def guarded(disk, path, **options):
                real = disk.real_path(path)
                if real.startswith(target + os.sep) or (covers_itself and real == target):
                    raise PermissionError(errno.EACCES, "Permission denied")
                return original(disk, path, **options)

            monkeypatch.setattr(LocalDisk, method, guarded)

        for method in ("open", "entries", "kind", "size"):
            guard(method, covers_itself=method in ("open", "entries"))

    return denying


@pytest.mark.parametrize(
    ("root", "denied", "named"),
    [
        ("LOCAL_CONFIG_DIR = more", "more/x", "more/x: cannot be read"),
        ("LOCAL_CONFIG_DIR = more", "more", "more: cannot be listed"),
        ("LOCAL_CONFIG_FILE = more/x", "more/x", "more/x: cannot be read"),
        ("include : more/x", "more", "more/x: cannot be read"),
        ("include ifexist : more/x", "more", "more/x: cannot be read"),
    ],
)
def test_what_a_root_loads_must_be_readable(tmp_path, monkeypatch, deny, root, denied, named):
    write_files(tmp_path, {"condor_config": f"{root}\nMEMORY = lots\n", "more/x": CLEAN})
    deny(denied)
    result = run("check", "--fail-on", "never", cwd=tmp_path, columns=200)
    assert (result.status, result.err) == (2, f"error: {named}: Permission denied\n")
    assert f"1 error, but {named.partition(':')[0]} could not be read" in result.out
    monkeypatch.chdir(tmp_path)
    with pytest.raises(condorlint.InputError, match=named):
        condorlint.check("condor_config")


@pytest.mark.parametrize(
    ("name", "denied", "args"),
    [
        ("site.conf", "site.conf", ["."]),
        ("site.conf.j2", "site.conf.j2", ["."]),
        ("config.d/x", "config.d/x", ["."]),
        ("config.d/x", "config.d", ["."]),
        ("own/x", "own", ["own", "ok.conf"]),
        ("limits", "limits", ["--skip-unrecognised", "limits"]),
        ("limits", "limits", ["--skip-unrecognised", "limits", "."]),
    ],
)
def test_what_may_be_configuration_must_be_readable(tmp_path, deny, name, denied, args):
    write_files(tmp_path, {"ok.conf": CLEAN, name: CLEAN})
    deny(denied)
    result = run("check", *args, cwd=tmp_path)
    assert result.status == 2
    assert result.err.startswith(f"error: {denied}: cannot be")


def test_a_sites_file_must_be_readable_whatever_its_name(tmp_path, deny):
    write_files(tmp_path, {".condorlint.toml": "[site.a]\nconfig = ['a']\n", "a/limits": CLEAN})
    deny("a/limits")
    assert run("check", cwd=tmp_path)[::2] == (2, "error: a/limits: cannot be read: Permission denied\n")


@pytest.mark.parametrize(
    "command", [["check", "."], ["show", "NUM_CPUS", "-c", "."], ["init"], ["diff", ".", "."], ["test"]]
)
@pytest.mark.parametrize(("denied", "verb"), [("tokens.d", "listed"), ("tokens.d/key", "read")])
def test_anything_else_gets_one_notice(tmp_path, deny, command, denied, verb):
    write_files(tmp_path, {"ok.conf": CLEAN, "tokens.d/key": "abc", "a.condortest.toml": POLICY_TEST})
    deny(denied)
    notice = f"note: {denied} is left out: it cannot be {verb}: Permission denied\n"
    result = run(*command, cwd=tmp_path)
    assert (result.status, result.err) == (0, notice)


def test_an_excluded_file_that_cannot_be_read_leaves_its_site_incomplete(tmp_path, deny):
    settings = "exclude = ['10-*']\n[site.a]\nconfig = ['a']\n"
    files = {"a/10-secret.conf": "CORES = 4\n", "a/20-own.conf": "NUM_CPUS = $(CORES)\n"}
    write_files(tmp_path, {".condorlint.toml": settings, **files})
    deny("a/10-secret.conf")
    result = run("check", "--format", "json", cwd=tmp_path)
    assert (result.status, result.json["complete"], result.json["findings"]) == (0, False, [])
    assert [each["name"] for each in result.json["unread"]] == ["a/10-secret.conf"]
