"""Whatever damage one input has, a command gives its answer, or an error that names a file."""

import json
import random
import re

import pytest

from condorlint.source.limits import MAX_FILE_BYTES
from tests.loading import FIXTURES, write_files
from tests.running import run

ROUNDS = 20
MARKS = [
    *"\"'\\[]{}():;,=#&*!|>-/\n\t\r\0 é\udcff",
    *("{{", "}}", "{% ", "\n- ", "\n  ", ": ", "&a ", "*a ", "<<: ", "~", "1", "[]", "{}", "$(", "@include "),
]
VALUES = ["~", "1", "true", "[]", "{}", "[[1]]", "{1: 2}", "''", "'{{ n }}'", "'{{'", '"\\0"', "2025-01-01"]
TEMPLATE = "roles/condor/templates/a.conf.j2"
TASKS = "roles/condor/tasks/main.yml"
ANSIBLE = {
    TEMPLATE: "use ROLE : Execute\nNUM_CPUS = {{ n }}\n{% for a in names %}\n{{ a }} = 1\n{% endfor %}\n",
    TASKS: "- template: {src: '{{ item }}.j2', dest: '/etc/condor/config.d/{{ item }}'}\n  loop: [a.conf]\n"
    "  when: n > 0\n- block:\n    - copy:\n        dest: /etc/condor/config.d/b\n        content: |\n"
    "          MEMORY = {{ n }}\n- include_vars: all.json\n",
    "site.yml": "- hosts: nodes\n  vars: {n: 2}\n  vars_files: [all.json]\n  roles:\n"
    "    - {role: condor, names: [A]}\n  tasks:\n    - include_role: {name: condor}\n",
    "hosts": "[nodes]\nh1 n=3 names=\"['A']\"\nh2:22\n[pool:children]\nnodes\n[pool:vars]\nn = 4\n",
    "inventory.yml": "all:\n  children:\n    nodes:\n      hosts: {h1: {n: 3}, h2: ~}\n      vars: {n: 4}\n",
    "group_vars/all.yml": "base: &a {m: 1}\nmore: {<<: *a}\nn: '{{ more.m + 1 }}'\n"
    "names:\n  - A\n  - !unsafe B\n",
    "all.json": '{"n": 2,\n "names": ["A", "\\u00e9"]}',
    "all.toml": "n = 2\nnames = ['A', \"B\"]\n[more]\nm.k = {a = 1}\n",
}
SALT = {
    "top.sls": "base:\n  '*': [condor]\n  'role:gpu': [match: grain, condor]\n",
    "condor/init.sls": "include: [.more]\na:\n  file.managed:\n    - name: /etc/condor/config.d/a\n"
    "    - source: salt://condor/a.conf\n",
    "condor/a.conf": "use ROLE : Execute\n",
}
ACCESS = {
    "condor_config": "CERTIFICATE_MAPFILE = map\nALLOW_WRITE = ann@example.org\n",
    "map": 'SSL "^/CN=(.*)$" \\1@example.org\nSCITOKENS /^https:\\/\\/a,.*/i bob\n@include map\n',
    "SchedLog": (FIXTURES / "access/SchedLog").read_text(),
}
JOB = {"ProcId": 0, "JobUniverse": 5, "JobStatus": 1, "Owner": "a", "X": [1.5], "Rank": "/Expr(Cpus)/"}
ROUTER = {
    "old.conf": "JOB_ROUTER_DEFAULTS = [ TargetUniverse = 5; ]\nJOB_ROUTER_ENTRIES @=end\n"
    '[ Name = "A"; n = 2;\n'
    '  Requirements = TARGET.X > n; /* b */ eval_set_Y = n + X; copy_X = "Z"; delete_W = true ]\n'
    '[ GridResource = "batch slurm"; Requirements = true; set_Q = "a" ]\n@end\n',
    "jobs": json.dumps([{"ClusterId": number, **JOB} for number in range(1, 100)], indent=2),
}
OLD = "-c old.conf --htcondor-version 23.0"
CASES = {
    "map": (ACCESS, "map", "explain-access SSL:/CN=ann -c condor_config"),
    "log": (ACCESS, "SchedLog", "explain-access --log SchedLog -c condor_config"),
    **{
        name: (ANSIBLE, name.partition("#")[0], f"check {TEMPLATE} --vars {name}")
        for name in ("group_vars/all.yml", "all.json", "all.toml", "hosts#h1", "inventory.yml#nodes")
    },
    "part of a playbook": (ANSIBLE, "site.yml", f"check {TEMPLATE} --vars site.yml#nodes/condor"),
    "block in YAML": (ANSIBLE, TASKS, f"check {TASKS} --vars all.json"),
    **{f"init, {name}": (ANSIBLE, name, "init") for name in ("site.yml", TASKS, "hosts", "inventory.yml")},
    **{f"init, {name}": (SALT, name, "init") for name in ("top.sls", "condor/init.sls")},
    "old routes": (ROUTER, "old.conf", f"check {OLD[3:]}"),
    "old routes, rewritten": (ROUTER, "old.conf", f"migrate {OLD}"),
    "long JSON queue": (ROUTER, "jobs", f"explain-route jobs --summary {OLD}"),
}


