"""The server's diagnostics, over standard input and output."""

import pytest

from tests.loading import write_files
from tests.running import run

ROOTED = {"condor_config": "LOCAL_CONFIG_DIR = config.d\n"}
SITE = {".condorlint.toml": '[site.worker]\nconfig = ["config.d"]\n'}
MISSPELT = "MAX_JOBS_RUNING = 5\n"


def codes(diagnostics):
    return [each.get("code") for each in diagnostics]


def ends(diagnostic):
    return tuple(diagnostic["range"][end][part] for end in ("start", "end") for part in ("line", "character"))


def changed_on_disk(editor, path):
    editor.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": path.as_uri(), "type": 2}]})


def test_unsaved_text_is_checked_and_the_file_is_left_alone(editor, tmp_path):
    write_files(tmp_path, {"condor_config": "MAX_JOBS_RUNNING = 5\n"})
    path = tmp_path / "condor_config"
    assert editor.open(path) == []
    [found] = editor.change(path, "\n" + MISSPELT)
    assert (found["code"], found["severity"], found["source"]) == ("unknown-knob", 2, "condorlint")
    assert ends(found) == (1, 0, 1, 15)
    assert "MAX_JOBS_RUNNING" in found["message"]
    editor.close(path)
    assert editor.diagnostics(path) == []
    assert path.read_text() == "MAX_JOBS_RUNNING = 5\n"


def test_the_findings_are_those_of_check_and_a_habit_is_shown_on_each_line(editor, tmp_path):
    text = "".join(f"{name} = 5 # five\n" for name in ("MAX_JOBS_RUNNING", "NUM_CPUS", "MAX_JOBS_PER_OWNER"))
    write_files(tmp_path, {"condor_config": text})
    expected = run("check", "--format", "json", cwd=tmp_path).json["findings"]
    found = editor.open(tmp_path / "condor_config")
    assert set(codes(found)) == {each["rule"] for each in expected}
    assert [ends(each)[0] for each in found] == [0, 1, 2]


@pytest.mark.parametrize("layout", [ROOTED, SITE], ids=["root", "settings"])
def test_a_change_updates_the_other_open_files(editor, tmp_path, layout):
    files = {"config.d/10-a.conf": "MY_LIMIT = 5\n", "config.d/20-b.conf": "MAX_JOBS_RUNNING = $(MY_LIMIT)\n"}
    write_files(tmp_path, {**layout, **files})
    one, other = (tmp_path / name for name in files)
    assert editor.open(one) == editor.open(other) == []
    editor.change(one, "MY_LIMITT = 5\n")
    assert codes(editor.diagnostics(other)) == ["undefined-macro"]
    editor.close(one)  # Its unsaved text is dropped.
    assert editor.diagnostics(other) == []


def test_a_file_that_was_never_saved_joins_its_site(editor, tmp_path):
    write_files(tmp_path, {**ROOTED, "config.d/10-a.conf": "MY_LIMIT = many\n"})
    found = editor.open(tmp_path / "config.d/20-né w.conf", "MAX_JOBS_RUNNING = $(MY_LIMT)\n")
    assert codes(found) == ["undefined-macro"]
    assert "MY_LIMIT" in found[0]["message"]


def test_it_follows_files_and_settings_on_disk(editor, tmp_path):
    write_files(tmp_path, {**SITE, "config.d/20-b.conf": "MAX_JOBS_RUNNING = $(MY_LIMIT)\nNUM_CPUSS = 2\n"})
    path = tmp_path / "config.d/20-b.conf"
    assert codes(editor.open(path)) == ["undefined-macro", "unknown-knob"]
    write_files(tmp_path, {"config.d/10-a.conf": "MY_LIMIT = 5\n"})
    changed_on_disk(editor, tmp_path / "config.d/10-a.conf")
    assert codes(editor.diagnostics(path)) == ["unknown-knob"]
    write_files(tmp_path, {".condorlint.toml": 'ignore = ["unknown-knob"]\n' + SITE[".condorlint.toml"]})
    changed_on_disk(editor, tmp_path / ".condorlint.toml")
    assert editor.diagnostics(path) == []


def test_it_asks_to_hear_of_files(shared_server):
    [asked] = shared_server.next_notice("client/registerCapability")["registrations"]
    assert asked["method"] == "workspace/didChangeWatchedFiles"
    assert asked["registerOptions"]["watchers"] == [{"globPattern": "**/*"}]


@pytest.mark.parametrize("broken", ["\nselect = [\n", '\nselect = ["no-such-rule"]\n', "\nselct = []\n"])
def test_broken_settings_are_shown_until_they_are_repaired(editor, tmp_path, broken):
    write_files(tmp_path, {".condorlint.toml": broken, "sub/condor_config": MISSPELT})
    path, settings = tmp_path / "sub/condor_config", tmp_path / ".condorlint.toml"
    assert editor.open(path) == []
    [found] = editor.diagnostics(settings)
    assert found["severity"] == 1 and ends(found)[0] >= 1
    assert ".condorlint.toml" in editor.next_notice("window/showMessage")["message"]
    assert editor.ask("hover", path, 0, 1) is None or "no-such-rule" in broken
    settings.write_text("")
    changed_on_disk(editor, settings)
    assert editor.diagnostics(settings) == []
    assert codes(editor.diagnostics(path)) == ["unknown-knob"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", MISSPELT),
        ("nginx.conf", "server {\n  listen 80;\n}\n"),
        ("job.sub", "executable = a.sh\nqueue\n"),
        ("config.d/notes.py", "print(1)\n"),
        ("vendor/condor_config", MISSPELT),
        ("-", "hello\n"),
    ],
)
def test_other_and_excluded_files_get_nothing(editor, tmp_path, name, text):
    write_files(tmp_path, {".condorlint.toml": 'exclude = ["vendor"]\n', name: text})
    assert editor.open(tmp_path / name) == []
    assert editor.ask("completion", tmp_path / name, 0, 0)["items"] == []
    assert [each for each in editor.received if each.get("method") == "window/showMessage"] == []


