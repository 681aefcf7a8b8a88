"""The access model against recordings of real daemons."""

import pytest

from scripts.fuzz.access_cases import answer, recorded
from tests.loading import read_cases

CASES = read_cases("access.jsonl")


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_identity_and_verdict_at_each_level(case, tmp_path):
    result = answer(case, tmp_path)
    levels = (row.access for row in result.rows)
    found = {each.level: (each.login.identity or result.identity, each.allowed) for each in levels}
    assert found == {level: recorded(case, level) for level in case["expect"]["levels"]}
