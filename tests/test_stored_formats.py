"""What users stored with a release keeps its meaning. The files in `fixtures/stored` are never edited."""

import shutil

import pytest
import tomli

from condorlint.project.settings import _SITE_KEYS
from condorlint.release import VERSION
from tests.loading import FIXTURES
from tests.running import run


@pytest.mark.parametrize("folder", sorted(FIXTURES.glob("stored/*")), ids=lambda folder: folder.name)
def test_settings_comments_baseline_and_policy_tests(folder, tmp_path):
    site = shutil.copytree(folder, tmp_path / "site")  # a tree of its own, as it was when stored
    report = run("check", "--format", "json", cwd=site).json
    assert (report["findings"], report["in_baseline"]) == ([], 2)
    assert run("test", cwd=site).status == 0


def test_every_setting_of_a_site_is_stored_with_some_release():
    stored = [tomli.loads(path.read_text()) for path in FIXTURES.glob("stored/*/.condorlint.toml")]
    assert {key for each in stored for site in each["site"].values() for key in site} == set(_SITE_KEYS)


def test_this_release_has_its_folder():
    assert (FIXTURES / f"stored/release-{VERSION.rpartition('.')[0]}").is_dir()
