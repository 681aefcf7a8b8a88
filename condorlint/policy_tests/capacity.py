"""`expect.slots` and `expect.quota`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.classad.parser import plain_value
from condorlint.config.configuration import Config
from condorlint.dry_runs.group_shares import GroupsResult
from condorlint.dry_runs.slot_listing import ListedSlot, SlotsResult
from condorlint.policy_tests.capacity_expectations import ExpectedQuota, SlotValues
from condorlint.policy_tests.results import Failure
from condorlint.policy_tests.values import is_same_expression, spelt
from condorlint.pool.groups.division import GroupRow
from condorlint.pool.startd.faults import figure
from condorlint.pool.startd.layout import StartdState
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind
from condorlint.source.suggestions import did_you_mean
from condorlint.source.wording import count

_GIVE_IT = "give the test `cores` or `slots-file`"
_NO_SIZE = Certainty.of([Doubt(DoubtKind.UNKNOWN_VALUE, "the size of the pool", None, _GIVE_IT)])
_PRINTED = 0.005001  # Quotas are compared to the two decimals that `groups` prints.


def layout_failures(
    found: SlotsResult, wanted: Sequence[SlotValues], line: int, config: Config
) -> Iterator[Failure]:
    """A layout with a fault fails whatever is expected, unless that is no slot at all."""
    slots, layout = found.slots, found.layout
    actual = (
        count(len(slots), "slot")
        if layout.state is StartdState.STARTS
        else f"the startd {layout.state.value}"
    )
    if layout.faults and wanted:
        actual += f": {layout.faults[0].cause}"
    if len(slots) != len(wanted) or (layout.faults and wanted) or not found.certainty.is_certain:
        yield Failure("slots", line, count(len(wanted), "slot"), actual, found, found.certainty)
        return
    for slot, values in zip(slots, wanted):
        if failures := list(_attribute_failures(slot, values, line, found, config)):
            yield from failures
            return


def _attribute_failures(
    listed: ListedSlot, values: SlotValues, line: int, found: SlotsResult, config: Config
) -> Iterator[Failure]:
    ad = listed.slot.ad
    for name, value in values.items():
        text = ad.text(name)
        doubts = config.unknowns.within(text or "")
        if not (doubts.is_certain and _is_met(text, value, config)):
            expected = spelt(value)
            advice = did_you_mean(name, listed.known) if text is None else ""
            actual = f"{'no such attribute' if text is None else text} in slot {listed.laid.slot_id}"
            yield Failure(f"slots.{name}", line, expected, actual, found, doubts, advice)


def _is_met(text: str | None, value: object, config: Config) -> bool:
    """Text may be the attribute's string, or its expression. `false` also accepts its absence."""
    if text is None:
        return value is False
    if isinstance(value, str) and is_same_expression(value, text, config.version):
        return True
    held = plain_value(text)
    return held == value and isinstance(held, bool) == isinstance(value, bool)


def quota_failures(
    found: GroupsResult, wanted: Sequence[ExpectedQuota], of_size: Certainty
) -> Iterator[Failure]:
    tree = found.tree
    rows = {row.group: row for row in (found.division.rows if found.division else ())}
    for each in wanted:
        group, advice, doubts = tree.get(each.group), "", tree.shared_certainty
        actual: float | None = None
        unit = "%" if each.is_percentage else ""
        if found.division is None:
            words = f"the negotiator exits: {tree.refusals[0].cause}"
        elif group is None:
            words, advice = "no such group", did_you_mean(each.group, (one.name for one in tree.groups))
        else:
            actual = _quota(rows[group], found.division.size, each.is_percentage)
            is_sized = actual is not None and (
                found.division.size is not None or tree.oversubscribes or each.is_percentage
            )
            doubts = tree.certainty_of(group) | of_size | (CERTAIN if is_sized else _NO_SIZE)
            words = "not known" if actual is None else figure(actual) + unit
        if actual is None or abs(actual - each.number) > _PRINTED or not doubts.is_certain:
            expected = figure(each.number) + unit
            yield Failure(f"quota.{each.group}", each.line, expected, words, found, doubts, advice)


def _quota(row: GroupRow, size: float | None, as_percentage: bool) -> float | None:
    """Return a quota as `groups` shows it, or None if that needs the pool's size."""
    if not as_percentage:
        return row.whole_quota
    if size and row.whole_quota is not None:
        return 100 * row.whole_quota / size
    return None if row.share.cores else 100 * row.share.fraction
