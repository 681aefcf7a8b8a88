"""The dates that every real job has, for a job ad that someone typed."""

from __future__ import annotations

from condorlint.catalog.attributes import seconds_kind
from condorlint.catalog.jobs import ACTIVE, IDLE, SUSPENDED
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.expression import try_to_parse
from condorlint.pool.ad_values import integer_in

_OF_A_RUN = ("JobCurrentStartDate", "ShadowBday", "JobCurrentStartExecutingDate")


def date_sketch(ad: Ad, evaluator: Evaluator, now: int) -> list[str]:
    """Fill in the dates that are missing, and return their names.

    A date such as `QDate = time() - 60` is fixed, so that it does not move on with the clock.
    """
    for name, text in list(ad.items()):
        node = try_to_parse(text, evaluator.version)[0] if seconds_kind(name) == "past" else None
        if node is not None and type(value := evaluator.evaluate(node, ad)) is int:
            ad.set(name, str(value))
    status = integer_in(ad, "JobStatus")
    together = ("EnteredCurrentStatus", *(_OF_A_RUN if status in ACTIVE else ()))
    waiting_since = integer_in(ad, "QDate", now) if status == IDLE else now
    start = next((integer_in(ad, name, now) for name in together if name in ad), waiting_since)
    usual = {**dict.fromkeys(("QDate", *together), start), "NumJobStarts": int(status in ACTIVE)}
    if status == SUSPENDED:
        usual["LastSuspensionTime"] = now
    missing = [name for name in usual if name not in ad]
    for name in missing:
        ad.set(name, str(usual[name]))
    return missing
