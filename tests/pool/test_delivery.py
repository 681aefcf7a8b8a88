"""Routed jobs on their way into a schedd."""

import pytest

from condorlint.classad.adfiles.reader import AdFile
from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.dry_runs.route_inputs import QueuedJob
from condorlint.dry_runs.route_runs import RouteRun
from tests.loading import DISK, FIXTURES, write_files
from tests.matchmaking import site_with
from tests.pool.router import routers
from tests.pool.submit.submitting import requirement, transform
from tests.running import run


def routes(**bodies):
    return "JOB_ROUTER_SOURCE_JOB_CONSTRAINT = true\n" + routers.routes(**bodies)


RECORDED = FIXTURES / "cases" / "delivery"
# What depends on the queue, the clock or the spool, and raw values, which arrive in no fixed order
VARYING = (
    "clusterid",
    "globaljobid",
    "qdate",
    "enteredcurrentstatus",
    "servertime",
    "condorversion",
    "submitversion",
)
SETTINGS = '[site.ce]\nconfig = ["ce.conf"]\nroutes-to = "batch"\n'
SETTINGS += '[site.batch]\nconfig = ["batch.conf"]\npool = "local"\n'
SMALL = requirement("RequestMemory <= 4096") + 'SUBMIT_REQUIREMENT_R_REASON = "At most 4 GB"\n'
DOUBLING = routes(
    Local="EVALSET RequestMemory RequestMemory * 2\nSET Requirements TARGET.Memory >= RequestMemory"
)


def explained(folder, files, job="RequestMemory = 3000", *args):
    write_files(folder, {**files, "job.ad": job + "\n"})
    chosen = ("--site", "ce") if ".condorlint.toml" in files else ("-c", "condor_config")
    return run("explain-route", "job.ad", *chosen, *args, cwd=folder)


def job_of(folder, config, *args):
    return explained(
        folder, {"condor_config": config}, "RequestMemory = 3000", "--format", "json", *args
    ).json["jobs"][0]


def two_sites(batch=SMALL):
    return {".condorlint.toml": SETTINGS, "ce.conf": DOUBLING + requirement("false"), "batch.conf": batch}


def comparable(ad):
    return {
        key: text for key, (_, text) in ad.entries.items() if key not in VARYING and not key.endswith("_raw")
    }


def test_the_queue_is_as_a_running_router_and_schedd_left_it():
    site = site_with((RECORDED / "condor_config").read_text() + "UID_DOMAIN = example.org\n", "25.14")
    ads = PoolAds(site, pytest.fail)
    jobs = [QueuedJob(name, ad, 0) for name, ad in ads.jobs(str(RECORDED / "jobs.ads"))]
    ours = {f'"{job.id}"': job.delivery for job in RouteRun(site, ads).explain(jobs)}
    real = {
        each.ad.text("RoutedFromJobId"): each.ad
        for each in AdFile(DISK, str(RECORDED / "routed.ads"), site.version)
    }
    assert {name: each.accepted for name, each in ours.items()} == {name: name in real for name in ours}
    for name, ad in real.items():
        if "StageInStart" in ad:  # Spooling moves its files later.
            assert [ours[name].job.ad.text(key) for key in ("SawStatus", "JobStatus")] == ["5", "1"]
        else:
            assert comparable(ours[name].job.ad) == comparable(ad)


def test_a_refusal_leaves_the_route_outcome_and_ad_as_the_router_built_them(tmp_path):
    job = job_of(tmp_path, DOUBLING + SMALL)
    assert (job["route"], job["outcome"], job["ad"]["RequestMemory"], job["certain"]) == (
        "Local",
        "routed",
        "6000",
        True,
    )
    assert "LeaveJobInQueue" not in job["ad"]
    assert (job["delivery"]["accepted"], job["delivery"]["messages"]) == (False, ["At most 4 GB"])


@pytest.mark.parametrize(
    ("config", "accepted"),
    [
        (DOUBLING, True),
        (routes(Never="REQUIREMENTS false"), None),
        (DOUBLING + SMALL + "JOB_ROUTER_SCHEDD2_SPOOL = /var/lib/condor/spool", None),
        (routes(A='SET Owner "x"') + "JOB_ROUTER_SCHEDD2_SPOOL = /var/lib/condor/spool", False),
        (routes(A='SET Owner "x"') + "QUEUE_ALL_USERS_TRUSTED = true", True),
        (routes(A='SET AuthTokenSubject "x"') + requirement('AuthTokenSubject =?= "x"'), False),
        (
            routes(
                Edit="REQUIREMENTS Done is undefined\nEditJobInPlace = true\nSET Done 1",
                B="SET RequestMemory 9000",
            )
            + SMALL,
            False,
        ),
        (DOUBLING + "SCHEDD.MAX = $INT(x y)\n" + requirement("$(MAX)"), None),
    ],
)
def test_verdicts(config, accepted, tmp_path):
    job = job_of(tmp_path, config)
    assert (job["delivery"]["accepted"], job["certain"]) == (accepted, True)
    assert (job["route"] is None) == ("Never" in config)


