"""Odd corners of routing. Each case is also put to condor_job_router_info when that is installed."""

from pathlib import Path
from typing import NamedTuple

import pytest

from condorlint.catalog.version import parse_version
from condorlint.classad.adfiles.writer import AdWriter
from scripts.fuzz.router_tool import differences, own_routing, real_routing
from tests.loading import REFERENCE
from tests.pool.router.routers import block, job, routes, transforms
from tests.real import real_program

OLD, LAST_WITH_ENTRIES = "23.0.3", "24.0.10"
ABORTS, UNROUTED, FAILED = "aborts", "unrouted", "failed"
ANY = "REQUIREMENTS true\n"
GRID = "JOB_ROUTER_ROUTE_NAMES = R\nJOB_ROUTER_ROUTE_R = REQUIREMENTS true\n"
VANILLA = "TargetUniverse = 5; Requirements = true"


class Case(NamedTuple):
    config: str
    wanted: object  # attributes of the routed job, or what happens instead
    attributes: dict = {}  # noqa: RUF012
    version: str = REFERENCE


def body(text, wanted, version=REFERENCE, **attributes):
    return Case(routes(R=ANY + text), wanted, attributes, version)


def post(text, wanted, **attributes):
    return Case(routes(R=ANY) + transforms("POST", T=text), wanted, attributes)


def entries(text, wanted, more="", **attributes):
    config = f"JOB_ROUTER_USE_DEPRECATED_ROUTER_ENTRIES = true\n{more}\n" + block("JOB_ROUTER_ENTRIES", text)
    return Case(config, wanted, attributes, LAST_WITH_ENTRIES)


def on(name):
    return {"RouteName": f'"{name}"'}


