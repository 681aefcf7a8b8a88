"""The time that is found from an expression is the one that trying every second gives."""

from random import Random

import pytest

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse
from condorlint.pool.policy import onsets
from condorlint.pool.policy.onsets import RANDOM, SAMPLED, OnsetFinder

NOW = 1_800_000_000
DAY = 86_400
EVALUATOR = Evaluator(DEFAULT_VERSION, now=NOW)
LEAVES = [
    "(time() - A)",
    "(CurrentTime - B)",
    "(time() - A)",
    "Age",
    "(B - time())",
    "N",
    "7",
    "2.5",
    "-3",
    "0",
]
NUMBERS = [
    "({n} + {n})", "({n} - {n})", "({n} * {n})", "({n} / {n})", "({n} / 9)", "({n} % 17)", "(-{n})",
    "int({n})", "max({ {n}, {n} })", "min({ {n}, 30 })", "({c} ? {n} : {n})", "(M ?: {n})",
    "quantize({n}, 8)", "({n} + M)", "(time() - A + B - time())", "real({n})", "pow({n}, 2)", "({c})",
    "({n} & 12)",
]  # fmt: skip
CONDITIONS = [
    "{n} > {n}", "{n} > 40", "{n} <= 20", "{n} == 33", "{n} =!= {n}", "({c} && {c})", "({c} || {c})",
    "!({c})", "isError({n})", "member({n}, {21, 45})", "{n} / 50.0", "time() > A + {n}",
    'string({n}) == "25"',
]  # fmt: skip


def text_of(chance, forms, depth):
    text = chance.choice(forms)
    while "{n}" in text or "{c}" in text:
        inner = NUMBERS if depth > 0 and chance.random() < 0.6 else LEAVES
        text = text.replace("{n}", text_of(chance, inner, depth - 1), 1)
        if "{c}" in text:
            text = text.replace("{c}", text_of(chance, CONDITIONS[: None if depth > 0 else 4], depth - 1), 1)
    return text


def by_the_second(node, ad, end):
    values = ((time, EVALUATOR.at(time).evaluate(node, ad)) for time in range(NOW, end + 1))
    return next((time for time, each in values if isinstance(each, (int, float)) and abs(each) >= 1), None)


def test_generated_conditions_agree_with_every_second_for_jobs_that_share_a_finder():
    chance, later = Random(1), 0
    for _ in range(400):
        text = text_of(chance, CONDITIONS, 2)
        node = parse(text, DEFAULT_VERSION)
        finder = OnsetFinder(EVALUATOR, node)
        for _ in range(4):
            dates = {name: str(NOW - chance.randint(-10, 40)) for name in "AB"}
            ad = Ad.of({**dates, "N": chance.choice(["5", "30"]), "Age": "time() - B"})
            found = finder.find(ad, None, NOW, NOW + 60)
            assert found == (by_the_second(node, ad, NOW + 60), ()), (text, ad)
            later += (found.time or 0) > NOW
    assert later > 150


def onset(text, days=30, **attributes):
    ad = Ad.of({"QDate": str(NOW), **attributes})
    return OnsetFinder(EVALUATOR, parse(text, DEFAULT_VERSION)).find(ad, None, NOW, NOW + days * DAY)


@pytest.fixture
def stretches(monkeypatch):
    calls, real = [], onsets.stretch_at
    monkeypatch.setattr(onsets, "stretch_at", lambda *args: calls.append(args) or real(*args))
    return calls


@pytest.mark.parametrize(
    ("text", "after"),
    [
        ("time() - QDate > 20 * 86400", 20 * DAY + 1),
        ("(time() - QDate) / 60 > 20000", 20_001 * 60),
        ("time() - QDate == 1234567", 1_234_567),
        ("1000.0 / (time() - QDate + 1) < 0.001", 1_000_000),
        ("(time() - QDate) * (time() - QDate) > 1000000000000", 1_000_001),
        ("max({time() - QDate, 5}) >= 999999", 999_999),
    ],
)
def test_a_distant_time_is_found_in_a_few_steps(text, after, stretches):
    assert onset(text) == (NOW + after, ())
    assert len(stretches) < 6


def test_jobs_that_differ_only_in_age_share_the_work(stretches):
    finder = OnsetFinder(EVALUATOR, parse("time() - QDate > 5000", DEFAULT_VERSION))
    for age in range(100):
        assert finder.find(Ad.of({"QDate": str(NOW - age)}), None, NOW, NOW + DAY).time == NOW + 5001 - age
    assert len(stretches) < 6


def test_the_calendar_is_followed_exactly():
    text = 'formatTime(time(), "%d %H:%M") == formatTime(QDate + 86400 + 120, "%d %H:%M")'
    assert onset(text, days=2) == (NOW + DAY + 120, ())


def test_what_cannot_be_followed_is_sampled_and_says_so():
    found = onset('eval("time() - QDate") > 700000')
    assert found.time == NOW + 700_001
    assert [label for _, label in found.unknowns] == [SAMPLED]


def test_chance_counts_only_from_when_it_is_asked():
    assert onset("time() - QDate > 50 && random(2) == 1") == (None, ((NOW + 51, RANDOM),))


def test_a_circular_attribute_never_fires():
    assert onset("Loop", Loop="time() > 0 && Loop").time is None
