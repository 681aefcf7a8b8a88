"""Choosing the two sides: paths, revisions, versions and sites."""

import shutil

import pytest

from tests.comparing import routes, values_in
from tests.loading import write_files
from tests.repositories import new_repository
from tests.running import run

SITES = '[site.ce]\nconfig = ["common", "ce"]\n\n[site.wn]\nconfig = ["common", "wn"]\n'
POOL = {
    ".condorlint.toml": SITES,
    "common/10-a.conf": "MAX_HISTORY_ROTATIONS = 1\n",
    "ce/10-ce.conf": "DAEMON_LIST = MASTER SCHEDD JOB_ROUTER\n" + routes(A="true"),
    "wn/10-wn.conf": "DAEMON_LIST = MASTER STARTD\nNUM_CPUS = 4\n",
}


@pytest.fixture
def repository(tmp_path):
    """Commits the first files, and leaves the second in the work tree."""
    folder = tmp_path / "repo"

    def make(committed, edited=None):
        new_repository(folder, committed)
        write_files(folder, edited or {})
        return folder

    return make


def since(folder, *args, **options):
    result = run("diff", "--since", "HEAD", "--format", "json", *args, cwd=folder, **options)
    assert "error" not in result.json, result.err
    return result.json


def by_site(report):
    return {(knob["site"], knob["name"]) for knob in report["knobs"]}


def test_work_tree_and_index_are_untouched(repository):
    folder = repository({"config.d/10-a": "NUM_CPUS = 1\n"}, {"config.d/10-a": "NUM_CPUS = 2\n"})

    def state():
        return {
            path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
            for path in folder.rglob("*")
        }

    before = state()
    assert values_in(since(folder))["NUM_CPUS"] == ("1", "2")
    assert state() == before


def test_clean_tree_has_no_difference(repository):
    result = run("diff", "--since", "HEAD", cwd=repository(POOL))
    assert (result.status, result.out.splitlines()[-1]) == (0, "No differences.")


@pytest.mark.parametrize(
    ("inside", "path"), [("", "etc"), ("etc", "."), ("", "{}/etc"), ("..", "repo/etc"), ("..", "{}/etc")]
)
def test_path_from_any_folder(repository, inside, path):
    root = "LOCAL_CONFIG_DIR = $(CONFIG_ROOT)/local\n"
    folder = repository({"etc/condor_config": root, "etc/local/a": "A = 1\n"}, {"etc/local/a": "A = 2\n"})
    assert values_in(since(folder / inside, "-c", path.format(folder))) == {"A": ("1", "2")}


def test_absolute_name_in_a_configuration_means_the_old_file(repository, tmp_path):
    folder = repository(
        {"condor_config": f"include : {tmp_path}/repo/more\n", "more": "A = 1\n"}, {"more": "A = 2\n"}
    )
    report = since(folder)
    assert (values_in(report), report["sites"][0]["formerly_unread"]) == ({"A": ("1", "2")}, [])


def test_included_file_of_any_name_is_read_from_the_revision(repository):
    folder = repository(
        {"condor_config": "include : site.ini\n", "site.ini": "A = 1\n"}, {"site.ini": "A = 2\n"}
    )
    assert values_in(since(folder)) == {"A": ("1", "2")}


def test_path_outside_the_tree_is_the_same_on_both_sides(repository, tmp_path):
    write_files(tmp_path, {"vendor.conf": "V = 7\n"})
    folder = repository({"a.conf": "A = $(V)\n"}, {"a.conf": "A = $(V)0\n"})
    assert values_in(since(folder, "-c", "../vendor.conf", "-c", "a.conf")) == {"A": ("7", "70")}


def test_configuration_that_did_not_exist_is_all_new(repository):
    report = since(repository({"README": "x\n"}, {"config.d/10-a": "NETWORK_HOSTNAME = a\n"}))
    assert (values_in(report), report["restart"]) == ({"NETWORK_HOSTNAME": (None, "a")}, [])


def test_deleted_configuration_is_all_removed(repository):
    folder = repository({"a.conf": "A = 1\n"})
    (folder / "a.conf").unlink()
    assert values_in(since(folder, "-c", "a.conf")) == {"A": ("1", None)}


def test_every_site_unless_one_is_chosen(repository):
    folder = repository(POOL, {"common/10-a.conf": "MAX_HISTORY_ROTATIONS = 3\n"})
    assert by_site(since(folder)) == {("ce", "MAX_HISTORY_ROTATIONS"), ("wn", "MAX_HISTORY_ROTATIONS")}
    assert by_site(since(folder / "wn", "--site", "wn")) == {("wn", "MAX_HISTORY_ROTATIONS")}


def test_old_side_has_its_own_settings(repository):
    folder = repository(
        POOL, {".condorlint.toml": SITES.replace('"wn"]', '"workers"]') + 'define = { A = "1" }\n'}
    )
    (folder / "wn").rename(folder / "workers")
    assert by_site(since(folder)) == {("wn", "A")}


