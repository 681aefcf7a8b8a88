import pytest

from condorlint.catalog.knobs import find_knob
from condorlint.catalog.scopes import attribute_list, expression_knob, expression_knobs
from condorlint.catalog.version import DEFAULT_VERSION, parse_version


@pytest.mark.parametrize(
    ("name", "my", "target", "role", "result"),
    [
        ("start", "slot", "job", "candidate job", "boolean"),
        ("PREEMPTION_RANK", "slot", "job", "waiting job", "number"),
        ("KILL_VANILLA", "slot", "job", "running job", "boolean"),
        ("MODIFY_REQUEST_EXPR_RequestMemory", "job", "slot", "partitionable slot", "number"),
        ("SUBMIT_REQUIREMENT_Small", "schedd", "job", "submitted job", "boolean"),
        ("SUBMIT_REQUIREMENT_Small_REASON", "schedd", "job", "submitted job", "string"),
        ("SYSTEM_PERIODIC_HOLD_Memory_SUBCODE", "job", None, None, "number"),
        ("SYSTEM_PERIODIC_REMOVE_REASON", "job", None, None, "string"),
        ("CONSUMPTION_GPUs", "slot", "job", "candidate job", "number"),
        ("SLOT_TYPE_2_CONSUMPTION_GPUs", "slot", "job", "candidate job", "number"),
        ("SLOT_TYPE_2_PREEMPT", "slot", "job", "running job", "boolean"),
        ("DEFRAG_RANK", "empty", "slot", "slot to drain", "number"),
    ],
)
def test_scopes(name, my, target, role, result):
    knob = expression_knob(name)
    assert (knob.my, knob.target, knob.target_role and knob.target_role.value, knob.result) == (
        my,
        target,
        role,
        result,
    )


@pytest.mark.parametrize(
    "name",
    [
        "MY_OWN_MACRO",
        "DAEMON_LIST",
        "SUBMIT_REQUIREMENT_NAMES",
        "SUBMIT_REQUIREMENT_Small_IS_WARNING",
        "SYSTEM_PERIODIC_HOLD_NAMES",
        "CONSUMPTION_POLICY",
        "SLOT_TYPE_1",
        "SLOT_TYPE_1_CONSUMPTION_POLICY",
        "SLOT_TYPE_1_PREEMPTION_RANK",
        "SLOT1_USER",
        "JOB_TRANSFORM_Tag",
        "SLOT1_" * 2000 + "START",
    ],
    ids=lambda name: name[:40],
)
def test_knobs_that_are_no_expressions(name):
    assert expression_knob(name) is None


@pytest.mark.parametrize(
    ("name", "listed_in", "item"),
    [
        ("SYSTEM_PERIODIC_HOLD", None, None),
        ("SYSTEM_PERIODIC_HOLD_Memory_REASON", "SYSTEM_PERIODIC_HOLD_NAMES", "Memory"),
        ("SLOT2_Start", "STARTD_ATTRS", "Start"),
    ],
)
def test_some_knobs_count_only_when_listed(name, listed_in, item):
    knob = expression_knob(name)
    assert (knob.listed_in, knob.item) == (listed_in, item)


@pytest.mark.parametrize(
    ("name", "version", "effect"),
    [
        ("START", "25.0", "the startd exits"),
        ("START", "25.10", "the slots match no job"),
        ("SLOT_TYPE_1_START", "25.0", "the slots match no job"),
        ("PREEMPTION_RANK", "25.14", "the negotiator exits"),
        ("SYSTEM_PERIODIC_HOLD", "23.0", "the schedd runs on without this policy"),
    ],
)
def test_what_follows_from_a_syntax_error(name, version, effect):
    assert expression_knob(name).when_unparsable(parse_version(version)) == effect


@pytest.mark.parametrize(
    ("name", "version", "is_fatal"),
    [
        ("START", "25.0", True),
        ("START", "25.10", False),
        ("SLOT_TYPE_1_START", "25.0", False),
        ("PREEMPT", "25.0", True),
        ("PREEMPTION_RANK", "25.14", True),
        ("CONSUMPTION_CPUS", "25.0", False),
        ("SYSTEM_PERIODIC_HOLD", "23.0", False),
    ],
)
def test_which_syntax_errors_stop_the_daemon(name, version, is_fatal):
    assert expression_knob(name).is_fatal_when_unparsable(parse_version(version)) is is_fatal


def test_knobs_that_take_more_than_expressions():
    assert expression_knob("MOUNT_UNDER_SCRATCH").falls_back_to_text
    assert not expression_knob("SINGULARITY_BIND_EXPR").falls_back_to_text
    assert expression_knob("SINGULARITY_BIND_EXPR").ignores_trailing_text
    assert expression_knob("JOB_DEFAULT_REQUESTMEMORY").accepts_units
    assert not expression_knob("JOB_DEFAULT_REQUESTCPUS").accepts_units


def test_every_row_is_reachable_and_complete():
    for name, row in expression_knobs().items():
        assert expression_knob(name.replace("<NAME>", "x")).name == name
        assert row.when_unparsable(DEFAULT_VERSION)
        assert (row.target is None) == (row.target_role is None)
        assert row.listed_in is None or find_knob(row.listed_in)


@pytest.mark.parametrize(
    ("name", "ad", "source"),
    [
        ("STARTD_ATTRS", "slot", "config"),
        ("SLOT_TYPE_1_STARTD_ATTRS", "slot", "config"),
        ("Second_STARTD_ATTRS", "slot", "config"),
        ("submit_exprs", "job", "config"),
        ("SCHEDD_EXPRS", "schedd", "config"),
        ("COLLECTOR_ATTRS", "daemon", "config"),
        ("STARTD_JOB_ATTRS", "slot", "job"),
        ("SYSTEM_JOB_MACHINE_ATTRS", "job", "slot"),
    ],
)
def test_lists_that_publish_attributes(name, ad, source):
    assert attribute_list(name)[1:3] == (ad, source)


@pytest.mark.parametrize("name", ["IMMUTABLE_JOB_ATTRS", "COMMON_ATTRS", "STARTD_DEBUG", "SCHEDD_ARGS"])
def test_other_knobs_publish_nothing(name):
    assert attribute_list(name) is None
