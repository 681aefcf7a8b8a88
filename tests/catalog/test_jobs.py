from condorlint.catalog import jobs
from condorlint.catalog.attributes import attribute_values


def test_the_universes_agree_with_the_values_of_the_attribute():
    meanings = {number: name.lower() for number, name in attribute_values("JobUniverse").items()}
    assert meanings == {number: jobs.UNIVERSES[number - 1] for number in meanings}
    for name in ("vanilla", "scheduler", "mpi", "grid", "java", "parallel", "local", "vm"):
        assert meanings[getattr(jobs, name.upper())] == name
    assert all(name.lower() == jobs.UNIVERSES[number - 1] for number, name in jobs.RETIRED_UNIVERSES.items())


def test_the_statuses_agree_with_the_values_of_the_attribute():
    meanings = attribute_values("JobStatus")
    for name in ("idle", "running", "removed", "completed", "held", "suspended"):
        assert meanings[getattr(jobs, name.upper())] == name
    assert meanings[jobs.SENDING_OUTPUT] == "transferring output"
