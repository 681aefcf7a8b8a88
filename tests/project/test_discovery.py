import os

import pytest

from tests.loading import write_files
from tests.running import run

QDATE = "APPEND_REQUIREMENTS = QDate > 0\n"

CONFIGURATION = {
    "etc/condor/config.d/50-site": "SITE_NAME = North\n",
    "config.d/99-empty.conf": "",
    "condor.d/broken": "use ROLE Execute\n",
    "files/condor_config.local": "# nothing yet\n",
    "files/10-parked.config": "#MAX_JOBS_RUNNING = 5\n",
    "worker.txt": "use ROLE : Execute\n",
    "policy": "START = true\nMAX_JOBS_RUNNING = 5\nMINE = 1\n",
    "groups.txt": "GROUP_NAMES = a, a.b\nGROUP_QUOTA_a = 2\nGROUP_QUOTA_a.b = 1\n",
    "templates/worker.conf.j2": "{% if big %}\nNUM_CPUS = {{ cpus }}\n{% endif %}\n",
    ".hidden/condor_config.local.erb": "CONDOR_HOST = <%= @manager %>\n",
    "dossier à part/20-mémoire.conf": "RESERVED_MEMORY = 1024\r\n",
}
LOOK_ALIKES = {
    "config.d/condor_mapfile": 'SSL "^/CN=a$" a\nFS (.*) \\1\n',
    "config.d/README": "These files are read in order.\nDo not edit them here.\n",
    "config.d/50-site.conf~": "NUM_CPUS = 4\n",
    "condor/mapfiles.d/10-parked.conf": "# SCITOKENS /issuer/ condor\n",
    "condor/10-htcondor.conf": "[program:condor_master]\ncommand=/usr/sbin/condor_master\nautorestart=true\n",
    "condor/tmpfiles.conf": "d /run/condor 0755 condor condor - -\n",
    "condor/job": "executable = run.sh\nrequest_cpus = 2\nrequest_memory = 1GB\nqueue\n",
    "condor/slot": 'MyType = "Machine"\nSTART = true\nRANK = 0\n',
    "condor/start": "#!/bin/sh\nCONDOR_HOST=cm\n",
    "condor/values.yaml": "CONDOR_HOST: cm\n",
    "sysctl.d/99-net.conf": "net.core.somaxconn = 1024\n",
    "10-build.conf": "cc = gcc\nflags = -O2\n",
    "Rules": "BIN = bin\nLIB = lib\nLOG = log\n",
    "blob": b"NUM_CPUS = 4\n\0\0\0",
    "node_modules/x/condor_config": "NUM_CPUS = 4\n",
}


def files_checked(folder, *args):
    return run("check", *args, "--format", "json", cwd=folder).json["files"]


def test_a_folder_yields_its_configuration_and_no_look_alike(tmp_path):
    write_files(tmp_path, {**CONFIGURATION, **LOOK_ALIKES})
    assert sorted(files_checked(tmp_path, ".")) == sorted(CONFIGURATION)


@pytest.mark.parametrize("name", sorted(LOOK_ALIKES.keys() - {"node_modules/x/condor_config"}))
def test_the_hook_skips_a_named_look_alike(tmp_path, name):
    write_files(tmp_path, LOOK_ALIKES)
    result = run("check", "--skip-unrecognised", name, "--format", "json", cwd=tmp_path)
    assert (result.status, result.json["files"]) == (0, [])


def test_a_named_file_is_checked_whatever_its_name(tmp_path):
    write_files(tmp_path, {".source20240101.tmp": QDATE})
    assert run("check", ".source20240101.tmp", cwd=tmp_path).status == 1


def test_config_d_is_read_in_byte_order(tmp_path):
    names = ["10-x", "100-x", "9-x", "B", "_u", "a"]
    write_files(
        tmp_path, {f"config.d/{name}": f"SITE_LIST = $(SITE_LIST) {name}\n" for name in reversed(names)}
    )
    assert (
        run("show", "SITE_LIST", "--format", "json", cwd=tmp_path).json["knobs"]["SITE_LIST"]["value"].split()
        == names
    )


@pytest.mark.parametrize("folder", ["config.d", "config"])
def test_macros_are_followed_between_the_files_of_one_host(tmp_path, folder):
    write_files(
        tmp_path,
        {
            f"{folder}/terms.conf": "OLD = ProcId < 5\nNUM_CPUS = 1\n",
            f"{folder}/submit.conf": "APPEND_RANK = $(OLD)\n",
        },
    )
    [finding] = run("check", "--format", "json", cwd=tmp_path).json["findings"]
    assert (finding["path"], finding["related"][0]["path"]) == (
        f"{folder}/submit.conf",
        f"{folder}/terms.conf",
    )


def test_alternatives_in_one_folder_are_each_checked(tmp_path):
    write_files(tmp_path, {"condor/a.conf": QDATE, "condor/b.conf": "APPEND_REQUIREMENTS = true\n"})
    assert [each["path"] for each in run("check", "--format", "json", cwd=tmp_path).json["findings"]] == [
        "condor/a.conf"
    ]