def test_site_that_is_added_or_removed(repository):
    report = since(repository(POOL, {".condorlint.toml": SITES.replace("site.wn", "site.node")}))
    cpus = {each["site"]: each for each in report["knobs"] if each["name"] == "NUM_CPUS"}
    assert (cpus["node"]["new"], cpus["wn"]["old"]) == ("4", "4")


def test_first_settings_file_is_no_difference(repository):
    files = {name: text for name, text in POOL.items() if name != ".condorlint.toml"}
    assert not since(repository(files, POOL))["differs"]


def test_pool_is_reported_on_by_the_site_with_the_schedd(repository):
    edits = {"wn/10-wn.conf": POOL["wn/10-wn.conf"] + "START = TARGET.Mine\n"}
    edits["ce/10-ce.conf"] = "DAEMON_LIST = MASTER SCHEDD JOB_ROUTER\n" + routes(B="true")
    report = since(repository(POOL, edits), "--jobs", "-", stdin="X = 1\n")
    assert [(each["site"], each["name"]) for each in report["significant_attributes"]["gained"]] == [
        ("ce", "Mine")
    ]
    assert [(each["site"], each["new_route"]) for each in report["jobs"]] == [("ce", "B")]


def test_file_that_a_transform_includes_comes_from_its_own_side(repository):
    root = (
        routes(R="true")
        + "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = P\nJOB_ROUTER_TRANSFORM_P = include : edits\n"
    )
    folder = repository(
        {"condor_config": root, "edits": "SET A 1\n"}, {"edits": "SET A 2\n", "q.ads": "X = 1\n"}
    )
    (job,) = since(folder, "--jobs", "q.ads", "--htcondor-version", "25.7.2")["jobs"]
    assert job["attributes"] == {"A": {"old": "1", "new": "2"}}


def test_two_checkouts(tmp_path):
    write_files(tmp_path / "a", POOL)
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    write_files(tmp_path / "b", {"wn/20-more.conf": "START = false\n"})
    assert by_site(run("diff", "a", "b", "--format", "json", cwd=tmp_path).json) == {("wn", "START")}
    assert run("diff", "a", "b", "--site", "ce", cwd=tmp_path).status == 0


@pytest.mark.parametrize("name", ["more", "{}/more", "$(CONFIG_ROOT)/more"])
def test_two_roots_each_read_their_own_files(tmp_path, name):
    for side, value in (("a", 1), ("b", 2)):
        write_files(
            tmp_path / side, {"condor_config": f"include : {name.format(side)}\n", "more": f"A = {value}\n"}
        )
    result = run("diff", "a/condor_config", "b/condor_config", "--format", "json", cwd=tmp_path)
    assert values_in(result.json) == {"A": ("1", "2")}


@pytest.mark.parametrize(
    ("inside", "old", "new"),
    [
        ("", "{}/a", "{}/b"),
        ("", "{}/a/condor_config", "b/condor_config"),
        ("a", ".", "../b"),
        ("a", "condor_config", "{}/b"),
    ],
)
def test_where_a_side_lies_is_no_difference(tmp_path, inside, old, new):
    for side in "ab":
        files = {"condor_config": "LOCAL_CONFIG_DIR = $(CONFIG_ROOT)/local\n", "local/x": "NUM_CPUS = 1\n"}
        write_files(tmp_path / side, files)
    result = run("diff", old.format(tmp_path), new.format(tmp_path), cwd=tmp_path / inside)
    assert (result.status, result.out.splitlines()[-1]) == (0, "No differences.")


def test_versions_alone(tmp_path):
    write_files(tmp_path, {"condor_config": "A = 1\n"})
    assert run("diff", "--to-version", "25.0", cwd=tmp_path).status == 0
    result = run("diff", "--to-version", "25.7", cwd=tmp_path)
    assert result.status == 1
    assert "of paths, and of knobs that are off or gone; -v lists them" in result.out
    assert "JOB_DEFAULT_REQUESTMEMORY" in result.out
    assert "CONDOR_VERSION" in run("diff", "--to-version", "25.7", "-v", cwd=tmp_path).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--since", "nowhere"], "`nowhere` is not a revision"),
        (["--since", "HEAD", "-c", "typo"], "typo: exists neither in the work tree nor at HEAD"),
        (["--since", "HEAD", "--site", "ce"], "no site `ce`"),
        (["--since", "HEAD", "-c", "a.conf"], "(at HEAD)"),
        (["--since", "HEAD"], "neither side has HTCondor configuration"),
        (["a.conf", "typo"], "typo"),
        (["a.conf", "a.conf", "--jobs", "-"], "holds no job ad"),
    ],
)
def test_side_that_cannot_be_loaded(repository, arguments, message):
    folder = repository({"a.conf": "if true\n"}, {"a.conf": "A = 1\n"})
    result = run("diff", *arguments, "--format", "json", cwd=folder)
    assert result.status == 2
    assert message in result.json["error"]


@pytest.mark.parametrize(
    "arguments",
    [[], ["a"], ["a", "b", "c"], ["a", "b", "--since", "HEAD"], ["a", "b", "-c", "c"], ["-", "-"]],
)
def test_bad_usage(arguments):
    result = run("diff", *arguments)
    assert (result.status, result.out) == (2, "")
    assert "Usage:" in result.err