def test_a_document_that_is_no_file_is_passed_over(editor):
    document = {"uri": "untitled:One", "languageId": "", "version": 0, "text": MISSPELT}
    editor.notify("textDocument/didOpen", {"textDocument": document})
    place = {"textDocument": {"uri": "untitled:One"}, "position": {"line": 0, "character": 1}}
    assert editor.request("textDocument/hover", place) is None


def test_an_unsaved_variable_reaches_its_template(editor, tmp_path):
    settings = SITE[".condorlint.toml"] + 'vars = ["all.yml"]\n'
    files = {"all.yml": "start: Memory > 1\n", "config.d/10-a.conf.j2": "\nSTART = {{ start }}\n"}
    write_files(tmp_path, {".condorlint.toml": settings, **files})
    variables, template = (tmp_path / name for name in files)
    assert editor.open(template) == editor.open(variables) == []
    [in_variables] = editor.change(variables, "start: Memroy > 1\n")
    [in_template] = editor.diagnostics(template)
    assert (ends(in_variables), ends(in_template)) == ((0, 7, 0, 13), (1, 8, 1, 19))
    [broken] = editor.change(variables, "start: [\n")
    assert broken["severity"] == 1


def test_a_block_in_a_script_is_checked_in_place(editor, tmp_path):
    text = f"#!/bin/sh\ncat > /etc/condor/config.d/10-a.conf <<'EOF'\n{MISSPELT}EOF\n"
    assert [ends(each) for each in editor.open(tmp_path / "setup.sh", text)] == [(2, 0, 2, 15)]


@pytest.mark.parametrize("mark", ["", "\ufeff", "hidden"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_columns_count_utf_16_units(editor, tmp_path, mark, line_end):
    line = 'START = Owner == "é😀" && Memroy > 1'
    text = line_end.join([line, "# \f \u2028", line.replace("START", "RANK "), ""])
    path = tmp_path / "condor_config"
    path.write_bytes(text.encode("utf-8-sig" if mark else "utf-8"))
    shift = int(mark == "\ufeff")
    found = editor.open(path, mark * shift + text)
    marked = [ends(each) for each in found if "Memroy" in each["message"]]
    assert marked == [(0, 26 + shift, 0, 32 + shift), (2, 26, 2, 32)]


def test_it_never_runs_a_program(editor, tmp_path):
    program = tmp_path / "make.sh"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    text = f"include command : {program}\nLOCAL_CONFIG_FILE = {program} |\n{MISSPELT}"
    write_files(tmp_path, {"condor_config": text})
    assert "unknown-knob" in codes(editor.open(tmp_path / "condor_config"))
    editor.ask("hover", tmp_path / "condor_config", 2, 1)
    assert "--allow-commands is ignored" in editor.log.read_text()
    assert not (tmp_path / "ran").exists()
    run("check", "--allow-commands", cwd=tmp_path)
    assert (tmp_path / "ran").exists()


def test_a_burst_of_edits_ends_with_the_last_text(editor, tmp_path):
    path = tmp_path / "condor_config"
    editor.open(path, "")
    for size in range(len(MISSPELT)):
        editor.send_text(path, MISSPELT[:size] + "\ud800")
    assert codes(editor.change(path, MISSPELT)) == ["unknown-knob"]


def test_flags_the_editors_own_units_and_leaving(start_server, tmp_path):
    client = start_server(
        "--htcondor-version", "23.0", capabilities={"general": {"positionEncodings": ["utf-8"]}}
    )
    assert client.capabilities["positionEncoding"] == "utf-8"
    path = tmp_path / "condor_config"
    [found] = client.open(path, 'START = Owner == "é😀" && Memroy > 1\n')
    assert ends(found) == (0, 29, 0, 35)
    client.change(path, "X = $(CONDOR_VERSION)\n")
    assert "= 23.0" in client.ask("hover", path, 0, 0)["contents"]["value"]
    client.leave()
    assert (client.process.wait(), client.log.read_text()) == (0, "")


def test_it_follows_variables_on_disk(editor, tmp_path):
    settings = SITE[".condorlint.toml"] + 'vars = ["all.yml"]\n'
    files = {"all.yml": "start: Memory > 1\n", "config.d/10-a.conf.j2": "START = {{ start }}\n"}
    write_files(tmp_path, {".condorlint.toml": settings, **files})
    variables, template = (tmp_path / name for name in files)
    assert editor.open(template) == []
    variables.write_text("start: Memroy > 1\n")
    changed_on_disk(editor, variables)
    assert codes(editor.diagnostics(template)) == ["misspelt-attribute"]


def test_a_map_is_checked_as_it_is_typed_and_follows_what_it_includes(editor, tmp_path):
    files = {"condor_mapfile": '@include more\nFS "^ann$" ann\n', "more": 'FS "^bob$" bob\n'}
    write_files(tmp_path, {"condor_config": "CERTIFICATE_MAPFILE = $(CONFIG_ROOT)/condor_mapfile\n", **files})
    path, text = tmp_path / "condor_mapfile", files["condor_mapfile"]
    assert editor.open(path, text) == []
    assert codes(editor.change(path, text + 'FS "(" cy\n')) == ["dropped-map-line"]
    (tmp_path / "more").write_text('FS "^ann$" bob\n')
    changed_on_disk(editor, tmp_path / "more")
    assert codes(editor.diagnostics(path)) == ["unreachable-map-line", "dropped-map-line"]
