import pytest

from condorlint.dry_runs.matches import negotiator_for
from condorlint.report.explain_match.outlook_wording import reason_of
from tests.matchmaking import JOB, ad_with, held_by, site_with, slots_with

FITS = "MY.Cpus > 0 && TARGET.RequestCpus <= MY.Cpus && TARGET.RequestMemory <= MY.Memory"
OF_GPUS = "countMatches(MY.RequireGPUs, TARGET.AvailableGPUs) >= RequestGPUs"


def machine(cores, free=None, **more):
    return {
        "PartitionableSlot": "true",
        "Cpus": cores if free is None else free,
        "TotalSlotCpus": cores,
        "Requirements": "START && WithinResourceLimits",
        "WithinResourceLimits": FITS,
        **more,
    }


def with_gpu(capability):
    return machine(8, GPUs=1, AvailableGPUs="{ GPUs_a }", GPUs_a=f"[ Capability = {capability} ]")


def answer(text, *slots, job=(), is_root=True):
    site = site_with(text, is_root=is_root)
    return negotiator_for(site, slots_with(site, slots)).match("1.0", ad_with(JOB, dict(job)))


def outlook(*arguments, **options):
    found = answer(*arguments, **options).outlook
    return found.kind.value, found.cause.value, reason_of(found, site_with("").version)


@pytest.mark.parametrize(
    "slot",
    [
        held_by("ann"),
        held_by("ann", RetirementTimeRemaining=60),
        held_by("ann", Start="RemoteUser =?= undefined"),
        held_by("ann", Start="MY.JobUniverse =?= undefined", JobUniverse=5),
        machine(8, free=0),
        machine(8, Requirements="false", State='"Drained"'),
        {
            "Start": "KeyboardIdle > 900 && LoadAvg < 0.3",
            "KeyboardIdle": 4,
            "LoadAvg": 2.0,
            "State": '"Owner"',
        },
    ],
)
def test_a_slot_that_is_only_in_use(slot):
    assert outlook("", slot)[:2] == ("when-free", "busy")


def test_a_machine_without_totals_gets_back_what_its_dynamic_slots_hold():
    parent = machine(8, free=1, Name='"p@h"', TotalSlotCpus=None)
    child = held_by("ann", Name='"p_1@h"', DynamicSlot="true", Cpus=3, Requirements=FITS)
    kinds = [outlook("", parent, child, job={"RequestCpus": cores})[0] for cores in (1, 4, 5)]
    assert kinds == ["now", "when-free", "never"]


@pytest.mark.parametrize(
    ("text", "slots", "job", "cause", "reason"),
    [
        (
            "",
            [machine(4), machine(8, free=1)],
            {"RequestCpus": 9, "Requirements": "TARGET.Cpus >= RequestCpus"},
            "too-large",
            "wants 9 cores; the largest machine has 8",
        ),
        (
            "",
            [machine(8), machine(64, Start="false")],
            {"RequestCpus": 9},
            "too-large",
            "wants 9 cores; the largest machine that would otherwise do has 8",
        ),
        (
            "",
            [machine(2), machine(8, Memory=4000)],
            {"RequestCpus": 9, "RequestMemory": 5000},
            "too-large",
            "wants 9 cores and 5,000 MiB of memory; the nearest machine has 8 cores and 4,000 MiB of memory",
        ),
        (
            "",
            [{}],
            {"RequestGPUs": 1, "Requirements": "TARGET.GPUs >= RequestGPUs"},
            "too-large",
            "wants 1 GPU; no slot has any",
        ),
        (
            "",
            [machine(8), machine(8), with_gpu(6.1), with_gpu(7.0)],
            {"RequestGPUs": 1, "RequireGPUs": "Capability >= 8.0", "Requirements": OF_GPUS},
            "device",
            "too few GPUs meet `Capability >= 8.0`: on s4, Capability 7.0 < 8.0",
        ),
        (
            "",
            [{"Site": '"a"'}],
            {"Requirements": 'Site == "b"'},
            "refused-by-job",
            'the job\'s Requirements refuse 1 slot: `Site == "b"`, with Site = "a"',
        ),
        (
            "",
            [{"Start": 'Owner == "ann"'}],
            {},
            "refused-by-slot",
            'the Start of 1 slot refuses the job: `Owner == "ann"`, with Owner = "bob"',
        ),
        (
            "NEGOTIATOR_SLOT_CONSTRAINT = SlotID > 2",
            [machine(8), machine(8), machine(16)],
            {"RequestCpus": 17},
            "too-large",
            "wants 17 cores; the largest machine has 16",
        ),
        (
            "NEGOTIATOR_SLOT_CONSTRAINT = SlotID > 1",
            [machine(8)],
            {},
            "slot-constraint",
            "NEGOTIATOR_SLOT_CONSTRAINT hides 1 slot: `SlotID > 1`, with SlotID = 1",
        ),
    ],
)
def test_the_nearest_miss(text, slots, job, cause, reason):
    assert outlook(text, *slots, job=job) == ("never", cause, reason)


