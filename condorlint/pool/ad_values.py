"""Reading the value of one attribute of an ad."""

from __future__ import annotations

import re
from functools import lru_cache

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import plain_value
from condorlint.classad.tree import Reference
from condorlint.classad.values import UNDEFINED, Scalar, Value

_plain_value = lru_cache(maxsize=1024)(plain_value)  # Thousands of slots have the same few states.
_PLAIN_ID = re.compile(r"[1-9][0-9]{0,17}\.(?:0|[1-9][0-9]{0,17})")


def literal_in(ad: Ad, name: str) -> Scalar | None:
    """The value of an attribute that daemons write as a plain literal; None if it is absent or is not one."""
    text = ad.text(name)
    return None if text is None else _plain_value(text)


def string_in(ad: Ad, name: str) -> str | None:
    value = literal_in(ad, name)
    return value if isinstance(value, str) else None


def number_in(ad: Ad, name: str) -> float | None:
    value = literal_in(ad, name)
    return value if isinstance(value, (int, float)) else None


def integer_in(ad: Ad, name: str, default: int = 0) -> int:
    number = number_in(ad, name)
    return int(number) if number is not None and abs(number) < 2**63 else default


def value_in(job: Ad, name: str, evaluator: Evaluator) -> Value:
    text = job.text(name)
    if text is None:
        return UNDEFINED
    plain = plain_value(text)
    return evaluator.evaluate(Reference(0, 0, name), job) if plain is None else plain


def job_id(job: Ad, evaluator: Evaluator) -> str:
    """`ClusterId.ProcId`, with `?` for one that is not a number."""
    written = f"{job.text('ClusterId')}.{job.text('ProcId')}"
    if _PLAIN_ID.fullmatch(written):  # as nearly every job has
        return written
    cluster, proc = value_in(job, "ClusterId", evaluator), value_in(job, "ProcId", evaluator)
    return f"{cluster if type(cluster) is int else '?'}.{proc if type(proc) is int else '?'}"
