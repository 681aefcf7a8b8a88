"""Shadowing and overlaps: by example, and on generated tables with the router as the judge."""

from itertools import product
from random import Random

import pytest

from condorlint.classad.solver.budget import Budget
from condorlint.config.options import Purpose
from condorlint.pool.router.loading import SUBSYSTEM
from condorlint.pool.router.overlaps import overlaps_of_routes
from condorlint.pool.router.reach import Reachability, reach_of_routes
from condorlint.pool.router.witnesses import JobFinder, budget_for
from condorlint.pool.sketches import complete_sketch
from condorlint.transform.verdicts import MATCHING
from tests.loading import config_of
from tests.pool.router.routers import job, router_for, routes


def requiring(**conditions):
    return routes(**{name: f"REQUIREMENTS {text}" for name, text in conditions.items()})


def analyse(text, budget=None, **options):
    config = config_of(text, subsystem=SUBSYSTEM, **options)
    router = router_for(config)
    budget = budget or budget_for(router.table)
    finder = JobFinder(router.table, router.evaluator, budget, config.expander.open_world)
    reaches = reach_of_routes(finder)
    return router, reaches, overlaps_of_routes(finder, reaches)


def last_reach(text, **options):
    reach = analyse(text, **options)[1][-1]
    return reach.access, [route.name for route in reach.cover]


@pytest.mark.parametrize(
    ("conditions", "access", "cover"),
    [
        (["true", "x > 0"], Reachability.SHADOWED, ["R0"]),
        (["x > 0", "true"], Reachability.REACHED, []),
        (["x > 5", "true", "x > 0"], Reachability.SHADOWED, ["R1"]),
        (["x > 5", "y == 1", "x <= 5", "x > 0"], Reachability.SHADOWED, ["R0", "R2"]),
        (["x > 5", "x <= 5", "true"], Reachability.REACHED, []),
        (['vo == "CMS"', 'vo =?= "cms"'], Reachability.SHADOWED, ["R0"]),
        (['vo =?= "cms"', 'vo == "CMS"'], Reachability.REACHED, []),
        (['stringListMember(vo, "a,b")', 'vo =?= "a"'], Reachability.SHADOWED, ["R0"]),
        (['regexp("^at", vo)', 'regexp("^atlas", vo)'], Reachability.SHADOWED, ["R0"]),
        (["RequestCpus >= 2", "RequestCpus > 1"], Reachability.NEARLY_SHADOWED, ["R0"]),
        (["TARGET.x == 1"], Reachability.NEVER_MATCHES, []),
        (["JobStatus == 2"], Reachability.NEVER_MATCHES, []),
        (["MY.x == 1"], Reachability.NEVER_FOUND, []),
        (["y == 1", "MY.x == 1"], Reachability.SHADOWED, ["R0"]),
        (["eval(x)"], Reachability.UNDECIDED, []),
        (["true", "eval(x)"], Reachability.SHADOWED, ["R0"]),
    ],
)
def test_reach_of_the_last_route(conditions, access, cover):
    text = requiring(**{f"R{index}": each for index, each in enumerate(conditions)})
    assert last_reach(text) == (access, cover)


def test_round_robin_gives_a_covered_route_turns():
    text = requiring(All="true", Gpu="x > 0") + "JOB_ROUTER_ROUND_ROBIN_SELECTION = true\n"
    assert last_reach(text) == (Reachability.SHARED, ["All"])


def test_a_route_without_room_shadows_nothing():
    _, reaches, overlaps = analyse(routes(Off="REQUIREMENTS true\nMaxJobs = 0", Gpu="REQUIREMENTS x > 0"))
    assert [each.access for each in reaches] == [Reachability.ALWAYS_FULL, Reachability.REACHED]
    assert overlaps.found == []


def test_the_source_constraint_narrows_what_can_match():
    text = requiring(Vanilla="JobUniverse == 5", Rest="true")
    assert last_reach(text) == (Reachability.REACHED, [])
    narrowed = text + "JOB_ROUTER_SOURCE_JOB_CONSTRAINT = TARGET.JobUniverse =?= 5\n"
    assert last_reach(narrowed) == (Reachability.SHADOWED, ["Vanilla"])


