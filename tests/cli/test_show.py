import pytest

from tests.loading import write_files
from tests.running import run

SITE = {
    "config.d/10-a": "IDLE = 15 * $(MINUTE)\nSTART = false\nSTART = KeyboardIdle > $(IDLE)\n"
    "SCHEDD.START = 1\n",
    "config.d/20-b": "START = ($(START)) && $(EXTRA:true)\nif defined NOPE\nSTART = never\nendif\n"
    "use ROLE : Execute\n",
}


@pytest.fixture
def site(tmp_path):
    write_files(tmp_path, SITE)
    return tmp_path


def test_show_gives_each_definition_its_fate(site):
    knob = run("show", "start", "--format", "json", cwd=site).json["knobs"]["start"]
    assert knob["value"] == "(KeyboardIdle > 15 * 60) && true"
    assert knob["raw"] == "(KeyboardIdle > $(IDLE)) && $(EXTRA:true)"
    assert [(each["path"], each["line"], each["status"]) for each in knob["definitions"]] == [
        ("config.d/10-a", 2, "overridden"),
        ("config.d/10-a", 3, "extended"),
        ("config.d/20-b", 1, "wins"),
    ]
    assert [each["status"] for each in knob["ignored_definitions"]] == [
        "for another daemon",
        "branch not taken",
    ]
    assert knob["default"].lower() == "true"


def test_show_draws_the_expansion_tree(site):
    out = run("show", "START", cwd=site).out
    assert "  > config.d/20-b:1  (wins)" in out
    assert "├─ $(IDLE) = 15 * 60  config.d/10-a:1\n    │  └─ $(MINUTE) = 60  <built-in default>\n" in out
    assert "└─ $(EXTRA:true) uses its default" in out


def test_show_names_the_template_behind_a_value(site):
    assert "config.d/20-b:5, by use ROLE:Execute" in run("show", "DAEMON_LIST", cwd=site).out


def test_show_reads_as_a_daemon(site):
    assert (
        run("show", "START", "--subsystem", "schedd", "--format", "concise", cwd=site).out
        == "config.d/10-a:4:1: START = 1\n"
    )


def test_show_lists_what_the_site_sets(site):
    assert {"IDLE", "SCHEDD.START", "START", "DAEMON_LIST"} <= set(
        run("show", "--format", "json", cwd=site).json["knobs"]
    )
    assert "MINUTE" not in run("show", cwd=site).out


def test_an_undefined_knob_is_status_1_with_a_suggestion(site):
    result = run("show", "NEGOTIATOR_INTERVALL", cwd=site)
    assert result.status == 1
    assert "is not defined; did you mean `NEGOTIATOR_INTERVAL`?" in result.out


def test_a_host_fact_is_unknown_until_it_is_given(site):
    unknown = run("show", "UID_DOMAIN", "--format", "json", cwd=site).json["knobs"]["UID_DOMAIN"]
    assert (unknown["value"], unknown["unknown"]) == ("$(FULL_HOSTNAME)", ["$(FULL_HOSTNAME)"])
    assert run("show", "UID_DOMAIN", "-D", "FULL_HOSTNAME=a.org", cwd=site).out.startswith(
        "UID_DOMAIN = a.org\n"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [("A 1\n", "<stdin>:1: `A 1` is not"), ("A = $(B)\nB = $(A)\n", "<stdin>:2: B refers to itself")],
)
def test_show_refuses_where_htcondor_would(text, message):
    result = run("show", "A", "-c", "-", "--format", "json", stdin=text)
    assert result.status == 2
    assert result.json["error"].startswith(message)


@pytest.mark.parametrize(
    ("subsystem", "is_doubted"), [("shedd", True), ("schedd", False), ("MONITOR", False)]
)
def test_a_misspelt_subsystem_is_pointed_out(site, subsystem, is_doubted):
    result = run("show", "START", "--subsystem", subsystem, cwd=site)
    assert ("did you mean SCHEDD?" in result.err, result.status) == (is_doubted, 0)
