"""`check --skip-unrecognised`, given the files that pre-commit would pass."""

import pytest

from tests.repositories import new_repository, stage
from tests.running import run

ROUTE = "JOB_ROUTER_ROUTE_{} @=end\nREQUIREMENTS RequestCpus == {}\nUNIVERSE vanilla\n@end\n"
FILES = {
    "ce/config.d/10-names.conf": "JOB_ROUTER_ROUTE_NAMES = One\n",
    "ce/config.d/20-one.conf": ROUTE.format("One", 1),
    "ce/config.d/30-old.conf": "APPEND_RANK = QDate\n",
    "ce/config.d/40-other.conf": "NUM_CPUS = 4\n",
    "README.md": "Our site.\n",
}
LAYOUTS = {
    "settings": {".condorlint.toml": '[site.ce]\nconfig = ["ce/config.d"]\n'},
    "root": {"ce/condor_config": "LOCAL_CONFIG_DIR = config.d\n"},
}


@pytest.fixture(params=LAYOUTS)
def repository(request, tmp_path):
    return new_repository(tmp_path, {**FILES, **LAYOUTS[request.param]})


def hook(folder, *names):
    result = run("check", "--skip-unrecognised", "--format", "json", *names, cwd=folder)
    assert result.status == bool(result.json["findings"])
    return [(each["rule"], each["path"].rpartition("/")[2]) for each in result.json["findings"]]


def test_old_findings_in_other_files_do_not_block(repository):
    stage(repository, {"ce/config.d/40-other.conf": "NUM_CPUS = 8\n", "README.md": "New.\n"})
    assert hook(repository, "ce/config.d/40-other.conf", "README.md") == []
    assert hook(repository, "ce/config.d/30-old.conf") == [("per-job-requirement", "30-old.conf")]


def test_a_name_added_in_one_file_and_defined_in_another(repository):
    changes = {
        "ce/config.d/10-names.conf": "JOB_ROUTER_ROUTE_NAMES = One Two\n",
        "ce/config.d/25-two.conf": ROUTE.format("Two", 2),
    }
    stage(repository, changes)
    assert [hook(repository, name) for name in changes] == [[], []]


def test_breaking_a_file_that_another_depends_on(repository):
    stage(repository, {"ce/config.d/20-one.conf": "# Gone.\n"})
    assert hook(repository, "ce/config.d/20-one.conf") == [("listed-but-undefined", "10-names.conf")]


@pytest.mark.parametrize("name", ["ce/config.d/40-other.conf", "ce/hours.inc"])
def test_a_loaded_file_is_checked_whatever_it_looks_like(repository, name):
    include = f"include ifexist : {repository}/ce/hours.inc\n"
    stage(repository, {"ce/config.d/50-hours.conf": include, name: "Ask before editing\n"})
    assert [path for _, path in hook(repository, name)] == [name.rpartition("/")[2]]


def test_deleting_a_file_that_another_depends_on(repository):
    stage(repository, {"ce/config.d/20-one.conf": None})
    assert hook(repository) == [("listed-but-undefined", "10-names.conf")]


@pytest.mark.parametrize("broken", ["# Gone.\n", None])
def test_a_split_file_list_repeats_nothing(repository, broken):
    changes = {
        "ce/config.d/20-one.conf": broken,
        "ce/config.d/40-other.conf": "NUM_CPUS = many\n",
        "README.md": "New.\n",
    }
    stage(repository, changes)
    found = [each for name, text in changes.items() if text for each in hook(repository, name)]
    assert sorted(found) == [("invalid-value", "40-other.conf"), ("listed-but-undefined", "10-names.conf")]


def test_a_macro_that_spoils_a_siblings_knob_needs_no_settings(tmp_path):
    repository = new_repository(
        tmp_path, {"config.d/10-a": "AGE = 1\n", "config.d/20-b": "APPEND_RANK = $(AGE)\n"}
    )
    stage(repository, {"config.d/10-a": "AGE = QDate\n"})
    assert hook(repository, "config.d/10-a") == [("per-job-requirement", "20-b")]


def test_a_repository_with_no_configuration(tmp_path):
    repository = new_repository(tmp_path, {"notes.txt": "Hello.\n", "old.txt": "Bye.\n"})
    stage(repository, {"notes.txt": "Hello again.\n", "old.txt": None})
    assert hook(repository, "notes.txt") == hook(repository) == []


def test_a_drop_in_with_no_knob_is_judged_by_its_neighbours(tmp_path):
    files = {"config.d/10-a.conf": "NUM_CPUS = 4\n", "web/config.d/10-a.conf": "listen 80;\n"}
    repository = new_repository(tmp_path, files)
    changes = {"config.d/20-b.conf": "HOURS 48\n", "web/config.d/20-b.conf": "root /srv;\n"}
    stage(repository, changes)
    assert [len(hook(repository, name)) for name in changes] == [1, 0]
