"""Code actions, hover, navigation and completion, over standard input and output."""

import re

import pytest

from tests.loading import write_files

TWO_SITES = '[site.a]\nconfig = ["a.conf", "shared.conf"]\n[site.b]\nconfig = ["b.conf", "shared.conf"]\n'


def actions(editor, path, line, **context):
    lines = {end: {"line": line, "character": 0} for end in ("start", "end")}
    asked = {
        "textDocument": {"uri": path.as_uri()},
        "range": lines,
        "context": {"diagnostics": [], **context},
    }
    return editor.request("textDocument/codeAction", asked)


def applied(action, path, text):
    """Make the edits as an editor that counts UTF-16 units would."""
    data = text.encode("utf-16-le")
    starts = [0, *(len(text[: each.end()].encode("utf-16-le")) for each in re.finditer("\n", text))]
    for edit in reversed(action["edit"]["changes"][path.as_uri()]):
        start, end = (
            starts[each["line"]] + 2 * each["character"] for each in map(edit["range"].get, ("start", "end"))
        )
        data = data[:start] + edit["newText"].encode("utf-16-le") + data[end:]
    return data.decode("utf-16-le")


def places(locations):
    return [(each["uri"].rpartition("/")[2], *each["range"]["start"].values()) for each in locations]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_fix_and_a_comment_each_clear_the_finding(editor, tmp_path, mark):
    path, text = (
        tmp_path / "condor_config",
        mark + '  START = Owner == "😀" && Memroy > 1\r\nNUM_CPUS = 2\r\n',
    )
    editor.open(path, text)
    fix, comment = actions(editor, path, 0)
    assert fix["title"] == "Write `Memory` (may change behaviour)" and not fix["isPreferred"]
    assert applied(fix, path, text) == text.replace("Memroy", "Memory")
    assert applied(comment, path, text) == text.replace(
        "  START", "  # condorlint: ignore[misspelt-attribute]\r\n  START"
    )
    assert actions(editor, path, 1) == []
    for action in (fix, comment):
        left = editor.change(path, applied(action, path, text))
        assert [each["code"] for each in left] == (["byte-order-mark"] if mark else [])


def test_safe_fixes_are_preferred_and_can_be_made_at_once(editor, tmp_path):
    path, text = tmp_path / "condor_config", "NUM_CPUS : 2\nMAX_JOBS_RUNING = 5\n"
    editor.open(path, text)
    assert actions(editor, path, 0)[0]["isPreferred"]
    [everything] = actions(editor, path, 1, only=["source.fixAll"])
    assert applied(everything, path, text) == text.replace(":", "=")


def test_no_fix_is_offered_during_a_merge_conflict(editor, tmp_path):
    path = tmp_path / "condor_config"
    editor.open(path, "MAX_JOBS_RUNING = 5\n<<<<<<< ours\nA = 1\n=======\nA = 2\n>>>>>>> theirs\n")
    assert [each["title"] for each in actions(editor, path, 0)] == ["Ignore unknown-knob here"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("condor_config", "{}START = true && \\\n  Memroy > 1\n"),
        ("condor_config", "JOB_TRANSFORM_NAMES = A\nJOB_TRANSFORM_A @=end\n{}SET A 1 +\n@end\n"),
        (
            "a.sh",
            "#!/bin/sh\ncat > /etc/condor/config.d/a <<'EOF'\nNUM_CPUS = 2\n{}MAX_JOBS_RUNING = 5\nEOF\n",
        ),
        ("a.sh", "#!/bin/sh\n{}true && \\\n  echo 'MAX_JOBS_RUNING = 5' > /etc/condor/config.d/a\n"),
    ],
)
def test_the_comment_goes_where_it_breaks_nothing(editor, tmp_path, name, text):
    path = tmp_path / name
    [found] = editor.open(path, text.format(""))
    comment = actions(editor, path, found["range"]["start"]["line"])[-1]
    assert applied(comment, path, text.format("")) == text.format(f"# condorlint: ignore[{found['code']}]\n")


def test_hover_gives_the_value_its_place_the_default_and_the_type(editor, tmp_path):
    path = tmp_path / "condor_config"
    editor.open(path, "N = 6\nNEGOTIATOR_INTERVAL = 1\nNEGOTIATOR_INTERVAL = $(N)0\n# N\n")
    hover = editor.ask("hover", path, 1, 3)
    assert hover["contents"]["value"].split("\n") == [
        "```",
        "NEGOTIATOR_INTERVAL = 60",
        "```",
        "",
        "- Set at `condor_config:3`",
        "- Also at `condor_config:2`: overridden",
        "- Default: `60`",
        "- Type: integer",
    ]
    assert editor.ask("hover", path, 3, 2) is None


