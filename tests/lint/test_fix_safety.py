"""A fix is safe only once it is proved for every site, and no fix may do harm."""

import errno
import os

import pytest

from condorlint.lint.findings import Fix
from condorlint.lint.safety import passing
from condorlint.source.edits import Edit
from tests.loading import write_files
from tests.running import run

UNSAFE = ["--fix", "--unsafe-fixes"]
TWO_SITES = "[site.a]\nconfig = ['shared.conf', 'a.conf']\n[site.b]\nconfig = ['shared.conf', 'b.conf']\n"
OLD_LIST = 'Team = "x"\nSUBMIT_EXPRS = Team\n'
CLOCK_MACRO = "NOW = CurrentTime\nSYSTEM_PERIODIC_REMOVE = $(NOW) - QDate > 5\n"


def safety(folder, *args):
    found = run("check", "--format", "json", *args, cwd=folder).json["findings"]
    return [each["fix"]["safe"] for each in found if each["fix"]]


def after_fix(folder, name, *args):
    run("check", "--fix", *args, cwd=folder)
    return (folder / name).read_text()


def route(line):
    return f"JOB_ROUTER_ROUTE_NAMES = R\nJOB_ROUTER_ROUTE_R @=end\n  UNIVERSE vanilla\n  {line}\n@end\n"


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (OLD_LIST, "EXPRS", "ATTRS"),
        (OLD_LIST.replace("SUBMIT", "SUBMIT.SUBMIT"), "EXPRS", "ATTRS"),
        (CLOCK_MACRO, "CurrentTime", "time()"),
        ("Age = CurrentTime - DaemonStartTime\nSTARTD_ATTRS = Age\n", "CurrentTime", "time()"),
        ("STARTD.START = CurrentTime > 5\n", "CurrentTime", "time()"),
        ("if $(IsWindows:false)\n  START = CurrentTime > 5\nendif\n", "CurrentTime", "time()"),
        (route("REQUIREMENTS CurrentTime - QDate > 5"), "CurrentTime", "time()"),
        (route("SET Age CurrentTime - QDate"), "CurrentTime", "time()"),
        (route("EVALSET Age (1 + 2));"), "));", ")"),
        ("NUM_CPUS : 4\nthis is no statement\n", " : ", " = "),
    ],
)
def test_a_respelling_is_proved_safe(tmp_path, text, old, new):
    write_files(tmp_path, {"condor_config": text})
    assert safety(tmp_path) == [True]
    assert after_fix(tmp_path, "condor_config") == text.replace(old, new)


def test_a_respelling_in_bracketed_routes_is_proved_safe(tmp_path):
    text = (
        'JOB_ROUTER_ENTRIES = [name="A"; TargetUniverse=5] [name="B"; TargetUniverse=5; set_T=CurrentTime]\n'
    )
    write_files(tmp_path, {"condor_config": text})
    fixed = after_fix(tmp_path, "condor_config", "--htcondor-version", "23.0")
    assert fixed == text.replace("CurrentTime", "time()")


OTHER_USES = [
    (OLD_LIST, 'Site = "y"\nSUBMIT_ATTRS = Site\n'),
    (OLD_LIST, "SCHEDD_ATTRS = $(SUBMIT_EXPRS)\n"),
    (OLD_LIST, "if defined SUBMIT_EXPRS\n  NUM_CPUS = 4\nendif\n"),
    (OLD_LIST, 'Site = "y"\nSUBMIT_EXPRS = Site\n'),
    ("Team = 1\nSTARTD_EXPRS = Team\n", "SLOT1_Team = 2\n"),
    (CLOCK_MACRO, "START = MY.$(NOW) > 5\n"),
    (CLOCK_MACRO, 'SYSTEM_PERIODIC_HOLD = false\nSYSTEM_PERIODIC_HOLD_REASON = "by $(NOW)"\n'),
    (CLOCK_MACRO, "SCHEDD.SCHEDD_ARGS = -x $(NOW)\n"),
    (CLOCK_MACRO, "if $(IsWindows:false)\n  START = MY.$(NOW) > 5\nendif\n"),
    (CLOCK_MACRO, route("COPY Then $(NOW)")),
    (CLOCK_MACRO, "CurrentTime = 5\nSTARTD_ATTRS = CurrentTime\n"),
]


