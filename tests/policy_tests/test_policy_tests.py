"""`condorlint test`, from test files on disk to its reports."""

from pathlib import Path

import pytest

from tests.policy_tests.examples import ONE, ROUTER, SCHEDD, SUBMIT_FILE, actuals, route
from tests.running import run

FIXTURES = Path(__file__).parents[2] / "fixtures"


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
