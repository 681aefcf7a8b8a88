"""The hooks, installed and run by real pre-commit. Installing needs a package index."""

import shutil
import subprocess
import sys

import pytest

from tests.loading import FIXTURES, write_files
from tests.repositories import ENVIRONMENT, git, new_repository, stage
from tests.running import run

ROUTES = """\
JOB_ROUTER_ROUTE_NAMES = {}
JOB_ROUTER_ROUTE_Gpu @=end
  REQUIREMENTS RequestGpus > 0
  GridResource = batch slurm
@end
JOB_ROUTER_ROUTE_Big @=end
  REQUIREMENTS RequestMemory > 8000
  GridResource = batch slurm
@end
"""
SITES = """\
[site.ce]
config = ["common", "ce"]

[site.worker]
config = ["common", "worker"]
"""
POLICY_TEST = """\
[[test]]
name = "Big GPU jobs get a GPU"
site = "ce"
job-file = "job.ad"
expect.route = "Gpu"
"""


@pytest.fixture(scope="module")
def hooks(tmp_path_factory):
    """A repository with this checkout's files, whether or not they are committed."""
    folder = tmp_path_factory.mktemp("hooks")
    shutil.copytree(
        FIXTURES.parent / "condorlint", folder / "condorlint", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md", "LICENSE", "NOTICE", ".pre-commit-hooks.yaml"):
        shutil.copy(FIXTURES.parent / name, folder)
    return new_repository(folder, {})


def pre_commit(folder, *args):
    variables = {**ENVIRONMENT, "PRE_COMMIT_HOME": str(folder.parent / "store")}
    command = [sys.executable, "-m", "pre_commit", *map(str, args)]
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)


def commit(folder, files):
    stage(folder, files)
    done = git(folder, "commit", "-m", "Change", check=False, PRE_COMMIT_HOME=str(folder.parent / "store"))
    git(folder, "reset", "-q", "--hard")
    return done


def test_try_repo(hooks, tmp_path):
    repository = new_repository(tmp_path / "site", {})
    stage(repository, {"config.d/50-site.conf": "APPEND_REQUIREMENTS = QDate > 0\n"})
    done = pre_commit(repository, "try-repo", hooks, "condorlint")
    assert done.returncode == 1, done.stdout
    assert "per-job-requirement" in done.stdout


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """The folder beside which pre-commit keeps its installations, so that it installs the hooks once."""
    return tmp_path_factory.mktemp("installed")


def using(hooks, *ids):
    revision = git(hooks, "rev-parse", "HEAD").stdout.strip()
    return f"repos:\n- repo: {hooks}\n  rev: '{revision}'\n  hooks:\n" + "".join(
        f"  - id: {each}\n" for each in ids
    )


@pytest.mark.parametrize(
    "files",
    [
        {"config.d/50-site.conf": "APPEND_REQUIREMENTS = TARGET.Cpus > 1\n"},
        {"nginx.conf": "server { listen 80; }\n", "logo.png": b"\x89PNG\0\0"},
    ],
    ids=["clean", "no-configuration"],
)
def test_a_commit_without_a_mistake_passes(hooks, store, tmp_path, files):
    repository = new_repository(
        store / tmp_path.name, {".pre-commit-config.yaml": using(hooks, "condorlint")}
    )
    stage(repository, files)
    done = pre_commit(repository, "run")
    assert (done.returncode, "Passed" in done.stdout) == (0, True), done.stdout


def test_gating_changes_to_two_sites(hooks, store):
    repository = new_repository(
        store / "site",
        {
            ".pre-commit-config.yaml": using(hooks, "condorlint", "condorlint-test"),
            ".condorlint.toml": SITES,
            "common/00-pool.conf": "CONDOR_HOST = cm.example.org\n",
            "ce/10-role.conf": "use ROLE : Submit\nDAEMON_LIST = $(DAEMON_LIST) JOB_ROUTER\n",
            "ce/20-routes.conf": ROUTES.format("Gpu Big"),
            "worker/10-role.conf": "use ROLE : Execute\n",
            "job.ad": "RequestGpus = 1\nRequestMemory = 16000\n",
            "routes.condortest.toml": POLICY_TEST,
        },
    )
    assert pre_commit(repository, "install").returncode == 0
    harmless = commit(repository, {"common/10-logs.conf": "MAX_DEFAULT_LOG = 50 MB\n"})
    assert harmless.returncode == 0, harmless.stderr

    misspelt = commit(repository, {"ce/20-routes.conf": ROUTES.format("Gpu Bgi")})
    assert misspelt.returncode == 1
    assert "listed-but-undefined" in misspelt.stderr

    write_files(repository, {"ce/20-routes.conf": ROUTES.format("Big Gpu")})
    assert run("check", cwd=repository).status == 0
    change = run("diff", "--since", "HEAD", "--jobs", "job.ad", "--format", "json", cwd=repository)
    assert [(job["old_route"], job["new_route"]) for job in change.json["jobs"]] == [("Gpu", "Big")]
    assert run("test", cwd=repository).status == 1
    reordered = commit(repository, {})
    assert reordered.returncode == 1
    assert "Big GPU jobs get a GPU" in reordered.stderr

    old = "USE_SHARED_PORT = yes\n"
    write_files(repository, {"common/20-old.conf": old})
    assert run("check", "--write-baseline", "baseline.json", cwd=repository).status == 0
    assert commit(repository, {".condorlint.toml": 'baseline = "baseline.json"\n' + SITES}).returncode == 0
    assert commit(repository, {"common/20-old.conf": "# Moved down.\n\n" + old}).returncode == 0
    fresh = commit(repository, {"common/20-old.conf": "NEGOTIATOR_INTERVAL = soon\n" + old})
    assert fresh.returncode == 1
    assert "NEGOTIATOR_INTERVAL is `soon`" in fresh.stderr
    assert "USE_SHARED_PORT" not in fresh.stderr


def test_a_commit_message_is_not_checked(hooks, tmp_path):
    repository = new_repository(tmp_path / "site", {"message": "MAX_JOBS_RUNNING = lots\n"})
    stage_options = ["--hook-stage", "commit-msg", "--commit-msg-filename", "message"]
    done = pre_commit(repository, "try-repo", hooks, *stage_options)
    assert done.returncode == 0, done.stdout
    assert "Passed" not in done.stdout
