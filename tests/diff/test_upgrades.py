"""`diff --to-version`: lines that stay the same and change their meaning, and built-in defaults."""

import pytest

from tests.comparing import diff_of, run_diff

UPGRADE = ("--htcondor-version", "23.0", "--to-version", "25.0")


def meanings(text, old="23.0", new="25.0", edited=None):
    return diff_of(text, edited or text, "--htcondor-version", old, "--to-version", new)["meanings"]


def transform(body):
    return f"JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T @=end\n{body}\n@end\n"


@pytest.mark.parametrize("form", ["rich", "markdown"])
def test_own_lines_come_first(form):
    text = "SYSTEM_PERIODIC_REMOVE = DiskUsage * 1024 > 10G\nSTART = TARGET.RequestMemory ?: 0 < 4096\n"
    out = run_diff(text, text, *UPGRADE, "--format", form, columns=200).out
    parts = [
        "Lines whose meaning changes",
        "DiskUsage * 1024 > 10G",
        "TARGET.RequestMemory ?: (0 < 4096)",
        "(TARGET.RequestMemory ?: 0) < 4096",
        "when TARGET.RequestMemory is 4096: 4096 -> false",
        "error[unit-suffix]",
        "that may change behaviour",
        "of paths",
    ]
    assert sorted(parts, key=out.index) == parts


@pytest.mark.parametrize(
    ("text", "old", "new", "kind", "line"),
    [
        ("MAX_JOBS_RUNNING = 10K\n", "23.0", "25.0", "syntax", 1),
        ("LIMIT = 2G\nSTART = Memory > $(LIMIT)\nRANK = Disk > $(LIMIT)\n", "23.0", "25.0", "syntax", 1),
        ("START = Busy ?: !Away\n", "23.0", "25.0", "syntax", 1),
        ("START = Memory > 2G\n", "25.0", "23.0", "syntax", 1),
        ("RANK = Prio ? : 1 + 2\n", "25.0", "25.14", "grouping", 1),
        (transform("SET RequestMemory RequestMemory ?: 100 * 2"), "23.0", "25.0", "grouping", 3),
        ('STARTD_ATTRS = Big\nBig = Memory > int("4G")\n', "23.0", "25.0", "value", 2),
        ('START = stringListMember("a", Groups)\n', "10.0.1", "23.0", "value", 1),
        ("RANK = 9223372036854775808\n", "23.0", "25.0", "value", 1),
        pytest.param(
            f"START = {' || '.join(f'Id == {n}' for n in range(450))}\n",
            "25.0",
            "25.14",
            "value",
            1,
            id="long",
        ),
        (transform("include ifexist : more"), "25.0.13", "25.0.14", "statement", 3),
        ("JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T = [ set_A = 1; ]\n", "25.0", "25.14", "statement", 2),
        (
            "SLOT_TYPE_1 = cpus=1 memory=1024, disk=10%\nNUM_SLOTS_TYPE_1 = 1\n",
            "25.0",
            "25.14",
            "slot-type",
            1,
        ),
        ("THINPOOL_BACKING_FILE = /disk.img\n", "23.0", "25.0", "knob", 1),
        ("SYSTEM_MAX_RELEASES = 3\n", "23.0", "25.0", "knob", 1),
    ],
)
def test_each_kind_is_found_once_on_its_line(text, old, new, kind, line):
    assert [(each["kind"], each["line"]) for each in meanings(text, old, new)] == [(kind, line)]


@pytest.mark.parametrize(
    "text",
    [
        "START = (TARGET.RequestMemory ?: 0) < 4096\n",
        "RANK = A ?: B ?: C\n",
        "RANK = random(10) + time()\n",
        "MAX_SCHEDD_LOG = 10M\n",
        "START = Memory > (\n",
        "UNUSED = 10G\n",
        "use POLICY : Desktop\nuse FEATURE : GPUs\n",
        "if version < 23.9\nSTART = Memory > 2G\nelse\nSTART = Memory > 2048\nendif\n",
        "if version >= 24.8\nSYSTEM_MAX_RELEASES = 3\nendif\n",
    ],
)
def test_lines_that_keep_their_meaning(text):
    assert meanings(text) == []


def test_a_line_that_is_mended_with_the_upgrade_is_not_listed():
    assert meanings("START = Memory > 2G\n", edited="START = Memory > 2 * 1024\n") == []


def test_the_example_gives_both_values():
    (change,) = meanings("RANK = Prio ?: 100 * 2\n")
    assert change["example"] == {"given": {"Prio": "100"}, "undefined": [], "old": "100", "new": "200"}


def test_a_secret_is_not_shown():
    text = "STARTD_ATTRS = SITE_SECRET\nSITE_SECRET = Code ?: 31337 * 2\n"
    out = run_diff(text, text, *UPGRADE).out
    assert "SITE_SECRET is grouped differently" in out
    assert "31337" not in out


def test_defaults_are_ranked_by_what_they_do():
    impacts = {each["name"]: each["impact"] for each in diff_of("A = 1\n", "A = 1\n", *UPGRADE)["knobs"]}
    wanted = {
        "MAX_SHADOW_EXCEPTIONS": "behaviour",
        "DISABLE_SWAP_FOR_JOB": "new-behaviour",
        "SYSTEM_VALID_SPOOL_FILES": "behaviour",
        "AUTH_SSL_AUTOGENERATE_CERTFILE": "path",
        "DOCKER_PAT_PRODUCER": "path",
        "CREDD_PORT": "inactive",
        "USE_PID_NAMESPACES": "inactive",
    }
    assert {name: impacts[name] for name in wanted} == wanted
    out = run_diff("A = 1\n", "A = 1\n", *UPGRADE, "-v").out
    assert sorted(wanted, key=out.index) == list(wanted)
