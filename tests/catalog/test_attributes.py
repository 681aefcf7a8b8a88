import pytest

from condorlint.catalog.attributes import (
    attribute_names,
    attribute_values,
    find_attribute,
    per_job_attribute,
    per_job_attributes,
)


def test_lookup_ignores_case_and_gives_the_usual_spelling():
    assert find_attribute("JOBSTATUS") == ("JobStatus", {"job"}, "int")
    assert find_attribute("MyOwnFlag") is None


@pytest.mark.parametrize(
    ("name", "has", "lacks"),
    [
        ("RequestMemory", "job", "slot"),
        ("Memory", "slot", "job"),
        ("SubmitterUserPrio", "negotiator-job", "negotiator-slot"),
        ("TotalRunningJobs", "schedd", "job"),
    ],
)
def test_which_ads_have_a_name(name, has, lacks):
    assert find_attribute(name).ads & {has, lacks} == {has}
    assert name in attribute_names(has)
    assert name not in attribute_names(lacks)


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("RequestLicenses", "Request<NAME>"),
        ("TotalSlotLicenses", "TotalSlot<NAME>"),
        ("machineattrCpus0", "MachineAttr<NAME><N>"),
    ],
)
def test_patterns(name, pattern):
    assert find_attribute(name).name == pattern
    assert find_attribute(name).is_pattern
    assert pattern not in attribute_names()


def test_per_job_attributes():
    assert per_job_attribute("qdate") == ("QDate", "submit", "the second at which the job was submitted")
    assert per_job_attribute("Owner") is None
    assert per_job_attribute("CurrentTime") is None
    assert all("job" in find_attribute(name).ads for name in per_job_attributes())


def test_closed_sets_of_values():
    assert attribute_values("jobstatus")[5] == "held"
    assert list(attribute_values("SlotType")) == ["Static", "Partitionable", "Dynamic"]
    assert not attribute_values("Owner")
