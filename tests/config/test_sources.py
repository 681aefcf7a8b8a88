"""Which files and programs a configuration can reach."""

import os
import sys

import pytest

from condorlint.config.loading import FileToLoad, load
from condorlint.config.options import Options, Purpose
from condorlint.config.problems import ConfigFault
from condorlint.source.holes import reveal
from tests.loading import config_in, config_of, sources_in, write_files


@pytest.fixture
def tree(tmp_path):
    """A folder beside a file that it must not read, with links to that."""
    write_files(tmp_path, {"tree-outside/secret": "SECRET = 1\n", "tree/links/plain": "PLAIN = 1\n"})
    (tmp_path / "tree/links/file").symlink_to(tmp_path / "tree-outside/secret")
    (tmp_path / "tree/folder").symlink_to("../tree-outside")
    return tmp_path / "tree"


def loaded(tree, text, **permissions):
    write_files(tree, {"condor_config": text})
    sources = sources_in(tree, **permissions)
    return load([FileToLoad(sources.cache.file(str(tree / "condor_config")), True)], sources, Options())


@pytest.mark.parametrize("how", ["include :", "include ifexist :", "LOCAL_CONFIG_FILE ="])
@pytest.mark.parametrize(
    "name",
    [
        "TREE-outside/secret",
        "../tree-outside/secret",
        "links/file",
        "folder/secret",
        "folder/../tree-outside/secret",
    ],
)
def test_no_file_outside_the_tree_is_read(tree, how, name):
    config = loaded(tree, f"{how} {name.replace('TREE', str(tree))}\n")
    assert (config.is_set("SECRET"), config.problems, len(config.unread)) == (False, [], 1)


@pytest.mark.parametrize("name", ["TREE-outside", "../tree-outside", "folder", "links"])
def test_no_folder_leads_outside_the_tree(tree, name):
    config = loaded(tree, f"LOCAL_CONFIG_DIR = {name.replace('TREE', str(tree))}\n")
    assert (config.is_set("SECRET"), config.is_set("PLAIN"), config.is_complete) == (
        False,
        name == "links",
        False,
    )


def test_absolute_names_are_looked_up_under_a_staged_root(tree, tmp_path):
    write_files(tmp_path, {"stage/etc/site/config.d/10-a": "A = 1\n"})
    text = "LOCAL_CONFIG_DIR = /etc/site/config.d\ninclude : /../tree-outside/secret\n"
    config = loaded(tree, text, root=str(tmp_path / "stage"))
    assert (config.value("A").text, config.is_set("SECRET")) == ("1", False)
    assert [problem.trouble for problem in config.problems] == [ConfigFault.MISSING_SOURCE]


@pytest.mark.parametrize(
    "line",
    [
        "include command : RUN",
        "include : RUN |",
        "include command into cache : RUN",
        "LOCAL_CONFIG_FILE = RUN|",
    ],
)
@pytest.mark.parametrize("allowed", [False, True])
def test_a_program_runs_only_when_allowed(tree, line, allowed):
    write_files(tree, {"program.py": "open('ran', 'w').close()\nprint('A = 1')\n"})
    config = loaded(tree, line.replace("RUN", f"{sys.executable} program.py") + "\n", allow_commands=allowed)
    assert ((tree / "ran").exists(), config.is_set("A"), config.is_complete) == (allowed,) * 3
    assert config.problems == []


def test_a_program_that_cannot_run_is_a_problem(tree):
    (problem,) = loaded(tree, "include command : ./absent\n", allow_commands=True).problems
    assert "`./absent` cannot be run" in problem.message


def test_pipes_and_symlink_loops_in_a_folder_are_left_unread(tree):
    write_files(tree, {"d/30-a": "A = 1\n"})
    os.mkfifo(tree / "d/10-pipe")
    (tree / "d/20-loop").symlink_to("20-loop")
    config = loaded(tree, "LOCAL_CONFIG_DIR = d\n")
    assert [os.path.basename(each.name) for each in config.unread] == ["10-pipe", "20-loop"]
    assert config.value("A").text == "1"


@pytest.mark.parametrize(
    "line", ["include : $EVAL(N)", "LOCAL_CONFIG_DIR = $EVAL(N)", "include : " + "x" * 5000]
)
def test_a_name_that_no_file_can_have_is_no_crash(tree, line):
    assert not loaded(tree, f'N = "a\\000b"\n{line}\n').is_set("A")


def test_a_fragment_finds_a_relative_include_beside_itself(tree):
    write_files(tree, {"d/site.conf": "include : more\ninclude : absent\n", "d/more": "A = 1\n"})
    config = config_in(tree, "d/site.conf", purpose=Purpose.CHECK)
    assert [(each.trouble, each.is_fatal) for each in config.problems] == [
        (ConfigFault.MISPLACED_SOURCE, False)
    ]
    assert (config.value("A").text, [each.name for each in config.unread]) == ("1", ["absent"])


@pytest.mark.parametrize("is_root", [False, True])
@pytest.mark.parametrize(
    "heading", ["# Configuration from machine: ce", "# condor_config_val $CondorVersion: 25.7.2 2026-03-16 $"]
)
def test_a_dump_already_holds_its_local_files_and_host_facts(heading, is_root):
    text = (
        f"{heading}\nFULL_HOSTNAME = ce.example.org\nLOCAL_CONFIG_FILE = absent\nA @=end\n   x\n   y\n@end\n"
    )
    config = config_of(text, is_root=is_root)
    assert (config.problems, config.unread) == ([], [])
    assert (config.value("UID_DOMAIN").text, config.value("A").text) == ("ce.example.org", "x\ny")


def test_the_home_of_condor_cannot_be_set():
    assert reveal(config_of("TILDE = /srv/condor\n").value("LOCAL_DIR").text) == "$(TILDE)"
