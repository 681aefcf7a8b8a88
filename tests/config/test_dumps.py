"""Dumps in each form. The samples are cut from what 25.14.1 prints."""

import subprocess

import pytest

from condorlint.catalog.defaults import defaults
from condorlint.catalog.version import parse_version
from condorlint.config.dumps import Dump
from condorlint.source.files import SourceFile
from condorlint.source.holes import has_hole
from tests.loading import config_of, write_files
from tests.real import real_program
from tests.running import run

MACHINE = "# Configuration from machine: node1\n"
SCHEDD = "# Configuration from schedd on node1 <127.0.0.1:9618>\n"
SUMMARY = "# {} $CondorVersion: {} 2026-10-16 $\n#  at node1 <127.0.0.1:9618>\n\n"
EXPANDED = """\
BIN = /usr/bin
CONDOR_VERSION = 25.14.1
JOB_TRANSFORM_NAMES = Tag
JOB_TRANSFORM_Tag @=end
   if
   SET RequestMemory max({, 128})
   endif
@end
LIB = /usr/lib
RELEASE_DIR = /usr
SBIN = /usr/sbin
START = ifthenelse(
        TARGET.Owner ?: "" ,
Memory == 1, false
    )
STARTER_JOB_ENVIRONMENT = "B=a$(b)"
"""
VERBOSE = """\
CONDOR_VERSION = 25.14.1
 # at: <Default>
 # expanded: 25.14.1
MAX_JOBS_RUNNING = $(LIMIT)
 # at: /etc/condor/config.d/50.conf, line 2
 # expanded: ifthenelse(
        MappingMethod ?: false,
        1, 2)
 # default: 10000
NEGOTIATOR_INTERVAL = 60
 # at: /etc/condor/config.d/50.conf, line 3
 # expanded: 60
"""
EXPANDED_VERBOSE = """\
CONDOR_VERSION = 25.14.1
 # at: <Default>
 # raw: 25.14.1
JOB_TRANSFORM_NAMES = Tag
 # at: /etc/condor/config.d/50.conf, line 1
 # raw: Tag
JOB_TRANSFORM_Tag @=end
   SET Who ""
   SET RequestMemory max({, 128})
@end
 # at: /etc/condor/config.d/50.conf, line 2
 # raw:
 #     SET Who "$(MY.Owner)"
 #     SET RequestMemory max({$(MY.RequestMemory), 128})
"""


def check(tmp_path, text, *args):
    write_files(tmp_path, {"dump.txt": text})
    return run("check", "dump.txt", "--format", "json", *args, cwd=tmp_path)


def whole_dump(version, **values):
    knobs = {**defaults(parse_version(version)), **values}
    lines = (
        f"{name} @=end\n{text}\n@end\n" if "\n" in text else f"{name} = {text}\n"
        for name, text in knobs.items()
    )
    return MACHINE + "".join(lines)


@pytest.mark.parametrize("heading", [MACHINE, SCHEDD])
@pytest.mark.parametrize("body", [EXPANDED, VERBOSE, EXPANDED_VERBOSE])
def test_each_form_passes_at_the_version_that_it_states(tmp_path, heading, body):
    report = check(tmp_path, heading + body).json
    assert (report["findings"], report["htcondor_versions"]) == ([], ["25.14.1"])


@pytest.mark.parametrize("asked", ["condor_config_val", "SCHEDD"])
def test_a_summary_names_no_further_files(tmp_path, asked):
    text = SUMMARY.format(asked, "23.0.3") + "LOCAL_CONFIG_DIR = /etc/condor/config.d\nANCESTOR_35 = 40:1:1\n"
    result = check(tmp_path, text)
    assert (result.json["findings"], result.json["htcondor_versions"], result.err) == ([], ["23.0.3"], "")


def test_a_chosen_version_wins(tmp_path):
    assert check(tmp_path, MACHINE + VERBOSE, "--htcondor-version", "24.0.1").json["htcondor_versions"] == [
        "24.0.1"
    ]
    write_files(tmp_path, {".condorlint.toml": 'htcondor-version = "23.0.3"\n'})
    assert check(tmp_path, MACHINE + VERBOSE).json["htcondor_versions"] == ["23.0.3"]


@pytest.mark.parametrize(("stated", "used"), [("8.8.5", "10.0.9"), ("99.0.1", "25.14.1")])
def test_an_unsupported_version_is_read_as_the_nearest(tmp_path, stated, used):
    result = check(tmp_path, SUMMARY.format("SCHEDD", stated))
    assert result.json["htcondor_versions"] == [used]
    assert f"is from HTCondor {stated}, which condorlint does not know" in result.err


@pytest.mark.parametrize(("args", "severity"), [([], "info"), (["--htcondor-version", "25.0.1"], "warning")])
def test_a_knob_that_an_old_dumps_own_version_reads_matters_only_for_an_upgrade(tmp_path, args, severity):
    dump = SUMMARY.format("SCHEDD", "8.8.5") + "GLEXEC_RETRIES = 5\n"
    (finding,) = check(tmp_path, dump, *args).json["findings"]
    assert (finding["rule"], finding["severity"]) == ("removed-knob", severity)


def test_a_fault_in_an_expanded_dump_is_still_found_on_its_line(tmp_path):
    (finding,) = check(tmp_path, MACHINE + EXPANDED.replace("== 1,", "== 1 2,")).json["findings"]
    assert (finding["rule"], finding["line"]) == ("expression-syntax", 15)


