"""`condorlint explain-policy`, and the same model in `diff` and `test`."""

import pytest

from tests.comparing import diff_of, run_diff
from tests.loading import write_files
from tests.running import run

NOW = 1_800_000_000
DAY = 86_400
HELD_FOR = "time() - EnteredCurrentStatus"
HOLD = "SYSTEM_PERIODIC_HOLD = RequestMemory > 4096\n"
BIG, SMALL, RUNNING = "RequestMemory = 8192", "RequestMemory = 100", "JobStatus = 2\nRequestMemory = 100"
SLOT = 'MyType = "Machine"\nName = "slot1@h"\nPartitionableSlot = true\nMemory = 9000\nCpus = 8\nDisk = 9'


@pytest.fixture
def explain(tmp_path):
    def explain(config, jobs, *args, slots=None, name="condor_config", **options):
        write_files(tmp_path, {name: config, "jobs.ads": jobs, "slots.ads": slots or ""})
        given = ["--slots", "slots.ads"] if slots else []
        return run(
            "explain-policy", "jobs.ads", "-c", name, "--now", NOW, *given, *args, cwd=tmp_path, **options
        )

    return explain


@pytest.fixture
def job(explain):
    return lambda *args, **options: explain(*args, "--format", "json", **options).json["jobs"][0]


def steps(job):
    return [(each["action"], each["after"]) for each in job["timeline"]]


def test_the_clause_is_shown_with_its_line_and_values(explain):
    config = "OLD = time() - QDate > 3600\n\nSYSTEM_PERIODIC_REMOVE = RequestMemory > 9999 || $(OLD)\n"
    text = " ".join(explain(config, f"{BIG}\nQDate = time() - 600").out.split())
    assert text.startswith("Job 1.0 (idle) is removed in 50 min 1 s")
    assert "removed by SYSTEM_PERIODIC_REMOVE condor_config:3" in text
    assert "time() - QDate > 3600 is true condor_config:1 time() - QDate = 3601" in text
    assert "RequestMemory > 9999 is" not in text


def test_a_job_that_is_left_alone_is_told_why(explain):
    out = explain(f"{HOLD}SYSTEM_PERIODIC_REMOVE = MaxHours > 3\nSYSTEM_PERIODIC_RELEASE = (\n", SMALL).out
    assert "left alone for the next 30 d" in out
    assert "RequestMemory > 4096 is false" in out
    assert "MaxHours = undefined" in out
    assert "SYSTEM_PERIODIC_RELEASE does not parse" in out


@pytest.mark.parametrize("ad", [BIG, RUNNING])
def test_no_daemon_sees_the_server_time_that_condor_q_adds(job, ad):
    config = "SYSTEM_PERIODIC_HOLD = ServerTime > 0\nPREEMPT = TARGET.ServerTime > 0"
    found = job(config, f"{ad}\nServerTime = {NOW}", slots=SLOT)
    assert (found["action"], found["not_firing"][0]["value"]) == (None, "undefined")


def test_a_loop_is_reported(job):
    found = job(f"{HOLD}SYSTEM_PERIODIC_RELEASE = {HELD_FOR} >= 600", BIG)
    assert (found["loops"], steps(found)) == (True, [("hold", 0), ("release", 600), ("hold", 660)])


@pytest.mark.parametrize(
    ("end", "last"),
    [
        (" && NumHolds < 1000", ("hold", 999 * 660)),
        (" && NumHoldsByReason.SystemPolicy < 50", ("hold", 49 * 660)),
        ("\nSYSTEM_MAX_RELEASES = 700", ("hold", 699 * 660)),
        ("\nSYSTEM_PERIODIC_REMOVE = time() - QDate > 7 * 86400", ("remove", 7 * DAY + 1)),
    ],
)
def test_a_repetition_that_ends_is_no_loop_and_is_not_stepped_through(job, end, last):
    found = job(f"{HOLD}SYSTEM_PERIODIC_RELEASE = {HELD_FOR} >= 600{end}", BIG)
    assert (found["loops"], steps(found)[-1]) == (False, last)
    assert len(found["timeline"]) < 12


