"""The table of a job's candidate slots through the negotiator's five levels."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from condorlint.catalog.version import Version
from condorlint.classad.values import Unknown
from condorlint.pool.knob_expression import KnobExpression
from condorlint.pool.negotiator.matching import JobMatch
from condorlint.pool.negotiator.ranking import JOB_RANK, KIND, LEVELS, Candidate, Score
from condorlint.pool.negotiator.verdicts import MatchKind
from condorlint.report.columns_rich import aligned
from condorlint.report.explain_match.wording import level_name, level_scopes, shown_value
from condorlint.report.terminal import CAUTION, CODE, DIM, GOOD, hanging, plain
from condorlint.source.characters import shorten
from condorlint.source.wording import count

_HEADINGS = ("1 pre", "2 job", "3 post", "4 kind", "5 preempt")
_KEY_ROW = "  {:28}{:13}{:13}"
_MAX_ROWS = 10
_MAX_CELL_CHARS = 14
_MIN_NAME_CHARS = 12


def ranking_table(match: JobMatch, version: Version, width: int) -> Iterator[Text]:
    """Draw the best candidates. `*` marks the level that decided, and `<` where a slot falls behind."""
    shown = match.details.candidates[:_MAX_ROWS]
    scores = aligned([_headings(match), *(list(_cells(each, shown[0], version)) for each in shown)], 0, " ")
    room = max(width - scores[0].cell_len - 4, _MIN_NAME_CHARS)
    names = [Text("slot", DIM), *(plain(shorten(each.verdict.slot.name, room)) for each in shown)]
    name_size = max(name.cell_len for name in names)
    holders = _holders(shown, room - name_size - 1)
    winners = len(match.best)
    for index, (name, score, holder) in enumerate(zip(names, scores, holders)):
        sign = ("=" if winners > 1 else ">") if 0 < index <= winners else " "
        line = Text.assemble(
            (f"{sign} ", GOOD), name, " " * (name_size - name.cell_len + 2), score, " ", holder
        )
        line.rstrip()
        yield line
    yield from _legend(match, shown)


def _headings(match: JobMatch) -> list[Text]:
    return [
        Text(f"{heading}*", GOOD) if level == match.deciding_level else Text(f"{heading} ", DIM)
        for level, heading in zip(LEVELS, _HEADINGS)
    ]


def _holders(shown: Sequence[Candidate], room: int) -> list[Text]:
    """Return the column of holders with its heading. It is blank if no slot is held or it does not fit."""
    column = [Text("held by", DIM), *(plain(each.verdict.slot.holder or "", DIM) for each in shown)]
    if any(column[1:]) and max(each.cell_len for each in column) <= room:
        return column
    return [Text() for _ in column]


def _legend(match: JobMatch, shown: Sequence[Candidate]) -> Iterator[Text]:
    if hidden := len(match.details.candidates) - len(shown):
        yield Text(f"  and {count(hidden, 'more slot')}; --format json lists them all", DIM)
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
    if isinstance(score.value, Unknown):
        return "unknown"
    return shown_value(score.number if isinstance(score.value, (int, float)) else score.value, version)


def level_key(match: JobMatch, knobs: Mapping[str, KnobExpression], width: int) -> Iterator[Text]:
    """Draw each level's expression, and say which ads are MY and TARGET in it."""
    flat = {each.level for each in match.details.flat_levels}
    yield Text(_KEY_ROW.format("level", "MY", "TARGET").rstrip(), DIM)
    for number, level in enumerate(LEVELS, 1):
        knob = knobs.get(level)
        is_written = knob is not None and knob.span.file.editable
        scopes = level_scopes(level)
        state = "" if is_written or level in (JOB_RANK, KIND) else "default" if knob else "empty"
        facts = ", ".join(filter(None, (state, "same for all" if level in flat else "")))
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
