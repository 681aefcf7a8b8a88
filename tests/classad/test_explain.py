import pytest

from condorlint.catalog.version import DEFAULT_VERSION as VERSION
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.explain import deciding_clauses
from condorlint.classad.parser import parse
from condorlint.classad.unparser import unparse
from condorlint.classad.values import ERROR, UNDEFINED
from tests.classad.evaluating import ad_of

MY = ad_of(
    '[Cpus = 2; Owner = "ann"; Off = false; Big = Cpus > 1 && Cpus > 4; Free = Cpus - Used; Loop = !Loop]'
)
TARGET = ad_of("[Memory = 100; Fits = Memory > 50 * TARGET.Cpus]")


def clauses(text):
    return deciding_clauses(Evaluator(VERSION), parse(text, VERSION), MY, TARGET)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cpus", []),
        ("Cpus > 1 && (Cpus > 2) && Cpus > 3", ["Cpus > 2"]),
        ("Gpus > 0 && Cpus > 2", ["Cpus > 2"]),
        ("Gpus > 0 && Cpus > 1 && Disk > 0", ["Gpus > 0", "Disk > 0"]),
        ("Gpus > 0 || (Off || Cpus > 2)", ["Gpus > 0", "Off", "Cpus > 2"]),
        ("Off || Owner > 1 || true", ["Owner > 1"]),
        ("!(Off || Cpus == 2)", ["Cpus == 2"]),
        ("Off ? true : Cpus > 2", ["Cpus > 2"]),
        ("ifThenElse(Cpus > 2, true, false)", ["Cpus > 2"]),
        ("Gpus > 0 ? Off : Big", ["Gpus > 0"]),
        ("Big || Big", ["Cpus > 4"]),
        ("Free", ["Free"]),
    ],
)
def test_deciding_clauses(text, expected):
    assert [unparse(clause.node) for clause in clauses(text)] == expected


def test_a_clause_has_the_values_it_read():
    (clause,) = clauses("Free + (Off ? Owner : 0) > TARGET.Memory")
    assert clause.value is UNDEFINED
    expected = {"Free": UNDEFINED, "Off": False, "TARGET.Memory": 100, "Cpus": 2, "Used": UNDEFINED}
    assert dict(clause.readings) == expected


def test_sides_swap_inside_the_target():
    (clause,) = clauses("Fits")
    assert (clause.via, clause.readings) == (("Fits",), (("Memory", 100), ("TARGET.Cpus", 2)))


def test_a_circular_reference_is_the_clause():
    (clause,) = clauses("Off || Loop")
    assert (clause.node.name, clause.value, clause.aborted) == ("Loop", ERROR, True)


def test_deep_nesting():
    assert len(clauses("(" * 900 + "Off" + " || a)" * 900)) == 901