def test_a_root_is_complete_only_if_all_that_it_names_was_read(tmp_path):
    write_files(
        tmp_path, {"a/condor_config": "LOCAL_CONFIG_DIR = config.d\n", "a/config.d/x": "SPOOL = $(NOPE)/s\n"}
    )
    report = run("check", "a", "--format", "json", cwd=tmp_path).json
    assert (report["complete"], [each["rule"] for each in report["findings"]]) == (True, ["undefined-macro"])
    write_files(tmp_path, {"a/condor_config": "LOCAL_CONFIG_DIR = /etc/condor/config.d\n"})
    report = run("check", "a", "--format", "json", cwd=tmp_path).json
    assert (report["complete"], report["findings"], report["files"]) == (
        False,
        [],
        ["a/condor_config", "a/config.d/x"],
    )
    assert report["unread"] == []


def test_a_siblings_faults_are_not_reported_for_a_named_file(tmp_path):
    write_files(tmp_path, {"config.d/a": "NUM_CPUS = 4\n", "config.d/b": QDATE})
    assert run("check", "config.d/a", cwd=tmp_path).status == 0


def test_check_config_falls_back_to_check(tmp_path):
    write_files(tmp_path, {"site/condor_config": QDATE})
    result = run("check", "config", cwd=tmp_path)
    assert result.status == 1
    assert "there is no ./config" in result.err


def test_usual_places_come_before_a_search(tmp_path):
    write_files(tmp_path, {"config/10-a.conf": "NUM_CPUS = 4\n", "attic/condor_config": QDATE})
    assert files_checked(tmp_path) == ["config/10-a.conf"]


def test_nothing_to_check_is_no_success(tmp_path):
    result = run("check", "--format", "json", cwd=tmp_path)
    assert result.status == 2
    assert "no HTCondor configuration" in result.json["error"]


def test_this_hosts_own_is_checked_last_and_never_fixed_unless_named(tmp_path, monkeypatch):
    write_files(tmp_path, {"etc/condor_config": "NUM_CPUS : 4\n", "empty/.keep": ""})
    own = tmp_path / "etc/condor_config"
    monkeypatch.setattr("condorlint.project.installed.host_root", lambda disk: str(own))
    assert run("check", "--fix", cwd=tmp_path / "empty").status == 1
    assert own.read_text() == "NUM_CPUS : 4\n"
    assert run("check", "--fix", own, cwd=tmp_path / "empty").status == 0
    assert own.read_text() == "NUM_CPUS = 4\n"


def test_a_staged_hosts_root_is_found_and_followed(tmp_path):
    staged = {
        "no-host/condor_config": "LOCAL_CONFIG_DIR = /etc/condor/config.d\n",
        "etc/condor/config.d/a": QDATE,
    }
    write_files(tmp_path / "stage", staged)
    write_files(tmp_path, {"empty/.keep": ""})
    assert files_checked(tmp_path / "empty", "--root", "../stage") == [f"../stage/{name}" for name in staged]


def test_links_out_of_the_tree_loops_and_pipes_are_passed_over(tmp_path):
    write_files(tmp_path, {"secret/condor_config": QDATE, "site/config.d/a": "NUM_CPUS = 4\n"})
    folder = tmp_path / "site/config.d"
    (folder / "b").symlink_to(tmp_path / "secret/condor_config")
    (folder / "c").symlink_to("c")
    (folder / "d").symlink_to("..")
    (folder / "e").symlink_to("/dev/zero")
    os.mkfifo(folder / "f")
    assert files_checked(tmp_path / "site", ".") == ["config.d/a"]


@pytest.mark.parametrize("args", [[], ["."], ["--skip-unrecognised", "condor_config"]])
def test_a_root_that_links_out_of_the_tree_is_not_found(tmp_path, args):
    write_files(tmp_path, {"secret": "the secret word\n", "site/.keep": ""})
    (tmp_path / "site/condor_config").symlink_to(tmp_path / "secret")
    assert "secret word" not in run("check", *args, cwd=tmp_path / "site").out


@pytest.mark.parametrize("args", [["-c", "config.d"], ["-c", "."], ["--site", "one"]])
def test_a_drop_in_that_names_no_knob_is_loaded(tmp_path_factory, args):
    folder = tmp_path_factory.mktemp("site")
    files = {
        ".condorlint.toml": '[site.one]\nconfig = ["config.d"]\n',
        "config.d/10-macros.conf": "CORES=4\n",
        "config.d/20-slots.conf": "NUM_CPUS=$(CORES)\n",
        "config.d/README": "Ask before editing\n",
    }
    write_files(folder, files)
    report = run("show", "NUM_CPUS", *args, "--format", "json", cwd=folder).json
    assert report["knobs"]["NUM_CPUS"]["value"] == "4"


def test_a_sites_folder_needs_no_knob_at_all(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    write_files(folder, {".condorlint.toml": '[site.one]\nconfig = ["base"]\n', "base/10.conf": "CORES=4\n"})
    assert run("show", "CORES", "--format", "json", cwd=folder).json["knobs"]["CORES"]["value"] == "4"


@pytest.mark.parametrize(
    ("paths", "value"), [(["config.d"], "4"), (["."], "4"), ([".", "config.d/old"], "1")]
)
def test_a_folder_inside_config_d_is_loaded_only_when_named(tmp_path, paths, value):
    write_files(tmp_path, {"config.d/10.conf": "NUM_CPUS = 4\n", "config.d/old/10.conf": "NUM_CPUS = 1\n"})
    result = run("show", "NUM_CPUS", *(f"--config={each}" for each in paths), "--format=json", cwd=tmp_path)
    assert result.json["knobs"]["NUM_CPUS"]["value"] == value
    assert "config.d/old is left out" in result.err
