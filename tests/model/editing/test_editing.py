"""Mentions and completions. `|` is the cursor."""

import pytest

from condorlint.catalog.version import parse_version
from condorlint.config.options import Purpose
from condorlint.model.editing.completions import completions
from condorlint.model.editing.cursors import cursor_at
from condorlint.model.editing.mentions import definitions_for, mention_at, mentions_like
from condorlint.project.request import Request
from condorlint.project.workspace import Workspace
from condorlint.source.local_disk import LocalDisk
from tests.loading import write_files

ROUTE = "JOB_ROUTER_ROUTE_Local @=end\n{}\n@end\n"


def at_cursor(folder, text, version="25.0", name="condor_config"):
    write_files(folder, {name: text.replace("|", "", 1)})
    disk = LocalDisk(folder)
    site = Workspace(Request(Purpose.CHECK, disk, version=parse_version(version))).site_of_paths([name])
    return site, disk.real_path(name), text.index("|")


def offered(folder, text, **options):
    site, *place = at_cursor(folder, text, **options)
    cursor = cursor_at(site, *place)
    return [] if cursor is None else [each.name for each in completions(site, cursor)]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("A = 1\na = 2\nB = $(|A)\n", [2, 1]),
        ("A = 1\nB = $(C:$(A|))\n", [1]),
        ("A = 1\nB = $INT( |A , %d)\n", [1]),
        ("A = 1\nB = 1 \\\n $(|A)\n", [1]),
        ("A = 1\nif ! defined |A\nendif\n", [1]),
        ("if false\nA = 1\nendif\nSCHEDD.A = 2\nB = $(|A)\n", [2, 4]),
        ("use ROLE : Submit\nB = $(|DAEMON_LIST)\n", [1]),
        ("B = $(|NEGOTIATOR_INTERVAL)\n", []),
        ("JOB_ROUTER_ROUTE_NAMES = X, |local\n" + ROUTE.format(""), [2]),
        ("R = |Local\nJOB_ROUTER_ROUTE_NAMES = $(R)\n" + ROUTE.format(""), [3]),
        ("JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES = |T\nJOB_ROUTER_TRANSFORM_T = SET A 1\n", [2]),
        ("JOB_TRANSFORM_NAMES = |T\nJOB_ROUTER_TRANSFORM_T = SET A 1\nJOB_TRANSFORM_T = SET A 1\n", [3]),
        ("v = 0\n" + ROUTE.format("EVALMACRO v 1\nSET A $(|v)"), [3]),
        ("v = 0\n" + ROUTE.format("SET A $(|v)"), [1]),
        ("JOB_ROUTER_TRANSFORM_T = v = 1\n" + ROUTE.format("SET A $(|v)"), [1]),
    ],
)
def test_definitions(tmp_path, text, lines):
    site, *place = at_cursor(tmp_path, text)
    assert [each.line for each in definitions_for(site, mention_at(site, *place))] == lines


@pytest.mark.parametrize(
    "text",
    ["A = 1\n# $(|A)\n", "A = $$(|A)\n", "A = $ENV(|A)\n", "A = B |A\n", ROUTE.format("SET B $(MY.|A)")],
)
def test_look_alikes_are_no_mentions(tmp_path, text):
    assert mention_at(*at_cursor(tmp_path, text)) is None


def test_a_route_is_referred_to_by_its_list(tmp_path):
    site, *place = at_cursor(tmp_path, "JOB_ROUTER_ROUTE_NAMES = Local\n|" + ROUTE.format(""))
    uses = [each.span for each in mentions_like(site, mention_at(site, *place)) if not each.defines]
    assert [(each.line, each.text) for each in uses] == [(1, "Local")]


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("max_jobs_r|", "MAX_JOBS_RUNNING", "MAX_JOBS_PER_OWNER"),
        ("SCHEDD.MAX_J|", "MAX_JOBS_RUNNING", "SCHEDD"),
        ("A = 1\n|\n", "START", "Memory"),
        ("MY_OWN = 1\nSPOOL = $(|", "MY_OWN", "Memory"),
        ("SPOOL = $(FULL|)", "FULL_HOSTNAME", "SPOOL"),
        ("use |", "ROLE", "Submit"),
        ("use role : Execute, |", "Submit", "GPUs"),
        ("START = |", "ifThenElse", "START_BACKFILL"),
        ("START = true && \\\n  TARGET.|\n", "RequestMemory", "ifThenElse"),
        ("STARTD_ATTRS = HasFoo\nHasFoo = true\nSTART = MY.|", "HasFoo", "QDate"),
        ("JOB_ROUTER_ROUTE_NAMES = |\n" + ROUTE.format(""), "Local", "Memory"),
        ("DAEMON_LIST = MASTER |", "SCHEDD", "Memory"),
        (ROUTE.format("|"), "EVALSET", "START"),
        (ROUTE.format("  SET |"), "RequestMemory", "size"),
        (ROUTE.format("own = 1\nSET A $(|"), "own", "size"),
        ("JOB_ROUTER_ROUTE_A @=end\nREQUIREMENTS reg|", "regexp", "START"),
        (ROUTE.format("") + "|", "START", "EVALSET"),
    ],
)
def test_completions(tmp_path, text, wanted, unwanted):
    names = offered(tmp_path, text)
    assert wanted in names and unwanted not in names


@pytest.mark.parametrize("text", ["# MAX|", "# a |\n", 'START = Owner == "a|', "SPOOL = /var/|"])
def test_nothing_is_offered_in_comments_strings_and_paths(tmp_path, text):
    assert offered(tmp_path, text) == []


@pytest.mark.parametrize(
    ("text", "name"), [("JOB_ROUTER_ENT|", "JOB_ROUTER_ENTRIES"), ("use FEATURE : |", "StaticSlots")]
)
def test_completions_follow_the_version(tmp_path, text, name):
    assert (name in offered(tmp_path, text, version="10.0")) != (
        name in offered(tmp_path, text, version="25.0")
    )


def test_in_a_script_only_the_block_is_completed(tmp_path):
    script = "#!/bin/sh\n{}\ncat > /etc/condor/config.d/a <<'EOF'\nNUM_CPUS = 1\nMAX_J{}\nEOF\n"
    assert "MAX_JOBS_RUNNING" in offered(tmp_path, script.format("", "|"), name="a.sh")
    assert offered(tmp_path, script.format("|", ""), name="a.sh") == []
