"""Template tags in a host file. They are masked while it is read, and rendered in its blocks."""

from __future__ import annotations

import re
from bisect import bisect_right

from condorlint.config.embedding.escapes import replaced, without
from condorlint.config.embedding.writes import Guard
from condorlint.config.templating.languages import JINJA
from condorlint.config.templating.layout import OPENINGS
from condorlint.config.templating.rendering import render_rest
from condorlint.config.templating.tags import Tag, TagRole, tags_in
from condorlint.source.files import SourceFile, Span
from condorlint.source.traced import Traced

# Characters for private use, which every host language takes as part of a word.
MASK, LINE_MASK = "\ue000", "\ue001"  # the second is for tags that print whole lines, or nothing
_DROPPED = "\ue002"
_LINE_OF_TAGS = re.compile(rf"(?m)^[ \t]*{MASK}[{MASK} \t]*$")
_MASKED = re.compile(f"[{MASK}{LINE_MASK}]+")
_MAX_GUARDS = 20


class HostTemplate:
    """The tags of a host file, which has none if `language` is None."""

    def __init__(self, host: SourceFile, language: str | None) -> None:
        self._host = host
        self._language = language
        # A shell's `${#name}` starts no comment of Jinja's.
        tags = [] if language is None else list(tags_in(host.text.replace("${#", "${ "), language))
        self._tags = tags
        self._starts = [tag.start for tag in tags]
        self._guards = [(), *_guards_after(host, tags)]

    @property
    def is_ansibles(self) -> bool:
        """Whether each value may be filled by itself, and not the whole file before it is read."""
        return self._language in (JINJA, None) and self._host.path.endswith((".yml", ".yaml"))

    def masked(self) -> Traced:
        """Return the host's text with each character of a tag masked, and with plain line ends."""
        text, parts, settled = self._host.text, [], 0
        for tag in self._tags:
            if tag.start >= settled:
                parts += [text[settled : tag.start], self._mask_of(tag) * (tag.end - tag.start)]
                settled = tag.end
        masked = "".join([*parts, text[settled:]]).replace("\r\n", f"{_DROPPED}\n")
        whole = Traced.at(Span(self._host, 0, len(text)), masked)
        plain = without(whole, _DROPPED)
        return Traced(
            _LINE_OF_TAGS.sub(lambda line: line[0].replace(MASK, LINE_MASK), plain.text), plain.segments
        )

    def _mask_of(self, tag: Tag) -> str:
        text = self._host.text
        if tag.end - tag.start == 1:
            return _DROPPED  # the first `$` of Terraform's `$${`
        # After a key, Helm's `{{- include "x" . | nindent 4 }}` prints the lines below it.
        follows_a_key = text[max(tag.start - 4, 0) : tag.start].rstrip(" -").endswith((":", "|"))
        return (
            LINE_MASK
            if follows_a_key and tag.trims_before and text[tag.end : tag.end + 1] in "\r\n"
            else MASK
        )

    def guards_at(self, offset: int) -> tuple[Guard, ...]:
        return self._guards[bisect_right(self._starts, offset - 1)]

    def rendered(self, text: Traced) -> tuple[Traced, set[Span]]:
        """Return a block with its tags as holes and conditionals, and the spans of those conditionals."""
        if self._language is None or not (MASK in text.text or LINE_MASK in text.text):
            return text, set()
        text = unmasked(text)
        rendering = render_rest(text, tags_in(text.text, self._language), takes_defaults=False)
        return rendering.text, rendering.branch_tags


def _guards_after(host: SourceFile, tags: list[Tag]) -> list[tuple[Guard, ...]]:
    """Return the constructs that are open after each tag."""
    found = []
    guards: list[Guard] = []
    for tag in tags:
        if guards and tag.role in (TagRole.ELIF, TagRole.ELSE, TagRole.END):
            guards.pop()
        if tag.role in (*OPENINGS, TagRole.ELIF, TagRole.ELSE):
            guards.append(Guard(Span(host, tag.start, tag.end), may_wrap_all=True))
        found.append(tuple(guards[-_MAX_GUARDS:]))
    return found


def unmasked(text: Traced) -> Traced:
    """Return `text` with its tags as they are written."""

    def written(found: re.Match[str]) -> Traced:
        return Traced.join([Traced.at(segment.span) for segment in text.slice(*found.span()).segments])

    return replaced(text, _MASKED, written)
