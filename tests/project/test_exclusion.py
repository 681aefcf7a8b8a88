"""`exclude` silences files. What a site means does not depend on it."""

import pytest

from tests.loading import write_files
from tests.running import run

VENDOR = "CORES = 4\nMAX_JOBS_RUNNING = lots\n"
OWN = "NUM_CPUS = $(CORES)\n"


def checked(folder, *args):
    report = run("check", "--format", "json", *args, cwd=folder).json
    return report["files"], [each["rule"] for each in report["findings"]]


def cpus(folder, *args):
    return run("show", "NUM_CPUS", "--format", "concise", *args, cwd=folder).out.partition("=")[2].strip()


@pytest.mark.parametrize(
    ("vendor", "pattern", "sources"),
    [
        ("config.d/10-vendor.conf", "*-vendor.conf", ["config.d"]),
        ("vendor/10-a.conf", "vendor/**", ["vendor", "config.d"]),
        ("vendor/config.d/10-a.conf", "vendor", ["vendor", "config.d"]),
        ("base/vendor/10-a.conf", "vendor", ["base", "config.d"]),
        ("vendor.conf", "vendor.conf", ["vendor.conf", "config.d"]),
    ],
)
def test_a_site_loads_its_excluded_files(tmp_path, vendor, pattern, sources):
    settings = f"exclude = ['{pattern}']\n[site.worker]\nconfig = {sources}\n"
    write_files(tmp_path, {".condorlint.toml": settings, vendor: VENDOR, "config.d/50-own.conf": OWN})
    for args in ([], ["."], ["--skip-unrecognised", vendor, "config.d/50-own.conf"]):
        assert checked(tmp_path, *args) == (["config.d/50-own.conf"], [])
    assert cpus(tmp_path) == "4"


@pytest.mark.parametrize("pattern", ["config.d", "config.d/**", "10-*"])
def test_a_root_loads_with_the_excluded_folder_beside_it(tmp_path, pattern):
    files = {"condor_config": OWN, "config.d/10-a.conf": VENDOR}
    write_files(tmp_path, {".condorlint.toml": f"exclude = ['{pattern}']\n", **files})
    assert checked(tmp_path, ".") == checked(tmp_path, "--complete", ".") == (["condor_config"], [])
    assert cpus(tmp_path, "-c", ".") == "4"


def test_a_named_folder_is_loaded_whole_but_not_searched_for_excluded_folders(tmp_path):
    files = {"vendor/10-a.conf": VENDOR, "own/50-b.conf": OWN, "own/x/attic/90-c.conf": "NUM_CPUS = 9\n"}
    write_files(tmp_path, {".condorlint.toml": "exclude = ['vendor/**', 'own/x/**']\n", **files})
    assert cpus(tmp_path, "-c", "vendor", "-c", "own") == "4"


def test_an_excluded_file_is_not_fixed(tmp_path):
    files = {"config.d/10-a.conf": "NUM_CPUS : 4\n", "config.d/20-b.conf": "NUM_SLOTS = 1\nMEMORY : 4\n"}
    write_files(tmp_path, {".condorlint.toml": "exclude = ['10-*']\n", **files})
    run("check", "--fix", cwd=tmp_path)
    assert [(tmp_path / name).read_text() for name in files] == [
        "NUM_CPUS : 4\n",
        "NUM_SLOTS = 1\nMEMORY = 4\n",
    ]
