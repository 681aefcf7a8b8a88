"""`condorlint test`, from test files on disk to its reports."""

import os
import shutil
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import pytest

from condorlint.config.loading import load
from tests.loading import write_files
from tests.running import run

FIXTURES = Path(__file__).parents[2] / "fixtures"
NAME = "a.condortest.toml"


def route(name, *lines):
    body = "".join(f"  {line}\n" for line in lines)
    return f"JOB_ROUTER_ROUTE_{name} @=end\n  GridResource = batch slurm\n{body}@end\n"


ROUTER = (
    "JOB_ROUTER_ROUTE_NAMES = Gpu Big Broken\n"
    + route(
        "Gpu",
        "REQUIREMENTS RequestGpus > 0",
        "MaxJobs = 1",
        'SET Queue "gpu"',
        "SET Ok Cpus>1 && X",
        "SET Off false",
    )
    + route("Big", "REQUIREMENTS RequestMemory > 1000 || RequestGpus > 0", "DELETE Secret")
    + route("Broken", "REQUIREMENTS Breaks =?= true", "if defined MY.Breaks", "error : no", "endif")
)
SCHEDD = """\
JOB_TRANSFORM_NAMES = T
JOB_TRANSFORM_T @=end
  DEFAULT RequestMemory 2000
  DELETE Secret
@end
SUBMIT_REQUIREMENT_NAMES = Memory
SUBMIT_REQUIREMENT_Memory = RequestMemory < 9000 && Owner != "mallory"
SUBMIT_REQUIREMENT_Memory_REASON = "That is too much memory."
"""
SUBMIT_FILE = "job = '''\nexecutable = /bin/true\nrequest_memory = {}\nqueue 2\n'''\n"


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


def actuals(found):
    return [each["actual"] for each in found]


def test_the_demo_passes_from_any_folder():
    for cwd, args in ((FIXTURES / "demo", ()), (FIXTURES / "demo/ce", ()), (FIXTURES, ("demo",))):
        result = run("test", *args, "--format", "json", cwd=cwd)
        assert (result.status, result.json["failed"]) == (0, 0)
        assert [(each["name"], each["site"]) for each in result.json["unreached_routes"]] == [
            ("BigMemory", "ce")
        ]


@pytest.mark.parametrize(
    ("job", "expected", "actual"),
    [
        ("RequestGpus = 1", '"gpu"', []),
        ("RequestGpus = 1", '"Big"', ["Gpu"]),
        ("RequestGpus = 1", "false", ["Gpu"]),
        ("[RequestMemory = 2000]", '"Big"', []),
        ("", "false", []),
        ("", '"Big"', ["no route"]),
        ("Breaks = true", '"Broken"', ["Broken, where the job fails"]),
        ("Breaks = true", "false", ["Broken, where the job fails"]),
    ],
)
def test_route(failures, job, expected, actual):
    assert actuals(failures(f'job = "{job}"\nexpect.route = {expected}')) == actual


def test_a_misspelt_route_fails_with_a_suggestion(failures):
    [failure] = failures('job = "RequestGpus = 1"\nexpect.route = "Gpus"')
    assert (failure["line"], failure["help"]) == (3, "there is no route `Gpus`; did you mean `Gpu`?")


def test_routes_fill_up_within_a_test_and_start_empty_in_the_next(project):
    test = '[[test]]\njob = "{}"\nexpect.route = "Gpu"\n'.format
    result = project(test("RequestGpus = 1") * 2 + test("RequestGpus = 1\\n\\n" * 3))
    assert [each["status"] for each in result.json["tests"]] == ["passed", "passed", "failed"]
    [failure] = result.json["tests"][2]["failures"]
    assert (failure["job"], failure["jobs"], failure["actual"]) == ("2.0", 2, "Big")


def test_full_and_prior_routing(failures):
    assert not failures('job = "RequestGpus = 1"\nfull = ["Gpu"]\nexpect.route = "Big"')
    running = 'job = "[RequestGpus = 1; JobStatus = 2]"\nexpect.route = "Gpu"'
    assert actuals(failures(running)) == ["no route"]
    assert not failures(running + "\nignore-prior-routing = true")


def test_a_job_that_is_edited_in_place_reaches_later_routes(failures):
    config = (
        "JOB_ROUTER_ROUTE_NAMES = Edit Send\n"
        + route("Edit", "REQUIREMENTS Step is undefined", "EditJobInPlace = true", "SET Step 1")
        + route("Send", "REQUIREMENTS Step =?= 1", "SET Step 2")
    )
    assert not failures('job = ""\nexpect = { route = "Edit", attributes.Step = 1 }', config)
    assert not failures('job = ""\nexpect = { route = "Send", attributes.Step = 2 }', config)
    assert not failures('job = ""\nexpect.attributes.Step = 2', config)
    assert actuals(failures('job = ""\nexpect.route = "Other"', config)) == ["Edit, then Send"]


