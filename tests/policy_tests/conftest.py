"""Writing a policy test beside a configuration, and running it."""

import pytest

from tests.loading import write_files
from tests.policy_tests.examples import NAME, ROUTER
from tests.running import run


@pytest.fixture
def project(tmp_path):
    (tmp_path / "repo/.git").mkdir(parents=True)

    def make(text, config=ROUTER, files=(), args=("--format", "json")):
        write_files(tmp_path / "repo", {"condor_config": config, NAME: text, **dict(files)})
        return run("test", *args, cwd=tmp_path / "repo")

    return make


@pytest.fixture
def failures(project):
    """Those of a file with one test."""

    def of(body, config=ROUTER, files=(), flags=()):
        result = project(f"[[test]]\n{body}\n", config, files, ("--format", "json", *flags))
        assert "error" not in result.json, result.err
        [test] = result.json["tests"]
        assert result.status == (1 if test["failures"] else 0)
        return test["failures"]

    return of
