"""No report can be taken for a command by the CI runner that reads it."""

import re
from xml.etree.ElementTree import fromstring

import pytest

from condorlint.report.ci_guard import defused
from condorlint.report.formats import FORMATS
from tests.loading import write_files
from tests.running import run

FORGERY = " ".join(["##[error]x ::warning::y ##vso[task.complete]z ::error file=a::b"] * 4)
COMMAND = re.compile(r"##(vso)?\[|^\s*::\w+.*::", re.MULTILINE)
CONFIG = f"""\
JOB_ROUTER_ROUTE_NAMES = R
JOB_ROUTER_ROUTE_R @=end
  UNIVERSE vanilla
  REQUIREMENTS Owner != "{FORGERY}"
  SET Note "{FORGERY}"
@end
SUBMIT_REQUIREMENT_NAMES = No
SUBMIT_REQUIREMENT_No = false
SUBMIT_REQUIREMENT_No_REASON = "{FORGERY}"
START = Owner == "{FORGERY}"
MAX_JOBS_RUNNING = "{FORGERY}"
"""
POLICY_TEST = f'[[test]]\nname = "{FORGERY}"\njob-file = "job.ad"\nexpect.route = "Other"\n'
COMMANDS = {
    "check": ["check"],
    "show": ["show", "MAX_JOBS_RUNNING"],
    "evaluate": ["eval", f'"{FORGERY}"'],
    "routes": ["routes"],
    "explain_route": ["explain-route", "job.ad"],
    "explain_submit": ["explain-submit", "job.ad"],
    "diff": ["diff", "empty", "condor_config"],
    "policy_tests": ["test"],
}


@pytest.fixture
def folder(tmp_path):
    files = {
        "condor_config": CONFIG,
        "empty": "",
        "job.ad": 'Owner = "a"\n',
        "a.condortest.toml": POLICY_TEST,
    }
    write_files(tmp_path, files)
    return tmp_path


@pytest.mark.parametrize(
    ("report", "form"), [(report, form) for report in COMMANDS for form in FORMATS[report]]
)
def test_no_report_forges_a_command_at_any_width(folder, report, form):
    shown = ""
    for columns in (40, 53, 67, 80) if form == "rich" else (80,):
        result = run(*COMMANDS[report], "--format", form, cwd=folder, columns=columns)
        own_commands = r"(?m)^::(error|warning|notice) file=condor_config," if form == "github" else "^$"
        assert not COMMAND.search(re.sub(own_commands, "", result.out) + result.err)
        shown += result.out
    assert "error]x" in shown or (report, form) in [("routes", "concise"), ("explain_route", "concise")]


def test_json_and_xml_keep_the_data(folder):
    assert FORGERY in run("show", "MAX_JOBS_RUNNING", "--format", "json", cwd=folder).out.replace(
        "\\u005b", "["
    )
    report = fromstring(run("test", "--format", "junit", cwd=folder).out)
    assert report.find(".//testcase").get("name") == FORGERY


@pytest.mark.parametrize("text", ["  ::1, ::ffff:10.0.0.1 fe80::1", "a ::warning::b", "## [x]", "::"])
def test_look_alikes_are_left_alone(text):
    assert defused(text) == text
