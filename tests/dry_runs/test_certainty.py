"""Which answers of the dry-runs are uncertain, and on what they depend."""

import pytest

from tests.comparing import routes
from tests.loading import write_files
from tests.running import run

ANY = routes(All="true")
POST = "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = $(JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES) Cleanup\n"
HOOK = "JOB_ROUTER_HOOK_KEYWORD = K\nK_HOOK_TRANSLATE_JOB = /usr/libexec/translate\n"
IN_PLACE = routes(Prepare="Prepared is undefined\nEditJobInPlace = true\nSET Seen true", Real="Prepared")
SLOT = 'MyType = "Machine"\nName = "slot1@h"\nMemory = 10\nRequirements = true\n'


@pytest.fixture
def ask(tmp_path):
    """Run a dry-run on a fragment. `jobs.ads` holds the jobs."""

    def dry_run(config, *args, jobs=("x = 1",), format="json"):
        write_files(
            tmp_path, {"config.d/site.conf": config, "jobs.ads": "\n\n".join(jobs), "slots.ads": SLOT}
        )
        result = run(*args, "-c", "config.d", "--format", format, cwd=tmp_path, columns=400)
        return result.json if format == "json" else result.out

    return dry_run


@pytest.fixture
def routed(ask):
    def jobs_of(config, *jobs, options=()):
        return ask(config, "explain-route", "jobs.ads", *options, jobs=jobs or ["x = 1"])["jobs"]

    return jobs_of


def test_a_transform_that_a_package_may_define_leaves_the_router_running(ask, routed):
    report = ask(ANY + POST, "routes")
    assert (report["enabled"], report["certain"]) == (True, False)
    assert report["depends_on"] == ["the undefined JOB_ROUTER_TRANSFORM_Cleanup"]
    assert [(each["kind"], each["line"]) for each in report["doubts"]] == [("undefined name", 6)]
    assert "disabled" not in ask(ANY + POST, "routes", format="rich")
    assert [(job["route"], job["certain"]) for job in routed(ANY + POST, "x = 1", "JobStatus = 2")] == [
        ("All", False),
        (None, True),
    ]


def test_in_a_complete_configuration_that_transform_disables_the_router(ask):
    report = ask(ANY + POST, "routes", "--complete")
    assert (report["enabled"], report["certain"]) == (False, True)


def test_a_transform_that_is_only_misspelt_probably_disables_the_router(ask):
    report = ask(ANY + POST + "JOB_ROUTER_TRANSFORM_Claenup = SET A 1\n", "routes")
    assert (report["enabled"], report["certain"]) == (False, False)


def test_a_translate_hook_may_end_the_edits_in_place(ask, routed):
    [job] = routed(IN_PLACE + HOOK)
    assert (job["outcome"], job["ending"], job["certain"]) == ("edited", "unknown", False)
    assert job["depends_on"] == ["what K_HOOK_TRANSLATE_JOB makes of the job"]
    for options in ([], ["--job", "1.0"]):
        for format in ("rich", "concise"):
            text = ask(
                IN_PLACE + HOOK, "explain-route", "jobs.ads", *options, jobs=["x = 1"] * 2, format=format
            )
            assert "for ever" not in text and "At poll 2" not in text
            assert "unless the translate hook changes what the route tests" in text
    [job] = routed(IN_PLACE)
    assert (job["ending"], job["certain"]) == ("edited for ever", True)


def test_a_hook_casts_doubt_only_where_it_runs(ask, routed):
    config = routes(Gpu="RequestGpus > 0") + HOOK
    jobs = routed(config, "RequestGpus = 1", "x = 1", 'RequestGpus = 1\nHookKeyword = "OTHER"')
    assert [job["certain"] for job in jobs] == [False, True, True]
    assert ask(config, "routes")["certain"]
    assert ask(config, "explain-route", "jobs.ads", "--summary", jobs=["RequestGpus = 1"])["certain"]
    assert routed(config.replace("TRANSLATE_JOB", "JOB_CLEANUP"), "RequestGpus = 1")[0]["certain"]


@pytest.mark.parametrize("knob", ["CLASSAD_USER_PYTHON_MODULES", "CLASSAD_USER_LIBS"])
def test_a_function_of_a_library_is_unknown_where_it_is_called(routed, knob):
    config = routes(Near="Files isnt undefined && locality(Files) > 0.5") + f"{knob} = site\n"
    caller, other = routed(config, 'Files = "a"', "x = 1", options=["--complete"])
    assert (caller["certain"], caller["depends_on"], caller["unknown"]) == (False, *[["locality()"]] * 2)
    assert caller["reason"] == "it meets no route's requirements for certain"
    assert (other["certain"], other["route"]) == (True, None)


