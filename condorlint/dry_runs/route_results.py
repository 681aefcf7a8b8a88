"""The result of the `explain-route` dry-run."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from condorlint.classad.tree import Scope
from condorlint.dry_runs.basis import ConfigBasis
from condorlint.dry_runs.pool_ads import AdLog
from condorlint.dry_runs.route_folding import PackagedWork
from condorlint.dry_runs.route_slots import SlotFate, SlotOutcome
from condorlint.dry_runs.submissions import SubmitResult
from condorlint.pool.delivery import Delivery, Destination
from condorlint.pool.knob_expression import KnobExpression
from condorlint.pool.router.explanation import Poll
from condorlint.pool.router.resources import JobResources
from condorlint.pool.router.settling import PollEnding, PollSequence
from condorlint.pool.router.table import Route, RouteTable
from condorlint.pool.router.tally import JobCounts, RouteTally
from condorlint.pool.submit.submission import Submission
from condorlint.source.certainty import Certainty


class PrintedValues(NamedTuple):
    """A poll's values, spelt as `condor_q -long` prints them."""

    ad: dict[str, str] | None  # the routed job
    edits: list[tuple[str | None, str | None]]  # the old and the new value of each edit


class ExplainedPoll(NamedTuple):
    poll: Poll
    remarks: dict[int, str]  # advice on surprising edits, by index into `poll.edits`
    printed: PrintedValues | None  # only with `JobDetail.PRINTED_ADS`
    packaged: PackagedWork  # empty with `JobDetail.PRINTED_ADS`, which folds nothing


class ExplainedJob(NamedTuple):
    id: str
    first: ExplainedPoll
    later_polls: list[ExplainedPoll]  # only after an edit in place
    ending: PollEnding
    certainty: Certainty  # of all its steps
    delivery: Delivery  # of what the last poll makes
    resources: JobResources | None  # of the routed job, as its new schedd leaves it
    replaced: JobResources  # what the job had asked for, where the routed job asks for something else
    slot: SlotOutcome | None

    @property
    def last(self) -> ExplainedPoll:
        return self.later_polls[-1] if self.later_polls else self.first


class JobOutcome(NamedTuple):
    id: str
    polls: PollSequence
    delivery: Delivery
    slot: SlotOutcome | None
    certainty: Certainty  # of all these


class RoutedAdFile:
    """The file that the routed ads are written to."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.ad_count = 0
        self.left_out: dict[str, None] = {}  # attributes that could not be read back from the file


class RoutingResult(NamedTuple):
    """The jobs are in just one of `tally`, `outcomes` and `explained`.

    The last two are streams, which can be read only once. `ads` and `output` are complete when they end.
    """

    basis: ConfigBasis
    table: RouteTable
    ads: AdLog
    output: RoutedAdFile | None
    taken_as_full: list[Route]  # by --full
    scope_advice: Mapping[tuple[Route, Scope], str]  # for routes whose requirements use `MY.` or `TARGET.`
    destination: Destination
    tally: RouteTally | None = None
    without_room: Collection[Route] = ()  # the routes that are full when `tally` has counted every job
    outcomes: Iterable[JobOutcome] = ()
    explained: Iterable[ExplainedJob] = ()
    submitted: SubmitResult | None = None  # if the jobs come from a submit file; a refused one gives none
    rank_knobs: Mapping[str, KnobExpression] | None = None  # the negotiator's; None unless slots are given
    slot_counts: JobCounts[tuple[Route, SlotFate]] | None = None  # goes with `tally`

    @property
    def refused(self) -> Submission | None:
        """The submission, if it does not get into the router's queue."""
        return None if self.submitted is None else self.submitted.refused
