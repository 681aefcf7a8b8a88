import pytest

from tests.comparing import diff_of, routes, values_in

LONG_CHOICE = ", ".join(f"host{number}.example.org" for number in range(9))

SAME = {
    "spacing": ("START = (Cpus>1)&&Memory>2\n", "START = ( Cpus > 1 )  &&  Memory > 2\n"),
    "continuation": ("START = A && B\n", "START = A \\\n    && B\n"),
    "block": ("START = A && B\n", "START @=end\n  A &&\n  B\n@end\n"),
    "case of a name": ("Start = True\nMINE = 1\n", "START = TRUE\nmine = 1\n"),
    "case of a macro": ("A = 1\nB = $(A) $(HOSTNAME)\n", "A = 1\nB = $(a) $(hostname)\n"),
    "comments": ("A = 1\n", "# why\n\nA = 1\n# end\n"),
    "comment in an expression": ("START = A && B\n", "START = A /* first */ && B\n"),
    "list": ("ALLOW_READ = a.org,b.org\n", "ALLOW_READ = a.org \\\n  b.org\n"),
    "list in a macro": ("H = a,b\nALLOW_READ = $(H)\n", "H = a,  b\nALLOW_READ = $(H)\n"),
    "list in two lines": (
        "DAEMON_LIST = MASTER, SCHEDD\n",
        "DAEMON_LIST = MASTER\nDAEMON_LIST = $(DAEMON_LIST) SCHEDD\n",
    ),
    "arguments": ("STARTD_ARGS = -f -t\n", "STARTD_ARGS = -f   -t\n"),
    "order of lines": ("A = 1\nB = $(A)\n", "B = $(A)\nA = 1\n"),
    "restated default": ("", "NEGOTIATOR_INTERVAL = 60\n"),
    "empty": ("", "MINE =\n"),
    "prefix with the same value": ("A = 1\n", "A = 1\nSCHEDD.A = 1\n"),
    "branch not taken": ("if false\nA = 1\nendif\n", "if false\nA = 2\nendif\n"),
    "environment": ("A = $ENV(HOME)\n", "# x\nA = $ENV(HOME)\n"),
    "random": ("A = $RANDOM_INTEGER(1,1000000)\n", "A = $RANDOM_INTEGER(1, 1000000)\n"),
    "long random": (
        f"A = $RANDOM_CHOICE({LONG_CHOICE})\n",
        f"A = $RANDOM_CHOICE( \\\n {LONG_CHOICE})\n".replace("( ", "("),
    ),
    "undecided": ("if $ENV(X)\nA = 1+1\nendif\n", "if $ENV(X)\n  A = 1 + 1\nendif\n"),
    "body": (
        routes(R="Cpus>1\nSET A 1+2\nx=3\nif defined x\nDELETE B\nendif"),
        routes(R="Cpus > 1\n# note\n  set  A   1 + \\\n 2\n X = 3\n IF defined X\n delete B\n ENDIF"),
    ),
    "macro that requirements do not expand": (
        "use ROLE : Submit\n" + routes(R='Q == "$(DAEMON_LIST)"'),
        "use ROLE : Submit\n" + routes(R='Q  ==  "$(DAEMON_LIST)"'),
    ),
}

