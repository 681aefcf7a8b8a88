"""Results recorded from HTCondor 25.7.2."""

import json
from pathlib import Path

import pytest

from condorlint.catalog.version import parse_version
from tests.classad.evaluating import ABORTS, DOES_NOT_PARSE, outcome

CASES_FILE = Path(__file__).parents[2] / "fixtures" / "cases" / "classad.jsonl"
CASES = [json.loads(line) for line in CASES_FILE.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["expr"][:60])
def test_recorded_case(case):
    result = outcome(case["expr"], case.get("my"), case.get("target"), parse_version("25.7.2"))
    assert ("error" if result == ABORTS else result) == case.get("expect", DOES_NOT_PARSE)
