import pytest

from condorlint.pool.router.building import JobFate
from condorlint.pool.router.matching import RoutingObstacle
from condorlint.source.holes import hole_labels
from condorlint.transform.problems import TransformFault
from tests.pool.router.routers import block, job, router_of, routes, transforms

ANY = "REQUIREMENTS true\n"


def names(router, jobs):
    return [route and route.name for route in (router.match(each).route for each in jobs)]


def test_jobs_overflow_and_then_have_nowhere_to_go():
    router = router_of(routes(A=ANY + "MaxJobs = 2", B=ANY + "MaxIdleJobs = 1"))
    assert names(router, [job()] * 3) == ["A", "A", "B"]
    assert router.match(job()).reason[:2] == (
        RoutingObstacle.FULL,
        "every route that it matches is full: A, B",
    )


def test_a_route_can_be_forced_full():
    assert names(router_of(routes(A=ANY, B=ANY), full=["a"]), [job()]) == ["B"]


def test_round_robin_counts_a_name_that_is_listed_twice():
    text = routes(A=ANY, B=ANY) + "JOB_ROUTER_ROUTE_NAMES = A A B\nJOB_ROUTER_ROUND_ROBIN_SELECTION = true\n"
    assert names(router_of(text), [job()] * 4) == ["A", "A", "B", "A"]


@pytest.mark.parametrize(
    ("requirements", "attributes", "obstacle", "words"),
    [
        ("true", {"JobStatus": 5}, RoutingObstacle.NOT_A_CANDIDATE, "not idle"),
        ("true", {"StageInStart": 1}, RoutingObstacle.NOT_A_CANDIDATE, "spooled"),
        ("true", {"Banned": 1}, RoutingObstacle.NOT_A_CANDIDATE, "SOURCE_JOB_CONSTRAINT"),
        ("N > 1", {"N": '"two"'}, RoutingObstacle.BLOCKED, "A are an error"),
        ("N > 1", {}, RoutingObstacle.NO_MATCH, "no route"),
        ("MY.N > 1", {"N": 2}, RoutingObstacle.STAGES_DISAGREE, "but not when"),
        ("TARGET.N > 1", {"N": 2}, RoutingObstacle.STAGES_DISAGREE, "only when"),
        ("site(N)", {}, RoutingObstacle.UNKNOWN, "for certain"),
    ],
)
def test_why_a_job_is_unrouted(requirements, attributes, obstacle, words):
    site = "JOB_ROUTER_SOURCE_JOB_CONSTRAINT = Banned is undefined\nCLASSAD_USER_LIBS = site.so\n"
    router = router_of(site + routes(A=f"REQUIREMENTS {requirements}"))
    reason = router.match(job(**attributes)).reason
    assert reason.obstacle is obstacle
    assert words in reason.text
    assert router.match(job(ClusterId=2, **attributes)).reason == reason


def test_prior_routing_can_be_ignored():
    routed = job(JobStatus=2, Managed='"External"', RoutedBy='"jobrouter"', StageInStart=1)
    assert router_of(routes(A=ANY)).route(routed).fate is JobFate.UNROUTED
    assert router_of(routes(A=ANY), ignore_prior_routing=True).route(routed).ad.text("Managed") is None
    assert routed.text("JobStatus") == "2"


def test_remembered_results_follow_all_that_was_read():
    body = "REQUIREMENTS Big\nx = $(MY.N)\nEVALMACRO y Big + 0\nSET A $(x) + $EVAL(M)\nEVALSET B Sum"
    router = router_of(routes(A=body))
    jobs = [job(Big="N > 1", Sum="N + M", N=n, M=m) for n, m in [(2, 1), (1, 1), (3, 1), (3, 2), (2, 1)]]
    assert [ad and (ad.text("A"), ad.text("B")) for ad in (router.route(each).ad for each in jobs)] == [
        ("2 + 1", "3"),
        None,
        ("3 + 1", "4"),
        ("3 + 2", "5"),
        ("2 + 1", "3"),
    ]


def test_each_job_starts_with_no_variables():
    router = router_of(routes(A=ANY + 'SET A "$(x)"') + transforms("POST", T="x = left"))
    assert [router.route(job()).ad.text("A") for _ in range(2)] == ['""', '""']


def test_the_routers_user_maps_are_used():
    maps = "JOB_ROUTER_CLASSAD_USER_MAP_NAMES = vo\nCLASSAD_USER_MAPDATA_vo = * bob physics\n"
    router = router_of(maps + routes(A=ANY + 'EVALSET Vo userMap("vo", Owner)'))
    assert router.route(job()).ad.text("Vo") == '"physics"'


def test_an_unknown_route_is_passed_over_and_named():
    router = router_of("CLASSAD_USER_LIBS = site.so\n" + routes(A="REQUIREMENTS near(Owner)", B=ANY))
    result = router.route(job())
    assert result.route.name == "B"
    assert "near" in result.certainty.depends_on[0]


def test_what_an_uncertain_transform_sets_is_unknown():
    text = "CLASSAD_USER_LIBS = s.so\n" + transforms(
        "POST", T="REQUIREMENTS near(Owner)\nSET A 1\nDEFAULT B 1"
    )
    ad = router_of(routes(A=ANY) + text).route(job(B=2)).ad
    assert (hole_labels(ad.text("A")), ad.text("B")) == (["`REQUIREMENTS of T`"], "2")


def test_a_token_that_the_router_creates_is_sent():
    text = "JOB_ROUTER_IDTOKEN_REFRESH = 60\nJOB_ROUTER_CREATE_IDTOKEN_NAMES = ce\n"
    text += block("JOB_ROUTER_CREATE_IDTOKEN_ce", 'dir = "/tokens"\nfilename = "ce.jwt"')
    ad = router_of(text + routes(A=ANY + 'SendIDTokens = "ce"')).route(job(TransferInput='"in"')).ad
    assert ad.text("TransferInput") == '"/tokens/ce.jwt,in"'


def test_a_shared_proxy_is_copied_for_each_job():
    body = 'UseSharedX509UserProxy = true\nSharedX509UserProxy = "/p"\nJobShouldBeSandboxed = true'
    assert router_of(routes(A=ANY + body)).route(job()).ad.text("x509userproxy") == '"/p.1.0"'


def test_a_failed_job_keeps_its_route_and_skipped_lines():
    result = router_of(routes(A=ANY + "SET A (\nSET B=1", B=ANY)).route(job())
    assert (result.fate, result.route.name, result.ad) == (JobFate.FAILED, "A", None)
    assert (result.failure.cause, result.failure.span.text) == (TransformFault.MISSING_ARGUMENT, "SET B=1")
    assert [problem.cause for problem in result.skipped] == [TransformFault.INVALID_EXPRESSION]
