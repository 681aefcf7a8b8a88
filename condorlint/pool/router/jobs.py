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
    values = (value_in(job, name, evaluator) for name in ("ClusterId", "ProcId"))
    return ".".join([str(value) if type(value) is int else "?" for value in values])
