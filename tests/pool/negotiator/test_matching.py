import pytest

from condorlint.dry_runs.matches import negotiator_for
from condorlint.pool.negotiator.verdicts import MatchKind
from tests.matchmaking import JOB, ad_with, held_by, site_with, slots_with

PREFERS = {"Rank": "1"}


def match(text, *slots, job=(), priorities=None, reconfigure=False):
    site = site_with(text)
    negotiator = negotiator_for(site, slots_with(site, slots, reconfigure), priorities)
    return negotiator.match("1.0", ad_with(JOB, dict(job)))


def obstacles(result):
    return [[each.obstacle.value for each in verdict.objections] for verdict in result.details.verdicts]


def topics(result):
    return [remark.topic.value for remark in result.remarks]


@pytest.mark.parametrize(
    ("text", "slot", "expected"),
    [
        ("NEGOTIATOR_SLOT_CONSTRAINT = SlotID > 1", {}, ["slot-constraint"]),
        ("NEGOTIATOR_CONSIDER_PREEMPTION = false", held_by("ann", **PREFERS), ["no-preemption"]),
        ("", held_by("ann", RetirementTimeRemaining=5, **PREFERS), ["retiring"]),
        ("", {"Start": "false"}, ["slot-requirements"]),
        ("", {"NegotiatorRequirements": "false"}, ["slot-requirements"]),
        ("PREEMPTION_REQUIREMENTS = true", held_by("bob"), ["same-submitter"]),
        (
            "PREEMPTION_REQUIREMENTS = true",
            held_by("ann", PreemptingUser='"bob@example.org"'),
            ["same-submitter"],
        ),
        ("PREEMPTION_REQUIREMENTS = true", held_by("ann", CurrentRank=1), ["lower-rank"]),
        ("", held_by("ann", PreemptingRank=2, **PREFERS), ["lower-rank"]),
        ("", held_by("ann"), ["equal-rank", "preemption-requirements"]),
        (
            "PREEMPTION_REQUIREMENTS = MY.SubmitterUserPrio > 0",
            held_by("ann"),
            ["equal-rank", "preemption-requirements"],
        ),
    ],
)
def test_each_obstacle(text, slot, expected):
    result = match(text, slot)
    assert (result.slot, obstacles(result)) == (None, [expected])


def test_both_sides_of_a_refusal_come_with_their_values():
    result = match(
        'START = Cpus > 0 && TARGET.Owner == "ann"',
        {},
        job={"Requirements": "Memory > 4000"},
        reconfigure=True,
    )
    slot_side, job_side = result.details.verdicts[0].objections
    assert (slot_side.holder, slot_side.span.text) == ("START", 'TARGET.Owner == "ann"')
    assert slot_side.readings == (("TARGET.Owner", "bob"),)
    assert (job_side.clause, job_side.readings) == ("Memory > 4000", (("Memory", 2048),))


def test_slots_that_differ_keep_their_own_values():
    result = match("", {"Memory": 1}, {"Memory": 2}, {"Memory": 1}, job={"Requirements": "Memory > 9"})
    assert [verdict.objections[0].readings[0].value for verdict in result.details.verdicts] == [1, 2, 1]


def test_a_long_run_of_alternatives_is_one_objection():
    start = " || ".join(f'Owner == "u{number}"' for number in range(2000))
    [objection] = match("", {"Start": start}).details.verdicts[0].objections
    assert objection.clause == 'Owner == "u0", and 1,999 other clauses'


def test_a_higher_rank_preempts_even_the_submitters_own_job():
    assert match("", held_by("bob", **PREFERS)).kind is MatchKind.RANK


def test_no_comparison_of_priorities_is_built_in():
    result = match("PREEMPTION_REQUIREMENTS = true", held_by("ann"), priorities={"ann": 1, "bob": 9000})
    assert result.kind is MatchKind.PRIORITY


@pytest.mark.parametrize(
    ("text", "slots", "job", "level"),
    [
        ("", [{}, {"Memory": 1024}], {}, "NEGOTIATOR_PRE_JOB_RANK"),
        ("", [{}, held_by("ann", **PREFERS)], {}, "NEGOTIATOR_PRE_JOB_RANK"),
        ("", [{"Speed": -1}, {"Speed": '"no number"'}], {"Rank": "Speed"}, "Rank"),
        ("", [{"Offline": "true"}, {}], {}, "NEGOTIATOR_POST_JOB_RANK"),
        (
            "NEGOTIATOR_PRE_JOB_RANK =\nNEGOTIATOR_POST_JOB_RANK =",
            [held_by("ann", **PREFERS), {}],
            {},
            "kind",
        ),
        (
            "",
            [held_by("ann", TotalJobRunTime=9000, **PREFERS), held_by("ann", **PREFERS)],
            {},
            "PREEMPTION_RANK",
        ),
        ("NEGOTIATOR_PRE_JOB_RANK = SlotID * 1e300 - 1e300", [{}, {}], {}, "NEGOTIATOR_PRE_JOB_RANK"),
    ],
)
def test_each_level_can_decide(text, slots, job, level):
    result = match(text, *slots, job=job)
    assert (result.slot, result.tied, result.deciding_level) == ("s2", [], level)


