import pytest

from condorlint.config.options import Purpose
from condorlint.project.request import Request
from condorlint.project.workspace import Workspace
from condorlint.source.local_disk import LocalDisk
from tests.loading import write_files
from tests.running import run

OWN = "JOB_ROUTER_POLLING_PERIOD = 30\n"
ROUTE = "JOB_ROUTER_ROUTE_NAMES = Mine $(JOB_ROUTER_ROUTE_NAMES)\nJOB_ROUTER_ROUTE_Mine = {}\n"
CE_ROOT = "LOCAL_CONFIG_DIR = /usr/share/condor-ce/config.d, /etc/condor-ce/config.d\n"
# A copy of the package in small, in words of our own.
PACKAGE = """\
LOCAL_CONFIG_FILE = /usr/share/condor-ce/condor_ce_router_defaults|
SYSTEM_PERIODIC_HOLD = JobStatus == 7
JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = Memory
JOB_ROUTER_TRANSFORM_Memory @=end
  EVALSET RequestMemory $(default_maxMemory:777)
@end
"""


def shown(folder, knob, *args):
    report = run("show", knob, "--format", "json", *args, cwd=folder).json
    assert "error" not in report, report
    return report["knobs"][knob]["value"]


def is_a_ce(folder, *args):
    return shown(folder, "JOB_ROUTER_NAME", *args) == "htcondor-ce"


def route_names(folder, *args):
    return [each["name"] for each in run("routes", "--format", "json", *args, cwd=folder).json["routes"]]


@pytest.mark.parametrize(
    ("path", "wanted"),
    [
        ("condor-ce/config.d/99-a.conf", True),
        ("etc/HTCondor-CE/99-a.conf", True),
        ("htcondor-ce/etc/condor/config.d/99-a.conf", False),
        ("condor/ce/condor-ce/99-a.conf", True),
        ("ce/config.d/99-a.conf", False),
        ("condor-central/99-a.conf", False),
    ],
)
def test_the_nearest_folder_that_is_named_after_htcondor_decides(tmp_path, path, wanted):
    write_files(tmp_path, {path: OWN})
    assert is_a_ce(tmp_path, "-c", path) == wanted


def test_the_name_of_a_checkout_counts_only_for_its_own_drop_ins(tmp_path):
    write_files(tmp_path / "htcondor-ce", {"config.d/99-a.conf": OWN, "worker/config.d/99-a.conf": OWN})
    assert is_a_ce(tmp_path / "htcondor-ce", "-c", "config.d")
    assert is_a_ce(tmp_path / "htcondor-ce/config.d", "-c", "99-a.conf")
    assert not is_a_ce(tmp_path / "htcondor-ce", "-c", "worker")


def test_flags_win_over_settings_and_settings_over_folders(tmp_path):
    settings = '[site.a]\nconfig = ["condor-ce"]\nce = false\n[site.b]\nconfig = ["b"]\nce = true\n'
    write_files(tmp_path, {".condorlint.toml": settings, "condor-ce/9.conf": OWN, "b/9.conf": OWN})
    assert [is_a_ce(tmp_path, "--site", name) for name in "ab"] == [False, True]
    assert is_a_ce(tmp_path, "--site", "a", "--ce")
    assert not is_a_ce(tmp_path, "--site", "b", "--no-ce")


def test_the_setting_is_a_boolean(tmp_path):
    write_files(tmp_path, {".condorlint.toml": '[site.a]\nconfig = ["a"]\nce = "yes"\n', "a/9.conf": OWN})
    result = run("check", cwd=tmp_path)
    assert result.status == 2
    assert ".condorlint.toml:3" in result.err


def test_a_version_before_23_is_refused_when_asked_for_and_not_inferred(tmp_path):
    write_files(tmp_path, {"condor-ce/9.conf": OWN})
    assert not is_a_ce(tmp_path, "-c", "condor-ce", "--htcondor-version", "10.0")
    result = run("check", ".", "--ce", "--htcondor-version", "10.0", cwd=tmp_path)
    assert (result.status, "from version 23" in result.err) == (2, True)


def test_a_root_that_never_reads_the_package_is_taken_as_it_is(tmp_path):
    write_files(tmp_path, {"condor-ce/condor_config": OWN})
    assert not is_a_ce(tmp_path, "-c", "condor-ce")


def test_the_model_stands_for_the_folder_that_the_ces_root_names(tmp_path):
    write_files(tmp_path, {"etc/condor-ce/condor_config": CE_ROOT, "etc/condor-ce/config.d/9.conf": OWN})
    site = Workspace(Request(Purpose.CHECK, LocalDisk(str(tmp_path)), ("etc/condor-ce",))).one_site()
    assert (site.is_ce, site.config.unread) == (True, [])


