import pytest

from condorlint.catalog.defaults import defaults, detected_names
from condorlint.catalog.knobs import find_knob
from condorlint.catalog.templates import Template, templates
from condorlint.catalog.version import DEFAULT_VERSION, parse_version

SERIES = [parse_version(text) for text in ("10.0", "10.9", "23.0", "23.9", "24.0", "24.12", "25.0", "25.14")]


def test_defaults_are_unexpanded_and_may_have_a_prefix():
    found = defaults(DEFAULT_VERSION)
    assert found["NEGOTIATOR_INTERVAL"] == "60"
    assert found["ACCOUNTANT_DATABASE_FILE"] == "$(SPOOL)/Accountantnew.log"
    assert (found["ISSCHEDD"], found["SCHEDD.ISSCHEDD"]) == ("false", "true")


def test_defaults_follow_the_version():
    assert "MemoryUsage" in defaults(parse_version("23.9"))["JOB_DEFAULT_REQUESTMEMORY"]
    assert defaults(parse_version("25.7"))["JOB_DEFAULT_REQUESTMEMORY"] == "128"
    assert "KEYBOARDBUSY" in defaults(parse_version("10.1"))
    assert "KEYBOARDBUSY" not in defaults(parse_version("23.0"))
    assert defaults(parse_version("24.3"))["CONDOR_VERSION"] == "24.3.0"


def test_a_default_keeps_its_line_breaks():
    assert "ifthenelse(\n" in defaults(parse_version("25.14"))["CATALOG_SPACE"]


@pytest.mark.parametrize("version", SERIES, ids=str)
def test_no_default_is_a_fact_of_some_host(version):
    assert {"FULL_HOSTNAME", "DETECTED_CPUS", "OPSYS"} <= detected_names(version)
    assert detected_names(version).isdisjoint(defaults(version))


@pytest.mark.parametrize("version", SERIES, ids=str)
def test_every_built_in_name_is_a_known_knob(version):
    names = {name.rpartition(".")[2] for name in {*defaults(version), *detected_names(version)}}
    knobs = {name: find_knob(name) for name in names}
    assert [name for name, knob in knobs.items() if not (knob and knob.known_in(version))] == []


def test_a_template_keeps_its_spelling_and_arguments():
    found = templates(DEFAULT_VERSION)
    assert found["role"]["execute"] == Template("ROLE", "Execute", "\tDAEMON_LIST=$(DAEMON_LIST) STARTD")
    assert "SLOT_TYPE_$(1:1)=$(2+:100%)" in found["feature"]["partitionableslot"].body


def test_templates_follow_the_version():
    assert "pelicancache" not in templates(parse_version("23.0"))["feature"]
    assert "pelicancache" in templates(parse_version("24.0"))["feature"]
