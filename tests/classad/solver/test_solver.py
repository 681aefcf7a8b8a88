import pytest

from condorlint.catalog.version import DEFAULT_VERSION, parse_version
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse
from condorlint.classad.solver.budget import Budget
from condorlint.classad.solver.questions import Condition, Impossible, Undecided, Viewpoint, Witness
from condorlint.classad.solver.solver import Solver
from condorlint.source.holes import hole

EVALUATOR = Evaluator(DEFAULT_VERSION, now=1_000_000, unknown_functions=True)


def true(text, **how):
    return Condition(parse(text, DEFAULT_VERSION), **how)


def untrue(text, **how):
    return true(text, holds=False, **how)


def solve(*conditions, base=None):
    return Solver(EVALUATOR, base and Ad.of(base)).solve(conditions)


def chosen(answer):
    assert isinstance(answer, Witness), answer
    return "; ".join(f"{name} = {text}" for name, text in answer.chosen.items())


@pytest.mark.parametrize(
    ("text", "witness"),
    [
        ("true", ""),
        ("RequestGpus > 0", "RequestGpus = 1"),
        ("x < 100", "x = 1"),
        ("x < 1", "x = 0"),
        ("16000 <= x && X < 32000", "x = 16000"),
        ("x > 7 && x < 7.5", "x = 7.25"),
        ("Flag && !Other1", "Flag = true; Other1 = false"),
        ('VO =!= "atlas"', ""),
        ('VO != "atlas"', 'VO = "other"'),
        ('VO == "atlas" && VO =!= "atlas"', 'VO = "ATLAS"'),
        ('VO > "cms" && VO < "cmt"', 'VO = "cmsa"'),
        ("Owner isnt undefined", 'Owner = "other"'),
        ("(a ?: b) >= 8 && a is undefined", "b = 8"),
        ('ifThenElse(n > 4, "big", size) == "BIG"', "n = 5"),
        ('x =?= "a" || x =?= "b" || x =?= "c"', 'x = "a"'),
        ('x != "a" && x != "b" && x != "other"', 'x = "other2"'),
        ("(x > 1) =?= false", "x = 1"),
        ("a > 1 && b > 1 || c > 1", "c = 2"),
        ('toUpper(VO) =?= "CMS"', 'VO = "CMS"'),
        ('member(VO, {"atlas", "cms"}) && VO != "atlas"', 'VO = "cms"'),
        ('member("a", Tags) && member("b", Tags)', 'Tags = { "a","b" }'),
        ('stringListMember(VO, "atlas, cms") && VO != "atlas"', 'VO = "cms"'),
        ('stringListMember("/a", Groups) && stringListIMember("/B", Groups)', 'Groups = "/a,/b"'),
        ('regexp("^/atlas/Role=(prod|pilot)", Fqan ?: "")', 'Fqan = "/atlas/Role=prod"'),
        (r'regexp("^cms\d{3}$", Owner) && Owner != "cms111"', 'Owner = "cms112"'),
        ('regexp("@cern.ch$", User)', 'User = "@cern.ch"'),
        (r'regexp("\bgpu\b", Queue)', 'Queue = "gpu"'),
        ('x =!= 2 && regexp("^cms", toLower(x))', 'x = "cms"'),
        ("x * 1024 == 8192", "x = 8"),
        ("x / 60 > 48", "x = 2940"),
        ("x > y && y > 200", "x = 202; y = 201"),
        ("Memory / Cpus > 4000 && Cpus >= 8", "Memory = 32008; Cpus = 8"),
        ('Owner == Group && Group == "cms"', 'Owner = "cms"; Group = "cms"'),
        ('substr(Owner, 0, 3) == "cms"', 'Owner = "cms"'),
        ('Owner == Group && regexp("^cms", Group)', 'Owner = "cms"; Group = "cms"'),
        ("max({x ?: 1, 4}) > 8", "x = 9"),
        ("time() - QDate < 60", "QDate = 999941"),
        ("y == 2 || site(x)", "y = 2"),
    ],
)
def test_natural_witness(text, witness):
    answer = solve(true(text))
    assert (chosen(answer), answer.natural) == (witness, True)


@pytest.mark.parametrize(
    "text",
    [
        "false",
        '"yes"',
        "x == undefined",
        "x > 5 && x < 5",
        'x == 1 && x == "1"',
        'x == "a" && x == "b"',
        'x > "b" && x < "A"',
        'toLower(x) =?= "CMS"',
        "x =?= 1 && x =?= 1.0",
        "isString(x) && x > 0",
        "isUndefined(x) && x > y",
        "x == 4 && x * 2 > 10",
        "x + y > 3 && !(x + y > 3)",
        "error || x",
        'strcat("too ", x)',
        'stringListMember("a,b", x)',
        "TARGET.x == 1",
        'regexp("*.edu", x)',
        'regexp("^/atlas/", x) && regexp("^/cms/", x)',
        'regexp("^atlas", toLower(x)) && regexp("^cms", toLower(x))',
        'x == "cms" && regexp("[0-9]", x)',
        'stringListMember("a", x) && regexp("^[b-z, ]*$", x)',
    ],
)
def test_never_true(text):
    assert isinstance(solve(true(text)), Impossible)


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("Gpus > 1 && Cpus > 4", ["Gpus > 0"]),
        ("x > 0", ["x > 10", "x <= 10"]),
        ('VO =?= "cms"', ['VO == "CMS"']),
        ('member(VO, {"a", "b"})', ['stringListIMember(VO, "A B C")']),
        ('regexp("^(atlas|cms)$", VO)', ['VO =?= "atlas"', 'VO =?= "cms"']),
        ('regexp("^/atlas/Role=prod", F)', ['regexp("^/ATLAS", F, "i")']),
        ('VO == "cms"', ['regexp("(?i)^cms$", VO)']),
        ('stringListMember("a", G)', ['regexp("a", G)']),
        ('regexp("(?=a)b", x) && y', ['REGEXP("(?=a)b", X)']),
        ("true", ["x =?= 1", "x =!= 1"]),
        ("(a ?: b) > 4", ["a > 2", "b > 2"]),
    ],
)
def test_covered(later, earlier):
    assert isinstance(solve(true(later), *map(untrue, earlier)), Impossible)


