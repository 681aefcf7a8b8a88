import pytest

from condorlint.catalog.version import DEFAULT_VERSION, parse_version
from condorlint.classad.map_files import matching
from condorlint.classad.map_files.matching import LineMatcher
from condorlint.classad.map_files.parser import KeyMode
from condorlint.classad.patterns import compile_pattern
from condorlint.classad.user_maps import UserMaps
from condorlint.classad.values import Unknown
from condorlint.source.holes import hole
from scripts.fuzz.map_text import table_of


def mapped(text, key, mode=KeyMode.HASH_KEYS, version=DEFAULT_VERSION):
    return UserMaps({"m": table_of(text, version, mode)}).find("m", key)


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
        ("* ann\n\n* /(/ x\n* ann group\n", "ann", "group"),
        ("* /DC=org/CN=x result", "DC=org", "CN=x"),
    ],
)
def test_lookup(text, key, expected):
    assert mapped(text, key) == expected


@pytest.mark.parametrize(
    ("pattern", "key"),
    [
        ("nn", "anna"),
        ("/a/", "x/a/y"),
        ("abc?", "ab"),
        ("ab{0}c", "ac"),
        (r"a\.?b", "ab"),
        (r"a\.b.d", "a.bcd"),
        ("xyz|a", "a"),
        (r"ab\Q\E*", "a"),
        ("ab(?#)?", "a"),
    ],
)
def test_without_hash_keys_every_principal_is_a_pattern(pattern, key):
    assert mapped(f"* {pattern} hit", key, KeyMode.PATTERNS) == "hit"


def test_of_a_long_map_only_the_patterns_that_may_match_are_compiled(monkeypatch):
    compiled = []
    monkeypatch.setattr(
        matching, "compile_pattern", lambda *args: compiled.append(args) or compile_pattern(*args)
    )
    text = "".join(f'* "^/DC=org/CN=J. User {n}$" user{n}\n' for n in range(1000, 3000))
    assert mapped(text, "/DC=org/CN=J. User 2999", KeyMode.PATTERNS) == "user2999"
    assert len(compiled) == 1


def test_two_backslashes_were_once_kept():
    assert mapped(r"* /\\d/ group", "1") == "group"
    assert mapped(r"* /\\d/ group", "1", version=parse_version("10.1")) is None


def test_the_longest_prefix_wins():
    assert mapped("* /data short\n* /data/big long", "/data/big/file", KeyMode.PREFIXES) == "long"


@pytest.mark.parametrize("line", ["@include more", hole("$(MORE)"), "* /(*UTF)b/ x", f"* {hole('$(K)')} x"])
def test_only_lines_above_an_unknown_one_settle_a_lookup(line):
    text = f"* ann group\n{line}\n* bob group"
    assert mapped(text, "ann") == "group"
    assert isinstance(mapped(text, "bob"), Unknown)


def test_an_unknown_line_of_another_method_or_key_hides_nothing():
    text = f"SSL {hole('$(K)')} x\n* ann {hole('$(V)')}\n* bob group"
    assert (mapped(text, "ann"), mapped(text, "bob")) == (Unknown(("$(V)",)), "group")


def test_a_dot_in_the_name_chooses_the_method():
    maps = UserMaps({"Groups": table_of("* ann any\nGSI ann grid", DEFAULT_VERSION)})
    assert (maps.find("groups", "ann"), maps.find("GROUPS.gsi", "ann")) == ("any", "grid")


def test_a_missing_map_is_unknown_only_if_there_may_be_more():
    assert UserMaps({}).find("groups", "ann") is None
    assert isinstance(UserMaps({}, complete=False).find("groups", "ann"), Unknown)


@pytest.mark.parametrize("pattern", ["ab", "^ab", "ab$", "^ab$", r"^a\.b$", "^a.b$", r"a\\b", "^$", "b?a"])
@pytest.mark.parametrize("principal", ["ab", "abc", "cab", "a.b", "axb", "a\\b", "a", "ab\n", "\n"])
def test_a_line_matches_as_its_compiled_pattern_does(pattern, principal):
    table = table_of(f"* /{pattern}/ <\\0>", DEFAULT_VERSION)
    (entry,) = table.lines
    match = compile_pattern(entry.principal.text).search(principal)
    wanted = match and f"<{match.groups[0]}>"
    assert LineMatcher(entry).result_for(principal) == wanted
    assert (table.find("*", principal).result or None) == wanted