DIFFERENT = {
    "space in a string": ("START", 'START = Name == "a b"\n', 'START = Name == "a  b"\n'),
    "case in a string": ("START", 'START = Name =?= "a"\n', 'START = Name =?= "A"\n'),
    "macro in a string": ("START", 'N = a b\nSTART = X == "$(N)"\n', 'N = a  b\nSTART = X == "$(N)"\n'),
    "split operator": ("START", "START = A == B\n", "START = A = = B\n"),
    "string after a backslash": ("A", 'A = f("x\\\\", "a b")\n', 'A = f("x\\\\", "a  b")\n'),
    "version number": ("A", "A = 1.1\n", "A = 1.10\n"),
    "url": ("A", "A = host//one\n", "A = host//two\n"),
    "order of a list": ("FLOCK_TO", "FLOCK_TO = a, b\n", "FLOCK_TO = b, a\n"),
    "pattern": ("MY_REGEX", "MY_REGEX = a b\n", "MY_REGEX = a  b\n"),
    "variable of the environment": ("A", "A = $ENV(home)\n", "A = $ENV(HOME)\n"),
    "end of a long choice": (
        "A",
        f"A = $RANDOM_CHOICE({LONG_CHOICE})\n",
        f"A = $RANDOM_CHOICE({LONG_CHOICE}x)\n",
    ),
    "undecided arm": ("A", "if $ENV(X)\nA = 1\nendif\n", "if $ENV(X)\nA = 2\nendif\n"),
    "undecided condition": ("A", "if $ENV(X)\nA = 1\nendif\n", "if $ENV(Y)\nA = 1\nendif\n"),
    "before an undecided arm": (
        "A",
        "A = 0\nif $ENV(X)\nA = 1\nendif\n",
        "A = 5\nif $ENV(X)\nA = 1\nendif\n",
    ),
    "string in a body": ("JOB_ROUTER_ROUTE_R", routes(R='true\nSET A "x y"'), routes(R='true\nSET A "x  y"')),
    "default in a body": (
        "JOB_ROUTER_ROUTE_R",
        routes(R="true\nSET A $(MY.B:1)"),
        routes(R="true\nSET A $(MY.B:2)"),
    ),
    "$EVAL in a body": (
        "JOB_ROUTER_ROUTE_R",
        routes(R="true\nSET A $EVAL(Cpus*2)"),
        routes(R="true\nSET A $EVAL(Cpus*3)"),
    ),
    "condition in a body": (
        "JOB_ROUTER_ROUTE_R",
        routes(R="true\nif defined BIG\nSET A 1\nendif"),
        "BIG = 1\n" + routes(R="true\nif defined BIG\nSET A 1\nendif"),
    ),
}


@pytest.mark.parametrize("case", SAME)
def test_no_difference(case):
    report = diff_of(*SAME[case])
    assert (report["knobs"], report["differs"]) == ([], False)


@pytest.mark.parametrize("case", DIFFERENT)
def test_difference_with_a_cause(case):
    name, old, new = DIFFERENT[case]
    (knob,) = (each for each in diff_of(old, new)["knobs"] if each["name"] == name)
    assert knob["old"] != knob["new"]
    assert knob["causes"]


def causes_of(name, old, new):
    (knob,) = (each for each in diff_of(old, new)["knobs"] if each["name"] == name)
    return [(each["name"], each["action"], f"{each['path']}:{each['line']}") for each in knob["causes"]]


def test_moving_a_line_between_files_is_no_difference():
    root = "LOCAL_CONFIG_DIR = $(CONFIG_ROOT)/config.d\ninclude : extra\n"
    old = {"condor_config": root, "extra": "START = Memroy > 1\n", "config.d/10-a": "NUM_CPUS = 4\n"}
    new = {"condor_config": root, "extra": "", "config.d/20-b": "NUM_CPUS = 4\nSTART = Memroy > 1\n"}
    report = diff_of(old, new)
    assert (report["differs"], report["findings"]) == (False, {"gained": [], "lost": []})


def test_added_removed_and_changed():
    assert values_in(diff_of("A = 1\nB = 2\n", "B = 3\nC = $(B)\n")) == {
        "A": ("1", None),
        "B": ("2", "3"),
        "C": (None, "3"),
    }


def test_cause_is_the_edit_at_the_end_of_a_chain():
    text = "X = 0\nA = {}\nB = $(A)\nC = $(B) $(X)\n"
    assert causes_of("C", text.format(1), text.format(2)) == [("A", "changed", "new/condor_config:2")]


def test_cause_is_the_one_line_of_an_extended_knob():
    text = "A = a\nA = $(A) {}\nA = $(A) c\n"
    assert causes_of("A", text.format("b"), text.format("x")) == [("A", "changed", "new/condor_config:2")]


def test_cause_is_a_removed_override():
    assert causes_of("A", "A = 1\nA = 2\n", "A = 1\n") == [("A", "removed", "old/condor_config:2")]


def test_cause_includes_the_macro_in_a_condition():
    text = "ON = {}\nif $(ON)\nA = 1\nendif\n"
    assert causes_of("A", text.format("false"), text.format("true")) == [
        ("A", "now applies", "new/condor_config:3"),
        ("ON", "changed", "new/condor_config:1"),
    ]


