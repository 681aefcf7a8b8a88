"""Results recorded from condor_config_val 25.7.2."""

import os

import pytest

from condorlint.config.options import Purpose
from condorlint.source.errors import InputError
from tests.loading import config_in, read_cases, write_files


def values(case, names):
    options = {key: case[key] for key in ("subsystem", "local_name") if key in case}
    config = config_in(os.getcwd(), purpose=Purpose.SHOW, **options)
    config.require_loadable()
    return {name: config.value(name).text or None for name in names}


@pytest.mark.parametrize("case", read_cases("config.jsonl"), ids=lambda case: case["name"])
def test_recorded_case(case, tmp_path, monkeypatch):
    write_files(tmp_path, case["files"])
    monkeypatch.chdir(tmp_path)
    if "expect_error" in case:
        with pytest.raises(InputError):
            values(case, ["A"])
    else:
        assert values(case, case["expect"]) == case["expect"]
