import io
import os
import sys

import pytest

from condorlint.pool.router.tally import RouteTally
from tests.loading import FIXTURES, write_files
from tests.pool.router.routers import routes
from tests.running import run

ROUTING = FIXTURES / "routing"
QUEUE = ("explain-route", "queue.ads", "-c", "site.conf")
ANY_JOB = routes(All="REQUIREMENTS true\nMaxJobs = 9999\nMaxIdleJobs = -1")


def squeezed(result):
    return " ".join(result.out.split())


@pytest.fixture
def explain(tmp_path):
    def explain_route(config, jobs, *args):
        write_files(tmp_path, {"site.conf": config, "jobs.ads": jobs})
        return run("explain-route", "jobs.ads", "-c", "site.conf", *args, cwd=tmp_path)

    return explain_route


def test_a_miss_names_the_clause_and_the_value():
    text = squeezed(run("explain-route", "gpu.ad", "-c", "site.conf", cwd=ROUTING))
    assert text.startswith("Job 1.0 is routed by Gpu")
    assert "`RequestMemory > 16000`: RequestMemory is 8000" in text
    assert "Default also matches, but Gpu comes first" in text
    assert 'BatchQueue: (unset) -> "gpu" site.conf:15' in text
    assert "is a sketch: filled in ClusterId, ProcId, Owner, JobStatus and JobUniverse" in text


def test_routine_edits_are_folded_unless_verbose():
    args = ("explain-route", "gpu.ad", "-c", "site.conf")
    assert "RoutedBy" not in run(*args, cwd=ROUTING).out
    text = run(*args, "-v", cwd=ROUTING).out
    assert text.index("ClusterId: 1 -> (deleted)") < text.index("BatchQueue") < text.index("RoutedBy")


def test_five_silent_failures_of_a_gpu_route_are_plain():
    args = ("explain-route", "gpu.ad", "-c", "ce")
    assert "Gpu also matches, but Everything comes first" in squeezed(run(*args, cwd=ROUTING))
    text = squeezed(run(*args, "--full", "everything", cwd=ROUTING))
    assert "Everything matches, but is full (--full)" in text
    assert "`TARGET.RequestGpus` is undefined when a route is chosen" in text
    assert "ByMacro dropped: REQUIREMENTS do not parse: macros are not expanded in them" in text
    assert "take the quotes off the value at ce/90-gpu.conf:18" in text
    assert "overwritten with `2000` by post-route transform Size at ce/10-stock.conf:11" in text


def test_each_repair_uncovers_the_next_of_five_faults(explain):
    config, ad = (ROUTING / "stacked.conf").read_text(), 'Owner = "ops"\n'
    result = explain(config, ad)
    assert result.status == 2
    assert "site.conf:3: `Defaults Health` is not a statement" in result.err

    config = config.replace("=\n  Defaults", "= Defaults")
    text = squeezed(explain(config, ad))
    assert "the router is disabled" in text
    assert "a transform must be called JOB_ROUTER_TRANSFORM_Health" in text

    config = config.replace("ROUTE_Defaults", "TRANSFORM_Defaults")
    config = config.replace("\nHealth", "\nJOB_ROUTER_TRANSFORM_Health")
    assert "Priority undefined: JOB_ROUTER_ROUTE_Priority is not defined" in squeezed(explain(config, ad))

    config = config.replace("\nPriority", "\nJOB_ROUTER_ROUTE_Priority")
    text = squeezed(explain(config, ad))
    assert "a route with no universe is a grid route" in text
    assert "this is a string, not an expression" in text

    text = squeezed(explain((ROUTING / "ce" / "10-stock.conf").read_text() + config, ad))
    assert "Priority also matches, but Everything comes first" in text
    assert "this is a string, not an expression" in text


def test_json_of_one_job():
    args = ("explain-route", "gpu.ad", "-c", "ce", "--full", "Everything", "--format", "json")
    report = run(*args, cwd=ROUTING).json
    (job,) = report["jobs"]
    assert (report["schema"], job["id"], job["route"], job["outcome"]) == (1, "1.0", "Gpu", "routed")
    assert (job["ad"]["BatchQueue"], job["ad"]["RequestMemory"]) == ('""', "2000")
    assert [each["verdict"] for each in job["tried"]] == ["no match", "full", "chosen"]
    assert job["tried"][0]["clauses"][0]["attributes"] == {"TARGET.RequestGpus": "undefined"}
    first, second = (each for each in job["steps"] if each["attribute"] == "RequestMemory")
    assert (first["old"], first["new"], first["path"], first["line"]) == (
        "8000",
        "16000",
        "ce/90-gpu.conf",
        19,
    )
    assert job["steps"][first["overwritten_by"]] == second


def test_json_values_are_spelt_as_htcondor_prints_them(explain):
    job = explain(ANY_JOB, "Rank = a+TRUE\n", "--format", "json").json["jobs"][0]
    assert job["ad"]["Rank"] == "a + true"