CASES = {
    "else if is a plain else": body("if false\nelse if false\nSET A 1\nendif", {"A": "1"}),
    "elif after a taken arm is not looked at": body("if true\nSET A 1\nelif A > 1\nendif", {"A": "1"}),
    "a fault in an arm not taken is harmless": body("if false\nnonsense\nendif", on("R")),
    "a fault that only a job reaches fails it": body("if defined MY.A\nnonsense\nendif", FAILED, A=1),
    "a second else counts in any arm": body("if false\nif true\nelse\nelse\nendif\nendif", UNROUTED),
    "an unclosed if drops the route": body("if true", UNROUTED),
    "an unclosed pattern drops the route": body("DELETE /a", UNROUTED),
    "a pattern takes only four flags": body("DELETE /a/x", UNROUTED),
    "use drops the route": body("use ROLE : Submit", UNROUTED),
    "a macro is no statement": body("x = SET A 1\n$(x)", UNROUTED),
    "error fails the job": post("error : no", FAILED),
    "warning does nothing": post("warning : note\nSET A 1", {"A": "1"}),
    "a true comparison works in a transform": post("if N > 1\nSET A 1\nendif", {"A": "1"}, N=2),
    "and can be negated": post("if ! N > 1\nSET A 1\nendif", {"A": None}, N=2),
    "a false comparison fails the job": post("if N > 1\nendif", FAILED, N=0),
    "an empty string is not defined": body("if defined MY.S\nSET A 1\nendif", {"A": None}, S='""'),
    "TRANSFORM ends the body": body("SET A 1\nTRANSFORM 2\nSET A 2", {"A": "1"}),
    "a bare TRANSFORM does not": body("SET A 1\nTRANSFORM\nSET A 2", {"A": "2"}),
    "a block is a variable": body("x @=t\n1\n+ 2\n@t\nEVALSET A $(x)", {"A": "3"}),
    "a variable's name is expanded": body("n = x\n$(n)y = 4\nSET A $(xy)", {"A": "4"}),
    "a plus name hides the attribute from macros": body("+N = 7\nSET A $(MY.N)", {"A": "7", "N": "1"}, N=1),
    "a variable extends a knob": Case("K = 1\n" + routes(R=ANY + "K = $(K) + 2\nSET A $(K)"), {"A": "1 + 2"}),
    "built-in variables": body('SET A "$(IsLinux)$(IsWindows)$(Iterating)"', {"A": '"100"'}),
    "a string is expanded again": body('x = in\nSET A "$(MY.S)"', {"A": '"in"'}, S='("$(x)")'),
    "only $EVAL sees bare attributes": body('SET A "$EVAL(N)$(N)$(TARGET.N)"', {"A": '"2"'}, N="1 + 1"),
    "$INT of a word aborts": body("SET A $INT(MY.Owner)", ABORTS),
    "a comma may follow a variable": body("EVALMACRO v, 3\nSET A $(v)", {"A": "3"}),
    "a comma spoils an attribute": body("COPY N, A\nDELETE N,", {"A": None, "N": "1"}, N=1),
    "but once did not": body("SET N= 2\nCOPY N, A", {"A": "2"}, OLD, N=1),
    "a variable holds an ad in the long form": body(
        'EVALMACRO v [bb = 1; c = 2]\nEVALSET A "$(v)" == "c = 2\\nbb = 1\\n"', {"A": "true"}
    ),
    "a circular EVALSET is skipped": body("EVALSET A N", {"A": "5"}, N="N", A=5),
    "g anchors a pattern": body("DELETE /ab/g", {"Abc": None, "Cab": "2"}, Abc=1, Cab=2),
    "a group that took no part voids the name": body(r"RENAME /^(N)(x)?$/ A\2", {"N": "1", "A": None}, N=1),
    "patterns work in order of name": body("COPY /^N.$/ A", {"A": "1"}, Na=1, NB=2),
    "a pattern that does not compile is skipped": body("DELETE /(/", on("R")),
    "Requirements in stage 1 is the query": Case(
        routes(R="REQUIREMENTS Requirements"), UNROUTED, {"Requirements": "true"}
    ),
    "a circular reference matches in stage 2": Case(routes(Z="REQUIREMENTS N", A=ANY), on("Z"), {"N": "N"}),
    "and blocks in stage 1": Case(routes(A="REQUIREMENTS N", Z=ANY), UNROUTED, {"N": "N"}),
    "a full route does not block": Case(
        routes(A="REQUIREMENTS N\nMaxJobs = 0", Z=ANY), on("Z"), {"N": '"s"'}
    ),
    "a comment after REQUIREMENTS aborts": Case(routes(R="REQUIREMENTS true // all"), ABORTS),
    "so does a broken source constraint": Case("JOB_ROUTER_SOURCE_JOB_CONSTRAINT = (\n" + GRID, ABORTS),
    "so does a job with no universe": Case(GRID, ABORTS, {"JobUniverse": None}),
    "a negative MaxJobs is always full": body("MaxJobs = -1", UNROUTED),
    "a knob called MaxJobs limits every route": Case("MaxJobs = 0\n" + GRID, UNROUTED),
    "the router's own limit": Case("JOB_ROUTER_MAX_JOBS = 0\n" + GRID, UNROUTED),
    "an Owner must be a string": Case(GRID, FAILED, {"Owner": 5}),
    "an unknown token fails the job": body('SendIDTokens = "t"', FAILED),
    "a shared proxy needs a sandbox": body(
        'UseSharedX509UserProxy = true\nSharedX509UserProxy = "p"', FAILED
    ),
    "remaps chain, and apply to folders": Case(
        GRID,
        {"Out": '"z/y"', "Err": '"z/e"', "TransferOutputRemaps": None},
        {"TransferOutputRemaps": '"out = mid;junk;mid=x/y;x=z"', "Out": '"out"', "Err": '"x/e"'},
    ),
    "a rule without = once joined the next": Case(
        GRID,
        {"Out": '"out"'},
        {"TransferOutputRemaps": '"junk;out=x"', "Out": '"out"'},
        LAST_WITH_ENTRIES,
    ),
    "OsUser once stayed": body("", {"OsUser": '"bob"'}, LAST_WITH_ENTRIES, OsUser='"bob"'),
    "entries are tried in hash order": entries(
        "".join(f'[Name = "{name}"; {VANILLA}]' for name in ("Alpha", "Beta", "Gamma", "Delta")), on("Beta")
    ),
    "an entry need not override": entries(
        f'[Name = "a"; {VANILLA}; set_A = 1] [Name = "a"; {VANILLA}; OverrideRoutingEntry = false]',
        {"A": "1"},
    ),
    "a syntax error loses later entries": entries(f"[a b; c = 2]\n[{VANILLA}]", UNROUTED),
    "unless it is at the end": entries(f"[a = ] [{VANILLA}]", on("entries:1")),
    "a comma loses later entries": entries(f"[{VANILLA} && false], [{VANILLA}]", UNROUTED),
    "an entry may be statements": entries("NAME z\nUNIVERSE 5\nREQUIREMENTS true\nTRANSFORM 1", on("z")),
    "which must be ended": entries("UNIVERSE 5\nREQUIREMENTS true", ABORTS),
    "defaults need no brackets": entries(f"[{VANILLA}]", {"A": "1"}, "JOB_ROUTER_DEFAULTS = set_A = 1"),
    "defaults can be merged": entries(
        f"[{VANILLA}]",
        {"A": "1", "B": "2"},
        "JOB_ROUTER_DEFAULTS = [set_A = 1] [set_B = 2]\nMERGE_JOB_ROUTER_DEFAULT_ADS = true",
    ),
    "broken defaults disable the router": entries(f"[{VANILLA}]", UNROUTED, "JOB_ROUTER_DEFAULTS = [a b]"),
    "a route's attribute is pasted in bare": entries(
        f"[{VANILLA}; sum = N + 1; eval_set_A = sum * 2]", {"A": "5"}, N=3
    ),
    "unparse sees a route's attribute": entries(
        f"[{VANILLA}; m = 12; eval_set_A = unparse(m)]", {"A": '"12"'}
    ),
    "TARGET is the job only beside a route's attribute": entries(
        f"[{VANILLA}; m = 1; eval_set_A = m + TARGET.N; eval_set_B = MY.N + TARGET.N]",
        {"A": "3", "B": "undefined"},
        N=2,
    ),
    "a circular route expression is not simplified": entries(
        "[TargetUniverse = 5; Requirements = Requirements || true]", UNROUTED
    ),
    "an attribute that is not pasted in is lent to the job": entries(
        f"[{VANILLA}; N = 3; eval_set_A = N ?: 7]", {"A": "3", "N": None}, N=1
    )._replace(version=OLD),
    "a loose ?: once took 0 for undefined": entries(
        f"[{VANILLA}; m = 0; eval_set_A = m ?: 7]", {"A": "7"}
    )._replace(version=OLD),
    "a constant decides past an error": entries(
        f"[{VANILLA}; on = true; eval_set_A = Owner > 1 || on]", {"A": "true"}
    ),
}


