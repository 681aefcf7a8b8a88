from itertools import product

import pytest

from condorlint.catalog.version import DEFAULT_VERSION, parse_version
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.functions.registry import (
    find_function,
    function_names,
    is_in_wrong_case,
    signature_of,
)
from condorlint.classad.parser import parse
from condorlint.classad.values import UNDEFINED, Special, Unknown
from tests.classad.evaluating import outcome

EVALUATOR = Evaluator(DEFAULT_VERSION)
SAMPLES = [
    "undefined",
    "error",
    "true",
    "2",
    "-1e308",
    '"1"',
    "{1}",
    "[a = 1]",
    "relTime(5)",
    "absTime(5, 0)",
]


def value_of(text):
    return EVALUATOR.evaluate(parse(text, DEFAULT_VERSION))


def test_names_ignore_case():
    assert find_function("STRCAT", DEFAULT_VERSION).name == "strcat"
    assert find_function("strlen", DEFAULT_VERSION) is None


def test_a_function_is_missing_from_versions_before_it():
    old = parse_version("10.1")
    assert find_function("stringListSubsetMatch", old) is None
    missing = set(function_names(DEFAULT_VERSION)) - set(function_names(old))
    assert missing == {"stringListSubsetMatch", "stringListISubsetMatch"}


def test_only_the_version_tests_can_be_in_the_wrong_case():
    names = function_names(DEFAULT_VERSION)
    assert not any(is_in_wrong_case(name, DEFAULT_VERSION) for name in names)
    exact = {name for name in names if is_in_wrong_case(name.upper(), DEFAULT_VERSION)}
    assert exact == {"versionLT", "versionLE", "versionEQ", "versionGE", "versionGT"}


@pytest.mark.parametrize(
    ("text", "old", "before", "new", "after"),
    [
        ("sum({1, undefined})", "10.1", "error", "23.0", "1"),
        ('join("-", "", "a")', "10.1", '"-a"', "23.0", '"a"'),
        ('join("-", "a", undefined)', "10.1", "undefined", "23.0", '"a"'),
        ('stringListMember(undefined, "a")', "10.1", "error", "23.0", "false"),
        ('stringListMember("a", "a\tb")', "10.1", "false", "23.0", "true"),
        ("splitTime(undefined)", "10.1", "error", "23.0", "undefined"),
        ('int("1.5k")', "23.0", "1024", "24.0", "1"),
        ('real("1.5k")', "23.0", "1536.0", "24.0", "1.5"),
        ('stringList_regexpMember("(", "")', "23.0", "undefined", "24.0", "error"),
        ("evalInEachContext(relTime(2.5), {[]})[0]", "23.0", 'relTime("2.5")', "24.0", 'relTime("02")'),
        ("splitTime(4310000000).Year", "24.0", "1970", "24.12", "2106"),
        ('versiongt("2", "1")', "25.7", "error", "25.13", "true"),
    ],
)
def test_changes_between_versions(text, old, before, new, after):
    assert outcome(text, version=parse_version(old)) == before
    assert outcome(text, version=parse_version(new)) == after


@pytest.mark.parametrize("name", function_names(DEFAULT_VERSION))
def test_the_signature_is_true(name):
    function = find_function(name, DEFAULT_VERSION)
    signature = signature_of(function)
    for samples in product(SAMPLES, repeat=min(len(signature.takes), 2)):
        arguments = [*samples, *['"1"'] * (function.least - len(samples))]
        call = f"{name}({', '.join(arguments)})"
        result = value_of(call)
        refused = any(
            value is not UNDEFINED and type(value) not in signature.parameter(index)
            for index, value in enumerate(map(value_of, arguments))
        )
        assert type(result) in ({Special} if refused else {Special, Unknown, *signature.returns}), call


@pytest.mark.parametrize(
    ("text", "reads_clock"),
    [
        ("time()", True),
        ("currentTime()", True),
        ("dayTime()", True),
        ("absTime()", True),
        ("formatTime()", True),
        ("formatTime(0)", False),
        ("random()", False),
    ],
)
def test_an_impure_function_reads_the_clock_only_when_it_is_given_no_time(text, reads_clock):
    call = parse(text, DEFAULT_VERSION)
    assert not find_function(call.name, DEFAULT_VERSION).pure
    assert EVALUATOR.trace(call).used_clock == reads_clock