@pytest.mark.parametrize(
    ("files", "version", "wanted"),
    [
        ({"02-ce-pbs.conf": OWN}, "25.0", ["PBS_Cluster"]),
        ({"02-ce-pbs.conf": OWN}, "23.0", ["Local_PBS"]),
        ({"9.conf": "JOB_ROUTER_ROUTE_NAMES = Condor_Pool\n"}, "24.0", ["Condor_Pool"]),
        ({"9.conf": ROUTE.format('GridResource = "batch lsf"')}, "25.0", ["Mine", "LSF_Cluster"]),
        ({"9.conf": ROUTE.format("UNIVERSE vanilla")}, "25.0", ["Mine", "Condor_Pool"]),
        ({"9.conf": ROUTE.format('GridResource = "arc a.example.org"')}, "25.0", ["Mine"]),
    ],
)
def test_the_files_tell_which_batch_system_brings_its_route(tmp_path, files, version, wanted):
    write_files(tmp_path / "config.d", files)
    assert route_names(tmp_path, "--ce", "--htcondor-version", version) == wanted


def test_a_policy_is_unknown_until_a_base_holds_it_and_the_generator_is_still_modelled(tmp_path):
    write_files(tmp_path, {"vendor/01-ce-router-defaults.conf": PACKAGE, "config.d/9.conf": OWN})
    assert shown(tmp_path, "SYSTEM_PERIODIC_HOLD", "--ce") == "HTCondor-CE's SYSTEM_PERIODIC_HOLD"
    copy = ("--ce", "--base", "vendor")
    assert shown(tmp_path, "SYSTEM_PERIODIC_HOLD", *copy) == "JobStatus == 7"
    assert shown(tmp_path, "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES", *copy) == "Memory Env"
    assert run("check", "--format", "json", *copy, cwd=tmp_path).json["unread"] == []


def test_saved_output_of_the_generator_is_read_after_the_sites_files(tmp_path):
    knob = "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES"
    saved = f"{knob} = $({knob}) Env\nJOB_ROUTER_DEFAULTS_GENERATED @=end\n[ ]\n@end\n"
    files = {"vendor/01-ce-router-defaults.conf": PACKAGE, "vendor/zz.conf": saved}
    write_files(tmp_path, {**files, "config.d/9.conf": f"{knob} = $({knob}) Own\n"})
    assert shown(tmp_path, knob, "--ce", "--base", "vendor") == "Memory Own Env"


def test_a_site_that_replaces_the_generator_loses_its_output(tmp_path):
    write_files(tmp_path, {"config.d/9.conf": "LOCAL_CONFIG_FILE =\n"})
    assert shown(tmp_path, "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES", "--ce").endswith("OnExitHold")


# `run` moves the two roots, so that no test reads those of this host.
HOST = {
    "no-host/condor_config": "JOB_ROUTER_NAME = batch\n",
    "no-host/ce/condor_config": CE_ROOT,
    "etc/condor-ce/config.d/9.conf": "JOB_ROUTER_NAME = ce\n",
    "usr/share/condor-ce/config.d/01-ce-router-defaults.conf": PACKAGE,
}


def test_on_a_ce_host_the_flag_means_its_own_configuration_and_plain_commands_hint_at_it(tmp_path):
    write_files(tmp_path / "stage", HOST)
    (tmp_path / "empty").mkdir()
    stage = ("--root", "../stage")
    assert shown(tmp_path / "empty", "JOB_ROUTER_NAME", *stage, "--ce") == "ce"
    assert shown(tmp_path / "empty", "SYSTEM_PERIODIC_HOLD", *stage, "--ce") == "JobStatus == 7"
    for command in (("show", "JOB_ROUTER_NAME"), ("check",)):
        plain, quiet = (run(*command, *stage, *flag, cwd=tmp_path / "empty") for flag in ((), ("--no-ce",)))
        assert "also has an HTCondor-CE; --ce reads" in plain.err
        assert "HTCondor-CE" not in quiet.err


def test_the_flag_on_a_host_without_a_ce_is_an_error(tmp_path):
    result = run("routes", "--ce", cwd=tmp_path)
    assert (result.status, "name them with -c" in result.err) == (2, True)


def test_diff_shows_nothing_of_a_batch_system_that_is_only_guessed(tmp_path):
    route = "JOB_ROUTER_ROUTE_NAMES = A\nJOB_ROUTER_ROUTE_A = {}\n"
    write_files(
        tmp_path, {"a": route.format("UNIVERSE vanilla"), "b": route.format('GridResource = "batch pbs"')}
    )
    result = run("diff", "a", "b", "--ce", cwd=tmp_path)
    assert result.status == 1
    assert not any(name in result.out for name in ("SCHEDD2", "Condor_Pool", "PBS_Cluster", "AcctGroup"))


