import pytest

from condorlint.config.sources import FileCache
from condorlint.config.templating.jinja.evaluation import evaluate
from condorlint.project.variables.files import read_variables
from condorlint.project.variables.sources import VariableSources
from condorlint.source.errors import InputError, LimitError
from condorlint.source.files import SourceFile
from condorlint.source.holes import hole_labels
from condorlint.source.local_disk import LocalDisk
from tests.filling import TEMPLATE, filled, place_of, written
from tests.loading import FIXTURES, read_cases

VARIABLES = """\
yes_: true
no_: false
n: 2
hosts: [a, "{{ ansible_fqdn }}"]
allow: "{{ ansible_fqdn }}, $(B)"
secret: !vault |
  $ANSIBLE_VAULT;1.1;AES256
  3031
circle: "{{ circle }}"
table: {known: 1, other: "{{ nope }}"}
looks_false: "{% if yes_ %}False{% endif %}"
"""


@pytest.mark.parametrize("case", read_cases("jinja/templates.jsonl"), ids=lambda case: case["template"][:40])
def test_as_ansible_renders_it(case):
    cache = FileCache(LocalDisk(FIXTURES / "cases" / "jinja"))
    variables = read_variables(cache, VariableSources(("variables.yml",)))
    result = evaluate(SourceFile("case.j2", case["template"]), variables, cache.file)
    assert (result.text.text, result.tags) == (case["output"], [])


@pytest.mark.parametrize(
    "expression",
    [
        "nope", "nope.a[0]", "nope + 1", "nope | int", "nope | lower | default('x')", "table.other", "table",
        "ansible_fqdn", "ansible_fqdn | default('x')", "groups.cm is defined", "item", "pillar.get('a', 1)",
        "lookup('env', 'HOME')", "n | no_such_filter", "n is no_such_test", "n | random", "secret",
        "secret | default('x')", "circle", "hosts", "hosts | sort", "'b' in hosts", "allow | upper",
        "allow is string", "1 if nope else 2", "'a' + n", "1 / 0", "range", "looks_false | bool",
        "hosts | select('string') | length", "n.__class__", "n._span", "'a'.encode()", "'%*d' % (n, n)",
    ],
)  # fmt: skip
def test_what_is_not_known_is_a_hole_and_the_rest_is_evaluated(tmp_path, expression):
    config = filled(tmp_path, f"A = <{{{{ {expression} }}}}>\nB = {{{{ n }}}}\n", VARIABLES)
    assert written(config) == ["A=<?>", "B=2"]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("A = {{ allow }} {{ hosts | join('+') }} {{ hosts | length }} {{ table.known }}\n",
         ["A=?, $(B) a+? 2 1"]),
        ("A = {{ 'x' ~ nope }} {{ secret is defined }} {{ looks_false }}\n", ["A=x? True False"]),
        ("{{ ansible_managed | comment }}\nA = {{ yes_ | ternary(1, nope) }}\n", ["A=1"]),
        ("{% if nope %}\nA = {{ n }}\n{% else %}\nB = 1\n{% endif %}\nC = 1\n", ["A?=2", "B?=1", "C=1"]),
        ("{% if no_ %}\nA = 1\n{% elif nope %}\nB = 1\n"
         "{% elif yes_ %}\nC = 1\n{% else %}\nD = 1\n{% endif %}\n",
         ["B?=1", "C?=1"]),
        ("{% if yes_ %}\nA = 1\n{% elif nope %}\nB = 1\n{% endif %}\n", ["A=1"]),
        ("{% if nope and no_ %}\nA = 1\n{% endif %}\n{% if not nope or yes_ %}\nB = 1\n{% endif %}\n",
         ["B=1"]),
        ("{% if nope is defined and nope %}\nA = 1\n{% endif %}\nB = 1\n", ["B=1"]),
        ("{% if nope %}A = {{ n }}{% endif %}\n\nB = 1\n", ["A?=2", "B=1"]),
        ("A = x {% if nope %}{{ n }}{% endif %} y\nB = 1\n", ["A=x ? y", "B=1"]),
        ("A = \\\n{% if nope %}\n y\n{% else %}\n z\n{% endif %}\nB = 1\n", ["A=?", "B=1"]),
        ("A = x{% if nope %},{% endif %}\n y\n", ["A=x? y"]),
        ("{% for a, b in nope %}\nA = {{ a }}{{ loop.index }}{{ n }}\n{% else %}\nB = 1\n{% endfor %}\n",
         ["A?=??2", "B?=1"]),
        ("{% for h in hosts %}\nH{{ loop.index }} = {{ h }}\n{% endfor %}\n", ["H1=a", "H2=?"]),
        ("{% for h in hosts if h != 'b' %}\nA = {{ h }}\n{% endfor %}\n", ["A?=?"]),
        ("{% for h in [1, 2] %}\n{% if nope %}\nA{{ loop.index }} = {{ h }}\n{% endif %}\n{% endfor %}\n",
         ["A1?=1", "A2?=2"]),
        ("{% set a = 1 %}\n{% if nope %}\n{% set a = 2 %}\nA = {{ a }}\n{% endif %}\nB = {{ a }}\n",
         ["A?=2", "B=?"]),
        ("{% set s = namespace(a=1) %}\n{% for h in nope %}{% set s.a = 2 %}{% endfor %}\nA = {{ s.a }}\n",
         ["A=?"]),
        ("{% set a = [] %}\n{% set b = [a] %}\n{% set _ = a.append(1) %}\nA = {{ a | length }} {{ b }}\n",
         ["A=? ?"]),
        ("{% do table.update(known=2) %}\nA = {{ table.known }}\n", ["A=?"]),
        ("{% macro m() %}\n{% if nope %}\nA = 1\n{% endif %}\n{% endmacro %}\n{{ m() }}\nB = 1\n",
         ["A?=1", "B=1"]),
        ("{% from 'absent.j2' import a %}\nA = {{ a.b | default(1) }} {{ n }}\n", ["A=? 2"]),
        ("{% if yes_ %}\r\nA = {{ n }}\r\n{% endif %}\r\nB = 1\r\n", ["A=2", "B=1"]),
    ],
)  # fmt: skip
def test_partly_known_templates(tmp_path, template, expected):
    config = filled(tmp_path, template, VARIABLES)
    assert (written(config), config.unread) == (expected, [])


