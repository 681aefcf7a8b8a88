"""What a host's own program does to a block first, and the ways in which a block reaches its file."""

import pytest

from tests.loading import write_files
from tests.running import run

TO = "/etc/condor/config.d/50-a.conf"
KNOBS = "CONDOR_HOST = the manager\n{0}DAEMON_LIST = a list\n{0}NUM_CPUS = a number\n"
SERVICE = "services:\n  a:\n    image: a\n    command: "
COMPOSE = f"{SERVICE}\n    - |\n      "


def pod(script, more=""):
    return f"containers:\n- name: a\n  {more}\n  args:\n  - |\n    {script} >> {TO}\n"


def findings(folder, name, text, *args):
    write_files(folder, {"config.d/10-pool.conf": "CONDOR_HOST = cm.example.org\n", name: text})
    return run("check", ".", *args, "--format", "json", cwd=folder).json["findings"]


def marked(folder, name, text):
    lines = text.split("\n")
    return [
        lines[each["line"] - 1][each["column"] - 1 : each["end_column"] - 1]
        for each in findings(folder, name, text)
        if each["severity"] != "info"
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (pod("echo 'NUM_CPUS = $$(DETECTED_CPUS) - 1'"), []),
        (pod('echo "START = $$(START)"'), ["$$(START)"]),
        (pod('echo "START = $(START)"', "env: [{name: A}]"), ["$(START)"]),
        (pod('echo "CONDOR_HOST = $(CONDOR_HOST)"', "env: [{value: a, name: CONDOR_HOST}]"), []),
        (pod('echo "CONDOR_HOST = $(CONDOR_HOST)"', "envFrom: [a]"), []),
        (f"{COMPOSE}echo 'NUM_CPUS = $$(DETECTED_CPUS) - $N - ${{M:-${{K}}}}' > {TO}\n", []),
        (f"{COMPOSE}echo 'NUM_CPUS = many' > {TO}\n", ["many"]),
        (f"""{SERVICE}sh -c "echo 'START = $$(START) && Owner == \\"a\\"' > {TO}"\n""", []),
        (f"""{SERVICE}sh -c "echo 'NUM_CPUS = many' > {TO}"\n""", ["many"]),
        (pod('echo "CONDOR_HOST = $(CONDOR_HOST)"', "env: {{ toJson .Values.env }}"), []),
        (f"container:\n  args:\n  - echo 'NUM_CPUS = $$(DETECTED_CPUS)' > {TO}\n", []),
        (f'script: echo "NUM_CPUS = $[[ inputs.cpus ]]" > {TO}\n', []),
        (f"path: {TO}\ncontent: |\n  NUM_CPUS = $$(DETECTED_CPUS)\n", ["$$(DETECTED_CPUS)"]),
        (f"params: {{$n: 1, SIZE: 2}}\ntemplate: echo 'NUM_CPUS = $n SIZE' > {TO}\n", []),
        (f'variables: {{NUM_CPUS: 4}}\nsteps:\n- script: echo "NUM_CPUS = $(NUM_CPUS)" > {TO}\n', []),
        ("condor::more: |\n  NUM_CPUS = %{::processorcount}\n", []),
        ("data:\n  condor_config.template: |\n    MEMORY = $MEM\n    NUM_CPUS = many\n", ["many"]),
        ("literals:\n- |\n  50-condor.conf=CONDOR_HOST = cm\n  NUM_CPUS = many\n", ["many"]),
        (f"- lineinfile:\n    path: {TO}\n    regexp: '^NUM_CPUS'\n    line: NUM_CPUS = many\n", ["many"]),
        (f"- lineinfile: path={TO} regexp='^NUM_CPUS' line='NUM_CPUS = many'\n", ["many"]),
        (f"description: |\n  More lines, such as\n  {KNOBS.format('  ')}", []),
        (f"- path: {TO}\n  line: NUM_CPUS = many  # condorlint: ignore[values]\n", []),
    ],
)
def test_in_yaml(tmp_path, text, expected):
    assert marked(tmp_path, "a.yml", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"sudo bash -c 'cat > {TO}' <<E\nNUM_CPUS = many\nE\n", ["many"]),
        (f'echo NUM_CPUS = many | ssh "$H" "cat >>{TO}"\n', ["many"]),
        (f"ssh $H sudo tee -a {TO} <<< 'NUM_CPUS = many'\n", ["many"]),
        (f"echo NUM_CPUS = many | tee log {TO}\n", ["many"]),
        (f"cat <<'E' | sudo bash\necho NUM_CPUS = many > {TO}\nE\n", ["many"]),
        (f"echo NUM_CPUS = x \\\n  > {TO}  # condorlint: ignore[values]\n", []),
        (f"install -m 644 /dev/stdin {TO} <<E\nNUM_CPUS = many\nE\n", ["many"]),
        (f"sh -c 'tr a-z 1 | tee {TO}' <<E\nNUM_CPUS = many\nE\n", []),
        (f"{{ printf 'START = ('; cat policy; echo ' || false)'; echo MEMORY = much; }} > {TO}\n", ["much"]),
        (f"cat <<E\nAdd this to your file:\n{KNOBS.format('')}E\n", []),
        (f"cat >&2 <<E\n{KNOBS.format('')}E\n", []),
        (f"CM=a\ncat > {TO} <<'E'\nCONDOR_HOST = $CM\nE\n", ["$CM"]),
        (f"CM=a\necho 'COLLECTOR_HOST = ${{CM}}:9618' > {TO}\n", ["${CM}"]),
        (f"CM=a\necho 'CONDOR_HOST = $OTHER' > {TO}\n", []),
        (f"echo NUM_CPUS = x > {TO}  # condorlint: ignore[values]\necho MEMORY = much >> {TO}\n", ["much"]),
    ],
)
def test_in_a_script(tmp_path, text, expected):
    assert marked(tmp_path, "a.sh", text) == expected


def test_a_fix_is_not_offered_where_its_dollar_would_have_to_be_doubled(tmp_path):
    [finding] = findings(tmp_path, "a.yml", pod('echo "START = $$(START)"'))
    assert (finding["rule"], finding["fix"]) == ("unescaped-macro-reference", None)


def test_a_tab_in_tasks_with_tags_is_named(tmp_path):
    write_files(tmp_path, {"a.yml": f"- lineinfile:\n\tpath: {TO}\n\tline: '{{{{ a }}}}'\n"})
    assert "a.yml:2: is not valid YAML" in run("check", "a.yml", cwd=tmp_path).err


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("a.conf.erb", "<%# condorlint: ignore[values] why -%>\nNUM_CPUS = x\nMEMORY = x\n", [3]),
        ("a.conf.j2", "{#- condorlint: ignore[values] #}\n# Why.\nNUM_CPUS = {{ n }}\nMEMORY = x\n", [4]),
        ("a.conf.j2", "{% if m %}\n{# condorlint: ignore[values] #}\nA = 1\n{% endif %}\nMEMORY = x\n", [5]),
    ],
)
def test_a_suppression_in_a_templates_own_comment(tmp_path, name, text, lines):
    write_files(tmp_path, {"v.yml": "n: many\nm: false\n"})
    found = findings(tmp_path, f"config.d/{name}", text, "--vars", "v.yml")
    assert [each["line"] for each in found] == lines
