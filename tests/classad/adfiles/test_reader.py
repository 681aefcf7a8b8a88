import gzip
import io
import os
import sys
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.adfiles import blocks, cursor, reader
from condorlint.classad.adfiles.reader import AdFile, ads_in_text, one_ad_in_text, read_one_ad
from condorlint.classad.adfiles.records import AdRecord
from condorlint.classad.adfiles.writer import AdWriter
from condorlint.source.errors import InputError, LimitError
from tests.classad.adfiles.reading import FIXTURES, FORMS, fixture, outcomes, read_bytes, read_text
from tests.loading import DISK

SAVED_AS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no-final-newline": lambda text: text.rstrip().encode(),
    "trailing-spaces": lambda text: text.replace("\n", "  \n").encode(),
    "latin-1-comment": lambda text: "# café\n".encode("latin-1") + text.encode(),
    "banner": lambda text: f"\n\n-- Schedd: ce.example.org : <192.0.2.1:9618?a=b>\n{text}".encode(),
    "prompts": lambda text: f"[root@ce ~]# condor_q -const 'A=?=1'\n{text}[root@ce ~]# ".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzip-in-parts": lambda text: gzip.compress(text.encode()[:99]) + gzip.compress(text.encode()[99:]),
}


def printed(records):
    return "".join(AdWriter(DEFAULT_VERSION).format(record.ad) for record in records)


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_what_htcondor_prints_as_long(form, saved, tmp_path):
    (tmp_path / "my adś").write_bytes(SAVED_AS[saved](fixture(form)))
    assert printed(AdFile(DISK, str(tmp_path / "my adś"), DEFAULT_VERSION)) == fixture("long")


@pytest.mark.parametrize("form", FORMS)
def test_block_boundaries_change_nothing(form, tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "BLOCK_BYTES", 37)
    text = fixture(form) * 60
    (tmp_path / "ads").write_bytes(SAVED_AS["powershell"](text))
    records = list(AdFile(DISK, str(tmp_path / "ads"), DEFAULT_VERSION))
    assert printed(records) == fixture("long") * 60
    assert records[-2].line == records[0].line + 59 * fixture(form).count("\n")


def test_progress_is_in_stored_bytes():
    ads = AdFile(DISK, str(FIXTURES / "queue.long"), DEFAULT_VERSION)
    assert (ads.position, ads.size) == (0, len(fixture("long").encode()))
    assert [record.line for record in ads] == [1, 19]
    assert ads.position == ads.size


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"A = 1\n\nB =\n"))))
    ads = AdFile(DISK, "-", DEFAULT_VERSION)
    assert ads.size is None
    assert outcomes(ads) == [{"A": "1"}, "<stdin>:3: B has no value"]


def test_named_pipe(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_text, args=["A = 1\n"], daemon=True).start()
    ads = AdFile(DISK, str(pipe), DEFAULT_VERSION)
    assert (ads.size, outcomes(ads)) == (None, [{"A": "1"}])


@pytest.mark.parametrize(
    "text", ["", "\n\n", "# none\n", "-- Schedd: ce\n", "[\n]\n", "{\n}\n", "<classads>\n</classads>\n"]
)
def test_no_ads(text):
    assert read_text(text) == []


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"-- Schedd: ce\nOWNER BATCH_NAME    SUBMITTED\nbob ID: 1  1/1\n", "table that plain condor_q"),
        (b" ID      OWNER   SUBMITTED\n 1.0 bob 1/1\n", "table that plain condor_q"),
        (b"Name     OpSys      Arch\n\nslot1@a LINUX X86_64\n", "table that plain condor_status"),
        (b"universe = vanilla\n\nrequest_cpus = 2\nQueue 3\n", "is a submit file"),
        (b"executable = /bin/sleep\n", "is a submit file"),
        (b"\x7fELF\x02\x01\x00\x00", "binary data"),
        (b"A = 1\rB = 2\r", "CR alone"),
        (b"BZh91AY&SY", "compressed with bzip2"),
        (b"\x1f\x8b\x08\x00" + b"\xff" * 30, "gzip data is damaged"),
        (b'<!DOCTYPE c [<!ENTITY e SYSTEM "other">]><c><a n="A"><s>&e;</s></a></c>', "XML entities"),
    ],
)
def test_other_kinds_of_file_are_named(data, cause, tmp_path):
    with pytest.raises(InputError, match=f"ads: .*{cause}"):
        read_bytes(data, tmp_path)