def test_without_a_library_a_strange_function_is_an_error_only_in_a_complete_configuration(routed):
    config = routes(Near="locality(Files) > 0.5")
    [job] = routed(config, options=["--complete"])
    assert (job["certain"], job["reason"]) == (True, "the requirements of Near are an error for it")
    assert routed(config)[0]["depends_on"] == ["locality()"]


@pytest.mark.parametrize(
    ("lines", "unknown"),
    [
        ('SET Host "$(FULL_HOSTNAME)"', "$(FULL_HOSTNAME)"),
        ("EVALSET Score locality(x)", "locality()"),
        ("if $ENV(BIG)\nSET Big true\nendif", "`if $ENV(BIG)`"),
    ],
)
def test_an_unknown_that_only_lands_in_a_value_leaves_the_verdict_certain(routed, lines, unknown):
    [job] = routed(routes(All=f"true\n{lines}") + "CLASSAD_USER_LIBS = a.so\n")
    assert (job["certain"], job["unknown"]) == (True, [unknown])


@pytest.mark.parametrize(
    ("config", "doubt"),
    [
        (routes(All="true\nif $ENV(BIG)\nDELETE /^Request/\nendif"), "`if $ENV(BIG)`"),
        (routes(All="true\nMaxJobs = $ENV(N)"), "$ENV(N)"),
        (ANY + "JOB_ROUTER_ROUND_ROBIN_SELECTION = $ENV(TURNS)\n", "$ENV(TURNS)"),
        (ANY + "include : /etc/condor/more\n", "the unread `/etc/condor/more`"),
        (routes(All='true\nSET Queue "$(QUEUE:short)"'), "the undefined QUEUE"),
        (routes(All='true\nSendIDTokens = "pilot"'), "the undefined JOB_ROUTER_CREATE_IDTOKEN_pilot"),
        (ANY.replace("REQUIREMENTS true\n", ""), "the undefined JOB_ROUTER_SOURCE_JOB_CONSTRAINT"),
        (ANY.replace("JOB_ROUTER_ROUTE_NAMES", "NAMES"), "the undefined JOB_ROUTER_ROUTE_NAMES"),
        (ANY + "JOB_ROUTER_HOOK_KEYWORD = K\n", "the undefined K_HOOK_TRANSLATE_JOB"),
    ],
)
def test_what_a_routed_job_can_depend_on(routed, config, doubt):
    assert routed(config)[0]["depends_on"][0] == doubt


def test_a_route_casts_doubt_only_on_the_jobs_that_reach_it(routed):
    config = routes(A="a", B='b\nSET Q "$(QUEUE)"', D="true").replace("A B D", "A B Core D")
    assert [job["depends_on"] for job in routed(config, "a = true", "b = true", "x = 1")] == [
        [],
        ["the undefined QUEUE"],
        ["the undefined JOB_ROUTER_ROUTE_Core"],
    ]


def test_a_later_route_that_sorts_first_could_hide_a_job_from_the_query(routed):
    assert not routed(routes(Main="true").replace("= Main", "= Main Extra"))[0]["certain"]
    assert routed(routes(Main="true").replace("= Main", "= Main Spare"))[0]["certain"]


def test_an_uncertain_job_may_take_the_room_of_a_later_one(routed):
    config = (
        routes(A="Files is undefined || near(Files)\nMaxJobs = 2", B="true") + "CLASSAD_USER_LIBS = a.so\n"
    )
    jobs = routed(config, 'Files = "a"', "x = 1", "x = 2", "x = 3")
    assert [(job["route"], job["certain"]) for job in jobs] == [
        ("B", False),
        ("A", True),
        ("A", False),
        ("B", True),
    ]


def test_a_site_still_doubts_an_unread_source_until_it_is_called_complete(tmp_path):
    settings = '[site.ce]\nconfig = ["ce.conf"]\n'
    write_files(tmp_path, {".condorlint.toml": settings, "ce.conf": ANY + "include command : make-more\n"})
    assert not run("routes", "--format", "json", cwd=tmp_path).json["certain"]
    assert run("routes", "--complete", "--format", "json", cwd=tmp_path).json["certain"]


def test_the_optional_variables_of_a_bases_transforms_cast_no_doubt(tmp_path, routed):
    base = "JOB_ROUTER_TRANSFORM_Cleanup @=end\nSET Cores $(cores:1)\n@end\n"
    write_files(tmp_path, {"base/package.conf": base})
    assert routed(ANY + POST, options=["--base", "base/package.conf"])[0]["certain"]
    assert routed(ANY + POST + base)[0]["depends_on"] == ["the undefined cores"]


