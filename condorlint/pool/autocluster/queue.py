"""Sorting a stream of jobs into autoclusters. Memory grows with the autoclusters, not with the jobs.

Text is compared, so `1024` and `512 * 2` make two autoclusters. Rounding starts from `<Attr>_RAW` where a
job has it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Optional

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.classad.parser import ParseError, expression_of, plain_value
from condorlint.classad.tree import Literal
from condorlint.classad.unparser import unparse
from condorlint.classad.values import UNDEFINED
from condorlint.pool.autocluster.expansion import AddedAttribute, expand_attribute_list
from condorlint.pool.submit.rounding import RAW, RoundingRule, is_roundable, rounded_text

Text = Optional[str]  # None for an attribute that the job lacks
Signature = tuple[Text, ...]

_CACHE_CHARS = 8_000_000
_MAX_PLANS = 2_000
_PLANS_PER_OUTLINE = 8
_CONSTANT = ""


class Autocluster:
    __slots__ = ("first", "jobs", "layout", "signature", "size")

    def __init__(self, layout: AttributeSet, signature: Signature, first: str, keep_jobs: bool) -> None:
        self.layout = layout
        self.signature = signature
        self.first = first  # the id of its first job
        self.size = 0
        self.jobs: list[str] | None = [] if keep_jobs else None

    def values(self) -> dict[str, Text]:
        """Return the text that its jobs have for each significant attribute, by lower-case name."""
        return dict(zip(self.layout.keys, self.signature))


class AttributeSet:
    """One value of AutoClusterAttrs, with the autoclusters that have it."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self.keys = tuple(names)
        self.names = tuple(names.values())
        self.clusters: dict[Signature, Autocluster] = {}


class _Plan(NamedTuple):
    """The significant attributes of one job, kept for reuse by jobs that have the same expressions."""

    layout: AttributeSet
    # The names beyond the base list that the expansion looked up, with those of `layout` first.
    further: tuple[str, ...]
    outline: Signature  # the outline of the job's text for each of `further`


class _Readings(dict[Text, Text]):
    """A bounded cache of what HTCondor prints for each text or, with `outlines`, of each text's outline.

    An outline is the text itself, except that all constants share one, because no constant makes a
    further name significant.
    """

    def __init__(self, version: Version, *, outlines: bool) -> None:
        self._version = version
        self._outlines = outlines
        self._chars = 0

    def __missing__(self, text: Text) -> Text:
        self._chars += len(text or "") + 100
        if self._chars > _CACHE_CHARS:
            self.clear()
            self._chars = 0
        reading = self[text] = None if text is None else self._read(text)
        return reading

    def _read(self, text: str) -> str:
        if type(plain_value(text)) in (int, str):
            return _CONSTANT if self._outlines else text
        try:
            node = expression_of(text, self._version)
        except ParseError:
            return text
        if self._outlines:
            return _CONSTANT if isinstance(node, Literal) and node.value is not UNDEFINED else text
        return unparse(node)


class ClusteredQueue:
    def __init__(
        self,
        base: Mapping[str, str],
        version: Version,
        *,
        rounding: Mapping[str, RoundingRule] | None = None,
        keep_jobs: bool = True,
    ) -> None:
        """`base` is the schedd's list, by lower-case name. `rounding` is applied to each job first."""
        self.size = 0
        self.clusters: list[Autocluster] = []  # in order of first job
        self.examples: dict[
            str, tuple[str, AddedAttribute]
        ] = {}  # each name beyond `base`, and a job that adds it
        self._base = dict(base)
        self._base_keys = tuple(base)
        self._version = version
        self._rounding = rounding or {}
        self._keep_jobs = keep_jobs
        self._layouts: dict[tuple[str, ...], AttributeSet] = {}
        self._plans: dict[Signature, list[_Plan]] = {}
        self._printed = _Readings(version, outlines=False).__getitem__
        self._outline = _Readings(version, outlines=True).__getitem__

    @property
    def layouts(self) -> list[AttributeSet]:
        return list(self._layouts.values())

    def add(self, job_id: str, ad: Ad) -> None:
        layout, texts = self._read(job_id, ad)
        if self._rounding:
            texts = list(self._rounded(layout, texts, ad))
        signature = tuple(map(self._printed, texts))
        cluster = layout.clusters.get(signature)
        if cluster is None:
            cluster = layout.clusters[signature] = Autocluster(layout, signature, job_id, self._keep_jobs)
            self.clusters.append(cluster)
        cluster.size += 1
        self.size += 1
        if cluster.jobs is not None:
            cluster.jobs.append(job_id)

    def _read(self, job_id: str, ad: Ad) -> tuple[AttributeSet, list[Text]]:
        """The job's layout, and its text for each name in that."""
        texts = ad.texts(self._base_keys)
        if len(self._plans) > _MAX_PLANS:
            self._plans.clear()
        plans = self._plans.setdefault(tuple(map(self._outline, texts)), [])
        for plan in plans:
            further = ad.texts(plan.further)
            if tuple(map(self._outline, further)) == plan.outline:
                break
        else:
            plan = self._plan(job_id, ad)
            plans[:] = [plan, *plans[: _PLANS_PER_OUTLINE - 1]]
            further = ad.texts(plan.further)
        return plan.layout, [*texts, *further][: len(plan.layout.keys)]

    def _plan(self, job_id: str, ad: Ad) -> _Plan:
        expansion = expand_attribute_list(self._base, ad, self._version)
        added = {key: expansion.added[key].name for key in sorted(expansion.added) if key not in self._base}
        keys = tuple(added)
        if keys not in self._layouts:
            self._layouts[keys] = AttributeSet({**self._base, **added})
            for key in keys:
                self.examples.setdefault(key, (job_id, expansion.added[key]))
        further = (*keys, *expansion.looked_up.difference(self._base, keys))
        return _Plan(self._layouts[keys], further, tuple(self._outline(ad.text(key)) for key in further))

    def _rounded(self, layout: AttributeSet, texts: list[Text], ad: Ad) -> Iterator[Text]:
        for key, text in zip(layout.keys, texts):
            rule = self._rounding.get(key)
            if rule is None or text is None or not is_roundable(text, self._version):
                yield text
            else:
                given = ad.text(key + RAW) or text
                yield rounded_text(rule, given, self._version) or given
