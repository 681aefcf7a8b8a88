import pytest

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.config.options import Purpose
from condorlint.pool.submit.rounding import parse_rule, rounded_text, rounding_rules
from tests.loading import config_of


@pytest.mark.parametrize(
    ("rule", "given", "stored"),
    [
        ("3", "112", "1000"),
        ("3", "1212", "2000"),
        ("3", "1000.5", "1000.0"),
        ("3", "-1500", "0"),
        ("1 + 1", "5", "100"),
        ("25%", "0", "0"),
        ("25%", "6", "7"),
        ("25%", "112", "125"),
        ("25%", "499", "500"),
        ("25%", "501", "750"),
        ("25%", "112.5", "125.0"),
        ("0%", "7", "7"),
        ("0", "7", None),
        ("3", "(5)", None),
        ("3", "true", None),
        ("3", '"5"', None),
        ("3", "2 * Other", None),
        ("3", "not an expression", None),
    ],
)
def test_rounded_value(rule, given, stored):
    assert rounded_text(parse_rule("A", rule, DEFAULT_VERSION), given, DEFAULT_VERSION) == stored


@pytest.mark.parametrize("text", ["25% # note", "25 %", "1001%", "-1%", "10", "-1", "many"])
def test_a_rule_that_ends_the_schedd_has_an_error(text):
    assert text in parse_rule("A", text, DEFAULT_VERSION).error


def test_rules_include_the_defaults_and_follow_prefixes():
    text = "SCHEDD_ROUND_ATTR_DiskUsage = 0\nSCHEDD.SCHEDD_ROUND_ATTR_Own = 2\n"
    text += "TOOL.SCHEDD_ROUND_ATTR_Other = 2\n"
    rules = rounding_rules(config_of(text, subsystem="SCHEDD"))
    assert (rules["own"].attribute, rules["own"].digits, rules["own"].span.line) == ("Own", 2, 2)
    assert rules["imagesize"].percent == 25
    assert not rules.keys() & {"diskusage", "other"}


def test_unknown_text_is_no_error():
    rule = rounding_rules(
        config_of("SCHEDD_ROUND_ATTR_A = $(STEP)%\n", purpose=Purpose.CHECK, is_root=False)
    )["a"]
    assert (rule.error, rounded_text(rule, "7", DEFAULT_VERSION)) == ("", None)
