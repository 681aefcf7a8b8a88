"""The sites of one pool must agree on how to connect."""

import pytest

from tests.loading import write_files
from tests.running import run

SETTINGS = '[site.cm]\nconfig = ["cm.conf"]\n[site.wn]\nconfig = ["wn.conf"]\n'


def mismatches(folder, manager, worker):
    start = "use SECURITY : Strong\nuse ROLE : {}\nSEC_DEFAULT_AUTHENTICATION_METHODS = {}\n"
    files = {"cm.conf": start.format("CentralManager", manager), "wn.conf": start.format("Execute", worker)}
    write_files(folder, {".condorlint.toml": SETTINGS, **files})
    return run("check", "--select", "security-mismatch", "--format", "json", cwd=folder).json["findings"]


def test_a_method_in_common_is_enough(tmp_path):
    assert mismatches(tmp_path, "FS, IDTOKENS, SSL", "FS, TOKEN") == []


@pytest.mark.parametrize(
    ("worker", "words"), [("PASSWORD", "offers PASSWORD"), ("FS", "only within one host")]
)
def test_a_worker_without_the_managers_methods_cannot_advertise(tmp_path, worker, words):
    (finding,) = mismatches(tmp_path, "FS, IDTOKENS", worker)
    assert (finding["path"], finding["line"]) == ("wn.conf", 3)
    assert "the startd and the collector of site `cm` cannot agree" in finding["message"]
    assert words in finding["message"]
