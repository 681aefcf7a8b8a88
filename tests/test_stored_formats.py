"""What users stored with a release keeps its meaning. The files in `fixtures/stored` are never edited."""

import shutil

import pytest

from tests.loading import FIXTURES
from tests.running import run


@pytest.mark.parametrize("folder", sorted(FIXTURES.glob("stored/*")), ids=lambda folder: folder.name)
def test_settings_comments_baseline_and_policy_tests(folder, tmp_path):
    site = shutil.copytree(folder, tmp_path / "site")  # a tree of its own, as it was when stored
    report = run("check", "--format", "json", cwd=site).json
    assert (report["findings"], report["in_baseline"]) == ([], 2)
    assert run("test", cwd=site).status == 0
