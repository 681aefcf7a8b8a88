"""`init` in a repository of Salt's states."""

import tomli

from tests.loading import write_files
from tests.running import run

STATES = {
    "salt/top.sls": "base:\n  '*': [condor]\n",
    "salt/condor/init.sls": "/etc/condor/config.d/50-a:\n  file: [managed, source: 'salt://condor/a.conf']\n",
    "salt/condor/a.conf": "use ROLE : Execute\n",
    "salt/condor/unused.conf": "START = false\n",
}


def sites_of(folder, files):
    write_files(folder, {**STATES, **files})
    run("init", cwd=folder)
    assert run("check", "--format", "json", cwd=folder).json["findings"] == []
    return tomli.loads((folder / ".condorlint.toml").read_text())["site"]


def test_the_files_that_states_install_are_a_site(tmp_path):
    assert sites_of(tmp_path, {}) == {"main": {"config": ["salt/condor/a.conf"]}}


def test_each_target_with_files_of_its_own_is_a_site(tmp_path):
    files = {
        "salt/top.sls": "base:\n  '*': [condor]\n  'role:gpu': [match: grain, condor.gpu]\n  'web*': [web]\n",
        "salt/condor/gpu.sls": "include: [.more]\n",
        "salt/condor/more.sls": "a:\n  file.recurse: [name: /etc/condor/config.d, source: 'salt://gpus']\n",
        "salt/gpus/10-gpus": "use FEATURE : GPUs\n",
    }
    assert sites_of(tmp_path, files) == {"gpu": {"config": ["salt/gpus", "salt/condor/a.conf"]}}


def test_a_state_that_is_a_template_leaves_the_site_incomplete(tmp_path):
    files = {"salt/top.sls": "base:\n  '*': [condor, condor.b]\n", "salt/condor/b.sls": "{% set a = 1 %}\n"}
    assert sites_of(tmp_path, files)["main"]["complete"] is False
