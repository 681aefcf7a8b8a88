"""Finding and running test files, bad tests, and the reports."""

import os
import shutil
from unittest import mock
from xml.etree import ElementTree

import pytest

from condorlint.config.loading import load
from tests.loading import FIXTURES
from tests.policy_tests.examples import NAME, ONE, ROUTER, SCHEDD, route
from tests.running import run

ODD_CONFIG = ROUTER + "A @=end\n]]> \x1b[2J \udcff \x0b \ufffe [/red]\n::error::forged\n@end\n"
ODD_TESTS = r"""
[[test]]
name = "a\n::error::b ]]> <i> & \u0000 \u001b[31m [bold]x[/] \uffff é"
expect.knobs.A = "\u0007</failure>"
[[test]]
name = "twin"
expect.knobs.B = ""
[[test]]
name = "twin"
"\u0000<" = 1
"""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: holds no test"),
        ("[[test]\n", ":1: is not valid TOML"),
        ("\n[test]\nname = 'a'\n", ":2: start each test with `[[test]]`"),
        ("[[tests]]\n", ":1: unknown key `tests`; did you mean `test`?"),
        ("\n[[test]]\nname = 'a'\n", ":2: this test expects nothing"),
        ("[[test]]\nexpect.knobs = {}\nexpect.attributes = {}\n", ":1: this test expects nothing"),
        ("[[test]]\nexpect.rout = 'A'\n", ":2: unknown key `expect.rout`; did you mean `route`?"),
        ("[[test]]\nroute = 'A'\n", ":2: unknown key `route`; did you mean `expect.route`?"),
        (
            "[[test]]\nname = 'job_file = x'\njob_file = 'a'\n",
            ":3: unknown key `job_file`; did you mean `job-file`?",
        ),
        ("[[test]]\nexpect.route = 'A'\n", ":1: this test needs a job"),
        ("[[test]]\njob = ''\nexpect.route = true\n", ":3: `expect.route` must be"),
        ("[[test]]\njob = ''\nexpect.slot = 'a'\n", ":3: `expect.slot` needs slots"),
        ("[[test]]\njob = ''\nexpect.slot = []\n", ":3: `expect.slot` must be"),
        ("[[test]]\njob = ''\nexpect.message = ''\n", ":3: `expect.message` is empty"),
        (
            "[[test]]\njob = ''\nexpect.max-autoclusters = 0\n",
            ":3: `expect.max-autoclusters` must be at least",
        ),
        (
            "[[test]]\njob = ''\nexpect.route = false\nexpect.attributes.A = 1\n",
            ":4: with `expect.route = false`",
        ),
        (
            "[[test]]\njob = ''\nexpect.attributes.A = '1 +'\n",
            ":3: the value of `A` is not a ClassAd expression",
        ),
        (
            "[[test]]\njob = ''\njob-file = 'a'\nexpect.route = false\n",
            ":3: give `job` or `job-file`, not both",
        ),
        ("[[test]]\njob-file = 'no.ad'\nexpect.route = false\n", ":2: `no.ad` does not exist"),
        ("[[test]]\njob-file = '.'\nexpect.route = false\n", ":2: `.` is not a file"),
        (
            "[[test]]\njob = '''\nA = 1\nB = (\n'''\nexpect.route = false\n",
            ":4: the value of B does not parse",
        ),
        ("[[test]]\njob = '# only'\nexpect.route = false\n", ":2: holds no job ad"),
        ("[[test]]\njob = ''\nfull = 'Gpus'\nexpect.route = false\n", ":1: there is no route `Gpus`"),
        ("[[test]]\nsite = 'ce'\nexpect.knobs.A = 1\n", ":1: the settings have no site `ce`"),
        ("[[test]]\nconfig = []\nexpect.knobs.A = 1\n", ":2: `config` needs its sources"),
        ("[[test]]\nconfig = ['-']\nexpect.knobs.A = 1\n", ":2: `-` does not exist"),
        ("[[test]]\nnow = 'noon'\nexpect.knobs.A = 1\n", ":2: `now` must be"),
        ("[[test]]\npriorities.bob = 0\nexpect.knobs.A = 1\n", ":2: a priority is a number above 0"),
        ("[[test]]\nexpect.knobs.A = [1]\n", ":2: `expect.knobs.A` must be text"),
        (
            "[[test]]\njob = '''\nexecutable = a\nqueue 5000\n'''\nexpect.accepted = true\n",
            ":3: holds more jobs",
        ),
    ],
)
def test_a_bad_test_is_an_error_with_its_line(project, text, message):
    result = project(text)
    assert result.status == 2
    assert result.json["error"].startswith(NAME + message)
    assert NAME + message in result.err


def test_an_error_does_not_stop_other_tests(project):
    text = "[[test]]\nconfig = ['bad.conf']\nexpect.knobs.A = 1\n[[test]]\nexpect.knobs.A = ''\n"
    result = project(text, files={"bad.conf": "\nif true\n"})
    assert (result.status, [each["status"] for each in result.json["tests"]]) == (2, ["error", "passed"])
    assert result.json["error"].startswith("bad.conf:")


@pytest.mark.parametrize("key", ["config", "job-file", "slots-file"])
@pytest.mark.parametrize("path", ["../outside", "link", "{}/outside"])
def test_paths_cannot_leave_the_tree(project, tmp_path, key, path):
    (tmp_path / "outside").write_text("Secret = 1\n")
    (tmp_path / "repo/link").symlink_to("../outside")
    result = project(f"[[test]]\n{key} = '{path.format(tmp_path)}'\nexpect.knobs.A = ''\n")
    assert result.status == 2
    assert f"{NAME}:2: " in result.err
    assert "outside the tree" in result.err


