"""`init` in an Ansible repository."""

import shutil

import pytest
import tomli

from tests.loading import FIXTURES, write_files
from tests.repositories import git, new_repository, stage
from tests.running import run

SETTINGS = ".condorlint.toml"
TEMPLATE = "roles/condor/templates/10-a.conf.j2"
TASKS = "roles/condor/tasks/main.yml"
INSTALL = "- template: {src: 10-a.conf.j2, dest: /etc/condor/config.d/10-a.conf}\n"
PROJECT = {
    "site.yml": "- hosts: nodes\n  roles: [condor]\n",
    TASKS: INSTALL,
    TEMPLATE: "NUM_CPUS = {{ cpus }}\nMEMORY = {{ memory | default(8) }}\n",
    "roles/condor/defaults/main.yml": "cpus: 1\n",
}
SECOND = {"roles/condor/templates/20-b.conf.j2": "MAX_JOBS_RUNNING = {{ cpus }}\n"}
DEFAULTS = "roles/condor/defaults/main.yml"


@pytest.fixture
def repository(tmp_path):
    folder = new_repository(shutil.copytree(FIXTURES / "ansible", tmp_path / "pool"), {})
    assert "Sites: manager, workers, gpu." in run("init", cwd=folder).out
    stage(folder, {})
    git(folder, "commit", "-qm", "Add settings")
    return folder


def changes(folder):
    knobs = run("diff", "--since", "HEAD", "--format", "json", cwd=folder).json["knobs"]
    return [
        (each["site"], each["name"], each["new"], *((one["path"], one["action"]) for one in each["causes"]))
        for each in knobs
    ]


def test_from_init_to_a_diff_that_group_vars_alone_cause(repository):
    assert run("check", "--fail-on", "info", cwd=repository).status == 0
    assert changes(repository) == []
    stage(repository, {"group_vars/workers.yml": "condor_max_hours: 48\n"})
    assert changes(repository) == [
        ("workers", "PREEMPT", "TotalJobRunTime > 48 * 3600", ("group_vars/workers.yml", "changed"))
    ]
    stage(repository, {"group_vars/workers.yml": "condor_max_hours: 3 days\n"})
    hook = run("check", "--skip-unrecognised", "--format", "json", "group_vars/workers.yml", cwd=repository)
    assert [(each["rule"], each["sites"]) for each in hook.json["findings"]] == [
        ("expression-syntax", ["workers"])
    ]


def test_a_line_that_a_variable_switches_on_now_applies(repository):
    path = "roles/manager/templates/50-manager.conf.j2"
    stage(repository, {path: "{% if is_fast | default(false) %}\nNEGOTIATOR_INTERVAL = 20\n{% endif %}\n"})
    git(repository, "commit", "-qm", "Add a switch")
    stage(repository, {"group_vars/manager.yml": "is_fast: true\n"})
    assert changes(repository) == [("manager", "NEGOTIATOR_INTERVAL", "20", (path, "now applies"))]


def test_a_dry_run_reads_each_sites_variables(repository):
    values = [
        run("show", "PREEMPT", "--site", site, "--format", "json", cwd=repository).json["knobs"]["PREEMPT"]
        for site in ("workers", "gpu")
    ]
    assert [(each["value"], each["definitions"][0]["variables"][0]["path"]) for each in values] == [
        ("TotalJobRunTime > 72 * 3600", "group_vars/workers.yml"),
        ("TotalJobRunTime > 24 * 3600", "group_vars/gpu.yml"),
    ]


def settings_of(folder, files):
    write_files(folder, {name: text for name, text in {**PROJECT, **files}.items() if text is not None})
    assert run("init", cwd=folder).status == 0
    return (folder / SETTINGS).read_text()


def sites_of(folder, files, key):
    sites = tomli.loads(settings_of(folder, files))["site"]
    assert "error" not in run("check", "--format", "json", cwd=folder).json
    return {name: site.get(key) for name, site in sites.items()}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, {"nodes": [DEFAULTS]}),
        ({"site.yml": None, "group_vars/all": "cpus: 2\n"}, {"condor": [DEFAULTS, "group_vars/all"]}),
        ({"site.yml": None, TASKS: None, "group_vars/condor.yml": "cpus: 2\n"},
         {"condor": [DEFAULTS, "group_vars/condor.yml"]}),
        ({"site.yml": None, "playbooks/a.yml": "- hosts: nodes\n  vars_files: [v.yml]\n  roles: [condor]\n",
          "playbooks/v.yml": "cpus: 2\n", "roles/condor/vars/main.yml": "memory: 1\n"},
         {"nodes": [DEFAULTS, "playbooks/v.yml", "roles/condor/vars/main.yml"]}),
        ({"inventory.yml": "nodes:\n  hosts: {a: }\n  children:\n    big: {hosts: {b: , c: }}\n",
          "group_vars/big/x.yml": "cpus: 3\n", "group_vars/nodes.yml": "cpus: 2\n"},
         {"nodes": [DEFAULTS, "group_vars/nodes.yml"],
          "big": [DEFAULTS, "group_vars/nodes.yml", "group_vars/big"]}),
        ({"hosts": "[nodes]\na.example.org # old\n[web]\nw\n", "host_vars/a.example.org.yml": "cpus: 2\n"},
         {"a": [DEFAULTS, "host_vars/a.example.org.yml"]}),
        ({f"inventories/{stage}/{name}": text for stage in ("dev", "prod")
          for name, text in (("hosts", "[nodes]\na\n"), ("group_vars/all.yml", "cpus: 2\n"))},
         {f"{stage}-nodes": [DEFAULTS, f"inventories/{stage}/group_vars/all.yml"]
          for stage in ("dev", "prod")}),
    ],
)  # fmt: skip
def test_the_variables_of_each_site(tmp_path, files, expected):
    assert sites_of(tmp_path, files, "vars") == expected


