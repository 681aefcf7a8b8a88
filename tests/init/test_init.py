"""`condorlint init`."""

import shutil
from pathlib import Path

import pytest
import tomli

from tests.loading import write_files
from tests.running import run

DEMO = Path(__file__).parents[2] / "fixtures/demo"
SETTINGS = ".condorlint.toml"
POOL = "CONDOR_HOST = cm.example.org\n"
WORKER = "use ROLE : Execute\n"
ROOT = POOL + "LOCAL_CONFIG_DIR = /etc/condor/config.d\n"
SHARED = {"common/config.d/10-pool.conf": POOL}


@pytest.fixture
def init(tmp_path):
    """The text that it writes, which `check` must accept."""
    (tmp_path / ".git").mkdir()

    def make(files, *args):
        write_files(tmp_path, files)
        assert run("init", *args, cwd=tmp_path).status == 0
        assert "error" not in run("check", "--select", "macros", "--format", "json", cwd=tmp_path).json
        return (tmp_path / SETTINGS).read_text()

    return make


def sites_in(text):
    return {name: site["config"] for name, site in tomli.loads(text).get("site", {}).items()}


def test_it_finds_the_demos_sites(tmp_path):
    demo = shutil.copytree(DEMO, tmp_path / "demo", ignore=shutil.ignore_patterns(SETTINGS, "old-ce"))
    assert "Sites: ce, manager, worker." in run("init", cwd=demo).out
    assert sites_in((demo / SETTINGS).read_text()) == sites_in((DEMO / SETTINGS).read_text())
    assert run("test", cwd=demo).status == 0


@pytest.mark.parametrize(
    ("files", "sites"),
    [
        ({"condor_config": POOL}, {"main": ["condor_config"]}),
        (
            {"condor_config": "LOCAL_CONFIG_DIR = config.d\n", "config.d/10-a.conf": POOL},
            {"main": ["condor_config"]},
        ),
        (
            {"cm/etc/condor/condor_config": ROOT, "cm/etc/condor/config.d/10-a.conf": POOL},
            {"cm": ["cm/etc/condor/condor_config", "cm/etc/condor/config.d"]},
        ),
        (
            {
                "condor_config": "LOCAL_CONFIG_FILE = /etc/condor/condor_config.local\n",
                "condor_config.local": POOL,
            },
            {"main": ["condor_config", "condor_config.local"]},
        ),
        (
            {"shared/10-pool.conf": POOL, "roles/node/files/config.d/20-a.conf": WORKER},
            {"node": ["shared", "roles/node/files/config.d"]},
        ),
        (
            {"a/config.d/20-a.conf": WORKER, "b/config.d/20-b.conf": "use ROLE : Submit\n"},
            {"a": ["a/config.d"], "b": ["b/config.d"]},
        ),
        (
            {**SHARED, "a/config.d/20-a.conf": WORKER, "a/config.d/off/30-b.conf": POOL},
            {"a": ["common/config.d", "a/config.d/20-a.conf"]},
        ),
        (
            {**SHARED, "a/config.d/20-a.conf": "TOO_LONG = 1\nPREEMPT = $(TOOLONG)\n"},
            {"a": ["common/config.d", "a/config.d"]},
        ),
        ({"files/10-condor.conf": POOL}, {}),
    ],
)
def test_whole_hosts_become_sites(init, files, sites):
    assert sites_in(init(files)) == sites


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"config.d/10-a.conf": WORKER}, "it may only add to"),
        ({"condor_config": ROOT}, "it names `/etc/condor/config.d`"),
        ({**SHARED, "a/config.d/20-a.conf": "include : /etc/more\n" + WORKER}, "it names `/etc/more`"),
        ({**SHARED, "a/config.d/20-a.conf": "START = $(FROM_PUPPET)\n"}, "it uses $(FROM_PUPPET)"),
        ({**SHARED, "a/config.d/20-a.conf.j2": "NUM_CPUS = {{ cpus }}\n"}, "it holds templates"),
        ({**SHARED, "a/config.d/05-a.conf": POOL}, "10-pool.conf and 05-a.conf both set CONDOR_HOST"),
        ({**SHARED, "base/10-b.conf": POOL, "a/config.d/20-a.conf": WORKER}, "it is not clear whether"),
        ({"config.d/10-a.conf": WORKER, "a/config.d/20-a.conf": WORKER}, "it is not clear whether"),
        ({"examples/condor_config": POOL}, "by its folder's name"),
        ({"condor_config": POOL + "if true\n"}, "HTCondor would not load it"),
        ({"a\udcff/condor_config": POOL}, "one of its paths is not UTF-8"),
    ],
)
def test_doubtful_sites_are_commented_out_with_the_reason(init, files, reason):
    text = init(files)
    assert sites_in(text) == {}
    assert f"# Left off, since {reason}" in text


def test_separate_pools_and_equal_names(init):
    roots = ("north/cm", "north/node", "south/cm", "production", "staging")
    sites = tomli.loads(init({f"{folder}/condor_config": POOL for folder in roots}))["site"]
    assert {name: site["pool"] for name, site in sites.items()} == {
        "cm": "north", "node": "north", "cm-2": "south", "production": "production", "staging": "staging",
    }  # fmt: skip