@pytest.mark.parametrize(
    ("route", "ad", "said"),
    [
        ("REQUIREMENTS true", "ClusterId = 7\nProcId = 0\nJobStatus = 1", "`Owner isnt undefined`: Owner is"),
        ("REQUIREMENTS true", "JobStatus = 5", "`JobStatus == 1`: JobStatus is 5 --ignore-prior-routing"),
        ("REQUIREMENTS MY.x", "x = true", "`MY.x` is undefined when the router looks for candidates"),
        ("REQUIREMENTS x > 1", 'x = "a"', "the requirements are an error, which hides the job"),
        ("REQUIREMENTS true\nSET A=1", "x = 1", "is given to R, where it fails ! SET needs two arguments"),
        ("REQUIREMENTS true\nSET A 1 +", "x = 1", "Lines that had no effect the value of SET A"),
        ("REQUIREMENTS true\nMaxJobs = 0", "x = 1", "its limits make it always full"),
        ('REQUIREMENTS true\nSET RouteName "x"', "x = 1", 'overwritten with `"R"` by the router'),
        ("REQUIREMENTS true\nEditJobInPlace = true\nSET A 1", "x = 1", "it is edited for ever"),
        ("REQUIREMENTS true\nEditJobInPlace = true\nEVALSET x x + 1", "x = 1", "edited anew at every poll"),
    ],
)
def test_what_keeps_a_job_from_its_route(explain, route, ad, said):
    result = explain(routes(R=route), ad + "\n")
    assert result.status == 0
    assert said in squeezed(result)


def test_prior_routing_can_be_ignored(explain):
    ad = 'JobStatus = 2\nManaged = "External"\n'
    assert explain(ANY_JOB, ad, "--format", "concise").out == "1.0: not routed: it is not idle\n"
    assert explain(ANY_JOB, ad, "--format", "concise", "--ignore-prior-routing").out == "1.0: routed by All\n"


def test_the_clock_can_be_fixed(explain):
    config = routes(Late="REQUIREMENTS time() - QDate > 60")
    outs = [explain(config, "QDate = 100\n", "--format", "concise", "--now", now).out for now in (160, 161)]
    assert outs == ["1.0: not routed: it meets no route's requirements\n", "1.0: routed by Late\n"]


def test_an_edit_in_place_is_followed_to_the_next_poll():
    args = ("explain-route", "atlas.ad", "-c", "site.conf")
    assert "and at poll 2 it is routed by Atlas" in run(*args, cwd=ROUTING).out
    (job,) = run(*args, "--format", "json", cwd=ROUTING).json["jobs"]
    assert (job["route"], job["outcome"], job["ending"]) == ("Tag", "edited", "settles")
    assert [(each["route"], each["outcome"]) for each in job["later_polls"]] == [("Atlas", "routed")]


def test_hooks_are_named_and_not_run(explain, tmp_path):
    write_files(tmp_path, {"hook": "#!/bin/sh\ntouch ran\n"})
    (tmp_path / "hook").chmod(0o755)
    config = f"{ANY_JOB}JOB_ROUTER_HOOK_KEYWORD = K\nK_HOOK_TRANSLATE_JOB = {tmp_path}/hook\n"
    text = squeezed(explain(config, "x = 1\n"))
    assert "K_HOOK_TRANSLATE_JOB" in text
    assert "matched to the same route again, without limit" in text
    assert not (tmp_path / "ran").exists()


def test_an_unknown_function_makes_the_answer_conditional(explain):
    config = routes(Near="REQUIREMENTS near(Owner)") + "CLASSAD_USER_LIBS = site.so\n"
    text = squeezed(explain(config, "x = 1\n"))
    assert text.startswith("Uncertain: this depends on near() (site.conf:4). To settle it,")
    assert "Job 1.0 may get no route" in text


def test_a_queue_gives_a_table():
    text = squeezed(run(*QUEUE, cwd=ROUTING))
    assert text.startswith("9 jobs: 4 routed, 1 edited, 4 unrouted")
    assert "Routes that got no job BigMemory, Atlas" in text
    assert "2 it is not idle (such as 103.0)" in text
    assert "1 edited by Tag, and then routed by Atlas" in text


def test_a_summary_runs_transforms_only_for_output(explain, tmp_path):
    config = routes(Bad="REQUIREMENTS x == 1\nSET A=1", Good="REQUIREMENTS x == 2", Idle="REQUIREMENTS false")
    jobs = "x = 1\n\nx = 2\n\nx = 3\n"
    assert "3 jobs: 2 matched, 1 unrouted" in explain(config, jobs, "--summary").out
    for args, failed in [((), None), (("--output", "routed.ads"), 1)]:
        report = explain(config, jobs, "--summary", "--format", "json", *args).json
        assert report["routes"] == {"Bad": 1, "Good": 1, "Idle": 0}
        assert (report["unrouted"], report["failed"]) == (1, failed)
    (written,) = (tmp_path / "routed.ads").read_text().split("\n\n")[:-1]
    assert 'RouteName = "Good"' in written.splitlines()


