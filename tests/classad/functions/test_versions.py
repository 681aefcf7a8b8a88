"""The expected values are those of HTCondor 25.7.2."""

import pytest

from tests.classad.evaluating import outcome


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('versioncmp("1.10", "1.9")', "1"),
        ('versioncmp("1.009", "1.09")', "-1"),
        ('versioncmp("1.0", "1.00")', "1"),
        ('versioncmp("1.2", "1.2000")', "-3"),
        ('versioncmp("abc", "abz")', "-23"),
        ('versioncmp("é", "a")', "-158"),
        ('versionGE("10.0", 9)', "true"),
        ('versionEQ("1", undefined)', "undefined"),
        ('versiongt("2", "1")', "error"),
        ('versiongt("2", undefined)', "undefined"),
        ('version_in_range("9.10", "9.2", "10")', "true"),
        ('version_in_range(undefined, "1", "2")', "error"),
        ('version_in_range(error, undefined, "2")', "undefined"),
    ],
)
def test_call(text, expected):
    assert outcome(text) == expected
