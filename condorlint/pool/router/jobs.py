"""Reading a job's own attributes."""

from __future__ import annotations

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import plain_value
from condorlint.classad.tree import Reference
from condorlint.classad.values import UNDEFINED, Value


def value_in(job: Ad, name: str, evaluator: Evaluator) -> Value:
    text = job.text(name)
    if text is None:
        return UNDEFINED
    plain = plain_value(text)
    return evaluator.evaluate(Reference(0, 0, name), job) if plain is None else plain


def job_id(job: Ad, evaluator: Evaluator) -> str:
    """`ClusterId.ProcId`, with `?` for one that is not a number."""
    cluster, proc = value_in(job, "ClusterId", evaluator), value_in(job, "ProcId", evaluator)
    return f"{cluster if type(cluster) is int else '?'}.{proc if type(proc) is int else '?'}"