@pytest.mark.parametrize("name", ['a"b\\c', "a.b c", "é\U0001f600", "a\nignore = 1\x7f\x1b\u2028", "[x]#"])
def test_odd_names_are_quoted(init, name):
    text = init({f"{name}/condor_config": POOL, f"{name}2/condor_config": ROOT})
    assert tomli.loads(text) == {"site": {name: {"config": [f"{name}/condor_config"]}}}


def test_files_in_no_site_are_pointed_out(init):
    assert "No site loads more/10-a.conf." in init({"condor_config": POOL, "more/10-a.conf": POOL})


def test_without_a_site_it_says_what_to_write(init):
    text = init({"a/pool.conf.j2": "CONDOR_HOST = {{ host }}\n"})
    assert '# config = ["a/pool.conf.j2"]\n# vars = ["YOUR-VARIABLES.yml"]' in text


def test_the_version_is_never_guessed(init, tmp_path):
    assert "htcondor-version" not in tomli.loads(init({"condor_config": POOL}))
    (tmp_path / SETTINGS).unlink()
    assert run("init", "--htcondor-version", "7.0", cwd=tmp_path).status == 2
    assert tomli.loads(init({}, "--htcondor-version", "24.0"))["htcondor-version"] == "24.0"


def test_an_empty_folder_gets_only_comments(tmp_path):
    assert run("init", "--format", "json", cwd=tmp_path).json["sites"] == []
    assert tomli.loads((tmp_path / SETTINGS).read_text()) == {}


@pytest.mark.parametrize(
    ("name", "text", "folder"),
    [(SETTINGS, "not toml", "."), ("pyproject.toml", "[tool.condorlint]\n", "."), (SETTINGS, "", "sub")],
)
def test_it_never_replaces_or_hides_settings(tmp_path, name, text, folder):
    write_files(tmp_path, {name: text, "sub/condor_config": POOL})
    before = sorted(tmp_path.rglob("*"))
    result = run("init", cwd=tmp_path / folder)
    assert (result.status, "never replaces settings" in result.err) == (2, True)
    assert (sorted(tmp_path.rglob("*")), (tmp_path / name).read_text()) == (before, text)


def test_it_does_not_write_through_a_dangling_link(tmp_path):
    (tmp_path / SETTINGS).symlink_to("elsewhere")
    assert run("init", cwd=tmp_path).status == 2
    assert not (tmp_path / "elsewhere").exists()


LOCAL = "JOB_ROUTER_ROUTE_NAMES = A\nJOB_ROUTER_ROUTE_A = TargetUniverse = 5\n"
SLURM = 'JOB_ROUTER_ROUTE_NAMES = A\nJOB_ROUTER_ROUTE_A = GridResource = "batch slurm"\n'
SUBMIT = "use ROLE : Submit\n"


def ce_site(path, **more):
    return {"config": [path], "ce": True, **{key.replace("_", "-"): value for key, value in more.items()}}


@pytest.mark.parametrize(
    ("files", "sites"),
    [
        ({"condor-ce/config.d/60-a.conf": LOCAL}, {"ce": ce_site("condor-ce/config.d")}),
        ({"htcondor-ce/60-a.conf": LOCAL}, {"ce": ce_site("htcondor-ce")}),
        ({"config.d/60-a.conf": "CONDORCE_MAX_JOBS = 9\n" + LOCAL}, {"ce": ce_site("config.d")}),
        ({**SHARED, "a/etc/condor-ce/config.d/60-a.conf": LOCAL}, {"a": ce_site("a/etc/condor-ce/config.d")}),
        (
            {"etc/condor-ce/config.d/60-a.conf": LOCAL, "etc/condor/config.d/50-a.conf": POOL},
            {
                "ce": ce_site("etc/condor-ce/config.d", routes_to="batch"),
                "batch": {"config": ["etc/condor/config.d"]},
            },
        ),
        (
            {"h/condor-ce/config.d/60-a.conf": SLURM, "h/condor/config.d/50-a.conf": POOL},
            {"h-ce": ce_site("h/condor-ce/config.d"), "h-batch": {"config": ["h/condor/config.d"]}},
        ),
        (
            {
                "gate/config.d/02-ce-condor.conf": LOCAL,
                "ap/config.d/5.conf": SUBMIT,
                "ep/config.d/5.conf": WORKER,
            },
            {
                "gate": ce_site("gate/config.d", routes_to="ap"),
                "ap": {"config": ["ap/config.d"]},
                "ep": {"config": ["ep/config.d"]},
            },
        ),
        (
            {"condor-ce/config.d/60-a.conf": LOCAL, "vendor/config.d/01-ce-router-defaults.conf": SLURM},
            {"ce": ce_site("condor-ce/config.d", base=["vendor/config.d"])},
        ),
    ],
)
def test_a_ce_is_a_site_with_its_package_and_routes_to_its_batch_system(init, files, sites):
    assert tomli.loads(init(files))["site"] == sites


def test_a_site_with_transforms_of_its_own_is_no_ce(init):
    own = "default_xcount = 1\nJOB_ROUTER_TRANSFORM_Size = SET RequestCpus $(default_xcount)\n"
    assert "ce = true" not in init({**SHARED, "a/config.d/60-a.conf": LOCAL + own})


def test_no_ce_is_proposed_for_a_version_whose_package_is_not_known(init):
    files = {"condor-ce/config.d/60-a.conf": "CONDORCE_MAX_JOBS = 9\n" + LOCAL}
    assert "ce = true" not in init(files, "--htcondor-version", "10.0")
