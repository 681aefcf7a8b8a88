import pytest

from condorlint.catalog.knobs import find_knob, knob_names
from condorlint.catalog.retirements import retirement
from condorlint.catalog.version import DEFAULT_VERSION


@pytest.mark.parametrize(
    ("name", "since", "successor"),
    [
        ("HOSTALLOW_NEGOTIATOR_SCHEDD", "9.0", "ALLOW_NEGOTIATOR_SCHEDD"),
        ("JOB_ROUTER_ENTRIES_CMD", "23.5", None),
        ("IGNORE_LEAF_OOM", "10.3", None),
        ("QUILL_DB_NAME", "9.0", None),
    ],
)
def test_knows_when_a_knob_went(name, since, successor):
    fate = retirement(name)
    assert (fate.since, fate.successor) == (since, successor)


@pytest.mark.parametrize("name", ["MAX_JOBS_RUNNING", "CPUIDLE", "MY_STANDARD"])
def test_current_knobs_and_macros_are_not_retired(name):
    assert retirement(name) is None


def test_successors_are_read():
    for fate in filter(None, map(retirement, knob_names())):
        if fate.successor:
            assert find_knob(fate.successor).read_in(DEFAULT_VERSION), fate.successor