def test_a_hole_is_named_by_the_tag_that_is_not_known(tmp_path):
    config = filled(tmp_path, "A = {{ allow }} {{ secret }}\n", VARIABLES)
    assert hole_labels(config.raw("A").text) == ["{{ ansible_fqdn }}", "{{ secret }}"]


@pytest.mark.parametrize(
    ("test", "variables", "value"),
    [
        ("in groups.gpu", "group_names: [gpu]", "True"),
        ("not in groups['gpu']", "group_names: [gpu]", "False"),
        ("in groups.get('cm', [])", "group_names: [gpu]", "False"),
        ("in groups[name] | default([])", "group_names: [gpu]\nname: gpu", "True"),
        ("in groups.all", "group_names: []", "True"),
        ("in groups.gpu", "inventory_hostname: a\ngroups: {gpu: [b]}", "False"),
        ("in groups.gpu", "", "?"),
        ("in groups[nope]", "group_names: [gpu]", "?"),
        ("in groups.gpu[:1]", "group_names: [gpu]", "?"),
    ],
)
def test_the_names_of_a_hosts_groups_say_which_it_is_in(tmp_path, test, variables, value):
    assert written(filled(tmp_path, f"A = {{{{ inventory_hostname {test} }}}}\n", variables)) == [
        f"A={value}"
    ]


def test_any_name_may_be_in_an_encrypted_file(tmp_path):
    vault = {"vault.yml": "$ANSIBLE_VAULT;1.1;AES256\n3031\n"}
    config = filled(tmp_path, "A = {{ n }} {{ a | d(1) }}\n", VARIABLES, vault, ("vars.yml", "vault.yml"))
    assert written(config) == ["A=2 ?"]


@pytest.mark.parametrize(
    ("printed", "word", "places"),
    [
        ("{% for a in [1, 2] %} {%- if a > 1 %}here{% endif %}{% endfor %} .", "here",
         [(TEMPLATE, 2, 42, "here")]),
        ("{{ text }}", "days", [("vars.yml", 1, 10, "days"), (TEMPLATE, 2, 5, "{{ text }}")]),
        ("{{ list | join }}", "two", [("vars.yml", 4, 5, "two"), (TEMPLATE, 2, 5, "{{ list | join }}")]),
        ("{{ text.split()[1] }}", "days",
         [("vars.yml", 1, 10, "days"), (TEMPLATE, 2, 5, "{{ text.split()[1] }}")]),
        ("{{ table.n * 100 }}", "700", [("vars.yml", 5, 12, "7"), (TEMPLATE, 2, 5, "{{ table.n * 100 }}")]),
        ("{{ table.flag }}", "True", [("vars.yml", 5, 21, "yes"), (TEMPLATE, 2, 5, "{{ table.flag }}")]),
        ("{{ a | d('own') }}", "own", [(TEMPLATE, 2, 15, "own"), (TEMPLATE, 2, 5, "{{ a | d('own') }}")]),
        ("{{ chain }}", "days",
         [("vars.yml", 1, 10, "days"), ("vars.yml", 6, 11, "{{ text }}"), (TEMPLATE, 2, 5, "{{ chain }}")]),
    ],
)  # fmt: skip
def test_origins(tmp_path, printed, word, places):
    variables = 'text: "3 days"\nlist:\n  - one\n  - two\ntable: {n: 7, flag: yes}\nchain: "> {{ text }}"\n'
    value = filled(tmp_path, f"#jinja2: lstrip_blocks: True\nA = {printed}\n", variables).value("A")
    start = value.text.index(word)
    assert list(map(place_of, value.span(start, start + len(word)).outwards)) == places


