import pytest

from condorlint.catalog.version import DEFAULT_VERSION as VERSION
from condorlint.classad.parser import ParseError, parse
from condorlint.source.holes import hole


def error_in(text):
    with pytest.raises(ParseError) as caught:
        parse(text, VERSION)
    return caught.value


# The marks enclose what the error points at.
@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("‹›", "expected an expression, found nothing"),
        ("a ‹&&›", "expected a value after `&&`, found the end of the expression"),
        ("a && ‹||› b", "expected a value after `&&`, found `||`"),
        ("‹&&› a", "expected a value, found `&&`"),
        ("a ‹b›", "expected an operator or the end of the expression, found `b`"),
        ("f(a ‹b›)", "expected an operator, `,` or `)`, found `b`"),
        ("(a ‹b›)", "expected an operator or `)`, found `b`"),
        ("{1,‹}›", "expected a value after `,`, found `}`"),
        ("[a‹]›", "expected `=` after `a`, found `]`"),
        ("[a = 1 ‹b› = 2]", "expected an operator, `;` or `]`, found `b`"),
        ("[‹1› = 2]", "expected an attribute name after `[`, found `1`"),
        ("a‹.›", "expected an attribute name after `.`"),
        ("‹(›a && (b)", "this `(` is never closed: expected `)`, found the end of the expression"),
        ("‹(›a]", "this `(` is never closed: expected `)`, found `]`"),
        ("a‹)›", "this `)` closes nothing"),
        ("(a ‹?› b)", "this `?` has no second branch: expected `:`, found `)`"),
        ("a ? b && ‹:› c", "HTCondor silently drops the unfinished branch"),
        ('a == ‹"›abc', "this string is never closed"),
        ("a ‹/*› b", "this comment is never closed"),
        ("a ‹=› 1", "a single `=` does not compare"),
        ("a ‹=>› 1", "write `>=`"),
        ("a ‹<>› 1", "write `!=`"),
        ("a ‹===› 1", "write `=?=`"),
        ("a ‹**› 2", "write `pow(a, b)`"),
        ("a ‹AND› b", "`AND` is not an operator: write `&&`"),
        ("a is ‹not› undefined", "`is not` is not an operator: write `isnt`"),
        ("a && ‹not› b", "write `!`"),
        ("a ?: ‹!›b", "put it in parentheses"),
        ("a > ‹4G›", "`4G` has a unit suffix"),
        ("a > ‹1.5 GiB›", "has a unit suffix"),
        ("‹010›", "leading zero"),
        ("‹0x1F›", "hexadecimal"),
        ("‹5.›", "expected a digit after the point"),
        ("a ‹#› note", "`#` does not start a comment"),
        ("a == ‹$›(X)", "no macro is expanded here"),
        ("a == ‹“›x”", "curly quote"),
        ("a ‹–› 1", "typographic dash"),
        ("a‹\xa0›> 1", "no-break space (U+00A0)"),
        ("a ‹\udce9›", "the byte 0xE9"),
        ('‹absTime("soon")›', "cannot read this time"),
    ],
)
def test_wording_and_place(marked, message):
    text = marked.replace("‹", "").replace("›", "")
    error = error_in(text)
    assert message in error.message
    assert f"{text[: error.start]}‹{text[error.start : error.end]}›{text[error.end :]}" == marked


def test_a_fault_beside_a_hole_is_marked():
    error = error_in(f"a {hole('$ENV(REST)')}")
    assert error.beside_hole
    assert error.message.endswith("found `$ENV(REST)`")
    assert not error_in(f"{hole('$ENV(A)')} && b c").beside_hole
