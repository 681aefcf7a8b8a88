from condorlint.classad.values import UNDEFINED
from condorlint.pool.router.building import POST, ROUTE, ROUTER, JobFate
from condorlint.pool.router.explanation import RouteStanding, explain
from condorlint.pool.router.settling import MAX_POLLS, PollEnding
from condorlint.transform.verdicts import Truth
from tests.pool.router.routers import job, router_of, routes, transforms

ANY = "REQUIREMENTS true\n"
IN_PLACE = "EditJobInPlace = true\n"


def explained(text, full=(), **attributes):
    return explain(router_of(text, full=full), job(**attributes))


def test_each_route_has_a_standing_and_a_deciding_clause():
    text = routes(Gpu='REQUIREMENTS Owner == "bob" && RequestGpus > 0', Full=ANY, Any=ANY, Late=ANY)
    gpu, *others = explained(text, full=["Full"]).first.tried
    assert [each.standing for each in others] == [
        RouteStanding.FULL,
        RouteStanding.CHOSEN,
        RouteStanding.ALSO_MATCHES,
    ]
    assert (gpu.standing, gpu.second_stage.verdict) == (RouteStanding.NO_MATCH, Truth.UNDEFINED)
    (clause,) = gpu.second_stage.clauses
    assert gpu.route.requirements.span(clause.node.start, clause.node.end).text == "RequestGpus > 0"
    assert clause.readings == (("RequestGpus", UNDEFINED),)


def test_the_two_stages_can_differ():
    (tried,) = explained(routes(A="REQUIREMENTS MY.N > 1"), N=2).first.tried
    assert (tried.first_stage.verdict, tried.second_stage.verdict) == (Truth.UNDEFINED, Truth.TRUE)
    assert tried.standing is RouteStanding.UNREACHED


def test_every_unmet_condition_of_candidacy_is_given():
    poll = explained("JOB_ROUTER_SOURCE_JOB_CONSTRAINT = N > 1\n" + routes(A=ANY), JobStatus=5, N=0).first
    assert [(condition.text.text, finding.clauses[0].readings) for condition, finding in poll.unmet] == [
        ("JobStatus == 1", (("JobStatus", 5),)),
        ("N > 1", (("N", 0),)),
    ]


def test_edits_have_values_places_and_what_overwrites_them():
    poll = explained(routes(A=ANY + "SET Mem 4") + transforms("POST", T="EVALSET Mem Mem * 2"), Mem=1).first
    universe, first, second = [edit for edit in poll.edits if not edit.is_routine]
    assert (universe.attribute, universe.stage.kind, universe.span.text) == ("JobUniverse", ROUTER, "vanilla")
    assert (first.old, first.new, first.stage, first.span.text) == ("1", "4", (ROUTE, "A"), "SET Mem 4")
    assert (second.new, second.stage, second.overwritten_by) == ("8", (POST, "T"), None)
    assert poll.edits[first.overwritten_by] is second
    assert [edit.new for edit in poll.edits if edit.attribute == "ClusterId"] == [None]


def test_a_transform_that_does_not_apply_shows_the_values_it_saw():
    text = routes(A=ANY + "SET N 0") + transforms("POST", Skipped="REQUIREMENTS N > 1", Next="SET N 5")
    skipped, following = explained(text, N=2).first.gates
    assert (skipped.ran, following.ran) == (False, True)
    assert skipped.finding.clauses[0].readings == (("N", 0),)


def test_a_flag_set_in_place_leads_to_a_second_route():
    text = routes(Mark=f"REQUIREMENTS Ready is undefined\n{IN_PLACE}SET Ready true", Go="REQUIREMENTS Ready")
    explanation = explained(text)
    (later,) = explanation.later_polls
    assert (explanation.first.result.fate, explanation.ending) == (JobFate.EDITED, PollEnding.SETTLES)
    assert (later.result.route.name, later.result.ad.text("RoutedFromJobId")) == ("Go", '"1.0"')


def test_an_edit_that_keeps_matching_goes_on_for_ever():
    explanation = explained(routes(Mark=f"{ANY}{IN_PLACE}MaxJobs = 1\nSET Ready true", Go=ANY))
    assert (explanation.ending, len(explanation.later_polls)) == (PollEnding.EDITED_FOR_EVER, 1)


def test_a_job_that_keeps_changing_is_followed_only_so_far():
    counting = explained(routes(A=f"{ANY}{IN_PLACE}EVALSET N N + 1"), N=0)
    assert (counting.ending, len(counting.later_polls)) == (PollEnding.STILL_EDITED, MAX_POLLS - 1)
    assert (
        explained(routes(A=f"{ANY}{IN_PLACE}EVALSET S strcat(S, S)"), S='"ab"').ending
        is PollEnding.STILL_EDITED
    )


def test_an_explained_job_takes_up_room():
    router = router_of(routes(A=ANY + "MaxJobs = 1", B=ANY))
    assert [explain(router, job()).first.result.route.name for _ in range(2)] == ["A", "B"]


def test_a_jobs_own_keyword_picks_its_hooks():
    text = "JOB_ROUTER_HOOK_KEYWORD = CE\nCE_HOOK_TRANSLATE_JOB = ce\nOWN_HOOK_JOB_CLEANUP = own\n" + routes(
        A=ANY
    )
    assert [hook.program.text for hook in explained(text).first.hooks] == ["ce"]
    assert [hook.program.text for hook in explained(text, HookKeyword='"OWN"').first.hooks] == ["own"]
