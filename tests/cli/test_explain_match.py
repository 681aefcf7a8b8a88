import pytest

from tests.loading import FIXTURES
from tests.matchmaking import expected_in, recorded
from tests.running import run

CASES = FIXTURES / "cases" / "preemption"
SAMPLES = FIXTURES / "matchmaking"


def explain(*args, cwd=SAMPLES, config="preempt.conf", jobs="job.ad", **options):
    return run("explain-match", jobs, "--slots", "slots.ads", "-c", config, *args, cwd=cwd, **options)


def as_recorded(folder, *args):
    wanted = expected_in(folder)
    priorities = [f"--priority={user}={number}" for user, number in wanted["priorities"].items()]
    return explain(
        "--htcondor-version", wanted["version"], *priorities, *args, cwd=folder, config="condor_config"
    )


def unwrapped(result):
    return " ".join(result.out.split())


@pytest.mark.parametrize("options", [(), ("--reconfigure-slots",)], ids=["as-advertised", "reconfigured"])
@pytest.mark.parametrize("folder", recorded("preemption"), ids=lambda folder: folder.name)
def test_recorded_matches(folder, options):
    wanted = expected_in(folder)
    [job] = as_recorded(folder, "--format", "json", *options).json["jobs"]
    assert sorted(job["tied"]) == sorted(wanted.get("tied", []))
    assert wanted["slot"] in (job["tied"] or [job["slot"]])


@pytest.mark.parametrize("folder", recorded("preemption"), ids=lambda folder: folder.name)
def test_every_report_fits_the_terminal_and_admits_its_limits(folder):
    result = as_recorded(folder)
    assert max(map(len, result.out.splitlines())) <= 80
    assert "Fair share is not simulated" in unwrapped(result)


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("jobprio-target", "PREEMPTION_RANK cannot tell the slots apart"),
        ("jobprio-target", "it reads only `JobPrio` of TARGET, which is the waiting job"),
        ("jobprio-my-unpublished", "only if STARTD_JOB_ATTRS lists them"),
        ("jobprio-my", "PREEMPTION_RANK decides"),
        ("jobprio-my", "5 preempt*"),
        ("bare-name-shadowed", "write `TARGET.Tier` for the waiting job's (condor_config:5)"),
        ("default-never-preempts", "in PREEMPTION_REQUIREMENTS, by default; MY = slot, TARGET = waiting job"),
        ("job-rank", "32-bit float"),
        ("hidden-in-eval", "a name inside eval() is not significant"),
    ],
)
def test_the_report_gives_the_cause(case, words):
    assert words in unwrapped(as_recorded(CASES / case))


def test_json_has_each_slot_with_its_ranks_or_objections():
    [job] = explain("--format", "json", config="repaired.conf").json["jobs"]
    assert (job["id"], job["slot"], job["kind"], job["decided_by"]) == (
        "42.0",
        "slot2@node1",
        "rank",
        "PREEMPTION_RANK",
    )
    runner_up, refused = job["slots"][1], job["slots"][3]
    assert (runner_up["ranks"]["PREEMPTION_RANK"], runner_up["loses_at"]) == ("-5", "PREEMPTION_RANK")
    assert refused["objections"][0]["readings"] == {"TARGET.Memory": "1024", "RequestMemory": "2048"}


def test_a_new_start_applies_only_when_slots_are_reconfigured():
    assert (
        explain("--format", "concise", config="new-start.conf").out
        == "42.0: slot1@node1 or slot2@node1 or slot3@node1 (rank)\n"
    )
    assert (
        explain("--format", "concise", "--reconfigure-slots", config="new-start.conf").out
        == "42.0: no slot (never): the START of 4 slots refuses the job: `TARGET.RequestMemory <= 1024`, "
        "with TARGET.RequestMemory = 2048\n"
    )


def test_a_malformed_job_leaves_the_others_answered():
    result = explain("--format", "json", jobs="-", stdin="Rank = (\n\nRequirements = true\n")
    assert (result.status, len(result.json["jobs"]), ":1: " in result.err) == (2, 1, True)


def test_no_job_is_no_answer():
    result = explain(jobs="-")
    assert (result.status, "holds no job ad" in result.err) == (2, True)


@pytest.mark.parametrize("priority", ["bob", "bob=high", "=5", "bob=0", "bob=nan"])
def test_a_bad_priority(priority):
    result = explain("--priority", priority)
    assert (result.status, "write USER=N" in result.err) == (2, True)


def test_a_knob_that_stops_the_negotiator_is_refused():
    result = explain(config="-", stdin="\nPREEMPTION_RANK = 1 +\n")
    assert (result.status, ":2: PREEMPTION_RANK does not parse" in result.err) == (2, True)


def test_a_job_that_goes_past_a_limit_leaves_the_others_answered():
    doubling = "".join(f"A{n} = strcat(A{n + 1}, A{n + 1})\n" for n in range(20)) + f'A20 = "{"x" * 4000}"\n'
    ads = f"Requirements = size(A0) > 0\n{doubling}\nRequirements = true\n"
    result = explain("--format", "json", jobs="-", stdin=ads)
    assert (result.status, [job["id"] for job in result.json["jobs"]]) == (2, ["2.0"])
    assert ":1: job 1.0: " in result.err
