import sys

import pytest

import condorlint
from tests.loading import write_files
from tests.threads import in_four_threads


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


def test_threads_get_the_results_of_one_thread(tmp_path):
    """No two expressions are alike, and the threads run first, so that no cache spares them a parse."""
    paths = [tmp_path / f"site{number}.conf" for number in range(8)]
    for number, path in enumerate(paths):
        tests = " && ".join(
            f"(Memory > {1000 * number + bound} || Cpus > {bound})" for bound in range(1, 200)
        )
        path.write_text(f"START = {tests}\nPREEMPT = KeyboardIdle > > {number}\n")
    found = in_four_threads(condorlint.check, paths)
    assert [[each.line for each in findings if each.severity == "error"] for findings in found] == [[2]] * 8
    assert found == [condorlint.check(path) for path in paths]


def test_threads_do_not_lower_the_recursion_limit_under_each_other(tmp_path):
    """Reading one of these patterns takes more than Python's usual stack."""
    paths = [tmp_path / f"site{number}.conf" for number in range(8)]
    for number, path in enumerate(paths):
        patterns = ("(" * 240 + f"a{number}b{length}" + ")" * 240 + "[" for length in range(4))
        path.write_text("START = " + " || ".join(f'regexp("{each}", Owner)' for each in patterns) + "\n")
    usual = sys.getrecursionlimit()
    found = in_four_threads(condorlint.check, paths)
    assert sys.getrecursionlimit() == usual
    assert [[each.rule for each in findings] for findings in found] == [["bad-pattern"] * 4] * 8


def test_nothing_else_is_exported():
    assert sorted(condorlint.__all__) == ["Finding", "InputError", "__version__", "check"]
    assert not hasattr(condorlint, "Workspace")
