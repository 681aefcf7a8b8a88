"""The entries of a CE."""

import pytest

from tests.migrate.migrating import Migrated, entries, faithful
from tests.running import findings_in


def on_a_ce(fields, more=""):
    return faithful(entries(f'name = "A"; GridResource = "batch slurm"; {fields}') + more, "--ce")


@pytest.mark.parametrize(
    ("fields", "line"),
    [
        ("set_default_xcount = 8", "default_xcount = 8"),
        ("default_xcount = 4; set_default_xcount = 8", "default_xcount = 4"),
        ('set_default_queue = "long"', "default_queue = long"),
        ("set_default_queue = VO", 'EVALMACRO default_queue VO ?: ""'),
        ("set_default_maxWallTime = 60 + 60", "default_maxWallTime = (60 + 60)"),
        ("set_default_maxMemory = 2000 * RequestCpus", "EVALMACRO default_maxMemory 2000 * OriginalCpus"),
        ('set_default_CERequirements = "A,B"', 'SET default_CERequirements "A,B"'),
        ("set_RequestMemory = 4000", "SET maxMemory 4000"),
        ("set_RequestMemory = MemoryUsage * 2", "SET route_RequestMemory MemoryUsage * 2"),
        ("eval_set_RequestCpus = Cores", "COPY route_RequestCpus RequestCpus"),
        ("eval_set_BatchRuntime = Seconds", "EVALSET route_BatchRuntime Seconds"),
        ('eval_set_remote_queue = "long"', 'SET BatchQueue "long"'),
        (
            "set_default_xcount = RequestCpus * 2",
            "EVALSET route_remote_NodeNumber xcount ?: (OriginalCpus * 2) ?: 1",
        ),
        (
            r'set_default_queue = regexps("u\\w", Owner, "x")',
            r'EVALMACRO default_queue regexps("u\\w", Owner, "x")',
        ),
        ("set_Disk = RequestCpus * 9; eval_set_Early = Disk", "SET Disk OriginalCpus * 9"),
        ("set_xcount = Cores", "DELETE xcount"),
        ("set_maxWallTime = RequestMemory", "EVALSET maxWallTime OriginalMemory"),
        ("eval_set_Who = AuthTokenSubject", "EVALSET Who orig_AuthTokenSubject"),
        ("eval_set_Wide = orig_RequestGPUs > 0", "COPY RequestGPUs orig_RequestGPUs"),
        ('eval_set_environment = "ONLY=1"', "COPY environment orig_environment"),
        ('copy_RequestCpus = "Asked"', "DELETE RequestCpus"),
        ("maxMemory = 1500", "SET maxMemory 1500"),
    ],
)
def test_a_field_gives_jobs_what_it_gave(fields, line):
    assert line in on_a_ce(fields).lines


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ('set_remote_queue = "long"', "a route can set default_queue"),
        ("set_BatchRuntime = 60", "computed BatchRuntime after it"),
        ("eval_set_default_maxWallTime = 60", "BatchRuntime was computed before it"),
        ("eval_set_xcount = 8", "too late"),
        ("eval_set_Cores = RequestCpus", "found it undefined"),
        ("delete_BatchRuntime = true", "set it again"),
    ],
)
def test_what_never_worked_stays_so(fields, words):
    [note] = on_a_ce(fields).notes("never worked")
    assert words in note


def test_the_packaged_route_is_kept_out_of_a_list_that_extends_itself():
    lines = on_a_ce("", "JOB_ROUTER_ROUTE_NAMES = $(JOB_ROUTER_ROUTE_NAMES) A\n").lines
    assert "JOB_ROUTER_ROUTE_NAMES = A" in lines


def test_a_submitter_cannot_use_another_routes_override():
    routes = entries(
        'name = "A"; TargetUniverse = 5; Requirements = K; set_RequestCpus = 4', "TargetUniverse = 5"
    )
    result = faithful(routes, "--ce", "--jobs", "jobs", others={"jobs": "route_RequestCpus = 64\n"})
    assert result.report["compared"]["given_jobs"] == 1


def test_settings_of_a_ce_are_not_taken_for_plain_attributes():
    text = entries('name = "A"; TargetUniverse = 5; Requirements = true; set_default_xcount = 8')
    assert "give --ce" in Migrated(text).report["error"]
    assert "SET default_xcount 8" in faithful(text, "--no-ce").lines


def test_check_finds_nothing_in_the_result():
    text = on_a_ce("set_default_xcount = 8; set_RequestCpus = 2; eval_set_Share = OriginalMemory / 2").text
    assert findings_in(text, "--ce", name="site.conf") == []


def test_the_packaged_entry_gets_the_sites_defaults():
    defaults = "JOB_ROUTER_DEFAULTS = $(JOB_ROUTER_DEFAULTS) [ set_default_xcount = 4 ]\n"
    result = faithful(defaults + "JOB_ROUTER_ROUTE_NAMES = Local_Slurm\n", "--ce")
    assert result.lines[:3] == [
        "JOB_ROUTER_ROUTE_Local_Slurm @=end",
        'GridResource = "batch slurm"',
        "default_xcount = 4",
    ]
    assert "<HTCondor-CE>" in result.notes("review")[0]
