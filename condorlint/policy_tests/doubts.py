"""Which unknown values a test's answer depends on.

An unknown that only ends up in the value of an attribute casts doubt on that attribute alone.
"""

from __future__ import annotations

from collections.abc import Iterable

from condorlint.classad.ad import Ad
from condorlint.classad.values import Unknown
from condorlint.config.configuration import Config
from condorlint.dry_runs.route_runs import RouteRun
from condorlint.pool.router.explanation import Poll
from condorlint.pool.router.hooks import TRANSLATE
from condorlint.pool.submit.submission import Submission
from condorlint.source.holes import hole_labels


def unread_doubts(*configs: Config) -> list[str]:
    """List the unread sources, which could change anything. A complete configuration has none."""
    unread = (each for config in configs if not config.is_complete for each in config.unread)
    return list(dict.fromkeys(f"the unread `{each.name}`" for each in unread))


def table_doubts(run: RouteRun) -> list[str]:
    """List the unknowns that could add routes or transforms. Others are listed with the jobs they affect."""
    config = run.config
    elsewhere = {
        *(route.span for route in run.table.routes),
        *(each.span for each in config.unread),
        config.value("CLASSAD_USER_LIBS").span(),
    }
    return [*unread_doubts(config), *(each.text for each in run.table.caveats if each.span not in elsewhere)]


def poll_doubts(poll: Poll) -> list[str]:
    result = poll.result
    findings = [
        *(finding for _, finding in poll.unmet),
        *(finding for each in poll.tried for finding in (each.first_stage, each.second_stage)),
    ]
    deciding = [x for each in findings if isinstance(each.verdict, Unknown) for x in each.verdict.reasons]
    labels = [*result.unknowns, *(result.route.unknowns if result.route else ())]
    return _beyond_values(labels, [result.ad] if result.ad else [], deciding)


def hook_doubts(poll: Poll) -> list[str]:
    return [f"what {hook.knob} makes of the job" for hook in poll.hooks if hook.event == TRANSLATE]


def submission_doubts(submission: Submission) -> list[str]:
    return submission.certainty.depends_on


def _beyond_values(labels: list[str], ads: Iterable[Ad], deciding: Iterable[str]) -> list[str]:
    if not labels:
        return []
    in_values = {label for ad in ads for _, text in ad.items() for label in hole_labels(text)}
    harmless = in_values.difference(deciding)
    return [label for label in dict.fromkeys(labels) if label not in harmless]
