"""`expect.accepted` and `expect.message`."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.config.configuration import Config
from condorlint.dry_runs.submissions import SubmitResult
from condorlint.policy_tests.expectations import Expectations
from condorlint.policy_tests.results import Failure


def verdict_failures(report: SubmitResult, expect: Expectations, config: Config) -> Iterator[Failure]:
    """Check the verdict on the one submission in `report`.

    A test that only asks about later steps, such as routing, expects the job to be accepted.
    """
    [submission] = report.submissions
    is_accepted, messages = submission.refusal is None, submission.messages
    doubts = submission.certainty
    said = "; ".join(dict.fromkeys(messages))
    wanted = expect.accepted if expect.is_about_submitting else True
    if wanted is not None and (not doubts.is_certain or is_accepted != wanted):
        actual = ": ".join(filter(None, (_verdict(is_accepted), said)))
        line = expect.table.line_of("accepted" if expect.is_about_submitting else None)
        yield Failure("accepted", line, _verdict(wanted), actual, report, doubts)
    elif expect.message is not None:
        part = _respaced(expect.message)
        is_met = any(part in _respaced(message) for message in messages)
        if not (doubts.is_certain and is_met):
            line, unknowns = expect.table.line_of("message"), doubts | config.unknowns.within(said)
            yield Failure("message", line, expect.message, said or "no message", report, unknowns)


def _verdict(is_accepted: bool) -> str:
    return "accepted" if is_accepted else "refused"


def _respaced(text: str) -> str:
    return " ".join(text.split())
