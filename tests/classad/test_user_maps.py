import pytest

from condorlint.catalog.version import DEFAULT_VERSION, parse_version
from condorlint.classad.user_maps import UserMap, UserMaps
from condorlint.classad.values import Unknown
from condorlint.source.holes import hole


def user_map(text, **options):
    return UserMap(text, DEFAULT_VERSION, **options)


@pytest.mark.parametrize(
    ("text", "key", "expected"),
    [
        ("* ann first\n* ann second", "ann", "first"),
        ("* ann group", "ANN", None),
        ("* /^a/ pattern\n* ann literal", "ann", "pattern"),
        ("* /^A/i group", "ann", "group"),
        (r"* /(.*)@(.*)/ \2.\1\3", "ann@cs", r"cs.ann\3"),
        (r"* /(.+)n/U \1", "ann", "a"),
        (r"* /a\/b/ group", "a/b", "group"),
        ('* "a \\"b" "c d"', 'a "b', "c d"),
        ("* ann one, two", "ann", "one,"),
        ("* ann group\r\n", "ann", "group\r"),
        ("# * ann group", "ann", None),
    ],
)
def test_lookup(text, key, expected):
    assert user_map(text).find(key) == expected


def test_bad_lines_are_skipped_and_listed():
    parsed = user_map("* ann\n\n* /(/ x\n* ann group\n")
    assert [skipped.line for skipped in parsed.skipped] == [1, 3]
    assert parsed.find("ann") == "group"


def test_two_backslashes_were_once_kept():
    text = r"* /\\d/ group"
    assert user_map(text).find("1") == "group"
    assert UserMap(text, parse_version("10.1")).find("1") is None


def test_the_longest_prefix_wins():
    assert user_map("* /data short\n* /data/big long", by_prefix=True).find("/data/big/file") == "long"


def test_includes_are_read_in_place_and_do_not_nest():
    files = {"more": ["* ann included\n@include deeper"], "deeper": ["* bob nested"]}
    parsed = user_map("@include more\n* ann later", include=files.get)
    assert (parsed.find("ann"), parsed.find("bob")) == ("included", None)


@pytest.mark.parametrize("line", ["@include more", hole("$(MORE)"), "* /(*UTF)b/ x"])
def test_only_lines_above_an_unknown_one_settle_a_lookup(line):
    parsed = user_map(f"* ann group\n{line}\n* bob group")
    assert parsed.find("ann") == "group"
    assert isinstance(parsed.find("bob"), Unknown)


def test_a_dot_in_the_name_chooses_the_method():
    maps = UserMaps({"Groups": user_map("* ann any\nGSI ann grid")})
    assert (maps.find("groups", "ann"), maps.find("GROUPS.gsi", "ann")) == ("any", "grid")


def test_a_missing_map_is_unknown_only_if_there_may_be_more():
    assert UserMaps({}).find("groups", "ann") is None
    assert isinstance(UserMaps({}, complete=False).find("groups", "ann"), Unknown)