@pytest.mark.parametrize(
    ("rank", "cause", "names"),
    [
        ("-TARGET.JobPrio", "job-only", ("JobPrio",)),
        ("RequestMemory", "job-only", ("RequestMemory",)),
        ("-MY.Campaign", "undefined", ("Campaign",)),
        ("Memory", "alike", ("Memory",)),
        ("7", "constant", ()),
        ("1800000000 - MY.JobPrio", "precision", ()),
    ],
)
def test_why_a_rank_cannot_tell_slots_apart(rank, cause, names):
    slots = [held_by("ann", JobPrio=priority, **PREFERS) for priority in (0, 1)]
    result = match(f"PREEMPTION_RANK = {rank}", *slots, job={"JobPrio": 3})
    flat = result.details.flat_levels[-1]
    assert (result.tied, flat.level, flat.why.value, flat.names) == (
        ["s1", "s2"],
        "PREEMPTION_RANK",
        cause,
        names,
    )


def test_the_negotiator_sees_only_significant_attributes():
    slot, job = {"Start": "TARGET.Tag =?= 1"}, {"Tag": "One", "One": 1}
    assert match("", slot, job=job).slot == "s1"
    result = match("SIGNIFICANT_ATTRIBUTES = Requirements", slot, job=job)
    assert (result.slot, topics(result)) == (None, ["withheld"])


def test_a_removed_attribute_can_make_a_match_that_the_startd_refuses():
    result = match("REMOVE_SIGNIFICANT_ATTRIBUTES = Tag", {"Start": "TARGET.Tag =!= 1"}, job={"Tag": 1})
    assert (result.slot, topics(result)) == ("s1", ["withheld", "startd"])


@pytest.mark.parametrize(
    ("text", "job", "topic", "slot"),
    [
        ("NEGOTIATOR_JOB_CONSTRAINT = RequestCpus > 1", {}, "job-constraint", None),
        ("", {"JobUniverse": 12}, "universe", None),
        ("", {"Requirements": None}, "requirements", None),
        ("", {"JobStatus": 5}, "status", "s1"),
        ("", {"ConcurrencyLimits": '"db"'}, "limits", "s1"),
        ("START_VANILLA_UNIVERSE = JOB.RequestCpus > SLOT.Cpus", {}, "schedd", "s1"),
    ],
)
def test_remarks(text, job, topic, slot):
    result = match(text, {}, job=job)
    assert (topics(result), result.slot) == ([topic], slot)


def test_an_assumed_priority_is_admitted_only_where_it_is_read():
    text = "PREEMPTION_REQUIREMENTS = RemoteUserPrio > SubmitterUserPrio"
    assert (
        "assumed for bob@example.org;"
        in match(text, held_by("ann"), priorities={"ann": 900}).remarks[0].message
    )
    assert topics(match(text, held_by("ann"), priorities={"ann": 900, "bob@example.org": 1})) == []
    assert topics(match("", held_by("ann"), {})) == []


def test_an_answer_that_hangs_on_an_unknown_says_so():
    text = "RANK = 1\nSTARTD_JOB_ATTRS = JobPrio\nPREEMPTION_RANK = -MY.JobPrio"
    assert match(text, held_by("ann"), held_by("ann"), reconfigure=True).certainty.depends_on == [
        "the running job's JobPrio"
    ]
    assert match("START = $ENV(OPEN)", {}, reconfigure=True).certainty.depends_on == ["$ENV(OPEN)"]
    assert match("", {}).certainty.is_certain


def test_a_partitionable_slot_takes_back_only_what_it_may():
    parent = {"Name": '"p@h"', "PartitionableSlot": "true", "Cpus": 0, "Requirements": "RequestCpus <= Cpus"}
    children = [
        held_by(user, Name=f'"p_{number}@h"', DynamicSlot="true", PslotRollupInformation="true")
        for number, user in enumerate(("ann", "bob", "cy"), 1)
    ]
    text = "ALLOW_PSLOT_PREEMPTION = true\nPREEMPTION_REQUIREMENTS = true"
    result = match(text, parent, *children, job={"RequestCpus": 2})
    assert (result.kind, result.winner.evicts) == (MatchKind.PRIORITY, ("p_1@h", "p_3@h"))
    assert match(text, parent, *children, job={"RequestCpus": 3}).slot is None


