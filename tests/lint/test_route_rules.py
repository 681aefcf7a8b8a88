"""What the fixtures of the route and transform rules cannot show: fixes, overlaps and large inputs."""

import itertools

import pytest

from tests.loading import REFERENCE, write_files
from tests.running import findings_in, run


def transform(*lines):
    return "JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T @=end\n" + "\n".join(lines) + "\n@end\n"


def routes(**bodies):
    blocks = "".join(f"JOB_ROUTER_ROUTE_{name} @=end\n{body}\n@end\n" for name, body in bodies.items())
    return f"JOB_ROUTER_ROUTE_NAMES = {' '.join(bodies)}\n{blocks}"


def rules_in(text, *args, **options):
    return [finding["rule"] for finding in findings_in(text, *args, **options)]


@pytest.mark.parametrize(
    ("line", "repaired"),
    [
        ("REQUIREMENTS = RequestCpus > 8", "REQUIREMENTS RequestCpus > 8"),
        ('+Site = "north"', 'SET Site "north"'),
        ("eval_set_Cores = RequestCpus", "EVALSET Cores RequestCpus"),
        ('SET JobBatchName "$(Owner)"', 'SET JobBatchName "$(MY.Owner)"'),
        ("SET JobPrio JobPrio + 1", "SET JobPrio ($(MY.JobPrio)) + 1"),
        ('SET PeriodicRemove "JobStatus == 5"', "SET PeriodicRemove JobStatus == 5"),
        ("EVALSET PeriodicRemove JobStatus == 5", "SET PeriodicRemove JobStatus == 5"),
        (r'EVALSET A regexp("\d\\\w", Owner)', r'EVALSET A regexp("\\d\\\\w", Owner)'),
        ("EVALSET A (1 + 2));", "EVALSET A (1 + 2)"),
    ],
)
def test_fix_repairs_a_transform(tmp_path, line, repaired):
    assert fixed(tmp_path, transform(line)) == transform(repaired)


@pytest.mark.parametrize(
    ("body", "repaired"),
    [
        ("REQUIREMENTS TARGET.JobPrio > TARGET.RequestCpus", "REQUIREMENTS JobPrio > RequestCpus"),
        ("REQUIREMENTS true\nSET MaxJobs = 10", "REQUIREMENTS true\nMaxJobs = 10"),
        ("REQUIREMENTS true\nMaxIdelJobs = 10", "REQUIREMENTS true\nMaxIdleJobs = 10"),
    ],
)
def test_fix_repairs_a_route(tmp_path, body, repaired):
    assert fixed(tmp_path, routes(R=f"UNIVERSE vanilla\n{body}")) == routes(R=f"UNIVERSE vanilla\n{repaired}")


def fixed(folder, text):
    write_files(folder, {"condor_config": text})
    run("check", "--complete", "--fix", "--unsafe-fixes", "--htcondor-version", REFERENCE, ".", cwd=folder)
    return (folder / "condor_config").read_text()


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ('Q = "gpu"\n' + transform('EVALSET Queue "$(Q)"'), "doubled-quotes"),
        ('Q = "gpu"\n' + transform('SET Queue "$(Q)"'), "doubled-quotes"),
        (transform("SET Scratch /scratch/jobs"), "unquoted-string"),
        (transform("SET Who ${MY.Owner}"), "malformed-macro-reference"),
        (transform("SET Cores $(RequestCpus) * 2"), "undefined-transform-macro"),
        (transform("hours = 4", "SET Limit hours * 60"), "macro-used-as-attribute"),
        (transform("EVALSET Requirements TARGET.HasDocker"), "evaluated-too-early"),
        (transform("iff defined MY.Queue", "SET A 1", "endif"), "invalid-transform"),
        (routes(R="UNIVERSE = vanilla\nREQUIREMENTS true"), "ineffective-statement"),
        (routes(R="UNIVERSE vanilla\nREQUIREMENTS = RequestCpus > 1"), "ineffective-statement"),
        (routes(R="UNIVERSE vanilla\nREQUIREMENTS RequestCpus > 1 &&\nJobPrio > 0"), "invalid-transform"),
        (
            routes(
                A='UNIVERSE vanilla\nREQUIREMENTS TARGET.Owner =!= "ana"',
                B="UNIVERSE vanilla\nREQUIREMENTS true",
            ),
            "wrong-route-scope",
        ),
    ],
)
def test_one_cause_gives_one_finding(text, rule):
    assert rules_in(text) == [rule]


def test_a_macro_inside_a_macro_name_is_no_fault():
    assert rules_in(transform("limit_ana = 4", "SET Limit $(limit_$(MY.Owner):1)")) == []


def test_each_of_many_routes_is_judged():
    bodies = {f"R{n}": f"UNIVERSE vanilla\nREQUIREMENTS JobPrio == {n % 40}" for n in range(45)}
    assert rules_in(routes(**bodies), "--select", "routes") == ["shadowed-route"] * 5


def test_a_long_chain_of_attributes_is_followed():
    chain = [f"SET A{n} A{n + 1}" for n in range(1100)]
    text = transform("SET Rank A0", *chain, "SET A1100 QDate")
    assert rules_in(text, "--select", "per-job-requirement") == ["per-job-requirement"]


CONDITIONS = [
    "RequestCpus > 4",
    "RequestCpus > 8 && RequestGpus > 0",
    "RequestGpus is undefined",
    'Owner == "cms"',
    'Owner =?= "cmsprod" || Owner =?= "atlas"',
    'regexp("^cms", Owner)',
]


def test_a_route_is_shadowed_only_by_one_that_takes_all_its_jobs():
    def is_shadowed(pair):
        text = routes(**{name: f"UNIVERSE vanilla\nREQUIREMENTS {each}" for name, each in zip("AB", pair)})
        return bool(rules_in(text, "--select", "shadowed-route"))

    shadowed = list(filter(is_shadowed, itertools.permutations(CONDITIONS, 2)))
    # `==` ignores letter case and the pattern does not, so neither covers the other.
    assert shadowed == [("RequestCpus > 4", "RequestCpus > 8 && RequestGpus > 0")]
