from random import Random

import pytest

from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse
from condorlint.classad.values import truth
from condorlint.dry_runs.matches import negotiator_for
from condorlint.pool.negotiator.slot_sets import SlotGroup, indices_in
from condorlint.pool.negotiator.sweeps import MatchSide, Sweeper
from tests.matchmaking import JOB, ad_with, site_with, slots_with

SLOTS = {
    "Cpus": [0, 1, 8],
    "Memory": [0, 512, 4000.5, "1024 * Cpus", '"much"', None],
    "Ok": ["true", "Disk > 20", "Start", 1, None],
    "Disk": range(40),
    "Start": [
        "true",
        "false",
        'Owner != "u1" && Ok',
        "TARGET.RequestMemory < Memory / 2",
        "Start && true",
        "isUndefined(Start) && Ok",
        "ifThenElse(Cpus > 1, RequestCpus > 1, Ok)",
        "TARGET.Extra",
    ],
    "Requirements": ["START && Fits", "START", "Fits && (Ok || Cpus > 0)"],
    "Fits": ["MY.Cpus > 0 && TARGET.RequestCpus <= MY.Cpus && TARGET.RequestMemory <= MY.Memory"],
}
JOBS = {
    "Owner": ['"u1"', '"u2"'],
    "RequestCpus": [1, 2, 9],
    "RequestMemory": [100, 3000, "TARGET.Cpus * 500"],
    "Extra": ["true", "TARGET.Disk < 30", None],
    "Requirements": ["true", "(TARGET.Memory >= RequestMemory) && Extra", "false || TARGET.Disk >= 10"],
}


def drawn(choices, random):
    return {name: random.choice(values) for name, values in choices.items()}


@pytest.mark.parametrize("version", ["23.0", "25.14"])
def test_all_slots_at_once_agree_with_one_at_a_time(version):
    random, site = Random(version), site_with("", version)
    slots = slots_with(site, [drawn(SLOTS, random) for _ in range(80)])
    negotiator, evaluator = negotiator_for(site, slots), Evaluator(site.version)
    root, seen = parse("MY.Requirements", site.version), set()
    for _ in range(30):
        job = ad_with(JOB, drawn(JOBS, random))
        for slot, verdict in zip(slots, negotiator.match("1.0", job).details.verdicts):
            sides = {"slot-requirements": (slot.ad, job), "job-requirements": (job, slot.ad)}
            failing = {
                side for side, ads in sides.items() if truth(evaluator.evaluate(root, *ads)) is not True
            }
            assert {each.obstacle.value for each in verdict.objections} == failing
            assert (verdict.kind is None) == bool(failing)
            seen.add(frozenset(failing))
    assert len(seen) == 4


class CountingEvaluator(Evaluator):
    traces = 0

    def trace(self, *arguments):
        self.traces += 1
        return super().trace(*arguments)


def test_a_clause_is_judged_once_for_each_set_of_values():
    evaluator = CountingEvaluator(site_with("").version)
    ads = [ad_with({}, {"Site": number % 3, "Disk": number}) for number in range(300)]
    sweeper, group = Sweeper(evaluator), SlotGroup(ads, list(range(300)))
    clause = parse("TARGET.Site != Avoid", evaluator.version)
    jobs = [ad_with({}, {"Avoid": avoid, "ProcId": proc}) for proc, avoid in enumerate((0, 0, 2))]
    failing = [indices_in(sweeper.sweep(clause, MatchSide.JOB, group, job).failing)[:2] for job in jobs]
    assert (failing, evaluator.traces) == ([[0, 3], [0, 3], [2, 5]], 6)