@pytest.mark.parametrize(
    ("text", "slot", "job", "cause"),
    [
        ("", {}, {"JobStatus": 5}, "hold"),
        ("DB_LIMIT = 0", {}, {"ConcurrencyLimits": '"db"'}, "concurrency-limit"),
        ("DB_LIMIT = 0", held_by("ann"), {"ConcurrencyLimits": '"db"'}, "concurrency-limit"),
        ("GROUP_NAMES = a", {}, {"AccountingGroup": '"a.bob"'}, "group-quota"),
        ("NEGOTIATOR_JOB_CONSTRAINT = false", {}, {}, "job-constraint"),
        ("START_VANILLA_UNIVERSE = JOB.RequestCpus > 1", {}, {}, "not-started"),
    ],
)
def test_what_blocks_a_job(text, slot, job, cause):
    assert outlook(text, slot, job=job)[:2] == ("blocked", cause)


def test_a_job_that_fits_nowhere_is_not_just_blocked():
    job = {"RequestCpus": 9, "ConcurrencyLimits": '"db"'}
    assert outlook("DB_LIMIT = 0", machine(8), job=job)[0] == "never"
    assert "once released it would never start" in outlook("", machine(8), job={**job, "JobStatus": 5})[2]


@pytest.mark.parametrize(
    ("slot", "words"),
    [
        ({"Start": "ClockMin < 300", "ClockMin": 700}, "the time"),
        ({"Start": "time() < 5"}, "the time"),
        (held_by("ann", DynamicSlot="true", Requirements=FITS), "the size of the machines"),
    ],
)
def test_never_is_in_doubt_if_the_ads_cannot_show_it(slot, words):
    found = answer("", slot, job={"RequestCpus": 2})
    [doubt] = found.outlook.certainty.depends_on
    assert (found.outlook.kind.value, words in doubt, found.certainty.is_certain) == ("never", True, True)


@pytest.mark.parametrize(
    ("start", "blamed"),
    [
        ("TARGET.RequestCpus =?= undefined || RequestCpus > 4", ["RequestCpus > 4"]),
        ("RequestCpus > 4 || isUndefined(RequestCpus)", ["RequestCpus > 4"]),
        ('Owner != "bob" || RequestCpus > 4', ["RequestCpus > 4"]),
        ("!(RequestCpus > 0) || RequestCpus > Cpus", ["RequestCpus > Cpus"]),
        ("RequestCpus == 0 || RequestCpus > Cpus", ["RequestCpus > Cpus"]),
        ('versionGE("1.0", "2.0") || RequestCpus > 4', ["RequestCpus > 4"]),
        ('Owner == "ann" || RequestCpus > 4', ['Owner == "ann"', "RequestCpus > 4"]),
        ("Token =!= undefined || RequestCpus > 4", ["Token =!= undefined", "RequestCpus > 4"]),
    ],
)
def test_a_guard_is_not_blamed(start, blamed):
    [verdict] = answer("", {"Start": start}).details.verdicts
    assert [each.clause.replace(" isnt ", " =!= ") for each in verdict.objections] == blamed


@pytest.mark.parametrize(
    ("knob", "unread", "read"),
    [
        ("PREEMPTION_REQUIREMENTS = true $(MORE)", [{}], [held_by("ann")]),
        ("NEGOTIATOR_PRE_JOB_RANK = 1 $(MORE)", [{}], [{}, {}]),
        ("NEGOTIATOR_POST_JOB_RANK = 1 $(MORE)", [{}, {"Memory": 999}], [{}, {}]),
        ("PREEMPTION_RANK = 1 $(MORE)", [{"SlotID": 1}] * 2, [held_by("ann", Rank=1)] * 2),
        ("NEGOTIATOR_CONSIDER_PREEMPTION = $(MORE)", [{}], [held_by("ann")]),
        ("GROUP_NAMES = $(MORE)", [{}], [held_by("ann", Rank=1)]),
    ],
)
def test_an_undefined_macro_counts_only_if_the_answer_read_it(knob, unread, read):
    doubts = [answer(knob, *slots, is_root=False).certainty.depends_on for slots in (unread, read)]
    assert doubts == [[], ["the undefined MORE"]]