def inputs_of(case):
    return {"condor_config": case.config}, AdWriter(parse_version(case.version)).format(
        job(**case.attributes)
    )


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_what_becomes_of_the_job(case):
    routing = own_routing(parse_version(case.version), *inputs_of(case))
    placed = routing and routing.jobs.get("1.0")
    if isinstance(case.wanted, dict):
        assert placed.fate == "routed"
        assert {name: placed.attributes.get(name.lower()) for name in case.wanted} == case.wanted
    else:
        assert (ABORTS if routing is None else placed.fate if placed else UNROUTED) == case.wanted


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_htcondor_agrees(case):
    folder = Path(real_program("condor_job_router_info", case.version)).parent
    own = own_routing(parse_version(case.version), *inputs_of(case))
    # A crash on stray memory does not come every time.
    runs = (real_routing(folder, *inputs_of(case)) for _ in range(5 if own is None else 1))
    assert any(differences(own, real) == [] for real in runs)


def test_an_unlisted_entry_lets_jobs_through_the_query():
    listed = r'[ name = "A"; TargetUniverse = 5; Requirements = regexp("^u\\d", Owner) ]'
    queue = 'ClusterId = 1\nProcId = 0\nJobUniverse = 5\nJobStatus = 1\nOwner = "u7"\n'
    for unlisted, routed in (("", []), (f'[ name = "B"; {VANILLA} ]', ["1.0"])):
        files = {"condor_config": f"JOB_ROUTER_ROUTE_NAMES = A\nJOB_ROUTER_ENTRIES = {listed} {unlisted}\n"}
        assert list(own_routing(parse_version(OLD), files, queue).jobs) == routed