def test_a_verdict_that_reads_the_schedds_state_is_uncertain(tmp_path):
    job = job_of(tmp_path, DOUBLING + requirement("TotalIdleJobs < 10"))
    assert (job["delivery"]["accepted"], job["depends_on"]) == (None, ["the schedd's TotalIdleJobs"])


@pytest.mark.parametrize(
    ("form", "jobs", "said"),
    [
        ("rich", 1, "but it is not delivered: the schedd of site batch refuses it"),
        ("rich", 2, "2 jobs: 2 routed; 2 not delivered"),
        ("concise", 1, "routed by Local, but not delivered: At most 4 GB"),
        ("json", 1, '"delivery": {"site": "batch", "accepted": false, "messages": ["At most 4 GB"]'),
    ],
)
def test_routes_to_names_the_schedd_in_every_format(form, jobs, said, tmp_path):
    result = explained(tmp_path, two_sites(), "RequestMemory = 3000\n\n" * jobs, "--format", form)
    assert (result.status, said in " ".join(result.out.split())) == (0, True)


def test_routes_shows_the_destination(tmp_path):
    write_files(tmp_path, two_sites())
    assert "Routed jobs go to the schedd of site batch." in " ".join(
        run("routes", "--site", "ce", cwd=tmp_path).out.split()
    )


def test_a_ce_that_feeds_a_pool_does_not_deliver_to_itself(tmp_path):
    job = job_of(tmp_path, DOUBLING + requirement("false"), "--ce")
    assert (job["outcome"], job["delivery"]["accepted"]) == ("routed", None)


def test_routes_to_must_name_a_site(tmp_path):
    result = explained(
        tmp_path, {**two_sites(), ".condorlint.toml": SETTINGS.replace('= "batch"', '= "bach"')}
    )
    assert result.status == 2
    assert ".condorlint.toml:3" in result.err
    assert "did you mean `batch`?" in " ".join(result.err.split())


SLOTS = """'''
Name = "small"
Memory = 2500
Requirements = true

Name = "large"
Memory = 8000
Requirements = true
'''"""


@pytest.mark.parametrize(
    ("batch", "memory", "expect", "failing"),
    [
        (SMALL, 2000, 'route = "Local"\ndelivered = true\nslot = "large"', []),
        ("NEGOTIATOR_PRE_JOB_RANK = -Memory", 1000, 'route = "Local"\nslot = "small"', []),
        (transform("SET RequestMemory 9000"), 1000, 'route = "Local"\nslot = false', []),
        (SMALL, 3000, 'route = "Local"\ndelivered = false\nslot = false', []),
        (SMALL, 3000, 'route = "Local"\ndelivered = true\nslot = "large"', ["delivered", "slot"]),
        (SMALL, 1000, "delivered = false", ["delivered"]),
        ("NEGOTIATOR_PRE_JOB_RANK = Memory", 1000, 'delivered = true\nslot = "large"', []),
    ],
)
def test_policy_tests_follow_the_routed_job(batch, memory, expect, failing, tmp_path):
    test = (
        f'[[test]]\nsite = "ce"\njob = "RequestMemory = {memory}"\nslots = {SLOTS}\n[test.expect]\n{expect}\n'
    )
    write_files(tmp_path, {**two_sites(batch), "a.condortest.toml": test})
    result = run("test", "--format", "concise", cwd=tmp_path)
    assert [key for key in ("route", "delivered", "slot") if f"expect.{key}" in result.out] == failing
    assert result.status == bool(failing)


def test_expect_delivered_fails_where_the_schedd_is_not_in_view(tmp_path):
    test = '[[test]]\nconfig = "c.conf"\njob = "RequestMemory = 1"\nexpect.delivered = true\n'
    write_files(tmp_path, {"c.conf": DOUBLING + "JOB_ROUTER_SCHEDD2_SPOOL = /s\n", "a.condortest.toml": test})
    result = run("test", cwd=tmp_path)
    assert (result.status, "routes-to" in result.out) == (1, True)
