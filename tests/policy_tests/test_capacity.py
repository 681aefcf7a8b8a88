import pytest

from tests.loading import FIXTURES, write_files
from tests.running import run

CONFIG = """\
SLOT_TYPE_1 = cpus=4
NUM_SLOTS_TYPE_1 = 2
START = KeyboardIdle > 60
GROUP_NAMES = a, a.x, b
GROUP_QUOTA_DYNAMIC_a = 1.0 / 3
GROUP_QUOTA_DYNAMIC_a.x = 0.5
GROUP_QUOTA_DYNAMIC_b = 0.25
"""
MACHINE = 'machine = { cpus = 8, memory = "8G" }\n'


def outcome(folder, test):
    write_files(folder, {"a.conf": CONFIG, "a.condortest.toml": f'config = ["a.conf"]\n[[test]]\n{test}\n'})
    return run("test", "--format", "json", cwd=folder).json["tests"][0]


def test_the_example_passes():
    assert run("test", "--format", "json", cwd=FIXTURES / "pool").json["passed"] == 3


@pytest.mark.parametrize(
    "test",
    [
        MACHINE + "expect.slots = 2",
        MACHINE + 'expect.slots = [{ count = 2, memory = 4096, Start = "KeyboardIdle>60" }]',
        MACHINE + 'expect.slots = [{ count = 2, SlotType = "Static", PartitionableSlot = false }]',
        'expect.quota = { a = "33.33%", "<none>" = "41.67%" }',
        "cores = 100\nexpect.quota.A.x = 16.67",
        'slots = "Cpus = 40\\nSlotWeight = Cpus"\nexpect.quota.b = 10',
    ],
)
def test_passes(tmp_path, test):
    found = outcome(tmp_path, test)
    assert found["status"] == "passed", found


@pytest.mark.parametrize(
    ("test", "actual", "unknown"),
    [
        (MACHINE + "expect.slots = 3", "2 slots", []),
        (MACHINE + "expect.slots = [{ Cpus = 4 }, { Cpus = 2 }]", "4 in slot 2", []),
        (
            MACHINE + "expect.slots = [{ count = 2, Disk = 1 }]",
            "the machine's disk in slot 1",
            ["the machine's disk"],
        ),
        ("machine = { cpus = 6, memory = 900 }\nexpect.slots = 1", "1 slot: slot type 1 needs 4 cores", []),
        ("machine.memory = 900\nexpect.slots = 2", "2 slots", ["the machine's cores"]),
        ("cores = 100\nexpect.quota.b = 20", "25", []),
        ("expect.quota.b = 25", "not known", ["the size of the pool"]),
        ("expect.quota.c = 0", "no such group", []),
        ("define.GROUP_QUOTA_b = -1\nexpect.quota.b = 0", "the negotiator exits", []),
    ],
)
def test_failures(tmp_path, test, actual, unknown):
    [failure] = outcome(tmp_path, test)["failures"]
    assert failure["actual"].startswith(actual) and failure["unknown"] == unknown and failure["explanation"]


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ('expect.slots = "slot1"', "write `expect.slot`"),
        ("expect.slots = -1", "must count from 0"),
        ('expect.quota.a = "half"', "must be a number of cores"),
        ("cores = -1\nexpect.quota.a = 1", "the size of the pool"),
    ],
)
def test_errors(tmp_path, test, cause):
    assert cause in outcome(tmp_path, test)["error"]
