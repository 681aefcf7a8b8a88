import pytest

from condorlint.pool.groups.division import GroupRemarkKind, divide_pool
from condorlint.pool.groups.names import GroupNames
from condorlint.pool.groups.quotas import PoolShare
from condorlint.pool.groups.tree import GroupTree
from condorlint.source.errors import LimitError
from scripts.fuzz.groups import differences
from tests.loading import config_of, read_cases

CASES = {case["name"]: case for case in read_cases("groups.jsonl")}


def tree_of(text):
    return GroupTree(config_of(text, "25.14", subsystem="NEGOTIATOR", assume_complete=True))


def divided(case):
    return divide_pool(tree_of(case["files"]["condor_config"]), case["cores"], case["demand"])


@pytest.mark.parametrize("name", CASES)
def test_recorded_trees(name):
    rows = divided(CASES[name]).rows
    assert {row.group.name: {"quota": row.quota, "allocated": row.allocated} for row in rows} == {
        group: pytest.approx(figures, rel=1e-5, abs=1e-6) for group, figures in CASES[name]["expect"].items()
    }


def test_generated_trees_agree_with_their_recordings():
    assert [found for case in read_cases("groups_generated.jsonl") if (found := differences(case))] == []


def test_the_donors_account_for_all_surplus():
    rows = [row for case in CASES.values() for row in divided(case).rows[1:]]
    assert [sum(row.donors.values()) for row in rows] == pytest.approx(
        [max(row.allocated - row.quota, 0) for row in rows], abs=1e-6
    )
    assert any(len(row.donors) > 1 for row in rows)


def test_allocated_is_not_running():
    remarks = divided(CASES["two-level-parent-quota-leaks-to-sibling"]).remarks
    assert (GroupRemarkKind.ALLOCATIONS_EXCEED, 50, 30) in [
        (each.kind, each.amount, each.limit) for each in remarks
    ]
    remarks = divided(CASES["two-level-manual-surplus-inside-parent"]).remarks
    assert [each.limit for each in remarks if each.kind is GroupRemarkKind.CAPPED] == [20]


def test_shares_of_a_pool_of_any_size():
    tree = tree_of("GROUP_NAMES = a, b\nGROUP_QUOTA_a = 20\nGROUP_QUOTA_DYNAMIC_b = 0.3\n")
    rows = divide_pool(tree, None, None).rows
    assert [(row.share, row.quota) for row in rows] == [
        (PoolShare(0.7, -14), None),
        (PoolShare(0, 20), 20),
        (PoolShare(0.3, -6), None),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "GROUP_QUOTA_DYNAMIC_a = 50",
        "GROUP_QUOTA_a = -1",
        "GROUP_QUOTA_a = 50%",
        "GROUP_ACCEPT_SURPLUS = yes",
        "GROUP_SORT_EXPR = 1 +",
    ],
)
def test_values_that_stop_the_negotiator(line):
    assert [each.knob for each in tree_of(f"GROUP_NAMES = a\n{line}\n").refusals] == [line.split()[0]]


def test_a_knob_that_is_never_read_does_not_stop_it():
    assert (
        tree_of(
            "GROUP_NAMES = a, b.c\nGROUP_QUOTA_a = 1\nGROUP_QUOTA_DYNAMIC_a = 50\nGROUP_QUOTA_b.c = -1\n"
        ).refusals
        == []
    )


def test_the_last_part_of_a_submitter_is_the_user():
    names = GroupNames(config_of("GROUP_NAMES = Hep, hep.cms, bio.lab\n"))
    submitters = ("hep.cms.ann@x", "HEP.cms@x", "hep@x", "bio.lab.ann", "hep.other.ann")
    assert list(map(names.of_submitter, submitters)) == ["hep.cms", "Hep", "<none>", "<none>", "Hep"]


def test_endless_nesting_is_refused():
    with pytest.raises(LimitError, match="nest"):
        tree_of("GROUP_NAMES = " + " ".join(".".join("a" * depth) for depth in range(1, 200)))
