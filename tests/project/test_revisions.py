"""Reading a git revision as a disk, alone and as the old side of `diff --since`."""

import os
import shutil
import tempfile
from itertools import product

import pytest

from condorlint.project.git import Repository
from condorlint.project.revisions import open_revision
from condorlint.source.errors import InputError, LimitError
from condorlint.source.limits import MAX_FILE_BYTES, MIB
from condorlint.source.local_disk import LocalDisk
from tests.comparing import values_in
from tests.loading import write_files
from tests.repositories import git, new_repository, stage
from tests.running import run


def commit(folder, files):
    stage(folder, files)
    git(folder, "commit", "-q", "-m", "Change")


def since(folder, revision, *args):
    return run("diff", "--since", revision, "--format", "json", *args, cwd=folder)


def answers(disk, path):
    def attempt(question):
        try:
            return question()
        except OSError as error:
            return error.strerror
        except InputError as error:
            return str(error)

    return [
        attempt(lambda: disk.kind(path)),
        attempt(lambda: disk.kind(path, follow_link=False)),
        attempt(lambda: disk.entries(path)),
        attempt(lambda: disk.read(path).text),
        disk.exists(path) and disk.real_path(path),
    ]


def test_a_revision_answers_as_its_checkout_did(tmp_path):
    top = tmp_path / "repo"
    write_files(tmp_path, {"outside/f": "outside", "repo/f": "top", "repo/d/f": "in d", "repo/d/é \n": "odd"})
    links = {"to-f": "d/f", "to-d": "d", "d/up": "..", "abs": top / "d", "out": "../outside", "broken": "no"}
    for name, target in {**links, "loop": "loop", "../outside/in": top / "to-d"}.items():
        (top / name).symlink_to(target)
    new_repository(top, {})
    names = ["", ".", "..", "f", "d", "up", "in", "no", "é \n", "../f", *links]
    paths = ["", *("/".join(parts) for parts in product(names[1:], names))]
    paths += [*names, *(f"{top}/{name}" for name in names), "loop", "loop/f", "out/in/f"]
    disk = LocalDisk(top)
    expected = {path: answers(disk, path) for path in paths}
    git(top, "rm", "-rq", ".")
    write_files(top, {"to-d/f": "new", "no": "new"})
    with open_revision(disk, ".", "HEAD") as revision:
        assert {path: answers(revision, path) for path in paths} == expected


def test_nothing_is_copied_and_no_filter_runs(tmp_path, monkeypatch):
    top = new_repository(tmp_path / "repo", {"condor_config": "A = 1\n", ".gitattributes": "* filter=x\n"})
    git(top, "config", "filter.x.smudge", "sed s/1/9/")
    write_files(top, {"condor_config": "A = 2\n"})
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert values_in(since(top, "HEAD").json) == {"A": ("1", "2")}


def test_a_link_in_the_revision_cannot_leave_the_tree(tmp_path):
    write_files(tmp_path, {"secret": "SECRET = 1\n", "repo/condor_config": "include : more\n"})
    (tmp_path / "repo/more").symlink_to("../secret")
    top = new_repository(tmp_path / "repo", {})
    (top / "more").unlink()
    write_files(top, {"more": ""})
    report = since(top, "HEAD").json
    assert values_in(report) == {}
    assert [each["name"] for each in report["sites"][0]["formerly_unread"]] == ["more"]


def test_a_huge_blob_is_refused(tmp_path):
    top = new_repository(tmp_path, {"f": b"#" * (MAX_FILE_BYTES + 1)})
    with open_revision(LocalDisk(top), ".", "HEAD") as revision, pytest.raises(LimitError):
        revision.read("f")


def test_folders_that_the_revision_lacks_are_empty(tmp_path):
    top = new_repository(tmp_path, {"README": "x\n"})
    write_files(top, {"new/a.conf": "include : /etc/more\n", "stage/etc/more": "A = 1\n"})
    assert values_in(since(top / "new", "HEAD", "-c", "a.conf", "--root", "../stage").json) == {
        "A": (None, "1")
    }


def test_standard_input_is_the_same_on_both_sides(tmp_path):
    top = new_repository(tmp_path, {"a.conf": "A = $(V)\n"})
    result = run("diff", "--since", "HEAD", "-c", "-", "-c", "a.conf", cwd=top, stdin="V = 1\n")
    assert result.status == 0


def test_jobs_are_found_from_a_folder_outside_the_repository(tmp_path):
    new_repository(tmp_path / "repo", {"condor_config": "A = 1\n"})
    write_files(tmp_path, {"q.ads": "X = 1\n"})
    assert since(tmp_path, "HEAD", "-c", "repo", "--jobs", "q.ads").status == 0


@pytest.mark.parametrize("command", ["cat more", "./print"])
def test_a_program_sees_the_files_of_its_own_side(tmp_path, monkeypatch, command):
    top = tmp_path / "repo"
    write_files(top, {"print": "#!/bin/sh\ncat more\n"})
    (top / "print").chmod(0o755)
    new_repository(top, {"condor_config": f"include command : {command}\n", "more": "A = 1\n"})
    write_files(top, {"more": "A = 2\n"})
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    assert values_in(since(top, "HEAD", "--allow-commands").json) == {"A": ("1", "2")}
    assert os.listdir(tmp_path / "temporary") == []
    assert since(top, "HEAD").status == 0