@pytest.mark.parametrize(
    ("later", "earlier", "witness", "natural"),
    [
        ("true", ["x > 10", "x <= 10"], "", True),
        ('VO == "cms"', ['regexp("^cms$", VO)'], 'VO = "CMS"', True),
        ("x > 0", ["x >= 1"], "x = 0.5", False),
        ("y > 0", ["x > 0 || y > 0"], 'y = 1; x = "other"', False),
    ],
)
def test_not_covered(later, earlier, witness, natural):
    answer = solve(true(later), *map(untrue, earlier))
    assert (chosen(answer), answer.natural) == (witness, natural)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("site(x) > 1", "`site(x)`"),
        (f"x > {hole('$ENV(N)')}", "`$ENV(N)`"),
        ("random(2) == 0 && random(2) == 1", "`random(2)`"),
        ("site(x) || true", "`site(x)`"),
        ("x * x == 7", "`x * x == 7`"),
        ("time() < 5", "`time() < 5`"),
    ],
)
def test_finding_nothing_proves_nothing(text, reason):
    assert solve(true(text)) == Undecided(f"it depends on {reason}")


def test_the_ad_as_target():
    as_target = {"seen": Viewpoint.AS_TARGET}
    assert chosen(solve(true("TARGET.x == 1 && y == 2", **as_target))) == "x = 1; y = 2"
    assert isinstance(solve(true("MY.x == 1", **as_target)), Impossible)
    assert isinstance(solve(true("MY.x > 1"), untrue("TARGET.x > 0", **as_target)), Impossible)
    route = Ad.of({"Least": "Base * 2", "Base": "4", "x": "0"})
    assert chosen(solve(true("TARGET.x >= Least && x == 0", my=route, **as_target))) == "x = 8"


def test_both_sides_of_a_match():
    answer = solve(true('MY.Name == "a" && TARGET.Name == "b"', seen=Viewpoint.IN_MATCH))
    assert (chosen(answer), answer.target.text("Name")) == ('Name = "a"', '"b"')
    assert isinstance(solve(true("TARGET.x > 1 && TARGET.x < 0", seen=Viewpoint.IN_MATCH)), Impossible)


def test_the_base_is_fixed():
    base = {"JobUniverse": "5", "Big": "Cpus > 8", "Loop": "Loop"}
    assert isinstance(solve(true("JobUniverse == 9"), base=base), Impossible)
    answer = solve(true("JobUniverse == 5 && Big"), base=base)
    assert dict(answer.ad.items()) == {**base, "Cpus": "9"}
    assert solve(untrue("isError(Loop)"), base=base) == Undecided("Loop refers to itself")


def test_the_version_decides_what_functions_do():
    for version, answer in [("10.1", Impossible), ("25.0", Witness)]:
        evaluator = Evaluator(parse_version(version))
        condition = Condition(parse('x is undefined && !stringListMember("a", x)', evaluator.version))
        assert isinstance(Solver(evaluator).solve([condition]), answer)


def test_long_chains():
    chain = " || ".join(f'Owner == "user{number}"' for number in range(5000))
    solver = Solver(EVALUATOR)
    assert chosen(solver.solve([true(chain), true('regexp("4999", Owner)')])) == 'Owner = "user4999"'
    assert isinstance(solver.solve([true('Owner =?= "User77"'), untrue(chain)]), Impossible)


def test_a_chain_over_many_attributes():
    chain = " || ".join(f"a{number} == 1" for number in range(500))
    assert chosen(solve(true(chain))) == "a0 = 1"
    assert isinstance(solve(true("a0 == 1"), untrue(chain)), Impossible)


def test_deep_nesting():
    nested = "".join(f"ifThenElse(x == {number}, {number}, " for number in range(150)) + "-1" + ")" * 150
    assert chosen(solve(true(f"{nested} == 149"))) == "x = 149"


def test_unrelated_conditions_are_not_enumerated():
    unrelated = [true(f"a{number} =?= 1 || b{number} =?= 1") for number in range(30)]
    clashing = [true(f"x {one} 1 || y {other} 1") for one in ("=?=", "=!=") for other in ("=?=", "=!=")]
    answer = Solver(EVALUATOR, budget=Budget(50_000)).solve(unrelated + clashing)
    assert isinstance(answer, Impossible)


def test_a_budget_is_shared_but_one_question_cannot_take_it_all():
    hard = [true('regexp("a.{20}$", x)'), untrue('regexp("a.{20}$|b", x)')]
    solver = Solver(EVALUATOR, budget=Budget(15_000, per_question=10_000))
    assert solver.solve(hard).out_of_budget
    assert chosen(solver.solve([true("x > 1")])) == "x = 2"
    assert solver.solve(hard).out_of_budget
    assert solver.budget.exhausted
    assert solver.solve([true("x > 1")]).out_of_budget