def damaged(text, chance):
    """Put marks in at random, or give a key a value of another type."""
    for _ in range(chance.randint(1, 2)):
        values = list(re.finditer(r"(?<=[:=] )(?:[^\n,;{}[\]]+|\[.*?\]|\{[^{}]*\})", text))
        if values and chance.random() < 0.5:
            (start, end), new = chance.choice(values).span(), chance.choice(VALUES)
        else:
            start, new = chance.randrange(len(text) + 1), chance.choice(MARKS)
            end = start + chance.choice([0, 0, 1, 5, 40])
        text = text[:start] + new + text[end:]
    return text


@pytest.mark.parametrize("case", CASES)
def test_a_damaged_input_gets_an_answer_or_an_error_that_names_a_file(tmp_path, case):
    files, name, command = CASES[case]
    write_files(tmp_path, files)
    for seed in range(ROUNDS):
        text = damaged(files[name], random.Random(seed)) if seed else files[name]
        write_files(tmp_path, {name: text})
        result = run(*command.split(), cwd=tmp_path)
        if result.status == 2:
            assert seed and any(each in result.err for each in files), (text, result.err)
        else:
            assert result.out, (text, result.err)
        (tmp_path / ".condorlint.toml").unlink(missing_ok=True)


@pytest.mark.parametrize("case", ["map", "log", "all.json", "hosts#h1", "part of a playbook", "old routes"])
def test_a_file_that_is_too_large_is_named(tmp_path, case):
    files, name, command = CASES[case]
    write_files(tmp_path, {**files, name: files[name] + " " * MAX_FILE_BYTES})
    result = run(*command.split(), cwd=tmp_path)
    assert (result.status, f"{name}: is larger than the limit of 16 MiB" in result.err) == (2, True)


DOUBLED = "".join(f"a{number + 1} = a{number} + a{number};" for number in range(40))
DEEP = "[" * 300 + "]" * 300


@pytest.mark.parametrize(
    ("case", "old", "new", "message"),
    [
        ("map", "@include map", "@include map\n" * 9, "map:4: the map has more lines than the limit of 5"),
        ("inventory.yml#nodes", "all:\n", "all: &a\n  vars: *a\n", "inventory.yml: nests too deeply"),
        ("part of a playbook", "{n: 2}", "&a {n: *a}", "site.yml: nests too deeply, or holds itself"),
        ("old routes", "n = 2;", f"n = a40; a0 = TARGET.X; {DOUBLED}", "old.conf:3: a route's expression"),
        ("old routes", "@end", "[ /* " * 99 + "\n@end", "old.conf:6: the search for the `]` of each route"),
        ("long JSON queue", '"ClusterId": 99', f'"A": {DEEP}', "nested deeper than the limit of 200"),
    ],
    ids=lambda value: value[:20],
)
def test_what_multiplies_or_holds_itself_is_refused(tmp_path, monkeypatch, case, old, new, message):
    monkeypatch.setattr("condorlint.config.maps.MAX_MAP_LINES", 5)
    monkeypatch.setattr("condorlint.pool.router.entries.MAX_REREAD_CHARS", 5_000)
    monkeypatch.setattr("condorlint.transform.flattening.MAX_EXPANSION_STEPS", 5_000)
    files, name, command = CASES[case]
    write_files(tmp_path, {**files, name: files[name].replace(old, new)})
    result = run(*command.split(), cwd=tmp_path)
    assert result.status == 2 and message in result.err
