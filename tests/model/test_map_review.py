"""What is said of a map must hold when principals are really looked up in it."""

import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.map_files.matching import LineMatcher
from condorlint.classad.map_files.parser import KeyMode, ParsedMap
from condorlint.classad.map_files.table import MapTable
from condorlint.classad.solver.budget import Budget
from condorlint.source import limits
from condorlint.source.files import SourceFile
from condorlint.source.traced import Traced
from tests.running import findings_in

HASH_KEYS = "CERTIFICATE_MAPFILE_ASSUME_HASH_KEYS = true\n"
PRINCIPALS = ["".join(each) for size in range(1, 6) for each in product("abc", repeat=size)]
seeded = settings(max_examples=100, derandomize=True, database=None, deadline=None)


def joined(pieces, most):
    return st.lists(st.sampled_from(pieces), min_size=1, max_size=most).map("".join)


bodies = joined(["a", "b", "ab", ".", ".*", "[ab]", "[^a]", "(a|c)", "(b)+", "c?", "(?!b)"], 3)
patterns = st.tuples(st.sampled_from(["", "^"]), bodies, st.sampled_from(["", "$"])).map("".join)
keys = patterns.map("/{}/".format) | joined("abc", 2)
noise = joined(
    [
        *("SSL ", "FS ", "SCITOKENS ", "\nSSL ", "\nSCITOKENS ", "* ", "@include ", "condor_mapfile"),
        *('"', "/", "\\", "\\1", "$1", "$(A)", "^", "$", "(", ")", "[", "]", "*", ".*", "{9}", "(?", "|"),
        *(",", "'", " ", " a", "\t", "\n", "\r\n", "#", "CN=", "é", "\udcff"),
        *("https://a.b.c", "{{ a }}", "{% if a %}", "# condorlint: ignore[maps]"),
    ],
    30,
)  # fmt: skip


def reviewed(text, config=HASH_KEYS):
    """The findings by rule, each with the line of `text` that it is on."""
    found = findings_in(f"{config}# condor_mapfile\n{text}")
    found = [one for each in found for one in each["occurrences"] or [each]]
    return [(each["rule"], each["line"] - config.count("\n") - 1, each) for each in found]


def entries_of(text):
    return ParsedMap(Traced.of_file(SourceFile("map", text)), DEFAULT_VERSION, KeyMode.HASH_KEYS).entries


@seeded
@given(st.lists(keys, min_size=2, max_size=5))
def test_no_principal_reaches_an_unreachable_line_and_each_intruder_reaches_its_own(some):
    text = "".join(f"FS {key} user{number}\n" for number, key in enumerate(some, 1))
    table = MapTable(entries_of(text))
    reached = {table.find("FS", each).result for each in PRINCIPALS}
    for rule, line, finding in reviewed(text):
        if rule in ("unreachable-map-line", "unmatchable-principal"):
            assert f"user{line}" not in reached
        if rule == "loose-map-pattern":
            assert table.find("FS", re.search("`(.*?)`", finding["message"])[1]).result == f"user{line}"


@seeded
@given(keys)
def test_a_line_matches_what_the_table_says(key):
    (entry,) = entries_of(f"FS {key} \\0\n")
    table, line = MapTable([entry]), LineMatcher(entry)
    for principal in PRINCIPALS[:40]:
        found = table.find("FS", principal)
        assert line.result_for(principal) == (found.entry and found.result)


@seeded
@given(noise, st.sampled_from(["", HASH_KEYS, "CLASSAD_USER_MAPFILE_A = condor_mapfile\n"]))
def test_any_text_is_checked_with_findings_inside_it(text, config):
    for _, line, finding in reviewed(text, config):
        assert finding["path"] == "condor_config" or 1 <= line <= text.count("\n") + 1


@pytest.mark.parametrize(
    ("config", "form"),
    [(HASH_KEYS, '"/DC=org/CN=User {}"'), ("", '"^/DC=org/CN=User {}$"'), ("", '"^/DC=org/CN=User {:05}/"')],
)
def test_the_steps_for_plain_lines_grow_with_their_number(monkeypatch, config, form):
    steps, spend = [], Budget.spend
    monkeypatch.setattr(Budget, "spend", lambda self, more: steps.append(more) or spend(self, more))
    monkeypatch.setattr(limits, "MAX_MAP_STEPS", 1_000)
    totals = []
    for size in (500, 2_000):
        text = "".join(f"SSL {form.format(number % size)} u{number}\n" for number in range(size + 1))
        assert [each[:2] for each in reviewed(text, config)] == [("unreachable-map-line", size + 1)]
        totals.append(sum(steps))
        steps.clear()
    assert totals[1] <= 5 * totals[0]


def test_it_is_said_when_the_budget_runs_out_and_repeats_are_still_found(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MAP_STEPS", 2_000)
    text = "".join(f"FS /^.*-{number}$/ u{number}\n" for number in range(40)) + "FS a b\nFS a c\n"
    (_, _, note), repeat = reviewed(text)
    assert note["severity"] == "info"
    assert "the budget for comparing lines ran out" in note["message"]
    assert repeat[:2] == ("unreachable-map-line", 42)