@pytest.mark.parametrize(
    ("attribute", "passes"),
    [
        ("queue = '\"gpu\"'", True),
        ("Queue = '\"GPU\"'", False),
        ("Queue = 'gpu'", False),
        ("Ok = '(cpus > 1)&&x'", True),
        ("Ok = 'Cpus > (1 && X)'", False),
        ("RequestGpus = 1", True),
        ("RequestGpus = 1.0", False),
        ("RequestGpus = true", False),
        ("Off = 'FALSE'", True),
        ("Off = false", False),
        ("Nothing = false", True),
        ("Nothing = 'false'", False),
    ],
)
def test_attributes_are_compared_as_expressions(failures, attribute, passes):
    found = failures(f'job = "RequestGpus = 1"\nexpect.route = "Gpu"\nexpect.attributes = {{ {attribute} }}')
    assert [each["line"] for each in found] == ([] if passes else [4])


def test_attributes_alone_are_the_routed_jobs_only_where_there_are_routes(failures):
    assert not failures("job = 'RequestGpus = 1'\nexpect.attributes.Queue = '\"gpu\"'")
    assert actuals(failures("job = ''\nexpect.attributes.Queue = false")) == ["no route"]
    assert not failures(
        "job = 'Secret = 1'\nexpect.attributes = { RequestMemory = 2000, Secret = false }", SCHEDD
    )
    body = "job = 'RequestGpus = 1'\nexpect.accepted = true\nexpect.attributes.Queue = false"
    assert not failures(body, ROUTER + SCHEDD)


@pytest.mark.parametrize(
    ("body", "actual"),
    [
        ("job = ''\nexpect.accepted = true", []),
        ("job = ''\nexpect.accepted = false", ["accepted"]),
        ("job = ''\nowner = 'mallory'\nexpect.accepted = false", []),
        ("job = 'RequestMemory = 9999'\nexpect.accepted = true", ["refused: That is too much memory."]),
        ("job = 'RequestMemory = 9999'\nexpect = { accepted = false, message = 'too  much' }", []),
        ("job = 'RequestMemory = 9999'\nexpect.message = 'disk'", ["That is too much memory."]),
        ("job = ''\nexpect.message = 'memory'", ["no message"]),
        ("job = ''\nexpect.route = false", []),
        ("job = ''\nexpect = { accepted = true, route = 'Big' }", []),
        ("job = 'RequestMemory = 9999'\nexpect = { accepted = false, route = false }", []),
        (
            "job = 'RequestMemory = 9999'\nexpect = { accepted = false, route = 'Big' }",
            ["no route: the job is refused"],
        ),
        (SUBMIT_FILE.format("2GB") + "expect = { route = 'Big', attributes.RequestMemory = 2048 }", []),
        (SUBMIT_FILE.format("20GB") + "expect.route = 'Big'", ["refused: That is too much memory."]),
    ],
)
def test_submitting(failures, body, actual):
    assert actuals(failures(body, ROUTER + SCHEDD)) == actual


@pytest.fixture
def pool_files():
    return {path.name: path.read_text() for path in (FIXTURES / "matchmaking").iterdir()}


@pytest.mark.parametrize(
    ("config", "expected", "actual"),
    [
        ("repaired.conf", '"slot2@node1"', []),
        ("repaired.conf", '"slot1@node1"', ["slot2@node1"]),
        ("repaired.conf", "false", ["slot2@node1"]),
        ("preempt.conf", '"slot1@node1"', ["a tie of slot1@node1, slot2@node1, slot3@node1"]),
        ("preempt.conf", '["slot1@node1", "slot2@node1", "slot3@node1", "other"]', []),
        ("preempt.conf", '"*@NODE1"', []),
    ],
)
def test_slot(failures, pool_files, config, expected, actual):
    body = f'config = ["{config}"]\njob-file = "job.ad"\nslots = "slots.ads"\nexpect.slot = {expected}'
    assert actuals(failures(body, files=pool_files)) == actual


def test_slots_can_take_the_configurations_policy(failures, pool_files):
    body = 'config = "new-start.conf"\njob = "job.ad"\nslot-file = "slots.ads"\nexpect.slot = false'
    assert failures(body, files=pool_files)
    assert not failures(body + "\nreconfigure-slots = true", files=pool_files)


def test_priorities_decide_a_preemption(failures):
    body = (
        "job = '[Requirements = true; User = \"bob@x\"]'\nexpect.slot = 's'\n"
        'slots = \'[Name = "s"; State = "Claimed"; Activity = "Busy"; RemoteUser = "amy@x"; '
        "Requirements = true; Rank = 0; CurrentRank = 0]'\n"
    )
    config = "PREEMPTION_REQUIREMENTS = RemoteUserPrio > SubmitterUserPrio\n"
    assert not failures(body + 'priorities = { "bob@x" = 1, "amy@x" = 900 }', config)
    assert actuals(failures(body + 'priorities = { "bob@x" = 900, "amy@x" = 1 }', config)) == ["no slot"]


