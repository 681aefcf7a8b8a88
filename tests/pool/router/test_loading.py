import pytest

from condorlint.config.options import Purpose
from condorlint.pool.router.entries import hash_order
from condorlint.pool.router.loading import SUBSYSTEM, load_table
from condorlint.pool.router.table import RouteOmission
from condorlint.transform.problems import Consequence, TransformFault
from tests.loading import config_in, write_files
from tests.pool.router.routers import block, routes, table_of, transforms

ANY = "REQUIREMENTS true"
ENTRY = '[Name = "a"; TargetUniverse = 5; Requirements = true]'


def fragment(text, **options):
    return table_of(text, purpose=Purpose.CHECK, is_root=False, **options)


def omissions(table):
    return [(each.name, each.kind, each.span.text) for each in table.omitted]


def test_a_route_says_where_each_setting_comes_from():
    body = 'REQUIREMENTS A > 1\nGridResource = "batch $(LRMS)"\nMaxJobs = 2 * 4'
    table = table_of("LRMS = slurm\nJOB_ROUTER_ROUTE_NAMES = gpu\n" + block("JOB_ROUTER_ROUTE_GPU", body))
    (route,) = table.routes
    assert (route.name, route.span.line, route.requirements.span().text) == ("gpu", 3, "A > 1")
    assert (route.universe, route.grid_resource.text) == ((9, None), "batch slurm")
    assert (route.max_jobs.value, route.max_jobs.source.span().line) == (8, 6)
    assert (route.max_idle_jobs, route.capacity) == ((50, None), 8)


def test_every_route_left_out_has_a_reason_and_a_place():
    text = routes(Good=ANY, Bad="REQUIREMENTS A > $(N)") + "JOB_ROUTER_ROUTE_Spare = REQUIREMENTS true\n"
    table = table_of(text + "JOB_ROUTER_ROUTE_NAMES = Good Bad Gone\n")
    assert [route.name for route in table.routes] == ["Good"]
    bad, gone, spare = table.omitted
    assert (bad.kind, bad.span.text[0], bad.problem.outcome) == (
        RouteOmission.DROPPED,
        "$",
        Consequence.ROUTE_DROPPED,
    )
    assert "macros are not expanded" in bad.reason
    assert (gone.kind, gone.span.text) == (RouteOmission.UNDEFINED, "Gone")
    assert (spare.name, spare.kind, spare.route.requirements.text) == (
        "Spare",
        RouteOmission.UNLISTED,
        "true",
    )


def test_the_daemon_sees_its_own_prefix():
    table = table_of(routes(A=ANY, B=ANY) + "JOB_ROUTER.JOB_ROUTER_ROUTE_NAMES = B\n")
    assert [route.name for route in table.routes] == ["B"]


@pytest.mark.parametrize(
    ("text", "cause", "outcome"),
    [
        ("", TransformFault.NO_ROUTES, Consequence.ROUTER_DISABLED),
        (
            routes(A=ANY) + "JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES = Gone\n",
            TransformFault.MISSING_TRANSFORM,
            Consequence.ROUTER_DISABLED,
        ),
        (
            routes(A=ANY) + transforms("POST", T="REQUIREMENTS ("),
            TransformFault.INVALID_REQUIREMENTS,
            Consequence.ROUTER_DISABLED,
        ),
        (routes(A=ANY + " // all"), TransformFault.INVALID_REQUIREMENTS, Consequence.ABORTS),
        (routes(A=ANY + "\nMaxJobs = $(a)\na = $(b)\nb = $(a)"), TransformFault.MACRO, Consequence.ABORTS),
        (routes(A=ANY) + "JOB_ROUTER_NAME =\n", TransformFault.INVALID_SETTING, Consequence.ABORTS),
    ],
)
def test_why_the_router_does_not_run(text, cause, outcome):
    table = table_of(text)
    assert not table.enabled
    assert [problem[:2] for problem in table.problems] == [(cause, outcome)]


