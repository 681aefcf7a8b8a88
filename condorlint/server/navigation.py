"""Hover, definitions, references and completion at a position."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from lsprotocol import types

from condorlint.dry_runs.knob_summaries import summary_of
from condorlint.model.editing.completions import CompletionKind, completions, word_before
from condorlint.model.editing.cursors import cursor_at
from condorlint.model.editing.mentions import NameMention, definitions_for, mention_at, mentions_like
from condorlint.project.affected import affected_sites
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace
from condorlint.report.safe_text import visible
from condorlint.report.show.markdown import knob_markdown, sites_markdown, variable_markdown
from condorlint.server.buffers import Buffer, Snapshot
from condorlint.source.files import Span

_KINDS = {
    CompletionKind.KNOB: types.CompletionItemKind.Property,
    CompletionKind.MACRO: types.CompletionItemKind.Variable,
    CompletionKind.TEMPLATE: types.CompletionItemKind.Module,
    CompletionKind.ATTRIBUTE: types.CompletionItemKind.Field,
    CompletionKind.FUNCTION: types.CompletionItemKind.Function,
    CompletionKind.KEYWORD: types.CompletionItemKind.Keyword,
    CompletionKind.ITEM: types.CompletionItemKind.Reference,
}


class Caret:
    """A position in an open file. Each answer joins those of all the sites that load the file."""

    def __init__(self, snapshot: Snapshot, buffer: Buffer, position: types.Position) -> None:
        request = snapshot.request(buffer)
        self._snapshot = snapshot
        self._positions = snapshot.positions(buffer)
        self._real_path = snapshot.real_path(buffer)
        self._offset = self._positions.offset(position)
        self._sites = list(affected_sites(Workspace(request), request.paths))

    @cached_property
    def _mentions(self) -> list[tuple[Site, NameMention]]:
        found = ((site, mention_at(site, self._real_path, self._offset)) for site in self._sites)
        return [(site, mention) for site, mention in found if mention is not None]

    def hover(self) -> types.Hover | None:
        if not self._mentions:
            return None
        text = sites_markdown((site.name, _described(site, mention)) for site, mention in self._mentions)
        content = types.MarkupContent(types.MarkupKind.Markdown, text)
        return types.Hover(content, self._snapshot.range(self._mentions[0][1].span))

    def definitions(self) -> list[types.Location]:
        return self._locations(span for pair in self._mentions for span in definitions_for(*pair))

    def references(self, *, with_definitions: bool) -> list[types.Location]:
        found = (each for pair in self._mentions for each in mentions_like(*pair))
        spans = [each.span for each in found if with_definitions or not each.defines]
        return self._locations(sorted(spans, key=lambda span: (span.path, span.start)))

    def _locations(self, spans: Iterable[Span]) -> list[types.Location]:
        distinct = dict.fromkeys(span.original for span in spans)
        return list(filter(None, map(self._snapshot.location, distinct)))

    def completions(self) -> types.CompletionList:
        items: dict[str, types.CompletionItem] = {}
        for site in self._sites:
            if cursor := cursor_at(site, self._real_path, self._offset):
                word = self._positions.range(self._offset - len(word_before(cursor)), self._offset)
                for name, kind, detail in completions(site, cursor):
                    edit, shown = types.TextEdit(word, name), visible(detail) or None
                    items.setdefault(
                        name, types.CompletionItem(name, kind=_KINDS[kind], detail=shown, text_edit=edit)
                    )
        # Only the names that hold the word so far are sent, so the editor must ask again as it changes.
        return types.CompletionList(is_incomplete=True, items=list(items.values()))


def _described(site: Site, mention: NameMention) -> str:
    if mention.script is None:
        return knob_markdown(summary_of(site, mention.name))
    return variable_markdown(mention.name, mention.script.title, definitions_for(site, mention))
