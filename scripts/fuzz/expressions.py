"""Compare condorlint's ClassAd parser and evaluator with a released HTCondor, on generated expressions.

python -m scripts.fuzz.expressions --bin DIR --htcondor-version 25.7.2 --count 20000 --seed 1

condorlint differs on purpose in these cases:
- It gives the value where HTCondor crashes, or reads a freed item as in `ad["list"][0].x`.
- It goes on after a nested ad from EVALSET, on which 10.1.0 aborts.
- `c ? a && : b` and an unclosed comment are errors, which HTCondor overlooks.
- A nested ad's attributes have a fixed order, where HTCondor before 23.4 has hash order.
- Endless backtracking ends at condorlint's time limit, and not at PCRE2's limit.
- Near the depth of 400, HTCondor from 25.13 counts every operator. condorlint counts references,
  conditionals in a row, and chains of over 16.

HTCondor's own builds disagree on `splitTime(relTime(-1e308))`, which overflows.
"""

from __future__ import annotations

import os
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.classad.adfiles.reader import one_ad_in_text
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.unparser import unparse_value
from condorlint.classad.user_maps import UserMaps
from condorlint.source.holes import has_hole
from scripts.fuzz.classad_library import CRASH, SYNTAX_ERROR, Case, real_answers
from scripts.fuzz.expression_generator import Generator
from scripts.fuzz.expression_parts import USER_MAPS
from scripts.fuzz.map_text import table_of
from scripts.fuzz.real import fuzzer_options

_BATCH = 5000


def own_answer(case: Case, evaluator: Evaluator) -> str:
    version = evaluator.version
    try:
        node = parse(case.expr, version)
    except ParseError:
        return SYNTAX_ERROR
    target = _ad(case.target, version) if case.target else None
    return unparse_value(evaluator.evaluate(node, _ad(case.my, version), target), version)


@cache
def _ad(text: str, version: Version) -> Ad:
    return one_ad_in_text(text, "<ad>", version)


def _verdict(case: Case, own: str, real: str, evaluator: Evaluator) -> str:
    """Whether they `agree` or `differ`, or a kind of difference that remains on purpose."""
    if own == real:
        return "agree"
    if real == CRASH:
        return "crash HTCondor"
    if has_hole(own):
        return "are unknown to condorlint"
    if behaves(evaluator.version, "hash-ordered-output") and sorted(own) == sorted(real):
        return "differ only in HTCondor's hash order"
    # A list or ad that `eval` or a selection made can be freed before HTCondor prints it.
    if real in ("{  }", "[  ]") and own[0] == real[0] and re.search(r"(?i)eval|\.\w+\[", case.expr):
        return "make HTCondor print freed memory"
    if own == SYNTAX_ERROR and real in (own_answer(each, evaluator) for each in _repairs(case)):
        return "are malformed in a way that HTCondor overlooks"
    return "differ"


def _repairs(case: Case) -> Iterator[Case]:
    """The case as HTCondor may read it.

    It drops the middle of a conditional if parsing that fails just before the colon, and it takes a
    comment that is never closed for a repeat of the token before it.
    """
    text = case.expr
    yield case._replace(expr=re.sub(r"(?s)([)\]}])\s*/\*.*", r"\1\1", text))
    for question, colon in product(re.finditer(r"\?", text), re.finditer(":", text)):
        if question.end() < colon.start():
            yield case._replace(expr=f"{text[: question.end()]} {text[colon.start() :]}")


def main() -> int:
    parser = fuzzer_options(__doc__)
    parser.add_argument("--time-zone", default="UTC")
    options = parser.parse_args()
    os.environ["TZ"] = options.time_zone
    time.tzset()
    version = options.htcondor_version
    generator = Generator(options.seed, version)
    user_maps = UserMaps({name: table_of(text, version) for name, text in USER_MAPS.items()})
    evaluator = Evaluator(version, user_maps=user_maps)
    verdicts: Counter[str] = Counter()
    for done in range(0, options.count, _BATCH):
        cases = [generator.case() for _ in range(min(_BATCH, options.count - done))]
        for case, real in zip(cases, real_answers(options.bin, cases, USER_MAPS, options.time_zone)):
            try:
                own = own_answer(case, evaluator)
            except Exception as error:  # That is a difference too, and the run should go on.
                own = f"<{error!r}>"
            verdict = _verdict(case, own, real, evaluator)
            verdicts[verdict] += 1
            if verdict == "differ":
                note = "" if case.target else "  (no target)"
                print(f"{case.expr!a}{note}\n    HTCondor:   {real!a}\n    condorlint: {own!a}")
    counts = ", ".join(f"{count} {verdict}" for verdict, count in {"differ": 0, **verdicts}.items())
    print(f"{options.count} expressions against {version}: {counts}")
    return 1 if verdicts["differ"] else 0


if __name__ == "__main__":
    sys.exit(main())
