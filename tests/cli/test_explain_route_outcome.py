"""`explain-route`: the opening lines, folded edits, submit files, slots and the choice of site."""

from pathlib import Path

import pytest

from tests.comparing import routes
from tests.loading import write_files
from tests.running import run

FIXTURES = Path(__file__).parents[2] / "fixtures"
SUBMIT = "executable = /bin/true\nrequest_memory = {}\nqueue {}\n"
SLOT = 'Name = "s1"\nState = "Unclaimed"\nActivity = "Idle"\nMemory = 4000\nRequirements = true\n'
POLICY = "SUBMIT_REQUIREMENT_NAMES = M\nSUBMIT_REQUIREMENT_M = RequestMemory < 9000\n"
POLICY += 'SUBMIT_REQUIREMENT_M_REASON = "big"\n'


@pytest.fixture
def explain(tmp_path):
    def explain(config, jobs, *args, **options):
        write_files(tmp_path, {"condor_config": config, "slots.ads": SLOT})
        return run("explain-route", "-", *args, cwd=tmp_path, stdin=jobs, **options)

    return explain


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize("columns", [40, 80, 160])
def test_it_opens_with_the_outcome_as_values(explain, columns):
    body = "true\nSET RequestCpus 2 * 4\nSET RequestMemory 500 * RequestCpus\n"
    body += 'SET BatchRuntime 3600\nSET BatchQueue "q"'
    transform = 'JOB_TRANSFORM_NAMES = G\nJOB_TRANSFORM_G @=end\nSET AccountingGroup "cms"\n@end\n'
    out = explain(routes(R=body) + transform, "RequestMemory = 100", columns=columns).out
    opening = out.partition("\n\n")[0]
    assert words(opening) == (
        "Job 1.0 is routed by R goes to the vanilla universe, through the router's own schedd "
        "asks for cores: 8 memory: 4,000 MiB GPUs: not set wall time: 1 h queue: q group: cms "
        "came with memory: 100 MiB"
    )
    assert max(map(len, opening.splitlines())) <= columns


def test_the_packages_edits_are_folded_unless_they_override_the_sites():
    def edits(*args):
        out = run(
            "explain-route", "-", *args, cwd=FIXTURES / "ce", stdin='AuthTokenSubject = "production"'
        ).out
        return words(out.partition("\nEdits\n")[2])

    shown = edits()
    assert "post-route transform Memory <HTCondor-CE> RequestMemory: 16000 -> 2000" in shown
    assert "RequestCpus: (unset) -> 8" in shown  # which the route's own variable decides
    assert "edits by HTCondor-CE's package" in shown
    for folded in ("JobMemory", "transform Cleanup", "transform Gpus"):
        assert folded not in shown and folded in edits("-v")


def test_a_submit_file_takes_the_submit_path_first(explain):
    config = routes(Al='Owner == "al" && RequestMemory > 2000', Rest="true") + POLICY
    report = explain(config, SUBMIT.format("4GB", 2), "--owner", "al", "--format", "json").json
    assert [(job["id"], job["route"], job["resources"]["memory"]) for job in report["jobs"]] == [
        ("1.0", "Al", 4096),
        ("1.1", "Al", 4096),
    ]
    assert report["submission"]["accepted"] and report["certain"]
    assert "2 jobs: 2 routed" in explain(config, SUBMIT.format("4GB", 2)).out


@pytest.mark.parametrize("options", [[], ["--summary"], ["--format", "concise"], ["--format", "json"]])
def test_a_refused_submit_file_never_reaches_the_router(explain, options):
    result = explain(routes(R="true") + POLICY, SUBMIT.format("16GB", 1), *options)
    assert result.status == 0
    if "json" in options:
        assert (result.json["jobs"], result.json["submission"]["accepted"]) == ([], False)
    else:
        assert "refused at submit" in result.out and "big" in result.out


def test_what_the_submission_rests_on_stays_with_the_job(explain):
    config = (
        routes(R="true")
        + "SUBMIT_REQUIREMENT_NAMES = E\nSUBMIT_REQUIREMENT_E = JobUniverse == 5 || $ENV(X)\n"
    )
    config = config.replace("JobUniverse == 5", "RoutedBy isnt undefined")
    for options in ([], ["--summary"]):
        assert explain(config, SUBMIT.format(1, 1), "--format", "json", *options).json["depends_on"] == [
            "$ENV(X)"
        ]


def test_slots_are_matched_with_the_routed_job(explain):
    config = routes(Big="Kind == 1\nSET Need 8000", Small="Kind == 2\nSET Need 1000", Far="Kind == 3")
    config = config.replace("Kind == 3\nUNIVERSE vanilla", "Kind == 3\nGridResource = batch slurm")
    jobs = "\n".join(
        f"Kind = {kind}\nNeed = 1\nRequirements = TARGET.Memory >= Need\n" for kind in (1, 2, 3, 4)
    )

    def shown(*options):
        return explain(config, jobs, "--slots", "slots.ads", *options)

    assert shown("--format", "concise").out.splitlines()[:3] == [
        "1.0: routed by Big; it gets no slot",
        "2.0: routed by Small; it gets s1",
        "3.0: routed by Far; it is a grid job, and asks for no slot",
    ]
    matches = [job["match"] for job in shown("--format", "json").json["jobs"]]
    assert [each and each["slot"] for each in matches] == [None, "s1", None, None]
    assert "1 routed by Big: each gets no slot" in words(shown().out)
    assert "TARGET.Memory >= Need" in shown("--job", "1.0").out


def test_the_one_site_that_runs_the_daemon_is_taken():
    for command in (
        ["explain-route", "ads/gpu.ad"],
        ["routes"],
        ["explain-submit", "ads/gpu.ad"],
        ["autocluster"],
    ):
        result = run(*command, cwd=FIXTURES / "demo")
        assert (result.status, "using site ce, the only one that runs" in result.err) == (0, True)


def test_two_sites_that_run_the_daemon_need_a_choice(tmp_path):
    settings = "".join(f'[site.{name}]\nconfig = ["{name}.conf"]\n' for name in "abc")
    files = {
        "a.conf": routes(R="true") + "DAEMON_LIST = SCHEDD",
        "b.conf": "DAEMON_LIST = SCHEDD",
        "c.conf": "DAEMON_LIST = MASTER",
        "j.ad": "X = 1",
    }
    write_files(tmp_path, {".condorlint.toml": settings, **files})
    assert "using site a, the only one that has routes" in run("routes", cwd=tmp_path).err
    result = run("explain-submit", "j.ad", cwd=tmp_path, columns=200)
    assert result.status == 2
    assert result.err.rstrip().endswith("more than one site runs SCHEDD; choose one with --site: a, b")
