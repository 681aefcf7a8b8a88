import time
from contextlib import suppress
from itertools import product
from threading import Thread
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condorlint.classad import patterns
from condorlint.classad.patterns import compile_pattern, why_invalid
from condorlint.classad.pcre.scanner import PatternError, UnsupportedPattern
from condorlint.source.errors import LimitError
from condorlint.source.holes import hole


@pytest.mark.parametrize(
    ("text", "options", "subject", "matched"),
    [
        ("[[:alpha:]]+", "", "12abé", "ab"),
        ("[[:^upper:]]", "i", "a1", "1"),
        ("[]a-]+", "", "x]-a", "]-a"),
        (r"[^\d\s]", "", "1 b", "b"),
        (r"\Qa.b\E+", "", "axb a.bb", "a.bb"),
        (r"\x61\141\o{141}\cI\e", "", "aaa\t\x1b", "aaa\t\x1b"),
        (r"\h\R", "", " \r\n", " \r\n"),
        (r"\p{Lu}\PL", "", "aB1", "B1"),
        ("^..$", "", "é", "é"),
        ("É", "i", "é", None),
        (r"a\Z", "", "a\n", "a"),
        (r"a\z", "", "a\n", None),
        ("^b$", "m", "a\nb\nc", "b"),
        ("a.b", "s", "a\nb", "a\nb"),
        ("a b # comment", "x", "ab", "ab"),
        ("a+", "U", "aa", "a"),
        ("a(?i)b", "", "Ab aB", "aB"),
        ("(a(?i)b)c", "", "aBC", None),
        ("a{e<=1}", "", "b a{e<=1}", "a{e<=1}"),
        ("a{2}b{,1}c{1,}", "", "aacc", "aacc"),
        (r"(?<n>a|b)\k<n>\g{-1}", "", "abbb", "bbb"),
        ("(a|b)(?1)", "", "ab", "ab"),
        ("(a)?(?(1)b|c)", "", "c", "c"),
        (r"(?<=a)b\Kc", "", "abc", "c"),
        ("[[:<:]]b", "", "ab", None),
    ],
)
def test_matching(text, options, subject, matched):
    match = compile_pattern(text, options).search(subject)
    assert (match and match.groups[0]) == matched


def test_groups_end_at_the_last_one_that_took_part():
    assert compile_pattern("(a)|(b)|(c)").search("éb") == (2, 3, ("b", "", "b"))


@pytest.mark.parametrize(
    "text",
    [
        *("*.edu", "a**", "a{2}{3}", "^*", "a{2,1}", "a{65536}", "(", ")", "[a", "[z-a]", r"[\d-x]", "\\"),
        *("[:alpha:]", "[[:letter:]]", r"\y", r"\2(a)", r"\x{100}", "(?<=a*)b", "(?<n>a)(?<n>b)", "(?z)"),
        *(r"(?=\Ka)", "(?:ab){10000}"),
        pytest.param("(" * 251 + ")" * 251, id="deep"),
    ],
)
def test_what_pcre_refuses(text):
    with pytest.raises(PatternError):
        compile_pattern(text)


@pytest.mark.parametrize("text", ["(*UTF)a", "a(?R)?", "(?|(a)|(b))(?1)", r"\p{Greek}", hole("$(X)")])
def test_what_cannot_be_told(text):
    with pytest.raises(UnsupportedPattern):
        compile_pattern(text)


def test_a_slow_match_is_refused(monkeypatch):
    monkeypatch.setattr(patterns, "MAX_REGEX_SECONDS", 0.05)
    with pytest.raises(LimitError, match="takes longer"):
        compile_pattern("(a|aa)+$").search("a" * 100 + "b")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("ab1é()[]{}?*+|^$\\.-:,<>=!'&#gkpxQEPRi", max_size=10))
def test_any_text_is_a_pattern_or_is_refused(text):
    with suppress(PatternError, UnsupportedPattern):
        match = compile_pattern(text).search("ab1")
        assert match is None or match.groups[0] in "ab1"


def test_the_quick_verdict_on_a_pattern_is_that_of_compiling_it():
    pieces = ["a", " ", "*", "?", "(", ")", "[a-z]", "[z-a]", "[", "^", "|", "\\d", "\\"]
    for text in map("".join, product(pieces, repeat=3)):
        for options in ("", "x"):
            if why_invalid(text, options) is None:
                with suppress(UnsupportedPattern):
                    compile_pattern(text, options)
            else:
                with pytest.raises(PatternError):
                    compile_pattern(text, options)


def test_a_match_is_not_charged_for_the_work_of_other_threads():
    def work():
        while time.thread_time() < 0.1:
            pass

    def search_while_another_thread_works(subject, start, timeout):
        other = Thread(target=work)
        other.start()
        other.join()

    charged = []
    patterns.Pattern(SimpleNamespace(search=search_while_another_thread_works)).search("a", charged.append)
    assert charged[0] < 0.05 * patterns._STEPS_PER_SECOND
