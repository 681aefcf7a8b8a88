import pytest

from condorlint.config.options import Purpose
from condorlint.model.significance import significance
from tests.matchmaking import expected_in, recorded, site_with

AS_RECORDED = "RUNBENCHMARKS = False\nSTARTD_DETECT_GPUS =\n"


def found(text, version="23.9", **options):
    return significance(site_with(text, version, **options))


def chains(text, name):
    return [source.chain for source in found(text).sources[name.lower()]]


def missing(text, version="23.9", **options):
    return [
        (each.need.name, each.cause.value, each.need.decides_match)
        for each in found(text, version, **options).missing
    ]


@pytest.mark.parametrize("folder", recorded("autocluster"), ids=lambda folder: folder.name)
def test_the_configuration_alone_gives_the_recorded_list(folder):
    version = expected_in(folder)["version"]
    plumbing = "RUNBENCHMARKS = false\n" if folder.name.startswith("v25-") else AS_RECORDED
    names = found(plumbing + (folder / "condor_config").read_text(), version).negotiator.names
    assert set(names) == {name.lower() for name in expected_in(folder)["negotiator_attributes"]}


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("APPEND_REQUIREMENTS = QDate > 0", "Requirements <- APPEND_REQUIREMENTS, condor_config:1"),
        ("A = QDate\nAPPEND_RANK = $(A)", "Rank <- APPEND_RANK via A, condor_config:1"),
        ("START = TARGET.QDate > 0\nSTART = $(START) && a", "START, condor_config:1"),
        ("RANK = -QDate", "RANK, condor_config:1"),
        ("SLOT_WEIGHT = QDate", "SlotWeight <- SLOT_WEIGHT, condor_config:1"),
        ("STARTD_ATTRS = Age\nAge = TARGET.QDate\nSTART = Age > 0", "Age in STARTD_ATTRS, condor_config:2"),
        ("NEGOTIATOR_POST_JOB_RANK = QDate", "NEGOTIATOR_POST_JOB_RANK, condor_config:1"),
        ("NEGOTIATOR_JOB_CONSTRAINT = MY.QDate > 0", "NEGOTIATOR_JOB_CONSTRAINT, condor_config:1"),
        ("START_VANILLA_UNIVERSE = JOB.QDate > 0", "START_VANILLA_UNIVERSE, condor_config:1"),
        ("ADD_SIGNIFICANT_ATTRIBUTES = a \\\n QDate", "ADD_SIGNIFICANT_ATTRIBUTES, condor_config:2"),
        (
            "SUBMIT_ATTRS = Due\nDue = QDate + 9\nSTART = Due > time()",
            "Due, condor_config:2",
        ),
        (
            "JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T @=e\nSET Due QDate\nSET Rank Due\n@e",
            "Due (JOB_TRANSFORM_T, condor_config:3) <- Rank <- JOB_TRANSFORM_T, condor_config:4",
        ),
    ],
)
def test_each_path_has_its_chain(text, chain):
    assert chains(text, "QDate") == [chain]


def test_a_step_leads_from_the_knob_through_each_macro_to_the_name():
    [source] = found("LATE = time() - QDate > 30\nAPPEND_REQUIREMENTS = a || $(LATE)").sources["qdate"]
    assert [span.text for span in source.written.origin.trail] == ["$(LATE)", "QDate"]


@pytest.mark.parametrize(
    "text",
    [
        "PREEMPT = TARGET.QDate > 0",
        "IS_OWNER = TARGET.QDate > 0",
        "MODIFY_REQUEST_EXPR_REQUESTCPUS = QDate",
        "Age = TARGET.QDate",
        "STARTD_JOB_ATTRS = QDate\nPREEMPTION_RANK = MY.QDate",
        "STARTD_JOB_EXPRS = QDate\nPREEMPTION_RANK = QDate",
        "APPEND_REQUIREMENTS = TARGET.QDate > 0",
        "SIGNIFICANT_ATTRIBUTES = Requirements\nSTART = QDate > 0",
        "CONSUMPTION_CPUS = TARGET.QDate",
    ],
)
def test_look_alikes_make_nothing_significant(text):
    assert "qdate" not in found(text).sources


@pytest.mark.parametrize(
    ("name", "last_kept", "first_dropped"),
    [
        ("JobState", "25.4", "25.5"),
        ("DiskUsage", "25.4", "25.5"),
        ("slot2_State", "25.4", "25.5"),
        ("RemoteUserFloor", "25.7", "25.8"),
    ],
)
def test_later_negotiators_drop_more(name, last_kept, first_dropped):
    text = f"START = TARGET.{name} =?= 1"
    assert name.lower() in found(text, last_kept).negotiator.names
    assert name.lower() not in found(text, first_dropped).negotiator.names


