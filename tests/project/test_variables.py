import pytest

from condorlint.source.errors import InputError
from tests.filling import filled, place_of

TEMPLATE = "A = {{ a.b[1] }}\nB = {{ text }}\nC = {{ a.c }}\n"
YAML = '# text: no\na:\n  b: [1, 25]\n  c: true\ntext: "say \\"hi\\" now"\n'
FORMS = {
    "vars.yml": (YAML, (3, 10), (5, 19)),
    "all": ("\ufeff---\r\n" + YAML.replace(": t", ":\tt").replace("\n", "\r\n"), (4, 10), (6, 19)),
    "block.yaml": ('a: &x !unsafe {b: [1, 25], c: on}\ntext: >- # now\n  say "hi"\n  now\n', (1, 23), (4, 3)),
    "vars.json": ('{"a": {"b": [1,\n\t25], "c": true},\n "text": "say \\"hi\\" now"}', (2, 2), (3, 22)),
    "vars.toml": ("# b = 2\ntext = 'say \"hi\" now'\n[a]\nc = true\nb = [1, # one\n  25]\n", (6, 3), (2, 18)),
    "dotted.toml": ("a.c = true\ntext = '''\nsay \"hi\" now'''\na.b = [1, 25]\n", (4, 11), (3, 10)),
}


@pytest.mark.parametrize("name", FORMS)
def test_values_and_their_places(tmp_path, name):
    text, number, word = FORMS[name]
    config = filled(tmp_path, TEMPLATE, text, names=(name,))
    assert [config.value(knob).text for knob in "ABC"] == ["25", 'say "hi" now', "True"]
    assert place_of(config.value("A").span()) == (name, *number, "25")
    assert place_of(config.value("B").span(9)) == (name, *word, "now")


def test_later_files_replace_whole_variables_and_folders_are_read_in_order(tmp_path):
    others = {
        "all/1.yml": "a: {y: 2}\nb: 2\n",
        "all/2/x.json": '{"b": 3}',
        "all/3.md": "b: 4",
        "all/4.yml": "",
    }
    template = "A = {{ a.x | d(0) }} {{ a.y }} {{ b }} {{ c }}\n"
    config = filled(tmp_path, template, "a: {x: 1}\nc: '{{ b }}'\n", others, ("vars.yml", "all"))
    assert config.value("A").text == "0 2 3 3"


def test_a_link_in_a_folder_may_not_leave_the_tree(tmp_path):
    (tmp_path / "outside.yml").write_text("a: 1\n")
    (tmp_path / "tree" / "all").mkdir(parents=True)
    (tmp_path / "tree" / "all" / "link.yml").symlink_to(tmp_path / "outside.yml")
    with pytest.raises(InputError, match=r"all/link.yml: links to a file outside the tree"):
        filled(tmp_path / "tree", "A = 1\n", names=("vars.yml", "all"))


ALIASES = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(40))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("v.yml", "a: 1\nb: [1\nc: 2\n", ":3: is not valid YAML: while parsing a flow sequence at line 2"),
        ("v.yml", "a:\n\tb: 1\n", ":2: is not valid YAML: the line is indented with a tab"),
        ("v.yml", "a: 1\nb: {{ a }}\n",
         ":2: is not valid YAML: a value that starts with a Jinja tag must be"),
        ("v.yml", "a: 1\nb: {{ a }} x\n",
         ":2: is not valid YAML: a value that starts with a Jinja tag must be"),
        ("v.yml", "a: 1\nb: !isUndefined(X)\n",
         ":2: is not valid YAML: `!isUndefined(X)` is read as an unknown"),
        ("v.yml", "a: !!python/name:os.getcwd\n",
         ":1: is not valid YAML: `!!python/name:os.getcwd` is read as"),
        ("v.yml", "a: 1\nb: 2025-02-30\n", ":2: is not valid YAML: `2025-02-30` is no valid timestamp"),
        ("v.yml", "a: 1\n---\nb: 2\n", ":2: is not valid YAML: expected a single document"),
        ("v.yml", "é: 1\nb: \x07\n", ":2: is not valid YAML: it holds the character U+0007"),
        ("v.yml", b"a: 1\nb: caf\xe9\n", ":2: holds the byte 0xE9, which is not UTF-8"),
        ("v.yml", "a:\u00a01\nb: 2\n", ":1: is not valid YAML: the line holds a no-break space"),
        ("v.yml", "a: 1\nb: @x\n", ":2: is not valid YAML: a value that starts with @ must be in quotes"),
        ("v.yml", "- a\n", ":1: holds a list, not variables"),
        ("v.yml", "a=1\n", ":1: holds one value, not variables"),
        ("v.yml", "a: &a [*a]\n", ": nests too deeply, or holds itself"),
        ("v.yml", "a: " + "[" * 900 + "]" * 900, ": nests too deeply, or holds itself"),
        ("v.yml", ALIASES, ": holds more than the limit of 1,000,000 values"),
        ("v.json", '{"a": 1,\n}', ":2: is not valid JSON: "),
        ("v.toml", "a = 1\nb = x\n", ":2: is not valid TOML: "),
    ],
    ids=lambda value: value[:30],
)  # fmt: skip
def test_bad_files_name_the_line_and_the_cause(tmp_path, name, text, message):
    with pytest.raises(InputError) as raised:
        filled(tmp_path, "A = 1\n", text, names=(name,))
    assert str(raised.value).startswith(name + message)
