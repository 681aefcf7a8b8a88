"""Typing into the server's parts, in-process."""

import gc
from pathlib import Path

import pytest
from lsprotocol import types

from condorlint.config.options import Purpose
from condorlint.project.request import Request
from condorlint.server.actions import quick_fixes
from condorlint.server.buffers import Buffer, Snapshot
from condorlint.server.diagnostics import reports_on
from condorlint.server.navigation import Caret
from condorlint.source.files import SourceFile
from condorlint.source.local_disk import LocalDisk

ROUTED = """use ROLE : Submit
if defined X
  N = $INT(X:2) \\
    + 1
endif
JOB_ROUTER_ROUTE_NAMES = A
JOB_ROUTER_ROUTE_A @=end
  v = "é"
  SET B size($(v))
@end
"""
TEXTS = {
    "condor_config": ROUTED,
    "config.d/10-a.conf.j2": "{% if a %}\nSTART = {{ b | default(1) }}\n{% endif %}\n",
    "a.sh": "cat > /etc/condor/config.d/a <<E\nRANK = \\$(A)\nE\n",
}


def snapshot_of(path: Path, text):
    buffer = Buffer(path.as_uri(), str(path), text, 0)
    return Snapshot(
        {buffer.uri: buffer}, Request(Purpose.CHECK, LocalDisk(path.parent)), [], "utf-16"
    ), buffer


def ask_everything(path, text, *, with_actions):
    """Return the report on `text`, after asking each question at its end."""
    snapshot, buffer = snapshot_of(path, text)
    end = snapshot.positions(buffer).position(len(text))
    report = reports_on(snapshot, [buffer])[buffer.uri]
    if not report.obstacles:
        caret = Caret(snapshot, buffer, end)
        caret.hover(), caret.definitions(), caret.references(with_definitions=True), caret.completions()
        if with_actions:
            quick_fixes(snapshot, buffer, types.Range(end, end))
    return report


@pytest.mark.parametrize("name", TEXTS)
def test_a_half_typed_text_gets_answers_inside_that_text(tmp_path, name):
    text = TEXTS[name]
    for size in range(0, len(text) + 1, 5):
        report = ask_everything(tmp_path / name, text[:size], with_actions=size % 20 == 0)
        assert all(each.range.end.line <= text.count("\n", 0, size) for each in report.diagnostics)


def test_earlier_versions_of_a_file_are_not_kept(tmp_path):
    for number in range(20):
        snapshot, buffer = snapshot_of(tmp_path / "condor_config", f"{ROUTED}# version {number}\n")
        reports_on(snapshot, [buffer])
    gc.collect()
    kept = [each for each in gc.get_objects() if type(each) is SourceFile and each.real_path == buffer.path]
    assert len(kept) <= 1