def blobless_clone(tmp_path, old, new):
    origin = new_repository(tmp_path / "origin", old)
    commit(origin, new)
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", origin.as_uri(), "clone")
    return tmp_path / "clone"


@pytest.mark.parametrize("name", ["condor_config", "more"])
def test_a_blob_that_the_clone_lacks_is_an_error_and_is_not_fetched(tmp_path, name):
    clone = blobless_clone(
        tmp_path, {"condor_config": "include : more\n", "more": "A = 1\n"}, {name: "A = 2\n"}
    )
    for _ in range(2):
        result = since(clone, "HEAD~")
        assert result.status == 2
        assert result.json["error"].startswith(f"{name}: its contents at commit ")
    git(clone, "archive", "HEAD~")  # as the message advises
    assert values_in(since(clone, "HEAD~").json) == {"A": ("1", "2")}


def test_a_blob_that_is_not_needed_may_be_lacking(tmp_path):
    clone = blobless_clone(
        tmp_path, {"condor_config": "A = 1\n", "docs/notes": "old\n"}, {"docs/notes": "new\n"}
    )
    assert since(clone, "HEAD~").status == 0


USES_OF_A_SUBMODULE = {
    "included": {"condor_config": "include ifexist : vendor/config.d/10-a.conf\n"},
    "local folder": {"condor_config": "LOCAL_CONFIG_DIR = vendor/config.d\n"},
    "declared": {".condorlint.toml": '[site.a]\nconfig = ["vendor/config.d"]\n'},
    "searched": {".condorlint.toml": '[site.a]\nconfig = ["."]\n'},
}


def with_submodule(tmp_path, files):
    """A repository whose last commit moves its submodule from `NUM_CPUS = 1` to `NUM_CPUS = 2`."""
    library = new_repository(tmp_path / "library", {"config.d/10-a.conf": "NUM_CPUS = 1\n"})
    top = new_repository(tmp_path / "top", {})
    git(top, "-c", "protocol.file.allow=always", "submodule", "add", "--name", "lib", library, "vendor")
    commit(top, files)
    commit(top / "vendor", {"config.d/10-a.conf": "NUM_CPUS = 2\n"})
    commit(top, {})
    return top


@pytest.mark.parametrize("use", USES_OF_A_SUBMODULE)
def test_a_submodule_is_read_at_its_recorded_commit(tmp_path, use):
    top = with_submodule(tmp_path, USES_OF_A_SUBMODULE[use])
    assert since(top, "HEAD").status == 0
    assert values_in(since(top, "HEAD~").json)["NUM_CPUS"] == ("1", "2")


def test_a_submodule_that_was_replaced_by_files_is_still_read(tmp_path):
    top = with_submodule(tmp_path, USES_OF_A_SUBMODULE["included"])
    git(top, "rm", "-qf", "vendor")
    write_files(top, {"vendor/config.d/10-a.conf": "NUM_CPUS = 3\n"})
    assert values_in(since(top, "HEAD").json)["NUM_CPUS"] == ("2", "3")


@pytest.mark.parametrize("use", USES_OF_A_SUBMODULE)
def test_a_submodule_whose_commit_is_not_here_is_an_unread_source(tmp_path, use):
    top = with_submodule(tmp_path, USES_OF_A_SUBMODULE[use])
    shutil.rmtree(top / ".git/modules")
    (top / "vendor/.git").unlink()
    new_repository(top / "vendor", {})
    (unread,) = since(top, "HEAD~").json["sites"][0]["formerly_unread"]
    assert unread["reason"].endswith("of the submodule vendor is not in this clone")


def test_a_submodule_that_is_not_checked_out_differs_only_if_its_commit_does(tmp_path):
    top = with_submodule(tmp_path, USES_OF_A_SUBMODULE["included"])
    git(tmp_path, "clone", "-q", top, "clone")
    assert since(tmp_path / "clone", "HEAD").status == 0
    assert since(tmp_path / "clone", "HEAD~").json["sites"][0]["formerly_unread"]


def test_a_search_opens_no_blob_that_is_too_large_or_named_as_something_else(tmp_path, monkeypatch):
    files = {"config.d/10-a.conf": "NUM_CPUS = 1\n", "data/image": "x" * 2 * MIB, "data/a.csv": "1,2\n"}
    top = new_repository(tmp_path / "top", files)
    sizes = []

    def blob(repository, name, original=Repository.blob):
        sizes.append(len(data := original(repository, name)))
        return data

    monkeypatch.setattr(Repository, "blob", blob)
    assert since(top, "HEAD", "-c", ".").status == 0
    assert set(sizes) == {len(files["config.d/10-a.conf"])}


def test_a_shallow_clone_is_named_as_the_cause(tmp_path):
    origin = new_repository(tmp_path / "origin", {"condor_config": "A = 1\n"})
    commit(origin, {"condor_config": "A = 2\n"})
    git(tmp_path, "clone", "-q", "--depth=1", origin.as_uri(), "clone")
    assert "this clone is shallow" in since(tmp_path / "clone", "HEAD~").json["error"]
    assert "shallow" not in since(origin, "HEAD~2").json["error"].partition("`HEAD~2`")[2]