@pytest.mark.parametrize("args", [[], ["--site", "a"], ["--skip-unrecognised", "shared.conf"]])
@pytest.mark.parametrize(("shared", "other"), OTHER_USES)
def test_a_fix_that_changes_another_site_is_not_safe(tmp_path, shared, other, args):
    files = {"shared.conf": shared, "a.conf": "", "b.conf": other}
    write_files(tmp_path, {".condorlint.toml": TWO_SITES, **files})
    assert True not in safety(tmp_path, *args)
    assert after_fix(tmp_path, "shared.conf", *args) == shared
    write_files(tmp_path, {"b.conf": ""})
    assert after_fix(tmp_path, "shared.conf", *args) != shared


def test_another_root_that_includes_the_file_counts_too(tmp_path):
    include = "include : $(CONFIG_ROOT)/../common\n"
    roots = {"a/condor_config": include, "b/condor_config": include + "START = MY.$(NOW) > 5\n"}
    write_files(tmp_path, {"common": CLOCK_MACRO, **roots})
    assert after_fix(tmp_path, "common", "a") == CLOCK_MACRO
    (tmp_path / "b/condor_config").unlink()
    assert "time()" in after_fix(tmp_path, "common", "a")


def test_only_the_unproved_fix_is_left_out(tmp_path):
    text = CLOCK_MACRO + "START = MY.$(NOW) > 5\nRANK = CurrentTime\nNUM_CPUS : 4\n"
    write_files(tmp_path, {"condor_config": text})
    assert safety(tmp_path) == [False, True, True]
    assert after_fix(tmp_path, "condor_config") == text.replace(
        "RANK = CurrentTime", "RANK = time()"
    ).replace(" : ", " = ")


def test_a_fragments_macro_may_be_used_out_of_view(tmp_path):
    write_files(tmp_path, {"site.conf": CLOCK_MACRO + "RANK = CurrentTime\n"})
    assert safety(tmp_path, "site.conf") == [False, True]


@pytest.mark.parametrize("name", ["vars.yml", "vars.yaml.j2", "all", "other.conf", "config.d/x.yml"])
@pytest.mark.parametrize("args", [["--fix"], UNSAFE])
def test_a_named_file_in_another_language_is_not_edited(tmp_path, name, args):
    text = "user: condor\nport: 9618\n"
    write_files(tmp_path, {name: text})
    result = run("check", name, *args, cwd=tmp_path)
    assert (tmp_path / name).read_text() == text
    if ".y" in name:  # YAML is searched for blocks, and this has none.
        assert f"no HTCondor configuration found in {name}" in result.err
    else:
        assert f"{name} is not fixed: it does not look like HTCondor configuration" in result.err
        assert safety(tmp_path, name) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [("site.conf", "NUM_CPUS : 4\n"), ("tmpx8f3", "NUM_SLOTS = 1\nMEMORY : 4\n"), ("config.d/x", "A : 4\n")],
)
def test_a_named_file_of_configuration_is(tmp_path, name, text):
    write_files(tmp_path, {name: text})
    assert after_fix(tmp_path, name, name) == text.replace(" : ", " = ")


@pytest.mark.parametrize("args", [[], ["--site", "a"], ["--select", "unknown-knob"]])
def test_a_likely_repair_that_breaks_any_site_is_taken_back(tmp_path, args):
    shared = "MAX_JOBS_RUNING = $(CAP)\nMAX_JOBS_SUBMITED = 5\n"
    files = {"shared.conf": shared, "a.conf": "CAP = 5\n", "b.conf": "CAP = lots\n"}
    write_files(tmp_path, {".condorlint.toml": TWO_SITES, **files})
    result = run("check", *UNSAFE, *args, cwd=tmp_path)
    assert (tmp_path / "shared.conf").read_text() == shared.replace("SUBMITED", "SUBMITTED")
    assert "shared.conf:1: unknown-knob is not fixed: its fix would leave an error in site b: " in result.err


