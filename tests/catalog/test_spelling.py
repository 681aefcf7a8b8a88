import pytest

from condorlint.catalog.knobs import find_knob, knob_names
from condorlint.catalog.spelling import SpellingSlip, mistaken_names, spelling_guesses
from condorlint.catalog.version import DEFAULT_VERSION, parse_version


def best(name, version=DEFAULT_VERSION):
    return next((guess[:2] for guess in spelling_guesses(name, version)), None)


@pytest.mark.parametrize(
    ("name", "meant", "slip"),
    [
        ("DEAMON_LIST", "DAEMON_LIST", SpellingSlip.LETTERS),
        ("PREMPT", "PREEMPT", SpellingSlip.LETTERS),
        ("MAX_JOB_RETIREMENT_TIME", "MAXJOBRETIREMENTTIME", SpellingSlip.LETTERS),
        ("DEFAULT_PRIORITY_FACTOR", "DEFAULT_PRIO_FACTOR", SpellingSlip.LETTERS),
        ("SLOT_TYPE1", "SLOT_TYPE_1", SpellingSlip.LETTERS),
        ("SLOT_1_USER", "SLOT1_USER", SpellingSlip.LETTERS),
        ("STARTD_CRON_X_ARGUMENTS", "STARTD_CRON_X_ARGS", SpellingSlip.LETTERS),
        ("SCHEDD_MAX_LOG", "MAX_SCHEDD_LOG", SpellingSlip.ORDER),
        ("GROUP_DYNAMIC_QUOTA_G", "GROUP_QUOTA_DYNAMIC_G", SpellingSlip.ORDER),
        ("CGROUP_MEMORY_LIMIT", "CGROUP_MEMORY_LIMIT_POLICY", SpellingSlip.DROPPED_WORD),
        ("CLASSAD_USER_MAP_NAMES", "<SUBSYS>_CLASSAD_USER_MAP_NAMES", SpellingSlip.DROPPED_WORD),
        ("MAX_SCHEDD_LOG_SIZE", "MAX_SCHEDD_LOG", SpellingSlip.ADDED_WORD),
    ],
)
def test_finds_the_knob_that_was_meant(name, meant, slip):
    assert best(name) == (meant, slip)


@pytest.mark.parametrize("name", ["APEL_OUTPUT_DIR", "RACK", "_", "__X__", "7", "MAX_" * 500])
def test_names_far_from_any_knob_have_no_guess(name):
    assert best(name) is None


def test_only_knobs_of_the_version_are_suggested():
    assert best("SYSTEM_MAX_RELEASE") == ("SYSTEM_MAX_RELEASES", SpellingSlip.LETTERS)
    assert best("SYSTEM_MAX_RELEASE", parse_version("23.0")) is None


def test_a_doubled_letter_or_swapped_words_lead_back_to_any_knob():
    names = [name for name in knob_names() if "_" in name and find_knob(name).read_in(DEFAULT_VERSION)]
    for name in names[::25]:
        words = name.split("_")
        longest = max(words, key=len)
        for slipped in (name.replace(longest, longest[0] + longest, 1), "_".join(reversed(words))):
            assert name in [guess.name for guess in spelling_guesses(slipped, DEFAULT_VERSION)], slipped


def test_mistaken_names_lead_to_knobs_that_are_read():
    for wrong, right in mistaken_names().items():
        assert not find_knob(wrong).read_in(DEFAULT_VERSION)
        assert find_knob(right).read_in(DEFAULT_VERSION)
