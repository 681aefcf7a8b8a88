import pytest

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.map_files.fields import FieldForm
from condorlint.classad.map_files.parser import KeyMode, MapFault, ParsedMap
from condorlint.source.reading import decode
from condorlint.source.traced import Traced


def parsed(data, mode=KeyMode.HASH_KEYS, **options):
    file = decode(data if isinstance(data, bytes) else data.encode(), "map")
    return ParsedMap(Traced.of_file(file), DEFAULT_VERSION, mode, file=file, **options)


def test_each_field_has_its_span():
    whole = parsed('  # note\n\n ssl  /a\\/b c/i\t"x y" # why\n')
    [entry] = whole.entries
    fields = (entry.method, entry.principal, entry.result)
    assert [(each.text, each.span.text, each.span.line) for each in fields] == [
        ("ssl", "ssl", 3),
        ("a/b c", "/a\\/b c/i", 3),
        ("x y", '"x y"', 3),
    ]
    assert (entry.principal.form, entry.principal.options, entry.ignored.text) == (
        FieldForm.SLASHED,
        "i",
        "# why",
    )
    assert [each.text for each in whole.comments] == ["# note"]


@pytest.mark.parametrize(
    ("text", "fault", "marked"),
    [
        ("SSL ann\n", MapFault.TOO_FEW_FIELDS, "SSL ann"),
        ('SSL "ann x\n', MapFault.UNCLOSED_FIELD, '"ann x'),
        ("SSL /ann x\n", MapFault.UNCLOSED_FIELD, "/ann x"),
        ("SSL /(/ x\n", MapFault.INVALID_PATTERN, "/(/"),
        ("@include\n", MapFault.INCLUDE_WITHOUT_PATH, "@include"),
        ("\ufeffSSL ann x\n", MapFault.BYTE_ORDER_MARK, "SSL"),
    ],
)
def test_a_dropped_line_is_a_problem_and_the_rest_loads(text, fault, marked):
    whole = parsed(text + "FS bob robert\n")
    assert [(each.fault, each.span.text) for each in whole.problems] == [(fault, marked)]
    assert whole.entries[-1].result.text == "robert"


def test_an_included_file_cannot_include():
    assert parsed("@include more").items[0].path.text == "more"
    nested = parsed("@include more", is_included=True)
    assert (nested.items, [each.fault for each in nested.problems]) == ([], [MapFault.NESTED_INCLUDE])


def test_a_file_in_utf_16_has_no_lines():
    whole = parsed("FS bob robert\n".encode("utf-16"))
    assert (whole.items, [each.fault for each in whole.problems]) == ([], [MapFault.UTF_16])
