import pytest

from tests.loading import FIXTURES, write_files
from tests.matchmaking import expected_in, recorded
from tests.running import run

QDATE = FIXTURES / "cases" / "autocluster" / "qdate-append-requirements"
SAMPLES = FIXTURES / "matchmaking"


def autocluster(*args, cwd=QDATE, config="condor_config", **options):
    return run("autocluster", *args, "-c", config, cwd=cwd, **options)


def lower(names):
    return {name.lower() for name in names}


@pytest.mark.parametrize("folder", recorded("autocluster"), ids=lambda folder: folder.name)
def test_recorded_autoclusters(folder):
    wanted = expected_in(folder)
    options = ("--slots", "slots.ads", "--format", "json", "--htcondor-version", wanted["version"])
    report = autocluster("jobs.ads", *options, cwd=folder).json
    assert lower(report["negotiator_attributes"]) == lower(wanted["negotiator_attributes"])
    assert sorted(sorted(each["jobs"]) for each in report["autoclusters"]) == sorted(
        map(sorted, wanted["autoclusters"])
    )
    for cluster in report["autoclusters"]:
        assert all(
            lower(cluster["attributes"]) == lower(wanted["job_attributes"][job]) for job in cluster["jobs"]
        )


def test_the_configuration_alone_names_qdate_and_its_line():
    assert "QDate <- Requirements <- APPEND_REQUIREMENTS, condor_config:2" in autocluster().out
    [step] = autocluster("--format", "json").json["sources"]["QDate"][0]["steps"]
    assert (step["knob"], step["path"], step["line"]) == ("APPEND_REQUIREMENTS", "condor_config", 2)


def test_qdate_is_the_top_splitter():
    assert "without QDate, 3 autoclusters become 1" in autocluster("jobs.ads").out
    assert "without QDate: 1" in autocluster("jobs.ads", "--format", "concise").out
    report = autocluster("jobs.ads", "--summary", "--format", "json").json
    assert (report["count"], report["splitters"][0]["attribute"], "autoclusters" in report) == (
        3,
        "QDate",
        False,
    )


def test_rounding_is_previewed():
    report = autocluster("jobs.ads", "--round", "QDate=3", "--format", "json").json
    assert (report["count_unrounded"], report["count"]) == (3, 1)
    assert "`JobPrio` is not significant" in autocluster("jobs.ads", "--round", "JobPrio=25%").out


@pytest.mark.parametrize(
    "args",
    [
        ("--round", "QDate=3"),
        ("jobs.ads", "--round", "QDate"),
        ("jobs.ads", "--round", "A=25% x"),
        ("-", "--slots", "-"),
    ],
)
def test_bad_usage(args):
    assert autocluster(*args).status == 2


def test_a_removed_name_that_only_some_jobs_bring_back():
    folder = QDATE.with_name("add-and-remove")
    report = autocluster("jobs.ads", "--format", "json", cwd=folder).json
    assert {each["attribute"]: each["outcome"] for each in report["removals"]}["ticket"] == "returns"
    assert report["sources"]["Ticket"][0]["chain"] == "Ticket <- the job's Requirements, as in job 8.0"


def test_a_malformed_ad_is_reported_and_the_rest_are_used():
    ads = "ClusterId = 1\nProcId = 0\n\nClusterId = 2\nRank = (\n\nClusterId = 3\nProcId = 0\n"
    result = autocluster("-", "--format", "json", stdin=ads)
    assert (result.status, result.json["autoclusters"][0]["jobs"]) == (2, ["1.0", "3.0"])
    assert ":5: " in result.json["error"]
    assert result.json["error"] in result.err


def test_sketches_get_ids():
    result = autocluster("-", "--format", "json", stdin="RequestCpus = 1\n\nRequestCpus = 2\n")
    assert [each["jobs"] for each in result.json["autoclusters"]] == [["1.0"], ["2.0"]]
    assert "sketch" in result.err


def test_an_empty_queue_has_no_autoclusters():
    result = autocluster("-")
    assert (result.status, "0 jobs in 0 autoclusters" in result.out) == (0, True)


@pytest.mark.parametrize(
    ("args", "cause"), [(("slots.ads",), "holds slot ads"), (("--slots", "jobs.ads"), "holds no slot ad")]
)
def test_swapped_files(args, cause):
    result = autocluster(*args)
    assert (result.status, cause in result.err) == (2, True)


def test_each_daemon_reads_its_own_site(tmp_path):
    sites = {
        "worker": "DAEMON_LIST = STARTD\nSTART = TARGET.Small\nPREEMPTION_RANK = TARGET.Unread",
        "gpu": "DAEMON_LIST = STARTD\nSTART = TARGET.Large",
        "manager": "DAEMON_LIST = NEGOTIATOR\nPREEMPTION_RANK = TARGET.Urgent\nSTART = TARGET.Unread",
        "submit": "DAEMON_LIST = SCHEDD\nAPPEND_RANK = Liked",
    }
    settings = "".join(f'[site.{name}]\nconfig = ["{name}.conf"]\n' for name in sites)
    write_files(
        tmp_path, {".condorlint.toml": settings, **{f"{name}.conf": text for name, text in sites.items()}}
    )
    names = set(run("autocluster", "--site", "worker", "--format", "json", cwd=tmp_path).json["sources"])
    assert names & {"Small", "Large", "Urgent", "Liked", "Unread"} == {"Small", "Large", "Urgent", "Liked"}


@pytest.mark.parametrize("columns", [60, 80, 160])
def test_the_report_fits_the_terminal(columns):
    out = autocluster("queue.ads", cwd=SAMPLES, config="grace.conf", columns=columns).out
    assert max(map(len, out.splitlines())) <= columns


def test_a_queue_with_no_ad_that_can_be_read_gets_no_count(tmp_path):
    (tmp_path / "condor_config").write_text("")
    result = run("autocluster", "-", "-c", "condor_config", cwd=tmp_path, stdin="A = (\n")
    assert (result.status, result.out) == (2, "")
    assert "holds no job ad that can be read" in result.err
