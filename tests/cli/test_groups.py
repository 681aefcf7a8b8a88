import pytest

from tests.loading import FIXTURES, write_files
from tests.running import run

POOL = FIXTURES / "pool"
TREE = "GROUP_NAMES = a, b\nGROUP_QUOTA_a = 10\nGROUP_QUOTA_DYNAMIC_b = 0.5\nGROUP_ACCEPT_SURPLUS = true\n"


def groups(text, *args, **options):
    return run("groups", "-c", "-", "--complete", *args, stdin=text, **options)


def test_surplus_names_its_donors():
    demand = (
        "--demand=physics.hep=2000",
        "--demand=PHYSICS.astro=50",
        "--demand=biology=100",
        "--demand=teaching=300",
    )
    hep = run("groups", "--cores", 1100, *demand, "--format", "json", cwd=POOL).json["groups"]["physics.hep"]
    assert (hep["quota"], hep["allocated"], hep["surplus_from"]) == (
        450,
        850,
        {"biology": 300, "physics.astro": 100},
    )


def test_a_queue_and_slots_give_the_demand_and_the_size(tmp_path):
    jobs = [
        'AccountingGroup = "a.ann"\nRequestCpus = 8\nJobStatus = 1',
        'AccountingGroup = "a.x.bob"\nRequestCpus = 2 * 2\nJobStatus = 2',
        'AccountingGroup = "a.ann"\nRequestCpus = 8\nJobStatus = 5',
        'AccountingGroup = "b.ann"\nRequestCpus = 8\nJobStatus = 1\nJobUniverse = 7',
        'Owner = "b"\nRequestCpus = 1\nJobStatus = 1',
    ]
    slot = 'MyType = "Machine"\nName = "slot1@{}"\nCpus = {}\nSlotWeight = Cpus\nSpare = {}'
    slots = [slot.format("x", 20, "false"), slot.format("y", 10, "false"), slot.format("z", 64, "true")]
    config = TREE + "NEGOTIATOR_SLOT_POOLSIZE_CONSTRAINT = !Spare\n"
    write_files(tmp_path, {"condor_config": config, "j.ads": "\n\n".join(jobs), "s.ads": "\n\n".join(slots)})
    report = run("groups", "--jobs", "j.ads", "--slots", "s.ads", "--format", "json", cwd=tmp_path).json
    assert report["cores"] == 30
    assert {name: each["demand"] for name, each in report["groups"].items()} == {"<none>": 1, "a": 12, "b": 0}
    assert report["notes"][0]["message"].startswith("a.x is no group, so its demand counts for a")


@pytest.mark.parametrize("form", ["rich", "concise"])
@pytest.mark.parametrize(
    ("more", "args", "words"),
    [
        ("", (), "50% - 5"),
        ("", ("--cores", 30), "User priorities and time are not simulated"),
        ("", ("--cores", 0, "--demand", "a=1"), "Allocated is not running"),
        ("", ("--cores", 5, "--demand", "a=9"), "the allocations add up to 9, but the pool has 5"),
        (
            "",
            ("--cores", 11, "--demand", "b=9", "--demand", "a=10", "--demand", "<none>=1"),
            "too little for one job",
        ),
        ("GROUP_NAMES = a, c.d", (), "c.d is ignored"),
        ("GROUP_NAMES =", (), "There are no accounting groups"),
        ("GROUP_QUOTA_a = 50%", (), "GROUP_QUOTA_a must be a number, not `50%`"),
        ("GROUP_QUOTA_a = $ENV(A)", ("--cores", 30), "Uncertain: this depends on $ENV(A)"),
        ("GROUP_AUTOREGROUP_b = true", ("--cores", 30), "with autoregroup"),
    ],
)
def test_what_is_said(more, args, words, form):
    result = groups(TREE + more, *args, "--format", form, columns=160)
    assert result.status == 0 and words in result.out


@pytest.mark.parametrize(
    "args",
    [
        ("--demand", "a=1"),
        ("--cores", 1, "--demand", "a"),
        ("--cores", 1, "--demand", "a=nan"),
        ("--cores", 1, "--slots", "x"),
    ],
)
def test_bad_options(args):
    result = groups(TREE, *args)
    assert result.status == 2 and "Error" in result.err


def compared(tmp_path, more, *args):
    write_files(tmp_path, {"old/condor_config": TREE, "new/condor_config": TREE + more})
    return run("diff", "old", "new", *args, cwd=tmp_path)


def test_diff_shows_the_shares_that_change_indirectly(tmp_path):
    more = "GROUP_NAMES = a, b, c\nGROUP_QUOTA_DYNAMIC_c = 0.75\nGROUP_ACCEPT_SURPLUS_a = false\n"
    out = compared(tmp_path, more).out
    assert (
        "~ a: no longer takes surplus\n  ~ b: 50% - 5 cores -> 40% - 4 cores\n  + c: 60% - 6 cores\n" in out
    )
    shares = compared(tmp_path, more, "--format", "json").json["shares"]
    assert [each["new"]["share"] for each in shares if each["name"] == "b"] == [
        {"fraction": 0.4, "cores": -4}
    ]


def test_diff_does_not_guess_at_an_unknown_quota(tmp_path):
    assert "~ b: 50% - 5 cores -> not known" in compared(tmp_path, "GROUP_QUOTA_a = $ENV(A)\n").out
    assert "! the negotiator exits" in compared(tmp_path, "GROUP_QUOTA_a = -1\n").out
    assert compared(tmp_path, "START = false\n", "--format", "json").json["shares"] == []


def test_a_wholly_malformed_queue_gives_no_table(tmp_path):
    write_files(tmp_path, {"j.ads": "RequestCpus = = 1\n"})
    result = groups(TREE, "--cores", 10, "--jobs", "j.ads", cwd=tmp_path)
    assert (result.status, result.out) == (2, "")
    assert "j.ads: holds no job ad that can be read" in result.err
