"""The generated tables say what the real condor_config_val prints."""

import os
import re
import subprocess

import pytest

from condorlint.catalog.defaults import defaults, detected_names
from condorlint.catalog.templates import templates
from condorlint.catalog.version import parse_version
from tests.real import real_program

pytestmark = pytest.mark.parametrize("release", ["10.1.0", "23.0.3", "24.0.10", "24.12.4", "25.7.2"])

# Set afresh by each program, or laid over the default on some hosts.
SET_AT_START = {"SUBSYSTEM", "LOCALNAME", "CONFIG_ROOT", "DETECTED_CPUS_LIMIT"}


def config_val(release, *arguments):
    command = [real_program("condor_config_val", release), *arguments]
    environment = {"CONDOR_CONFIG": os.devnull}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=30).stdout


def statements(text):
    return [line.strip() for line in text.split("\n") if line.strip()[:1] not in ("", "#")]


def test_defaults(release):
    version = parse_version(release)
    ours = defaults(version)
    dump = config_val(release, "-dump")
    printed = {name.upper(): text for name, text in re.findall(r"^([\w.]+) = (.*)$", dump, re.MULTILINE)}
    # The dump leaves out other subsystems' defaults, and those that the tool's own hide.
    visible = {name for name in ours if "." not in name and f"TOOL.{name}" not in ours}
    names = {*printed, *visible} - detected_names(version) - SET_AT_START
    assert {name: ours.get(name) for name in names} == {name: printed.get(name) for name in names}


def test_subsystem_defaults(release):
    ours = {name: text for name, text in defaults(parse_version(release)).items() if "." in name}
    assert config_val(release, "-raw", *ours).splitlines() == list(ours.values())


def test_templates(release):
    for category, ours in templates(parse_version(release)).items():
        listed = config_val(release, "use", category).lower().split("\n", 1)[1].split()
        assert sorted(ours) == sorted(listed)
        asked = [word for name in ours for word in ("use", f"{category}:{name}")]
        bodies = re.split(r"^use \S+ is$", config_val(release, *asked), flags=re.MULTILINE)[1:]
        assert [statements(each.body) for each in ours.values()] == [statements(body) for body in bodies]
