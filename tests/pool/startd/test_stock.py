import pytest

from condorlint.config.options import Purpose
from condorlint.pool.startd.stock import stock_slots
from condorlint.source.errors import InputError
from scripts.generate_idle_slot import TABLE, slots_in, table
from tests.matchmaking import held_by, recorded, site_with, slots_with


def stock(text, version="23.9", **options):
    return stock_slots(site_with(text, version, **options).config_as("STARTD"))


def texts(text, name, version="23.9"):
    return [slot.ad.text(name) for slot in stock(text, version).slots]


@pytest.mark.parametrize(("version", "partitionable"), [("10.0", None), ("23.0", "true")])
def test_the_default_slot_became_partitionable(version, partitionable):
    assert texts("", "PartitionableSlot", version) == [partitionable]


@pytest.mark.parametrize(
    ("version", "expected"), [("24.6", "START"), ("24.7", "START && WithinResourceLimits")]
)
def test_static_slots_came_to_check_requests(version, expected):
    assert texts("NUM_SLOTS_TYPE_1 = 4", "Requirements", version) == [expected]


@pytest.mark.parametrize(("version", "expected"), [("25.8", False), ("25.10", True)])
def test_requirement_clauses(version, expected):
    [text] = texts("SLOT_REQUIREMENTS_CLAUSES = Fits\nFits = TARGET.Hours < 4", "Requirements", version)
    assert text.endswith("&& Fits") is expected


@pytest.mark.parametrize(("version", "expected"), [("25.11", False), ("25.12", True)])
def test_the_disk_clause_allows_for_catalogs(version, expected):
    assert ("RequestedCatalogs" in texts("", "WithinResourceLimits", version)[0]) is expected


def test_the_table_of_idle_attributes_is_current():
    assert TABLE.read_text() == table()


@pytest.mark.parametrize(
    "case",
    [each for each in recorded("autocluster") if each.name.startswith("v25-")],
    ids=lambda case: case.name,
)
def test_the_modelled_slots_have_the_attributes_of_real_ones(case):
    modelled = {
        key for slot in stock((case / "condor_config").read_text(), "25.14").slots for key in slot.ad.entries
    }
    real = {name for slot in slots_in(case.name) for name in slot if not name.startswith("GPUs_")}
    assert {name for name in real if name.lower() not in modelled} == set()


def test_gpus_are_a_resource_while_detection_is_on():
    assert "RequestGPUs" in texts("", "WithinResourceLimits")[0]
    assert "RequestGPUs" not in texts("STARTD_DETECT_GPUS =", "WithinResourceLimits")[0]


def test_machine_resource_names_chooses_among_resources():
    [text] = texts(
        "MACHINE_RESOURCE_Cats = 1\nMACHINE_RESOURCE_Dogs = 1\nMACHINE_RESOURCE_NAMES = dogs",
        "WithinResourceLimits",
    )
    assert ("RequestCats" in text, "RequestDogs" in text) == (False, True)


def test_many_slots_of_a_type_are_one_unless_a_knob_names_one():
    found = stock("NUM_SLOTS_TYPE_1 = 500\nNUM_SLOTS_TYPE_2 = 2\nSLOT7_STARTD_ATTRS = A\nA = 1").slots
    assert [(slot.name, slot.ad.text("A")) for slot in found] == [
        ("slot1", None),
        ("slot7", "1"),
        ("slot501", None),
    ]


def test_the_startds_own_value_wins():
    assert texts("START = a\nSTARTD.START = b", "Start") == ["b"]


def test_an_attribute_that_does_not_parse_is_left_out():
    assert texts("STARTD_ATTRS = Site\nSite = two words", "Site") == [None]


def test_a_bad_start_stops_a_dry_run_only_where_it_stops_the_startd():
    with pytest.raises(InputError, match=r"condor_config:2: START does not parse.*the startd exits"):
        stock("\nSTART = a +")
    assert texts("START = a +", "Start", "25.10") == ["error"]
    assert stock("START = a +", purpose=Purpose.CHECK).slots


@pytest.mark.parametrize("text", ["STARTD_CRON_JOBLIST = health", "STARTD_ATTRS = $ENV(MORE)"])
def test_what_could_add_attributes_is_admitted(text):
    assert stock("").certainty.is_certain
    assert not stock(text).certainty.is_certain


def test_an_advertised_expression_is_traced_only_if_the_configuration_has_it():
    same, other = slots_with(site_with("START = a>1"), [{"Start": "a > 1"}, {"Start": "a > 2"}])
    assert same.settings["start"].knob == "START"
    assert ("start" in other.settings, other.ad.text("Start")) == (False, "a > 2")


def test_reconfiguring_follows_the_slot_type_and_leaves_a_draining_slot_closed():
    site = site_with("START = a\nSLOT_TYPE_2_START = b")
    changes = [{}, {"SlotTypeID": -2, "DynamicSlot": "true"}, {"Requirements": "false"}]
    slots = slots_with(site, changes, reconfigure=True)
    assert [slot.ad.text("Start") for slot in slots] == ["a", "b", "a"]
    assert slots[2].ad.text("Requirements") == "false"


def test_reconfiguring_keeps_what_running_jobs_already_publish():
    [slot] = slots_with(
        site_with("STARTD_JOB_ATTRS = JobPrio"), [held_by("ann", JobPrio=4)], reconfigure=True
    )
    assert slot.ad.text("JobPrio") == "4"
