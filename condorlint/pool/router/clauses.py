"""The clauses that decide a condition, remembered from job to job."""

from __future__ import annotations

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.explain import Clause, deciding_clauses
from condorlint.classad.parser import plain_value
from condorlint.classad.tree import Node
from condorlint.transform.memo import Memo

_BYTES_PER_CLAUSE = 500


class DecidingClauses:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._memo: Memo[tuple[Clause, ...]] = Memo()

    def of(self, node: Node, job: Ad, against: Ad | None = None) -> list[Clause]:
        """Return the clauses that keep `node` from being true. The job is MY, or the TARGET of `against`."""
        clauses = self._memo.find((node, against), job.text)
        if clauses is None:
            ads = (job, None) if against is None else (against, job)
            clauses = tuple(deciding_clauses(self._evaluator, node, *ads))
            trace = self._evaluator.trace(node, *ads)
            names = dict.fromkeys(name for _, name in trace.reads)
            # A clause can show the value of an expression that its verdict never needed.
            are_plain = all(plain_value(text) is not None for text in filter(None, map(job.text, names)))
            if trace.repeatable and are_plain:
                self._memo.keep((node, against), names, job.text, clauses, _BYTES_PER_CLAUSE * len(clauses))
        return list(clauses)