def test_expanded_values_are_not_expanded_again():
    config = config_of(MACHINE + EXPANDED, "25.14.1")
    assert config.value("STARTER_JOB_ENVIRONMENT").text == '"B=a$(b)"'


def test_an_expanded_transform_is_unknown_unless_the_raw_one_is_given(tmp_path):
    assert has_hole(config_of(MACHINE + EXPANDED, "25.14.1").raw("JOB_TRANSFORM_Tag").text)
    assert "-expand, which spoils JOB_TRANSFORM_Tag" in check(tmp_path, MACHINE + EXPANDED).err
    raw = config_of(MACHINE + EXPANDED_VERBOSE, "25.14.1").raw("JOB_TRANSFORM_Tag").text
    assert raw == 'SET Who "$(MY.Owner)"\nSET RequestMemory max({$(MY.RequestMemory), 128})'


def test_a_dump_of_some_names_is_not_taken_for_expanded():
    lines = "".join(f"MAX_{name}_LOG = $(MAX_DEFAULT_LOG)\n" for name in ("STARTD", "STARTER", "SCHEDD"))
    assert config_of(MACHINE + lines).value("MAX_STARTD_LOG").text == "10 Mb"


def test_a_macro_added_to_an_expanded_dump_is_expanded():
    assert config_of(MACHINE + EXPANDED + "LOG = $(BIN)/log\n", "25.14.1").value("LOG").text == "/usr/bin/log"


def test_only_a_dump_with_all_defaults_is_complete():
    assert config_of(whole_dump("23.0.3"), "23.0.3", is_root=False).is_complete
    assert not config_of(MACHINE + VERBOSE, "25.14.1", is_root=False).is_complete


def test_listed_defaults_follow_a_change_of_version():
    config = config_of(whole_dump("23.0.3", MAX_JOBS_RUNNING="5"), "25.14.1")
    assert (config.is_set("UPDATE_SPREAD_TIME"), config.value("MAX_JOBS_RUNNING").text) == (False, "5")
    assert config_of(MACHINE + VERBOSE, "25.14.1").is_set("NEGOTIATOR_INTERVAL")  # A file set it.


def test_a_listed_default_still_overrides_an_earlier_line():
    text = f"{MACHINE}CONDOR_VERSION = 25.14.1\nNEGOTIATOR_INTERVAL = 5\nNEGOTIATOR_INTERVAL = 60\n"
    assert config_of(text, "25.14.1").value("NEGOTIATOR_INTERVAL").text == "60"


@pytest.mark.parametrize(("asked", "names"), [("SCHEDD", "Tag PelicanRetry"), ("condor_config_val", "Tag")])
def test_an_automatic_template_is_applied_once(asked, names):
    text = SUMMARY.format(asked, "25.14.1") + f"JOB_TRANSFORM_NAMES = {names}\n"
    config = config_of(text, "25.14.1", subsystem="SCHEDD")
    assert config.value("JOB_TRANSFORM_NAMES").text == "Tag PelicanRetry"


def test_what_the_packages_set_is_not_reported(tmp_path):
    write_files(tmp_path, {"condor_config": "CRED_STORE_DIR = /var/lib/condor/cred_dir\n"})
    result = run("check", "--complete", "--htcondor-version", "25.14", "--format", "json", cwd=tmp_path)
    assert result.json["findings"] == []


@pytest.mark.parametrize("version", ["23.0.3", "25.7.2"])
@pytest.mark.parametrize(
    "form", ["-dump", "-dump -verbose", "-dump -expand", "-dump -expand -verbose", "-summary"]
)
def test_real_dumps_pass(tmp_path, version, form):
    write_files(
        tmp_path, {"root": "RELEASE_DIR = /usr\nLOCAL_DIR = /var\nCONDOR_HOST = cm\nuse ROLE : Submit\n"}
    )
    command = [real_program("condor_config_val", version), *form.split()]
    dump = subprocess.check_output(
        command, env={"CONDOR_CONFIG": str(tmp_path / "root")}, text=True, timeout=60
    )
    report = check(tmp_path, dump).json
    assert (report["findings"], report["htcondor_versions"]) == ([], [version])


def test_a_file_made_from_a_dump_keeps_its_lines_and_states_no_version(tmp_path):
    text = (
        "# Ours\nCONDOR_VERSION = 23.0.3\nMAX_SHADOW_EXCEPTIONS = 5\n# Contributing configuration file(s):\n"
    )
    assert check(tmp_path, text).json["htcondor_versions"] == ["25.0.14"]
    assert config_of(text, "25.0").value("MAX_SHADOW_EXCEPTIONS").text == "5"


@pytest.mark.parametrize(("drawn", "is_default"), [("17", True), ("-17", True), ("17 + Slack", False)])
def test_an_expanded_default_may_hold_any_random_number(drawn, is_default):
    text = (
        "# Configuration from machine: node\n"
        "CONDOR_VERSION = 25.7.2\n"
        "LOG = /var/log\nSPOOL = /var/spool\nEXECUTE = /var/execute\n"
        f"PERIODIC_CHECKPOINT = ((time() - LastPeriodicCheckpoint)/60.0) > (180.0 + {drawn})\n"
    )
    assert ("PERIODIC_CHECKPOINT" in Dump(SourceFile("dump.txt", text)).built_in) is is_default