def test_an_error_that_a_fix_uncovers_is_fixed_with_it(tmp_path):
    write_files(tmp_path, {"condor_config": "USE_SHARED_PROT = yes\n"})
    assert after_fix(tmp_path, "condor_config", "--unsafe-fixes") == "USE_SHARED_PORT = true\n"


def test_words_that_are_glued_across_a_comment_are_parted(tmp_path):
    write_files(tmp_path, {"condor_config": "ALLOW_READ = a\\\n  # b \\\n  c\n"})
    assert after_fix(tmp_path, "condor_config", "--unsafe-fixes") == "ALLOW_READ = a \\\n  # b \\\n  c\n"


@pytest.mark.parametrize(
    ("replacement", "reason"), [(": ", "its fix does not cure it"), (" :", "each fix calls for another")]
)
def test_a_fix_that_only_grows_the_file_is_taken_back(tmp_path, monkeypatch, replacement, reason):
    def faulty(span, *_, **__):
        return Fix("pad it", [Edit(span, replacement)])

    monkeypatch.setattr("condorlint.lint.rules.loading.replacing", faulty)
    write_files(tmp_path, {"condor_config": "NUM_CPUS : 4\nMAX_JOBS_RUNING = 5\n"})
    assert f"colon-assignment is not fixed: {reason}" in run("check", *UNSAFE, cwd=tmp_path).err
    assert (tmp_path / "condor_config").read_text() == "NUM_CPUS : 4\nMAX_JOBS_RUNNING = 5\n"


def test_a_file_with_merge_markers_is_left_alone_and_the_others_are_fixed(tmp_path):
    conflict = "MEMORY : 4\r\n<<<<<<< HEAD\r\nA = 1\r\n=======\r\nA = 2\r\n>>>>>>> theirs\r\n"
    write_files(tmp_path, {"condor_config": "NUM_CPUS : 4\ninclude : more\n", "more": conflict})
    assert "more is not fixed: it has merge conflict markers" in run("check", *UNSAFE, cwd=tmp_path).err
    assert (tmp_path / "more").read_bytes() == conflict.encode()
    assert (tmp_path / "condor_config").read_text().startswith("NUM_CPUS = 4")


def test_a_read_only_file_is_left_alone(tmp_path):
    write_files(tmp_path, {"condor_config": "NUM_CPUS : 4\ninclude : more\n", "more": "MEMORY : 4\n"})
    (tmp_path / "more").chmod(0o444)
    assert "+MEMORY = 4" in run("check", "--diff", cwd=tmp_path).out
    result = run("check", "--fix", "--format", "json", cwd=tmp_path)
    assert (result.status, result.err) == (1, "note: more is not fixed: it is read-only\n")
    assert (result.json["fixed"], (tmp_path / "more").read_text()) == (1, "MEMORY : 4\n")


def test_a_failed_write_names_the_files_that_were_already_fixed(tmp_path, monkeypatch):
    def replace(draft, target, original=os.replace):
        if target.endswith("more"):
            raise OSError(errno.ENOSPC, "No space left on device")
        original(draft, target)

    monkeypatch.setattr("os.replace", replace)
    write_files(tmp_path, {"condor_config": "NUM_CPUS : 4\ninclude : more\n", "more": "MEMORY : 4\n"})
    message = "error: more: cannot be written: No space left on device; already fixed: condor_config\n"
    assert run("check", "--fix", cwd=tmp_path)[::2] == (2, message)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["condor_config", "more"]


def test_halving_finds_every_item_to_blame():
    assert passing(range(20), lambda some: not {3, 17} & set(some)) == [
        n for n in range(20) if n not in (3, 17)
    ]