@pytest.mark.parametrize("name", ["part.j2", "shared/part.j2", "templates/part.j2"])
def test_an_included_file_keeps_its_lines(tmp_path, name):
    parts = dict.fromkeys(["templates/part.j2", "shared/part.j2"], "\nA = {{ n }}\n")
    config = filled(tmp_path, f"{{% include '{name}' %}}\n", VARIABLES, parts)
    assert (config.value("A").text, config.definition("A").span.line) == ("2", 2)


@pytest.mark.parametrize("name", ["../../outside.j2", "OUTSIDE", "link.j2", "absent.j2", "."])
def test_no_file_outside_the_tree_is_included(tmp_path, name):
    outside = tmp_path / "outside.j2"
    outside.write_text("A = 1\n")
    (tmp_path / "tree" / "templates").mkdir(parents=True)
    (tmp_path / "tree" / "templates" / "link.j2").symlink_to(outside)
    template = f"{{% include '{name.replace('OUTSIDE', str(outside))}' %}}\nB = 1\n"
    config = filled(tmp_path / "tree", template)
    assert (written(config), [each.span.line for each in config.unread]) == (["B=1"], [1])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{% for a in range(99999) %}{{ 'x' * 9999 }}{% endfor %}", "prints more than the limit of 4 MiB"),
        ("{{ 'x' * 10**10 }}", "builds a value larger"),
        ("{{ 10 ** (10 ** 10) }}", "builds a value larger"),
        ("{{ 'x' | center(10**10) }}", "builds a value larger"),
        ("{{ 'x'.ljust(10**10) }}", "builds a value larger"),
        ("{{ '%9999999999d' % 1 }}", "builds a value larger"),
        ("{{ '{:9999999999}'.format(1) }}", "builds a value larger"),
        ("{{ ('x' * 99999) | replace('x', 'x' * 99999) }}", "builds a value larger"),
        ("{% set s = namespace(a=[1]) %}{% for _ in range(99) %}{% set s.a = [s.a, s.a] %}{% endfor %}",
         "builds a value larger"),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "nests or calls itself too deeply"),
        ("{% include '50-site.conf.j2' %}", "nests or calls itself too deeply"),
    ],
)  # fmt: skip
def test_limits(tmp_path, line, cause):
    with pytest.raises(LimitError, match=f"^{TEMPLATE}:2: the template {cause}"):
        filled(tmp_path, f"A = 1\n{line}\n")


def test_the_limit_on_time(tmp_path, monkeypatch):
    ticks = iter(range(10**9))
    monkeypatch.setattr("time.process_time", lambda: next(ticks) / 100)
    endless = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
    with pytest.raises(LimitError, match=":2: the template takes longer than the limit of 10 seconds"):
        filled(tmp_path, f"A = 1\n{endless}\n")


@pytest.mark.parametrize(
    ("template", "variables", "message"),
    [
        ("A = 1\nB = {{ a b }}\n", "", f"{TEMPLATE}:2: is not a valid Jinja template: expected token"),
        ("A = 1\n\nB = {{ a ? }}\n", "", f"{TEMPLATE}:3: is not a valid Jinja template: unexpected char"),
        ("{% if a %}\n{% endfi %}\n", "", f"{TEMPLATE}:2: is not a valid Jinja template: .* 'endfi'"),
        ("A = {{ a }}\n", "b: 1\na: '{{ b }'\n", "vars.yml:2: is not a valid Jinja template"),
        ("#jinja2: trim: True\n", "", f"{TEMPLATE}:1: `trim: True` is no setting of Jinja"),
    ],
)
def test_what_jinja_refuses(tmp_path, template, variables, message):
    with pytest.raises(InputError, match=message):
        filled(tmp_path, template, variables)


@pytest.mark.parametrize(
    "line", ["{% for a in [1] %}{% break %}{% endfor %}", "{% set n.a = 1 %}", "{% extends 'absent' %}"]
)
def test_a_template_that_cannot_be_evaluated_says_so(tmp_path, line):
    config = filled(tmp_path, f"A = {{{{ n }}}}\n{line}\n", VARIABLES)
    unread = config.unread[0]
    assert (written(config), unread.span.line) == (["A=?"], 2)
    assert unread.reason.endswith("so this template is read without its variables")
