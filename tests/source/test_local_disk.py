import os

import pytest

from condorlint.source.disk import PathKind
from condorlint.source.errors import InputError
from condorlint.source.local_disk import LocalDisk
from tests.loading import write_files


def test_mode_and_symlink_are_kept(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_bytes(b"old")
    target.chmod(0o640)
    link.symlink_to("target")
    with LocalDisk(tmp_path).write("link") as stream:
        stream.write(b"new\r\n")
        assert target.read_bytes() == b"old"
    assert (target.read_bytes(), target.stat().st_mode & 0o777, link.is_symlink()) == (
        b"new\r\n",
        0o640,
        True,
    )
    assert sorted(os.listdir(tmp_path)) == ["link", "target"]


@pytest.mark.parametrize("name", ["old", "new"])
def test_an_interruption_changes_nothing(tmp_path, name):
    (tmp_path / "old").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), LocalDisk(tmp_path).write(name) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"old": b"old"}


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with LocalDisk(tmp_path).write("pipe") as stream:
            stream.write(b"text")
        assert reader.read() == b"text"


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    with (
        pytest.raises(InputError, match="nowhere/f: cannot be written"),
        LocalDisk(tmp_path).write("nowhere/f"),
    ):
        pass


def test_a_new_file_replaces_nothing(tmp_path):
    (tmp_path / "f").write_bytes(b"old")
    with pytest.raises(InputError, match="File exists"), LocalDisk(tmp_path).write("f", must_be_new=True):
        pass
    assert (tmp_path / "f").read_bytes() == b"old"


def test_relative_paths_start_at_the_base_folder(tmp_path, monkeypatch):
    write_files(tmp_path, {"base/sub/f": "base", "other/sub/f": "other", "other/g": ""})
    monkeypatch.chdir(tmp_path / "other")
    disk = LocalDisk(tmp_path / "base")
    file = disk.read("sub/f")
    assert (file.path, file.text, file.real_path) == ("sub/f", "base", str(tmp_path / "base/sub/f"))
    assert disk.entries("sub") == [("f", "sub/f", PathKind.FILE)]
    assert disk.relative(str(tmp_path / "other/g")) == "../other/g"
    assert not disk.exists("g")


def test_an_empty_path_names_nothing(tmp_path):
    assert not LocalDisk(tmp_path).has_entry("")


def test_the_base_folder_cannot_depend_on_the_current_one():
    with pytest.raises(ValueError, match="absolute"):
        LocalDisk("config.d")