def test_finding_tests(project, tmp_path):
    test = "[[test]]\nexpect.knobs.A = ''\n"
    others = ("sub/b.condortest.toml", "attic/c.condortest.toml", "node_modules/d.condortest.toml", "e.toml")
    files = {**dict.fromkeys(others, test), ".condorlint.toml": "exclude = ['attic']", "empty/x": ""}

    def paths(*args):
        return [
            each["path"]
            for each in project(test, files=files, args=(*args, "--format", "json")).json["tests"]
        ]

    assert paths() == [NAME, others[0]]
    assert paths("sub", "e.toml", others[0]) == [others[0], "e.toml"]
    assert run("test", "empty", cwd=tmp_path / "repo").status == 2
    os.symlink(FIXTURES / "demo/policy.condortest.toml", tmp_path / "repo/z.condortest.toml")
    assert "links to a file outside the tree" in run("test", cwd=tmp_path / "repo").err


def test_no_tests_is_an_error(tmp_path):
    result = run("test", "--format", "json", cwd=tmp_path)
    assert (result.status, result.json["error"].partition(":")[0]) == (2, "no tests found")


def test_a_configuration_includes_from_its_own_folder(project):
    files = {
        "sub/b.condortest.toml": "[[test]]\nconfig = ['condor_config']\nexpect.knobs.A = 1\n",
        "sub/condor_config": "include : more.conf\n",
        "sub/more.conf": "A = 1\n",
    }
    assert project("", files=files, args=["sub"]).status == 0


def test_a_submit_file_is_submitted_from_its_own_folder(project):
    files = {
        "sub/b.condortest.toml": "[[test]]\njob-file = 'job.sub'\nexpect.attributes.RequestMemory = 77\n",
        "sub/job.sub": "executable = /bin/true\ninclude : sizes\nqueue\n",
        "sub/sizes": "request_memory = 77\n",
    }
    assert project("", SCHEDD, files, ["sub"]).status == 0


def test_the_owner_counts_in_routing(failures):
    config = ONE + route("A", 'REQUIREMENTS Owner == "amy"')
    assert not failures("job = 'Owner = \"bob\"'\nowner = 'amy'\nexpect.route = 'A'", config)


def test_several_sites_need_a_choice_and_untested_ones_show_their_routes(tmp_path):
    demo = shutil.copytree(FIXTURES / "demo", tmp_path / "demo")
    (demo / "policy.condortest.toml").write_text("[[test]]\nexpect.knobs.NEGOTIATOR_INTERVAL = 30\n")
    assert "give this test a `site`" in run("test", cwd=demo).err
    result = run("test", "--site", "manager", "--format", "json", cwd=demo)
    assert result.status == 0
    assert [each["name"] for each in result.json["unreached_routes"]] == ["Gpu", "Default", "BigMemory"]


def test_a_site_is_loaded_once_for_many_tests(project):
    def loads(tests):
        with mock.patch("condorlint.project.site.load", side_effect=load) as spy:
            assert project("[[test]]\njob = 'RequestGpus = 1'\nexpect.route = 'Gpu'\n" * tests).status == 0
        return spy.call_count

    assert loads(20) == loads(1)


def test_a_failure_on_a_terminal_and_in_one_line():
    result = run("test", cwd=FIXTURES / "policy-tests")
    assert result.status == 1
    for part in (
        "routes.condortest.toml:6",
        "expected: Gpu",
        "actual:   Default",
        "RequestGpus is 1",
        "1 failed",
    ):
        assert part in result.out
    assert "RoutedBy" not in result.out
    assert "RoutedBy" in run("test", "-v", cwd=FIXTURES / "policy-tests").out
    assert run("test", "--format", "concise", cwd=FIXTURES / "policy-tests").out == (
        "routes.condortest.toml:6: One GPU is enough for the GPU queue: "
        "expect.route: expected Gpu, got Default\n"
    )


def test_junit_keeps_text_as_text(project):
    result = project(ODD_TESTS, ODD_CONFIG, args=("--format", "junit"))
    root = ElementTree.fromstring(result.out.encode())
    [suite] = root
    assert result.status == 2
    assert [suite.get(name) for name in ("name", "tests", "failures", "errors")] == [NAME, "3", "1", "1"]
    assert [(case.get("name"), [each.tag for each in case]) for case in suite.iter("testcase")] == [
        ("a\\n::error::b ]]> <i> & \\x00 \\x1b[31m [bold]x[/] \ufffd é", ["failure"]),
        ("twin (line 5)", []),
        ("twin (line 8)", ["error"]),
    ]
    assert "actual: ]]> \\x1b[2J \\xff \\x0b \ufffd [/red]\\n::error::forged" in root.findtext(".//failure")
    assert "no test reaches route Gpu" in suite.findtext("system-out")


def test_junit_reports_a_malformed_file(project):
    result = project("[[test]\n", args=("--format", "junit"))
    assert "is not valid TOML" in ElementTree.fromstring(result.out).find(".//error").get("message")


@pytest.mark.parametrize("form", ["rich", "concise"])
def test_a_terminal_gets_text_as_text(project, form):
    out = project(ODD_TESTS, ODD_CONFIG, args=("--format", form)).out
    assert "[bold]x[/]" in out
    assert not set(out) & set("\x00\x07\x0b\x1b")
    assert not any(line.lstrip().startswith("::") for line in out.split("\n"))