def test_max_autoclusters(failures, pool_files):
    body = 'jobs-file = "queue.ads"\nexpect.max-autoclusters = {}'.format
    assert not failures(body(6), "", pool_files)
    [failure] = failures(body(5), "", pool_files)
    assert failure["actual"] == "6"
    assert "without QDate" in failure["explanation"]
    assert failures(body(6), "START = $ENV(X)\n", pool_files)[0]["unknown"]


@pytest.mark.parametrize(
    ("knob", "actual"),
    [
        ('WALL = "72*3600"', []),
        ("wall = 259200", []),
        ("WALL = 72", ["72 * 3600"]),
        ("ON = true", []),
        ("ON = false", ["True"]),
        ('NOTHING = ""', []),
        ("NOTHING = false", []),
        ("NOTHING = 0", ["not defined"]),
        ('DAEMON_LIST = "MASTER SCHEDD"', []),
        ('DAEMON_LIST = "MASTER"', ["MASTER, SCHEDD"]),
        ("SCHEDD.WALL = 1", []),
    ],
)
def test_knobs(failures, knob, actual):
    config = "WALL = 72 * $(HOUR)\nSCHEDD.WALL = 1\nON = True\nDAEMON_LIST = MASTER, SCHEDD\n"
    assert actuals(failures(f"expect.knobs = {{ {knob} }}", config)) == actual


def test_subsystem_defines_and_version(failures):
    config = "A = $(B)\nSCHEDD.C = 1\nif version >= 24.0\nV = new\nendif\n"
    body = "subsystem = 'SCHEDD'\ndefine.B = 2\nhtcondor-version = '23.0'\n"
    body += "expect.knobs = { A = 2, C = 1, V = '' }"
    assert not failures(body, config)
    assert actuals(failures(body, config, flags=("-D", "B=3", "--htcondor-version", "24.0"))) == ["3", "new"]


@pytest.mark.parametrize(
    ("now", "flags", "seconds"),
    [
        ("", (), 1735732800),
        ("now = 0", (), 0),
        ("now = 1970-01-02T01:00:00+01:00", (), 86400),
        ("now = 1970-01-02T00:00:00", (), 86400),
        ("now = 5", ("--now", "7"), 7),
    ],
)
def test_the_clock_is_fixed(failures, now, flags, seconds):
    config = "JOB_ROUTER_ROUTE_NAMES = A\n" + route("A", "REQUIREMENTS true", "EVALSET Stamp time()")
    assert not failures(f"{now}\njob = ''\nexpect.attributes.Stamp = {seconds}", config, flags=flags)


def test_a_test_overrides_the_top_of_its_file(project):
    text = (
        "config = ['one.conf']\ndefine = { B = 1, C = 1 }\n[[test]]\nexpect.knobs = { A = 1, B = 1 }\n"
        "[[test]]\nconfig = ['two.conf']\ndefine.B = 2\nexpect.knobs = { A = 2, B = 2, C = 1 }\n"
    )
    assert project(text, files={"one.conf": "A = 1", "two.conf": "A = 2"}).json["passed"] == 2


LIBRARY = "CLASSAD_USER_LIBS = /opt/site.so\n"
ONE = "JOB_ROUTER_ROUTE_NAMES = A\n"
ENVIRONMENT_IN_VALUE = ONE + route("A", "REQUIREMENTS true", 'SET Home "$ENV(HOME)"', "SET Sure 1")


@pytest.mark.parametrize(
    ("config", "expect"),
    [
        (LIBRARY + ONE + route("A", "REQUIREMENTS isLocal(Owner)"), "route = false"),
        ("JOB_ROUTER_ROUTE_NAMES = $ENV(MORE) A\n" + route("A", "REQUIREMENTS true"), "route = 'A'"),
        ("include : /etc/elsewhere/routes\n" + ROUTER, "route = false"),
        ("include : /etc/elsewhere/more\nA = 1\n", "knobs.A = 1"),
        (ENVIRONMENT_IN_VALUE, "attributes.Home = '\"$ENV(HOME)\"'"),
        ("A = $ENV(HOME)\n", "knobs.A = '$ENV(HOME)'"),
        ("SUBMIT_REQUIREMENT_NAMES = R\nSUBMIT_REQUIREMENT_R = $ENV(OPEN)\n", "accepted = true"),
    ],
)
def test_an_answer_that_hangs_on_an_unknown_is_no_pass(failures, config, expect):
    [failure] = failures(f"job = ''\nexpect.{expect}", config)
    assert failure["unknown"]


def test_an_unknown_that_the_answer_does_not_hang_on_is_harmless(failures):
    assert not failures(
        "job = ''\nexpect = { route = 'A', attributes.Sure = 1 }", LIBRARY + ENVIRONMENT_IN_VALUE
    )
    assert not failures("complete = true\nexpect.knobs.A = 1", "include : /etc/elsewhere/more\nA = 1\n")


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
ODD_CONFIG = ROUTER + "A @=end\n]]> \x1b[2J \udcff \x0b \ufffe [/red]\n::error::forged\n@end\n"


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
