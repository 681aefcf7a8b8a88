"""Stand-ins as users give them: by flag, in the settings and in policy tests."""

import shutil
from pathlib import Path

import pytest

from tests.comparing import diff_of, routes, run_diff
from tests.loading import write_files
from tests.repositories import new_repository
from tests.running import findings_in, run

EXAMPLE = Path(__file__).parents[2] / "fixtures/stand-ins"
HOOK = "JOB_ROUTER_HOOK_KEYWORD = K\nK_HOOK_TRANSLATE_JOB = /bin/k\n"


@pytest.fixture
def site(tmp_path):
    return Path(shutil.copytree(EXAMPLE, tmp_path / "site"))


def last_poll(folder, *args, job='Files = "a,b,c"'):
    [found] = run("explain-route", "-", "--format", "json", *args, cwd=folder, stdin=job).json["jobs"]
    last = [found, *found["later_polls"]][-1]
    return last["route"], last["outcome"], found["certain"]


def test_settings_give_stand_ins_and_flags_replace_them():
    assert last_poll(EXAMPLE) == ("Near", "routed", True)
    assert last_poll(EXAMPLE, job='Files = "a"') == ("Anywhere", "routed", True)
    assert last_poll(EXAMPLE, "--function", "LOCALITY(x) = 0") == ("Anywhere", "routed", True)
    assert last_poll(EXAMPLE, "--hook", "pre: FAIL") == ("Classify", "failed", True)
    assert last_poll(EXAMPLE, "--hook", "PRE: pass") == ("Classify", "edited", True)
    assert last_poll(EXAMPLE, "-c", "config.d") == ("Classify", "edited", False)


@pytest.mark.parametrize(
    ("expression", "functions", "value"),
    [
        ("f(2, 3)", ["f(a, b) = a * 10 + b"], "23"),
        ("f()", ["f() = 7"], "7"),
        ("{f(1), f(1, 2)}[1]", ["f(a) = a", "f(a, b) = f(b) + 1"], "3"),
        ("f(Missing)", ["f(a) = a is undefined"], "true"),
        ("f({1, 2})", ["f(items) = sum(items)"], "3"),
        ("[a = 5; b = 1; c = f(a + 1)].c", ["f(a) = a + b"], "7"),
        ('f(userHome("al"))', ["f(a) = 1"], "1"),
        ("f(4)", ["f(n) = n < 2 ? 1 : n * f(n - 1)"], "24"),
        ("f(1)", ["f(n) = f(n)"], "error"),
    ],
)
def test_a_function_is_its_expression(tmp_path, expression, functions, value):
    flags = [word for each in functions for word in ("--function", each)]
    assert run("eval", expression, "--format", "concise", *flags, cwd=tmp_path).out == f"{value}\n"


@pytest.mark.parametrize(
    ("flag", "text", "cause"),
    [
        (
            "--function",
            "localty(f) = 1",
            "nothing calls the stand-in for localty(); did you mean `locality`?",
        ),
        (
            "--function",
            "locality(a, b) = 1",
            "takes 2 arguments, but config.d/50-routes.conf:14 calls it with 1",
        ),
        ("--function", "locality = 1", "is no stand-in"),
        ("--function", "locality(a) == 1", "is no stand-in"),
        ("--function", "locality(a, A) = 1", "must be different names"),
        ("--function", "locality(true) = 1", "must be different names"),
        ("--function", "locality(files) = size(file)", "no parameter `file`; did you mean `files`?"),
        ("--function", "locality(a) = 1 +", "does not parse"),
        ("--function", "locality(a) = a ? 1 : 2) x", "after its expression"),
        ("--function", "locality(a) = sizee(a)", "did you mean `size`?"),
        ("--function", "locality(a) = size(a, a)", "wrong number of arguments"),
        ("--function", "size(a) = 1", "is built in"),
        ("--hook", "PER: fail", "PER_HOOK_TRANSLATE_JOB is not defined; did you mean `PRE`?"),
        ("--hook", "PRE_HOOK_TRANSLATE_JOB: fail", "write the keyword alone, `PRE`"),
        ("--hook", "PRE fail", "is no stand-in"),
        ("--hook", "PRE:\u00a0A = \u201cx\u201d", "does not parse"),
    ],
)
def test_a_faulty_stand_in_is_an_error(flag, text, cause):
    result = run("explain-route", "data.ad", flag, text, cwd=EXAMPLE, columns=300)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.parametrize("command", [["check"], ["routes"], ["test"], ["diff", "--to-version", "25.7"]])
def test_a_stale_stand_in_in_the_settings_is_named_by_its_line(site, command):
    config = site / "config.d/50-routes.conf"
    config.write_text(config.read_text().replace(" && locality(Files) > 0.5", "") + "# locality(Files)\n")
    result = run(*command, cwd=site, columns=300)
    assert result.status == 2
    assert ".condorlint.toml:3: nothing calls the stand-in for locality()" in result.err


def test_fail_stands_alone():
    result = run("routes", "--hook", "PRE: fail", "--hook", "PRE: A = 1", cwd=EXAMPLE)
    assert (result.status, "only stand-in" in result.err) == (2, True)


def test_a_call_in_a_job_or_spelt_by_a_macro_counts(tmp_path):
    config = routes(R="Big\nEVALSET N $(F)(1)") + "F = other\n"
    write_files(tmp_path, {"condor_config": config, "job.ad": "Big = tier(9) > 1"})
    flags = ["--function", "tier(x) = x", "--function", "other(x) = x + 1"]
    [job] = run("explain-route", "job.ad", "--format", "json", *flags, cwd=tmp_path).json["jobs"]
    assert (job["route"], job["ad"]["N"], job["certain"]) == ("R", "2", True)