def test_hover_keeps_text_as_text_and_admits_what_is_unknown(editor, tmp_path):
    path = tmp_path / "condor_config"
    editor.open(path, "A = ``` ![x](y) $ENV(HOME)\nB = $(B2)\nB2 = $(B)\n")
    value = editor.ask("hover", path, 0, 0)["contents"]["value"]
    assert value.startswith("````\nA = ``` ![x](y) $ENV(HOME)\n````\n") and "Depends on" in value
    assert "condor_config:2" in editor.ask("hover", path, 1, 0)["contents"]["value"]


def test_answers_cover_each_site_of_a_shared_file(editor, tmp_path):
    files = {"a.conf": "N = 1\n", "b.conf": "\ufeff# é\r\n N = 2\r\n", "shared.conf": 'X = "😀" $(N)\n'}
    write_files(tmp_path, {".condorlint.toml": TWO_SITES, **files})
    path = tmp_path / "shared.conf"
    editor.open(path)
    value = editor.ask("hover", path, 0, 11)["contents"]["value"]
    assert re.findall(r"In `(.)`|N = (.)", value) == [("a", ""), ("", "1"), ("b", ""), ("", "2")]
    assert places(editor.ask("definition", path, 0, 11)) == [("a.conf", 0, 0), ("b.conf", 1, 1)]
    uses = editor.ask("references", path, 0, 11, context={"includeDeclaration": False})
    assert places(uses) == [("shared.conf", 0, 11)]
    assert len(editor.ask("references", path, 0, 11, context={"includeDeclaration": True})) == 3


def test_a_completion_replaces_the_word_so_far(editor, tmp_path):
    path = tmp_path / "condor_config"
    editor.open(path, 'START = Owner == "😀" && TARGET.requestmem\n')
    items = {each["label"]: each for each in editor.ask("completion", path, 0, 42)["items"]}
    start, end = map(items["RequestMemory"]["textEdit"]["range"].get, ("start", "end"))
    assert (start["character"], end["character"]) == (32, 42)


@pytest.mark.parametrize("kind", ["JOB_ROUTER_ROUTE", "JOB_TRANSFORM"])
def test_a_listed_name_leads_to_its_route_or_transform_and_back(editor, tmp_path, kind):
    path = tmp_path / "condor_config"
    editor.open(path, f"{kind}_NAMES = Big\n{kind}_Big @=end\n  SET A 1\n@end\n")
    column = len(f"{kind}_NAMES = ")
    assert places(editor.ask("definition", path, 0, column)) == [("condor_config", 1, 0)]
    uses = editor.ask("references", path, 1, 3, context={"includeDeclaration": False})
    assert places(uses) == [("condor_config", 0, column)]


@pytest.mark.parametrize(
    ("version", "typed", "name", "is_offered"),
    [
        ("25.0", "SYSTEM_MAX_REL", "SYSTEM_MAX_RELEASES", True),
        ("23.0", "SYSTEM_MAX_REL", "SYSTEM_MAX_RELEASES", False),
        ("25.0", "use ROLE : Sub", "Submit", True),
        ("25.0", "RANK = stringListM", "stringListMember", True),
    ],
)
def test_completions_are_for_the_sites_version(editor, tmp_path, version, typed, name, is_offered):
    write_files(tmp_path, {".condorlint.toml": f'htcondor-version = "{version}"\n'})
    path = tmp_path / "condor_config"
    editor.open(path, typed)
    labels = [each["label"] for each in editor.ask("completion", path, 0, len(typed))["items"]]
    assert (name in labels) == is_offered


def test_a_block_in_yaml_gets_every_answer_and_may_be_half_typed(editor, tmp_path):
    path = tmp_path / "tasks.yml"
    text = "- copy:\n    dest: /etc/condor/config.d/é\n    content: |\n      N = 3\n"
    text += '      START = Owner == "😀" && Memroy > $(N)\n'
    editor.open(path, text)
    assert "N = 3" in editor.ask("hover", path, 4, 42)["contents"]["value"]
    assert places(editor.ask("definition", path, 4, 42)) == [("tasks.yml", 3, 6)]
    fix, comment = actions(editor, path, 4)
    assert applied(fix, path, text) == text.replace("Memroy", "Memory")
    assert editor.change(path, applied(comment, path, text)) == []
    for size in range(0, len(text), 9):
        editor.change(path, text[:size] + '"')
        editor.ask("completion", path, 9, 0)
    assert [each["code"] for each in editor.change(path, text)] == ["misspelt-attribute"]
