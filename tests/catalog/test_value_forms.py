import pytest

from condorlint.catalog.tables import read_table
from condorlint.catalog.value_forms import value_form
from condorlint.catalog.version import DEFAULT_VERSION


@pytest.mark.parametrize(
    ("name", "outcome", "is_refusal"),
    [
        ("NUM_SLOTS_TYPE_1", "the startd exits", True),
        ("STARTD_CRON_GPU_PERIOD", "the job is never run", True),
        ("SCHEDD_DEBUG", "the flag is ignored", False),
    ],
)
def test_what_a_bad_value_does(name, outcome, is_refusal):
    form = value_form(name, DEFAULT_VERSION)
    assert (form.outcome, form.is_refusal) == (outcome, is_refusal)


def test_every_form_has_a_known_reaction():
    rows = read_table("value_forms.tsv")
    assert {reaction for _, form, _, reaction, _ in rows if form != "none"} == {"refusal", "fallback"}