def test_check_knows_the_function_and_proves_nothing_from_it():
    config = routes(A="tier(RequestMemory) > 1", B="RequestCpus > 1")
    assert "bad-function-call" in [each["rule"] for each in findings_in(config)]
    found = {each["rule"] for each in findings_in(config, "--function", "tier(x) = 2")}
    assert not found & {"bad-function-call", "shadowed-route"}


@pytest.mark.parametrize(("body", "reach"), [("x > 5", "reached"), ("RequestMemory > 5", "undecided")])
def test_routes_never_takes_a_stand_in_for_a_constant(tmp_path, body, reach):
    write_files(tmp_path, {"condor_config": routes(A="big(RequestMemory) && RequestMemory < 99")})
    report = run("routes", "--format", "json", "--function", f"big(x) = {body}", cwd=tmp_path).json
    assert report["certain"]
    assert report["routes"][0]["reach"] in ("reached", reach)


def test_submit_policy_and_matchmaking_use_them(tmp_path):
    config = "SUBMIT_REQUIREMENT_NAMES = Q\nSUBMIT_REQUIREMENT_Q = quota(Owner) > 0\n"
    slots = 'Name = "s"\nState = "Unclaimed"\nActivity = "Idle"\nRequirements = quota(TARGET.Owner) > 0\n'
    write_files(tmp_path, {"condor_config": config, "j.ad": "Requirements = true", "slots.ads": slots})
    for quota in (0, 1):
        flags = ["--function", f"quota(who) = {quota}", "--format", "json"]
        [job] = run("explain-submit", "j.ad", *flags, cwd=tmp_path).json["jobs"]
        assert job["accepted"] is bool(quota)
        [job] = run("explain-match", "j.ad", "--slots", "slots.ads", *flags, cwd=tmp_path).json["jobs"]
        assert (job["slot"], job["certain"]) == ("s" if quota else None, True)


def test_diff_uses_them_on_both_sides_and_one_call_will_do():
    old, new = (routes(R=f"true\nSET RequestCpus {cores}") + HOOK for cores in ("Width", "narrow(Width)"))
    flags = ["--hook", "K: Width = 8", "--function", "narrow(x) = x / 8"]
    report = diff_of(old, new, *flags, jobs=["X = 1"])
    assert (report["jobs"][0]["resources"], report["certain"]) == ({"cores": {"old": 8, "new": 1}}, True)
    assert diff_of(new, old, *flags, jobs=["X = 1"])["jobs"][0]["resources"]["cores"]["new"] == 8
    assert run_diff(old, old, *flags).status == 2


def test_policy_tests_have_their_own(site):
    assert run("test", cwd=site).status == 0
    tests = (
        'functions = ["locality(f) = 0"]\njob-file = "data.ad"\n'
        '[[test]]\nexpect.route = "Anywhere"\n'
        '[[test]]\nfunctions = ["locality(f) = 1"]\nexpect.route = "Near"\n'
        '[[test]]\nhooks = ["PRE: fail"]\nexpect.route = "Classify"\n'
        '[[test]]\nhooks = ["OTHER: fail"]\nexpect.route = false\n'
        '[[test]]\nconfig = "bare.conf"\nexpect.knobs.A = 1\n'
    )
    write_files(site, {"routes.condortest.toml": tests, "bare.conf": "A = 1\n"})
    results = run("test", "--format", "json", cwd=site).json["tests"]
    assert [each["status"] for each in results] == ["passed", "passed", "failed", "error", "passed"]
    assert results[3]["error"].startswith("routes.condortest.toml:12: nothing calls")


@pytest.mark.parametrize(
    ("extra", "notice"),
    [
        (HOOK, "depends on what K_HOOK_TRANSLATE_JOB makes of the job"),
        ("JOB_ROUTER_MAX_JOBS = $(DETECTED_CPUS) * 100\n", "JOB_ROUTER_MAX_JOBS is not known here"),
        ("JOB_ROUTER_ROUND_ROBIN_SELECTION = $ENV(TURNS)\n", "so tests take its default"),
    ],
)
def test_a_test_that_passed_in_the_first_release_passes_and_says_what_it_assumes(tmp_path, extra, notice):
    config = routes(Tag="Step is undefined\nEditJobInPlace = true\nSET Step 1", Send="Step == 1") + extra
    write_files(
        tmp_path, {"condor_config": config, "a.condortest.toml": '[[test]]\njob = ""\nexpect.route = "Send"'}
    )
    result = run("test", cwd=tmp_path, columns=300)
    assert (result.status, notice in result.err) == (0, True)


def test_a_revision_without_stand_ins_gets_the_present_ones(site):
    settings, config = site / ".condorlint.toml", site / "config.d/50-routes.conf"
    present = settings.read_text()
    settings.write_text(present.partition("functions")[0])
    new_repository(site, {})
    settings.write_text(present)
    config.write_text(config.read_text().replace('"near"', '"local"'))
    report = run("diff", "--since", "HEAD", "--jobs", "data.ad", "--format", "json", cwd=site).json
    assert report["jobs"][0]["resources"] == {"queue": {"old": "near", "new": "local"}}
    assert report["certain"]
