from condorlint.lint.registry import all_rules
from tests.running import run


def test_rule_lists_all_and_explains_one():
    assert [each["name"] for each in run("rule", "--format", "json").json["rules"]] == list(all_rules())
    assert len(run("rule", "--format", "concise").out.splitlines()) == len(all_rules())
    assert "include-loop" in run("rule", "loading").out
    assert "Bad:\n    use ROLE : Worker\n" in run("rule", "unknown-template").out


def test_an_unknown_rule_gets_a_suggestion():
    result = run("rule", "circular-macros")
    assert result.status == 2
    assert "did you mean `circular-macro`?" in result.err


def test_the_index_fits_a_narrow_terminal():
    assert max(map(len, run("rule", columns=60).out.splitlines())) <= 60
