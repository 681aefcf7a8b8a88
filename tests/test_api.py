import pytest

import condorlint
from tests.loading import write_files


def test_check(tmp_path, monkeypatch):
    write_files(tmp_path, {"site.conf": "\nAPPEND_RANK = QDate\nSPOOL = $(NOPE)/s\n"})
    monkeypatch.chdir(tmp_path)
    [finding] = condorlint.check("site.conf")
    assert isinstance(finding, condorlint.Finding)
    assert (finding.rule, finding.severity, finding.line, finding.column) == (
        "per-job-requirement",
        "warning",
        2,
        15,
    )
    found = condorlint.check(
        tmp_path / "site.conf", complete=True, ignore=["matchmaking"], htcondor_version="24.0"
    )
    assert [each.rule for each in found] == ["undefined-macro"]


def test_bad_input_raises(tmp_path):
    with pytest.raises(condorlint.InputError, match="cannot be read"):
        condorlint.check(tmp_path / "gone")


def test_nothing_else_is_exported():
    assert sorted(condorlint.__all__) == ["Finding", "InputError", "__version__", "check"]
    assert not hasattr(condorlint, "Workspace")