@pytest.mark.parametrize("start", ["TARGET.ProcId == SlotID", 'eval("TARGET.ProcId") == SlotID'])
def test_jobs_do_not_share_an_answer_when_their_ids_are_read(start):
    site = site_with("")
    negotiator = negotiator_for(site, slots_with(site, [{"Start": start}] * 2))
    found = [negotiator.match(f"1.{proc}", ad_with(JOB, {"ProcId": proc})).slot for proc in (1, 2, 3)]
    assert found == ["s1", "s2", None]


@pytest.mark.parametrize(
    ("text", "job", "obstacle", "clause", "line"),
    [
        (
            "\nDB_LIMIT = 2",
            {"ConcurrencyLimits": '"DB:1.5"'},
            "concurrency-limit",
            "db: 1 in use and 1.5 more pass the limit of 2",
            2,
        ),
        (
            "GROUP_NAMES = a",
            {"AccountingGroup": '"a.bob"'},
            "group-quota",
            "a has no quota, and takes no surplus",
            1,
        ),
        (
            "GROUP_NAMES = g\nGROUP_QUOTA_DYNAMIC_g = 0.5",
            {"AccountingGroup": '"g.bob"'},
            "group-quota",
            "g uses 1 of its quota of 1, and takes no surplus",
            2,
        ),
    ],
)
def test_a_limit_or_a_quota_is_named_with_its_line(text, job, obstacle, clause, line):
    busy = held_by("ann", ConcurrencyLimits='"db"', AccountingGroup='"g.ann@example.org"')
    result = match(text, {}, busy, job=job)
    [objection] = result.details.verdicts[0].objections
    assert (result.slot, objection.obstacle.value, objection.clause, objection.span.line) == (
        None,
        obstacle,
        clause,
        line,
    )


@pytest.mark.parametrize(
    ("text", "job", "doubts"),
    [
        ("DB_LIMIT = 2", {"ConcurrencyLimits": '"db"'}, []),
        ("DB_LIMIT = 2", {"ConcurrencyLimits": '"db,cad"'}, ["the undefined CAD_LIMIT"]),
        ("DB_LIMIT = $ENV(N)", {"ConcurrencyLimits": '"db"'}, ["$ENV(N)"]),
        ("DB_LIMIT = $ENV(N)", {}, []),
        ("GROUP_NAMES = a", {"AccountingGroup": '"a.bob"'}, ["the undefined GROUP_QUOTA_a"]),
    ],
)
def test_a_fragment_is_in_doubt_about_the_limits_that_the_job_names(text, job, doubts):
    site = site_with(text, is_root=False)
    result = negotiator_for(site, slots_with(site, [{}])).match("1.0", ad_with(JOB, job))
    assert result.certainty.depends_on == doubts


SCALED_DOWN = """NEGOTIATOR_ALLOW_QUOTA_OVERSUBSCRIPTION = false
GROUP_NAMES = a a.x a.y b
GROUP_QUOTA_a = 8
GROUP_QUOTA_b = 8
GROUP_QUOTA_a.x = 4
GROUP_QUOTA_a.y = 4
GROUP_ACCEPT_SURPLUS_a.y = true
"""
TWO_LEVELS = "GROUP_NAMES = a a.y\nGROUP_QUOTA_a = 2\nGROUP_QUOTA_a.y = 2\nGROUP_ACCEPT_SURPLUS_a.y = true\n"
LENIENT = TWO_LEVELS + "NEGOTIATOR_STRICT_ENFORCE_QUOTA = false"


@pytest.mark.parametrize(
    ("text", "running", "group", "has_room"),
    [
        (SCALED_DOWN, 3, "a.y", True),
        (SCALED_DOWN, 4, "a.y", False),
        (SCALED_DOWN, 4, "a.x", True),
        (TWO_LEVELS, 2, "a.y", False),
        (LENIENT, 3, "a.y", True),
        (LENIENT, 4, "a.y", False),
    ],
)
def test_a_group_runs_its_allocation_within_the_quotas_as_written(text, running, group, has_room):
    busy = held_by("ann", AccountingGroup='"a.y.ann@example.org"')
    slots = [{}] * (8 - running) + [busy] * running
    assert (match(text, *slots, job={"AccountingGroup": f'"{group}.bob"'}).slot is not None) is has_room


def test_a_share_that_is_too_small_rests_on_the_size_of_the_pool():
    site = site_with("GROUP_NAMES = a\nGROUP_QUOTA_DYNAMIC_a = 0.1")
    slots, job = slots_with(site, [{}]), ad_with(JOB, {"AccountingGroup": '"a.bob"'})
    whole, sample = (negotiator_for(site, slots, is_sample=each).match("1.0", job) for each in (False, True))
    assert (whole.slot, whole.certainty.depends_on) == (None, ["the size of the pool"])
    assert (sample.slot, sample.certainty.depends_on) == ("s1", [])