def test_earlier_jobs_fill_the_routes_of_the_one_that_is_explained(tmp_path):
    result = run(*QUEUE, "--job", "101.2", "--output", tmp_path / "routed.ads", cwd=ROUTING)
    assert "Gpu matches, but is full with 2 earlier jobs of this file" in squeezed(result)
    assert (tmp_path / "routed.ads").read_text().count("RoutedFromJobId") == 4
    cluster = run(*QUEUE, "--job", "101", "--format", "json", cwd=ROUTING).json["jobs"]
    assert [job["route"] for job in cluster] == ["Gpu", "Gpu", "Default"]


@pytest.mark.parametrize("args", [(), ("--summary",), ("--job", "1")])
def test_a_malformed_ad_is_reported_and_the_rest_are_routed(explain, args):
    jobs = "x = 1\n\nx = = 2\n\nx = 3\n"
    result = explain(ANY_JOB, jobs, *args)
    assert (result.status, "All" in result.out) == (2, True)
    assert "jobs.ads:3: " in result.err
    report = explain(ANY_JOB, jobs, *args, "--format", "json").json
    assert report["error"].startswith("jobs.ads:3: ")
    assert report.get("routes") == {"All": 2} or report["jobs"][0]["route"] == "All"


def test_a_job_past_a_limit_is_left_out(explain):
    doubling = "".join(f"a{index + 1} = strcat(a{index}, a{index})\n" for index in range(12))
    jobs = f'a12 = "x"\n\na0 = "{"x" * 10_000}"\n{doubling}\na12 = "y"\n'
    result = explain(routes(R="REQUIREMENTS size(a12) > 0"), jobs, "--format", "concise")
    assert (result.status, result.out) == (2, "1.0: routed by R\n3.0: routed by R\n")
    assert "jobs.ads:3: job 2.0: " in result.err


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("--full", "Gpus"), "there is no route `Gpus`; did you mean `Gpu`?"),
        (("--job", "9.9"), "queue.ads: holds no job 9.9"),
        (("--job", "101", "--job", "9"), "queue.ads: holds no job 9"),
        (
            ("--output", "absent/routed.ads"),
            "absent/routed.ads: cannot be written: No such file or directory",
        ),
    ],
)
def test_no_answer_is_one_json_object(args, message):
    result = run(*QUEUE, *args, "--format", "json", cwd=ROUTING)
    assert (result.status, result.json["error"]) == (2, message)


@pytest.mark.parametrize("args", [("--summary", "--job", "1"), ("--output", "-"), ("--output", "jobs.ads")])
def test_bad_usage(explain, tmp_path, args):
    assert explain(ANY_JOB, "x = 1\n", *args).status == 2
    assert (tmp_path / "jobs.ads").read_text() == "x = 1\n"


def test_a_file_without_ads_has_no_answer(explain):
    result = explain(ANY_JOB, "\n")
    assert (result.status, result.err) == (2, "error: jobs.ads: holds no job ad\n")


def test_an_interruption_leaves_the_output_as_it_was(explain, tmp_path, monkeypatch):
    add = RouteTally.add
    monkeypatch.setattr(RouteTally, "add", lambda *args: sys.exit(130) if args[1] == "2.0" else add(*args))
    write_files(tmp_path, {"routed.ads": "old"})
    assert explain(ANY_JOB, "x = 1\n\nx = 2\n", "--output", "routed.ads").status == 130
    assert (tmp_path / "routed.ads").read_text() == "old"
    assert sorted(os.listdir(tmp_path)) == ["jobs.ads", "routed.ads", "site.conf"]


def test_progress_is_drawn_only_on_a_terminal(explain, monkeypatch):
    jobs = "x = 1\n\n" * 300
    assert explain(ANY_JOB, jobs, "--summary").err == ""

    class ErrorTerminal(io.TextIOWrapper):
        def isatty(self):
            return self is not sys.stdout

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(io, "TextIOWrapper", ErrorTerminal)
    result = explain(ANY_JOB, jobs, "--summary", "--format", "json")
    assert "201 jobs" in result.err
    assert result.json["routes"] == {"All": 300}


def test_a_job_cannot_steer_the_terminal(explain):
    result = explain(routes(R='REQUIREMENTS Name == "a"'), 'Name = "[red]\x1b[2J"\n')
    assert "[red]" in result.out
    assert "\x1b" not in result.out


def test_each_job_of_a_queue_is_shown_its_own_values(explain):
    jobs = "x = 1\n\nx = 2\n\nx = y\ny = 3\n\nx = y\ny = 4\n\nx = 1\n"
    report = explain(routes(R="REQUIREMENTS x > 9"), jobs, "--format", "json").json
    values = [job["tried"][0]["clauses"][0]["attributes"]["x"] for job in report["jobs"]]
    assert values == ["1", "2", "3", "4", "1"]


def test_output_never_replaces_a_file_of_the_configuration(tmp_path):
    text = "JOB_ROUTER_ROUTE_NAMES = A\nJOB_ROUTER_ROUTE_A = GridResource = batch slurm\n"
    write_files(tmp_path, {"config.d/10.conf": text})
    result = run("explain-route", "-", "--output", "config.d/10.conf", cwd=tmp_path, stdin="A = 1\n")
    assert (result.status, (tmp_path / "config.d/10.conf").read_text()) == (2, text)
    assert "which is an input" in result.err