def test_the_horizon_is_included(job):
    config = "SYSTEM_PERIODIC_HOLD = time() - QDate >= 5400"
    assert [job(config, BIG, "--horizon", each)["after"] for each in ("90m", "1h29m59s", "0")] == [
        5400,
        None,
        None,
    ]


@pytest.mark.parametrize("horizon", ["", "soon", "-1", "1y", "99999d", "1h h", "\u0661h"])
def test_a_bad_horizon_is_refused(explain, horizon):
    result = explain(HOLD, BIG, "--horizon", horizon)
    assert result.status == 2
    assert "such as 0, 90m, 1h or 7d" in result.err


def test_an_interval_of_zero_stops_the_schedd_but_not_the_shadow(job):
    config = "PERIODIC_EXPR_INTERVAL = 0\nSYSTEM_PERIODIC_HOLD = true"
    assert (job(config, BIG)["action"], job(config, RUNNING)["action"]) == (None, "hold")


def test_an_unknown_casts_doubt_only_if_it_could_come_first(job):
    late = f"{HOLD}SYSTEM_PERIODIC_REMOVE = JobStatus == 1 && time() - QDate > $ENV(LIMIT)"
    assert job(late, SMALL)["depends_on"] == ["$ENV(LIMIT)"]
    assert job(late, BIG)["certain"]
    assert job(late, RUNNING)["certain"]
    guarded = (
        "SYSTEM_PERIODIC_HOLD = time() - QDate > 99 && $ENV(X)\nSYSTEM_PERIODIC_REMOVE = time() - QDate > 9"
    )
    assert job(guarded, BIG)["certain"]


def test_a_fragment_that_lacks_a_macro_is_uncertain_in_its_first_line(explain):
    for form in ("rich", "concise"):
        result = explain(
            "SYSTEM_PERIODIC_HOLD = RequestMemory > $(MAX)", BIG, "--format", form, name="a.conf"
        )
        assert "the undefined MAX" in result.out.splitlines()[0]


def test_a_job_is_tried_on_the_only_slot_with_what_it_would_be_given(job):
    config = "use POLICY : Hold_If_Memory_Exceeded"
    assert job(config, f"{RUNNING}\nMemoryUsage = 128", slots=SLOT)["action"] is None
    assert job(config, f"{RUNNING}\nMemoryUsage = 129", slots=SLOT)["subcode"] == 102


def test_a_running_job_whose_slot_is_missing_is_uncertain(job):
    found = job("PREEMPT = true", RUNNING, slots=f"{SLOT}\n\n{SLOT.replace('slot1', 'slot2')}")
    assert (found["action"], found["depends_on"]) == (None, ["the slot that runs the job"])


def test_the_slots_clock_moves_too(job):
    slot = f"{SLOT}\nClockDay = 6\nClockMin = 1439\nKeyboardIdle = 10"
    assert job("PREEMPT = ClockDay == 1 && ClockMin >= 60", RUNNING, slots=slot)["after"] == 60 + DAY + 3600
    assert job("PREEMPT = KeyboardIdle > 100", RUNNING, slots=slot)["after"] == 91


def test_retirement_is_a_step_and_not_the_first_action(job):
    found = job("PREEMPT = TotalJobRunTime >= 100\nMaxJobRetirementTime = 3600", RUNNING, slots=SLOT)
    assert (found["action"], steps(found)) == ("evict", [("retire", 100), ("evict", 3000)])


def test_an_undefined_want_vacate_is_named(job):
    assert "crashes" in job("PREEMPT = true\nWANT_VACATE = Nice", RUNNING, slots=SLOT)["timeline"][0]["note"]


