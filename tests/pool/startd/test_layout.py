import json

import pytest

from condorlint.pool.startd.layout import StartdState, slot_layout
from condorlint.pool.startd.machine import Machine, read_amount
from condorlint.pool.startd.machine_ads import machine_slots
from condorlint.source.holes import reveal
from scripts.fuzz.slots import differences
from tests.loading import config_of, read_cases

TWO_TYPES = "SLOT_TYPE_1 = {}\nNUM_SLOTS_TYPE_1 = {}\nSLOT_TYPE_2 = {}\nNUM_SLOTS_TYPE_2 = {}\n"


def laid_out(text, version="25.14", **size):
    machine = Machine(**size)
    config = config_of(text, version, subsystem="STARTD", defines=machine.host_facts, assume_complete=True)
    layout = slot_layout(config, machine)
    return layout, [slot.ad for slot in machine_slots(layout, config)]


@pytest.mark.parametrize("case", read_cases("slots.jsonl"), ids=lambda case: case["name"])
def test_recorded_layouts(case):
    layout, ads = laid_out(case["files"]["condor_config"], case["version"], **case["machine"])
    wanted = case["expect"]
    assert (layout.state is StartdState.STARTS, len(ads)) == (wanted["starts"], len(wanted["slots"]))
    for ad, attributes in zip(ads, wanted["slots"]):
        assert {name: json.loads(ad.text(name)) for name in attributes} == attributes
        assert ("SlotBrokenReason" in ad) == ("SlotBrokenReason" in attributes)


def test_generated_layouts_agree_with_their_recordings():
    assert [found for case in read_cases("slots_generated.jsonl") if (found := differences(case))] == []


def test_a_negative_count_costs_another_type_a_slot():
    assert len(laid_out(TWO_TYPES.format("", -1, "", 2), cpus=8, memory=8000)[1]) == 1
    assert laid_out(TWO_TYPES.format("", -3, "", 2), cpus=8, memory=8000)[0].state is StartdState.EXITS


def test_an_unknown_machine_gives_fractions_and_a_doubt():
    layout, ads = laid_out(TWO_TYPES.format("cpus=2, memory=25%", 1, "auto", 3))
    assert layout.certainty.depends_on == ["the machine's cores", "the machine's memory"]
    assert [
        (each.portions["cpus"].amount, each.portions["memory"].fraction) for each in layout.slots[:2]
    ] == [
        (2, 0.25),
        (None, 0.25),
    ]
    assert reveal(ads[0].text("Memory")) == "the machine's memory"


@pytest.mark.parametrize(
    ("shares", "doubts"),
    [
        ("cpus=1, disk=10%", []),
        ("cpus=1, gpus=0", []),
        ("cpus=1, disk=10G", ["the machine's disk"]),
        ("cpus=1, gpus=1", ["the machine's GPUs"]),
        ("cpus=$ENV(CORES)", ["$ENV(CORES)"]),
    ],
)
def test_only_an_unknown_that_bears_on_the_slots_is_a_doubt(shares, doubts):
    layout, _ = laid_out(TWO_TYPES.format(shares, 1, "auto", 1), cpus=8, memory=8000)
    assert layout.certainty.depends_on == doubts


def test_an_unknown_count_makes_the_auto_shares_unknown():
    layout, _ = laid_out(TWO_TYPES.format("cpus=1", "$ENV(N)", "auto", 1), cpus=8, memory=8000)
    assert [each.portions["cpus"].amount for each in layout.slots] == [1, None]
    assert layout.certainty.depends_on == ["$ENV(N)"]


def test_a_huge_count_is_cut_short():
    layout, _ = laid_out("NUM_SLOTS = 2000000000\nSLOT_CONFIG_FAILURE_MODE = abort", cpus=8, memory=8000)
    assert layout.state is StartdState.EXITS and not layout.certainty.is_certain


@pytest.mark.parametrize(
    ("field", "text", "amount"),
    [("memory", "64G", 65536), ("memory", "1.5 GiB", 1536), ("memory", "900", 900), ("disk", "2m", 2048)],
)
def test_sizes(field, text, amount):
    assert read_amount(field, text) == amount


@pytest.mark.parametrize(
    ("field", "text"), [("cpus", "2G"), ("cpus", "0"), ("gpus", "1.5"), ("memory", "lots")]
)
def test_bad_sizes(field, text):
    with pytest.raises(ValueError, match="must be"):
        read_amount(field, text)


def test_more_offline_than_exists_is_a_doubt():
    layout, _ = laid_out(
        "MACHINE_RESOURCE_Tapes = 0\nOFFLINE_MACHINE_RESOURCE_Tapes = 1", cpus=8, memory=8000
    )
    assert layout.certainty.depends_on == ["more Tapes being offline than exist"]


def test_a_listed_knob_overrides_a_resource():
    _, [ad] = laid_out("STARTD_ATTRS = Memory, Cpus\nMEMORY = 4000 + 1\nCpus = 99", cpus=8, memory=8000)
    assert (ad.text("Memory"), ad.text("Cpus")) == ("4000 + 1", "99")
