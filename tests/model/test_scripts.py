import pytest

from condorlint.catalog.version import parse_version
from condorlint.config.loading import FileToLoad
from condorlint.config.options import Purpose
from condorlint.model.scripts.scripts import defined_scripts
from condorlint.project.request import Request
from condorlint.project.settings import Settings
from condorlint.project.site import Site
from condorlint.source.files import SourceFile
from condorlint.source.holes import reveal
from tests.loading import DISK, REFERENCE, sources_in
from tests.running import findings_in


def scripts_of(text):
    entry = FileToLoad(SourceFile("condor_config", text), True)
    return defined_scripts(
        Site(
            [entry],
            sources_in(),
            Request(Purpose.CHECK, DISK, version=parse_version(REFERENCE), complete=True),
            Settings(),
        )
    )


def last_value(text):
    script = scripts_of(text)[-1]
    return reveal(script.expanded(script.transform.commands()[-1].value).text)


def test_every_definition_is_found_listed_or_not():
    found = scripts_of(
        "JOB_ROUTER_ROUTE_NAMES = Near\nJOB_ROUTER_ROUTE_Near = SET A 1\n"
        "if defined OTHER\nJOB_ROUTER_TRANSFORM_Tag = SET A 1\nendif\nJOB_TRANSFORM_Old = [ set_A = 1; ]\n"
    )
    assert [script.title for script in found] == ["route Near", "router transform Tag", "job transform Old"]
    assert [script.transform.is_bracketed for script in found] == [False, False, True]


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("SET A $(KNOB) + $(missing:2)", "7 + 2"),
        ("v = 1\nv = $(v) + $(KNOB)\nSET A $(v)", "1 + 7"),
        ("SET A $(v)1\nv = 2", "1"),
        ("SET A $(MY.Owner)", "$(MY.Owner)"),
        ("v = $EVAL(RequestCpus)\nSET A $(v)", "$EVAL(RequestCpus)"),
        ("EVALMACRO v 1\nSET A $(v)", "$(v)"),
        ("if defined MY.B\nv = 1\nSET A $(v)\nendif", "1"),
        ("v = 0\nif defined MY.B\nv = 1\nelse\nSET A $(v)\nendif", "0"),
        ("v = 0\nif defined MY.B\nv = 1\nendif\nSET A $(v)", "$(V)"),
        ("include : more.txt\nSET A $(v)", "$(v)"),
    ],
)
def test_values_are_expanded_without_a_job(statements, expected):
    assert last_value(f"KNOB = 7\nJOB_TRANSFORM_T @=end\n{statements}\n@end\n") == expected


@pytest.mark.parametrize(
    ("setter", "user", "expected"),
    [
        ("JOB_ROUTER_TRANSFORM_A", "JOB_ROUTER_ROUTE_B", "$(v)1"),
        ("JOB_ROUTER_ROUTE_A", "JOB_ROUTER_TRANSFORM_B", "$(v)1"),
        ("JOB_TRANSFORM_A", "JOB_TRANSFORM_B", "$(v)1"),
        ("JOB_ROUTER_ROUTE_A", "JOB_ROUTER_ROUTE_B", "1"),
        ("JOB_TRANSFORM_A", "JOB_ROUTER_ROUTE_B", "1"),
    ],
)
def test_variables_pass_between_the_transforms_of_one_job(setter, user, expected):
    assert last_value(f"{setter} @=end\nv = 2\n@end\n{user} = SET A $(v)1\n") == expected


@pytest.mark.parametrize(("version", "effect"), [("25.12", "exits or hangs"), ("25.13", "goes on without")])
def test_what_follows_from_a_macro_function_that_fails(version, effect):
    text = "JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T @=end\nSET JobPrio $CHOICE(5,1,2)\n@end\n"
    (finding,) = findings_in(text, version=version)
    assert (finding["rule"], effect in finding["effect"]) == ("invalid-transform", True)