def test_a_transform_under_the_wrong_prefix_is_pointed_out():
    (problem,) = table_of(routes(A=ANY) + "JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES = A\n").problems
    assert problem.help.startswith("JOB_ROUTER_ROUTE_A is defined")


def test_a_fragment_lacks_nothing_for_certain():
    text = routes(A="if $(SOMETHING)\nnonsense\nendif") + "JOB_ROUTER_ROUTE_Spare = SET A 1\n"
    table = fragment(text + "JOB_ROUTER_ROUTE_NAMES = A Other\nJOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES = T\n")
    assert (table.enabled, table.omitted, [route.name for route in table.routes]) == (True, [], ["A"])


def test_a_fragment_can_still_be_certainly_wrong():
    assert omissions(fragment(routes(A="SETT A 1"))) == [("A", RouteOmission.DROPPED, "SETT")]


def test_what_the_table_is_conditional_on():
    text = routes(A=ANY + "\nMaxJobs = $ENV(LIMIT)") + "include : /etc/far\nCLASSAD_USER_LIBS = site.so\n"
    assert [caveat.text for caveat in table_of(text).caveats] == [
        "the unread `/etc/far`",
        "$ENV(LIMIT) in route A",
        "any function that CLASSAD_USER_LIBS supplies",
    ]


def test_hooks_follow_the_keyword():
    text = "JOB_ROUTER_HOOK_KEYWORD = CE\nCE_HOOK_JOB_CLEANUP = tidy\nCE_HOOK_TRANSLATE_JOB = map\n"
    hooks = table_of(routes(A=ANY) + text + "X_HOOK_JOB_FINALIZE = other\n").hooks
    assert [(hook.event, hook.program.text) for hook in hooks] == [
        ("TRANSLATE_JOB", "map"),
        ("JOB_CLEANUP", "tidy"),
    ]


def test_a_command_for_entries_is_not_run_and_may_define_any_route():
    table = table_of("JOB_ROUTER_ENTRIES_CMD = make-routes\nJOB_ROUTER_ROUTE_NAMES = a\n", version="23.0")
    assert (table.enabled, table.omitted) == (True, [])
    assert "make-routes" in table.caveats[0].text


def test_an_entries_file_outside_the_tree_is_not_read(tmp_path):
    write_files(tmp_path, {"site/condor_config": "JOB_ROUTER_ENTRIES_FILE = ../routes\n", "routes": ENTRY})
    table = load_table(config_in(tmp_path / "site", version="23.0", subsystem=SUBSYSTEM))
    assert (table.routes, len(table.caveats)) == ([], 1)


@pytest.mark.parametrize("version", ["24.0", "25.0"])
def test_ignored_entries_are_named(version):
    table = table_of(f"JOB_ROUTER_ENTRIES = {ENTRY}\n", version=version)
    assert [each[:2] for each in table.omitted] == [("JOB_ROUTER_ENTRIES", RouteOmission.IGNORED)]


def test_replaced_and_unlisted_entries_are_named():
    text = f"JOB_ROUTER_ENTRIES = {ENTRY} {ENTRY}\n" + routes(B=ANY)
    assert [each.kind for each in table_of(text, version="23.0").omitted] == [
        RouteOmission.REPLACED,
        RouteOmission.UNLISTED,
    ]


def test_entries_beside_unknown_text_are_still_read():
    table = fragment(f"JOB_ROUTER_ENTRIES = $(JOB_ROUTER_ENTRIES) {ENTRY} [ $(MORE) ]\n", version="23.0")
    assert ([route.name for route in table.routes], table.omitted, len(table.caveats)) == (["a"], [], 2)


def test_defaults_in_another_file_may_complete_an_entry():
    text = "JOB_ROUTER_ENTRIES = [Requirements = true]\n"
    assert fragment(text, version="23.0").omitted == []
    assert table_of(text, version="23.0").omitted[0].problem.cause is TransformFault.MISSING_GRID_RESOURCE


def test_hash_order():
    assert hash_order(["Alpha", "Beta", "Gamma", "Delta"]) == ["Beta", "Alpha", "Delta", "Gamma"]