@pytest.mark.parametrize("version", ["23.0", "23.8", "24.0", "25.0"])
def test_what_the_package_defines_and_reads_raises_no_alarm(tmp_path, version):
    site = """\
SYSTEM_PERIODIC_HOLD = $(HOLD_CLAUSE_1) || NumJobStarts > 5
ROUTED_JOB_MAX_TIME = 2880
HTCONDORCE_VIEW_PORT = 8080
DAEMON_LIST = $(DAEMON_LIST) CEVIEW
ALLOW_WRITE = $(ALLOW_WRITE) ops@example.org
JOB_ROUTER_ROUTE_NAMES = Local
JOB_ROUTER_ROUTE_Local @=end
  TargetUniverse = 5
  default_pilot_job_env = "A=$(PORT)"
@end
JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES = $(JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES) UidAcctGroup
JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = $(JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES) Late
JOB_ROUTER_TRANSFORM_Late @=end
  if $(test_want_whole_node)
    EVALSET SoftLimit 2 * OriginalMemory
  endif
@end
"""
    write_files(tmp_path, {"config.d/9.conf": site})
    args = ("--ce", "--complete", "--htcondor-version", version, "--format", "json")
    assert run("check", *args, cwd=tmp_path).json["findings"] == []


def test_a_slip_in_one_of_the_packages_names_is_found(tmp_path):
    write_files(tmp_path, {"condor-ce/config.d/9.conf": "COMPELTED_JOB_EXPIRATION = 3\n"})
    assert "COMPLETED_JOB_EXPIRATION" in run("check", ".", cwd=tmp_path).out


def doubts_about_a_job(folder, *args):
    args = ("explain-route", "-", "--ce", "--format", "json", *args)
    return run(*args, cwd=folder, stdin='[ Owner = "a" ]').json["depends_on"]


def test_only_a_job_that_gets_to_a_guessed_route_is_in_doubt(tmp_path):
    route = 'JOB_ROUTER_ROUTE_Mine = GridResource = "batch pbs"\nJOB_ROUTER_ROUTE_NAMES = {}\n'
    write_files(tmp_path, {"config.d/9.conf": route.format("Mine $(JOB_ROUTER_ROUTE_NAMES)")})
    assert doubts_about_a_job(tmp_path) == []
    write_files(tmp_path, {"config.d/9.conf": route.format("$(JOB_ROUTER_ROUTE_NAMES) Mine")})
    assert "PBS_Cluster being installed" in doubts_about_a_job(tmp_path)[0]
    write_files(tmp_path, {"config.d/02-ce-pbs.conf": OWN})
    assert doubts_about_a_job(tmp_path) == []


def test_variables_that_a_copy_of_the_package_may_do_without_cast_no_doubt(tmp_path):
    files = {"vendor/01-ce-router-defaults.conf": PACKAGE + "JOB_ROUTER_SOURCE_JOB_CONSTRAINT = true\n"}
    write_files(tmp_path, {**files, "config.d/9.conf": "JOB_ROUTER_ROUTE_NAMES = Condor_Pool\n"})
    assert doubts_about_a_job(tmp_path, "--base", "vendor") == []


def test_a_policy_test_can_say_that_its_files_are_a_ces(tmp_path):
    test = (
        'config = ["a.conf"]\nce = true\n[[test]]\njob = ""\nexpect.attributes = { RequestMemory = "2000" }\n'
    )
    write_files(tmp_path, {"a.conf": "JOB_ROUTER_ROUTE_NAMES = Condor_Pool\n", "a.condortest.toml": test})
    assert [run("test", *flag, cwd=tmp_path).status for flag in ((), ("--no-ce",))] == [0, 1]


def test_a_copy_of_a_stock_transform_is_used_and_the_rules_still_hold(tmp_path):
    stock = PACKAGE.replace(
        "$(default_maxMemory:777)", "maxMemory ?: $(default_maxMemory:777)\n  SET JobMemory 1"
    )
    site = "JOB_ROUTER_ROUTE_NAMES = A\nJOB_ROUTER_ROUTE_A @=end\nREQUIREMENTS true\nTargetUniverse = 5\n"
    files = {
        "vendor/01-ce-router-defaults.conf": stock,
        "config.d/9.conf": f"{site}SET RequestMemory 9\n@end\n",
    }
    write_files(tmp_path, files)
    copy = ("--ce", "--base", "vendor", "--format", "json")
    job = run("explain-route", "-", *copy, cwd=tmp_path, stdin='[ Owner = "a" ]').json["jobs"][0]
    assert job["ad"]["RequestMemory"] == "777"
    assert [each["rule"] for each in run("check", *copy, cwd=tmp_path).json["findings"]] == [
        "ce-overwritten-edit"
    ]
