"""What users stored with a release keeps its meaning. The files in `fixtures/stored` are never edited."""

import pytest

from tests.loading import FIXTURES
from tests.running import run


@pytest.mark.parametrize("folder", sorted(FIXTURES.glob("stored/*")), ids=lambda folder: folder.name)
def test_settings_comments_baseline_and_policy_tests(folder):
    report = run("check", "--format", "json", cwd=folder).json
    assert (report["findings"], report["in_baseline"]) == ([], 2)
    assert run("test", cwd=folder).status == 0
