"""Suppression comments and baselines."""

import pytest

from tests.loading import write_files
from tests.running import findings_in, run


def lines_with_findings(text):
    return [each["line"] for each in findings_in(text, "--ignore", "suppressions")]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (
            "# condorlint: ignore[matchmaking] why\nAPPEND_RANK = 1 + \\\n QDate\nDEFAULT_RANK = QDate\n",
            [4],
        ),
        ("#condorlint:ignore[matchmaking]\n\n# more words\nAPPEND_RANK = QDate - time()\n", []),
        ("# condorlint: ignore[macros]\nAPPEND_RANK = QDate\n", [2]),
        (
            "APPEND_RANK = QDate\nDEFAULT_RANK = QDate\n# condorlint: ignore-file[macros, matchmaking]\n",
            [],
        ),
        ("# condorlint: ignore[matchmaking]\nAPPEND_RANK @=end\n1 +\nQDate\n@end\n", []),
        ("APPEND_RANK @=end\n# condorlint: ignore[matchmaking]\nQDate +\nProcId\n@end\n", [4]),
        ("# condorlint: ignore[trailing-comment]\nSTART = true # the lesser findings stay away too\n", []),
    ],
)
def test_what_a_comment_covers(text, left):
    assert lines_with_findings(text) == left


def test_a_comment_is_stale_only_if_no_site_needs_it(tmp_path):
    sites = '[site.a]\nconfig = ["shared", "a"]\n[site.b]\nconfig = ["shared", "b"]\n'
    shared = "# condorlint: ignore[per-job-requirement]\nAPPEND_RANK = $(AGE)\n"
    write_files(
        tmp_path, {".condorlint.toml": sites, "shared": shared, "a": "AGE = QDate\n", "b": "AGE = Cpus\n"}
    )
    assert run("check", "--format", "concise", cwd=tmp_path).out == ""
    write_files(tmp_path, {"a": "AGE = Memory\n"})
    assert "info[unused-suppression]" in run("check", "--format", "concise", cwd=tmp_path).out


OLD = "APPEND_RANK = QDate\nUSE_SHARED_PORT = yes\n"


def new_findings(folder, *args, cwd=None):
    report = run(
        "check", "--baseline", folder / "base.json", "--format", "json", *args, cwd=cwd or folder
    ).json
    return [(each["rule"], each["line"]) for each in report["findings"]]


@pytest.fixture
def accepted(tmp_path):
    write_files(tmp_path, {"config.d/site": OLD, ".git/HEAD": ""})
    assert run("check", "--write-baseline", "base.json", cwd=tmp_path).status == 0
    return tmp_path


def test_writing_a_baseline_replaces_only_a_baseline(accepted):
    refused = run("check", "--write-baseline", "config.d/site", cwd=accepted)
    assert (refused.status, (accepted / "config.d/site").read_text()) == (2, OLD)
    assert "config.d/site: is not a baseline" in refused.err

    baseline = accepted / "base.json"
    whole = baseline.read_text()
    baseline.write_text(f"<<<<<<< HEAD\n{whole}")
    assert run("check", "--write-baseline", "base.json", cwd=accepted).status == 0
    assert baseline.read_text() == whole


def test_a_baseline_survives_moved_and_respaced_lines(accepted):
    write_files(
        accepted,
        {"config.d/site": "# new\n\nUSE_SHARED_PORT=yes\nNUM_CPUS = 4\n  APPEND_RANK = 1 +  QDate\n"},
    )
    assert new_findings(accepted) == []
    assert new_findings(accepted, ".", cwd=accepted / "config.d") == []


def test_a_baseline_still_reports_what_is_new(accepted):
    write_files(accepted, {"config.d/site": "DEFAULT_RANK = QDate\nENABLE_URL_TRANSFERS = yes\n" + OLD})
    assert new_findings(accepted) == [("per-job-requirement", 1), ("invalid-value", 2)]


def test_the_settings_can_name_the_baseline(accepted):
    write_files(accepted, {".condorlint.toml": 'baseline = "base.json"\n'})
    result = run("check", cwd=accepted)
    assert result.status == 0
    assert "2 in the baseline" in " ".join(result.out.split())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{\n<<<<<<< HEAD\n", "base.json:2: is not valid JSON"),
        ("[]", "is not a baseline"),
        ('{"condorlint_baseline": 2}', "needs a newer"),
    ],
)
def test_a_bad_baseline_is_named(accepted, text, message):
    write_files(accepted, {"base.json": text})
    result = run("check", "--baseline", "base.json", cwd=accepted)
    assert result.status == 2
    assert message in result.err