B_FIRST = "- template: src=20-b.conf.j2 dest={{ '/etc/condor' }}/config.d/05-b\n"
B_WHEN = "- block:\n  - template: {src: 20-b.conf.j2, dest: /etc/condor/config.d/20-b}\n  when: "
LOOP = "- template: {src: '{{ item }}.j2', dest: '/etc/condor/config.d/{{ item }}'}\n  "
BOTH = ["roles/condor/templates"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, [TEMPLATE]),
        ({TASKS: INSTALL + B_FIRST}, [*SECOND, TEMPLATE]),
        ({TASKS: INSTALL + B_WHEN + "cpus > 1\n"}, [TEMPLATE]),
        ({TASKS: INSTALL + B_WHEN + "[cpus == 1, \"inventory_hostname in groups['nodes']\"]\n"}, BOTH),
        ({TASKS: LOOP + "with_items: [10-a.conf, 20-b.conf]\n"}, BOTH),
        ({TASKS: LOOP + "loop: '{{ names }}'\n", DEFAULTS: "names: [20-b.conf]\n"}, [*SECOND]),
        ({TASKS: "- template: {src: '{{ item }}', dest: /etc/condor/config.d/}\n  with_fileglob: ['*.j2']\n"},
         BOTH),
        ({TASKS: "- import_tasks: more.yml\n- import_tasks: main.yml\n",
          "roles/condor/tasks/more.yml": INSTALL},
         [TEMPLATE]),
        ({"site.yml": "- hosts: nodes\n  roles: [top]\n",
          "roles/top/meta/main.yml": "dependencies: [condor]\n"},
         [TEMPLATE]),
    ],
)  # fmt: skip
def test_the_files_that_tasks_install_in_their_order(tmp_path, files, expected):
    assert sites_of(tmp_path, {**SECOND, **files}, "config") == {"nodes": expected}


def test_the_files_of_a_ce_are_a_site_of_their_own(tmp_path):
    tasks = INSTALL + "- template: {src: 20-b.conf.j2, dest: /etc/condor-ce/config.d/}\n"
    assert sites_of(tmp_path, {**SECOND, TASKS: tasks}, "ce") == {"nodes": None, "nodes-ce": True}


@pytest.mark.parametrize(
    ("files", "doubt"),
    [
        ({"site.yml": None}, "no playbook shows which hosts"),
        ({TASKS: INSTALL + "  when: ansible_os_family == 'RedHat'\n"}, "it is not clear whether"),
        ({TASKS: INSTALL + "- copy: {content: A = 1, dest: /etc/condor/config.d/x}\n"}, "not from a file"),
        ({TASKS: "- set_fact: {memory: 2}\n" + INSTALL}, f"`memory` is set in {TASKS}"),
        ({"hosts": "[nodes]\na cpus=4\n"}, "`cpus` is set in hosts"),
        ({"site.yml": "- hosts: nodes\n  roles: [{role: condor, cpus: 2}]\n"}, "`cpus` is set in site.yml"),
        ({"site.yml": "- hosts: nodes\n  roles: [other.htcondor, condor]\n"}, "other.htcondor is not here"),
        ({"group_vars/all.yml": "a: [\n"}, "its variables cannot be read: group_vars/all.yml:1"),
    ],
)
def test_a_doubtful_site_is_commented_out(tmp_path, files, doubt):
    text = settings_of(tmp_path, files)
    assert "site" not in tomli.loads(text)
    assert doubt in text.replace("\n# ", " ")


def test_a_lone_role_that_installs_nothing_by_default_is_still_proposed(tmp_path):
    files = {
        "tasks/main.yml": f"{INSTALL}  when: is_worker\n",
        "templates/10-a.conf.j2": PROJECT[TEMPLATE],
        "defaults/main.yml": "is_worker: false\n",
    }
    write_files(tmp_path, files)
    assert "Commented out, each with the reason: main." in run("init", cwd=tmp_path).out
    assert '# config = ["templates"]\n# vars = ["defaults/main.yml"]' in (tmp_path / SETTINGS).read_text()