def test_a_queue_is_counted_with_the_worst_action_first(explain):
    config = f"{HOLD}SYSTEM_PERIODIC_REMOVE = JobStatus == 2 && {HELD_FOR} > 7200"
    queue = "\n\n".join([BIG, BIG, SMALL, RUNNING])
    report = explain(config, queue, "--summary", "--format", "json").json
    assert [(each["action"], each["jobs"], each["earliest"]) for each in report["causes"]] == [
        ("remove", 1, 7201),
        ("hold", 2, 0),
    ]
    assert (report["untouched"], report["causes"][0]["when"]["within_a_day"]) == (1, 1)
    assert explain(config, queue).out.startswith("Policy acts on 3 of 4 jobs within 30 d")
    assert (
        explain(config, queue, "--job", "3", "--format", "concise").out
        == "3.0: left alone for the next 30 d\n"
    )
    assert "holds no job 9.0" in explain(config, queue, "--job", "9.0").err


def queued(number, status, age):
    dates = f"QDate = {NOW - age}\nEnteredCurrentStatus = {NOW - age}"
    return f"ClusterId = {number}\nProcId = 0\nJobStatus = {status}\nRequestMemory = 8192\n{dates}"


QUEUE = [queued(1, 1, 10), queued(2, 1, 10), queued(3, 5, 2 * DAY), queued(4, 4, 10)]


def test_diff_puts_the_jobs_that_are_removed_first():
    old = f"SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && {HELD_FOR} > 7 * 86400\n"
    new = (
        old.replace("7 *", "1 *").replace("JobStatus == 5", "JobStatus == 5 && isUndefined(NumHolds)") + HOLD
    )
    report = diff_of(old, new, "--now", NOW, jobs=QUEUE)
    groups = [(each["new_actions"], each["jobs"], each["at_once"]) for each in report["fate_groups"]]
    assert groups == [(["remove"], 1, 1), (["hold"], 2, 2)]
    assert (report["certain"], report["job_groups"]) == (True, [])
    assert [report["jobs"][2]["fate"][side]["after"] for side in ("old", "new")] == [5 * DAY + 1, 0]
    text = run_diff(old, new, "--now", NOW, jobs=QUEUE).out
    assert text.index("! 1 job: removed sooner") < text.index("! 2 jobs: left alone -> held")


def test_diff_sees_no_change_of_fate_in_a_rewording():
    report = diff_of(HOLD, HOLD.replace("> 4096", ">= 4097"), "--now", NOW, jobs=QUEUE)
    assert (report["jobs"], report["certain"]) == ([], True)


@pytest.mark.parametrize(
    ("expect", "problem"),
    [
        ('action = "hold"', None),
        ('action = "hold"\nwithin = "1h"', None),
        ('action = ["hold", "remove"]\nwithin = "2d"', None),
        ("action = false\nwithin = 3599", None),
        ('action = "hold"\nwithin = "59m"', "expected hold within 59 min, got hold after 1 h"),
        ("action = false", "expected no action within 30 d, got hold after 1 h"),
        ('action = "remove"', "got hold after 1 h"),
        ('action = "held"', "must be one of remove"),
        ("action = []", "must be one of remove"),
        ('within = "1h"', "needs an action"),
        ('action = "hold"\nwithin = true', "such as 0, 90m"),
    ],
)
def test_a_policy_test_asserts_an_action_and_a_time(tmp_path, expect, problem):
    config = f"SYSTEM_PERIODIC_HOLD = time() - QDate >= 3600\nSYSTEM_PERIODIC_REMOVE = {HELD_FOR} > 86400"
    test = f'config = "condor_config"\n[[test]]\njob = "{BIG}"\n[test.expect]\n{expect}\n'
    write_files(tmp_path, {"condor_config": config, "a.condortest.toml": test})
    result = run("test", "--format", "concise", cwd=tmp_path)
    assert (result.status == 0) == (problem is None)
    assert (problem or "1 passed") in result.out + result.err
    assert run("test", cwd=tmp_path).status == result.status


def test_the_table_of_a_queue_fits_a_narrow_terminal(explain):
    out = explain(HOLD, f"{BIG}\n\n{SMALL}", columns=60).out
    assert "by SYSTEM_PERIODIC_HOLD condor_config:1" in out
    assert max(map(len, out.splitlines())) <= 60
