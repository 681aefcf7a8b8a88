import pytest

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.pool.router.resources import JobResource, resource_changes, resources_of
from condorlint.report.router.resources import amount_text, resources_json
from condorlint.source.holes import hole


def of(**texts):
    return resources_of(Ad.of(texts), Evaluator(DEFAULT_VERSION))


@pytest.mark.parametrize(
    ("texts", "resource", "shown", "as_json"),
    [
        ({"RequestCpus": "2 * N", "N": "4"}, "cores", "8", 8),
        ({"RequestCpus": '"8"'}, "cores", '"8"', "8"),
        ({"RequestCpus": '"8" * 2'}, "cores", "error", {"is": "error"}),
        ({"RequestCpus": hole("$ENV(N)")}, "cores", "unknown", {"is": "unknown"}),
        ({"RequestMemory": "MemoryUsage ?: 128"}, "memory", "128 MiB", 128),
        ({"RequestGpus": "0"}, "gpus", "0", 0),
        ({"BatchRuntime": "72 * 3600 + 1"}, "wall_time", "72 h 1 s", 259201),
        ({"BatchQueue": '""'}, "queue", "not set", None),
        ({"BatchQueue": '"a"', "remote_queue": '"b"'}, "queue", "b", "b"),
        ({"AccountingGroup": 'strcat("g.", Owner)', "Owner": '"al"'}, "group", "g.al", "g.al"),
        (
            {"RequestCpus": "TARGET.TotalCpus ?: 2"},
            "cores",
            "up to the slot, else 2",
            {"is": "up to the slot", "otherwise": 2},
        ),
        ({"RequestCpus": "Whole is true ? TotalCpus : 2"}, "cores", "2", 2),
    ],
)
def test_requests_are_evaluated(texts, resource, shown, as_json):
    found = of(**texts)
    assert amount_text(JobResource(resource), found[JobResource(resource)]) == shown
    assert resources_json(found)[resource] == as_json


def test_the_batch_systems_cores_count_only_where_they_go_their_own_way():
    def changed(old, new, universe="9"):
        sides = (
            of(JobUniverse=universe, RequestCpus=own, remote_NodeNumber=told) for own, told in (old, new)
        )
        return list(resource_changes(*sides))

    assert changed("88", "11") == [JobResource.CORES]
    assert changed("88", "81") == [JobResource.BATCH_CORES]
    assert changed("88", "81", universe="5") == []
