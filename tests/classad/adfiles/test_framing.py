import pytest

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.adfiles.reader import ads_in_text
from tests.classad.adfiles.reading import fixture, read_text

ONE, TWO = {"A": "1"}, {"A": "2"}


@pytest.mark.parametrize(
    "text",
    [
        "[A=1][A=2]",
        "{ [ A = 1; ], [ A = 2 ] }",
        "// two ads\n[\n  A = 1; // ]\n]\n/* [ */\n[\n  A = 0;\n  a =\n 2\n]\n",
        '[{"A":1},{"A":2}]',
        '[\n{"A":1}\n]\n-- Schedd: other\n[\n{"A":2}\n]',
        '{"A":1}{"A":2}',
        '<c><a n="A"><i>1</i></a></c><!-- next --><c><a n="A"><i> 2 </i></a></c>',
    ],
)
def test_layouts(text):
    assert read_text(text) == [ONE, TWO]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("[A=1]\n[A=3;\nB=+]\n[A=2]", "ads:3: this ad does not parse"),
        ("[A=1]\n[A=3\n[A=2]", "ads:2: this ad does not parse"),
        ("[A=1]\n[A=“x”]\n[A=2]", "ads:2: this ad has a curly quote"),
        ("[A=1]\nsome\nwords\n[A=2]", "ads:2: expected an ad that starts with `[`, found `some`"),
        ('{"A":1}\n{"A":\n3,}\n{"A":2}', "ads:3: this ad is not valid JSON"),
        ('{"A":1}\n{"A":"cu\n{"A":2}', "ads:2: this ad is not valid JSON: unterminated string"),
        ('{"A":1}\n{“A”:3}\n{"A":2}', "ads:2: this ad has a curly quote"),
        ('{"A":1}\n{"A":"\\/Expr(1+)\\/"}\n{"A":2}', "ads:2: the value of A does not parse"),
        ('{"A":1}\n{"A":"\\ud800"}\n{"A":2}', "ads:2: this ad has a \\u escape"),
        (
            '{"A":1}\n{"A":' + "[" * 9999 + "]" * 9999 + '}\n{"A":2}',
            "ads:2: this ad has arrays and objects nested deeper than the limit of 200",
        ),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_ad_spoils_no_other(text, fault):
    first, found, last = read_text(text)
    assert (first, last) == (ONE, TWO)
    assert found.startswith(fault)


@pytest.mark.parametrize(
    ("value", "cause"),
    [("<s>&other;</s>", "undefined entity"), ("<x/>", "not a ClassAd value"), ("", "with one value")],
)
def test_bad_xml(value, cause):
    fault, last = read_text(f'<c><a n="A">{value}</a></c>\n<c><a n="A"><i>2</i></a></c>')
    assert cause in fault
    assert last == TWO


@pytest.mark.parametrize("form", ["json", "jsonl", "xml", "new"])
def test_a_file_cut_inside_an_ad(form):
    text = fixture(form)
    whole, fault = read_text(text[: text.index("bob")])
    assert whole["ProcId"] == "0"
    assert "the file is truncated" in fault


@pytest.mark.parametrize("form", ["json", "xml", "new"])
def test_a_file_cut_between_ads(form):
    *ads, fault = read_text(fixture(form).rstrip().rpartition("\n")[0])
    assert len(ads) == 2
    assert "the file is truncated: it ends before the closing" in fault


def test_json_keeps_types_and_odd_names():
    (ad,) = read_text('{"R": 1.0, "I": 1, "S": "1", "N": {"a b": null}}')
    assert ad == {"R": "1.0", "I": "1", "S": '"1"', "N": "[ 'a b' = undefined ]"}


def test_only_escaped_slashes_mark_an_expression():
    text = r'{"A":"\/Expr(1+1)\/","Rank":"/Expr(1)/","C":"\/Expr(1)/","D":["/Expr(\"x\")\/"]}'
    wanted = {"A": "1 + 1", "Rank": '"/Expr(1)/"', "C": '"/Expr(1)/"', "D": r'{ "/Expr(\"x\")/" }'}
    assert read_text(text) == [wanted]


def test_a_mark_without_escapes_gets_a_notice():
    (record,) = ads_in_text('{"A":"/Expr(1)/"}', "ads", DEFAULT_VERSION)
    assert record.ad.text("A") == '"/Expr(1)/"'
    assert record.notice.startswith('ads:1: "/Expr(...)/" is read as text')


def test_an_ad_that_jq_has_rewritten_keeps_its_expressions():
    assert read_text('{"Requirements":"/Expr(x)/","A":"/Expr(y)/"}') == [{"Requirements": "x", "A": "y"}]


@pytest.mark.parametrize(
    ("members", "texts"),
    [
        ('"ClusterId": 7, "A": null, "B": true', {"clusterid": "7", "a": "undefined", "b": "true"}),
        ('"ClusterId": 7.0, "A": 1, "B": 1.0', {"clusterid": "7", "a": "1", "b": "1.0"}),
        ('"A": 1, "B": "1", "a": 2', {"clusterid": None, "a": "2", "b": '"1"'}),
        (r'"A": [1, "x"], "B": "\/Expr(A[0]+1)\/"', {"clusterid": None, "a": '{ 1,"x" }', "b": "A[0] + 1"}),
    ],
)
def test_json_values_become_classad_text(members, texts):
    [record] = ads_in_text(f"{{{members}}}", "ads", DEFAULT_VERSION)
    assert {key: record.ad.text(key) for key in texts} == texts


@pytest.mark.parametrize("value", [r'"\/Expr(1 +)\/"', r'[{"x": "\/Expr(1 +)\/"}]'])
def test_a_broken_json_expression_is_found_before_anyone_asks_for_it(value):
    [record] = ads_in_text(f'{{"A": 1, "Unread": {value}}}', "ads", DEFAULT_VERSION)
    assert "the value of Unread does not parse" in str(record.error)
