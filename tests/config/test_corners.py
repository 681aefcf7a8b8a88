"""Corners where HTCondor surprises, and where its versions differ. The values are the real programs'."""

from pathlib import Path

import pytest

from condorlint.catalog.version import parse_version
from condorlint.config.options import Purpose
from condorlint.config.problems import ConfigFault
from condorlint.source.errors import InputError
from scripts.fuzz.config_generator import Generator
from scripts.fuzz.configs import compare
from tests.loading import REFERENCE, config_in, config_of, write_files
from tests.real import real_program

FATAL = None


def outcome(text, version="25.7.2", name="A", **options):
    config = config_of(text, version, **options)
    try:
        config.require_loadable()
        return config.value(name).text
    except InputError:
        return FATAL


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("$Fn(TRUST_UID_DOMAIN)", "TRUST_UID_DOMAIN"),
        ("$Fxq(a.b/c)", '"'),
        ("$Fnq(.rc)", '""'),
        ("$Fpnqa(.rc)", "''"),
        ("$Fnxq(a/b.c)", '"b.c"'),
        ("$INT(0,%#x)", "0"),
        ("$INT(255,%#06X)", "0X00FF"),
        ("$INT(0,%+.0d)", "+"),
        ("$INT(0,%#6.3o)", "   000"),
        ("$INT(-5,%u)", "4294967291"),
        ("$INT(65,%c)", "A"),
        ("$REAL(inf,%06f)", "   inf.0"),
        ("$REAL(0x1p3)", "8"),
        ("$STRING(éé,%.2s)", "é"),
    ],
)
def test_functions(value, expected):
    assert outcome(f"A = {value}\n") == expected


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("version !< 30.0", FATAL),
        ("version != 30.0", "1"),
        ("version > 8.1 != 25.7", "1"),
        ("version 25.7 >=", "1"),
        ("defined 8.1.", "1"),
        ("defined SCHEDD.$(NOPE)", FATAL),
    ],
)
def test_conditions(condition, expected):
    assert outcome(f"if {condition}\nA = 1\nendif\n") == expected


@pytest.mark.parametrize(
    ("text", "by_version"),
    [
        ("A = 1\nA += 2\nA +&&= 3\n", {"25.10": "3", "25.11": "1 2 && 3"}),
        ("A @=end\n@end\n", {"10.1": FATAL, "23.0.3": FATAL, "23.0.6": "", "23.4": FATAL, "24.0": ""}),
        ("A = $CHOICE(1,x,,z)\n", {"23.0": "", "24.0": "z", "25.12": "z", "25.14": ""}),
        ("A = $CHOICE(2,x,y,)\n", {"23.0": FATAL, "25.14": ""}),
        ("L = x,,z\nA = $CHOICE(1,L)\n", {"23.0": "z", "25.12": "z", "25.14": ""}),
        ("A = $BASENAME(a.c,.c)\n", {"24.11": "a.c,.c", "24.12": "a"}),
        ("A = $(CONFIG_ROOT)\n", {"10.1": "", "23.0": "."}),
        ("A = $INT(5m)\n", {"23.0": "5242880", "24.0": FATAL}),
        (
            "use POLICY : WANT_HOLD_IF(X, ,2,3)\nA = $(WANT_HOLD_SUBCODE)\n",
            {"23.0": "ifThenElse(,  , UNDEFINED)", "24.0": "ifThenElse(, 2 , UNDEFINED)"},
        ),
    ],
)
def test_versions(text, by_version):
    assert {version: outcome(text, version) for version in by_version} == by_version


@pytest.mark.parametrize(
    ("arguments", "expected"), [("1", "100%"), ("1,", "100%"), ("1, ", ""), ("1,,", ",")]
)
def test_the_rest_of_a_templates_arguments(arguments, expected):
    assert outcome(f"use FEATURE : PartitionableSlot({arguments})\n", name="SLOT_TYPE_1") == expected


def test_a_second_reading_of_folders_checks_whether_files_are_required(tmp_path):
    late = "LOCAL_CONFIG_DIR = d\nREQUIRE_LOCAL_CONFIG_FILE = no\n"
    write_files(tmp_path, {"condor_config": "LOCAL_CONFIG_FILE = late\n", "late": late})
    assert [each.trouble for each in config_in(tmp_path).problems] == [ConfigFault.INVALID_VALUE]


def test_an_automatic_template_that_fails_is_only_cut_short():
    config = config_of("AUTO_USE_POLICY_PREEMPT_IF = true\nAUTO_USE_ROLE_Submit = true\n")
    assert [(each.trouble, each.is_fatal) for each in config.problems] == [
        (ConfigFault.ERROR_STATEMENT, False)
    ]
    assert (config.is_set("PREEMPT"), config.value("DAEMON_LIST").text) == (False, "MASTER SCHEDD")


def test_the_environment_can_extend_only_what_a_file_set(monkeypatch):
    monkeypatch.setenv("_CONDOR_A", "$(A) 2")
    assert [outcome(text, purpose=Purpose.SHOW) for text in ("A = 1\n", "")] == ["1 2", FATAL]


def test_a_bad_exclusion_is_fatal_even_if_the_folder_is_missing(tmp_path):
    write_files(
        tmp_path, {"condor_config": "LOCAL_CONFIG_DIR_EXCLUDE_REGEXP = (\nLOCAL_CONFIG_DIR = absent\n"}
    )
    assert [each.trouble for each in config_in(tmp_path).problems] == [ConfigFault.INVALID_VALUE]


def test_generated_configurations_agree_with_htcondor():
    folder = Path(real_program("condor_config_val")).parent
    version = parse_version(REFERENCE)
    generator = Generator(0, version)
    assert [found for _ in range(40) if (found := compare(generator.case(), folder, version)[1])] == []


@pytest.mark.parametrize(
    ("number", "wanted"), [("0x.8", "0.5"), ("0x1p100", "1.267650600228229E+30"), ("0x1p9999", "INF")]
)
def test_a_real_is_read_as_c_reads_it(number, wanted):
    assert config_of(f"A = $REAL({number})\n").value("A").text == wanted
