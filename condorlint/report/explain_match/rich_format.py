"""`explain-match` on a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from condorlint.catalog.version import Version
from condorlint.classad.unparser import unparse_value
from condorlint.classad.values import Unknown
from condorlint.dry_runs.matches import MatchResult
from condorlint.pool.knob_expression import KnobExpression
from condorlint.pool.negotiator.flat_levels import FlatLevelCause
from condorlint.pool.negotiator.knobs import PREEMPTION_REQUIREMENTS
from condorlint.pool.negotiator.matching import JobMatch
from condorlint.pool.negotiator.ranking import JOB_RANK
from condorlint.pool.negotiator.verdicts import MatchKind, MatchObstacle, Objection
from condorlint.report.certainty_rich import print_answers
from condorlint.report.daemons_note import daemons_note
from condorlint.report.explain_match.ranking_rich import level_key, ranking_table
from condorlint.report.explain_match.wording import NOT_SIMULATED, OBSTACLES, flat_message, level_name
from condorlint.report.formats import Display
from condorlint.report.safe_text import count
from condorlint.report.terminal import (
    BAD,
    CAUTION,
    CODE,
    DIM,
    GOOD,
    console_for,
    hanging,
    marked,
    plain,
    print_lines,
)
from condorlint.source.characters import shorten

_KINDS = {
    MatchKind.FREE: "free",
    MatchKind.RANK: "preemptible by rank",
    MatchKind.PRIORITY: "preemptible by priority",
}
_MAX_NAMES = 3
_MAX_VARIANTS = 4
_MAX_GROUPS = 12
_MAX_CLAUSE_CHARS = 300
_MAX_VALUE_CHARS = 60


def write(result: MatchResult, display: Display) -> None:
    console, version = console_for(display), result.basis.version
    width = console.width
    answers = (
        (each.certainty, match_lines(each, result.rank_knobs, version, width)) for each in result.matches
    )
    if print_answers(console, answers):
        print_lines(console, [Text()])
    policy = "the configuration" if result.slots_are_reconfigured else "the ads (see --reconfigure-slots)"
    footer = (
        f"{NOT_SIMULATED} Slot policy is from {policy}. As HTCondor {version}. {daemons_note(result.basis)}"
    )
    print_lines(console, hanging(Text(), plain(footer.strip(), DIM), width))


def match_lines(
    match: JobMatch, knobs: Mapping[str, KnobExpression], version: Version, width: int
) -> Iterator[Text]:
    yield from hanging(Text(), _headline(match), width, Text("    "))
    for flat in match.flat_levels:
        knob = knobs.get(flat.level)
        # A default or an absent rank that ties is no surprise; the key below the table says that it does.
        is_chosen = (
            flat.why is not FlatLevelCause.CONSTANT
            if flat.level == JOB_RANK
            else knob and knob.span.file.editable
        )
        if is_chosen and (flat.why is not FlatLevelCause.ALIKE or match.tied):
            yield from marked("!", CAUTION, flat_message(flat, version), width)
    for remark in match.remarks:
        place = f" ({remark.span.place})" if remark.span else ""
        yield from marked("!", BAD if remark.blocks else CAUTION, remark.message + place, width)
    if match.candidates:
        kinds = Counter(each.verdict.kind for each in match.candidates)
        tally = ", ".join(f"{kinds[kind]:,} {label}" for kind, label in _KINDS.items() if kinds[kind])
        title = f"{len(match.candidates):,} of {count(len(match.verdicts), 'slot')} could take it"
        yield from (Text(), *hanging(Text(), Text.assemble((title, "bold"), f": {tally}"), width))
        yield from (*ranking_table(match, version, width), Text(), *level_key(match, knobs, width))
    yield from _refusals(match, version, width)


def _headline(match: JobMatch) -> Text:
    job = plain(f"Job {match.id} of {match.submitter} ", "bold")
    is_certain = match.certainty.is_certain
    if match.slot is None:
        return Text.assemble(job, ("gets no slot", BAD) if is_certain else ("may get no slot", CAUTION))
    gets = "gets" if is_certain else "may get"
    if match.tied:
        how = (
            "free slots"
            if match.kind is MatchKind.FREE
            else f"slots, preempting by {match.kind and match.kind.value}"
        )
        return Text.assemble(job, (f"{gets} any of {len(match.tied):,} {how}: a tie", CAUTION))
    verdict = match.candidates[0].verdict
    victim = _some(verdict.evicts) if verdict.evicts else verdict.slot.holder
    how = (
        "which is free"
        if match.kind is MatchKind.FREE
        else f"preempting {victim} by {match.kind and match.kind.value}"
    )
    level = f"; {level_name(match.deciding_level)} decides" if match.deciding_level else ""
    return Text.assemble(job, plain(f"{gets} {match.slot}", GOOD), plain(f", {how}{level}"))


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MAX_NAMES:,} more" if len(names) > _MAX_NAMES else ""
    return ", ".join(names[:_MAX_NAMES]) + more


def _refusals(match: JobMatch, version: Version, width: int) -> Iterator[Text]:
    groups: dict[tuple[MatchObstacle, str], list[tuple[str, Objection]]] = {}
    for verdict in match.verdicts:
        for objection in verdict.objections:
            groups.setdefault((objection.obstacle, objection.clause), []).append(
                (verdict.slot.name, objection)
            )
    if not groups:
        return
    refused = len(match.verdicts) - len(match.candidates)
    yield from (Text(), Text(f"{refused:,} of {count(len(match.verdicts), 'slot')} cannot", "bold"))
    for members in sorted(groups.values(), key=len, reverse=True)[:_MAX_GROUPS]:
        yield from _group(members, version, width)
    if len(groups) > _MAX_GROUPS:
        yield Text(
            f"  and {count(len(groups) - _MAX_GROUPS, 'more clause')}; --format json lists them all", DIM
        )


def _group(members: Sequence[tuple[str, Objection]], version: Version, width: int) -> Iterator[Text]:
    first = members[0][1]
    words, scopes = OBSTACLES[first.obstacle]
    title = Text(f"{count(len({name for name, _ in members}), 'slot')} {words}")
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
        variants.setdefault(_facts(objection, version), []).append(name)
    for facts, names in sorted(variants.items(), key=lambda each: -len(each[1]))[:_MAX_VARIANTS]:
        body = Text.assemble(plain(facts and f"{facts}  "), plain(f"on {_some(names)}", DIM))
        yield from hanging(Text("    "), body, width, Text("      "))
    if len(variants) > _MAX_VARIANTS:
        yield Text(f"    and {count(len(variants) - _MAX_VARIANTS, 'more set')} of values", DIM)


def _facts(objection: Objection, version: Version) -> str:
    """Describe the values that the clause read, and its own value unless that is simply false."""
    values = [
        f"{name} = {shorten(unparse_value(value, version), _MAX_VALUE_CHARS)}"
        for name, value in objection.readings
    ]
    is_evident = objection.value is False or any(name == objection.clause for name, _ in objection.readings)
    result = "unknown" if isinstance(objection.value, Unknown) else unparse_value(objection.value, version)
    outcome = [] if is_evident else [f"so it is {result}" if values else f"it is {result}"]
    return ", ".join((*values, *outcome))
