"""An ad that the learnt layout reads must come out as it does when it is read alone."""

from __future__ import annotations

import json
import random

import pytest

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.adfiles.layout import MatchedAd
from condorlint.classad.adfiles.reader import ads_in_text
from tests.classad.adfiles.reading import read_text

STYLES = {
    "-json": lambda members: "{\n  " + ",\n  ".join(f'"{name}": {value}' for name, value in members) + "\n}",
    "jq -c": lambda members: "{" + ",".join(f'"{name}":{value}' for name, value in members) + "}",
    "Python": lambda members: "{" + ", ".join(f'"{name}": {value}' for name, value in members) + "}",
}
SOUND = [
    *("0", "7", "-7", "1" * 25, "1.0", "1.500000000000000E+10", "1e3", "true", "null", "NaN", '""', '"é\t"'),
    *(r'"a\"b\\"', r'"\/srv"', r'"\u00e9"', r'"\/Expr(A+1)\/"', '"/Expr(1)/"', r'"\/Expr(1)/"', '"a,}"'),
    *("[]", '[1, "]"]', '{"x": {"y": 1}}', "[[[1]]]", '["/Expr(1)/"]'),
]
BROKEN = [
    "07",
    "1.",
    "tru",
    r'"\q"',
    r'"\ud800"',
    r'"\/Expr(1 +)\/"',
    r'[{"x": "\/Expr(1 +)\/"}]',
    "[1,]",
    "1,",
]


def job(number, value="1"):
    wanted = rf'"\/Expr(Disk > {number})\/"'
    return [("Any", value), ("ClusterId", number), ("Owner", '"bob"'), ("Requirements", wanted), ("z", value)]


def alone(text):
    [found] = read_text(text)
    return found if isinstance(found, dict) else found.partition(": ")[2]


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
def test_a_long_dump_is_read_by_its_layout(style):
    text = "[\n" + "\n,\n".join(style(job(number, "1.50")) for number in range(1, 100)) + "\n]\n"
    record = list(ads_in_text(text, "ads", DEFAULT_VERSION))[-1]
    assert isinstance(record.ad, MatchedAd)
    assert record.line == text[: text.rindex("{")].count("\n") + 1
    for _ in ("as it was matched", "with all entries built"):
        assert list(record.ad.texts(("any", "requirements", "other"))) == ["1.5", "Disk > 99", None]
        assert (record.ad.text("OWNER"), "z" in record.ad, "y" in record.ad) == ('"bob"', True, False)
        assert record.ad.copy().entries == record.ad.entries


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize("usual", [["1"], ['"a"', "1.5", "null"], SOUND], ids=["number", "literals", "any"])
def test_the_layout_changes_no_value_and_misses_no_fault(style, usual):
    choose = random.Random(1).choice
    values = [choose(usual) for _ in range(120)] + SOUND + BROKEN + SOUND
    ads = [style(job(number, value)) for number, value in enumerate(values, 1)]
    found = [
        each if isinstance(each, dict) else each.partition(": ")[2] for each in read_text("\n".join(ads))
    ]
    assert found == list(map(alone, ads))
    assert sum(isinstance(each, str) for each in found) == len(BROKEN)


def test_a_long_dump_that_jq_has_rewritten_keeps_its_expressions():
    text = "\n".join(json.dumps({"A": "/Expr(y)/", "Requirements": f"/Expr(x > {n})/"}) for n in range(100))
    assert read_text(text + '\n{"A": "/Expr(y)/"}')[-2:] == [
        {"A": "y", "Requirements": "x > 99"},
        {"A": '"/Expr(y)/"'},
    ]
