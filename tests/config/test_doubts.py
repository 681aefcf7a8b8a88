"""Which names an incomplete configuration lacks."""

import pytest

from condorlint.catalog.defaults import defaults
from condorlint.catalog.templates import templates
from condorlint.catalog.version import parse_version
from condorlint.config.options import Purpose
from condorlint.config.watching import watching
from condorlint.source.certainty import Certainty, DoubtKind
from tests.loading import REFERENCE, config_of


def lacking(text, read=lambda config: config.value("A"), **options):
    config = config_of(text + "\n", is_root=False, **options)
    with watching(config) as reads:
        read(config)
    return [each.removeprefix("the undefined ") for each in reads.certainty.depends_on]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("A = $(B)\nB = $(C) $(MINUTE)", ["C"]),
        ("A = $(B:1)", ["B"]),
        ("A = $(CONDOR_HOST)", ["CONDOR_HOST"]),
        ("A = $Fn(B)", ["B"]),
        ("A = $(B)\nB =", []),
        ("A = 1\nB = $(C)", []),
        ("A = $$(Memory) $(DOLLAR) $(MY.Owner)", []),
        ("A = $(A) more, items", []),
        ("A = $(A:false) || x", []),
        ("A = $(A) || x", ["A"]),
        ("A = y\nA = $(A) || x", []),
        ("if defined B\nA = 1\nendif", ["B"]),
        ("if ! defined A\nA = 1\nendif", ["A"]),
        ("if $(B)\nX = 1\nelse\nA = 2\nendif", ["B"]),
        ("if defined B\nC = 1\nendif\nif defined C\nA = 1\nendif", ["C", "B"]),
        ("C = false\nif defined B\nC = true\nendif\nif $(C)\nA = 1\nendif", ["B"]),
        ("if defined B\nA = 1\nendif\nA = 2", []),
        ("if defined B\nX = 1\nendif\nA = 2", []),
        ("if defined B\ninclude : more\nendif\nA = 2", ["B"]),
        ("$(B)X = 1\nA = 2", ["B"]),
    ],
)
def test_the_names_that_a_value_rests_on(text, names):
    assert lacking(text) == names
    assert lacking(text, assume_complete=True) == lacking(text, purpose=Purpose.TEST) == []


def test_a_templates_argument_counts_as_the_sites_own_use():
    text = "use POLICY : WANT_HOLD_IF(TOO_BIG, 1, too big)"
    assert lacking(text, lambda config: config.value("WANT_HOLD")) == ["TOO_BIG"]


def test_htcondors_own_defaults_lack_nothing():
    names = defaults(parse_version(REFERENCE))
    config = config_of("use ROLE : Execute\n", is_root=False)
    assert [name for name in names if not config.doubts.of_knob(name).is_certain] == []


def test_htcondors_own_templates_lack_nothing():
    found = {}
    for template in (
        each for group in templates(parse_version(REFERENCE)).values() for each in group.values()
    ):
        config = config_of(f"use {template.category} : {template.name}\n", is_root=False)
        if not config.problems:
            doubts = Certainty.joined(map(config.doubts.of_knob, config.keys())) | config.doubts.general
            found[template.name] = doubts.without(DoubtKind.UNREAD_SOURCE).depends_on
    assert {name: doubts for name, doubts in found.items() if doubts} == {}


def test_a_listed_name_needs_its_definition():
    text = "STARTD_ATTRS = $(STARTD_ATTRS) Here Gone PerSlot\nHere = 1\nSLOT1_PerSlot = 1"
    assert lacking(text, lambda config: config.words("STARTD_ATTRS")) == ["Gone"]


def test_only_the_innermost_block_sees_a_read():
    config = config_of("A = $(X)\nB = $(Y)\n", is_root=False)
    with watching(config) as outer:
        with watching(config) as inner:
            config.value("A")
        config.value("B")
    assert (inner.certainty.depends_on, outer.certainty.depends_on) == (
        ["the undefined X"],
        ["the undefined Y"],
    )


def test_an_unknown_number_whose_default_is_taken_is_a_doubt():
    assert lacking("A = $ENV(N)", lambda config: config.integer("A", 1)) == ["$ENV(N)"]
