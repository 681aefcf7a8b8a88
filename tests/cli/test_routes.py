import re

import pytest

from tests.loading import FIXTURES, write_files
from tests.pool.router.routers import routes
from tests.running import run

ROUTING = FIXTURES / "routing"


def squeezed(result):
    return " ".join(result.out.split())


@pytest.fixture
def listing(tmp_path):
    def run_routes(text, *args):
        write_files(tmp_path, {"site.conf": text})
        return run("routes", "-c", "site.conf", *args, cwd=tmp_path)

    return run_routes


def test_json_has_the_table_in_order():
    result = run("routes", "-c", "ce", "--format", "json", cwd=ROUTING)
    report = result.json
    assert (result.status, report["schema"], report["enabled"]) == (0, 1, True)
    assert [(each["name"], each["requirements"], each["reach"]) for each in report["routes"]] == [
        ("ByTarget", "TARGET.RequestGpus > 0", "never matches"),
        ("Everything", None, "reached"),
        ("Gpu", "RequestGpus > 0", "shadowed"),
    ]
    assert [(each["name"], each["line"]) for each in report["dropped"]] == [("ByMacro", 11)]
    assert [each["name"] for each in report["post_route_transforms"]] == ["Size", "Partition"]
    (overlap,) = report["overlaps"]
    assert (overlap["first"], overlap["second"], overlap["shadows"]) == ("Everything", "Gpu", True)


def test_three_silent_failures_of_a_gpu_route_are_plain():
    text = squeezed(run("routes", "-c", "ce", cwd=ROUTING))
    assert "so it is reached only when Everything is full" in text
    assert "`TARGET.RequestGpus` is undefined when a route is chosen: write `RequestGpus`" in text
    assert "ByMacro dropped: REQUIREMENTS do not parse: macros are not expanded in them" in text


@pytest.mark.parametrize(
    "conditions",
    [
        ("true", "true"),
        ("RequestGpus > 0", 'regexp("^atlas", Owner)'),
        (r'Path == "a\b c"', "JobUniverse =!= 5"),
        ("ClusterId > 100", 'Managed =?= "Schedd"'),
    ],
)
def test_a_witness_can_be_pasted(listing, tmp_path, conditions):
    text = routes(First=f"REQUIREMENTS {conditions[0]}", Second=f"REQUIREMENTS {conditions[1]}")
    text = text.replace("First Second", "First Second Rest") + "JOB_ROUTER_ROUTE_Rest = REQUIREMENTS true\n"
    printed = re.search(r"\[ \w+ = .* \]", listing(text).out)[0]
    in_json = listing(text, "--format", "json").json["overlaps"][0]["witness"]
    for ad in (printed, "".join(f"{name} = {value}\n" for name, value in in_json.items())):
        result = run("explain-route", "-", "-c", "site.conf", "--format", "json", stdin=ad, cwd=tmp_path)
        assert [each["verdict"] for each in result.json["jobs"][0]["tried"][:2]] == ["chosen", "also matches"]


def test_routes_that_cover_one_together(listing):
    text = routes(Small="REQUIREMENTS m < 9", Big="REQUIREMENTS m >= 9", Any="REQUIREMENTS m > 0")
    assert "Small and Big come first and together match" in squeezed(listing(text))
    report = listing(text, "--format", "json").json
    assert report["routes"][2]["covered_by"] == ["Small", "Big"]
    assert [each["shadows"] for each in report["overlaps"]] == [False, False]


def test_round_robin_shadows_nothing(listing):
    text = routes(A="REQUIREMENTS true", B="REQUIREMENTS x") + "JOB_ROUTER_ROUND_ROBIN_SELECTION = true\n"
    assert "A takes turns with B" in squeezed(listing(text))
    assert listing(text, "--format", "json").json["overlaps"][0]["shadows"] is False


def test_an_unknown_function_is_not_decided(listing):
    text = routes(A="REQUIREMENTS near(Owner)", B="REQUIREMENTS x") + "CLASSAD_USER_LIBS = site.so\n"
    shown = squeezed(listing(text))
    assert "Could not decide whether a job can match both A and B: it depends on `near(Owner)`" in shown
    assert shown.startswith("Uncertain: this depends on near() (site.conf:4).")
    [caveat] = listing(text, "--format", "json").json["conditional_on"]
    assert caveat["what"] == "any function that CLASSAD_USER_LIBS supplies"


def test_a_disabled_router_is_an_answer(listing):
    text = "JOB_ROUTER_ROUTE_A = REQUIREMENTS true\n"
    result = listing(text)
    assert result.status == 0
    assert "The router is disabled: JOB_ROUTER_ROUTE_NAMES is not set" in result.out
    assert "A unlisted" in squeezed(result)
    assert listing(text, "--format", "json").json["enabled"] is False


def test_many_pairs_are_folded_unless_verbose(listing):
    text = routes(**{f"R{index}": f"REQUIREMENTS x{index}" for index in range(8)})
    assert "and 8 more pairs; -v lists them all" in listing(text).out
    assert len(re.findall(r"\[ x", listing(text, "-v").out)) == 28


def test_concise_has_a_line_for_each_route():
    lines = run("routes", "-c", "ce", "--format", "concise", cwd=ROUTING).out.splitlines()
    assert [line.split(": ")[1] for line in lines] == ["ByTarget", "Everything", "Gpu", "ByMacro"]


def test_the_router_of_another_site_in_the_pool_is_meant(tmp_path):
    settings = '[site.ce]\nconfig = ["ce.conf"]\n[site.node]\nconfig = ["node.conf"]\n'
    ce = "DAEMON_LIST = MASTER JOB_ROUTER\n" + routes(A="REQUIREMENTS true")
    write_files(tmp_path, {".condorlint.toml": settings, "ce.conf": ce, "node.conf": "START = true\n"})
    report = run("routes", "--site", "node", "--format", "json", cwd=tmp_path).json
    assert [each["name"] for each in report["routes"]] == ["A"]


def test_a_witness_outlasts_the_moment_of_the_report(listing, tmp_path):
    constraint = "JOB_ROUTER_SOURCE_JOB_CONSTRAINT = time() < TARGET.x509UserProxyExpiration\n"
    report = listing(routes(A="REQUIREMENTS x", B="") + constraint, "--now", 1_700_000_000)
    ad = re.search(r"\[ \w+ = .* \]", report.out)[0]
    next_week = ("--now", 1_700_600_000, "--format", "concise")
    result = run("explain-route", "-", "-c", "site.conf", *next_week, stdin=ad, cwd=tmp_path)
    assert result.out == "1.0: routed by A\n"
