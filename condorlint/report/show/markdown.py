"""A knob in Markdown, for an editor's hover. Users' text is always set as code, so it stays text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from condorlint.dry_runs.knob_history import DefinitionFate
from condorlint.dry_runs.knob_summaries import KnobSummary
from condorlint.report.safe_text import fence_for, markdown_code, visible
from condorlint.source.files import Span

_MAX_VALUE_CHARS = 2_000
_MAX_PLACES = 8


def knob_markdown(summary: KnobSummary) -> str:
    history, value = summary.history, summary.value
    if history.winner is None:
        heading = f"{_code(history.name)} is not defined{'' if history.certainty.is_certain else ' in view'}."
    elif value and "\n" in value:
        heading = _code_block(f"{history.name} @=end\n{value}\n@end")
    else:
        heading = _code_block(f"{history.name} = {value or ''}".rstrip())
    return "\n".join([heading, "", *(f"- {fact}" for fact in _facts(summary))]).rstrip()


def _facts(summary: KnobSummary) -> Iterator[str]:
    history = summary.history
    records = [each for each in reversed(history.records) if each.definition.span.file.editable]
    if history.winner is not None:
        span = history.winner.span
        yield f"{'Set at' if span.file.editable else 'From'} {_code(span.place)}"
    others = [each for each in records if each.fate is not DefinitionFate.WINS]
    yield from (
        f"Also at {_code(each.definition.span.place)}: {each.fate.value}" for each in others[:_MAX_PLACES]
    )
    if summary.default is not None:
        yield f"Default: {_code(summary.default)}"
    elif summary.type is not None:
        yield "No default"
    if summary.type is not None:
        least, most = summary.limits
        limits = [
            f"{word} {limit}" for word, limit in (("at least", least), ("at most", most)) if limit is not None
        ]
        yield f"Type: {', '.join([summary.type, *limits])}"
    if summary.needs_restart:
        yield "A change needs a restart"
    yield from (f"Depends on: {_code(text)}" for text in history.certainty.depends_on[:_MAX_PLACES])


def variable_markdown(name: str, script: str, places: Sequence[Span]) -> str:
    lines = (
        f"- {_code(span.place)}: {_code(span.file.line_span(span.line).text.strip())}"
        for span in places[:_MAX_PLACES]
    )
    return "\n".join([f"{_code(name)} is a variable of {_code(script)}.", "", *lines]).rstrip()


def sites_markdown(texts: Iterable[tuple[str | None, str]]) -> str:
    """Join what each site says. Sites are named only if they differ."""
    by_text: dict[str, list[str]] = {}
    for site, text in texts:
        by_text.setdefault(text, []).extend([_code(site)] if site else [])
    return "\n\n---\n\n".join(
        f"In {', '.join(sites)}:\n\n{text}" if sites and len(by_text) > 1 else text
        for text, sites in by_text.items()
    )


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_VALUE_CHARS else f"{text[:_MAX_VALUE_CHARS]} ..."


def _code(text: str) -> str:
    return markdown_code(visible(_shortened(text)))


def _code_block(text: str) -> str:
    text = "\n".join(map(visible, _shortened(text).split("\n")))
    return f"{fence_for(text, 3)}\n{text}\n{fence_for(text, 3)}"
