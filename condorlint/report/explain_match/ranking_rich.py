"""The table of a job's candidate slots through the negotiator's five levels."""

from __future__ import annotations

from collections.abc import Iterator

from rich.text import Text

from condorlint.catalog.version import Version
from condorlint.pool.negotiator.accounts import holder_of
from condorlint.pool.negotiator.matching import JobMatch
from condorlint.pool.negotiator.ranking import JOB_RANK, KIND, LEVELS, Candidate, Ranker, Score
from condorlint.pool.negotiator.verdicts import MatchKind
from condorlint.report.explain_match.wording import level_name, level_scopes, shown_value
from condorlint.report.safe_text import count
from condorlint.report.terminal import CAUTION, CODE, DIM, GOOD, hanging, plain
from condorlint.source.characters import shorten

_HEADINGS = ("1 pre", "2 job", "3 post", "4 kind", "5 preempt")
_KEY_ROW = "  {:28}{:13}{:13}"
_MAX_ROWS = 10
_MAX_CELL_CHARS = 14
_MIN_NAME_CHARS = 12


def ranking_table(match: JobMatch, version: Version, width: int) -> Iterator[Text]:
    """`*` marks the level that decided, and `<` the one at which each other slot falls behind."""
    shown = match.candidates[:_MAX_ROWS]
    headings = [
        Text(f"{heading}*", GOOD) if level == match.deciding_level else Text(f"{heading} ", DIM)
        for level, heading in zip(LEVELS, _HEADINGS)
    ]
    rows = [headings, *(list(_cells(each, shown[0], version)) for each in shown)]
    sizes = [max(cell.cell_len for cell in column) for column in zip(*rows)]
    room = max(width - sum(sizes) - len(sizes) - 3, _MIN_NAME_CHARS)
    names = [Text("slot", DIM), *(plain(shorten(each.verdict.slot.name, room)) for each in shown)]
    name_size = max(name.cell_len for name in names)
    holders = [Text("held by", DIM), *(plain(holder_of(each.verdict.slot.ad) or "", DIM) for each in shown)]
    has_holders = any(holders[1:]) and name_size + max(each.cell_len for each in holders) + 1 <= room
    winners = len(match.best)
    for index, (name, row, holder) in enumerate(zip(names, rows, holders)):
        sign = ("=" if winners > 1 else ">") if 0 < index <= winners else " "
        line = Text.assemble((f"{sign} ", GOOD), name, " " * (name_size - name.cell_len + 1))
        for cell, size in zip(row, sizes):
            line.append(Text.assemble(" " * (size - cell.cell_len + 1), cell))
        line.append(Text.assemble(" ", holder if has_holders else ""))
        line.rstrip()
        yield line
    if rest := match.candidates[_MAX_ROWS:]:
        yield Text(f"  and {count(len(rest), 'more slot')}; --format json lists them all", DIM)
    if any(each.differs_at(shown[0]) for each in shown):
        decided = "* the level that decided   " if match.deciding_level else ""
        yield Text(f"  {decided}< where a slot falls behind the best", DIM)


def _cells(candidate: Candidate, best: Candidate, version: Version) -> Iterator[Text]:
    loses_at = candidate.differs_at(best)
    for level, score in zip(LEVELS, candidate.scores):
        text = shorten(_cell_text(level, score, candidate.verdict.kind, version), _MAX_CELL_CHARS)
        yield plain(f"{text}<", CAUTION) if level == loses_at else plain(f"{text} ")


def _cell_text(level: str, score: Score, kind: MatchKind | None, version: Version) -> str:
    if score.value is None:
        return kind.value if kind and level == KIND else "-"
    return shown_value(score.number if isinstance(score.value, (int, float)) else score.value, version)


def level_key(match: JobMatch, ranker: Ranker, width: int) -> Iterator[Text]:
    """Each level's expression, and what MY and TARGET are in it."""
    flat = {each.level for each in match.flat_levels}
    yield Text(_KEY_ROW.format("level", "MY", "TARGET").rstrip(), DIM)
    for number, level in enumerate(LEVELS, 1):
        knob = ranker.knobs.get(level)
        is_written = knob is not None and knob.span.file.editable
        scopes = level_scopes(level)
        state = "" if is_written or level in (JOB_RANK, KIND) else "default" if knob else "empty"
        facts = ", ".join(filter(None, (state, "same for all" * (level in flat))))
        row = Text(_KEY_ROW.format(f"{number} {level_name(level)}", *(scopes or ("", ""))))
        line = Text.assemble(row, (facts if scopes else "free, rank, priority", DIM))
        line.rstrip()
        yield line
        if knob is not None and is_written:
            yield from _expression(knob.text.text, knob.span.place, width)
        elif level == JOB_RANK and (rank := match.request.text(level)) not in (None, "0.0"):
            yield from _expression(rank or "", "", width)


def _expression(text: str, place: str, width: int) -> list[Text]:
    body = Text.assemble(plain(shorten(text, 3 * width), CODE), plain(f"  {place}", DIM))
    return hanging(Text("      "), body, width)
