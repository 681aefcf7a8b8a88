"""What is not known is a hole, never empty text; and branches that are not taken are still read."""

import pytest

from condorlint.config.macros import names_mentioned
from condorlint.config.options import Purpose
from condorlint.config.unknowns import ASK_THE_POOL
from condorlint.source.holes import hole, hole_labels
from tests.loading import config_of, write_files
from tests.running import run


def checked(text, **options):
    return config_of(text, purpose=Purpose.CHECK, **options)


@pytest.mark.parametrize("value", ["$(NOPE)", "$(NOPE:5)", "$INT(NOPE)", "$(A)"])
def test_a_fragment_may_get_a_name_from_elsewhere(value):
    assert hole_labels(checked(f"A = {value}\n", is_root=False).value("A").text) == [value]


def test_a_name_that_is_nowhere_is_empty_when_nothing_else_can_define_it():
    text = "A = <$(NOPE)>\n"
    configs = [
        checked(text),
        checked(text, is_root=False, assume_complete=True),
        config_of(text, is_root=False),
    ]
    assert [config.value("A").text for config in configs] == ["<>"] * 3


def test_a_root_with_an_unread_source_is_not_complete():
    config = checked("include : $ENV(WHERE)\nA = $(NOPE)\n")
    assert (config.is_complete, config.is_unknown("A"), config.problems) == (False, True, [])


@pytest.mark.parametrize("value", ["$ENV(SECRET)", "$RANDOM_INTEGER(1,9)", "$RANDOM_CHOICE(p,q)"])
def test_only_show_reads_the_environment_and_draws(value, monkeypatch):
    monkeypatch.setenv("SECRET", "s")
    unknown = {purpose: config_of(f"A = {value}\n", purpose=purpose).is_unknown("A") for purpose in Purpose}
    assert unknown == {Purpose.CHECK: True, Purpose.DRY_RUN: True, Purpose.TEST: True, Purpose.SHOW: False}


def test_host_facts_are_unknown_until_defined():
    text = "B = $(DETECTED_CPUS) * 2\nA = $INT(B)\n"
    assert config_of(text).is_unknown("A")
    assert config_of(text, defines=(("detected_cpus", "4"),)).value("A").text == "8"


def test_a_define_is_seen_by_conditions_and_wins_or_extends():
    config = config_of("if $(F)\nB = 1\nendif\nF = 0\nL = a\n", defines=(("F", "1"), ("L", "$(L) b")))
    assert [config.value(name).text for name in "BFL"] == ["1", "1", "a b"]


def test_after_an_undecided_if_a_knob_is_known_only_if_every_arm_agrees():
    text = "C = 1\nD = 1\nif $ENV(X)\nA = 1\nB = 1\nC = 1\nD = 2\nelse\nA = 1\nB = 2\nendif\n"
    assert [checked(text).is_unknown(name) for name in "ABCD"] == [False, True, False, True]


def test_a_branch_that_is_not_taken_changes_nothing_but_can_be_expanded():
    config = checked("B = 0\nif $(IsSchedd)\nB = 1\nA = $(B)$(NOPE)\nendif\n")
    (skipped,) = config.definitions_of("A")
    assert (config.definition("A"), config.value("B").text, skipped.taken) == (None, "0", False)
    value = config.expansion_of(skipped).value.text
    assert (value[0], hole_labels(value)) == ("1", ["$(NOPE)"])


@pytest.mark.parametrize(
    ("condition", "fatal"),
    [("true", [True]), ("$(IsSchedd)", [False]), ("$ENV(X)", [False]), ("false", []), ("version < 9.0", [])],
)
def test_a_bad_line_matters_to_the_hosts_that_reach_it(condition, fatal):
    assert [problem.is_fatal for problem in checked(f"if {condition}\nwords only\nendif\n").problems] == fatal


def test_names_mentioned():
    text = "$(a) $(B:$(C:$(D))) $CHOICE(I, L) $ENV(E) $$(F) $(G-1) $(H_$(J)) $int(K)"
    assert names_mentioned(text) == set("ABCDILJ")


@pytest.mark.parametrize(
    ("text", "remedy", "line"),
    [
        ("A = $(DETECTED_CPUS)\n", "give it with -D DETECTED_CPUS=VALUE", None),
        ("B = 1\nA = $ENV(X)\n", "set the knob that holds it with -D", 2),
        ("B = 1\nif $ENV(X)\nA = 1\nendif\n", "give what its condition tests, or -D A=VALUE", 2),
        ("B = 1\nif $ENV(X)\nA = 1\nendif\nA = $(A) 2\n", "give what its condition tests, or -D A=VALUE", 2),
    ],
)
def test_the_remedy_follows_from_why_a_value_is_unknown(text, remedy, line):
    config = config_of(text)
    (doubt,) = config.unknowns.within(config.value("A").text).doubts
    assert (doubt.remedy, doubt.span and doubt.span.line) == (remedy, line)


@pytest.mark.parametrize("label", ["user map x", "HTCondor-CE's own", "what is set by f()", "$(PID)"])
def test_the_words_of_a_label_do_not_choose_its_remedy(label):
    assert config_of("").unknowns.within(hole(label)).doubts[0].remedy == ASK_THE_POOL


def test_a_tag_in_a_user_map_asks_for_its_variables(tmp_path):
    knobs = "TOOL_CLASSAD_USER_MAP_NAMES = g\nCLASSAD_USER_MAPFILE_g = /etc/condor/g.map\n"
    write_files(tmp_path, {"10.conf": knobs, "g.map.j2": "* ann {{ group }}\n"})
    result = run("eval", "-c", "10.conf", 'userMap("g", "ann")', cwd=tmp_path)
    assert "--vars" in result.out + result.err
