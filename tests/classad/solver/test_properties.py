"""The solver against brute force, with the evaluator as the judge."""

from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse
from condorlint.classad.patterns import compile_pattern
from condorlint.classad.pcre.scanner import PatternError, UnsupportedPattern
from condorlint.classad.solver.automata import Automaton
from condorlint.classad.solver.budget import Budget
from condorlint.classad.solver.questions import Condition, Impossible, Viewpoint, Witness
from condorlint.classad.solver.regular import read_pattern
from condorlint.classad.solver.solver import Solver
from condorlint.classad.values import truth

EVALUATOR = Evaluator(DEFAULT_VERSION)
STRINGS = ['"a"', '"A"', '"b"', '"ab"', '"a, b"', '""', '"1"', '"true"']
CONSTANTS = [*STRINGS, "0", "1", "2", "-1", "1.0", "1.5", "true", "false", "undefined", "error"]
VALUES = [*CONSTANTS, '"B"', '"aB"', '"c"', '"b\ta"', "3", "-2", "0.0", "0.5", "2.0", 'real("NaN")']
VALUES += ['{"a"}', "{1}", "[a=1]", "relTime(1)"]
PATTERNS = ['"a"', '"^a"', '"^(a|b)$"', '"b$"', '"^[a-z]+$"', r'"\d"', '"^$"', r'"\ba"', '"("']
COMPARISONS = ["==", "!=", "=?=", "=!=", "<", "<=", ">", ">="]
GRAMMAR = {
    "name": ["x", "x", "x", "y", "y", "MY.x", "TARGET.y"],
    "constant": CONSTANTS,
    "string": STRINGS,
    "pattern": PATTERNS,
    "compare": COMPARISONS,
    "operand": [
        *["@name"] * 8,
        *("( @name ?: @constant )", "( @name ?: @name )", "toLower( @name )", "toUpper( @operand )"),
        *("ifThenElse( @atom , @operand , @constant )", "( @atom )", "( @name + 1 )"),
    ],
    "atom": [
        *["@operand @compare @constant"] * 6,
        *("@constant @compare @operand", "@name @compare @name", "@operand"),
        *("isUndefined( @operand )", "isString( @operand )", "isInteger( @name )", "isError( @operand )"),
        *("regexp( @pattern , @operand )", 'regexp( @pattern , @operand , "i")'),
        *("member( @operand ,{ @constant , @constant })", "member( @constant , @name )"),
        *(
            "identicalMember( @operand ,{ @constant , @constant })",
            'stringListMember( @string , @name , ",")',
        ),
        *("stringListMember( @operand , @string )", "stringListMember( @string , @operand )"),
        *("stringListIMember( @operand , @string )", "stringListIMember( @string , @operand )"),
    ],
    "run": [
        "(" + junction.join([f" {subject} {operator} @{constant} "] * 3) + ")"
        for subject, constant in product(["x", "toLower(x)"], ["string", "constant"])
        for junction, operator in product(["||", "&&"], COMPARISONS[:4])
    ],
    "test": [
        *["@atom"] * 6,
        *("( @test && @test )", "( @test || @test )", "!( @test )", "(( @test ) ?: ( @atom ))"),
        "( @atom ? @test : @atom )",
        "@run",
    ],
}
JOBS = [Ad.of({"x": x, "y": y}) for x, y in product(VALUES, repeat=2)]


def expand(symbol, random):
    words = random.choice(GRAMMAR[symbol]).split(" ")
    return " ".join(expand(word[1:], random) if word.startswith("@") else word for word in words)


def meets(job, conditions):
    for node, holds, seen, _ in conditions:
        ads = (job, None) if seen is Viewpoint.AS_MY else (None, job)
        if (truth(EVALUATOR.evaluate(node, *ads)) is True) != holds:
            return False
    return True


def check_question(random):
    texts = [expand("test", random) for _ in range(random.randint(1, 3))]
    conditions = [
        Condition(
            parse(text, DEFAULT_VERSION),
            random.random() < 0.6,
            random.choice([Viewpoint.AS_MY, Viewpoint.AS_TARGET]),
        )
        for text in texts
    ]
    answer = Solver(EVALUATOR).solve(conditions)
    question = [(text, condition.holds, condition.seen.name) for text, condition in zip(texts, conditions)]
    if isinstance(answer, Witness):
        assert meets(answer.ad, conditions), question
        for name in answer.ad.entries:
            smaller = answer.ad.copy()
            smaller.delete(name)
            assert not meets(smaller, conditions), question
    elif isinstance(answer, Impossible):
        assert next((job for job in JOBS if meets(job, conditions)), None) is None, question


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 2**32))
def test_witnesses_hold_and_no_job_contradicts_a_proof(seed):
    check_question(Random(seed))


PATTERN_PIECES = [
    *"aaBb1.^$|()*+?[]-,",
    "(?:",
    "[^",
    "{2}",
    "{1,2}",
    "{1,}",
    r"\d",
    r"\W",
    r"\.",
    "[:upper:]",
    "[[:xdigit:]]",
    r"[\d-]",
    r"[^\n]",
    r"\x41",
    r"\055",
    r"\b",
    r"\1",
    r"\Q",
    r"\p{Lu}",
]
SUBJECTS = ["".join(each) for size in range(4) for each in product("aAb1-]", repeat=size)]


def check_pattern(random):
    text, caseless = "".join(random.choices(PATTERN_PIECES, k=random.randint(1, 7))), random.random() < 0.3
    regular, exact = read_pattern(text.encode(), caseless)
    automaton = Automaton(regular, None, Budget())
    try:
        pattern = compile_pattern(text, "i" if caseless else "")
    except (PatternError, UnsupportedPattern):
        return
    for subject in SUBJECTS if exact else ():
        assert automaton.matches(subject.encode()) == bool(pattern.search(subject)), (text, caseless, subject)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 2**32))
def test_automata_agree_with_the_pattern_matcher(seed):
    check_pattern(Random(seed))


@pytest.mark.parametrize("text", [r"a\n", r"a\x0a", r"a[\n]"])
def test_nothing_is_proved_of_a_pattern_that_needs_a_line_break(text):
    condition = Condition(parse(f'regexp("{text}", x)', DEFAULT_VERSION))
    assert not isinstance(Solver(EVALUATOR).solve([condition]), Impossible)
