"""Everything that HTCondor would refuse is found in one run, once, with advice."""

import pytest

from condorlint.config.options import Purpose
from condorlint.config.problems import ConfigFault
from condorlint.source.errors import InputError
from tests.loading import config_in, config_of, write_files


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("A = 1 &&\n  2 &&\n  3\n", 2, "end each of its lines but the last with `\\`"),
        ("if true\nelseif false\nendif\n", 2, "write `elif`"),
        ("if true\nelse if false\nelse\nendif\n", 3, "`else if` is a plain `else`"),
        ("if true\nA = 1\n", 1, "has no `endif`"),
        ("endif\n", 1, "has no `if` before it"),
        ("if $(A) == 1\nendif\n", 1, "$INT(THAT_KNOB)"),
        ("if A\nendif\n", 1, "`defined A`"),
        ("if true # why\nendif\n", 1, "no trailing comments"),
        ("if version >= 9\nendif\n", 1, "X.Y or X.Y.Z"),
        ("A @=end\nB = 1\n@END\n", 1, "exactly `@end`"),
        ("SET A 1\nSET B 2\n", 1, "belong in a block"),
        ("// note\n", 1, "comments start with `#`"),
        ("+Attr = 1\n", 1, "SUBMIT_ATTRS"),
        ("A+=1\n", 1, "put a space before the `+`"),
        ("A_${I} = 1\n", 1, "written `$(NAME)`"),
        ("A\u00a0= 1\n", 1, "a no-break space"),
        ("A = 1\n  B = 2", 2, "end the file with a newline"),
        ("use ROLE : Sumbit\n", 1, "did you mean `Submit`?"),
        ("use FEATURE : Submit\n", 1, "`use ROLE : Submit`"),
        ("use ROLES : Submit\n", 1, "did you mean `ROLE`?"),
        ("use ROLE : Submit # why not\n", 1, "no trailing comments"),
        ("use ROLE Submit\n", 1, "a colon is missing"),
        ("use POLICY : PREEMPT_IF\n", 1, "requires an argument"),
        ("include IFEXIST : x\n", 1, "in lower case"),
        ("B = why\nerror : $(B)\n", 2, "stops itself: why"),
        ("#opt:strict\nA : 1\n", 2, "write `=`"),
    ],
)
def test_one_cause_is_one_problem(text, line, words):
    (problem,) = config_of(text).problems
    assert (problem.span.line, problem.is_fatal) == (line, True)
    assert words in f"{problem.message} {problem.help}"


def test_reading_goes_on_after_each_problem():
    config = config_of("oops\nA = 1\nuse ROLE : Nope\nif a b\nendif\nelse\nMY-KNOB = 2\nB = 3\n")
    assert [problem.span.line for problem in config.problems] == [1, 3, 4, 6, 7]
    assert config.value("B").text == "3"
    with pytest.raises(InputError, match=r"^condor_config:1: `oops`"):
        config.require_loadable()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_fatal_but_the_file_is_still_read(tmp_path, encoding):
    write_files(tmp_path, {"condor_config": "A = 1\r\n".encode(encoding)})
    config = config_in(tmp_path)
    assert ([each.trouble for each in config.problems], config.value("A").text) == (
        [ConfigFault.ENCODING],
        "1",
    )


def test_a_cycle_is_the_same_problem_from_every_knob():
    config = config_of("A = $(B)\nB = $(C)\nC = $(A)\nD = $(B)\n", purpose=Purpose.CHECK)
    (problem,) = {each for name in "DABC" for each in config.expansion_of(config.definition(name)).problems}
    assert "C -> A -> B -> C" in problem.message
    assert (problem.span.line, [span.line for span, _ in problem.related]) == (3, [1, 2])


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("$INT($(N)+1)", "ends at the first"),
        ("$INT(A)", "crashes"),
        ("$(X:$(A))", "hangs"),
        ("$INT(1,%f)", "needs a format"),
        ("$CHOICE(2,a,b)", "count from 0"),
    ],
)
def test_a_bad_macro_stops_a_dry_run_only_when_it_is_used(value, words):
    config = config_of(f"B = 1\nA = {value}\n")
    config.require_loadable()
    with pytest.raises(InputError, match=f"^condor_config:2: .*{words}"):
        config.value("A")
    assert config_of(f"A = {value}\n", purpose=Purpose.CHECK).is_unknown("A")


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("integer", "010", 10),
        ("integer", "5*60 // note", 300),
        ("integer", "2.9", 2),
        ("integer", "", 7),
        ("integer", "$(DETECTED_CPUS)", 7),
        ("real", "1/2", 0),
        ("real", "1e-1", 0.1),
        ("boolean", "FALSE", False),
        ("boolean", "1 > 2", False),
    ],
)
def test_typed_reads(kind, text, expected):
    assert getattr(config_of(f"A = {text}\n"), kind)("A", 7) == expected


@pytest.mark.parametrize(
    ("kind", "text"),
    [("integer", "60 # note"), ("integer", "0x10"), ("integer", '"5"'), ("real", "50%"), ("boolean", "yes")],
)
def test_a_bad_typed_value_stops_a_dry_run_but_not_a_check(kind, text):
    with pytest.raises(InputError, match=r"^condor_config:1: A must be"):
        getattr(config_of(f"A = {text}\n"), kind)("A", 7)
    assert getattr(config_of(f"A = {text}\n", purpose=Purpose.CHECK), kind)("A", 7) == 7
