"""Significant attributes, restarts and findings."""

import pytest

from tests.comparing import diff_of, routes, run_diff


def names(entries):
    return [each["name"] for each in entries]


def test_significant_attributes_gained_and_lost():
    report = diff_of("START = TARGET.Old\n", "START = TARGET.New\n")
    significant = report["significant_attributes"]
    assert (names(significant["gained"]), names(significant["lost"])) == (["New"], ["Old"])
    assert "new/condor_config:1" in significant["gained"][0]["chain"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("NUM_CPUS = 4", "NUM_CPUS = 8", [("NUM_CPUS", "restart")]),
        ("N = 4\nNUM_CPUS = $(N)", "N = 8\nNUM_CPUS = $(N)", [("NUM_CPUS", "restart")]),
        ("SLOT_TYPE_1 = cpus=1", "SLOT_TYPE_1 = cpus=2", [("SLOT_TYPE_1", "restart")]),
        ("", "DAGMAN_MAX_JOBS_IDLE = 7", [("DAGMAN_MAX_JOBS_IDLE", "new-jobs")]),
        ("", "START = TARGET.Mine", []),
        ("START = TARGET.Mine", "", [("Mine", "schedd-restart")]),
        ("ADD_SIGNIFICANT_ATTRIBUTES = Mine", "", [("Mine", "schedd-restart")]),
        ("START = TARGET.Mine", "REMOVE_SIGNIFICANT_ATTRIBUTES = Mine", []),
        ("START = TARGET.Mine", "SIGNIFICANT_ATTRIBUTES = Requirements", []),
        ("APPEND_REQUIREMENTS = QDate > 1", "", []),
    ],
)
def test_restarts(old, new, expected):
    report = diff_of(old + "\n", new + "\n")
    assert [(each["name"], each["need"]) for each in report["restart"]] == expected


def test_findings_gained_and_lost():
    broken = "START = (Cpus > 1\n"
    report = diff_of(routes(A="true") + broken, routes(A="true").replace("= A", "= A Missing"))
    gained, lost = report["findings"]["gained"], report["findings"]["lost"]
    assert [("Missing" in each["message"], each["path"]) for each in gained] == [(True, "new/condor_config")]
    assert [("START" in each["message"], each["path"]) for each in lost] == [(True, "old/condor_config")]


def test_finding_that_moves_or_is_reformatted_stays():
    report = diff_of("START = (Cpus>1\n", "NUM_CPUS = 1\n\nstart = ( Cpus > 1\n")
    assert report["findings"] == {"gained": [], "lost": []}


def test_a_suppression_loses_a_finding_but_is_no_difference():
    broken = "START = (Cpus > 1\n"
    (finding,) = diff_of("A = 1\n", broken)["findings"]["gained"]
    report = diff_of(broken, f"# condorlint: ignore[{finding['rule']}] known\n{broken}")
    assert (len(report["findings"]["lost"]), report["differs"]) == (1, False)


def test_finding_that_names_a_line_stays_when_that_line_moves():
    config = "CERTIFICATE_MAPFILE = $(CONFIG_ROOT)/map\nCERTIFICATE_MAPFILE_ASSUME_HASH_KEYS = true\n"
    lines = 'SSL /^.CN=a/ ann\nSSL "/CN=ab" bob\n'
    empty, old, new = ({"condor_config": config, "map": text} for text in ("", lines, "# moved\n" + lines))
    assert any("line 1" in each["message"] for each in diff_of(empty, old)["findings"]["gained"])
    assert diff_of(old, new)["findings"] == {"gained": [], "lost": []}


@pytest.mark.parametrize(("form", "heading"), [("rich", "[a, b] Knobs"), ("markdown", "### `a`, `b`: Knobs")])
def test_what_sites_share_is_shown_and_counted_once(form, heading):
    settings = "".join(f'[site.{name}]\nconfig = ["common.conf", "{name}.conf"]\n' for name in "abc")
    files = {".condorlint.toml": settings, "a.conf": "", "b.conf": "", "c.conf": "SIZE = $(SIZE)0\n"}
    old, new = ({**files, "common.conf": f"SIZE = {size}\n"} for size in (1, 2))
    text = run_diff(old, new, "--format", form).out
    assert heading in text and text.count("SIZE = 1 -> 2") == 1 and "SIZE = 10 -> 20" in text
    assert "Changes: 1 knob." in text