def test_cause_in_a_template_is_the_use_line():
    assert causes_of("DAEMON_LIST", "A = 1\n", "A = 1\nuse ROLE : CentralManager\n") == [
        ("DAEMON_LIST", "added", "new/condor_config:2")
    ]


def test_long_chain_of_macros():
    chain = "".join(f"M{number + 1} = $(M{number})\n" for number in range(1200))
    report = diff_of(f"M0 = 1\n{chain}", f"M0 = 2\n{chain}")
    assert {knob["causes"][0]["name"] for knob in report["knobs"]} == {"M0"}
    assert len(report["knobs"]) == 1201


def test_cycle_of_macros_ends():
    assert "C" in values_in(diff_of("A = $(B)\nB = $(A) $(C)\nC = 1\n", "A = $(B)\nB = $(A) $(C)\nC = 2\n"))


def test_each_daemon_reads_its_own_prefix():
    text = "N = 1\nSCHEDD.N = {}\nMAX_JOBS_RUNNING = $(N)\n"
    assert values_in(diff_of(text.format(5), text.format(6))) == {
        "SCHEDD.N": ("5", "6"),
        "SCHEDD.MAX_JOBS_RUNNING": ("5", "6"),
    }


def test_new_prefix_replaces_the_plain_value():
    assert values_in(diff_of("N = 1\n", "N = 1\nmine.N = 2\n")) == {"MINE.N": ("1", "2")}


def test_daemon_with_its_own_value_is_unaffected():
    (knob,) = diff_of("N = 1\nSCHEDD.N = 5\n", "N = 2\nSCHEDD.N = 5\n")["knobs"]
    assert (knob["name"], knob["unaffected"]) == ("N", ["SCHEDD"])


def test_prefix_for_tools_hides_nothing():
    assert values_in(diff_of("N = 1\nTOOL.N = 5\n", "N = 2\nTOOL.N = 5\n")) == {"N": ("1", "2")}
    assert values_in(diff_of("N = 1\n", "N = 1\nTOOL.N = 5\n")) == {"TOOL.N": ("1", "5")}


def test_branch_that_one_daemon_takes():
    text = "if $(IsSchedd)\nN = {}\nendif\n"
    assert values_in(diff_of(text.format(1), text.format(2))) == {"SCHEDD.N": ("1", "2")}


def test_chosen_subsystem_sees_only_its_own():
    old, new = "SCHEDD.N = 1\nSTARTD.N = 1\n", "SCHEDD.N = 2\nSTARTD.N = 3\n"
    assert values_in(diff_of(old, new, "--subsystem", "SCHEDD")) == {"N": ("1", "2")}


def test_defaults_follow_an_edited_macro():
    knobs = {each["name"]: each for each in diff_of("LOG = /a\n", "LOG = /b\n")["knobs"]}
    assert (knobs["LOG"]["kind"], knobs["SCHEDD_LOG"]["kind"]) == ("site", "derived")
    assert (knobs["SCHEDD_LOG"]["new"], knobs["SCHEDD_LOG"]["causes"][0]["name"]) == ("/b/SchedLog", "LOG")


def test_versions_change_defaults_and_conditions():
    text = "if version >= 24.0\nA = new\nelse\nA = old\nendif\n"
    report = diff_of(text, text, "--htcondor-version", "23.0", "--to-version", "25.7")
    kinds = {each["name"]: each["kind"] for each in report["knobs"]}
    assert (kinds["A"], kinds["JOB_DEFAULT_REQUESTMEMORY"]) == ("site", "default")
    assert values_in(report)["A"] == ("old", "new")
    assert report["restart"] == []


def test_macro_that_only_a_body_uses_changes_the_route():
    text = "Q = {}\n" + routes(R='true\nSET Queue "$(Q)"', Other='true\nQ = own\nSET Queue "$(Q)"')
    report = diff_of(text.format("a"), text.format("b"))
    assert list(values_in(report)) == ["JOB_ROUTER_ROUTE_R", "Q"]
    assert [(each["name"], each["aspects"]) for each in report["routes"]] == [("R", ["edits"])]


def test_another_unread_source_is_a_difference():
    (site,) = diff_of("include command : /bin/a\n", "include command : /bin/b\n")["sites"]
    assert site["differs"]
    assert [each["name"] for each in site["formerly_unread"] + site["newly_unread"]] == ["/bin/a", "/bin/b"]
