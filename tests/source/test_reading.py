import os

import pytest

from condorlint.source.errors import InputError, LimitError
from condorlint.source.limits import MAX_FILE_BYTES
from condorlint.source.local_disk import LocalDisk
from condorlint.source.reading import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_removed_and_remembered(encoding):
    file = decode("A = é\r\n".encode(encoding), "f")
    assert (file.text, file.encoding) == ("A = é\r\n", encoding)


def test_bytes_that_are_not_utf8_survive():
    assert decode(b"# caf\xe9", "f").text.encode("utf-8", "surrogateescape") == b"# caf\xe9"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "cannot be read: No such file"),
        (os.mkdir, "is a folder"),
        (os.mkfifo, "is a pipe"),
        (lambda path: os.symlink(path, path), "cannot be read: Too many levels"),
    ],
)
def test_what_is_not_a_file_is_refused_by_name(tmp_path, make, cause):
    make(tmp_path / "f")
    with pytest.raises(InputError, match=f"^shown: {cause}"):
        LocalDisk(tmp_path).read("f", "shown")


def test_a_huge_file_is_refused(tmp_path):
    with open(tmp_path / "f", "wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(LimitError, match="larger than the limit"):
        LocalDisk(tmp_path).read("f")