def test_unreadable_paths(tmp_path):
    with pytest.raises(InputError, match="absent: cannot be read: No such file"):
        list(AdFile(DISK, str(tmp_path / "absent"), DEFAULT_VERSION))
    with pytest.raises(InputError, match="cannot be read: Is a directory"):
        list(AdFile(DISK, str(tmp_path), DEFAULT_VERSION))


def test_cut_gzip_keeps_the_ads_before_the_cut(tmp_path):
    whole = gzip.compress("".join(f"A = {n}\nB = {n * 7919}\n\n" for n in range(500)).encode())
    *ads, fault = read_bytes(whole[: len(whole) // 2], tmp_path)
    assert len(ads) > 100
    assert ads == [{"A": str(n), "B": str(n * 7919)} for n in range(len(ads))]
    assert "the file is truncated: its gzip data breaks off" in fault


def test_gzip_expansion_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_AD_BYTES", 100_000)
    with pytest.raises(LimitError, match="expands past the limit"):
        read_bytes(gzip.compress(b"\n" * 2_000_000), tmp_path)


@pytest.mark.parametrize(
    "text", ['A = "' + "x" * 300_000, "A = 1\n" * 50_000, "[" + "A=1;" * 80_000, "<c>" * 100_000], ids=len
)
def test_ad_size_is_limited(text, tmp_path, monkeypatch):
    monkeypatch.setattr(cursor, "MAX_AD_BYTES", 100_000)
    with pytest.raises(LimitError, match="ads:1: this ad is larger than the limit"):
        read_bytes(text.encode(), tmp_path)


def test_nested_parts_are_limited():
    with pytest.raises(LimitError, match="ads:1: this ad has more than the limit"):
        read_text("[" * 100_001)


def test_one_ad(tmp_path):
    (tmp_path / "ad").write_text("RequestGpus=1")
    assert read_one_ad(DISK, str(tmp_path / "ad"), DEFAULT_VERSION).ad.text("requestgpus") == "1"
    assert one_ad_in_text("[ ]\n", "ad", DEFAULT_VERSION).entries == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "ad: holds no ad"), ("A=1\n\nA=2", "ad:3: a second ad"), ("A=1\nB=(\n", "ad:2: the value of B")],
)
def test_not_one_ad(text, message):
    with pytest.raises(InputError, match=message):
        one_ad_in_text(text, "ad", DEFAULT_VERSION)


@st.composite
def damaged_files(draw):
    data = draw(st.sampled_from(list(SAVED_AS.values())))(fixture(draw(st.sampled_from(FORMS))))
    marks = st.sampled_from([*(bytes([each]) for each in b"\"'\\[]{}<>\n;=\xff"), b"\\ud800", b"</c>", b"/*"])
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        data = data[:start] + draw(marks | st.binary(max_size=3)) + data[start + draw(st.integers(0, 30)) :]
    return data


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(damaged_files() | st.binary())
def test_any_bytes_give_printable_ads_or_an_input_error(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(data)
    try:
        records = list(AdFile(DISK, str(path), DEFAULT_VERSION))
    except InputError as error:
        assert error.path == str(path)
        return
    for record in records:
        if isinstance(record, AdRecord):
            AdWriter(DEFAULT_VERSION).write(record.ad, io.BytesIO())
        else:
            assert record.error.line >= 1


def test_text_keeps_bytes_that_are_not_utf8():
    (record,) = ads_in_text('A = "caf\udce9"', "ads", DEFAULT_VERSION)
    stream = io.BytesIO()
    AdWriter(DEFAULT_VERSION).write(record.ad, stream)
    assert stream.getvalue() == b'A = "caf\xe9"\n\n'
