"""The expected values are those of HTCondor 25.7.2."""

import pytest

from tests.classad.evaluating import ABORTS, outcome


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("interval(59)", '"59"'),
        ("interval(-3725)", '"-1:02:05"'),
        ('interval("90061")', '"1+01:01:01"'),
        ("interval(4294967297)", '"1"'),
        ("absTime(86400.9, relTime(3600))", 'absTime("1970-01-02T01:00:00+01:00")'),
        ("absTime(4294967297, 0)", 'absTime("1970-01-01T00:00:01-00:00")'),
        ('absTime(strcat("2020"))', '"2020"'),
        ("absTime(undefined, undefined)", "error"),
        ("isError(absTime(0, -1))", ABORTS),
        ('relTime(strcat("10"))', 'relTime("00")'),
        ("relTime(absTime(61, 3600))", 'relTime("01:01")'),
        ("getDays(relTime(-90061))", "-1"),
        ("getMinutes(relTime(-90061))", "-1"),
        ("getYear(absTime(1600000000, 0))", "2020"),
        ("getYear(1600000000)", "error"),
        ("getDays(absTime(0, 0))", "error"),
        (
            "splitTime(absTime(951782400, 3600))",
            '[ Day = 29; Type = "AbsoluteTime"; Year = 2000; Hours = 1; Month = 2; '
            "Offset = 3600; Minutes = 0; Seconds = 0 ]",
        ),
        (
            "splitTime(relTime(-3700.5))",
            '[ Days = 0; Type = "RelativeTime"; Hours = -1; Minutes = 1; Seconds = 40.5 ]',
        ),
        ("splitTime(undefined)", "undefined"),
        ("splitTime(1e308).Year", "1901"),
        ("formatTime(absTime(951782400, -3600))", '"Mon Feb 28 23:00:00 2000"'),
        ('formatTime(absTime(1609459200, 0), "%G-W%V-%u %j %U %W")', '"2020-W53-5 001 00 00"'),
        (
            'formatTime(absTime(50000, 0), "%-d|%_3m|%^a|%#p|%6B|%r|%Ey")',
            '"1|  1|THU|pm|January|01:53:20 PM|70"',
        ),
        ('formatTime(absTime(0, 0), "%q|%Ea|%z|%%|%")', '"%q|%Ea|+0000|%|%"'),
        ("formatTime([Year = 2020; Month = 14; Day = 40; Hours = 99])", '"Fri ? 40 99:00:00 2020"'),
        ('formatTime(absTime(relTime(9007199254740992.0), 0), "%a %Y")', '"Fri 1901"'),
        ("formatTime(relTime(5))", "error"),
        ("int(relTime(1e10))", "-2147483648"),
        ("isRelTime(dayTime())", "true"),
    ],
)
def test_call(text, expected):
    assert outcome(text) == expected
