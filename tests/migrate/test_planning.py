"""Where the routes go, what they are called, and the lists that name them."""

import pytest

from tests.migrate.migrating import VANILLA, Migrated, entries, entry, faithful

NEW_ROUTE = "JOB_ROUTER_ROUTE_N @=end\n  UNIVERSE vanilla\n  REQUIREMENTS K == 9\n@end\n"


def named(*names):
    return entries(
        *(f'name = "{name}"; TargetUniverse = 5; Requirements = K == {k}' for k, name in enumerate(names))
    )


def test_the_list_has_the_order_that_was_in_force():
    assert (
        "JOB_ROUTER_ROUTE_NAMES = Beta Alpha Delta Gamma"
        in faithful(named("Alpha", "Beta", "Gamma", "Delta")).lines
    )


def test_names_become_usable_and_stay_distinct():
    result = faithful(named("a-b", "a_b", "Names") + "JOB_ROUTER_ROUTE_NAMES = a-b, Names, a_b\n")
    assert "JOB_ROUTER_ROUTE_NAMES = a_b_, Names_, a_b" in result.lines
    assert len(result.notes("renamed")) == 2


def test_a_name_that_the_list_missed_does_not_start_to_work():
    result = faithful(named("a b", "c") + "JOB_ROUTER_ROUTE_NAMES = a_b c\n")
    assert "JOB_ROUTER_ROUTE_NAMES = c" in result.lines


def test_a_grid_route_without_a_resource_stays_out():
    half = "JOB_ROUTER_ROUTE_H = [ Requirements = true ]\nJOB_ROUTER_ROUTE_NAMES = H B A\n"
    result = faithful(entries(f'name = "A"; {VANILLA}', 'name = "B"; Requirements = true') + half)
    assert "# JOB_ROUTER_ROUTE_B @=end" in result.lines
    assert "JOB_ROUTER_ROUTE_NAMES = A" in result.lines


def test_entries_after_a_syntax_error_are_kept_as_comments():
    result = faithful(entries(f'name = "A"; {VANILLA}', 'name = "B" X = 1', f'name = "C"; {VANILLA}'))
    assert f'# [ name = "C"; {VANILLA} ]' in result.lines
    assert "JOB_ROUTER_ROUTE_NAMES = A" in result.lines


def test_a_replaced_definition_is_kept_as_a_comment():
    result = faithful(named("Old") + named("New"))
    assert result.report["routes"] == ["New"]
    assert "a later definition replaced it" in result.notes("never worked")[0]


def test_each_branch_keeps_its_route_and_the_list_follows_them():
    result = faithful(f"P = false\nif $(P)\n{entry('set_P = 1')}else\n{entry('set_P = 0')}endif\n")
    kept = [
        line for line in result.lines if line.startswith(("if", "else", "endif", "SET", "JOB_ROUTER_ROUTE_N"))
    ]
    assert kept == ["if $(P)", "SET P 1", "else", "SET P 0", "endif", "JOB_ROUTER_ROUTE_NAMES = A"]
    assert "not compared" in result.notes("review")[0]


def test_defaults_become_transforms_where_the_order_allows():
    defaults = "JOB_ROUTER_DEFAULTS = [ set_D = 1; set_E = 2; eval_set_Z = Y ]\n"
    routes = entries(f'name = "A"; {VANILLA}; copy_E = "F"', f'name = "B"; {VANILLA}; set_D = 5')
    text = faithful(defaults + routes).text
    assert "RouteDefaults @=end\n  SET D 1\n@end" in text
    assert "AfterEachRoute @=end\n  SET E 2\n  EVALSET Z Y\n@end" in text


def test_defaults_stay_away_from_a_route_that_never_had_them():
    text = (
        "JOB_ROUTER_DEFAULTS = [ set_D = 1 ]\n"
        + named("A", "B")
        + NEW_ROUTE
        + "JOB_ROUTER_ROUTE_NAMES = A B N\n"
    )
    assert faithful(text).lines.count("SET D 1") == 2


@pytest.mark.parametrize("side", ["PRE", "POST"])
@pytest.mark.parametrize("listed", ["A", "A N"])
def test_router_transforms_run_for_the_same_routes_in_the_same_order(side, listed):
    transforms = "".join(f"JOB_ROUTER_TRANSFORM_T{n} = SET Last {n}\n" for n in (1, 2))
    lists = f"JOB_ROUTER_{side}_ROUTE_TRANSFORM_NAMES = T1 T2\nJOB_ROUTER_ROUTE_NAMES = {listed}\n"
    result = faithful(named("A") + NEW_ROUTE + transforms + lists)
    assert result.report["compared"]["routes"] == listed.split()
    assert result.notes("review" if "N" in listed else "never worked")


def test_the_routes_of_a_file_are_copied_in():
    others = {"routes.ads": f'[ name = "A"; {VANILLA}; // why\n set_B = 1 ]\n'}
    result = faithful("JOB_ROUTER_ENTRIES_FILE = routes.ads\n", others=others)
    assert {"# why", "SET B 1"} <= set(result.lines)
    assert "no longer read" in result.notes("review")[0]


@pytest.mark.parametrize(
    ("text", "args", "words"),
    [
        ("JOB_ROUTER_ENTRIES_CMD = /bin/routes\n", (), "--allow-commands"),
        (entry(""), ("--htcondor-version", "24.0"), "--htcondor-version"),
        (f"JOB_ROUTER_ROUTE_A = [ {VANILLA} ]\n", ("--htcondor-version", "25.0"), "--htcondor-version"),
        ("JOB_ROUTER_DEFAULTS = [ a b ]\n" + entry(""), (), "does not run"),
        ("{% for v in [1, 2] %}\n" + entry("") + "{% endfor %}\n", (), "loop"),
    ],
)
def test_what_cannot_be_migrated_is_left_alone(text, args, words):
    result = Migrated(text, *args, name="site.conf.j2")
    assert (result.status, result.report["rewritten"]) == (1, {})
    assert words in result.notes("not migrated")[0]


def test_defaults_that_were_not_merged_are_listed():
    more = "JOB_ROUTER_DEFAULTS = $(JOB_ROUTER_DEFAULTS) [ set_E = 2 ]\n"
    result = faithful("JOB_ROUTER_DEFAULTS = [ set_D = 1 ]\n" + more + entry(""))
    assert "SET D 1" in result.lines
    assert f"# {more.strip()}" in result.lines
    assert result.notes("never worked")


def test_it_is_pointed_out_when_no_route_worked():
    assert "no route worked" in faithful(entry("set_A = 8 # cores")).notes("review")[0]