def test_the_pattern_removes_names_from_the_negotiators_list():
    text = "START = TARGET.SiteTag =?= 1\nREMOVE_SIGNIFICANT_ATTRIBUTES_REGEX = ^site"
    assert missing(text, "25.4") == []
    assert [(each.need.name, each.knob) for each in found(text, "25.5").missing] == [
        ("SiteTag", "REMOVE_SIGNIFICANT_ATTRIBUTES_REGEX")
    ]
    assert missing(text + "\nADD_SIGNIFICANT_ATTRIBUTES = SiteTag", "25.5") == []
    assert missing(text + "(", "25.5") == []


@pytest.mark.parametrize("version", ["23.9", "25.14"])
def test_what_each_removal_does(version):
    text = "START = Tag > 0\nAPPEND_RANK = QDate\nREMOVE_SIGNIFICANT_ATTRIBUTES = tag QDate Nothing"
    outcomes = [(each.word.text, each.outcome.value) for each in found(text, version).removals]
    assert outcomes == [("tag", "removed"), ("QDate", "returns"), ("Nothing", "not-significant")]


def test_significant_attributes_overrides_the_other_lists():
    result = found(
        "SIGNIFICANT_ATTRIBUTES = A\nADD_SIGNIFICANT_ATTRIBUTES = B\nREMOVE_SIGNIFICANT_ATTRIBUTES = A"
    )
    assert list(result.schedd.names.values()) == ["A"]
    assert [knob for knob, _ in result.overridden] == [
        "ADD_SIGNIFICANT_ATTRIBUTES",
        "REMOVE_SIGNIFICANT_ATTRIBUTES",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("START = Tag > 0\nREMOVE_SIGNIFICANT_ATTRIBUTES = Tag", [("Tag", "removed", True)]),
        ("RANK = TARGET.Tag\nREMOVE_SIGNIFICANT_ATTRIBUTES = Tag", [("Tag", "removed", False)]),
        ("PREEMPTION_RANK = TARGET.Tag\nREMOVE_SIGNIFICANT_ATTRIBUTES = Tag", [("Tag", "removed", False)]),
        ('START = eval("TARGET.Tag") > 0', [("Tag", "unseen", True)]),
        ('APPEND_REQUIREMENTS = eval("QDate") > 0', [("QDate", "unseen", True)]),
        ("SIGNIFICANT_ATTRIBUTES = Requirements Rank", [("RequestCpus", "unlisted", True)]),
        (
            "SIGNIFICANT_ATTRIBUTES = Rank RequestCpus RequestMemory RequestDisk",
            [("Requirements", "unlisted", True)],
        ),
        ("SIGNIFICANT_ATTRIBUTES = Requirements Rank RequestCpus", []),
        ('START = Owner == "a"\nREMOVE_SIGNIFICANT_ATTRIBUTES = Owner', []),
        ("START = MY.Tag > 0\nREMOVE_SIGNIFICANT_ATTRIBUTES = Tag", []),
        ("STARTD_ATTRS = A\nA = TARGET.Tag\nREMOVE_SIGNIFICANT_ATTRIBUTES = Tag", []),
        ("START = TARGET.CurrentTime > TARGET.SubmitterUserPrio", []),
        ("SIGNIFICANT_ATTRIBUTES = Rank $ENV(MORE)", []),
    ],
)
def test_needed_names_that_the_negotiator_never_gets(text, expected):
    assert missing(text) == expected


@pytest.mark.parametrize("version", ["10.0", "23.0", "24.0", "25.0", "25.14"])
def test_the_defaults_lack_nothing(version):
    result = found("", version)
    assert (result.missing, result.removals, result.is_complete) == ([], [], True)


def test_a_fragment_gives_what_it_shows_and_admits_the_rest():
    result = found("START = $(ELSEWHERE) && TARGET.QDate > 0", purpose=Purpose.CHECK, is_root=False)
    assert result.sources["qdate"][0].written.span.text == "TARGET.QDate"
    assert not result.is_complete


def test_unknown_text_inside_a_string_names_nothing():
    assert found('START = Machine == "$(FULL_HOSTNAME)"').is_complete


def test_long_chains_and_doubling_references_are_ordinary():
    terms = " || ".join(f"TARGET.T{number}" for number in range(5000))
    doubling = "".join(
        f"STARTD_ATTRS = $(STARTD_ATTRS) D{n}\nD{n} = D{n + 1} + MY.D{n + 1}\n" for n in range(60)
    )
    assert {"t4999", "d60"} <= set(found(f"START = {terms}\n{doubling}").sources)