def test_show_doubts_each_knob_by_what_it_uses(ask):
    config = (
        "A = 1\nB = $(A) $(GONE)\nC = $(FULL_HOSTNAME)\nR = 1\nJOB_TRANSFORM_T @=e\nv = 1\nSET A $(v)\n@e\n"
    )
    report = ask(config, "show", "A", "B", "C", "D", "JOB_TRANSFORM_T", "MAX_JOBS_PER_OWNER")
    assert [knob["depends_on"] for knob in report["knobs"].values()] == [
        *([], ["the undefined GONE"], ["$(FULL_HOSTNAME)"], ["the undefined D"], [], [])
    ]
    assert (report["certain"], report["knobs"]["B"]["value"]) == (False, "1 ")


def test_show_does_not_doubt_a_knob_that_is_set_after_an_unread_source(ask):
    knobs = ask("A = 1\ninclude : /etc/more\nB = 2\nC = $(A)\n", "show", "A", "B", "C")["knobs"]
    assert [knob["certain"] for knob in knobs.values()] == [False, True, False]


def test_a_line_that_a_template_prints_is_settled_by_its_variables(ask):
    headline = ask("A = 1\n{{ extra }}\n", "show", "A", format="rich").splitlines()[0]
    assert "the unread `{{ extra }}`" in headline
    assert "--vars" in headline and "--root" not in headline


def test_eval_doubts_only_what_the_expression_uses(ask):
    assert ask("A = 1\nB = $(GONE)\n", "eval", "$(A) + 1")["certain"]
    report = ask("A = $(GONE:1)\n", "eval", "$(A) + 1")
    assert report["results"] == [{"value": "2", "certain": False, "depends_on": ["the undefined GONE"]}]
    assert run("eval", 'userHome("ann")', "--format", "json").json["depends_on"] == ["userHome()"]


def test_a_requirement_that_is_not_reached_casts_no_doubt(ask):
    config = "SUBMIT_REQUIREMENT_NAMES = Small Gone\nSUBMIT_REQUIREMENT_Small = x < 5\n"
    jobs = ask(config, "explain-submit", "jobs.ads", jobs=["x = 9", "x = 1"])["jobs"]
    assert [(job["accepted"], job["depends_on"]) for job in jobs] == [
        (False, []),
        (True, ["the undefined SUBMIT_REQUIREMENT_Gone"]),
    ]


def test_a_missing_map_casts_doubt_only_on_the_jobs_that_consult_it(ask):
    config = "SCHEDD_CLASSAD_USER_MAP_NAMES = Teams\nSUBMIT_REQUIREMENT_NAMES = T\n"
    config += 'SUBMIT_REQUIREMENT_T = x == 1 || userMap("Teams", Owner) isnt undefined\n'
    jobs = ask(config, "explain-submit", "jobs.ads", jobs=["x = 1", "x = 2"])["jobs"]
    assert [job["depends_on"] for job in jobs] == [[], ["user map Teams"]]


def test_a_match_rests_on_the_startds_knobs_only_if_they_are_applied(ask):
    args, job = ("explain-match", "jobs.ads", "--slots", "slots.ads"), ["Requirements = true"]
    assert ask("START = $(OPEN:true)\n", *args, jobs=job)["certain"]
    report = ask("START = $(OPEN:true)\n", *args, "--reconfigure-slots", jobs=job)
    assert report["depends_on"] == report["jobs"][0]["depends_on"] == ["the undefined OPEN"]


@pytest.mark.parametrize(
    ("config", "doubts", "is_complete"),
    [
        (
            "NUM_SLOTS_TYPE_1 = $(DETECTED_CPUS)\nSLOT_TYPE_1 = cpus=1\nSUBMIT_REQUIREMENT_NAMES = Gone",
            [],
            True,
        ),
        ("STARTD_ATTRS = $(STARTD_ATTRS) Tier", ["the undefined Tier"], True),
        ("START = $ENV(POLICY)", ["$ENV(POLICY)"], False),
        ("STARTD_CRON_JOBLIST = probe", ["what startd cron jobs publish"], False),
    ],
)
def test_what_autoclusters_depend_on(ask, config, doubts, is_complete):
    report = ask(config + "\n", "autocluster")
    assert (report["depends_on"], report["complete"]) == (doubts, is_complete)


def test_a_refusal_that_rests_on_an_undefined_name_says_so(ask):
    assert "depends on the undefined IDLE" in ask("START = $(IDLE) && true\n", "autocluster")["error"]
    assert "depends on" not in ask("START = $(IDLE) && true\n", "autocluster", "--complete")["error"]
