from condorlint.source.holes import has_hole
from condorlint.transform.problems import Cause, Outcome
from condorlint.transform.survey import survey
from tests.loading import config_of
from tests.transform.transforms import parsed


def surveyed(text, earlier=""):
    return survey(parsed(text), config_of("N = 3\n"), [parsed(earlier)])


def test_every_arm_is_looked_at():
    found = surveyed("if false\nSET A (\nelif N > 1\nCOPY A 1x\nelse\nSET A= 1\nDELETE /(/\nSET B\nendif")
    assert [problem[:2] for problem in found.problems] == [
        (Cause.INVALID_EXPRESSION, Outcome.LINE_SKIPPED),
        (Cause.INVALID_CONDITION, Outcome.JOB_FAILS),
        (Cause.INVALID_NAME, Outcome.LINE_SKIPPED),
        (Cause.STRAY_SEPARATOR, Outcome.LINE_SKIPPED),
        (Cause.INVALID_REGEX, Outcome.LINE_SKIPPED),
        (Cause.MISSING_ARGUMENT, Outcome.JOB_FAILS),
    ]


def test_text_that_evalset_ignores_can_be_found():
    (reading,) = surveyed('q = "gpu"\nEVALSET A "$(q)"').readings
    assert reading.value.text[reading.node.end :] == 'gpu""'


def test_what_differs_between_jobs_is_unknown():
    uses = "".join(f"SET A $({name})\n" for name in ("a", "b", "c", "MY.X", "N"))
    found = surveyed("if defined MY.X\na = 1\nendif\nEVALMACRO b 1\n" + uses, earlier="c = 1")
    assert [has_hole(reading.value.text) for reading in found.readings[1:]] == [True] * 4 + [False]
    assert found.problems == []
