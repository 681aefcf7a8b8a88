"""Comparing the attributes of an ad, and knobs, with what a test expects."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.catalog.knobs import split_prefix
from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.parser import ParseError, expression_of, parse
from condorlint.classad.values import UNDEFINED
from condorlint.config.configuration import Config
from condorlint.config.layout_keys import form_of, key_of
from condorlint.config.numbers import read_boolean, read_real
from condorlint.dry_runs.knob_history import history_of, show_knobs
from condorlint.policy_tests.capacity_expectations import Scalar
from condorlint.policy_tests.expectations import Expectations, Expected
from condorlint.policy_tests.results import Evidence, Failure
from condorlint.source.certainty import Certainty
from condorlint.source.errors import InputError
from condorlint.source.suggestions import did_you_mean

_ABSENT = "no such attribute"
_UNDEFINED = "not defined"


def spelt(value: Scalar) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


class AttributeCheck:
    def __init__(self, expect: Expectations, config: Config) -> None:
        self._config = config
        self._version = config.version
        self._wanted = [(each, self._key_of(each, expect.table.file.path)) for each in expect.attributes]

    def _key_of(self, expected: Expected, path: str) -> object:
        if expected.value is False:
            return tree.loose_shape(tree.Literal(0, 0, UNDEFINED))  # which a schedd leaves for a removed one
        try:
            return tree.loose_shape(parse(spelt(expected.value).strip(), self._version))
        except ParseError as error:
            advice = f"a string needs its own quotes, as in {expected.name} = '\"text\"'"
            cause = f"the value of `{expected.name}` is not a ClassAd expression: {error.message}; {advice}"
            raise InputError(cause, path, expected.line) from None

    def failures(self, ad: Ad, evidence: Evidence, of_ad: Certainty) -> Iterator[Failure]:
        """Check the ad's attributes. An unknown that lands in one of them casts doubt on that one alone."""
        for (name, value, line), key in self._wanted:
            text = ad.text(name)
            doubts = of_ad | self._config.unknowns.within(text or "")
            is_met = value is False if text is None else _shape_of(text, self._version) == key
            if not (doubts.is_certain and is_met):
                expected = _ABSENT if value is False else spelt(value)
                advice = "" if is_met else _attribute_advice(name, value, ad)
                yield Failure(f"attributes.{name}", line, expected, text or _ABSENT, evidence, doubts, advice)


def _shape_of(text: str, version: Version) -> object:
    try:
        return tree.loose_shape(expression_of(text, version))
    except ParseError:
        return text


def is_same_expression(one: str, other: str, version: Version) -> bool:
    return _shape_of(one, version) == _shape_of(other, version)


def _attribute_advice(name: str, value: Scalar, ad: Ad) -> str:
    text = ad.text(name)
    if text is None:
        return did_you_mean(name, (each for each, _ in ad.items()))
    if value is False and text.lower() == "false":
        return 'a bare false means that the attribute is absent; write "false" for the value'
    return f"a string needs its own quotes: '{text}'" if text == f'"{value}"' else ""


def knob_failures(config: Config, knobs: Sequence[Expected]) -> Iterator[Failure]:
    for name, value, line in knobs:
        history = history_of(config, name)
        doubts = config.doubts.general | history.certainty
        if not doubts.is_certain or not _knob_is(name, history.value or "", value, config.version):
            expected, actual = spelt(value) or _UNDEFINED, history.value or _UNDEFINED
            yield Failure(f"knobs.{name}", line, expected, actual, show_knobs(config, [name]), doubts)


def _knob_is(name: str, text: str, value: Scalar, version: Version) -> bool:
    """Whether `text` has the expected value. It is read as a daemon would, so `72 * 3600` is 259200."""
    if isinstance(value, str):
        form = form_of(split_prefix(name.upper())[1])
        return key_of(text, form) == key_of(value.strip(), form)
    if not text:
        return value is False
    return (read_boolean if isinstance(value, bool) else read_real)(text, version) == value
