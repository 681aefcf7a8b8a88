"""`init` on Ansible projects that are large, or that loop."""

from unittest import mock

import pytest
import tomli

from condorlint.init.ansible.inventory import Inventory
from condorlint.project.variables import inventories
from tests.loading import write_files
from tests.running import run

TASKS = "roles/condor/tasks/main.yml"
PROJECT = {
    "site.yml": "- hosts: all\n  roles: [condor, r0]\n",
    TASKS: "- template: {src: a.conf.j2, dest: /etc/condor/config.d/a.conf}\n",
    "roles/condor/templates/a.conf.j2": "use ROLE : Execute\nNUM_CPUS = {{ cpus | default(1) }}\n",
}
LEVELS = range(30)


def settings_of(folder, files):
    write_files(folder, {**PROJECT, **files})
    assert run("init", cwd=folder).status == 0
    return (folder / ".condorlint.toml").read_text()


def test_groups_come_after_their_parents_however_they_nest():
    inventory = Inventory(".")
    levels = [[f"a{9_999 - depth}", f"b{9_999 - depth}"] for depth in range(2_000)]
    inventory.parents = {group: set(above) for above, own in zip(levels, levels[1:]) for group in own}
    inventory.parents.update(host={*levels[-1], "x"}, x={"y", "all"}, y={"x"})
    expected = ["all", *(group for level in levels for group in level), "x", "y"]
    assert inventory.in_order(inventory.groups_of("host")) == expected


def test_an_inventory_is_not_read_again_for_each_host(tmp_path):
    hosts = "[nodes]\n" + "".join(f"h{number} cpus={2 + number % 2}\n" for number in range(50))
    with mock.patch.object(inventories, "_ini_entries", wraps=inventories._ini_entries) as reading:
        sites = tomli.loads(settings_of(tmp_path, {"hosts": hosts}))["site"]
    assert [site["vars"] for site in sites.values()] == [["hosts#h0"], ["hosts#h1"]]
    assert reading.call_count <= 5


@pytest.mark.parametrize(
    "files",
    [
        {f"roles/r{n}/meta/main.yml": f"dependencies: [r{n + 1}, r{n + 1}]" for n in LEVELS},
        {f"roles/r0/tasks/{n or 'main'}.yml": f"- include_tasks: {n + 1}.yml\n" * 2 for n in LEVELS},
    ],
    ids=["roles", "tasks"],
)
def test_a_play_that_multiplies_leaves_its_site_incomplete(tmp_path, monkeypatch, files):
    monkeypatch.setattr("condorlint.init.ansible.plays.MAX_PLAY_STEPS", 100)
    text = settings_of(tmp_path, files)
    assert "complete = false" in text and "more than the limit of 20,000 tasks and roles" in text


def test_the_limit_is_named_even_if_it_leaves_no_site(tmp_path, monkeypatch):
    monkeypatch.setattr("condorlint.init.ansible.plays.MAX_PLAY_STEPS", 10)
    many = {"site.yml": "- hosts: all\n  roles: [r0, condor]\n", "roles/r0/tasks/main.yml": "- ping:\n" * 20}
    write_files(tmp_path, {**PROJECT, **many})
    assert "site.yml: a play has more than the limit" in run("init", cwd=tmp_path).err
