"""What is not modelled makes an answer uncertain exactly when something reads it."""

import pytest

from condorlint.catalog.submit_commands import submit_commands
from condorlint.catalog.version import NEWEST_VERSION, OLDEST_VERSION
from tests.pool.submit.submitting import explain, report_of, requirement, submit_text, transform

UNIVERSES = {None: (), "grid": ("universe = grid", "grid_resource = batch slurm")}
COMMANDS = [
    each
    for each in submit_commands(NEWEST_VERSION).values()
    if each.reading is None and each.universe != "vm"
]


def doubts(job, config="", *args, **options):
    return report_of(job, config, "--complete", *args, **options)["depends_on"]


@pytest.mark.parametrize("version", [OLDEST_VERSION, NEWEST_VERSION], ids=str)
def test_each_command_that_is_not_modelled_names_what_it_sets(version):
    assert [
        name for name, each in submit_commands(version).items() if not each.reading and not each.other_names
    ] == []


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_only_a_reader_of_its_attributes_is_in_doubt(command):
    job = submit_text(*UNIVERSES[command.universe], f"{command.name} = 1")
    reader = requirement(f"{command.other_names[0]} is undefined")
    assert doubts(job, requirement("JobUniverse > 0"), version="25.14") == []
    assert doubts(job, reader, version="25.14") == [f"what `{command.name}` sets"]


@pytest.mark.parametrize(
    ("line", "test", "doubt"),
    [
        ("getenv = true", 'regexp("LD_", Environment)', "the environment that `getenv` copies"),
        ("getenv = PATH", 'regexp("LD_", Environment)', "the environment that `getenv` copies"),
        ("use_x509userproxy = true", 'x509UserProxyVOName == "cms"', "the user's X.509 proxy"),
        ("use_scitokens = auto", "ScitokensFile isnt undefined", "$ENV(BEARER_TOKEN_FILE)"),
        ("request_cpus = $ENV(N)", "RequestCpus < 4", "$ENV(N)"),
    ],
)
def test_the_users_surroundings_count_only_if_they_are_read(line, test, doubt):
    assert doubts(submit_text(line), requirement("JobUniverse == 5")) == []
    assert doubts(submit_text(line), requirement(test)) == [doubt]


def test_a_doubt_names_its_line_and_passes_through_a_transform():
    policy = transform("EVALSET Risky size(Environment) > 0") + requirement("!Risky")
    [doubt] = report_of(submit_text("getenv = true"), policy, "--complete")["doubts"]
    assert (doubt["kind"], doubt["path"], doubt["line"]) == ("not modelled", "job", 2)


def test_sizes_count_through_a_transform():
    job = submit_text("transfer_input_files = /data/big")
    assert doubts(job, transform("EVALSET Big DiskUsage > 1000") + requirement("true")) == []
    assert doubts(job, transform("EVALSET Big DiskUsage > 1000") + requirement("!Big")) == [
        "the sizes of the job's files"
    ]


def test_an_unknown_number_of_jobs_counts_only_if_it_is_read():
    job = submit_text(queue="queue name matching *.dat")
    assert doubts(job, requirement("RequestCpus == 1")) == []
    assert doubts(job, requirement("TotalSubmitProcs < 9")) == ["the number of jobs"]
    assert doubts(job, "MAX_JOBS_PER_SUBMISSION = 9") == ["the number of jobs"]


@pytest.mark.parametrize(
    "lines", [("include : /etc/site.sub",), ("universe = grid", "grid_resource = ec2 x"), ("hold = $ENV(H)",)]
)
def test_what_could_change_any_part_of_the_job_always_counts(lines):
    assert len(doubts(submit_text(*lines))) == 1


def test_credentials_are_assumed_and_their_services_listed():
    lines = ("use_oauth_services = box, scitokens", "box_oauth_permissions_data = read")
    report = report_of(submit_text(*lines))
    assert report["jobs"][0]["ad"]["OAuthServicesNeeded"] == '"box*data,scitokens"'
    assert "the credd is taken to hold the user's OAuth tokens" in report["assumptions"]
    assert report["warnings"] == []


def test_a_missing_template_is_a_certain_refusal_only_in_a_whole_configuration():
    job, options = submit_text("use template : Big"), {"files": {"site.conf": "A = 1\n"}}
    whole = report_of(job, "", "--complete")
    assert (whole["certain"], whole["jobs"][0]["accepted"]) == (True, False)
    unread = report_of(job, "include : /etc/condor/more.conf", **options)
    assert "the undefined SUBMIT_TEMPLATE_Big" in unread["depends_on"]


def test_a_template_that_uses_itself_is_an_error():
    config = "SUBMIT_TEMPLATE_NAMES = T\nSUBMIT_TEMPLATE_T = use template : T, T"
    result = explain(submit_text("use template : T"), config)
    assert (result.status, "templates nest more than" in result.err) == (2, True)


@pytest.mark.parametrize("form", ["rich", "concise"])
def test_a_job_that_is_refused_only_when_it_is_materialized(form):
    job = submit_text("max_idle = 5", "request_cpus = $(n)", queue="queue n in (1 9)")
    said = " ".join(explain(job, requirement("RequestCpus < 8"), "--format", form).out.split())
    assert "ccepted" in said
    assert "the factory stalls, since job 1.1 is refused when it is materialized" in said
