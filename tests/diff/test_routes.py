"""The route table, and witnesses."""

import pytest

from tests.comparing import diff_of, routes
from tests.loading import write_files
from tests.running import run

GPU, WIDE = "RequestGpus > 0", "RequestCpus > 8"
CONSTRAINT = "JOB_ROUTER_SOURCE_JOB_CONSTRAINT = TARGET.Tier {}\n"

MOVES = {
    "reordered": (routes(W=WIDE, G=GPU, D="true"), routes(G=GPU, W=WIDE, D="true"), {("W", "G")}),
    "reordered but disjoint": (routes(A="X == 1", B="X == 2"), routes(B="X == 2", A="X == 1"), set()),
    "added": (routes(W=WIDE), routes(G=GPU, W=WIDE), {("W", "G"), (None, "G")}),
    "added after a catch-all": (routes(D="true"), routes(D="true", G=GPU), set()),
    "removed": (routes(G=GPU, W=WIDE), routes(W=WIDE), {("G", "W"), ("G", None)}),
    "narrowed": (routes(W=WIDE, D="true"), routes(W="RequestCpus > 16", D="true"), {("W", "D")}),
    "renamed": (routes(A=GPU), routes(B=GPU), {("A", "B")}),
    "equivalent": (routes(W=WIDE), routes(W="RequestCpus >= 9"), set()),
    "closed": (routes(G=GPU, D="true"), routes(G=f"{GPU}\nMaxJobs = 0", D="true"), {("G", "D")}),
    "disabled": (routes(G=GPU), routes(G=GPU) + "JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES = No\n", {("G", None)}),
    "source constraint": (
        routes(G=GPU) + CONSTRAINT.format("<= 2"),
        routes(G=GPU) + CONSTRAINT.format(">= 2"),
        {("G", None), (None, "G")},
    ),
}


@pytest.mark.parametrize("case", MOVES)
def test_witnesses_are_confirmed_by_explain_route(case, tmp_path):
    old, new, expected = MOVES[case]
    witnesses = diff_of(old, new)["witnesses"]
    assert {(each["old_route"], each["new_route"]) for each in witnesses} == expected
    write_files(tmp_path, {"old": old, "new": new})
    for witness in witnesses:
        ad = "".join(f"{name} = {text}\n" for name, text in witness["ad"].items())
        for side in ("old", "new"):
            args = ("explain-route", "-", "-c", side, "--complete", "--format", "json")
            result = run(*args, cwd=tmp_path, stdin=ad)
            assert result.json["jobs"][0]["route"] == witness[f"{side}_route"]


def test_search_says_when_its_budget_runs_out(monkeypatch):
    monkeypatch.setattr("condorlint.pool.router.witnesses.MAX_SOLVER_STEPS", 20)
    report = diff_of(*MOVES["added"][:2])
    assert report["sites"][0]["witnesses_exhaustive"] is False


def test_order_is_reported():
    router = diff_of(*MOVES["reordered"][:2])["sites"][0]["router"]
    assert (router["old"]["order"], router["new"]["order"]) == (["W", "G", "D"], ["G", "W", "D"])


@pytest.mark.parametrize(
    ("extra", "body", "aspects"),
    [
        ("", "X > 2", ["requirements"]),
        ("", "X > 1\nSET A 1", ["edits"]),
        ("", "X > 1\nMaxJobs = 3", ["limits"]),
        ("JOB_ROUTER_DEFAULT_MAX_JOBS_PER_ROUTE = 3\n", "X > 1", ["limits"]),
    ],
)
def test_what_changes_in_a_route(extra, body, aspects):
    (route,) = diff_of(routes(R="X > 1"), extra + routes(R=body))["routes"]
    assert (route["change"], route["aspects"]) == ("changed", aspects)


def test_dropped_route_has_its_reason():
    (route,) = diff_of(routes(R="X > 1"), routes(R="X >"))["routes"]
    assert route["change"] == "removed"
    assert "do not parse" in route["reason"]


def test_file_of_entries_is_compared():
    root = "JOB_ROUTER_ENTRIES_FILE = entries\n"
    entry = '[ Name = "A"; TargetUniverse = 5; Requirements = true; set_Queue = "{}"; ]\n'
    old, new = ({"condor_config": root, "entries": entry.format(queue)} for queue in "ab")
    report = diff_of(old, new, "--htcondor-version", "23.0")
    assert (report["knobs"], [each["aspects"] for each in report["routes"]]) == ([], [["edits"]])


def test_upgrade_drops_old_syntax():
    text = 'JOB_ROUTER_ENTRIES = [ Name = "A"; TargetUniverse = 5; Requirements = TARGET.X == 1; ]\n'
    report = diff_of(text, text, "--htcondor-version", "23.0", "--to-version", "25.0")
    assert [(each["old_route"], each["new_route"]) for each in report["witnesses"]] == [("A", None)]
