import pytest

from condorlint.catalog.knobs import find_knob
from condorlint.catalog.named_lists import list_kind, memberships, named_lists


@pytest.mark.parametrize("kind", named_lists(), ids=lambda kind: kind.lists[0])
def test_each_row_names_real_knobs(kind):
    for name in kind.lists:
        assert list_kind(name.replace("<SUBSYS>", "SHADOW").replace("<N>", "1")) is kind
    for body in () if kind.has_bare_bodies else kind.bodies_of("MINE"):
        assert find_knob(body) is not None
        assert (kind, "MINE") in [(each.kind, each.item) for each in memberships(body)]


def test_a_knob_in_its_own_right_is_no_member():
    assert memberships("JOB_TRANSFORM_NAMES") == memberships("SYSTEM_PERIODIC_HOLD_REASON") == []
