"""What a file is not, and which files of a folder go to one host."""

import pytest

from tests.loading import write_files
from tests.running import run

ANCHOR = {"config.d/10-pool.conf": "CONDOR_HOST = cm.example.org\n"}
BUILT_UP = "DAEMON_LIST = MASTER, SCHEDD\nDAEMON_LIST = $(DAEMON_LIST), JOB_ROUTER\n"
MANAGER = "DAEMON_LIST = MASTER, COLLECTOR, NEGOTIATOR\n"


@pytest.fixture
def check(tmp_path_factory):
    def checked(files, *args):
        folder = tmp_path_factory.mktemp("site")
        write_files(folder, files)
        return run("check", *(args or ["."]), "--format", "json", cwd=folder).json

    return checked


def found(report):
    return [(each["rule"], each["severity"], each["path"]) for each in report["findings"]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("vm_head", 'vm_type = kvm\nvm_memory = 512\n+Flavour = "small"\n'),
        ("condor/common.conf", "Rank = Memory\nRequirements = Cpus > 1\nMY.Project = $(Name)\n"),
        ("10-head", "request_cpus = 2\nlog = $(Cluster).log\n"),
        ("head", "UNIVERSE = vm\nVM_TYPE = kvm\n"),
        ("files/ntpd", "START=yes\n"),
        ("files/10-ntpd", 'START=no\nOPTIONS="-g -x"\n'),
        ("etc/default/condor", "NUM_CPUS=4\n"),
        ("condor/pool.env", "CONDOR_HOST=cm\nNUM_CPUS=4\n"),
        ("condor/site.conf", "export CONDOR_CONFIG=/opt/c\nCONDOR_HOST=cm\n"),
        ("router", "NETWORK_INTERFACE=eth0\nSSID='at home'\nCHANNEL=6 # the best\n"),
    ],
)
def test_a_look_alike_is_left_alone(check, name, text):
    assert check({**ANCHOR, name: text})["files"] == list(ANCHOR)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("worker", "CONDOR_HOST=cm\nDAEMON_LIST=MASTER,STARTD\n"),
        ("policy", "START=$(CPUIdle)\n"),
        ("vms", "VM_TYPE = kvm\nVM_MEMORY = 512\n"),
        ("10-policy.conf", "Rank = Memory\nMAX_JOBS_RUNNING = 4\n"),
        ("condor/policy.conf", "START=True\n"),
        ("config.d/20-tag.conf", '+Site = "North"\n'),
    ],
)
def test_configuration_in_a_like_style_is_still_found(check, name, text):
    assert name in check({**ANCHOR, name: text})["files"]


@pytest.mark.parametrize(
    ("name", "more", "args", "severity"),
    [
        ("limits", "", ["."], "warning"),
        ("limits", "", ["--skip-unrecognised", "limits"], "warning"),
        ("limits", "", ["limits"], "error"),
        ("limits", "use ROLE : Submit\n", ["."], "error"),
        ("limits", "NUM_CPUS = 4\nUID_DOMAIN = example.org\n", ["."], "error"),
        ("10-limits.conf", "", ["."], "error"),
    ],
)
def test_thin_evidence_raises_no_error(check, name, more, args, severity):
    report = check({name: f"{more}MAX_JOBS_RUNNING = lots\n"}, *args)
    assert found(report) == [("invalid-value", severity, name)]


@pytest.mark.parametrize(
    ("folder", "second", "rules"),
    [
        ("files/config.d", "30-manager", []),
        ("files/condor/config.d", "30-manager", []),
        ("config.d", "20-manager", []),
        ("config.d", "30-manager", ["overwritten-setting"]),
    ],
)
@pytest.mark.parametrize("has_root", [False, True])
@pytest.mark.parametrize("is_hook", [False, True])
def test_alternatives_do_not_overwrite_each_other(check, folder, second, rules, has_root, is_hook):
    files = {f"{folder}/20-access": BUILT_UP, f"{folder}/{second}": MANAGER}
    if has_root:
        files[folder.replace("config.d", "condor_config")] = "LOCAL_CONFIG_DIR = /etc/condor/config.d\n"
    report = check(files, *(["--skip-unrecognised", *files] if is_hook else []))
    assert [each[0] for each in found(report)] == rules
    assert (sorted(report["files"]), report["unread"]) == (sorted(files), [])


def test_each_alternative_is_checked_with_the_shared_files(check):
    files = {
        "files/config.d/10-shared": "MAX_JOBS_RUNNING = $(CAP)\nNUM_CPUS = few\n",
        "files/config.d/20-big": "CAP = lots\n",
        "files/config.d/30-small": "CAP = 4\n",
    }
    assert found(check(files)) == [
        ("invalid-value", "error", "files/config.d/10-shared"),
        ("invalid-value", "error", "files/config.d/20-big"),
    ]


@pytest.mark.parametrize(
    ("first", "rule"), [("START = (Cpus > 1", "expression-syntax"), ("NUM_CPUS = few", "invalid-value")]
)
@pytest.mark.parametrize("args", [["."], ["--complete", "config.d"]])
def test_a_value_that_a_sibling_replaces_is_a_warning(check, first, rule, args):
    report = check(
        {"config.d/10-a": f"{first}\n", "config.d/20-b": "START = Cpus > 1\nNUM_CPUS = 4\n"}, *args
    )
    assert found(report) == [(rule, "warning", "config.d/10-a")]
    assert report["findings"][0]["related"][-1]["path"] == "config.d/20-b"
    assert report["findings"][0]["effect"].startswith("on a host without the later setting")


def test_a_replaced_value_may_use_a_macro_that_the_later_file_empties(check):
    files = {
        "config.d/10-a": "OK = Cpus > 1\nSTART = $(OK) && Memory > 1\n",
        "config.d/20-b": "OK =\nSTART = Cpus > 2\n",
    }
    assert found(check(files)) == []


def test_a_sites_folder_reads_a_conf_file_without_a_knob_or_says_why_not(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    files = {
        ".condorlint.toml": '[site.worker]\nconfig = ["worker"]\n',
        "worker/hours.conf": "LONGEST=72\n",
        "worker/policy.conf": "PREEMPT = TotalJobRunTime > $(LONGEST) * 3600\n",
        "worker/time.conf": "server ntp.example.org iburst\n",
    }
    write_files(folder, files)
    report = run("check", "--format", "json", cwd=folder).json
    assert (report["files"], found(report)) == (["worker/hours.conf", "worker/policy.conf"], [])
    assert "worker/time.conf is left out" in run("check", cwd=folder).err