def test_a_fragment_proves_nothing_from_what_it_lacks():
    options = {"purpose": Purpose.CHECK, "is_root": False}
    assert last_reach(routes(Bare="", Gpu="REQUIREMENTS x > 0"), **options) == (Reachability.REACHED, [])
    assert last_reach(requiring(Mine="MY.x == 1"), **options) == (Reachability.UNDECIDED, [])


def test_a_witness_avoids_earlier_routes_where_it_can():
    overlaps = analyse(requiring(A="y is undefined", B="x > 0", C="x > 1"))[2]
    (pair,) = (each for each in overlaps.found if each.first.name == "B")
    assert pair.witness.route.name == "B"
    assert pair.covers


def test_pairs_that_the_budget_leaves_are_counted():
    text = requiring(**{f"R{index}": f"x == {index}" for index in range(20)})
    assert analyse(text)[2] == ([], [], 0)
    overlaps = analyse(text, Budget(8_000))[2]
    assert 0 < overlaps.unexamined < 190
    assert overlaps.undecided == []


ATOMS = [
    *("n > 0", "n >= 2", "n < 2", "n == 1", "n =!= 1", "n is undefined", "(n ?: 0) > 0", "MY.n == 1"),
    *("TARGET.n =!= 1", "TARGET.n > 0", "ifThenElse(isUndefined(s), n, 2) > 1", "true", "JobUniverse == 5"),
    *('s == "a"', 's =?= "a"', 's != "A"', 'member(s, {"a", "b"})', 'stringListMember(s, "a,ab")'),
    *('regexp("^a", s)', 'regexp("b$", s, "i")', 'Owner == "bob"', 'Owner =!= "user"'),
]
SETTINGS = ["", "", "JOB_ROUTER_SOURCE_JOB_CONSTRAINT = TARGET.JobUniverse =?= 5 || s isnt undefined\n"]
JOBS = [
    job(n=n, s=s, Owner=owner, JobUniverse=universe)
    for n, s, (owner, universe) in product(
        [None, 0, 1, 2, 0.5, '"x"'], [None, '"a"', '"A"', '"b"', '"ab"', 1], [('"bob"', 5), ('"user"', 7)]
    )
]


def generated_table(seed):
    random = Random(seed)

    def condition(depth):
        if depth == 0 or random.random() < 0.4:
            return random.choice(ATOMS)
        shape = random.choice(["({} && {})", "({} || {})", "({} && !({}))"])
        return shape.format(condition(depth - 1), condition(depth - 1))

    names = random.sample("ABCDE", random.randint(2, 5))
    return requiring(**{name: condition(2) for name in names}) + random.choice(SETTINGS)


@pytest.mark.parametrize("seed", range(60))
def test_claims_hold_on_generated_tables(seed):
    router, reaches, overlaps = analyse(generated_table(seed))

    def matches(route, ad):
        return router.matcher.second_stage(route, ad) in MATCHING

    def chosen(ad):
        return router.matcher.next_poll().choose(ad).route

    for first, second, witness, _ in overlaps.found:
        pasted = witness.sketch.copy()
        complete_sketch(pasted)
        assert (matches(first, pasted), matches(second, pasted), chosen(pasted)) == (
            True,
            True,
            witness.route,
        )
    for reach in reaches:
        if reach.access in (Reachability.REACHED, Reachability.NEARLY_SHADOWED):
            assert chosen(reach.example.ad) is reach.route
    never_chosen = (Reachability.SHADOWED, Reachability.NEVER_MATCHES, Reachability.NEVER_FOUND)
    reported = {each[:2] for each in (*overlaps.found, *overlaps.undecided)}
    assert overlaps.unexamined == 0
    for ad in filter(chosen, JOBS):
        met = [route for route in router.table.routes if matches(route, ad)]
        assert {(first, second) for index, second in enumerate(met) for first in met[:index]} <= reported
        assert all(each.first in met for each in overlaps.found if each.covers and each.second in met)
        for reach in (each for each in reaches if each.access in never_chosen and each.route in met):
            assert set(reach.cover) & set(met)
