"""Long input gets its answer, and input without end gets a refusal."""

import pytest

from condorlint.config import reader
from condorlint.config.options import Purpose
from condorlint.config.problems import ConfigFault
from condorlint.source.errors import InputError, LimitError
from tests.loading import config_in, config_of, write_files

TERMS = [f"Cpus == {number}" for number in range(5000)]


def repeated(line, count):
    return "".join(line.format(this=index, next=index + 1) + "\n" for index in range(count))


def troubles(text):
    config = config_of(text, purpose=Purpose.CHECK)
    expansions = [config.expansion_of(each) for each in config.definitions]
    return {each.trouble for found in (config, *expansions) for each in found.problems}


CHAINS = {
    "continuation": "A = " + " || \\\n".join(TERMS) + "\n",
    "itself": "A = Cpus == 0\n" + repeated("A = $(A) || Cpus == {next}", 4999),
    "macros": "K0 = Cpus == 0\n"
    + repeated("K{next} = $(K{this}) || Cpus == {next}", 4999)
    + "A = $(K4999)\n",
    "defaults": "C = Cpus\nA = " + " || \\\n".join(TERMS).replace("Cpus", "$(NOPE:$(C))") + "\n",
}


@pytest.mark.parametrize("how", CHAINS)
def test_a_long_chain_is_ordinary(how):
    value = config_of(CHAINS[how]).value("A")
    assert value.text == " || ".join(TERMS)
    assert value.span(len(value) - 4).text == "4999"


ENDLESS = {
    "doubling": "K0 = x\n" + repeated("K{next} = $(K{this})$(K{this})", 40),
    "doubling nothing": "K0 =\n" + repeated("K{next} = $(K{this})$(K{this})", 40),
    "doubling a dollar": "K0 = $\n" + repeated("K{next} = $(K{this})$(K{this})", 40),
    "doubling in functions": "K0 = x\n" + repeated("K{next} = $F(K{this})$F(K{this})", 40),
    "doubling itself": "A = x\n" + "A = $(A)$(A)\n" * 40,
    "many huge values": "B = " + "x" * 1_000_000 + "\n" + repeated("K{this} = $(B)", 1000),
    "many huge results": "B = " + "x" * 1_000_000 + "\n" + repeated("K{this} = $SUBSTR(B,1)", 1000),
    "deep functions": "K0 = 1\n" + repeated("K{this} = $INT(K{next})", 200),
    "deep names": "A = " + "$(" * 3000 + ")" * 3000 + "\n",
    "deep defaults": "A = " + "$(X:" * 5000 + ")" * 5000 + "\n",
    "wide format": "A = $STRING(x,%999999999s)\n",
}


@pytest.mark.parametrize("how", ENDLESS)
def test_past_a_limit_there_is_a_refusal(how):
    assert ConfigFault.LIMIT in troubles(ENDLESS[how])


@pytest.mark.parametrize(("piece", "end"), [("$(", ""), ("$(X:(", ""), ("$(X:()", "-)")])
def test_many_unfinished_macros_are_text(piece, end):
    value = piece * 20_000 + end
    assert config_of(f"A = {value}\n").value("A").text == value


@pytest.mark.parametrize(
    ("text", "trouble"),
    [
        (repeated("K{this} @=end{this}", 3000), ConfigFault.UNCLOSED_BLOCK),
        ("if $(IsSchedd)\n" + repeated("K{this} @=end{this}", 3000) + "endif\n", ConfigFault.UNCLOSED_BLOCK),
        (repeated("if true\nK{this} = 1", 3000), ConfigFault.UNBALANCED_CONDITIONAL),
        (repeated("K{this} = $(K{next}) $(K0)", 2000), ConfigFault.CYCLE),
    ],
    ids=["blocks", "skipped blocks", "ifs", "cycles"],
)
def test_many_mistakes_of_one_kind(text, trouble):
    assert troubles(text) == {trouble}


def test_an_include_loop_is_one_problem(tmp_path):
    write_files(
        tmp_path, {"condor_config": "include : a\n", "a": "include : b\n" * 9, "b": "include : a\n" * 9}
    )
    problems = config_in(tmp_path).problems
    assert [problem.message.split(":")[0] for problem in problems] == ["includes form a loop"]


def test_includes_that_multiply_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_SOURCES", 500)
    files = {f"f{depth}": f"include : f{depth + 1}\n" * 9 for depth in range(15)}
    write_files(tmp_path, {**files, "condor_config": "include : f0\n", "f15": "A = 1\n"})
    with pytest.raises(LimitError, match="more than the limit of 500 files"):
        config_in(tmp_path)


def test_values_that_are_too_long_together_are_refused_before_most_are_built():
    doubling = "".join(f"A{n + 1} = $(A{n}) $(A{n})\n" for n in range(11))
    config = config_of(f"A0 = {'x' * 1000}\n{doubling}" + "".join(f"B{n} = $(A11) {n}\n" for n in range(300)))
    assert len(config.value("B0").text) > 2_000_000
    config.value("B1")
    with pytest.raises(InputError, match="together expand past the limit of 512 MiB"):
        config.value("B2")
    with pytest.raises(LimitError, match="together expand past the limit of 512 MiB"):
        config.require_total_within_limit()
