"""An uncertain answer says so in its first line, in every format, and a certain one says nothing."""

import pytest

from condorlint.report.certainty import LOOK_AHEAD
from tests.comparing import routes
from tests.loading import write_files
from tests.running import run

PLAIN = routes(All="true") + "A = 1\n"
FILES = {
    "one.ad": "Requirements = true\n",
    "two.ads": "Requirements = true\n\nRequirements = true\n",
    "slots.ads": 'MyType = "Machine"\nName = "slot1@h"\nRequirements = true\n',
}
DRY_RUNS = [
    ("show", "A"),
    ("show",),
    ("eval", "$(A)"),
    ("routes",),
    ("explain-route", "one.ad"),
    ("explain-route", "two.ads"),
    ("explain-route", "two.ads", "--summary"),
    ("explain-submit", "two.ads"),
    ("explain-match", "two.ads", "--slots", "slots.ads"),
    ("explain-access", "-D", "ALLOW_DEFAULT=*", "-D", "SEC_DEFAULT_AUTHENTICATION_METHODS=FS"),
    ("explain-access", "FS:alice", "-D", "ALLOW_DEFAULT=*"),
    ("autocluster", "two.ads"),
]
NEAR = routes(Near="Files is undefined || near(Files)\nMaxJobs = 999\nMaxIdleJobs = -1")
NEAR += "CLASSAD_USER_LIBS = a.so\n"


def output(folder, config, *args, files=FILES):
    write_files(folder, {**files, "site.conf": config})
    return run(*args, "-c", "site.conf", cwd=folder, columns=400)


@pytest.mark.parametrize("args", DRY_RUNS, ids=" ".join)
@pytest.mark.parametrize("format", ["rich", "concise"])
def test_the_first_line_gives_the_doubt_and_its_remedy(tmp_path, args, format):
    first = output(tmp_path, PLAIN + "include : /etc/more\n", *args, "--format", format).out.split("\n")[0]
    assert "uncertain" in first.lower()
    assert "the unread `/etc/more` (site.conf:7)" in first
    assert "--root" in first
    assert "ncertain" not in output(tmp_path, PLAIN, *args, "--format", format).out


@pytest.mark.parametrize("args", DRY_RUNS, ids=" ".join)
def test_json_starts_with_the_certainty_and_repeats_it_on_each_job(tmp_path, args):
    for config, doubts in ((PLAIN, []), (PLAIN + "include : /etc/more\n", ["the unread `/etc/more`"])):
        report = output(tmp_path, config, *args, "--format", "json").json
        assert list(report)[:3] == ["schema", "certain", "depends_on"]
        jobs = report["jobs"] if isinstance(report.get("jobs"), list) else []
        for each in (report, *jobs):
            assert (each["certain"], each["depends_on"]) == (not doubts, doubts)


def queue(plain_jobs):
    return {"jobs.ads": "x = 1\n\n" * plain_jobs + 'Files = "a"\n'}


def test_a_stream_announces_a_later_jobs_doubt(tmp_path):
    args = ("explain-route", "jobs.ads", "--format", "concise")
    headline, certain, uncertain = output(tmp_path, NEAR, *args, files=queue(1)).out.splitlines()
    assert headline.startswith("Uncertain: an answer below depends on near() (site.conf:3).")
    assert certain == "1.0: routed by Near"
    assert uncertain.startswith("2.0: not routed") and "(uncertain: depends on near()" in uncertain


def test_a_long_stream_ends_with_the_doubts_that_it_met_late(tmp_path):
    args, files = ("explain-route", "jobs.ads", "--format"), queue(LOOK_AHEAD + 1)
    lines = output(tmp_path, NEAR, *args, "concise", files=files).out.splitlines()
    assert len(lines) == LOOK_AHEAD + 3
    assert lines[-1].startswith("Uncertain: an answer above depends on near()")
    report = output(tmp_path, NEAR, *args, "json", files=files).json
    assert (report["certain"], report["depends_on"]) == (False, ["near()"])
    assert [job["certain"] for job in report["jobs"]] == [True] * (LOOK_AHEAD + 1) + [False]


def test_a_tally_counts_its_uncertain_jobs(tmp_path):
    text = output(tmp_path, NEAR, "explain-route", "jobs.ads", files=queue(3)).out
    assert text.startswith("Uncertain: the answer for 1 job depends on near()")


def test_many_doubts_are_listed_below_the_first_line(tmp_path):
    lines = output(tmp_path, "A = $(B) $(C) $(D) $(FULL_HOSTNAME) $(E)\n", "show", "A").out.split("\n")
    assert "the undefined C (site.conf:1) and 2 more things. To settle it, give it with -D" in lines[0]
    assert lines[1:3] == [f"  ? also the undefined {name} (site.conf:1)" for name in "DE"]


def test_a_policy_test_that_rests_on_a_doubt_says_so_first(tmp_path):
    test = '[[test]]\nname = "t"\njob = \'Files = "a"\'\nexpect.route = "Near"\n'
    for format in ("rich", "concise"):
        result = output(tmp_path, NEAR, "test", "--format", format, files={"a.condortest.toml": test})
        assert result.status == 1
        assert "depends on near() (site.conf:3)" in result.out.split("\n")[0]
    report = output(tmp_path, NEAR, "test", "--format", "json").json
    assert report["depends_on"] == report["tests"][0]["failures"][0]["unknown"] == ["near()"]


def test_a_policy_test_takes_its_configuration_as_whole(tmp_path):
    test = '[[test]]\nname = "t"\njob = "x = 1"\nexpect.route = "All"\nexpect.attributes.Q = \'""\'\n'
    config = routes(All='true\nSET Q "$(QUEUE)"').replace("= All", "= Absent All")
    assert output(tmp_path, config, "test", files={"a.condortest.toml": test}).status == 0
    assert output(tmp_path, config + "JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES = Gone\n", "test").status == 1
