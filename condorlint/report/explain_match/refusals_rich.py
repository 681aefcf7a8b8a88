"""The slots that cannot take a job, grouped by the clause that fails."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from rich.text import Text

from condorlint.catalog.version import Version
from condorlint.pool.negotiator.knobs import PREEMPTION_REQUIREMENTS
from condorlint.pool.negotiator.verdicts import MatchObstacle, Objection, SlotVerdict
from condorlint.report.explain_match.wording import OBSTACLES, objection_facts, resource_noun
from condorlint.report.terminal import CODE, DIM, hanging, plain
from condorlint.source.characters import shorten
from condorlint.source.wording import count, first_few

NAMED_SLOTS = 3
_MAX_VARIANTS = 4
_MAX_GROUPS = 12
_MAX_CLAUSE_CHARS = 300


def refusal_lines(verdicts: Sequence[SlotVerdict], version: Version, width: int) -> Iterator[Text]:
    groups: dict[tuple[MatchObstacle, str, bool], list[tuple[str, Objection]]] = {}
    for verdict in verdicts:
        for each in _each_shortage_once(verdict.objections):
            key = (each.obstacle, each.clause, each.resource is None)
            groups.setdefault(key, []).append((verdict.slot.name, each))
    if not groups:
        return
    refused = sum(each.kind is None for each in verdicts)
    yield from (Text(), Text(f"{refused:,} of {count(len(verdicts), 'slot')} cannot take it now", "bold"))
    for members in sorted(groups.values(), key=_weight, reverse=True)[:_MAX_GROUPS]:
        yield from _group(members, version, width)
    if len(groups) > _MAX_GROUPS:
        yield Text(
            f"  and {count(len(groups) - _MAX_GROUPS, 'more clause')}; --format json lists them all", DIM
        )


def _weight(members: Sequence[tuple[str, Objection]]) -> tuple[bool, int]:
    """A limit or a quota comes first, since it is all that keeps the job from its slots."""
    return members[0][1].obstacle in (MatchObstacle.CONCURRENCY_LIMIT, MatchObstacle.GROUP_QUOTA), len(
        members
    )


def _each_shortage_once(objections: Sequence[Objection]) -> Iterable[Objection]:
    """Both sides test for a shortage. The job's clause is kept, since it is the plainer one."""
    return {
        each.resource.lower() if each.resource else index: each for index, each in enumerate(objections)
    }.values()


def _group(members: Sequence[tuple[str, Objection]], version: Version, width: int) -> Iterator[Text]:
    first = members[0][1]
    words, scopes = OBSTACLES[first.obstacle]
    if first.resource:
        words = f"short of {resource_noun(first.resource)}"
    title = plain(f"{count(len({name for name, _ in members}), 'slot')} {words}")
    yield from hanging(Text("  "), title, width, Text("    "))
    if first.clause:
        yield from hanging(
            Text("    "), plain(shorten(first.clause, _MAX_CLAUSE_CHARS), CODE), width, Text("      ")
        )
    is_default = first.holder == PREEMPTION_REQUIREMENTS and first.span is None
    place = "by default" if is_default else first.span.place if first.span else ""
    where = ", ".join(filter(None, (first.holder, place)))
    parts = (where and f"in {where}", scopes and f"MY = {scopes[0]}, TARGET = {scopes[1]}")
    if context := "; ".join(filter(None, parts)):
        yield from hanging(Text("    "), plain(context, DIM), width, Text("      "))
    variants: dict[str, list[str]] = {}
    for name, objection in members:
        variants.setdefault(objection_facts(objection, version), []).append(name)
    for facts, names in sorted(variants.items(), key=lambda each: -len(each[1]))[:_MAX_VARIANTS]:
        body = Text.assemble(plain(facts and f"{facts}  "), plain(f"on {first_few(names, NAMED_SLOTS)}", DIM))
        yield from hanging(Text("    "), body, width, Text("      "))
    if len(variants) > _MAX_VARIANTS:
        yield Text(f"    and {count(len(variants) - _MAX_VARIANTS, 'more set')} of values", DIM)
